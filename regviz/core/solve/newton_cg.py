"""Softmax with many weights, by the Newton-CG method, which forms no Hessian.

Conjugate gradients find each step from products with X. Those products take most of the time, so
they use a copy of X in single precision. The gradient, which decides where the fit ends, is exact.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from regviz.core import progress
from regviz.core.arrays import Array, tiles
from regviz.core.checks import MAX_HESSIAN
from regviz.core.solve import causes, levels, separation
from regviz.core.solve.basis import Basis
from regviz.core.solve.line_search import Line
from regviz.core.solve.linear_systems import Operator
from regviz.core.solve.result import Result

Singles = NDArray[np.float32]

MANY_WEIGHTS = 250
MAX_STEPS = 100
STEPS_WITHOUT_OPTIMUM = 15  # where one column already shows that the loss falls for ever
SAMPLE_ROWS = 3000  # for the preconditioner
MAX_PRODUCTS = 200  # for one step
MAX_GAIN_LEFT = 1e-11  # the last step leaves less than this fraction of the objective to gain


def is_suitable(basis: Basis) -> bool:
    """Whether the Hessian is too large to form, or is large and L2 keeps it well conditioned."""
    problem, objective = basis.problem, basis.problem.objective
    well_conditioned = basis.columns is None and problem.design.degree == 1
    many = objective.shape[0] > 1 and objective.free.size >= MANY_WEIGHTS
    return objective.free.size > MAX_HESSIAN or (many and well_conditioned)


def minimize(basis: Basis) -> Result:
    """Step until next to nothing is left to gain or, with no penalty, the classes are split."""
    problem, loss, ridge = basis.centered, basis.centered.objective, basis.ridge
    y, moving = loss.targets, basis.problem.objective.free[:: loss.shape[1], None]
    X = _single_precision_rows(basis)
    no_optimum = not len(ridge) and (
        levels.one_sided(problem) or causes.has_separating_column(problem)
    )

    def times_hessian(v: Array) -> Array:
        change = v.astype(np.float32) @ X.T
        change -= np.einsum("ki,ki->i", single_p, change)
        change *= single_p  # now (diag p − p pᵀ) × the change in the scores
        return np.asarray((change @ X / len(X) + v @ ridge.T @ ridge) * moving)

    here, scores = np.zeros((len(y), X.shape[1])), np.zeros(y.shape)
    value, last_gain, preconditioned_at = float(np.log(len(y))), 1.0, np.inf
    sample = X[:: max(1, len(X) // SAMPLE_ROWS)]
    gram = sample.T @ sample / len(sample)
    for turn in range(STEPS_WITHOUT_OPTIMUM if no_optimum else MAX_STEPS):
        progress.report(turn / (turn + 4))
        if not len(ridge) and separation.splits_all_rows(scores, y):
            return Result(here, True)
        p = loss.family.mean(scores)
        single_p = np.where(p < 1e-12, 0, p).astype(np.float32)
        gradient = (p - y) @ loss.X @ basis.to_scores / len(X) + here @ ridge.T @ ridge
        gradient *= moving
        if (curvature := float(np.mean(p * (1 - p)))) < preconditioned_at / 3:
            precondition = _make_preconditioner(gram, ridge, curvature + 1e-30)
            preconditioned_at = curvature
        tolerance = min(0.3, max(last_gain**0.25, 0.03))
        step, solved = _conjugate_gradients(times_hessian, precondition, -gradient, tolerance)
        if loss.redundant:
            step -= step.mean(axis=0)
        gain = -float(np.vdot(gradient, step))
        last_gain = abs(gain) / value
        if solved and last_gain * tolerance**2 < MAX_GAIN_LEFT:
            return Result(here + step, True)
        change = loss.scores(step @ basis.to_scores.T)
        line = Line(loss, ridge, basis.lasso, here, step, scores, change)
        length, value = line.search(value, gain, 1.0)
        here, scores = here + length * step, scores + length * change
    return Result(here, False)


def _single_precision_rows(basis: Basis) -> Singles:
    """X in the basis's coordinates."""
    X, change = basis.centered.objective.X, basis.to_scores
    rows = np.empty((len(X), change.shape[1]), np.float32)
    scales, shifts = change.diagonal().copy(), change[0] * (np.arange(change.shape[1]) > 0)
    for tile in tiles(len(X), X.shape[1] // 4):
        # With no factor of the columns, a basis only shifts and scales each of them.
        rows[tile] = X[tile] @ change if basis.columns else X[tile] * scales + shifts
    return rows


def _make_preconditioner(gram: Singles, ridge: Array, curvature: float) -> Operator:
    """About the inverse of the Hessian that this curvature in every row would give.

    `gram` is XᵀX / n for a sample of the rows. A little is added for the directions that it misses.
    """
    added = np.minimum(0.02 + np.einsum("ij,ij->j", ridge, ridge) / curvature, 1e30)
    factor = cho_factor(gram + np.diag(added.astype(np.float32)), overwrite_a=True)
    return lambda b: cho_solve(factor, b.T.astype(np.float32)).T.astype(float) / curvature


def _conjugate_gradients(
    times_hessian: Operator, precondition: Operator, b: Array, tolerance: float
) -> tuple[Array, bool]:
    """About H⁻¹ b, and whether the residual fell to `tolerance` × b."""
    x, residual = np.zeros(b.shape), b.copy()
    direction = precondition(residual)
    first = size = float(np.vdot(residual, direction))
    for turn in range(MAX_PRODUCTS):
        progress.checkpoint()
        product = times_hessian(direction)
        if not (curvature := float(np.vdot(direction, product))) > 0:
            return (x if turn else direction), size == 0
        x += size / curvature * direction
        residual -= size / curvature * product
        conditioned, last = precondition(residual), size
        if (size := float(np.vdot(residual, conditioned))) <= tolerance**2 * first:
            return x, True
        direction = conditioned + size / last * direction
    return x, False
