"""Make a data set of a table's chosen columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regviz.core.arrays import Indices
from regviz.core.checks import MAX_CLASSES, MAX_FEATURES, InputError, Refusal, listing, plural
from regviz.core.columns import missing, reader
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table, quoted
from regviz.core.models.labels import Label, Labels, by_value
from regviz.core.problem.data import Dataset
from regviz.core.problem.terms import POSSIBLE_TERMS, Term, no_log, with_codings
from regviz.core.problem.variables import Variable, columns_of, encoded, level
from regviz.tables import cases, frequencies, guess, layout


def to_dataset(
    table: Table,
    target: str | Sequence[str],
    features: Sequence[str] | None = None,
    counts: str | None = None,
    trials: str | None = None,
    baseline: Mapping[str, object] | None = None,
    most: int = MAX_FEATURES,
    replace_baselines: bool = False,
) -> Dataset:
    """The complete rows of these columns. The arguments are those of `read_table`.

    `counts` is "" if the user has said that no column holds them. `most` is the limit on features.
    A baseline that its column lacks is refused or, with `replace_baselines`, replaced with a note.
    """
    targets = [_target(table, name) for name in ([target] if isinstance(target, str) else target)]
    counts, trials = (name and table.find(name) for name in (counts, trials))
    tallies, notes = [name for name in (counts, trials) if name], list(table.notes)
    if len({*targets, *tallies}) < len(targets) + len(tallies):
        raise InputError("The target, the counts and the trials must be different columns.")
    terms = _terms(table, targets, features, tallies, notes, most)
    names = list(dict.fromkeys(name for term in terms for name in term.columns))
    layout.check_summaries(table)
    if counts is None and not trials and len(targets) == 1:
        frequencies.check(table, targets[0], names, features is None)
    read = {name: reader.read(table, name) for name in [*names, *tallies]}
    read |= {name: reader.read_target(table, name) for name in targets}
    missing.settle(table, read)
    notes += [*(note for each in read.values() for note in each.notes), *missing.notes(table, read)]
    rows, order = _complete(table, read, terms, notes), read[targets[0]].order
    if tallies or len(targets) > 1:
        rows, y = cases.written_out(table, read, rows, targets, counts, trials, notes)
        order = () if trials or len(targets) > 1 else order
    else:
        y = read[targets[0]].values[rows]
    variables = {name: Variable.of_column(name, read[name], rows) for name in names}
    wanted = {table.find(name): first for name, first in (baseline or {}).items()}
    refusal_notes = notes if replace_baselines else None
    for name in (name for name in names if name in wanted):
        variables[name] = _with_baseline(variables[name], wanted[name], refusal_notes)
    if targets[0] in wanted:
        classes = {level(label): label for label in _classes(y, order)}
        usual = Variable(targets[0], tuple(classes))
        order = tuple(
            map(classes.get, _with_baseline(usual, wanted[targets[0]], refusal_notes).levels)
        )
        if len(order) > 2:
            notes.append(
                f"{order[0]} is the first class of {targets[0]}, so the odds of the other classes "
                f"are compared with {order[0]}. Its weights are fixed at zero only if it is also "
                "the reference class."
            )
    terms = with_codings(terms, list(variables.values()))
    made = (each for term in terms for each in term.variables(list(variables.values())))
    if (count := sum(len(each.features) for each in made)) > most:
        raise InputError(
            f"Each category becomes several indicator columns. That makes {count:,} features, and "
            f"the limit is {most:,}. Choose fewer features."
        )
    dated = [Variable.of(targets[0], y)] if y.dtype.kind == "M" else []
    inputs = Dataset(
        encoded(list(variables.values()), [read[name].values[rows] for name in names]),
        y,
        feature_names=[name for each in variables.values() for name in each.features],
        target_name=" or ".join(targets),
        notes=[*notes, *(note for each in (*variables.values(), *dated) for note in each.notes)],
        row_numbers=rows + 1,
        variables=list(variables.values()),
        class_order=order,
    )
    if all(term.plain for term in terms):
        return inputs
    _check_logs(table, terms, inputs)
    return inputs.with_terms(terms)


def _target(table: Table, name: str) -> str:
    try:
        return table.find(name)
    except InputError as no_column:
        try:
            term = Term.read(str(name), table.find)
        except InputError:
            raise no_column from None
    raise InputError(
        f"The target must be a column, but {term} is a term. Only a feature can be a term: "
        f"{POSSIBLE_TERMS}. Add a column with the values of {term} to the table, and choose it as "
        "the target."
    )


def _with_baseline(variable: Variable, first: object, notes: list[str] | None) -> Variable:
    """A baseline that the column lacks is refused or, given `notes`, replaced with a note."""
    try:
        return variable.with_baseline(first)
    except InputError:
        if notes is None:
            raise
    if variable.levels:
        notes.append(
            f"The baseline of {variable.name} was {first}, but this table has no {first}. "
            f"{variable.levels[0]} is now the baseline."
        )
    return variable


def _classes(y: Labels, order: Sequence[Label]) -> list[Label]:
    """The target's classes in their usual order. Many different values are no classes."""
    if len(values := np.unique(y)) > MAX_CLASSES or y.dtype.kind == "M":
        return []
    return [each for each in order if each in values] or by_value(values.tolist())


def _terms(
    table: Table,
    targets: list[str],
    features: Sequence[str] | None,
    tallies: list[str],
    notes: list[str],
    most: int,
) -> list[Term]:
    if features is None:
        others = [name for name in table.columns if name not in (*targets, *tallies)]
        indexes = [name for name in others if guess.is_saved_index(table, name)]
        features = [name for name in others if name not in indexes]
        notes += [
            f"{name} looks like a saved row index, so it is not a feature." for name in indexes
        ]
    terms = list(dict.fromkeys(Term.read(str(name), table.find) for name in features))
    if not terms or any(name in targets for term in terms for name in term.columns):
        raise InputError(
            f"Choose at least one feature. The target, {listing(targets)}, cannot also be a "
            "feature."
        )
    if len(terms) > most:
        raise InputError(
            f"There are {len(terms):,} features, and the limit is {most:,}. Choose fewer features."
        )
    return terms


def _check_logs(table: Table, terms: list[Term], inputs: Dataset) -> None:
    places = columns_of(inputs.variables)
    for name in (each.column for term in terms for each in term.factors if each.log):
        if (bad := inputs.row_numbers[inputs.X[:, places[name].start] <= 0] - 1).size:
            cell = table.text(name, slice(bad[0], bad[0] + 1))[0]
            lines = cases.lines(np.unique(table.lines[bad]).tolist())
            raise InputError(no_log(name, f"has values such as {quoted(cell)} ({lines})"))


def _complete(
    table: Table, read: dict[str, Column], terms: list[Term], notes: list[str]
) -> Indices:
    """The rows that have every value. To lose most of them, the user must have said so."""
    complete = np.all([column.present for column in read.values()], axis=0)
    gappy = [name for name, column in read.items() if not column.present.all()]
    if not complete.any():
        empty = [name for name in gappy if not read[name].present.any()]
        raise InputError(
            f"Every row has a missing value in {listing(empty or gappy)}. Choose other columns."
        )
    kept = int(complete.sum())
    if 2 * kept < len(complete) and any(table.reading.missing_for(n) is None for n in gappy):
        worst = min(gappy, key=lambda name: read[name].present.sum())
        offers: dict[str, dict[str, Any]] = {}
        others = tuple(str(term) for term in terms if worst not in term.columns)
        if 0 < len(others) < len(terms):
            offers[f"Leave out {worst}"] = {"columns": others}
        offers[go_on := f"Fit the {plural(kept, 'complete row')}"] = missing.answer(
            table, read, dict.fromkeys(gappy, ())
        )
        raise Refusal.with_arguments(
            f"Only {kept:,} of the {len(complete):,} rows have every value, because {worst} is "
            f"missing in {plural(int(np.count_nonzero(~read[worst].present)), 'row')}.",
            "Do you want to fit so few rows?",
            offers,
            go_on,
        )
    if dropped := table.lines[~complete].tolist():
        marks = {m: None for n in gappy for m in missing.taken_as_missing(table, n, read[n])}
        written = f", such as {listing(map(quoted, marks), 3)}," if marks else ""
        notes.append(
            f"{cases.rows_dropped(len(dropped))} for missing or non-finite values{written} in "
            f"{listing(gappy)} ({cases.lines(dropped)})."
        )
    return np.flatnonzero(complete)
