"""Find the table among a file's lines: under its title, and above its totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from regviz.core.checks import InputError
from regviz.tables.files import Line
from regviz.tables.numerals import is_number, is_word
from regviz.tables.table import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Table, quoted, tidy
from regviz.tables.writing import unguarded

HEAD = 60  # the header is among this many filled lines
FOOT = 10  # and totals and footnotes among this many
SUMMARY = re.compile(
    r"((grand |sub)?totals?|totale|sum|summe|somme|gesamt|mean|average|median|count):?",
    re.IGNORECASE,
)


def arranged(lines: Iterator[Line], name: str, delimiter: str, target: str | None = None) -> Table:
    """The table in these lines. A line that names the `target` is likelier to be its header."""
    filled = (line for line in lines if any(line[1]))
    head = list(islice(filled, HEAD))
    if not head:
        raise InputError(f"{name} is empty. It needs a header row, then a row for each case.")
    if max(len(cells) - cells.count("") for _, cells in head) < 2:
        raise InputError(
            f"{name} has only one column, and a target and a feature are needed. Separate them "
            "with commas, semicolons or tabs."
        )
    numeric = _numeric_places(head)
    place = _header_place(head, numeric, target)
    (line, header), notes = head[place], []
    if not _words(header, numeric) and any(map(is_number, header)):
        raise InputError(
            f"{name} has no header: line {line} holds numbers where the names should be. Add a "
            "row above it that names each column in words."
        )
    below = head[place + 1 :]
    if below and _words(below[0][1], numeric) and not any(map(is_number, below[0][1])):
        notes.append(_left_out(below.pop(0), "units"))
    if not delimiter:  # a sheet's cells cannot slip sideways, so a column may lack its name
        header = header + [""] * (max(len(cells) for _, cells in head) - len(header))
    cells, numbers = _body(chain(below, filled), header, name)
    while len(cells) and len(notes) <= FOOT and (kind := _footer(cells, numeric)):
        notes.append(_left_out((numbers[-1], cells[-1].tolist()), kind))
        cells, numbers = cells[:-1], numbers[:-1]
    if not len(cells):
        raise InputError(f"{name} has a header, and no rows under it.")
    if len(cells) > MAX_ROWS:
        raise _too_long(name)
    used = [j for j, title in enumerate(header) if title or (cells[:, j] != "").any()]
    columns = _distinct([tidy(unguarded(header[j]))[:200] or f"column {j + 1}" for j in used])
    return Table(name, columns, cells[:, used], np.array(numbers), delimiter, notes=tuple(notes))


def _numeric_places(head: Sequence[Line]) -> set[int]:
    """The columns that hold mostly numbers, in the lines furthest from any title."""
    balance: Counter[int] = Counter()
    for _, cells in head[len(head) // 2 :]:
        for j, cell in enumerate(cells[:MAX_COLUMNS]):
            balance[j] += 2 * is_number(cell) - is_word(cell)
    return {j for j, lead in balance.items() if lead > 0}


def _words(cells: Sequence[str], places: set[int]) -> int:
    return sum(is_word(cells[j]) for j in places if j < len(cells))


def _header_place(head: Sequence[Line], numeric: set[int], target: str | None) -> int:
    """The line with the most different words. Of equals, one after a gap, and else the first."""
    wanted = tidy(str(target)).casefold()

    def merit(place: int) -> tuple[int, ...]:
        line, cells = head[place]
        cells = cells[:MAX_COLUMNS]
        words = {tidy(cell).casefold() for cell in cells if cell and not is_number(cell)}
        filled = len(cells) - cells.count("")
        gap = place > 0 and line > head[place - 1][0] + 1 and _words(cells, numeric) > 0
        return filled > 1, target is not None and wanted in words, len(words), filled, gap, -place

    return max(range(len(head)), key=merit)


def _body(lines: Iterator[Line], header: list[str], name: str) -> tuple[NDArray[Any], list[int]]:
    """Read in blocks, so that a table past a limit is refused before it fills the memory."""
    width, blocks, numbers = len(header), [], list[int]()
    if width > MAX_COLUMNS:
        raise InputError(
            f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that you "
            "need."
        )
    lines = (line for line in lines if line[1] != header)  # joined files repeat it
    while block := list(islice(lines, 1 + 50_000 // width)):
        for number, cells in block:
            if len(cells) > width and any(cells[width:]):
                raise InputError(
                    f"Line {number:,} has {len(cells)} cells, and the header has {width}. Name "
                    "every column, and put quotes around any cell that holds the separator, such "
                    "as a number with a decimal comma."
                )
            numbers.append(number)
        if len(numbers) > MAX_ROWS + FOOT:
            raise _too_long(name)
        if len(numbers) * width > MAX_CELLS:
            raise InputError(
                f"{name} has more than the limit of {MAX_CELLS:,} cells. Keep the columns that "
                "you need."
            )
        rows = [cells[:width] + [""] * (width - len(cells)) for _, cells in block]
        blocks.append(np.array(rows, dtype=StringDType()))
    return np.concatenate(blocks or [np.empty((0, width), StringDType())]), numbers


def _footer(cells: NDArray[Any], numeric: set[int]) -> str:
    """What the last row is, unless it is data."""
    filled = [(j, cell) for j, cell in enumerate(cells[-1].tolist()) if cell]
    for j, cell in filled:
        summary = SUMMARY.fullmatch(cell)
        if not (summary or (len(filled) == 1 and is_word(cell))):
            continue
        if not (cells[:-1, j] == cell).any():  # a word that recurs is a label
            # Among labels, "average" is one more, unless the row lacks something.
            label = j not in numeric and len(filled) == (cells[0] != "").sum()
            if not (label and cell.casefold() in ("average", "mean", "median")):
                return "totals" if summary else "a footnote"
    return ""


def _left_out(line: Line, kind: str) -> str:
    return (
        f"Line {line[0]:,}, {quoted(', '.join(filter(None, line[1])))}, looks like {kind} and was "
        "left out."
    )


def _too_long(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a sample of them.")


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    result: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        result[f"{name} (column {place})" if name in result or names.count(name) > 1 else name] = (
            None
        )
    return tuple(result)
