"""Newton's method, made safe: it copes with a singular Hessian and never goes uphill."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from regviz.core import effort
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest is rounding error.
FLAT = 1e-14
MAX_STEPS = 200
MANY_WEIGHTS = 40


def direction(objective: Objective, weights: Array, gradient: Array) -> Array:
    """The full step to the lowest point of the local quadratic model, plus any L1 penalty."""
    hessian, slope = objective.hessian(weights), gradient.ravel()[objective.free]
    effort.spend(10_000 + len(slope) ** 2 * 2)
    # Give every column unit size first, or its units would decide what counts as flat.
    unit = objective.units
    hessian, slope = hessian * np.outer(unit, unit), slope * unit
    if objective.l1:
        here = weights.ravel()[objective.free]
        l1 = objective.l1 * np.resize(objective.penalized, len(slope)) * unit
        move = _lasso(hessian, slope, here / unit, l1) * unit - here
    else:
        # With no penalty there may be no optimum, and where the steps end then hangs on rounding.
        large = objective.l2 and len(slope) > MANY_WEIGHTS
        quick = _factored(objective, hessian, slope) if large else None
        move = -(_solve(hessian, slope) if quick is None else quick) * unit
    step = np.zeros(weights.shape)
    step.reshape(-1)[objective.free] = move
    if objective.redundant and not objective.l1:
        # Rounding must not carry the weights along the valley's flat floor.
        flat = objective.l2 * objective.penalized == 0
        step[:, flat] -= step[:, flat].mean(axis=0)
    return step


def backtrack(
    objective: Objective, weights: Array, step: Array, value: float, gain: float = np.inf
) -> tuple[Array, float]:
    """Halve the step until the objective is no higher than `value` and halving gains nothing.

    A convex objective lies above its tangent, along which the whole step would `gain` so much.
    Returns the weights and their objective.
    """
    best, lowest = weights, value
    with np.errstate(over="ignore", invalid="ignore"):
        for halvings in range(120):
            trial = weights + step / 2**halvings
            reached = float(objective.value(trial))
            if reached < lowest:
                best, lowest = trial, reached
                if reached < value - gain / 2 ** (halvings + 1):
                    break
            elif best is not weights or np.array_equal(trial, weights):
                break
    return best, lowest


def minimize(
    objective: Objective, weights: Array, give_up: Callable[[Array], bool] | None = None
) -> tuple[Array, Array]:
    """Step until rounding hides any further gain, or until `give_up(weights)`.

    Returns the weights and the last full Newton step that was proposed.
    """
    value = float(objective.value(weights))
    for _ in range(MAX_STEPS):
        gradient = objective.gradient(weights)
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
        moved, value = backtrack(objective, weights, step, value, np.inf if objective.l1 else gain)
        if moved is weights:
            break
        weights = moved
    return weights, step


def from_nearby(objective: Objective, weights: Array) -> Array | None:
    """A quick way to an optimum that is close by, which keeps a Hessian while it serves.

    None unless the steps shrink to nothing, as they cannot where no optimum exists.
    """
    weights, units, last, stale = weights.copy(), objective.units, np.inf, True
    for _ in range(20):
        if stale:
            values, vectors = np.linalg.eigh(objective.hessian(weights) * np.outer(units, units))
            if values[0] < 1e-6:
                return None
            inverse = (vectors / values) @ vectors.T
        move = inverse @ (objective.gradient(weights).ravel()[objective.free] * units)
        weights.reshape(-1)[objective.free] -= move * units
        if (size := np.abs(move).max()) < 1e-11:
            return weights
        if size > 2 * last:
            return None
        last, stale = size, size > 0.1 * last
    return None


def better_start(objective: Objective, guess: Array | None) -> Array:
    """The guess, unless zero is lower."""
    zero = np.zeros(objective.shape)
    return zero if guess is None else min(zero, guess, key=objective.value)


def _factored(objective: Objective, hessian: Array, slope: Array) -> Array | None:
    """What `_solve` gives where nothing is flat, fifteen times as quickly. Otherwise None."""
    if objective.redundant:  # nothing slopes along the valley's floor, so bending it moves nothing
        outputs, bend = objective.shape[0], hessian.diagonal().mean()
        hessian = hessian + np.tile(np.diag(objective.level * bend / outputs), (outputs, outputs))
    factor, move, failed = lapack.dposv(hessian, slope)
    size = np.abs(hessian).sum(axis=0).max()
    least = 0.0 if failed else size * lapack.dpocon(factor, size)[0]  # of the eigenvalues, about
    return move if least > max(FLAT * size, 1e-12 * float(np.linalg.norm(slope))) else None


def _solve(hessian: Array, slope: Array) -> Array:
    """H⁺ g, plus a long stride along any flat direction that still slopes."""
    effort.spend(len(slope) ** 2 * (4 + len(slope) / 100))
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
        effort.spend(5000 + len(w) ** 2 / 10 + active.sum() ** 2 * (2 + active.sum() / 300))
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
