"""Make data as the models assume it is made: features, then noise, then labels."""

import math

import numpy as np
from numpy.typing import ArrayLike

from regviz.core import checks
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.models import FAMILIES
from regviz.core.models.family import Family
from regviz.core.models.noise import NOISES, RandomDraws
from regviz.core.problem.data import Dataset
from regviz.core.streams import MAX_SEED, Stream, stream

MAX_DRAWN = 10_000_000


def simulate(
    model: str,
    weights: ArrayLike,
    n: int = 200,
    seed: int = 0,
    *,
    noise: float = 1.0,
    labels: int = 0,
    errors: str | None = None,
    outliers: float = 0.0,
    correlation: float = 0.0,
    stretch: float = 1.0,
    offset: float = 0.0,
) -> Dataset:
    """Draw `n` rows from a model with known `weights`, intercept first.

    The features are standard normal. Each has `correlation` with the first, all are moved
    by `offset`, and the last is then multiplied by `stretch`.

    The hidden value is y* = score + `noise` × ε. The error ε follows the model's own
    distribution unless `errors` names another, and in a fraction `outliers` of the rows it
    is ten times as large. Another value of `labels` draws new errors on the same X.
    """
    family = checks.look_up(FAMILIES, model, "model")
    truth = _true_weights(weights, family)
    n = checks.whole(n, "n", 1, MAX_DRAWN)
    draws = RandomDraws(
        seed,
        checks.whole(labels, "labels", 0, MAX_SEED),
        checks.number(noise, "noise", 0, 1e100),
        None if errors is None else checks.look_up(NOISES, errors, "noise"),
        checks.number(outliers, "outliers", 0, 1),
    )
    X = _features(n, truth.shape[1] - 1, seed, correlation, stretch, offset)
    y, hidden = family.sample(truth[:, :1] + truth[:, 1:] @ X.T, draws)
    if hidden is None and draws != RandomDraws(seed, labels):
        raise InputError(
            f"{family.title} regression adds no noise to its score. Leave out noise, errors and "
            "outliers."
        )
    many, notes = len(truth) > 1, []
    if many and (absent := sorted(set(range(len(truth))) - set(np.unique(y)))):
        notes = [
            f"No data point of this sample is in class {listing(absent)}, so the fit uses only "
            "the other classes."
        ]
    y_star = None if hidden is None else hidden.T if many else hidden[0]
    return Dataset(X, y, notes=notes, true_weights=truth, y_star=y_star)


def _features(n: int, d: int, seed: int, rho: float, stretch: float, offset: float) -> Array:
    rho = checks.number(rho, "correlation", -1, 1)
    X = np.column_stack([stream(seed, Stream.FEATURES, j).standard_normal(n) for j in range(d)])
    X[:, 1:] = rho * X[:, :1] + math.sqrt(1 - rho**2) * X[:, 1:]
    X += checks.number(offset, "offset", -1e12, 1e12)
    X[:, -1] *= checks.number(stretch, "stretch", 0, 1e12)
    return X


def _true_weights(weights: ArrayLike, family: Family) -> Array:
    truth = np.atleast_2d(checks.numbers(weights, "weights"))
    rows_fit, most = len(truth) in family.outputs, family.outputs[-1]
    if truth.ndim != 2 or not rows_fit or not 2 <= truth.shape[1] <= checks.MAX_FEATURES + 1:
        rows = f"one row for each of 2 to {most} classes" if most > 1 else "one row"
        raise InputError(
            f"{family.title} weights need {rows}. A row holds an intercept and 1 to "
            f"{checks.MAX_FEATURES} slopes. The given weights have shape {np.shape(weights)}."
        )
    return truth
