"""Newton's method, made safe: it copes with a singular Hessian and never goes uphill."""

from collections.abc import Callable

import numpy as np

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest is rounding error.
FLAT = 1e-14
MAX_STEPS = 200


def direction(objective: Objective, weights: Array, gradient: Array) -> Array:
    """The full step to the lowest point of the local quadratic model, plus any L1 penalty."""
    hessian, slope = objective.hessian(weights), gradient.ravel()[objective.free]
    # Give every column unit size first, or its units would decide what counts as flat.
    sizes = np.einsum("ij,ij->j", objective.X, objective.X) / len(objective.X)
    sizes = np.sqrt(sizes + objective.l2 * objective.penalized)
    unit = 1 / np.resize(np.where(sizes > 0, sizes, 1.0), len(slope))
    hessian, slope = hessian * np.outer(unit, unit), slope * unit
    if objective.l1:
        here = weights.ravel()[objective.free]
        l1 = objective.l1 * np.resize(objective.penalized, len(slope)) * unit
        move = _lasso(hessian, slope, here / unit, l1) * unit - here
    else:
        move = -_solve(hessian, slope) * unit
    step = np.zeros(weights.shape)
    step.reshape(-1)[objective.free] = move
    if objective.redundant and not objective.l1:
        # Rounding must not carry the weights along the valley's flat floor.
        flat = objective.l2 * objective.penalized == 0
        step[:, flat] -= step[:, flat].mean(axis=0)
    return step


def backtrack(objective: Objective, weights: Array, step: Array, value: float) -> Array:
    """Halve the step until the objective is no higher than `value` and halving gains nothing."""
    best, lowest = weights, value
    with np.errstate(over="ignore", invalid="ignore"):
        for halvings in range(120):
            trial = weights + step / 2**halvings
            reached = float(objective.value(trial))
            if reached < lowest:
                best, lowest = trial, reached
            elif best is not weights or np.array_equal(trial, weights):
                break
    return best


def minimize(
    objective: Objective, weights: Array, give_up: Callable[[Array], bool] | None = None
) -> tuple[Array, Array]:
    """Step until rounding hides any further gain, or until `give_up(weights)`.

    Returns the weights and the last full Newton step that was proposed.
    """
    for _ in range(MAX_STEPS):
        value, gradient = float(objective.value(weights)), objective.gradient(weights)
        step = direction(objective, weights, gradient)
        if give_up and give_up(weights):
            break
        change = (np.abs(weights + step) - np.abs(weights)) * objective.penalized
        gain = -float(np.sum(gradient * step) + objective.l1 * np.sum(change))
        if gain <= 1e-13 * value:
            # So near the bottom the objective cannot judge a step, and the model can.
            if objective.value(weights + step) <= value * (1 + 1e-12):
                weights = weights + step
            break
        moved = backtrack(objective, weights, step, value)
        if moved is weights:
            break
        weights = moved
    return weights, step


def _solve(hessian: Array, slope: Array) -> Array:
    """H⁺ g, plus a long stride along any flat direction that still slopes."""
    values, vectors = np.linalg.eigh(hessian)
    along = vectors.T @ slope
    flat = values <= FLAT * max(values[-1], 0.0)
    along[flat & (np.abs(along) <= 1e-7 * np.abs(along).max() + 1e-14 * values[-1])] = 0
    floor = max(FLAT * values[-1], 1e-12 * np.abs(along).max(), 1e-300)
    return np.asarray(vectors @ (along / np.maximum(values, floor)))


def _lasso(hessian: Array, slope: Array, start: Array, l1: Array) -> Array:
    """Minimise g·(w − start) + ½ (w − start)·H (w − start) + Σ l1 |w|, with exact zeros.

    An active-set search: solve for the nonzero weights with their signs fixed, stop any
    weight that reaches zero, and free the zero weight that is pulled hardest.
    """
    hessian = hessian + 1e-11 * max(hessian.max(), 1e-3) * np.eye(len(start))
    w, signs = start.copy(), np.sign(start)
    for _ in range(20 * len(w)):
        active = (signs != 0) | (l1 == 0)
        pull = slope + hessian @ (w - start) + l1 * signs
        move = np.zeros_like(w)
        move[active] = -np.linalg.solve(hessian[np.ix_(active, active)], pull[active])
        crossing = np.flatnonzero((l1 > 0) & (signs * (w + move) < 0))
        if crossing.size:
            shares = -w[crossing] / move[crossing]
            first = crossing[shares.argmin()]
            w += shares.min() * move
            w[first] = signs[first] = 0
            continue
        w += move
        pull = slope + hessian @ (w - start)
        excess = np.where(active, 0, np.abs(pull) - l1 * (1 + 1e-9))
        if excess.max() <= 0:
            break
        signs[excess.argmax()] = -np.sign(pull[excess.argmax()])
    return w
