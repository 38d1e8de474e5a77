"""Make data as the models assume it is made: features, then noise, then labels."""

import math

import numpy as np
from numpy.typing import ArrayLike

from regviz.core import checks
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.models.family import FAMILIES, Family, Kind
from regviz.core.models.noise import NOISES
from regviz.core.problem.data import Dataset
from regviz.core.streams import MAX_SEED, Stream, stream

MAX_DRAWN = 10_000_000
OUTLIER_SCALE = 10.0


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
    distribution unless `errors` names another, and in a share `outliers` of the rows it
    is ten times as large. Another value of `labels` draws new errors on the same X.
    """
    family = checks.look_up(FAMILIES, model, "model")
    truth = _true_weights(weights, family)
    n = checks.whole(n, "n", 1, MAX_DRAWN)
    labels = checks.whole(labels, "labels", 0, MAX_SEED)
    distribution = family.noise if errors is None else checks.look_up(NOISES, errors, "noise")
    share = checks.number(outliers, "outliers", 0, 1)

    X = _features(n, truth.shape[1] - 1, seed, correlation, stretch, offset)
    epsilon = distribution.sample(stream(seed, Stream.NOISE, labels), (n, len(truth))).T
    if share:
        epsilon[:, stream(seed, Stream.OUTLIERS, labels).random_sample(n) < share] *= OUTLIER_SCALE
    hidden = truth[:, :1] + truth[:, 1:] @ X.T + checks.number(noise, "noise", 0, 1e100) * epsilon
    y = family.label(hidden)

    many = family.kind is Kind.MANY_CLASSES
    absent = sorted(set(range(len(truth))) - set(np.unique(y))) if many else []
    note = f"No row of this sample is in class {listing(absent)}: the fit covers the others."
    return Dataset(
        X,
        y if family.kind is Kind.NUMBER else y.astype(int),
        notes=[note] if absent else [],
        true_weights=truth,
        y_star=hidden.T if many else hidden[0],
    )


def _features(n: int, d: int, seed: int, rho: float, stretch: float, offset: float) -> Array:
    rho = checks.number(rho, "correlation", -1, 1)
    X = np.column_stack([stream(seed, Stream.FEATURES, j).standard_normal(n) for j in range(d)])
    X[:, 1:] = rho * X[:, :1] + math.sqrt(1 - rho**2) * X[:, 1:]
    X += checks.number(offset, "offset", -1e12, 1e12)
    X[:, -1] *= checks.number(stretch, "stretch", 0, 1e12)
    return X


def _true_weights(weights: ArrayLike, family: Family) -> Array:
    truth = np.atleast_2d(checks.numbers(weights, "weights"))
    many = family.kind is Kind.MANY_CLASSES
    rows_fit = 2 <= len(truth) <= checks.MAX_CLASSES if many else len(truth) == 1
    if truth.ndim != 2 or not rows_fit or not 2 <= truth.shape[1] <= checks.MAX_FEATURES + 1:
        rows = f"one row for each of 2 to {checks.MAX_CLASSES} classes" if many else "one row"
        raise InputError(
            f"{family.title} weights need {rows}, holding an intercept and 1 to "
            f"{checks.MAX_FEATURES} slopes. These have shape {np.shape(weights)}."
        )
    return truth
