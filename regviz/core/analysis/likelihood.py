"""The likelihood of weights, and the other ways in which course notes write the same loss."""

import math

import numpy as np
from scipy.special import expit

from regviz.core.arrays import Array, tiles
from regviz.core.models.family import Regression
from regviz.core.problem.objective import Objective


def log_likelihood(objective: Objective, weights: Array, scale: float = 1.0) -> Array:
    """Σ log p(label | features) for `(..., outputs, d + 1)` weights → `(...)`."""
    stack = weights.reshape(-1, *objective.shape)
    result = np.empty(len(stack))
    for tile in tiles(len(stack), objective.targets.size):
        result[tile] = by_row(objective, stack[tile], scale).sum(axis=-1)
    return result.reshape(weights.shape[:-2])


def by_row(objective: Objective, weights: Array, scale: float = 1.0) -> Array:
    """The log density, or log probability, of each row's label."""
    return objective.family.log_likelihood(objective.scores(weights), objective.targets, scale)


def has_scale(objective: Objective) -> bool:
    """Whether the noise has a scale that the data can reveal and the loss ignores."""
    return isinstance(objective.family, Regression) and objective.family.scale(np.zeros(1)) == 0


def best_scale(objective: Objective, weights: Array) -> float:
    """The noise's most likely scale at these weights. A perfect fit gets a small one, not 0."""
    if not isinstance(objective.family, Regression):
        return 1.0
    errors = (objective.targets - objective.scores(weights))[0]
    return max(objective.family.scale(errors), 1e-6 * (float(np.ptp(objective.targets)) or 1.0))


def log_prior(objective: Objective, weights: Array, scale: float = 1.0) -> Array:
    """The log of the prior that the penalty amounts to, less its constant.

    The log-likelihood is −`sharpness` × mean loss plus a constant, so this prior makes the log
    posterior −`sharpness` × objective: Gaussian for L2, and Laplace for L1.
    """
    return -sharpness(objective, scale) * objective.penalty(weights)


def sharpness(objective: Objective, scale: float) -> float:
    """n for classes, n / sd² for Gaussian noise, and n / b for Laplace noise."""
    power = (2 if objective.family.quadratic else 1) if has_scale(objective) else 0
    return len(objective.X) / math.pow(scale, power)


def signed_form(score: float, s: int) -> tuple[float, float]:
    """Logistic regression's loss and its slope in the score, for a label s of −1 or +1."""
    return float(np.logaddexp(0, -s * score)), float(-s * expit(-s * score))


def squared_error(scores: Array, y: float) -> tuple[Array, Array]:
    """½ (σ(z) − y)² and its slope in z: the loss that should not be used for classes."""
    error = expit(scores) - y
    return 0.5 * error**2, error * expit(scores) * expit(-scores)
