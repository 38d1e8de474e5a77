"""Run an optimizer, keep every step, and say how it ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Literal

import numpy as np

from regviz.core import checks
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError
from regviz.core.descent.optimizers import OPTIMIZERS, GradientDescent, Optimizer
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve.solvers import Solution, solve
from regviz.core.streams import Stream, stream

MAX_STEPS = 1_000_000
# A diverging run ends once its objective has grown by this factor.
BLOWN_UP = 1e12
# A run has converged once its objective is within this share of the optimum's.
TOLERANCE = 1e-10

Status = Literal["converged", "step_limit", "diverged"]


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Every step of one descent. Entry t of each array is the state after t steps."""

    weights: Array  # (steps + 1, outputs, d + 1), in the data's own units
    losses: Array  # the objective at each; always finite
    status: Status
    notes: list[str]
    working_weights: Array  # the same weights on the columns that were descended
    gradients: Array  # what the optimizer saw there: the batch's gradient
    moves: Array  # the change of working weights that it made of that
    batches: list[Indices] | None  # the rows of each step; None for the full batch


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
    diverged = kept < len(sound) or _grows(objective, method, rate, stochastic, losses, moves)
    status: Status
    if diverged:
        blown = np.flatnonzero(losses[:kept] / BLOWN_UP > losses[0])
        kept = int(blown[0]) + 1 if blown.size else kept
        status, notes = "diverged", [_why_diverged(problem, method, rate, stochastic)]
    else:
        best = solution(problem)
        slack = TOLERANCE * best.value + 1e-20 * float(objective.value(np.zeros_like(start)))
        arrived = best.status != "no_optimum" and losses[-1] <= best.value + slack
        status, notes = "converged" if arrived else "step_limit", list(best.notes)
        if not stochastic and not arrived:
            notes += _why_restless(objective, method, rate, losses)
    arrays = [array[:kept] for array in (weights, losses, path, gradients, moves)]
    freeze(*arrays)
    return Trajectory(
        arrays[0], arrays[1], status, notes, arrays[2], arrays[3], arrays[4], batches[:kept] or None
    )


def _batches(n: int, size: int, seed: int) -> Iterator[Indices]:
    """Shuffle the rows, deal them out, and shuffle again."""
    shuffles = stream(seed, Stream.BATCHES)
    while True:
        order = shuffles.permutation(n)
        yield from (order[first : first + size] for first in range(0, n, size))


def _grows(
    objective: Objective,
    method: Optimizer,
    rate: float,
    stochastic: bool,
    losses: Array,
    moves: Array,
) -> bool:
    """Whether the objective is growing without bound, though it may still be finite."""
    if len(losses) < 2 or np.isinf(method.stability) or not moves[-1].any():
        return False
    # Far from the optimum, only a quadratic loss and the L2 penalty are sure to keep curving.
    quadratic = objective.family.quadratic
    unstable = rate * (objective.max_curvature if quadratic else objective.l2) > method.stability
    if unstable and not stochastic and not objective.l1:
        return True
    if unstable and not stochastic:
        return bool(losses[-1] > max(losses[0], losses[-3:].max(initial=0) * (1 - 1e-12)))
    if objective.family.bounded_slope:
        return bool(unstable and losses[-1] > losses[0])
    could_grow = stochastic or rate * objective.max_curvature > method.stability
    return could_grow and _keeps_rising(losses, quadratic)


def _keeps_rising(losses: Array, quadratic: bool) -> bool:
    """Where no formula gives the limit, ask for a large rise that is still going on."""
    logs = np.log(np.maximum(losses, 1e-300))
    level = [part.mean() for part in np.array_split(logs, min(4, len(logs)))]
    if quadratic:
        return bool(level[-1] > max(logs[0] + np.log(100), level[-2]))
    # Probit can also overshoot once and then bounce, so measure its rise from after that.
    return bool(level[-1] > max(max(level[0], 0) + np.log(1000), level[-2]))


def _why_diverged(problem: Problem, method: Optimizer, rate: float, stochastic: bool) -> str:
    objective = problem.objective
    cause = (
        f"The run diverged: the learning rate {rate:.3g} is too large for the scale of the "
        f"features{' and the penalty' if objective.l2 else ''}, so each step overshoots by more "
        "than the last."
    )
    if stochastic:
        return f"{cause} A small batch needs a smaller rate than the full batch: lower it."
    if not 0 < (limit := method.stability / objective.max_curvature) < np.inf:
        return f"{cause} Lower the rate."
    return f"{cause} Rates below {round_down(limit):.3g} are safe here."


def _why_restless(objective: Objective, method: Optimizer, rate: float, losses: Array) -> list[str]:
    late = losses[len(losses) // 2 :]
    if not isinstance(method, GradientDescent) or rate <= objective.safe_rate:
        return []
    if not (np.diff(late) > 1e-9 * late[1:]).any():
        return []
    if objective.safe_rate == 0:
        return ["The loss has kinks, so steps of a fixed rate keep jittering around the optimum."]
    return [
        f"The loss bounces instead of settling: at rate {rate:.3g} the steps overshoot. "
        f"Rates below {round_down(objective.safe_rate):.3g} are safe here."
    ]


def round_down(rate: float) -> float:
    """Three significant digits, never above the rate itself: a safe rate stays safe."""
    unit = 10.0 ** (np.floor(np.log10(rate)) - 2)
    return float(np.floor(rate / unit) * unit)
