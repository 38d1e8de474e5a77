"""Run an optimizer, keep every step, and say how it ended."""

from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np

from regviz.core import checks
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError
from regviz.core.descent.endings import grows, why_diverged, why_restless
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.descent.trajectory import Status, Trajectory
from regviz.core.problem import Problem
from regviz.core.solve.solvers import Solution, solve
from regviz.core.streams import Stream, stream

MAX_STEPS = 1_000_000
# A diverging run ends once its objective has grown by this factor.
BLOWN_UP = 1e12
# A run has converged once its objective is within this share of the optimum's.
TOLERANCE = 1e-10


def descend(
    problem: Problem,
    optimizer: str,
    rate: float,
    steps: int,
    start: Array,
    batch_size: int | None = None,
    seed: int = 0,
    solution: Callable[[Problem], Solution] = solve,
) -> Trajectory:
    """Take `steps` steps from the working weights `start`.

    `solution` gives the optimum that the run is judged against; pass a cached one to save work.
    """
    objective, n = problem.objective, len(problem.data.y)
    method = checks.look_up(OPTIMIZERS, optimizer, "optimizer")
    steps = checks.whole(steps, "steps", 0, MAX_STEPS)
    if checks.number(rate, "learning_rate") == 0:
        raise InputError("learning_rate must be above 0, or no step would move.")
    size = n if batch_size is None else checks.whole(batch_size, "batch_size", 1)
    stochastic = size < n
    method.check(objective, stochastic)
    if objective.reference is not None:
        start = start - start[objective.reference]  # the same model, with that row at zero

    path, gradients = np.empty((steps + 2, *start.shape)), np.empty((steps + 1, *start.shape))
    path[0], state, batches = start, method.start(start), []
    draws = _batches(n, size, seed) if stochastic else repeat(None)
    with np.errstate(all="ignore"):  # a diverging run overflows, and is cut below
        for t, rows in zip(range(steps + 1), draws, strict=False):
            batch = objective
            if rows is not None:
                batch = objective.rows(rows)
                batches.append(rows)
            gradients[t] = batch.gradient(path[t])
            path[t + 1], state = method.step(batch, path[t], gradients[t], state, rate)
        losses = objective.value(path[:-1])
        moves = np.nan_to_num(np.diff(path, axis=0))
        weights = problem.design.own_units(path[:-1])
        sound = np.isfinite(losses) & np.isfinite(weights + gradients).all(axis=(1, 2))
    if not sound[0]:
        raise InputError("The loss at the start is too large to compute. Start nearer to zero.")

    kept = len(sound) if sound.all() else int(sound.argmin())
    diverged = kept < len(sound) or grows(objective, method, rate, stochastic, losses, moves)
    status: Status
    if diverged:
        blown = np.flatnonzero(losses[:kept] / BLOWN_UP > losses[0])
        kept = int(blown[0]) + 1 if blown.size else kept
        status, notes = "diverged", [why_diverged(objective, method, rate, stochastic)]
    else:
        best = solution(problem)
        slack = TOLERANCE * best.value + 1e-20 * float(objective.value(np.zeros_like(start)))
        arrived = best.status != "no_optimum" and losses[-1] <= best.value + slack
        status, notes = "converged" if arrived else "step_limit", list(best.notes)
        if method.uses_rate:
            notes += why_restless(objective, method, rate, stochastic, losses)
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
        problem,
    )


def _batches(n: int, size: int, seed: int) -> Iterator[Indices]:
    """Shuffle the rows, deal them out, and shuffle again."""
    shuffles = stream(seed, Stream.BATCHES)
    while True:
        order = shuffles.permutation(n)
        yield from (order[first : first + size] for first in range(0, n, size))
