"""How a fit varies from one sample to the next, and what large-sample theory predicts."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from regviz.core.arrays import Array, Mask, tiles
from regviz.core.checks import InputError
from regviz.core.models.family import Family, Kind, Regression
from regviz.core.models.noise import RandomDraws
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.problem.objective import Objective
from regviz.core.solve import batched_newton
from regviz.core.solve.solvers import solve

CHI_SQUARED_95 = -2 * np.log(0.05)  # with two degrees of freedom
NO_NOISE = 0.01  # a scale below this counts as none
LARGE = 20_000  # rows that stand for the whole population


def pinned_fits(samples: Sequence[Dataset], family: Family, guess: Array) -> Array:
    """Each sample's unpenalised fit, softmax with class 0 pinned. NaN where no optimum exists."""
    fits, problems = np.full((len(samples), *guess.shape), np.nan), {}
    for place, data in enumerate(samples):
        with suppress(InputError):  # a sample with a single class
            if (problem := Problem.of(data, family.key)).objective.shape == guess.shape:
                problems[place] = problem
    places, n = list(problems), len(samples[0].y)
    if not family.quadratic and family.max_curvature < np.inf:
        for tile in tiles(len(places), n * len(guess)):
            objectives = [problems[place].objective for place in places[tile]]
            fits[places[tile]] = batched_newton.optima(objectives, pinned(guess))
    for place, problem in problems.items():
        if np.isnan(fits[place]).any():
            solution = solve(problem)
            fits[place] = pinned(solution.weights) if solution.found else np.nan
    return fits


def pinned(weights: Array) -> Array:
    """Softmax weights with class 0's row at zero. Other weights are returned as they are."""
    return weights - weights[0] if len(weights) > 1 else weights


def learnable(family: Family, truth: Array, scale: float) -> Array:
    """What a fit can recover: classes reveal only the weights over the noise's scale.

    With next to no noise that ratio is out of reach, and the weights stand for their direction.
    """
    return truth if family.kind is Kind.NUMBER or scale < NO_NOISE else truth / scale


def predicted_covariance(family: Family, X: Array, truth: Array, scale: float, n: int) -> Array:
    """The covariance of the flattened `pinned_fits` of `n` rows, if the model's noise is right.

    `X` holds the fixed features, or a large sample of them when they are drawn anew too.
    """
    X = np.column_stack([np.ones(len(X)), X])
    if isinstance(family, Regression):
        errors = scale * family.noise.quantile((np.arange(LARGE) + 0.5) / LARGE)
        return family.variance(errors, LARGE) * np.linalg.pinv(n * X.T @ X / len(X))
    # The inverse of the Fisher information: the expected Hessian at the truth.
    X, weights = np.tile(X, (-(-LARGE // len(X)), 1)), pinned(learnable(family, truth, scale))
    labels, _ = family.sample(weights @ X.T, RandomDraws(0, 0))
    many = len(weights) > 1
    targets = 1.0 * (labels == np.arange(len(weights))[:, None] if many else labels[None])
    objective = Objective(family, X, targets, reference=0 if many else None)
    covariance = np.zeros((weights.size, weights.size))
    covariance[np.ix_(objective.free, objective.free)] = np.linalg.pinv(
        n * objective.hessian(weights)
    )
    return covariance


def ellipse(center: Array, covariance: Array, points: Array) -> tuple[Array, Mask]:
    """The outline of the 95% ellipse, and whether each of `(count, 2)` points lies inside it."""
    variances, axes = np.linalg.eigh(covariance)
    radii = np.sqrt(CHI_SQUARED_95 * np.maximum(variances, 1e-200))
    angles = np.linspace(0, 2 * np.pi, 81)
    outline = center + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ axes.T
    return outline, np.hypot(*((points - center) @ axes / radii).T) <= 1
