"""The data of an experiment: all its rows, those that are fitted, and those held out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.checks import listing
from regviz.core.models import FAMILIES
from regviz.core.models.labels import Label
from regviz.core.problem.data import Dataset
from regviz.experiment import sources
from regviz.scenario.settings import Scenario

Cache = Callable[..., Any]  # cache(function, *arguments) stands in for function(*arguments)


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row is fitted or held out, unless the scenario asks for a `sample`."""

    table: Dataset
    fitted: Dataset
    held_out: Dataset | None
    sampled: bool
    notes: list[str]

    @classmethod
    def of(cls, scenario: Scenario, remember: Cache, upload: Dataset | None) -> "Rows":
        """Raises InputError if the settings give no rows."""
        settings, model, notes = scenario.data, scenario.model.model, []
        if settings.source == "upload" and upload is not None:
            table = upload
        else:
            table = remember(sources.rows, replace(settings, holdout=0.0, sample=None), model)
        used, n = table, len(table.y)
        if settings.sample is not None and settings.sample < n:
            used = remember(sources.sampled, table, settings.sample)
            notes.append(f"As asked, this uses a random {settings.sample:,} of the {n:,} rows.")
            labels = remember(classes, table, model)
            if lost := [label for label in labels if not np.any(used.y == label)]:
                notes.append(f"They include no row of class {listing(lost)}.")
        fitted, held_out = remember(sources.split, used, settings.holdout, settings.seed)
        return cls(table, fitted, held_out, used is not table, notes)


def classes(data: Dataset, model: str) -> list[Label]:
    """The classes that occur. A number has none."""
    return FAMILIES[model].classes(data.y, data.target_name)
