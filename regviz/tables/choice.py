"""Make a data set of a table's chosen columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regviz.core.arrays import Indices
from regviz.core.checks import MAX_CLASSES, MAX_FEATURES, InputError, listing, plural
from regviz.core.problem.data import Dataset
from regviz.core.problem.variables import Variable, encoded
from regviz.tables import columns
from regviz.tables.columns import Column
from regviz.tables.table import MAX_ROWS, Table


def to_dataset(
    table: Table,
    target: str,
    features: Sequence[str] | None = None,
    counts: str | None = None,
    trials: str | None = None,
) -> Dataset:
    """The complete rows of these columns. The features are all the others by default.

    A row stands for `counts` cases. With `trials`, the target counts successes among them.
    """
    target, notes = table.find(target), list(table.notes)
    counts, trials = (name and table.find(name) for name in (counts, trials))
    tallies = [name for name in (counts, trials) if name]
    if len({target, *tallies}) <= len(tallies):
        raise InputError("The target, the counts and the trials must be different columns.")
    names = _features(table, target, features, tallies, notes)
    read = {name: columns.read(table, name) for name in [*names, *tallies]}
    read[target] = _target(table, target)
    notes += [note for column in read.values() for note in column.notes]
    rows, y = _complete(table, read, notes), read[target].values
    if tallies:
        rows, successes = _cases(table, read, rows, target, counts, trials, notes)
        y = successes if trials else y[rows]
    else:
        y = y[rows]
    values, declared = [read[name].values[rows] for name in names], dict(table.reading.kinds)
    variables = [
        Variable.of(name, each, declared.get(name) == "category")
        for name, each in zip(names, values, strict=True)
    ]
    if len(titles := [name for each in variables for name in each.features]) > MAX_FEATURES:
        raise InputError(
            f"With text as indicator columns there are {len(titles)} features, and the limit is "
            f"{MAX_FEATURES}. Choose fewer."
        )
    dated = [Variable.of(target, y)] if y.dtype.kind == "M" else []
    return Dataset(
        encoded(variables, values),
        y,
        feature_names=titles,
        target_name=target,
        notes=[*notes, *(note for each in (*variables, *dated) for note in each.notes)],
        row_numbers=rows + 1,
        variables=variables,
    )


def _features(
    table: Table, target: str, features: Sequence[str] | None, tallies: list[str], notes: list[str]
) -> list[str]:
    if features is None:
        others = [name for name in table.columns if name not in (target, *tallies)]
        indexes = [name for name in others if columns.kind(table, name) == "index"]
        features = [name for name in others if name not in indexes]
        notes += [
            f"{name} looks like a saved row index, so it is not a feature." for name in indexes
        ]
    names = list(dict.fromkeys(table.find(name) for name in features))
    if not names or target in names:
        raise InputError(f"Choose at least one feature, and not the target, {target}, itself.")
    if len(names) > MAX_FEATURES:
        raise InputError(
            f"There are {len(names):,} features, and the limit is {MAX_FEATURES}. Choose fewer."
        )
    return names


def _target(table: Table, name: str) -> Column:
    """A few dates are classes, and many are days."""
    if columns.kind(table, name) == "date" and len(set(columns.sample(table, name))) <= MAX_CLASSES:
        table = replace(table, reading=replace(table.reading, kinds=((name, "category"),)))
    return columns.read(table, name)


def _complete(table: Table, read: dict[str, Column], notes: list[str]) -> Indices:
    complete = np.all([column.present for column in read.values()], axis=0)
    gappy = listing(name for name, column in read.items() if not column.present.all())
    if not complete.any():
        empty = listing(name for name, column in read.items() if not column.present.any())
        raise InputError(
            f"Every row has a missing value in {empty or gappy}. Choose other columns."
        )
    if dropped := table.lines[~complete].tolist():
        notes.append(
            f"{plural(len(dropped), 'row')} dropped for missing or non-finite values in {gappy} "
            f"({_lines(dropped)})."
        )
    return np.flatnonzero(complete)


def _cases(
    table: Table,
    read: dict[str, Column],
    rows: Indices,
    target: str,
    counts: str | None,
    trials: str | None,
    notes: list[str],
) -> tuple[Indices, np.ndarray]:
    """Each row once for each of its cases, and which of those are successes."""

    def whole(name: str | None) -> np.ndarray:
        if name is None:
            return np.ones(len(rows))
        values = read[name].values[rows]
        bad = (values < 0) | (values % 1 != 0) if read[name].numeric else np.ones(len(rows), bool)
        if bad.any():
            row = rows[bad.argmax()]
            raise InputError(
                f"{name} must hold whole numbers from 0, and line {table.lines[row]:,} has "
                f"“{table.text(name)[row]}”."
            )
        return np.asarray(values)

    cases, wins = whole(counts) * whole(trials), whole(counts) * whole(trials and target)
    if trials and (over := wins > cases).any():
        line = table.lines[rows[over.argmax()]]
        raise InputError(f"On line {line:,}, {target} is more than {trials}, its number of trials.")
    if not 0 < cases.sum() <= MAX_ROWS:
        raise InputError(
            f"The table stands for {cases.sum():,.0f} cases, and there must be from 1 to "
            f"{MAX_ROWS:,}. If there are too many, divide the counts by one number."
        )
    if counts:
        notes.append(
            f"Each row stands for as many cases as {counts} says, so that is not a feature."
        )
    if trials:
        notes.append(f"{target} counts successes out of {trials}, so that is not a feature.")
    notes.append(f"The {plural(len(rows), 'row')} make {plural(int(cases.sum()), 'case')}.")
    if none := table.lines[rows[cases == 0]].tolist():
        notes.append(f"{plural(len(none), 'row')} dropped for having no cases ({_lines(none)}).")
    times = cases.astype(np.intp)
    places = np.arange(times.sum()) - np.repeat(np.cumsum(times) - times, times)
    return np.repeat(rows, times), 1.0 * (places < np.repeat(wins, times))


def _lines(numbers: list[int]) -> str:
    return f"{'lines' if len(numbers) > 1 else 'line'} {listing(numbers, 6)}"
