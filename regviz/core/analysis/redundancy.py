"""Softmax's freedom: subtracting one vector ψ from every class's weights changes nothing."""

from dataclasses import replace

import numpy as np

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective


def shift(weights: Array, psi: Array) -> Array:
    """Subtract ψ, `(..., d + 1)`, from every row."""
    return weights - psi[..., None, :]


def mean_row(weights: Array) -> Array:
    """The ψ that makes each column sum to zero: the point of the valley that L2 picks."""
    return np.asarray(weights.mean(axis=-2))


def median_row(weights: Array) -> Array:
    """The ψ that makes zero a median of each column: the point that L1 picks."""
    return np.asarray(np.median(weights, axis=-2))


def align(objective: Objective, weights: Array, like: Array) -> Array:
    """The same model as `weights`, shifted to the place in the valley where `like` is.

    Descent keeps the mean row of its start, so an optimum or a truth must be shifted to the
    run before the two are drawn together.
    """
    if objective.reference is not None:
        return shift(weights, weights[objective.reference])
    if not objective.redundant:
        return weights
    return shift(weights, mean_row(weights) - mean_row(like))


def nearest_optimum(objective: Objective, optimum: Array, like: Array) -> Array:
    """Of the shifts of `optimum` that are as good, the one nearest to `like`."""
    wanted = mean_row(optimum) - mean_row(like)
    psi = wanted * objective.level
    if objective.redundant and objective.l1 and not objective.l2:
        # With an even number of classes, zero may lie anywhere between the middle two.
        ordered, count = np.sort(optimum, axis=0), len(optimum)
        psi += objective.penalized * np.clip(wanted, ordered[(count - 1) // 2], ordered[count // 2])
    return shift(optimum, psi)


def penalty_after_shifts(
    objective: Objective, column: Array, moves: Array, l2: float, l1: float
) -> Array:
    """The penalty on one `(classes, 1)` column of weights, with each of `moves` added to it."""
    alone = replace(objective, X=objective.X[:, :1], penalize_intercept=True, l2=l2, l1=l1)
    return alone.penalty(shift(column, -moves[:, None]))


def valley_directions(weights: Array, column: int) -> tuple[Array, Array]:
    """Two orthogonal unit directions in one column: the redundant one, and a real one.

    The first adds the same to every class. The second spreads the classes as `weights` does.
    """
    redundant, real = np.zeros_like(weights), np.zeros_like(weights)
    redundant[:, column] = 1.0
    real[:, column] = weights[:, column] - weights[:, column].mean()
    if not np.abs(real).max() > 1e-9:
        real[:, column] = np.linspace(-1, 1, len(weights))
    return redundant / np.linalg.norm(redundant), real / np.linalg.norm(real)


def largest_gap(objective: Objective, models: Array) -> Array:
    """The most by which `(..., models, outputs, d + 1)` weights disagree on any probability."""
    probabilities = objective.family.mean(objective.scores(models))
    return np.asarray(np.ptp(probabilities, axis=-3).max(axis=(-2, -1)))
