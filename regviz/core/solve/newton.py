"""Minimise a smooth loss and its penalties by Newton's method, with a line search.

Under L1 it is the proximal Newton method: each step minimises the quadratic model plus L1.
"""

from dataclasses import replace

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array
from regviz.core.models.family import Kind
from regviz.core.solve import interior_point, separation
from regviz.core.solve.basis_objective import BasisObjective, usual_size
from regviz.core.solve.line_search import Line
from regviz.core.solve.loss_hessian import loss_hessian
from regviz.core.solve.result import RESOLUTION, Result

# Most fits take under 20 steps, but classes that nearly separate can take over a thousand.
# Between these bounds, a fit may take as many as `MAX_WORK` covers.
MIN_STEP_LIMIT, MAX_STEP_LIMIT = 300, 1500
MAX_WORK = 3.2e12  # multiplications, which take about half a minute
NOISE = 1e-8  # with large weights, rounding can hide a gain of this fraction of the objective
IDLE_STEPS = 20  # a fit ends once so many steps together have gained no more than that
MANY_ROWS = 16_000  # from here on, a fit to some of the rows gives the start
SHORT_STEP = 0.3  # as a fraction of Newton's own step


def minimize(objective: BasisObjective, max_steps: int | None = None) -> Result:
    """Step until rounding hides any further gain or, with no penalty, the classes are split.

    A step's `gain` is how far the objective would fall along its tangent. Near the optimum, that
    is twice what is left to fall.
    """
    loss, here = objective.loss, _find_start(objective)
    scores, value = loss.scores(here), objective.value(here)
    may_split = loss.family.kind is not Kind.NUMBER and not objective.has_penalty
    perfect_fit = 1e-32 * np.mean(loss.targets**2) if loss.family.quadratic else 0.0
    length, result, values = 1.0, Result(here, False), []
    last_gain = 1.0  # as a fraction of the objective
    for turn in range(max_steps or _step_limit(objective)):
        split = may_split and separation.splits_all_rows(scores, loss.targets)
        if split or not value > perfect_fit:
            return replace(result, coordinates=here, finished=True)
        progress.report(turn / (turn + 10))
        step, gain, result = _find_step(objective, here, scores, value, last_gain)
        earlier_gain, last_gain = last_gain, min(abs(gain) / value, 1.0)
        line = Line(loss, objective.ridge, objective.lasso, here, step, scores, loss.scores(step))
        # One step solves a quadratic, to within the rounding of the objective that it started at.
        solved = loss.family.quadratic and objective.value(here + step) > 0.01 * value
        if (solved or last_gain <= RESOLUTION) and not line.may_hide_descent(NOISE * value):
            return _take_last_step(objective, step, result)

        values.append(value)
        length, value = line.search(value, gain, min(1.0, 2 * length) or 1.0)
        idle = turn >= IDLE_STEPS and values[-IDLE_STEPS] - value < NOISE * value
        blocked = max(earlier_gain, last_gain) < NOISE and length < SHORT_STEP
        at_bottom = blocked or (idle and last_gain < 10 * NOISE)
        if at_bottom and not line.may_hide_descent(NOISE * value):
            return _take_last_step(objective, step, result)
        # A step that gains nothing ends the fit, unless the next try under L1 will be more exact.
        if idle or (not length and last_gain >= earlier_gain / 100):
            break
        here, scores = here + length * step, scores + length * line.change
    return Result(here, False)


def _find_start(objective: BasisObjective) -> Array:
    """Zero or, if there are many rows and it is lower, a short fit to every eighth row."""
    loss, zero = objective.loss, np.zeros(objective.loss.shape)
    if len(loss.X) < max(MANY_ROWS, 200 * zero.size) or loss.family.quadratic:
        return zero
    sample = replace(objective, loss=loss.rows(np.arange(0, len(loss.X), 8)))
    with progress.unmeasured():
        guess = minimize(sample, max_steps=20).coordinates
    with np.errstate(over="ignore", invalid="ignore"):
        return min(zero, guess, key=objective.value)


def _step_limit(objective: BasisObjective) -> int:
    """A step searches along a line, and forms the Hessian and factors it, under L1 many times."""
    loss, size = objective.loss, objective.loss.free.size
    factorings = 20 if len(objective.lasso) else 1
    work = 20_000 * loss.targets.size + size**2 * (len(loss.X) + factorings * size)
    return int(np.clip(MAX_WORK / work, MIN_STEP_LIMIT, MAX_STEP_LIMIT))


def _take_last_step(objective: BasisObjective, step: Array, result: Result) -> Result:
    """So near the bottom the objective cannot judge the last step, and the quadratic model can."""
    here = result.coordinates
    with np.errstate(over="ignore", invalid="ignore"):
        safe = objective.value(here + step) <= objective.value(here) * (1 + NOISE)
    return replace(result, coordinates=here + step if safe else here, finished=True)


def _find_step(
    objective: BasisObjective, here: Array, scores: Array, value: float, last_gain: float
) -> tuple[Array, float, Result]:
    """The step to the minimum of the quadratic model plus L1, its gain, and the result so far."""
    loss, lasso, moving = objective.loss, objective.lasso, objective.moving
    gradient = loss.family.gradient(scores, loss.targets) @ loss.X / len(loss.X)
    gradient = (gradient + here @ objective.ridge.T @ objective.ridge)[moving]
    hessian = objective.complete_hessian(loss_hessian(loss, here, scores))
    step = np.zeros(here.shape)
    if not len(lasso):
        step[moving] = -hessian.inverse()(gradient)
        return step, -float(np.vdot(gradient, step[moving])), Result(here, False)

    now = here[moving] @ lasso.T

    def gain(x: Array) -> float:
        return float((np.abs(now) - np.abs(now + x @ lasso.T)).sum() - np.vdot(gradient, x))

    # Far from the optimum the model is rough, and a rough minimum of it will do.
    roughness = 0.0 if loss.family.quadratic else 0.1 * last_gain**0.25
    with progress.unmeasured():
        found = interior_point.minimize(
            hessian,
            gradient,
            interior_point.Kinks(lasso, now, max(last_gain, 1e-4) * value / (2 * now.size)),
            lambda x: max(roughness * gain(x), 0.1 * RESOLUTION * value),
            usual_size(here, loss.targets),
        )
    slopes = np.zeros((len(here), len(lasso)))
    zeros = np.ones(slopes.shape, dtype=bool)
    step[moving], slopes[moving], zeros[moving] = found.x, found.slopes, found.on_kink
    return step, gain(found.x), Result(here, False, zeros, slopes)
