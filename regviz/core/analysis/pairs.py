"""Softmax beside logistic regression, on two classes at a time."""

import numpy as np

from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.solvers import Solution, solve


def pair_fit(problem: Problem, reference: int, other: int, model: str, l2: float) -> Solution:
    """Fit `other` against `reference` on those two classes' rows alone, in working weights."""
    objective = problem.objective
    rows = np.flatnonzero(objective.targets[[reference, other]].any(axis=0))
    data = Dataset(
        objective.X[rows, 1:],
        objective.targets[other, rows],
        feature_names=problem.design.names[1:],
    )
    return solve(Problem.of(data, model, l2=l2, penalize_intercept=objective.penalize_intercept))
