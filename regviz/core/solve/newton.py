"""Newton's method, made safe: it copes with a singular Hessian and never goes uphill."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import lapack

from regviz.core import effort
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.core.solve.blocks import Blocks, worth_keeping

# An eigenvalue this far below the largest is rounding error.
FLAT = 1e-14
MAX_STEPS = 200
MANY_WEIGHTS = 40
SLACK = 0.3  # how far a kept Hessian may be out


def direction(
    objective: Objective, weights: Array, gradient: Array, hessian: Array | None = None
) -> Array:
    """The full step to the lowest point of the local quadratic model, plus any L1 penalty."""
    hessian = objective.hessian(weights) if hessian is None else hessian
    slope = gradient.ravel()[objective.free]
    effort.spend(15_000 + len(slope) ** 2 * 4)
    # Give every column unit size first, or its units would decide what counts as flat.
    unit = objective.units
    hessian, slope = hessian * np.outer(unit, unit), slope * unit
    if objective.l1:
        here = weights.ravel()[objective.free]
        l1 = objective.l1 * np.resize(objective.penalized, len(slope)) * unit
        move = _lasso(hessian, slope, here / unit, l1) * unit - here
    else:
        quick = _factored(objective, hessian, slope) if len(slope) > MANY_WEIGHTS else None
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
        for halvings, (trial, reached) in enumerate(_halved(objective, weights, step)):
            if reached < lowest:
                best, lowest = trial, reached
                if reached < value - gain / 2 ** (halvings + 1):
                    break
            elif best is not weights or (trial == weights).all():
                break
    return best, lowest


def _halved(objective: Objective, weights: Array, step: Array) -> Iterator[tuple[Array, float]]:
    """Ever shorter steps and their objectives. With few rows, several cost as little as one."""
    yield weights + step, float(objective.value(weights + step))
    together = 1 if objective.pass_work > 1000 else 8
    for first in range(1, 120, together):
        trials = weights + step * 0.5 ** np.arange(first, first + together)[:, None, None]
        yield from zip(trials, objective.value(trials).tolist(), strict=True)


def minimize(
    objective: Objective,
    weights: Array,
    give_up: Callable[[Array], bool] | None = None,
    steps: int = MAX_STEPS,
) -> tuple[Array, Array]:
    """Step until rounding hides any further gain, `give_up(weights)`, or `steps` are taken.

    Returns the weights and the last full Newton step that was proposed.
    """
    value, slack = float(objective.value(weights)), SLACK if objective.has_penalty else 0.0
    kept = Blocks(objective) if worth_keeping(objective) else None
    for _ in range(steps):
        gradient = objective.gradient(weights)
        hessian = kept.hessian(weights, slack) if kept else None
        step = direction(objective, weights, gradient, hessian)
        if give_up and give_up(weights):
            break
        gain = _gain(objective, weights, gradient, step)
        if gain <= 1e-13 * value:
            if kept and slack and not objective.l2:  # proofs and ties rest on the last step
                step = direction(objective, weights, gradient)
            # So near the bottom the objective cannot judge a step, and the model can.
            if objective.value(weights + step) <= value * (1 + 1e-12):
                weights = weights + step
            break
        moved, lower = backtrack(objective, weights, step, value, np.inf if objective.l1 else gain)
        if moved is weights:
            break
        # While the loss falls fast the classes may be separable, and the path is then the result.
        if kept and lower > 0.99 * value:
            slack = SLACK
            if gain > 1e-9 * value:  # steps cost far more than a closer search
                moved, lower = _stretched(objective, weights, moved, lower)
        weights, value = moved, lower
    return weights, step


def still_falling(objective: Objective, weights: Array) -> bool:
    """Whether another step promises more than rounding could."""
    gradient = objective.gradient(weights)
    gain = _gain(objective, weights, gradient, direction(objective, weights, gradient))
    return bool(gain > 1e-8 * objective.value(weights))


def _stretched(objective: Objective, start: Array, end: Array, value: float) -> tuple[Array, float]:
    """Lengthen a step while that helps."""
    for _ in range(4):
        further = start + 1.4 * (end - start)
        if not (reached := float(objective.value(further))) < value:
            break
        end, value = further, reached
    return end, value


def _gain(objective: Objective, weights: Array, gradient: Array, step: Array) -> float:
    change = (np.abs(weights + step) - np.abs(weights)) * objective.penalized
    return -float(np.sum(gradient * step) + objective.l1 * np.sum(change))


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
    effort.spend(len(slope) ** 2 * (9 + len(slope) / 70))
    values, vectors = np.linalg.eigh(hessian)
    along = vectors.T @ slope
    flat = values <= FLAT * max(values[-1], 0.0)
    along[flat & (np.abs(along) <= 1e-7 * np.abs(along).max() + 1e-14 * values[-1])] = 0
    floor = max(FLAT * values[-1], 1e-12 * np.abs(along).max(), 1e-300)
    return np.asarray(vectors @ (along / np.maximum(values, floor)))


def _lasso(hessian: Array, slope: Array, start: Array, l1: Array) -> Array:
    """Minimise g·(w − start) + ½ (w − start)·H (w − start) + Σ l1 |w|, with exact zeros.

    An active-set search: solve for the nonzero weights with their signs fixed, stop any
    weight that reaches zero, and free the zero weights that are pulled hardest.
    """
    hessian = hessian + 1e-11 * max(hessian.max(), 1e-3) * np.eye(len(start))
    w, signs = start.copy(), np.sign(start)
    for _ in range(20 * len(w)):
        active = (signs != 0) | (l1 == 0)
        effort.spend(10_000 + len(w) ** 2 / 7 + active.sum() ** 2 * (3 + active.sum() / 250))
        pull = slope + hessian @ (w - start) + l1 * signs
        move = np.zeros_like(w)
        move[active] = -np.linalg.solve(hessian[np.ix_(active, active)], pull[active])
        crossing = np.flatnonzero((l1 > 0) & (signs * (w + move) < 0))
        if crossing.size:
            shares = -w[crossing] / move[crossing]
            first = crossing[shares == shares.min()]
            w += shares.min() * move
            w[first] = signs[first] = 0
            continue
        w += move
        pull = slope + hessian @ (w - start)
        excess = np.where(active, 0, np.abs(pull) - l1 * (1 + 1e-9))
        if excess.max() <= 0:
            break
        hardest = excess >= excess.max() / 2
        signs[hardest] = -np.sign(pull[hardest])
    return w
