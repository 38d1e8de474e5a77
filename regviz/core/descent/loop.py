"""Run an optimizer, keep every step, and say how it ended."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from regviz.core import checks, progress
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError, plural
from regviz.core.descent import checking
from regviz.core.descent.endings import WRONG_GRADIENT, grows, why_diverged, why_unsettled
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.descent.trajectory import Recipe, Status, Trajectory
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve.solvers import Solution
from regviz.core.streams import Stream, stream

MAX_STEPS = 1_000_000
# The limit on steps × (weights + rows in a batch). A run takes about 40 bytes for each.
MAX_KEPT = 20_000_000
# A diverging run ends once its objective has grown by this factor.
BLOWN_UP = 1e12
# A run has converged once its objective is within this fraction of the optimum's.
TOLERANCE = 1e-10


def descend_each(
    problem: Problem,
    optimizer: str,
    rates: Sequence[float],
    steps: int,
    start: Array,
    batch_size: int | None,
    seed: int,
    solution: Callable[[Problem], Solution],
    gradient: checking.Gradient | None = None,
) -> list[Trajectory]:
    """Take `steps` steps from the working weights `start`, in one run for each rate.

    Several runs are stacked, and take each step together. `solution` gives the optimum that a run
    is judged against. A `gradient` takes the place of the mean loss's own.
    """
    objective, n = problem.objective, len(problem.data.y)
    method = checks.look_up(OPTIMIZERS, optimizer, "optimizer")
    steps = checks.whole(steps, "steps", 0, MAX_STEPS)
    if any(checks.number(rate, "learning_rate") == 0 for rate in rates):
        raise InputError("learning_rate must be above 0. With 0, the weights would never change.")
    size = n if batch_size is None else checks.whole(batch_size, "batch_size", 1)
    method.check(objective, stochastic=size < n)
    if steps * (each_step := start.size + (size if size < n else 0)) > MAX_KEPT:
        kept = plural(start.size, "weight") + (
            f" and {plural(size, 'data point')}" if size < n else ""
        )
        raise InputError(
            f"A run stores every step, and {steps:,} steps of {kept} would exceed the limit of "
            f"{MAX_KEPT:,} numbers. Take at most {MAX_KEPT // each_step:,} steps. To continue, "
            "pass the last weights as start=."
        )
    if objective.reference is not None:
        start = start - start[objective.reference]  # the same model, with that row at zero

    stack = 0 if len(rates) == 1 else slice(None)
    rate: Any = rates[0] if len(rates) == 1 else np.reshape(rates, (-1, 1, 1))
    paths, gradients = (np.empty((len(rates), steps + more, *start.shape)) for more in (2, 1))
    paths[:, 0], state, batches = start, method.start(start), []
    draws = _batches(n, size, seed) if size < n else repeat(None)
    with np.errstate(all="ignore"):  # a diverging run overflows, and is truncated below
        for t, rows in zip(range(steps + 1), draws, strict=False):
            progress.checkpoint()
            batch, weights = objective, paths[stack, t]
            if rows is not None:
                batch = objective.rows(rows)
                batches.append(rows)
            gradients[stack, t] = slope = _gradient(batch, weights, gradient)
            paths[stack, t + 1], state = method.step(batch, weights, slope, state, rate)
    recipes = [
        Recipe(problem, optimizer, each, size if batches else 0, gradient is not None)
        for each in rates
    ]
    return [
        _trajectory(*run, batches, solution, gradient)
        for run in zip(recipes, paths, gradients, strict=True)
    ]


def _trajectory(
    recipe: Recipe,
    path: Array,
    gradients: Array,
    batches: list[Indices],
    solution: Callable[[Problem], Solution],
    gradient: checking.Gradient | None,
) -> Trajectory:
    """The path up to any overflow, as a trajectory with its status and notes."""
    problem, rate, stochastic = recipe.problem, recipe.rate, recipe.batch > 0
    objective, method = problem.objective, OPTIMIZERS[recipe.optimizer]
    with np.errstate(all="ignore"):
        losses = objective.value(path[:-1])
        moves = np.nan_to_num(np.diff(path, axis=0))
        weights = problem.design.own_units(path[:-1])
        sound = np.isfinite(losses) & np.isfinite(weights + gradients).all(axis=(1, 2))
    if not sound[0]:
        cause = "Your gradient" if gradient and np.isfinite(losses[0]) else "The loss"
        raise InputError(
            f"{cause} at the starting weights is too large to compute. Start with weights nearer "
            "to zero."
        )

    kept = len(sound) if sound.all() else int(sound.argmin())
    mistaken = gradient is not None and _differs_on_path(objective, path[:kept], gradient)
    status: Status = "diverged"
    if mistaken:  # what is known of safe rates does not hold for it
        diverged = kept < len(sound) or losses[-1] > max(losses[0], losses[:-1].max(initial=0))
        notes = [WRONG_GRADIENT]
    elif diverged := kept < len(sound) or grows(objective, method, rate, stochastic, losses, moves):
        notes = [why_diverged(objective, method, rate, stochastic)]
    else:
        notes = (
            why_unsettled(objective, method, rate, stochastic, losses) if method.uses_rate else []
        )
    if diverged:
        blown = np.flatnonzero(losses[:kept] / BLOWN_UP > losses[0])
        kept = int(blown[0]) + 1 if blown.size else kept
    else:
        best = solution(problem)
        status, notes = _ending(objective, best, losses[-1]), [*best.notes, *notes]
    arrays = [array[:kept] for array in (weights, losses, path, gradients, moves)]
    freeze(*arrays)
    return Trajectory(
        arrays[0],
        arrays[1],
        status,
        notes,
        arrays[2],
        arrays[3],
        arrays[4],
        batches[:kept] or None,
        recipe,
    )


def _ending(objective: Objective, best: Solution, last: float) -> Status:
    slack = TOLERANCE * best.value + 1e-20 * float(objective.value(np.zeros(objective.shape)))
    arrived = best.found and last <= best.value + slack
    return "converged" if arrived else "step_limit"


def _gradient(batch: Objective, weights: Array, custom_gradient: checking.Gradient | None) -> Array:
    if custom_gradient is None or not np.isfinite(weights).all():
        return batch.gradient(weights)
    try:
        return batch.completed(checking.call(custom_gradient, batch, weights), weights)
    except OverflowError:  # as math.exp raises
        return weights * np.nan


def _differs_on_path(objective: Objective, path: Array, custom_gradient: checking.Gradient) -> bool:
    """Whether a custom gradient differs from the true one, at some steps along the path."""
    with np.errstate(all="ignore"):
        return not all(
            checking.agree(
                _gradient(objective, w, custom_gradient), objective, w, objective.gradient(w)
            )
            for w in path[np.unique(np.geomspace(1, len(path), 8).round().astype(int)) - 1]
        )


def _batches(n: int, size: int, seed: int) -> Iterator[Indices]:
    """Shuffle the rows, deal them out, and shuffle again."""
    shuffles = stream(seed, Stream.BATCHES)
    while True:
        order = shuffles.permutation(n)
        yield from (order[first : first + size] for first in range(0, n, size))
