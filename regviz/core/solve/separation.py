"""Decide whether the classes are separable, in which case no optimum exists.

A *margin* is a row's own score less its score for another class. A direction separates when
it lowers no margin and raises some: the loss then falls along it for ever. Neither large
weights nor a small gradient settles that. Three cheap proofs are tried first, and a linear
programme decides what they leave open.
"""

from dataclasses import dataclass

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array, Indices, Mask, tiles
from regviz.core.problem.objective import Objective
from regviz.core.solve import newton

MANY_ROWS = 20_000
WORDING_WORK = 20_000_000  # for a programme that can change only the words of a note


@dataclass(frozen=True, eq=False)
class Separation:
    """A separating direction. It is `complete` when it raises every margin.

    It is None where the classes so nearly separate that Newton ends with the loss still falling.
    """

    direction: Array | None
    complete: bool


def minimize_or_separate(
    objective: Objective, guess: Array | None = None
) -> tuple[Array, Separation | None]:
    """Newton's last weights, and the separation if there is one.

    The objective has no penalty, no redundancy, and orthogonal columns of unit mean square.
    """
    weights, step = _minimize(objective, guess, newton.MAX_STEPS)
    if _splits(objective, weights):
        return weights, Separation(weights, complete=True)
    if _proves_optimum(objective, weights, step):
        return weights, None
    change = margins(objective, step)
    if change.max() > 0.01 and change.min() >= -1e-11 * change.max():
        return weights, Separation(step, complete=False)
    direction = None
    if newton.still_falling(objective, weights):
        with effort.at_most(WORDING_WORK):
            direction = _programme(objective)
    elif (direction := _programme(objective)) is None:
        return weights, None
    return weights, Separation(direction, complete=False)


def _minimize(objective: Objective, guess: Array | None, steps: int) -> tuple[Array, Array]:
    """Hessians cost the most. With many rows, those of a sample get nearly all the way."""
    start = newton.better_start(objective, guess)
    if len(objective.X) >= MANY_ROWS:
        sample = objective.rows(slice(None, None, 16))
        weights, step = _minimize(sample, None, 30)  # it may be separable when they are not
        if _proves_optimum(sample, weights, step):
            for _ in range(7):  # each gains about a digit
                weights = weights + newton.direction(sample, weights, objective.gradient(weights))
            start = min(start, weights, key=objective.value)
    return newton.minimize(objective, start, lambda w: _splits(objective, w), steps)


def margins(objective: Objective, weights: Array) -> Array:
    """One margin for each row and each class that is not the row's own."""
    scores, targets = objective.scores(weights), objective.targets
    if len(targets) == 1:
        return np.asarray(((2 * targets - 1) * scores)[0])
    return np.asarray(((scores * targets).sum(axis=0) - scores)[targets == 0])


def _splits(objective: Objective, weights: Array) -> bool:
    return bool(margins(objective, weights).min() > 1e-9)


def _proves_optimum(objective: Objective, weights: Array, step: Array) -> bool:
    """Whether the Newton step shows that no direction separates.

    To first order, the step leaves each row pulling with gradient + curvature × change of
    score, and those pulls cancel. If every row still pulls toward its own class, any direction
    that helps one row must hurt another. The proof needs a well-solved Newton system.
    """
    if np.linalg.eigvalsh(objective.hessian(weights))[0] < 1e-10:
        return False
    for rows in tiles(len(objective.X), len(weights) ** 2):
        part = objective.rows(rows)
        scores = part.scores(weights)
        curvature = part.family.curvature(scores, part.targets)
        change = np.einsum("kli,li->ki", curvature, part.scores(step))
        pulls = np.abs(part.family.gradient(scores, part.targets))
        if (np.abs(change) > 0.5 * pulls + 1e-300).any():
            return False
    return True


def plainly_separable(objective: Objective) -> bool:
    """A quick proof for a few rows. False proves nothing.

    At an optimum the rows' pulls cancel. What is left of those that best cancel is a direction.
    """
    from scipy.optimize import nnls

    X, targets = objective.X / np.abs(objective.X).max(axis=0, initial=1e-300), objective.targets
    rows, signs = _signs(targets)
    A = (signs.T[:, :, None] * X[rows, None]).reshape(len(rows), -1)
    try:
        direction = (1 + nnls(A.T, -A.sum(axis=0))[0]) @ A
    except RuntimeError:  # it ran out of steps
        return False
    reached = A @ direction
    return bool(reached.max() > 1e-4 and reached.min() >= -1e-10 * reached.max())


def _signs(targets: Array) -> tuple[Indices, Array]:
    """Each margin's row, and `(outputs, margins)`: how each of that row's scores enters it."""
    if len(targets) == 1:
        return np.arange(targets.size), 2 * targets - 1
    other, rows = np.nonzero(targets == 0)
    return rows, targets[:, rows] - (np.arange(len(targets))[:, None] == other)


def _programme(objective: Objective) -> Array | None:
    """Maximise the sum of the margins over a box, keeping each at least 0."""
    from scipy import sparse  # slow to import, and rarely needed
    from scipy.optimize import linprog

    rows, signs = _signs(objective.targets)
    features = sparse.csr_array(objective.X[rows])
    A = sparse.hstack([sparse.diags_array(sign) @ features for sign in signs], format="csr")
    bounds = np.outer(objective.free, [-1.0, 1.0])
    gain = np.asarray(A.sum(axis=0)).ravel()
    # Few rows bind, so start with a sample of them and add those that the answer breaks.
    used: Mask = np.arange(A.shape[0]) % (1 + A.shape[0] // 1000) == 0
    while True:
        effort.spend(300_000 + used.sum() * A.shape[1] * (60 + 2 * A.shape[1]))
        result = linprog(-gain, A_ub=-A[used], b_ub=np.zeros(used.sum()), bounds=bounds)
        if result.x is None:
            return None
        reached = A @ result.x
        broken = np.flatnonzero(~used & (reached < -1e-9))
        if not broken.size:
            break
        used[broken[np.argsort(reached[broken])[:1000]]] = True
    separates = reached.max() > 1e-6 and reached.min() >= -1e-9 * reached.max()
    return result.x.reshape(objective.shape) if separates else None
