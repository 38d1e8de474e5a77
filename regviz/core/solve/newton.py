"""Minimise a smooth loss and its penalties by Newton's method, with a line search."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array
from regviz.core.models.family import Kind, LogSumExp
from regviz.core.solve import kinks, nearly_separable
from regviz.core.solve.basis_objective import BasisObjective, usual_size
from regviz.core.solve.curvature_model import CurvatureModel
from regviz.core.solve.linear_systems import Hessian
from regviz.core.solve.optimality import RESOLUTION, Result
from regviz.core.solve.separation import splits

MAX_STEPS = 300  # where there is no other method to turn to
FEW_STEPS = 40  # before the interior-point method, and again after it
NOISE = 1e-8  # with large weights, rounding can hide a gain of this fraction of the objective
IDLE_GAIN, IDLE_STEPS = 1e-10, 3  # gains below this that do not halve in so many steps are rounding
SHORT = 0.3  # a step that the line search reduces below this length counts as short
MAX_SHORT_STEPS = 5  # after so many short steps, the interior-point method takes over
LONGEST = 4.0  # times Newton's own step
MANY_ROWS = 16_000  # from here on, a fit to some of the rows gives the start


def minimize(objective: BasisObjective, guess: Array | None = None) -> Result:
    """Step until rounding hides any further gain or, with no penalty, the classes are split."""
    start = _start(objective, guess)
    if not isinstance(objective.loss.family, LogSumExp):
        return _steps(objective, start)
    result = _steps(objective, start, MAX_SHORT_STEPS, FEW_STEPS)
    if result.finished:
        return result
    with progress.part(0.4, 0.95):
        near, arrived = nearly_separable.approach(objective, result.coordinates)
    astray = objective.value(near) > objective.value(result.coordinates)
    with progress.part(0.95, 1):
        if astray and not _splits(objective, objective.loss.scores(near)):
            return _steps(objective, result.coordinates, steps=FEW_STEPS)
        if arrived:
            return _steps(objective, near, 2 * MAX_SHORT_STEPS, FEW_STEPS)
    return Result(near, False)


def _start(objective: BasisObjective, guess: Array | None) -> Array:
    """The guess or, with many rows, the fit to every eighth. Zero if that is lower."""
    loss, zero = objective.loss, np.zeros(objective.loss.shape)
    many = len(loss.X) >= max(MANY_ROWS, 200 * zero.size)
    if guess is None and many and not loss.family.quadratic:
        some = replace(objective, loss=loss.rows(np.arange(0, len(loss.X), 8)))
        with progress.unmeasured():
            guess = _steps(some, _start(some, None), MAX_SHORT_STEPS, FEW_STEPS).coordinates
    with np.errstate(over="ignore", invalid="ignore"):
        return zero if guess is None else min(zero, guess, key=objective.value)


def _steps(
    objective: BasisObjective, here: Array, short_steps: float = math.inf, steps: int = MAX_STEPS
) -> Result:
    """At most so many steps, of which at most so many are short."""
    loss, model = objective.loss, CurvatureModel(objective)
    scores, value = loss.scores(here), objective.value(here)
    closeness, length, result = 1.0, 1.0, Result(here, False)
    recent = deque([closeness], maxlen=IDLE_STEPS + 1)
    perfect = 1e-32 * np.mean(loss.targets**2) if loss.family.quadratic else 0.0
    for turn in range(steps):
        if not value > perfect or _splits(objective, scores):
            return replace(result, coordinates=here, finished=True)
        progress.report(turn / (turn + 10))
        gradient = loss.family.gradient(scores, loss.targets) @ loss.X / len(loss.X)
        gradient += here @ objective.ridge.T @ objective.ridge
        if len(objective.lasso):
            hessian = model.hessian(here, scores, closeness)
            step, gain, result = _lasso_step(objective, here, gradient, hessian, value, closeness)
        else:
            step = -model.solve(here, scores, gradient, closeness)
            gain = -float(np.vdot(gradient, step))
        before, closeness = closeness, min(abs(gain) / value, 1.0)
        recent.append(closeness)
        idle = max(recent) < IDLE_GAIN and min(recent) > recent[0] / 2
        # One step solves a quadratic, to within the rounding of the objective that it started at.
        solved = loss.family.quadratic and objective.value(here + step) > 0.01 * value
        if closeness <= RESOLUTION or idle or solved:
            return _ended(objective, here, step, result)
        change = loss.scores(step)
        along = partial(_value_along, objective, here, step, scores, change)
        length, lower = line_search(along, value, gain, min(1.0, 2 * length))
        if max(before, closeness) < NOISE and (length < SHORT or not lower < value):
            return _ended(objective, here, step, result)
        if lower < value:
            here, scores, value = here + length * step, scores + length * change, lower
        elif closeness >= max(NOISE, before / 100):  # otherwise the next try is more exact
            break
        if (short_steps := short_steps - (length < SHORT)) == 0:
            break
    return Result(here, False)


def _splits(objective: BasisObjective, scores: Array) -> bool:
    loss = objective.loss
    may = loss.family.kind is not Kind.NUMBER and not objective.has_penalty
    return may and splits(scores, loss.targets)


def _ended(objective: BasisObjective, here: Array, step: Array, result: Result) -> Result:
    """So near the bottom the objective cannot judge the last step, and the quadratic model can."""
    with np.errstate(over="ignore", invalid="ignore"):
        safe = objective.value(here + step) <= objective.value(here) * (1 + NOISE)
    return replace(result, coordinates=here + step if safe else here, finished=True)


def _lasso_step(
    objective: BasisObjective,
    here: Array,
    gradient: Array,
    hessian: Hessian,
    value: float,
    closeness: float,
) -> tuple[Array, float, Result]:
    """The step to the lowest point of the quadratic model plus L1, its gain, and L1's slopes."""
    moving, lasso = objective.moving, objective.lasso
    slope, now = gradient[moving], here[moving] @ lasso.T

    def gain(x: Array) -> float:
        return float((np.abs(now) - np.abs(now + x @ lasso.T)).sum() - np.vdot(slope, x))

    # Far from the optimum the model is rough, and a rough minimum of it will do.
    roughness = 0.0 if objective.loss.family.quadratic else 0.1 * closeness**0.25
    with progress.unmeasured():
        found = kinks.minimize(
            hessian,
            slope,
            kinks.Kinks(lasso, now, max(closeness, 1e-4) * value / (2 * now.size)),
            lambda x: max(roughness * gain(x), 0.1 * RESOLUTION * value),
            usual_size(here, objective.loss.targets),
        )
    step, slopes = np.zeros(here.shape), np.zeros((len(here), len(lasso)))
    zeros = np.ones(slopes.shape, dtype=bool)
    step[moving], slopes[moving], zeros[moving] = found.x, found.slopes, found.on_kink
    return step, gain(found.x), Result(here, False, zeros, slopes)


def _value_along(
    objective: BasisObjective, here: Array, step: Array, scores: Array, change: Array, length: float
) -> float:
    """The objective after a part of the step, with no product by X."""
    loss = objective.loss.family.mean_loss(scores + length * change, objective.loss.targets)
    return float(loss) + objective.penalty(here + length * step)


def line_search(
    value_at: Callable[[float], float], value: float, gain: float, length: float
) -> tuple[float, float]:
    """A length of step within a factor of about two of the best, and the objective there.

    Along the tangent, a whole step would `gain` so much. At its lowest a parabola has fallen by
    half of what its tangent has, so a fall of about half needs no second trial.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        reached = value_at(length)
        if value - reached > 0.55 * length * gain:
            while length < LONGEST and (further := value_at(2 * length)) < reached:
                length, reached = 2 * length, further
            return length, reached
        while not value - reached > 0.3 * length * gain and length * gain > 1e-16 * value:
            shorter = length / (2 if reached < 10 * value else 8)
            if (nearer := value_at(shorter)) >= reached and reached < value:
                break
            length, reached = shorter, nearer
    return length, reached
