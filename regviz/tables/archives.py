"""What calamine does not tell of a zipped workbook: its size, and the merged cells of ods."""

import io
import re
import xml.etree.ElementTree as ET
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from regviz.core.arrays import Indices
from regviz.tables.grid import MAX_CELLS, TooLargeError, too_many_cells

Span = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, as (row, column) from 0

MAX_UNPACKED_BYTES = 100 * 2**20
CELL = re.compile(rb'(<(?:\w+:)?c\s(?:[^<>]*\s)?r=")([A-Z]{1,3})(\d{1,9})("[^<>]*(?<!/)>)')
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class ClosedUp:
    """A copy of a workbook in which one sheet has no empty rows or columns."""

    content: bytes
    rows: Indices  # where each of the copy's was, from 0
    columns: Indices


def check_shared_parts(content: bytes, name: str) -> None:
    """The limit on what is unpacked for any sheet."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_unpacked(sum(part.file_size for part in _shared_parts(archive)), name)


def _shared_parts(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [part for part in archive.infolist() if "worksheets/" not in part.filename]


def _check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLargeError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. Save a copy "
            "with only the sheet and the columns that you need."
        )


def closed_up(content: bytes, title: str, name: str) -> ClosedUp | None:
    """calamine makes room for every cell up to the farthest. This is for when that is too many."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return None
        part = archive.getinfo(_sheet_path(archive, title))
        _check_unpacked(part.file_size, name)
        sheet, numbers, letters = archive.read(part), set(), set()
        for cell in CELL.finditer(sheet):
            letters.add(cell[2])
            numbers.add(int(cell[3]))
        rows, columns = sorted(numbers), sorted(letters, key=_column_number)
        if not rows or rows[-1] * _column_number(columns[-1]) <= max(10**5, 4 * len(sheet) // 100):
            return None
        if len(rows) * len(columns) > MAX_CELLS:
            raise too_many_cells(name)
        new_rows = {row: b"%d" % place for place, row in enumerate(rows, 1)}
        new_columns = {column: _column_letters(place) for place, column in enumerate(columns, 1)}
        sheet = CELL.sub(lambda c: c[1] + new_columns[c[2]] + new_rows[int(c[3])] + c[4], sheet)
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as packed:
            packed.writestr(part.filename, sheet)
            for each in {each.filename for each in _shared_parts(archive)} - {part.filename}:
                packed.writestr(each, archive.read(each))
    places = np.array(list(map(_column_number, columns)))
    return ClosedUp(copy.getvalue(), np.array(rows) - 1, places - 1)


def _sheet_path(archive: zipfile.ZipFile, title: str) -> str:
    book, links = (
        ET.fromstring(archive.read(path))
        for path in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    sheet = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[title]
    link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    return str(PurePosixPath("/xl", target))[1:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _column_letters(number: int) -> bytes:
    more, last = divmod(number - 1, 26)
    return (_column_letters(more) if more else b"") + bytes([65 + last])


def merged_in_ods(content: bytes, title: str) -> list[Span]:
    """The merged cells of a sheet."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        text = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    spans: list[Span] = []
    if b"-spanned" not in text:
        return spans

    def count(element: ET.Element, what: str) -> int:
        written = element.get(f"{ODS}number-{what}", "")
        return int(written) if written.isdecimal() else 1

    row, wanted = 0, False
    for event, element in ET.iterparse(io.BytesIO(text), ("start", "end")):
        if (event, element.tag) == ("start", f"{ODS}table"):
            row, wanted = 0, element.get(f"{ODS}name") == title
        elif (event, element.tag) == ("end", f"{ODS}table-row"):
            column = 0
            for cell in element if wanted else ():
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if down * across > 1:
                    spans.append(((row, column), (row + down - 1, column + across - 1)))
                column += count(cell, "columns-repeated")
            row += count(element, "rows-repeated")
            element.clear()
    return spans
