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

MAX_RARE_ROWS = 1000  # of a level that is fitted alone
TINY_GRADIENT = 1e-6  # a separated row's gradient is below this once Newton's method has ended


class Level(NamedTuple):
    """One level, which may be the baseline."""

    name: str
    rows: Mask
    variable: int  # its place among the data's variables


def levels_of(data: Dataset) -> Iterator[Level]:
    """Those of each category, and of each column of 0s and 1s."""
    first = 0
    for place, variable in enumerate(data.variables):
        columns = slice(first, first := first + len(variable.features))
        names = ("0", "1") if variable.zero_or_one else variable.levels
        if len(names) > 1:
            indicators = data.X[:, columns].T > 0
            members = [~np.logical_or.reduce(indicators), *indicators]
            for name, rows in zip(names, members, strict=True):
                yield Level(f"{variable.name} = {name}", rows, place)


def one_sided(problem: Problem) -> dict[str, str]:
    """Each level whose labels only an infinite score predicts, and what those labels are."""
    found, targets, least = {}, problem.objective.targets, problem.family.mean_range[0]
    if len(problem.classes) > len(targets):  # one output for two classes
        targets = np.vstack([1 - targets, targets])
    above = (targets > least).astype(float)
    for name, rows, _ in levels_of(problem.data):
        if not rows.any() or (counts := above @ rows).all():
            continue
        if problem.classes:
            absent = " or ".join(str(problem.classes[k]) for k in np.flatnonzero(counts == 0))
            found[name] = f"no training point with {name} has class {absent}"
        else:
            found[name] = f"{problem.data.target_name} is {least} at every data point with {name}"
    return found


def find_doubtful(problem: Problem, weights: Array) -> Iterator[tuple[str, Problem]]:
    """Each rare level that may separate at these weights, and the problem of its own curve."""
    data, degree, objective = problem.data, problem.design.degree, problem.objective
    if degree == 1 or len(data.variables) == 1:
        return
    gradients = np.abs(problem.family.gradient(objective.scores(weights), objective.targets))
    owners = np.array([place for place, each in enumerate(data.variables) for _ in each.features])
    for name, rows, place in levels_of(data):
        if rows.sum() <= MAX_RARE_ROWS and (gradients[:, rows] < TINY_GRADIENT).any():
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
