"""Levels of a category whose own rows leave an unpenalised fit with no optimum.

Each level has its own intercept and, above degree 1, its own curve of one degree less. Among all
the rows, a rare level's powers are so alike that rounding can hide that this curve separates.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.core.arrays import Array, Mask
from regviz.core.checks import InputError
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset

RARE = 1000  # rows, at most
SPENT_PULL = 1e-6  # a row that separates pulls less than this, once Newton's method has ended


class Level(NamedTuple):
    """One level, which may be the baseline."""

    name: str
    rows: Mask
    variable: int  # its place among the data's variables


def levels_of(data: Dataset) -> Iterator[Level]:
    """Those of each category, and of each column of 0s and 1s."""
    first = 0
    for place, variable in enumerate(data.variables):
        indicators = data.X[:, first : (first := first + len(variable.features))]
        names = ("0", "1") if variable.zero_or_one else variable.levels
        if len(names) > 1:
            members = [indicators.sum(axis=1) == 0, *(indicators.T > 0)]
            for name, rows in zip(names, members, strict=True):
                yield Level(f"{variable.name} = {name}", rows, place)


def one_sided(problem: Problem) -> dict[str, str]:
    """Each level whose labels only an infinite score predicts, and what those labels are."""
    found, targets = {}, problem.objective.targets
    for name, rows, _ in levels_of(problem.data):
        if not rows.any():
            continue
        if problem.classes:
            labels = problem.data.y[rows]
            if absent := [str(each) for each in problem.classes if not (labels == each).any()]:
                found[name] = f"no fitted row with {name} has class {' or '.join(absent)}"
        elif (targets[0, rows] == (least := problem.family.mean_range[0])).all():
            found[name] = f"{problem.data.target_name} is {least} in every fitted row with {name}"
    return found


def doubtful(problem: Problem, weights: Array) -> Iterator[tuple[str, Problem]]:
    """Each rare level that may separate at these weights, and the problem of its own curve."""
    data, degree, objective = problem.data, problem.design.degree, problem.objective
    if degree == 1 or len(data.variables) == 1:
        return
    pulls = np.abs(problem.family.gradient(objective.scores(weights), objective.targets))
    owners = np.array([place for place, each in enumerate(data.variables) for _ in each.features])
    for name, rows, place in levels_of(data):
        if rows.sum() <= RARE and (pulls[:, rows] < SPENT_PULL).any():
            others = [each for i, each in enumerate(data.variables) if i != place]
            own = Dataset(
                data.X[np.ix_(rows, owners != place)],
                data.y[rows],
                feature_names=[feature for each in others for feature in each.features],
                target_name=data.target_name,
                variables=others,
                class_order=data.class_order,
            )
            with suppress(InputError):  # its values are too small for this degree
                yield name, Problem.of(own, problem.family.key, degree=degree - 1)
