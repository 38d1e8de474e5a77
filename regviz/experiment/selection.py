"""A table, and the settings that make rows of it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Any

import numpy as np

from regviz import tables
from regviz.core.checks import MAX_APP_FEATURES, MAX_CLASSES, InputError
from regviz.core.columns import reader
from regviz.core.columns.column import Mark
from regviz.core.lazy import lazy
from regviz.core.models.labels import by_value
from regviz.core.problem.data import Dataset
from regviz.core.problem.terms import Term
from regviz.core.problem.variables import level
from regviz.experiment.cache import Cache
from regviz.scenario.course import Course
from regviz.scenario.forms import Names
from regviz.scenario.settings import OF_A_TABLE, DataSettings, keys
from regviz.tables import Reading, Table, splitting
from regviz.tables.sets import RealSet

TARGETS = Names(MAX_CLASSES, 1)


@dataclass(frozen=True, eq=False)
class Selection:
    """`settings` name the target and the features, and `table` has been read as they say."""

    table: Table
    settings: DataSettings

    @classmethod
    def of_set(cls, real: RealSet, settings: DataSettings) -> "Selection":
        """Of a built-in or a course's table, with its usual columns unless others are named."""
        table, target = real.read(reading_of(settings)), settings.target or real.target
        taken = (*targets_of(target, table), settings.counts, settings.trials)
        features = settings.columns or tuple(name for name in real.features if name not in taken)
        selection = cls(table, replace(settings, target=target, columns=features))
        for name in (*selection.targets, *features):
            if not (columns_in(name, table) if name in features else name in table.columns):
                raise InputError(
                    f"The link's “{'columns' if name in features else 'target'}” names {name}, "
                    f"which is not a column of {real.title}. Choose the columns on the “Your "
                    "data” page."
                )
        return selection

    @property
    def targets(self) -> tuple[str, ...]:
        """One column, or several that each count a class."""
        return targets_of(self.settings.target or "", self.table)

    @property
    def features(self) -> tuple[str, ...]:
        """The terms that predict."""
        return self.settings.columns or ()

    @property
    def used(self) -> tuple[str, ...]:
        """The columns that the targets and the terms are made from."""
        made_from = (name for term in self.features for name in columns_in(term, self.table))
        return tuple(dict.fromkeys((*self.targets, *made_from)))

    @property
    def split(self) -> tuple[str, str] | None:
        """The column and the value by which rows are held out."""
        return _paired(self.settings.split, self.table.columns) if self.settings.split else None

    @lazy
    def data(self) -> Dataset:
        """The rows, ready to fit."""
        baseline = baselines_of(self.settings, self.table.columns)
        data = tables.to_dataset(
            self.table,
            self.targets,
            self.features,
            self.settings.counts,
            self.settings.trials,
            baseline,
            MAX_APP_FEATURES,
            replace_baselines=True,
        )
        if self.split:
            data.set_apart = splitting.row_numbers(self.table, *self.split)
            if not 0 < np.isin(data.row_numbers, data.set_apart).sum() < len(data.y) - 1:
                raise InputError(
                    f"Using the rows with {' = '.join(self.split)} as test data leaves no test "
                    "data, or too little training data. Choose another value."
                )
        return data

    @lazy
    def levels(self) -> dict[str, tuple[str, ...]]:
        """Of each category and of a target's classes, the baseline first. Empty with no rows."""
        try:
            data = self.data
        except InputError:
            return {}
        levels = {each.name: each.levels for each in data.inputs.variables if each.levels}
        if self.usual_model != "linear":
            classes = data.class_order or by_value(np.unique(data.y).tolist())
            levels[self.targets[0]] = tuple(map(level, classes))
        return levels

    @lazy
    def new_terms(self) -> list[str]:
        """Products, squares and logarithms of the first few columns, to offer."""
        names = self.used[len(self.targets) :][:8]
        numbers = [name for name in names if name not in self.levels]
        terms = [":".join(pair) for pair in combinations(names, 2)]
        terms += [form.format(name) for form in ("{}^2", "log({})") for name in numbers]
        return [term for term in terms if term not in self.features]

    def marks(self, name: str) -> dict[str, bool]:
        """What may stand for a missing value in a column, and whether each is taken to."""
        listed, found = self.table.reading.missing_for(name), dict[str, bool]()
        with suppress(InputError):  # `data` says what is wrong
            if name not in self._marks:
                self._marks[name] = reader.read(self.table, name).marks
            found = {mark.text: listed is None and not mark.doubt for mark in self._marks[name]}
        return found | dict.fromkeys(listed or (), True)

    @lazy
    def _marks(self) -> dict[str, list[Mark]]:
        return {}

    @lazy
    def usual_model(self) -> str:
        """The model that the target suggests."""
        return tables.suggest_model(self.table, self.targets, self.settings.trials)


def selected(course: Course, settings: DataSettings, cache: Cache) -> Selection:
    """`Selection.of_set`, cached on just the settings that say how the table is read."""
    bare = DataSettings(settings.source, **of_a_table(settings))
    return cache(Selection.of_set, course.tables[settings.source], bare)


def of_a_table(settings: DataSettings) -> dict[str, Any]:
    """The settings that say how a table is read, by their keys."""
    return {key: getattr(settings, key) for key in keys(OF_A_TABLE)}


def reading_of(settings: DataSettings) -> Reading:
    """Those of them that `tables.load` takes."""
    return Reading(**{each.name: getattr(settings, each.name) for each in fields(Reading)})


def targets_of(target: str, table: Table) -> tuple[str, ...]:
    """The columns that the setting `target` names."""
    try:
        return (target,) if target in table.columns else TARGETS.read(target)
    except ValueError:
        return (target,)


def columns_in(term: str, table: Table) -> list[str]:
    """The columns that a term is made from. None if it is no term of this table."""
    try:
        return Term.read(term, table.find).columns
    except InputError:
        return []


def target_setting(names: str | tuple[str, ...]) -> str:
    """The setting `target` that names one column or several."""
    if isinstance(names, str):
        return names
    return names[0] if len(names) == 1 else TARGETS.write(names)


def baselines_of(settings: DataSettings, columns: Collection[str]) -> dict[str, str]:
    """Each column's baseline level."""
    return dict(_paired(pair, columns) for pair in settings.baseline)


def _paired(pair: str, columns: Collection[str]) -> tuple[str, str]:
    """The parts of column:value. Either may hold a colon of its own."""
    owners = (name for name in columns if pair.startswith(f"{name}:"))
    name = max(owners, key=len, default=pair.partition(":")[0])
    return name, pair[len(name) + 1 :]


def renamed(settings: DataSettings, old: Table, names: Mapping[str, str]) -> DataSettings:
    """The settings with each of the old table's columns under its new name, or else left out."""

    def each(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names[name] for name in given if name in names)

    def terms() -> Iterator[str]:
        for text in settings.columns or ():
            with suppress(InputError, KeyError):
                factors = Term.read(text, old.find).factors
                yield ":".join(factor.written(names[factor.column]) for factor in factors)

    targets = targets_of(settings.target or "", old)
    by, value = _paired(settings.split or "", old.columns)
    levels = baselines_of(settings, old.columns).items()
    return replace(
        settings,
        target=target_setting(each(targets)) if len(each(targets)) == len(targets) else None,
        columns=tuple(dict.fromkeys(terms())) or None,
        split=f"{names[by]}:{value}" if by in names else None,
        counts=settings.counts and names.get(settings.counts),
        trials=settings.trials and names.get(settings.trials),
        categorical=each(settings.categorical),
        numeric=each(settings.numeric),
        ignore_case=each(settings.ignore_case),
        missing_in=tuple((names[n], mark) for n, mark in settings.missing_in if n in names),
        baseline=tuple(f"{names[name]}:{first}" for name, first in levels if name in names),
    )
