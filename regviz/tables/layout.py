"""Find the table in a grid. Every line becomes the header, a row, or an entry in `left_out`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import InputError, Refusal, listing
from regviz.core.columns.numerals import is_word
from regviz.core.columns.table import (
    Cells,
    Line,
    Reading,
    Reason,
    Table,
    distinct,
    quoted,
    tidy,
    unguarded,
)
from regviz.tables import cases, summaries
from regviz.tables.grid import MAX_ROWS, Grid, too_long
from regviz.tables.header import Head, is_comment, is_value

HEAD = 60  # the header is among this many filled lines
FOOT = 10  # and footnotes among this many


def arranged(grid: Grid, name: str, reading: Reading, target: str | None = None) -> Table:
    """The table in this grid. A line that names the `target` is likelier to be its header."""
    lines = grid.lines
    written = grid.words.astype(bool)[grid.codes]
    whole = f"The sheet “{grid.sheet}”" if len(grid.sheets) > 1 else name
    filled = np.flatnonzero(written.any(axis=1))
    if not len(filled):
        raise InputError(f"{whole} is empty. A table needs one row for each data point.")
    comments = _hashed(grid, filled)
    first = filled[: HEAD + (int(comments.argmin()) if not comments.all() else 0)]
    head = Head.of(lines[first].tolist(), grid[first].tolist())
    if max(len(row) - row.count("") for row in head.rows) < 2:
        advice = (
            "Separate the columns with commas, semicolons, tabs or spaces, or give the separator."
        )
        raise InputError(
            f"{whole} has only one column, but a fit needs a target and at least one feature. "
            f"{advice if grid.separator else 'Choose another sheet or file.'}"
        )
    top, start = _top(head, first, grid, reading.header, target)
    reasons = {int(row): Reason.ABOVE for row in filled[filled < start] if row != top}
    body = filled[filled >= start]
    if reading.skip is None:
        reasons |= _not_data(grid, body, head, top)
        reasons = _subheadings(grid, body[written[body].sum(axis=1) == 1], head) | reasons
    else:
        reasons |= {
            int(row): Reason.CHOSEN for row in body[np.isin(lines[body], list(reading.skip))]
        }
    body = body[~np.isin(body, list(reasons))]
    if not len(body):
        raise InputError(
            f"{name} has a header, but no rows under it. Add one row for each data point."
        )
    reasons |= {
        int(row): Reason.EMPTY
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
        content = tuple(Cells.of(grid.codes[rows, j], grid.words) for j in places)
        return Table(name, columns, content, lines[rows], found, tuple(unnamed))

    if len(body) > MAX_ROWS + FOOT:
        raise too_long(name)
    table = table_of(body)
    summary = summaries.find(table) if reading.skip is None else summaries.Found([], [], [])
    if summary.sure:
        reasons |= dict.fromkeys(body[summary.sure].tolist(), Reason.SUMMARY)
        table = table_of(np.delete(body, summary.sure))
    doubts = dict.fromkeys(summary.by_label, Reason.SUMMARY_BY_LABEL)
    doubts |= dict.fromkeys(summary.by_numbers, Reason.SUMMARY_BY_NUMBERS)
    if table.row_count > MAX_ROWS:
        raise too_long(name)
    left_out = tuple(_line(grid, row, why) for row, why in sorted(reasons.items()))
    return replace(
        table,
        left_out=left_out,
        doubtful=tuple(_line(grid, body[row], why) for row, why in sorted(doubts.items())),
        sheets=grid.sheets,
        notes=(*_guesses(grid, reading, header, titles), *_notes(left_out)),
    )


def skipped(table: Table) -> tuple[int, ...]:
    """The value of `skip` that leaves out what is left out now."""
    return tuple(
        line.number for line in table.left_out if line.reason not in (Reason.ABOVE, Reason.EMPTY)
    )


def check_summaries(table: Table) -> None:
    """Raise a Refusal if only the label, or only the numbers, of some rows suggest a summary."""
    if not table.doubtful:
        return
    first, numbers = table.doubtful[0], [line.number for line in table.doubtful]
    leave_out = f"Leave out {cases.lines(numbers)}"
    keep, question = "Keep it as data", "Is this row a data point?"
    if len(numbers) > 1:
        keep, question = "Keep them as data", f"Are {cases.lines(numbers)} data points?"
    by_numbers = any(line.reason is Reason.SUMMARY_BY_NUMBERS for line in table.doubtful)
    raise Refusal.with_arguments(
        f"The row on line {first.number:,}, {quoted(first.text)}, is {first.reason.value}.",
        question,
        {
            leave_out: {"skip": tuple(sorted((*skipped(table), *numbers)))},
            keep: {"skip": skipped(table)},
        },
        leave_out if by_numbers else keep,
    )


def _line(grid: Grid, row: int, reason: Reason) -> Line:
    return Line(int(grid.lines[row]), reason, ", ".join(filter(None, grid[row]))[:80])


def _guesses(grid: Grid, reading: Reading, header: int, titles: list[str]) -> list[str]:
    """Notes on the sheet and the header that were chosen."""
    notes = []
    if len(grid.sheets) > 1 and reading.sheet is None:
        notes.append(
            f"The workbook has {len(grid.sheets)} sheets. The sheet “{grid.sheet}” was read."
        )
    if not header:
        notes.append("There is no header, so the columns are called column 1, column 2 and so on.")
    elif reading.header is None and any(map(is_value, titles)):
        notes.append(f"Line {header} was read as the header, though it holds numbers.")
    return notes


def _hashed(grid: Grid, rows: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each of these rows begins with #."""
    codes = grid.codes[rows, 0]
    words = grid.words[: codes.max(initial=0) + 1]  # the first column's words come first
    return np.asarray(np.array([word[:1] == "#" for word in words], dtype=bool)[codes])


def _top(
    head: Head, first: NDArray[Any], grid: Grid, line: int | None, target: str | None
) -> tuple[int | None, int]:
    """The header's row in the grid, and the first row that may be data."""
    if line:
        rows = np.flatnonzero(grid.lines == line)
        if not len(rows) or not (grid[rows[0]] != "").any():
            raise InputError(
                f"Line {line:,} cannot be the header, because there is nothing on it. Choose "
                "another line."
            )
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


def _not_data(grid: Grid, body: NDArray[Any], head: Head, top: int | None) -> dict[int, Reason]:
    reasons: dict[int, Reason] = {}
    marked = body[_hashed(grid, body)]
    for row in marked if 2 * len(marked) < len(body) else ():
        line = grid[row].tolist()
        if is_comment(line) and (0 in head.measured or not head.is_row(line)):
            reasons[int(row)] = Reason.COMMENT
    if top is not None:  # joined files repeat it
        alike = body[grid.codes[body, 0] == grid.codes[top, 0]]
        again = alike[(grid[alike] == grid[top]).all(axis=1)]
        reasons |= dict.fromkeys(again.tolist(), Reason.HEADER)
    rest = body[~np.isin(body, list(reasons))]
    if top is not None and len(rest) and head.is_units(grid[rest[0]].tolist()):
        reasons[int(rest[0])], rest = Reason.UNITS, rest[1:]
    for _ in range(FOOT):
        if not (len(rest) and _is_footnote(grid, rest)):
            break
        reasons[int(rest[-1])], rest = Reason.NOTE, rest[:-1]
    return reasons


def _subheadings(grid: Grid, single: NDArray[Any], head: Head) -> dict[int, Reason]:
    """Of the rows with a single cell, those that have words where the others have numbers."""
    return {int(row): Reason.NOTE for row in single if head.words(grid[row].tolist())}


def _is_footnote(grid: Grid, rows: NDArray[Any]) -> bool:
    """Whether the last row holds just some words. Words that recur are a label."""
    filled = [(j, cell) for j, cell in enumerate(grid[rows[-1]].tolist()) if cell]
    (j, cell), *others = filled
    return not others and is_word(cell) and not (grid[rows[:-1], j] == cell).any()


def _titles(grid: Grid, top: int, body: NDArray[Any], used: NDArray[np.bool_]) -> list[str]:
    """A heading for each column of the grid."""
    titles: list[str] = grid[top].tolist()
    width = int(np.flatnonzero(used)[-1]) + 1
    named = max(j for j, each in enumerate(titles) if each) + 1
    if titles[0] == "#" and named > width:
        titles, named = [*titles[1:], ""], named - 1
    elif re.match(r"# ?(?!of )\w", titles[0]):
        titles[0] = titles[0].lstrip("# ")
    if not grid.separator:  # a sheet's cells cannot slip sideways
        above = grid[top - 1] if top else [""] * len(titles)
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
    long = body[(grid[body, named:] != "").any(axis=1)][0]
    count = int(np.flatnonzero(grid[long] != "")[-1]) + 1
    raise InputError(
        f"Line {grid.lines[long]:,} has {count} cells, but the header has {named}. Give every "
        "column a name. Put quotation marks around any cell that contains the separator, such as "
        "a number with a decimal comma."
    )


def _are_row_names(grid: Grid, body: NDArray[Any], named: int, written: str) -> bool:
    """R gives them no heading. Between commas, bare numbers could be split at a decimal comma."""
    names = grid[body, 0]
    if (grid[body, named] != "").mean() < 0.5 or len(set(names.tolist())) < len(names):
        return False
    if written.lstrip().startswith('"') or is_word(names[0]):
        return True
    return grid.separator != "," and all(map(str.isdigit, names))


def _notes(left_out: Sequence[Line]) -> list[str]:
    notes = []
    for reason in Reason:
        if not (lines := [line for line in left_out if line.reason is reason]):
            continue
        first, *others = lines
        if others:
            numbers = listing((line.number for line in lines), 6)
            which = f"{len(lines):,} lines ({numbers}) were left out, because each"
        else:
            text = f", {quoted(first.text)}," if first.text else ""
            which = f"Line {first.number:,}{text} was left out, because it"
        notes.append(f"{which} is {reason.value}.")
    return notes
