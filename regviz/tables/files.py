"""Bytes → a grid of cells. pandas reads delimited text, and calamine reads workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from regviz.core.checks import InputError, listing
from regviz.tables.table import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    SEPARATORS,
    Grid,
)

# A table has too few accented letters to tell more code pages apart.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
FORMATS = "Save it as CSV, xlsx or ods."
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# How the formats that are not read begin.
OTHERS = {
    "ARFF": rb"(?im)^@relation\b",
    "JSON": rb'\A\s*(\[\s*[\[{]|\{\s*")',
    "HTML or XML": rb"(?i)\A\s*<(!doctype|html|table|\?xml)",
    "LIBSVM": rb"\A[-+.\d]+( \d+:[-+.\deE]+)+\s*\n",
    "PDF": rb"\A%PDF-",
    "Parquet": rb"\APAR1",
    "Feather": rb"\AARROW1",
    "SPSS": rb"\A\$FL[23]",
    "Stata": rb"\A<stata_dta>",
    "MATLAB": rb"\AMATLAB \d",
    "NumPy": rb"\A\x93NUMPY",
    "SQLite": rb"\ASQLite format",
    "gzip (such as RData)": rb"\A\x1f\x8b",
}
MAX_LINES = 3 * MAX_ROWS  # empty ones included


def refuse_others(content: bytes, name: str) -> None:
    """Name a format that is not read."""
    for title, pattern in OTHERS.items():
        if re.search(pattern, content[:20_000].removeprefix(b"\xef\xbb\xbf")):
            raise InputError(
                f"{name} is in the {title} format, which regviz does not read. {FORMATS}"
            )


def decoded(content: bytes, name: str, encoding: str | None) -> str:
    """The text of a file."""
    import chardet

    found = (
        encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)[
            "encoding"
        ]
    )
    if found is None:
        raise InputError(f"{name} is a binary file, or holds control characters. {FORMATS}")
    try:
        return content.decode(found)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name} cannot be read as {found} text. Save it as CSV UTF-8.") from error


def text_grid(text: str, name: str, separator: str | None) -> Grid:
    """Delimited text. Each row knows its line, though a quoted cell may span several."""
    import pandas as pd

    # Fixed-width exports pad with NUL.
    text = text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    opening = tuple(text[:100_000].split("\n")[:200])
    separator = mark = separator or _separator(opening)
    if separator == " ":
        text = text.replace("\xa0", " ").replace("\t", "  ")
        if _aligned_in_twos(opening):
            text, mark = re.sub(" {2,}", "\t", "\n".join(map(str.strip, text.split("\n")))), "\t"
    quoted = rf'(?m)(?:^|(?<={re.escape(mark)})) *"[^"]*(?:""[^"]*)*"'
    records = (re.sub(quoted, "q", text) if '"' in text else text).split("\n", MAX_LINES)
    width = 1 + max(
        len(record.split()) - 1 if mark == " " else record.count(mark)
        for record in records[:MAX_LINES]
    )
    count = len(records)
    del records  # as large as the file twice over
    _check_size(name, count, width)
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode(errors="replace")),  # StringIO takes four bytes a letter
            sep=r"\s+" if mark == " " else mark,
            names=range(max(1, width)),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        odd = (n for n, line in enumerate(text.split("\n"), 1) if line.count('"') % 2)
        raise _stray_quote(next(odd, 1)) from error
    cells = np.frompyfunc(str.strip, 1, 1)(frame.to_numpy())
    lines = np.arange(1, len(cells) + 1)
    if count <= text.count("\n"):
        breaks = np.strings.count(frame.to_numpy().astype(StringDType()), "\n").sum(axis=1)
        lines += np.cumsum(breaks) - breaks
        # Two stray marks swallow the rows between them. Prose has a space after its commas.
        usual = max(1, np.median((cells != "").sum(axis=1)) - 1)
        for row in np.flatnonzero(breaks):
            inside = "".join(cell for cell in cells[row] if "\n" in cell)
            if len(re.findall(rf"{re.escape(mark)}(?! [^\W\d])", inside)) >= usual * breaks[row]:
                raise _stray_quote(lines[row])
    return Grid(cells, lines, separator, opening)


def _separator(opening: tuple[str, ...]) -> str:
    import clevercsv

    lines = [line for line in opening[:100] if line.strip() and not line.startswith("#")]
    marks = [mark for mark in SEPARATORS if mark != " "]
    dialect = clevercsv.Detector().detect("\n".join(lines)[:10_000], delimiters=marks)
    mark, body = str((dialect and dialect.delimiter) or ","), lines[len(lines) // 2 :]
    if 2 * sum(mark in line for line in body) > len(body):
        return mark
    return " " if 2 * sum(len(line.split()) > 1 for line in body) > len(body) else mark


def _aligned_in_twos(opening: tuple[str, ...]) -> bool:
    """Whether cells hold single spaces: parting them at two gives more lines the same width."""

    def agreeing(gap: str) -> int:
        bare = (re.sub('"[^"]*"', "q", line).strip() for line in opening)
        widths = Counter(len(re.split(gap, line)) for line in bare)
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    return agreeing(r"\s{2,}") > agreeing(r"\s+")


def _stray_quote(line: int) -> InputError:
    return InputError(f"Line {line:,} has a stray quotation mark. Mend that line.")


def _check_size(name: str, lines: int, width: int) -> None:
    """Before the cells fill the memory."""
    if lines > MAX_LINES:
        raise too_long(name)
    if width > MAX_COLUMNS:
        raise InputError(
            f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that you "
            "need."
        )
    if lines * width > MAX_CELLS:
        raise InputError(
            f"{name} has more than the limit of {MAX_CELLS:,} cells. Keep the columns that you "
            "need."
        )


def too_long(name: str) -> InputError:
    """The refusal of too many rows."""
    return InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a sample of them.")


def sheet_grids(content: bytes, name: str, wanted: str | None) -> Iterator[Grid]:
    """The sheet that is wanted, or else each visible one."""
    import python_calamine as calamine

    try:
        if content.startswith(b"PK"):
            _check_archive(content, name)
        book = calamine.load_workbook(io.BytesIO(content))
        seen = calamine.SheetVisibleEnum.Visible
        titles = tuple(each.name for each in book.sheets_metadata if each.visible == seen)
        if wanted not in (None, *book.sheet_names):
            raise InputError(
                f"{name} has no sheet called “{wanted}”. Its sheets are {listing(titles)}."
            )
        for title in [wanted] if wanted else titles:
            sheet = book.get_sheet_by_name(title)
            _check_size(name, sheet.total_height, sheet.total_width + 1)
            rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)] or [
                [""]
            ]
            cells = np.array(rows, dtype=object)
            yield Grid(cells, np.arange(1, len(rows) + 1), sheet=title, sheets=titles)
    except (calamine.CalamineError, zipfile.BadZipFile, OSError, RuntimeError, zlib.error) as error:
        raise InputError(
            f"{name} is damaged, has a password, or is a zip archive or a document and not a "
            f"workbook. {FORMATS}"
        ) from error


def _check_archive(content: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. Save "
                "just the sheet and the columns that you need."
            )
        # calamine makes room for every cell up to the farthest, however few are filled.
        for part in (each for each in archive.namelist() if "worksheets/" in each):
            height, letters = 0, set()
            for cell in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(part)):
                height = max(height, int(cell[2]))
                letters.add(cell[1])
            places = (sum((c - 64) * 26**i for i, c in enumerate(each[::-1])) for each in letters)
            _check_size(name, height, max(places, default=1))


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    # With a fourth decimal, nothing can take the point of 1.234 for a thousands mark.
    return f"{text}0" if text[-4:-3] == "." else text
