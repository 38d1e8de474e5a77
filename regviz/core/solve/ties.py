"""Weights that are equally good: whether there are any, and which of softmax's to report."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.core.solve import causes
from regviz.core.solve.basis import Basis, unit_rows
from regviz.core.solve.linear_systems import triangle
from regviz.core.solve.result import Result


def explain(basis: Basis, result: Result) -> list[str]:
    """Why other weights are as good as these, if any are."""
    problem, columns, count = basis.problem, basis.columns, basis.to_scores.shape[1]
    if columns is None:  # L2 holds every slope of a smooth loss
        return []
    found = (
        [] if problem.objective.has_penalty else causes.dependence(basis.centered, columns.follows)
    )
    # The penalised weights that cannot move: under L2 all of them, and under L1 those at zero.
    held = np.full((1, len(basis.penalized)), problem.objective.l2 > 0)
    if result.zeros is not None and result.lasso_slopes is not None and not problem.objective.l2:
        # A zero whose slope is ±1 can move at no cost, as when a copy of its column has a weight.
        held = result.zeros & (np.abs(result.lasso_slopes) < 1 - 1e-6)
        scores = columns.projections @ basis.to_scores / np.sqrt(len(problem.data.y))
        if columns.follows and any(_rank(scores, basis.penalized[each]) < count for each in held):
            zeros = np.flatnonzero(problem.objective.penalized)[held.all(axis=0)]
            moving = {j: others for j, others in columns.follows.items() if j not in zeros}
            return causes.dependence(basis.centered, moving or columns.follows)
    if result.held_rows is not None:
        rows = basis.centered.objective.X[result.held_rows] @ basis.to_scores
        if _rank(triangle(rows) / np.sqrt(max(1, len(rows))), basis.penalized[held[0]]) < count:
            found.append(causes.flat_bottom(problem))
    return found


def _rank(scores: Array, weights: Array) -> int:
    """In how many directions these rows of scores and of weights hold the coordinates."""
    rows = np.vstack([scores, unit_rows(weights)])
    return int(np.linalg.matrix_rank(rows, rtol=1e-11)) if len(rows) else 0


def apply_standard_shift(objective: Objective, weights: Array) -> Array:
    """Of softmax's shifts, the one that the penalty is least at, and otherwise that of mean 0.

    L1 alone is least at the median. With both penalties, the least is the median of the weights and
    of the points where L2's gradient equals each value that L1's can take.
    """
    psi, points = weights.mean(axis=0), weights
    if objective.l1:
        if objective.l2:
            offsets = np.linspace(-1, 1, len(weights) + 1)[:, None] * (objective.l1 / objective.l2)
            points = np.vstack([weights, psi + offsets])
        psi = np.where(objective.penalized > 0, np.median(points, axis=0), psi)
    return np.asarray(weights - psi)
