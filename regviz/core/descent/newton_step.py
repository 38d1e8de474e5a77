"""One step of the Newton optimizer: it copes with a singular Hessian and never goes uphill."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest is rounding error.
FLAT = 1e-14
MANY_WEIGHTS = 40


def direction(objective: Objective, weights: Array, gradient: Array) -> Array:
    """The full step to the lowest point of the local quadratic model."""
    # Give every column unit size first, or its units would decide what counts as flat.
    unit = objective.units
    hessian = objective.hessian(weights) * np.outer(unit, unit)
    slope = gradient.ravel()[objective.free] * unit
    move = _by_cholesky(objective, hessian, slope) if len(slope) > MANY_WEIGHTS else None
    if move is None:
        move = _by_eigenvalues(hessian, slope)
    step = np.zeros(weights.shape)
    step.reshape(-1)[objective.free] = -move * unit
    if objective.redundant:
        # Rounding must not carry the weights along the valley's flat floor.
        flat = objective.l2 * objective.penalized == 0
        step[:, flat] -= step[:, flat].mean(axis=0)
    return step


def backtrack(objective: Objective, weights: Array, step: Array) -> Array:
    """Halve the step until it lowers the objective and halving gains nothing.

    Returns `weights` itself if no part of the step is lower.
    """
    best, lowest = weights, float(objective.value(weights))
    with np.errstate(over="ignore", invalid="ignore"):
        for trial, reached in _halved(objective, weights, step):
            if reached < lowest:
                best, lowest = trial, reached
            elif best is not weights or (trial == weights).all():
                break
    return best


def _halved(objective: Objective, weights: Array, step: Array) -> Iterator[tuple[Array, float]]:
    """Ever shorter steps and their objectives. With few rows, several cost as little as one."""
    yield weights + step, float(objective.value(weights + step))
    together = 1 if objective.pass_work > 1000 else 8
    for first in range(1, 120, together):
        trials = weights + step * 0.5 ** np.arange(first, first + together)[:, None, None]
        yield from zip(trials, objective.value(trials).tolist(), strict=True)


def _by_cholesky(objective: Objective, hessian: Array, slope: Array) -> Array | None:
    """What `_by_eigenvalues` gives where nothing is flat, fifteen times as quickly. Else None."""
    if objective.redundant:  # nothing slopes along the valley's floor, so bending it moves nothing
        outputs, bend = objective.shape[0], hessian.diagonal().mean()
        hessian = hessian + np.tile(np.diag(objective.level * bend / outputs), (outputs, outputs))
    factor, move, failed = lapack.dposv(hessian, slope)
    size = np.abs(hessian).sum(axis=0).max()
    least = 0.0 if failed else size * lapack.dpocon(factor, size)[0]  # of the eigenvalues, about
    return move if least > max(FLAT * size, 1e-12 * float(np.linalg.norm(slope))) else None


def _by_eigenvalues(hessian: Array, slope: Array) -> Array:
    """H⁺ g, plus a long stride along any flat direction that still slopes."""
    values, vectors = np.linalg.eigh(hessian)
    along = vectors.T @ slope
    flat = values <= FLAT * max(values[-1], 0.0)
    along[flat & (np.abs(along) <= 1e-7 * np.abs(along).max() + 1e-14 * values[-1])] = 0
    floor = max(FLAT * values[-1], 1e-12 * np.abs(along).max(), 1e-300)
    return np.asarray(vectors @ (along / np.maximum(values, floor)))
