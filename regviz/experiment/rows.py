"""The data of an experiment: all its rows, those that are fitted, and those held out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from regviz.core.checks import MAX_FEATURES
from regviz.core.models import FAMILIES
from regviz.core.problem.data import Dataset
from regviz.experiment import budget, sources
from regviz.scenario.settings import Scenario

FEWEST = 400  # rows that a cut leaves
Cache = Callable[..., Any]  # cache(function, *arguments) stands in for function(*arguments)


@dataclass(frozen=True, eq=False)
class Rows:
    """`degree` is the one that was asked for, or the highest within the limit on columns."""

    table: Dataset
    fitted: Dataset
    held_out: Dataset | None
    degree: int
    notes: list[str]

    @classmethod
    def of(
        cls, scenario: Scenario, remember: Cache, upload: Dataset | None, cut: int = 0
    ) -> "Rows":
        """Raises InputError if the settings give no rows. Each `cut` makes the fit much quicker."""
        settings, family, notes = scenario.data, scenario.family, []
        if settings.source == "upload" and upload is not None:
            table = upload
        else:
            table = remember(sources.rows, replace(settings, holdout=0.0), family.key)
        used, (n, d), degree = table, table.X.shape, scenario.model.degree
        while degree > 1 and math.comb(d + degree, d) - 1 > MAX_FEATURES:
            degree -= 1
        if cut > 1 and degree > 2:
            degree = 2
            notes.append(
                f"To keep the server quick, the degree is 2 and not {scenario.model.degree}."
            )
        elif degree < scenario.model.degree:
            notes.append(
                f"{d} features at degree {scenario.model.degree} would pass the limit of "
                f"{MAX_FEATURES} columns, so the degree is {degree}."
            )
        if n > (FEWEST if cut else 1000):
            outputs = remember(_outputs, table, family.key)
            most = min(n, budget.rows(family, outputs, math.comb(d + degree, degree)))
            if (most := max(FEWEST, most // 16**cut)) < n:
                notes.append(
                    f"To keep the server quick, the app uses a random {most:,} of the {n:,} rows, "
                    "and every note and number is about those. regviz.fit in Python takes them all."
                )
                used = remember(sources.thinned, table, most)
        fitted, held_out = remember(sources.split, used, settings.holdout, settings.seed)
        return cls(table, fitted, held_out, degree, notes)


def _outputs(data: Dataset, model: str) -> int:
    family = FAMILIES[model]
    return 1 if 1 in family.outputs else len(family.classes(data.y, data.target_name))
