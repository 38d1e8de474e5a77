"""The data of an experiment: all its rows, those that are fitted, and those held out."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.arrays import Mask
from regviz.core.checks import listing
from regviz.core.models import FAMILIES
from regviz.core.models.labels import Label
from regviz.core.problem import ordered_classes
from regviz.core.problem.data import Dataset
from regviz.core.streams import random_rows
from regviz.experiment import sources
from regviz.experiment.cache import Cache
from regviz.scenario import Scenario
from regviz.scenario.course import Course


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row is fitted or held out, unless the scenario asks for a `sample`."""

    table: Dataset
    fitted: Dataset
    held_out: Dataset | None
    sampled: bool
    notes: list[str]
    seed: int  # that chose any held-out rows

    @classmethod
    def of(cls, scenario: Scenario, cache: Cache, course: Course, upload: Dataset | None) -> "Rows":
        """Raises InputError if the settings give no rows."""
        settings, model, notes = scenario.data, scenario.model.model, []
        if settings.source == "upload" and upload is not None:
            table = upload
        else:
            table = cache(sources.rows, replace(settings, holdout=None, sample=None), model, course)
        used, n = table, len(table.y)
        if settings.sample is not None and settings.sample < n:
            used = cache(sampled, table, settings.sample)
            notes.append(
                f"This fit uses a random sample of {settings.sample:,} of the {n:,} data points."
            )
            labels = cache(classes, table, model)
            if lost := [label for label in labels if not np.any(used.y == label)]:
                notes.append(f"The sample has no data point of class {listing(lost)}.")
        if table.set_apart is None:
            fitted, held_out = cache(split, used, scenario.holdout, settings.seed)
        else:
            fitted, held_out = cache(_split_by_name, used, table)
            notes.append(
                f"The rows with {str(settings.split).replace(':', ' = ', 1)} are the test data."
            )
        return cls(table, fitted, held_out, used is not table, notes, settings.seed)

    @property
    def is_held_out(self) -> Mask:
        """For each row of the table. A row of counts is several cases, which chance may part."""
        count, held = len(self.table.y), 0 if self.held_out is None else len(self.held_out.y)
        used = random_rows(count, len(self.fitted.y) + held) if self.sampled else np.arange(count)
        if self.table.set_apart is not None:
            return np.isin(self.table.row_numbers, self.table.set_apart)
        return np.isin(np.arange(count), used[random_rows(len(used), held, self.seed)])


def classes(data: Dataset, model: str) -> list[Label]:
    """The classes that occur. A number has none."""
    return ordered_classes(data, FAMILIES[model])


def sampled(data: Dataset, count: int) -> Dataset:
    """So many of the rows, chosen at random but the same each time."""
    return data.rows(random_rows(len(data.y), count))


def split(data: Dataset, fraction: float, seed: int) -> tuple[Dataset, Dataset | None]:
    """The rows to fit, and the fraction of them that is held out to test the fit."""
    n = len(data.y)
    if (count := min(round(fraction * n), n - 2)) < 1:
        return data, None
    held_out = random_rows(n, count, seed)
    return data.rows(np.delete(np.arange(n), held_out)), data.rows(held_out)


def _split_by_name(used: Dataset, table: Dataset) -> tuple[Dataset, Dataset | None]:
    assert table.set_apart is not None
    apart = np.isin(used.row_numbers, table.set_apart)
    if not apart.any():
        return used, None
    return used.rows(np.flatnonzero(~apart)), used.rows(np.flatnonzero(apart))
