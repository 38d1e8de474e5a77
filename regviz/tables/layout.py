"""Find the table in a grid. Every line becomes the header, a row, or an entry in `left_out`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import InputError, Refusal, listing, plural
from regviz.core.columns.numerals import is_word
from regviz.core.columns.table import Cells, Line, Reading, Table, distinct, quoted, tidy, unguarded
from regviz.tables import summaries
from regviz.tables.grid import MAX_ROWS, Grid, too_long
from regviz.tables.header import Head, is_comment, is_value

HEAD = 60  # the header is among this many filled lines
FOOT = 10  # and footnotes among this many
ABOVE, EMPTY, CHOSEN = "above the table", "empty", "you asked"
SUMMARY, NOTE = "a total or other summary", "a heading or a note"


def arranged(grid: Grid, name: str, reading: Reading, target: str | None = None) -> Table:
    """The table in this grid. A line that names the `target` is likelier to be its header."""
    cells, lines = grid.cells, grid.lines
    written = cells.astype(bool)
    whole = f"The sheet “{grid.sheet}”" if len(grid.sheets) > 1 else name
    filled = np.flatnonzero(written.any(axis=1))
    if not len(filled):
        raise InputError(f"{whole} is empty. It needs a row for each case.")
    comments = _hashed(cells[filled if cells[filled[0], 0][:1] == "#" else filled[:1], 0])
    first = filled[: HEAD + (int(comments.argmin()) if not comments.all() else 0)]
    head = Head.of(lines[first].tolist(), cells[first].tolist())
    if max(len(row) - row.count("") for row in head.rows) < 2:
        advice = "Separate them with commas, semicolons, tabs or spaces, or give the separator."
        raise InputError(
            f"{whole} has only one column, and a target and a feature are needed. "
            f"{advice if grid.separator else 'Choose another sheet or file.'}"
        )
    top, start = _top(head, first, grid, reading.header, target)
    reasons = {int(row): ABOVE for row in filled[filled < start] if row != top}
    body = filled[filled >= start]
    if reading.skip is None:
        reasons |= _not_data(cells, body, head, top)
        reasons = _subheadings(cells, body[written[body].sum(axis=1) == 1], head) | reasons
    else:
        reasons |= {int(row): CHOSEN for row in body[np.isin(lines[body], list(reading.skip))]}
    body = body[~np.isin(body, list(reasons))]
    if not len(body):
        raise InputError(f"{name} has a header, and no rows under it.")
    reasons |= {
        int(row): EMPTY
        for row in body[0] + np.flatnonzero(~written[body[0] : body[-1]].any(axis=1))
    }

    used = np.asarray(written[body].any(axis=0))
    titles = [""] * len(used) if top is None else _titles(grid, top, body, used)
    places = [j for j, title in enumerate(titles) if title or used[j]]
    columns = distinct([tidy(unguarded(titles[j]))[:200] or f"column {j + 1}" for j in places])
    header = 0 if top is None else int(lines[top])
    unnamed = [each for each, j in zip(columns, places, strict=True) if header and not titles[j]]
    found = replace(reading, header=header, separator=grid.separator, sheet=grid.sheet or None)

    def table_of(rows: NDArray[Any]) -> Table:
        content = tuple(Cells.of(cells[rows, j]) for j in places)
        return Table(name, columns, content, lines[rows], found, tuple(unnamed))

    if len(body) > MAX_ROWS + FOOT:
        raise too_long(name)
    table = table_of(body)
    sure, doubtful = summaries.find(table) if reading.skip is None else ([], [])
    if sure:
        reasons |= dict.fromkeys(body[sure].tolist(), SUMMARY)
        table = table_of(np.delete(body, sure))
    if table.row_count > MAX_ROWS:
        raise too_long(name)
    left_out = tuple(_line(grid, row, why) for row, why in sorted(reasons.items()))
    return replace(
        table,
        left_out=left_out,
        doubtful=tuple(_line(grid, row, SUMMARY) for row in body[doubtful]),
        sheets=grid.sheets,
        notes=(*_guesses(grid, reading, header, titles), *_notes(left_out)),
    )


def skipped(table: Table) -> tuple[int, ...]:
    """The value of `skip` that leaves out what is left out now."""
    return tuple(line.number for line in table.left_out if line.reason not in (ABOVE, EMPTY))


def check_summaries(table: Table) -> None:
    """Raise a Refusal if some rows may be summaries, and the numbers cannot say."""
    if not table.doubtful:
        return
    numbers, many = [line.number for line in table.doubtful], len(table.doubtful) > 1
    which = f"lines {listing(numbers, 6)}" if many else f"line {numbers[0]}"
    raise Refusal.with_arguments(
        f"The numbers on {which}, {'such as ' * many}{quoted(table.doubtful[0].text)}, could be "
        "totals or means of other rows. Say whether they are data",
        {
            f"Leave out {which}": {"skip": tuple(sorted((*skipped(table), *numbers)))},
            "They are data": {"skip": skipped(table)},
        },
    )


def _line(grid: Grid, row: int, reason: str) -> Line:
    return Line(int(grid.lines[row]), reason, ", ".join(filter(None, grid.cells[row]))[:80])


def _guesses(grid: Grid, reading: Reading, header: int, titles: list[str]) -> list[str]:
    """Notes on the sheet and the header that were chosen."""
    notes = []
    if len(grid.sheets) > 1 and reading.sheet is None:
        notes.append(f"The workbook has {len(grid.sheets)} sheets, and “{grid.sheet}” was read.")
    if not header:
        notes.append("There is no header, so the columns are called column 1, column 2 and so on.")
    elif reading.header is None and any(map(is_value, titles)):
        notes.append(f"Line {header} was read as the header, though it holds numbers.")
    return notes


def _hashed(cells: NDArray[Any]) -> NDArray[np.bool_]:
    return np.array([cell.startswith("#") for cell in cells.tolist()], dtype=bool)


def _top(
    head: Head, first: NDArray[Any], grid: Grid, line: int | None, target: str | None
) -> tuple[int | None, int]:
    """The header's row in the grid, and the first row that may be data."""
    if line:
        rows = np.flatnonzero(grid.lines == line)
        if not len(rows) or not (grid.cells[rows[0]] != "").any():
            raise InputError(f"Line {line:,} cannot be the header: there is nothing on it.")
        return int(rows[0]), int(rows[0]) + 1
    if line is None and (place := head.header(target)) is not None:
        return int(first[place]), int(first[place]) + 1
    # With no header, only a title is above the table.
    places = (
        i
        for i, row in enumerate(head.rows)
        if not is_comment(row) and (any(map(is_value, row)) or row.count("") < len(row) - 1)
    )
    return None, int(first[next(places, 0)])


def _not_data(
    cells: NDArray[Any], body: NDArray[Any], head: Head, top: int | None
) -> dict[int, str]:
    reasons: dict[int, str] = {}
    marked = body[_hashed(cells[body, 0])]
    for row in marked if 2 * len(marked) < len(body) else ():
        line = cells[row].tolist()
        if is_comment(line) and (0 in head.measured or not head.is_row(line)):
            reasons[int(row)] = "a comment"
    if top is not None:  # joined files repeat it
        alike = body[cells[body, 0] == cells[top, 0]]
        again = alike[(cells[alike] == cells[top]).all(axis=1)]
        reasons |= dict.fromkeys(again.tolist(), "the header again")
    rest = body[~np.isin(body, list(reasons))]
    if top is not None and len(rest) and head.is_units(cells[rest[0]].tolist()):
        reasons[int(rest[0])], rest = "units", rest[1:]
    for _ in range(FOOT):
        if not (len(rest) and _is_footnote(cells, rest)):
            break
        reasons[int(rest[-1])], rest = NOTE, rest[:-1]
    return reasons


def _subheadings(cells: NDArray[Any], single: NDArray[Any], head: Head) -> dict[int, str]:
    """Of the rows with a single cell, those that have words where the others have numbers."""
    return {int(row): NOTE for row in single if head.words(cells[row].tolist())}


def _is_footnote(cells: NDArray[Any], rows: NDArray[Any]) -> bool:
    """Whether the last row holds just some words. Words that recur are a label."""
    filled = [(j, cell) for j, cell in enumerate(cells[rows[-1]].tolist()) if cell]
    (j, cell), *others = filled
    return not others and is_word(cell) and not (cells[rows[:-1], j] == cell).any()


def _titles(grid: Grid, top: int, body: NDArray[Any], used: NDArray[np.bool_]) -> list[str]:
    """A heading for each column of the grid."""
    titles: list[str] = grid.cells[top].tolist()
    width = int(np.flatnonzero(used)[-1]) + 1
    named = max(j for j, each in enumerate(titles) if each) + 1
    if titles[0] == "#" and named > width:
        titles, named = [*titles[1:], ""], named - 1
    elif re.match(r"# ?(?!of )\w", titles[0]):
        titles[0] = titles[0].lstrip("# ")
    if not grid.separator:  # a sheet's cells cannot slip sideways
        above = grid.cells[top - 1] if top else [""] * len(titles)
        return [
            f"{group} {title}".strip()
            if titles.count(title) > 1 and title not in ("", group)
            else title
            for group, title in zip(above, titles, strict=True)
        ]
    if width <= named:
        return titles
    written, row = (
        grid.opening[line - 1] if line <= len(grid.opening) else ""
        for line in grid.lines[[top, body[0]]]
    )
    blanks = len(written) - len(written.rstrip(grid.separator)) if grid.separator != " " else 0
    if width <= named + blanks:
        return titles
    if width == named + 1 and _are_row_names(grid, body, named, row):
        return ["", *titles[:-1]]
    long = body[(grid.cells[body, named:] != "").any(axis=1)][0]
    count = int(np.flatnonzero(grid.cells[long] != "")[-1]) + 1
    raise InputError(
        f"Line {grid.lines[long]:,} has {count} cells, and the header has {named}. Name every "
        "column, and put quotes around any cell that holds the separator, such as a number with "
        "a decimal comma."
    )


def _are_row_names(grid: Grid, body: NDArray[Any], named: int, written: str) -> bool:
    """R gives them no heading. Between commas, bare numbers could be split at a decimal comma."""
    names = grid.cells[body, 0]
    if (grid.cells[body, named] != "").mean() < 0.5 or len(set(names.tolist())) < len(names):
        return False
    if written.lstrip().startswith('"') or is_word(names[0]):
        return True
    return grid.separator != "," and all(map(str.isdigit, names))


def _notes(left_out: Sequence[Line]) -> list[str]:
    notes = []
    for reason, group in groupby(
        sorted(left_out, key=lambda line: line.reason), lambda line: line.reason
    ):
        first, *others = lines = list(group)
        which = f"Line {first.number:,}, {quoted(first.text)}, was"
        if others or not first.text:
            which = f"{plural(len(lines), 'line')} ({listing((line.number for line in lines), 6)}) "
            which += "were" if others else "was"
        why = {ABOVE: f": {ABOVE}", EMPTY: ": empty", CHOSEN: ", as you asked"}.get(
            reason, f" as {reason}"
        )
        notes.append(f"{which} left out{why}.")
    return notes
