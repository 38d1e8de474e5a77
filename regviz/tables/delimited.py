"""Delimited text → a grid of cells. chardet, the csv module and pandas read it."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import repeat
from statistics import mode

import numpy as np
from numpy.dtypes import StringDType

from regviz.core.checks import InputError
from regviz.core.columns import numerals
from regviz.tables.grid import FORMATS, MAX_LINES, Grid, check_size

SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", " ": "Spaces", "|": "Vertical bars"}
MARKS = "\t;|,"  # that may be the separator. Of two that fit, the earlier is.
# Given even one more code page, chardet misreads a quarter of small Western tables.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
CODE_PAGES = {  # that the user can choose from
    "utf-8": "Unicode",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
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


def refuse_others(content: bytes, name: str) -> None:
    """Name a format that is not read."""
    for title, pattern in OTHERS.items():
        if re.search(pattern, content[:20_000].removeprefix(b"\xef\xbb\xbf")):
            raise InputError(
                f"{name} is in the {title} format, which regviz does not read. Save it as "
                f"{FORMATS}."
            )


def decoded(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and its encoding."""
    import chardet

    if encoding is None:
        whole = len(content) + 1
        encoding = chardet.detect(content, max_bytes=whole, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        line = 1 + re.split(rb"[\0-\x08\x0e-\x1f]", content, maxsplit=1)[0].count(b"\n")
        raise InputError(
            f"{name} is a binary file, or has a control character on line {line:,}. If it is "
            f"text, remove that character. Otherwise, save it as {FORMATS}."
        )
    try:
        return content.decode(encoding), encoding
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{name} cannot be read as {encoding} text. Save it as CSV UTF-8."
        ) from error


def text_grid(text: str, name: str, separator: str | None) -> Grid:
    """Delimited text. Each row knows its line, though a quoted cell may span several."""
    import pandas as pd

    # Fixed-width exports pad with NUL.
    text = text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    opening = tuple(text[:100_000].split("\n")[:200])
    if separator is None:
        separator = _separator(bare := _bare_lines(opening))
        if separator == "\t" and (_spaces_part_numbers(bare) or _aligned_with_tabs(bare)):
            separator = " "
    mark = separator
    if separator == " ":
        text = text.replace("\xa0", " ").replace("\t", "  ")
        if _aligned_in_twos(opening):
            text, mark = re.sub(" {2,}", "\t", "\n".join(map(str.strip, text.split("\n")))), "\t"
    quoted = rf'(?m)(?:^|(?<={re.escape(mark)})) *"[^"]*(?:""[^"]*)*"'
    records = (re.sub(quoted, "q", text) if '"' in text else text).split("\n", MAX_LINES)
    count, records = len(records), records[:MAX_LINES]
    if mark == " ":
        width = max(map(len, map(str.split, records)))
    else:
        width = 1 + max(map(str.count, records, repeat(mark)))
    del records  # as large as the file twice over
    check_size(name, count, width)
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
    columns = (column.to_numpy() for _, column in frame.items())
    grid = Grid.of(columns, np.arange(1, len(frame) + 1), separator=separator, opening=opening)
    if count > text.count("\n"):
        return grid
    breaks = np.strings.count(frame.to_numpy().astype(StringDType()), "\n").sum(axis=1)
    lines = grid.lines + np.cumsum(breaks) - breaks
    # Two stray marks swallow the rows between them. Prose has a space after its commas.
    usual = max(1, np.median((grid[:] != "").sum(axis=1)) - 1)
    for row in np.flatnonzero(breaks):
        inside = "".join(cell for cell in grid[row] if "\n" in cell)
        if len(re.findall(rf"{re.escape(mark)}(?! [^\W\d])", inside)) >= usual * breaks[row]:
            raise _stray_quote(lines[row])
    return replace(grid, lines=lines)


def _bare_lines(opening: tuple[str, ...]) -> list[str]:
    """The filled lines, without comments or quoted text."""
    bare = re.sub('"[^"]*"|\'', "q", "\n".join(opening)).split("\n")
    return [line for line in bare if line.strip() and not line.startswith("# ")]


def _separator(lines: list[str]) -> str:
    """The csv module is given one typical line, since it gives up on titles and ragged rows."""
    typical = {tuple(mark in line for mark in MARKS): line for line in lines}
    kinds = [tuple(mark in line for mark in MARKS) for line in lines[len(lines) // 3 :]]
    undecimal = [re.sub(r"\d,\d", "0", line) for line in lines]
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(MARKS, key=lambda mark: -sum(mark in line for line in undecimal))
    try:
        return sniffer.sniff(typical[mode(kinds)] if lines else "", MARKS).delimiter
    except csv.Error:  # no mark parts the cells
        return " "


def _aligned_with_tabs(lines: list[str]) -> bool:
    """Whether more lines have the same width when a run of tabs counts as one."""
    each, runs = (Counter(len(re.split(gap, line)) for line in lines) for gap in ("\t", "\t+"))
    return max(runs.values()) > max(*each.values(), 0.9 * len(lines) - 2)


def _spaces_part_numbers(rows: list[str]) -> bool:
    """Whether most rows have, between two tabs, a number that spaces part from the next cell."""

    def holds_several(cell: str) -> bool:
        parts = re.split(" {2,}" if "  " in cell else " ", cell)
        numbers = list(map(numerals.is_number, parts))
        return len(parts) > 1 and (any if "  " in cell else all)(numbers)

    cells = ([cell.strip() for cell in row.split("\t")] for row in rows)
    mixed = sum(any(holds_several(c) and not numerals.is_number(c) for c in row) for row in cells)
    return 2 * mixed > len(rows)


def _aligned_in_twos(opening: tuple[str, ...]) -> bool:
    """Whether cells hold single spaces: parting them at two gives more lines the same width."""

    def agreeing(gap: str) -> int:
        bare = (re.sub('"[^"]*"', "q", line).strip() for line in opening)
        widths = Counter(len(re.split(gap, line)) for line in bare)
        return max((lines for width, lines in widths.items() if width > 1), default=0)

    return agreeing(r"\s{2,}") > agreeing(r"\s+")


def _stray_quote(line: int) -> InputError:
    return InputError(
        f"Line {line:,} has a quotation mark with no partner. Remove the mark, or add the missing "
        "one."
    )
