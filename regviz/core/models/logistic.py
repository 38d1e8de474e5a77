"""Logistic regression: logistic noise and a cut at 0 give the sigmoid and the cross-entropy."""

import numpy as np
from scipy.special import expit

from regviz.core.arrays import Array, Indices, exp_in_place
from regviz.core.models import noise
from regviz.core.models.family import Binary, LogSumExp, Script


class Logistic(Binary):
    noise = noise.Logistic()

    def label(self, hidden: Array) -> Indices:
        """The label is 1 where the hidden value z + ε is at least 0."""
        return np.where(hidden[0] >= 0, 1, 0)

    def mean(self, z: Array) -> Array:
        """p = P(y = 1) = P(ε ≥ −z) = σ(z), the sigmoid."""
        return np.asarray(1 / (1 + np.exp(-z)))

    def loss(self, z: Array, y: Array) -> Array:
        """The cross-entropy: −log of the probability that the model gives the row's own label."""
        p = self.mean(z)
        return -(y * np.log(p) + (1 - y) * np.log(1 - p))[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        """σ(z) − y: prediction − label."""
        return self.mean(z) - y

    def curvature(self, z: Array, y: Array) -> Array:
        """p (1 − p), which is at most ¼."""
        p = self.mean(z)
        return (p * (1 - p))[None]

    key, title = "logistic", "Logistic"
    mean_formula, loss_formula = "σ(z)", "log(1 + exp(z)) − y z"
    max_curvature, bounded_slope = 0.25, True
    script = Script(
        loss="np.logaddexp(0, z) - y * z",
        slope="p = np.exp(-np.logaddexp(0, -z))  # the sigmoid\n"
        "slope = p - y  # prediction - label",
        curve="curve = (p * (1 - p))[:, :, None]",
    )


class PreciseLogistic(LogSumExp, Logistic):
    """The same numbers, as regviz computes them.

    Past z = 37, p rounds to 1 and log(1 − p) is −∞. Nothing here takes the log of a probability
    or subtracts two nearly equal numbers, so it is exact at scores of ±1000.
    """

    def mean(self, z: Array) -> Array:
        return np.asarray(expit(z))

    def leads(self, z: Array, y: Array) -> Array:
        return np.concatenate([np.zeros_like(z), (1 - 2 * y) * z], axis=-2)

    def gradient(self, z: Array, y: Array) -> Array:
        against = 1 - 2 * y
        return np.asarray(against * expit(against * z))

    def curvature(self, z: Array, y: Array) -> Array:
        return np.asarray(expit(z) * expit(-z))[None]

    def mean_loss(self, z: Array, y: Array) -> Array:
        """log(1 + eᵃ) = max(a, 0) + log1p(exp(−|a|)), in place."""
        a = z[..., 0, :]
        a *= 1 - 2 * y[0]
        total = np.maximum(a, 0).sum(axis=-1)
        exp_in_place(np.negative(np.abs(a, out=a), out=a))
        return np.asarray((total + np.log1p(a, out=a).sum(axis=-1)) / a.shape[-1])
