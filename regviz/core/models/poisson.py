"""Poisson regression: a label is a count, whose mean is the exponential of the score."""

import numpy as np
from scipy import special

from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.models.family import Family, Script
from regviz.core.models.labels import Labels
from regviz.core.models.noise import RandomDraws


class Poisson(Family):
    def sample(self, z: Array, draws: RandomDraws) -> tuple[Labels, None]:
        """A count with mean exp(z). Nothing is added to the score, so no value is hidden."""
        if z.max() > 20:
            raise InputError(
                "These weights give counts that are too large to generate. Use smaller weights."
            )
        return quantile(draws.uniforms(z.shape)[0], self.mean(z)[0]).astype(int), None

    def mean(self, z: Array) -> Array:
        with np.errstate(over="ignore"):  # callers refuse or leave out what is infinite
            return np.exp(z)

    def score_for(self, mean: Array) -> Array:
        return np.log(mean)

    def loss(self, z: Array, y: Array) -> Array:
        """−log likelihood, less its value where the mean is the label itself."""
        return np.asarray(self.mean(z) - y * z + special.xlogy(y, y) - y)[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        """Prediction − label."""
        return self.mean(z) - y

    def curvature(self, z: Array, y: Array) -> Array:
        return self.mean(z)[None]

    def log_likelihood(self, z: Array, y: Array, scale: float = 1.0) -> Array:
        return np.asarray(y * z - self.mean(z) - special.gammaln(y + 1))[..., 0, :]

    def is_valid(self, y: Array) -> bool:
        return bool((y >= 0).all() and not (y % 1).any() and y.any())

    def usual_weights(self, outputs: int, columns: int) -> Array:
        return np.array([[0.5, 0.8, -0.4][:columns]])

    key, title, rate = "poisson", "Poisson", 0.1
    mean_formula, loss_formula = "exp(z)", "exp(z) − y z + y log(y) − y"
    loss_note = (
        "The terms without z are there to make the smallest possible loss 0. We take 0 log 0 to "
        "be 0."
    )
    label_formula = "exp(y z − exp(z)) / y!"
    discrete, mean_range, log_of = True, (0, np.inf), "prediction"
    variance_is_mean = True
    valid_labels = "counts: whole numbers that are 0 or more, and not all 0"
    residual_advice = (
        "The spread of the residuals should grow with the prediction, because the variance of a "
        "count equals its mean. If they follow a curve, the model is missing something."
    )
    script = Script(
        loss="np.exp(z) - y * z + y * np.log(np.maximum(y, 1)) - y",
        slope="slope = np.exp(z) - y  # prediction - label",
        curve="curve = np.exp(z)[:, :, None]",
    )


def quantile(fractions: Array, means: Array) -> Array:
    """The least counts whose cumulative probabilities reach the fractions.

    It steps from a guess by the normal distribution. SciPy's own is twenty times as slow.
    """
    normal = special.ndtri(fractions)
    counts = np.round(means + np.sqrt(means) * normal + (normal**2 - 1) / 6).clip(0)
    rows = np.arange(len(counts))
    while (rows := rows[special.pdtr(counts[rows], means[rows]) < fractions[rows]]).size:
        counts[rows] += 1
    rows = np.arange(len(counts))  # below 0, pdtr is NaN, which reaches no fraction
    while (rows := rows[special.pdtr(counts[rows] - 1, means[rows]) >= fractions[rows]]).size:
        counts[rows] -= 1
    return np.asarray(counts)
