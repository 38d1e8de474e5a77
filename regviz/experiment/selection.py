"""A table, and the settings that make rows of it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any

from regviz import tables
from regviz.core.checks import MAX_APP_FEATURES, MAX_CLASSES, InputError
from regviz.core.columns import reader
from regviz.core.lazy import lazy
from regviz.core.problem.data import Dataset
from regviz.experiment.cache import Cache
from regviz.scenario.course import Course
from regviz.scenario.forms import Names
from regviz.scenario.settings import OF_A_TABLE, DataSettings, keys
from regviz.tables import Reading, Table
from regviz.tables.sets import RealSet

TARGETS = Names(MAX_CLASSES, 1)


@dataclass(frozen=True, eq=False)
class Selection:
    """`settings` name the target and the features, and `table` has been read as they say."""

    table: Table
    settings: DataSettings
    unasked: Collection[str] = ()  # columns that were chosen after `missing` was set

    @classmethod
    def of_set(cls, real: RealSet, settings: DataSettings) -> "Selection":
        """Of a built-in or a course's table, with its usual columns unless others are named."""
        table, target = real.read(reading_of(settings)), settings.target or real.target
        taken = (*targets_of(target, table), settings.counts, settings.trials)
        features = settings.columns or tuple(name for name in real.features if name not in taken)
        selection = cls(table, replace(settings, target=target, columns=features))
        for name in (*selection.targets, *features):
            if name not in table.columns:
                raise InputError(
                    f"The link's “{'columns' if name in features else 'target'}” names {name}, "
                    f"which is not a column of {real.title}. Choose the columns on the Data page."
                )
        return selection

    @property
    def targets(self) -> tuple[str, ...]:
        """One column, or several that each count a class."""
        return targets_of(self.settings.target or "", self.table)

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that predict."""
        return self.settings.columns or ()

    @lazy
    def data(self) -> Dataset:
        """The rows, ready to fit."""
        said, baseline = self.settings, baselines_of(self.settings, self.table.columns)
        return tables.to_dataset(
            self.table,
            self.targets,
            self.features,
            said.counts,
            said.trials,
            baseline,
            self.unasked,
            MAX_APP_FEATURES,
        )

    @lazy
    def levels(self) -> dict[str, tuple[str, ...]]:
        """Of each feature that is a category, the baseline first. Empty if the rows are refused."""
        try:
            return {each.name: each.levels for each in self.data.variables if each.levels}
        except InputError:
            return {}

    @lazy
    def marks(self) -> dict[str, bool]:
        """What may stand for a missing value in these columns, and whether each is taken to."""
        listed, found = self.settings.missing, dict[str, bool]()
        for name in (*self.targets, *self.features):
            with suppress(InputError):  # `data` says what is wrong
                marks = reader.read(self.table, name).marks
                found |= {mark.text: listed is None and not mark.doubt for mark in marks}
        return found | dict.fromkeys(listed or (), True)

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


def target_setting(names: str | tuple[str, ...]) -> str:
    """The setting `target` that names one column or several."""
    if isinstance(names, str):
        return names
    return names[0] if len(names) == 1 else TARGETS.write(names)


def baselines_of(settings: DataSettings, columns: Collection[str]) -> dict[str, str]:
    """Each column's baseline level. A name or a level may hold a colon of its own."""
    found = {}
    for pair in settings.baseline:
        owners = (name for name in columns if pair.startswith(f"{name}:"))
        name = max(owners, key=len, default=pair.partition(":")[0])
        found[name] = pair[len(name) + 1 :]
    return found


def renamed(settings: DataSettings, old: Table, names: Mapping[str, str]) -> DataSettings:
    """The settings with each of the old table's columns under its new name, or else left out."""

    def each(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names[name] for name in given if name in names)

    targets = targets_of(settings.target or "", old)
    levels = baselines_of(settings, old.columns).items()
    return replace(
        settings,
        target=target_setting(each(targets)) if len(each(targets)) == len(targets) else None,
        columns=each(settings.columns or ()) or None,
        counts=settings.counts and names.get(settings.counts),
        trials=settings.trials and names.get(settings.trials),
        categorical=each(settings.categorical),
        numeric=each(settings.numeric),
        baseline=tuple(f"{names[name]}:{level}" for name, level in levels if name in names),
    )
