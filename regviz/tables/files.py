"""Bytes → numbered lines of cells, from delimited text or from a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator

from regviz.core.checks import InputError
from regviz.tables.table import MAX_BYTES, MAX_COLUMNS, MAX_UNPACKED_BYTES

Line = tuple[int, list[str]]

# A table has too few accented letters to tell more code pages apart.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
FORMATS = "Save it as CSV, TSV or xlsx."


def decoded(content: bytes, name: str, encoding: str | None) -> str:
    """The text of a file."""
    import chardet

    found = (
        encoding
        or chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)["encoding"]
    )
    if found is None:
        raise InputError(f"{name} is a binary file, or holds control characters. {FORMATS}")
    try:
        return content.decode(found).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name} cannot be read as {found} text. Save it as CSV UTF-8.") from error


def delimiter_of(text: str) -> str:
    """What separates the cells."""
    import clevercsv

    sample = "\n".join(text[:30_000].splitlines()[:200])
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t"])
    return str((dialect and dialect.delimiter) or ",")


def text_lines(text: str, delimiter: str) -> Iterator[Line]:
    """The lines of delimited text."""
    text = re.sub(rf'" +(?={delimiter}|\r|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {number:,} has a stray quotation mark, or a cell of great length ({error}). "
            "Mend that line."
        ) from error


def sheet_lines(content: bytes, name: str, notes: list[str]) -> Iterator[Line]:
    """The rows of the first sheet that holds a table. It joins `notes` if there are others."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
                    "Save just the sheet and the columns that you need."
                )
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            first = sheet.iter_rows(max_row=100, max_col=MAX_COLUMNS, values_only=True)
            if sum(len(row) - row.count(None) > 1 for row in first) > 1 or sheet is sheets[-1]:
                if len(sheets) > 1:
                    notes.append(
                        f"The workbook has {len(sheets)} sheets, and “{sheet.title}” was read."
                    )
                for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                    yield number, [_cell(value) for value in row]
                return
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, XML or Excel layer
        raise InputError(f"{name} is damaged, or is not an xlsx workbook. {FORMATS}") from error


def _cell(value: object) -> str:
    text = "" if value is None else str(value).strip()
    # With a fourth decimal, nothing can take the point of 1.234 for a thousands mark.
    return f"{text}0" if isinstance(value, float) and text[-4:-3] == "." else text
