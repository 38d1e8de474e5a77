"""A chart's first axis, cut into a panel for each level of a category.

Panel k lies between k and k + 1, less a `GAP` at each side. An indicator is never an axis itself.
"""

from dataclasses import dataclass

import numpy as np

from regviz.core.arrays import Array, Indices
from regviz.core.problem.data import Dataset
from regviz.core.problem.variables import Variable, columns_of

GAP = 0.075
MOST_PANELS, MOST_GROUPS = 4, 8  # with a number in each, and without


@dataclass(frozen=True, eq=False)
class Panels:
    """The commonest combinations of some categories."""

    variables: list[Variable]
    columns: Indices  # of those variables' features
    values: Array  # (panels, columns)
    total: int  # of combinations in the data

    @classmethod
    def of(
        cls, data: Dataset, variables: list[Variable], most: int, case: Array | None
    ) -> "Panels":
        """A `case`, which is a row of features, always has its panel."""
        places = columns_of(data.variables)
        columns = np.r_[tuple(places[each.name] for each in variables)]
        rows = data.X[:, columns] if case is None else np.vstack([data.X, case])[:, columns]
        codes = np.zeros(len(rows), np.intp)
        for levels in _levels(variables, rows):
            codes = np.unique(codes * (levels.max() + 1) + levels, return_inverse=True)[1]
        _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        if case is not None:
            counts[codes[-1]] = len(rows)
        kept = np.sort(np.argsort(-counts, kind="stable")[:most])
        return cls(variables, columns, rows[firsts[kept]], len(counts))

    @property
    def titles(self) -> list[str]:
        """Of each panel."""
        names = [
            [each.levels[k] if each.levels else f"{each.name} = {k}" for k in levels]
            for each, levels in zip(
                self.variables, _levels(self.variables, self.values), strict=True
            )
        ]
        return [", ".join(parts) for parts in zip(*names, strict=True)]

    def of_rows(self, X: Array) -> Array:
        """Each row's panel, or NaN if it has none."""
        own, found = X[:, self.columns], np.full(len(X), np.nan)
        for k, values in enumerate(self.values):
            found[(own == values).all(axis=1)] = k
        return found

    def at(self, x: Array) -> tuple[Indices, Array]:
        """The panel of each place on the axis, and how far across it is, from 0 to 1."""
        panel = np.clip(np.floor(x), 0, len(self.values) - 1).astype(np.intp)
        return panel, np.clip((x - panel - GAP) / (1 - 2 * GAP), 0, 1)


def place(panel: Array | Indices, fraction: Array) -> Array:
    """The inverse of `Panels.at`."""
    return panel + GAP + fraction * (1 - 2 * GAP)


def commonest(features: Array) -> Array:
    """The commonest row of one category's indicators."""
    level = np.r_[len(features) - features.sum(), features.sum(axis=0)].argmax()
    return np.asarray(np.eye(features.shape[1] + 1)[level, 1:])


def _levels(variables: list[Variable], rows: Array) -> list[Indices]:
    """For each variable, the place of each row's level."""
    found = []
    for each, columns in zip(variables, columns_of(variables).values(), strict=True):
        steps = np.arange(len(each.features)) + (len(each.levels) != 1)
        found.append((rows[:, columns] @ steps).astype(np.intp))
    return found
