"""One step of the Newton optimizer: it copes with a singular Hessian and never goes uphill."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest is rounding error.
FLAT = 1e-14
MAX_HALVINGS = 120


def direction(objective: Objective, weights: Array, gradient: Array) -> Array:
    """The full step to the lowest point of the local quadratic model."""
    # Give every column unit size first, or its units would decide what counts as flat.
    unit = objective.units
    hessian = objective.hessian(weights) * np.outer(unit, unit)
    slope = gradient.ravel()[objective.free] * unit
    step = np.zeros(weights.shape)
    step.reshape(-1)[objective.free] = -_by_eigenvalues(hessian, slope) * unit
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
        for halvings in range(MAX_HALVINGS + 1):
            trial = weights + step * 0.5**halvings
            if (reached := float(objective.value(trial))) < lowest:
                best, lowest = trial, reached
            elif best is not weights or (trial == weights).all():
                break
    return best


def _by_eigenvalues(hessian: Array, slope: Array) -> Array:
    """H⁺ g, plus a long stride along any flat direction that still slopes."""
    values, vectors = np.linalg.eigh(hessian)
    along = vectors.T @ slope
    flat = values <= FLAT * max(values[-1], 0.0)
    along[flat & (np.abs(along) <= 1e-7 * np.abs(along).max() + 1e-14 * values[-1])] = 0
    floor = max(FLAT * values[-1], 1e-12 * np.abs(along).max(), 1e-300)
    return np.asarray(vectors @ (along / np.maximum(values, floor)))
