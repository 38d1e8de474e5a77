"""Write out a table of counts, one case to a row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_CLASSES, InputError, listing, plural
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table
from regviz.tables.grid import MAX_ROWS


def written_out(
    table: Table,
    read: dict[str, Column],
    rows: Indices,
    targets: list[str],
    counts: str | None,
    trials: str | None,
    notes: list[str],
) -> tuple[Indices, NDArray[Any]]:
    """Each of these rows once for each of its cases, and each case's label."""

    def whole(name: str) -> Array:
        values = read[name].values[rows]
        bad = (values < 0) | (values % 1 != 0) if read[name].numeric else np.ones(len(rows), bool)
        if bad.any():
            row = rows[bad.argmax()]
            raise InputError(
                f"{name} must hold whole numbers that are 0 or more, but line "
                f"{table.lines[row]:,} has “{table.text(name)[row]}”. Correct that cell, or "
                "choose another column."
            )
        return np.asarray(values, dtype=float)

    if len(targets) > 1 and (trials or len(targets) > MAX_CLASSES):
        raise InputError(
            f"The target can be at most {MAX_CLASSES} columns. A target of several columns cannot "
            "also have a column of trials."
        )
    if counts:
        notes.append(
            f"{counts} says how many data points each row stands for, so {counts} is not a feature."
        )
    labels: NDArray[Any]
    if len(targets) > 1:
        cases, labels = np.column_stack(list(map(whole, targets))), np.array(targets, dtype=object)
        notes.append(f"{listing(targets)} each count the data points of one class.")
    elif trials:
        wins = whole(targets[0])
        cases, labels = np.column_stack([wins, whole(trials) - wins]), np.array([1.0, 0.0])
        if (over := cases[:, 1] < 0).any():
            raise InputError(
                f"On line {table.lines[rows[over.argmax()]]:,}, {targets[0]} is more than "
                f"{trials}. There cannot be more successes than trials. Correct that line, or "
                "choose other columns."
            )
        notes.append(
            f"{targets[0]} counts successes out of {trials}, so {trials} is not a feature."
        )
    else:
        cases, labels = np.ones((len(rows), 1)), read[targets[0]].values[rows, None]
    cases = cases * (whole(counts)[:, None] if counts else 1)
    if not 0 < cases.sum() <= MAX_ROWS:
        raise InputError(
            f"The counts in the table add up to {cases.sum():,.0f} data points, but there must be "
            f"from 1 to {MAX_ROWS:,}. If there are too many, divide all the counts by the same "
            "number."
        )
    notes.append(
        f"The counts in {plural(len(rows), 'row')} add up to "
        f"{plural(int(cases.sum()), 'data point')}."
    )
    if none := table.lines[rows[cases.sum(axis=1) == 0]].tolist():
        notes.append(f"{rows_dropped(len(none))} for having a count of 0 ({lines(none)}).")
    times = cases.astype(np.intp)
    each_label = np.repeat(np.broadcast_to(labels, cases.shape), times.ravel())
    return np.repeat(rows, times.sum(axis=1)), each_label


def rows_dropped(count: int) -> str:
    """The start of a note on rows that are not used."""
    return f"{plural(count, 'row')} {'was' if count == 1 else 'were'} dropped"


def lines(numbers: list[int]) -> str:
    """These lines, for a note."""
    return f"{'lines' if len(numbers) > 1 else 'line'} {listing(numbers, 6)}"
