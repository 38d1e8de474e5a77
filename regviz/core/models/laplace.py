"""Least absolute deviations: Laplace noise gives the absolute error."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models import noise
from regviz.core.models.family import Regression, Script, interval_near_zero


class Laplace(Regression):
    noise = noise.Laplace()

    def label(self, hidden: Array) -> Array:
        """The label is the hidden value z + ε itself."""
        return np.asarray(hidden[0])

    def mean(self, z: Array) -> Array:
        return z

    def loss(self, z: Array, y: Array) -> Array:
        """The absolute error: −log of the Laplace density of y − z, less its constant."""
        return np.abs(z - y)[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        """Every row pulls equally hard, however far off it is."""
        return np.sign(z - y)

    def curvature(self, z: Array, y: Array) -> Array:
        return np.zeros_like(z)[None]

    def scale(self, residuals: Array) -> float:
        return float(np.mean(np.abs(residuals)))

    def variance(self, residuals: Array, spare_rows: int) -> float:
        """1 / (2 f)², where f is the noise's density at 0. For Laplace noise, this is b².

        The residuals estimate f, so the result also holds for Gaussian noise, and with outliers.
        """
        width, probability = interval_near_zero(residuals, spare_rows)
        return (width / probability) ** 2

    key, title = "laplace", "Laplace"
    loss_formula, slope_formula = "|z − y|", "sign(prediction − label)"
    smooth, bounded_slope = False, True
    script = Script(loss="abs(z - y)", slope="slope = np.sign(z - y)")
