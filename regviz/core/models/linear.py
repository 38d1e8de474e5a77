"""Linear regression: Gaussian noise gives the squared error."""

import math

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models import noise
from regviz.core.models.family import Regression, Script


class Linear(Regression):
    noise = noise.Gaussian()

    def label(self, hidden: Array) -> Array:
        """The label is the hidden value z + ε itself."""
        return np.asarray(hidden[0])

    def mean(self, z: Array) -> Array:
        """The noise averages 0, so the prediction is the score."""
        return z

    def loss(self, z: Array, y: Array) -> Array:
        """The squared error: −log of the Gaussian density of y − z, less its constant."""
        return 0.5 * (z - y)[..., 0, :] ** 2

    def gradient(self, z: Array, y: Array) -> Array:
        """Prediction − label."""
        return z - y

    def curvature(self, z: Array, y: Array) -> Array:
        return np.ones_like(z)[None]

    def scale(self, residuals: Array) -> float:
        return math.sqrt(np.mean(residuals**2))

    def variance(self, residuals: Array, spare_rows: int) -> float:
        return float(np.sum(residuals**2)) / spare_rows

    key, title, loss_formula = "linear", "Linear", "½ (z − y)²"
    max_curvature, quadratic = 1.0, True
    script = Script(
        loss="(z - y) ** 2 / 2",
        slope="slope = z - y  # prediction - label",
        curve="curve = np.ones_like(z)[:, :, None]",
    )
