"""Huber regression: the squared error up to δ, and a straight line beyond."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models import noise
from regviz.core.models.family import Regression, Script, interval_near_zero


class Huber(Regression):
    def __init__(self, delta: float = 1.0) -> None:
        self.delta, self.noise = delta, noise.Huber(delta)

    def label(self, hidden: Array) -> Array:
        """The label is the hidden value z + ε itself."""
        return np.asarray(hidden[0])

    def mean(self, z: Array) -> Array:
        return z

    def loss(self, z: Array, y: Array) -> Array:
        """With e = z − y: ½ e² up to δ, then δ (|e| − δ / 2)."""
        return noise.huber(z - y, self.delta)[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        """Prediction − label, but no row pulls harder than δ."""
        return np.clip(z - y, -self.delta, self.delta)

    def curvature(self, z: Array, y: Array) -> Array:
        return (np.abs(z - y) <= self.delta).astype(float)[None]

    def scale(self, residuals: Array) -> float:
        return 1.0  # δ fixes the scale: another one would be another loss

    def variance(self, residuals: Array, spare_rows: int) -> float:
        """Huber's sandwich: the mean squared gradient, divided by P(|noise| ≤ δ)²."""
        sizes = np.abs(residuals)
        width, probability = interval_near_zero(residuals, spare_rows)
        # If few residuals lie within δ, scale the probability of a wider interval down to δ.
        is_sparse = width > self.delta
        inside = probability * self.delta / width if is_sparse else np.mean(sizes <= self.delta)
        return float(np.sum(np.minimum(sizes, self.delta) ** 2) / spare_rows / inside**2)

    key, title = "huber", "Huber"
    loss_formula, slope_formula = "huber(z − y)", "clip(prediction − label)"
    max_curvature, bounded_slope = 1.0, True
    script = Script(
        loss="np.where(abs(z - y) <= 1, (z - y) ** 2 / 2, abs(z - y) - 1 / 2)",
        slope="slope = np.clip(z - y, -1, 1)",
        curve="curve = 1.0 * (abs(z - y) <= 1)[:, :, None]",
    )
