"""Probit regression: logistic regression's cut at 0, with Gaussian noise."""

import math

import numpy as np
from scipy.special import erfcx, log_ndtr

from regviz.core.arrays import Array, Indices
from regviz.core.models import noise
from regviz.core.models.family import Binary, Script


class Probit(Binary):
    noise = noise.Gaussian()

    def label(self, hidden: Array) -> Indices:
        """The label is 1 where the hidden value z + ε is at least 0."""
        return np.where(hidden[0] >= 0, 1, 0)

    def mean(self, z: Array) -> Array:
        """p = P(y = 1) = P(ε ≥ −z) = Φ(z), the Gaussian's CDF."""
        return self.noise.cdf(z)

    def loss(self, z: Array, y: Array) -> Array:
        """The cross-entropy. With the sign s = 2y − 1, the own label has probability Φ(s z)."""
        return -np.log(self.mean((2 * y - 1) * z))[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        s = 2 * y - 1
        return -s * self.hazard(s * z)

    def curvature(self, z: Array, y: Array) -> Array:
        margins = (2 * y - 1) * z
        hazard = self.hazard(margins)
        return (hazard * (hazard + margins))[None]

    def hazard(self, margins: Array) -> Array:
        """φ(m) / Φ(m)."""
        return self.noise.density(margins) / self.noise.cdf(margins)

    key, title, max_curvature = "probit", "Probit", 1.0
    mean_formula, loss_formula = "Φ(z)", "−log Φ(s z), with s = 2y − 1"
    slope_formula = "−s φ(z) / Φ(s z)"
    script = Script(
        loss="-log_ndtr((2 * y - 1) * z)",
        slope="s = 2 * y - 1\n"
        "slope = -s * np.exp(-(z**2) / 2 - log_ndtr(s * z)) / np.sqrt(2 * np.pi)",
        curve="curve = (slope * (slope - z))[:, :, None]",
        imports="from math import erfc\n\n\n"
        "@np.vectorize\n"
        "def log_ndtr(z):\n"
        '    """The log of the Gaussian\'s area below z. Far out, erfc would underflow."""\n'
        "    if z > -30:\n"
        "        return np.log(erfc(-z / np.sqrt(2)) / 2)\n"
        "    return -z * z / 2 + np.log((1 - z**-2 + 3 * z**-4) / (-z * np.sqrt(2 * np.pi)))\n",
    )


class PreciseProbit(Probit):
    """The same numbers, as regviz computes them: finite where φ and Φ both underflow."""

    def loss(self, z: Array, y: Array) -> Array:
        return -np.asarray(log_ndtr((2 * y - 1) * z))[..., 0, :]

    def hazard(self, margins: Array) -> Array:
        return np.asarray(math.sqrt(2 / math.pi) / erfcx(-margins / math.sqrt(2)))

    def curvature(self, z: Array, y: Array) -> Array:
        # Far on the wrong side, hazard + margin cancels; its series does not.
        margins = (2 * y - 1) * z
        u = 1 / np.minimum(margins, -100) ** 2
        return np.where(margins < -100, 1 - u + 6 * u**2 - 50 * u**3, super().curvature(z, y))
