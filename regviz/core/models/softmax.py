"""Softmax regression: each class has a score, Gumbel noise is added, and the highest wins."""

from collections.abc import Sequence

import numpy as np

from regviz.core.arrays import Array, Indices, exp_in_place
from regviz.core.checks import MAX_CLASSES
from regviz.core.models import noise
from regviz.core.models.family import Kind, Latent, LogSumExp, Script
from regviz.core.models.labels import Label, Labels, sorted_classes


class Softmax(Latent):
    noise = noise.Gumbel()

    def label(self, hidden: Array) -> Indices:
        """The label is the class with the largest hidden value zₖ + εₖ."""
        return np.asarray(hidden.argmax(axis=0))

    def mean(self, z: Array) -> Array:
        """pₖ = P(class k wins) = exp(zₖ) / Σₗ exp(zₗ), the softmax."""
        return np.asarray(np.exp(z) / np.exp(z).sum(axis=-2, keepdims=True))

    def loss(self, z: Array, y: Array) -> Array:
        """The cross-entropy, −Σₖ yₖ log pₖ, where yₖ is 1 for the row's own class and else 0."""
        return -np.asarray((y * np.log(self.mean(z))).sum(axis=-2))

    def gradient(self, z: Array, y: Array) -> Array:
        """pₖ − yₖ: prediction − label."""
        return self.mean(z) - y

    def curvature(self, z: Array, y: Array) -> Array:
        """diag p − p pᵀ."""
        p = self.mean(z)
        return np.asarray(p[:, None] * (np.eye(len(p))[:, :, None] - p[None]))

    key, title, rate = "softmax", "Softmax", 1.0
    kind, outputs = Kind.MANY_CLASSES, range(2, MAX_CLASSES + 1)
    mean_formula, loss_formula = "exp(zₖ) / Σₗ exp(zₗ)", "log Σₗ exp(zₗ) − Σₖ yₖ zₖ"
    max_curvature, bounded_slope = 0.5, True
    discrete, mean_range = True, (0, 1)
    script = Script(
        loss="np.logaddexp.reduce(z, axis=1) - (y * z).sum(axis=1)",
        slope="p = np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))\n"
        "slope = p - y  # prediction - label",
        curve="curve = p[:, :, None] * (np.eye(len(w)) - p[:, None, :])",
    )

    def score_for(self, mean: Array) -> Array:
        return np.log(mean / (1 - mean))

    def classes(self, labels: Labels, name: str) -> list[Label]:
        return sorted_classes(labels, name, self.title)

    def targets(self, labels: Labels, classes: Sequence[Label], name: str) -> Array:
        return np.array([labels == label for label in classes], dtype=float)

    def usual_weights(self, outputs: int, columns: int) -> Array:
        if columns == 2:  # each class has a stretch of x to itself
            slopes = np.linspace(-1, 1, outputs) * (1 + outputs / 3)
            intercepts = -(slopes**2) / (2 * slopes[-1])
            truth = np.column_stack([intercepts - intercepts.mean(), slopes])
        else:  # each class has a wedge of the plane
            angles = np.radians(35) + 2 * np.pi * np.arange(outputs) / outputs
            truth = 2 * np.column_stack([0 * angles, np.cos(angles), np.sin(angles)])
        return np.asarray(np.round(truth, 1) + 0.0, dtype=float)


class PreciseSoftmax(LogSumExp, Softmax):
    """The same numbers, as regviz computes them, since exp(z) overflows past z = 709."""

    def mean(self, z: Array) -> Array:
        # A common shift changes no probability.
        odds = exp_in_place(z - z.max(axis=-2, keepdims=True))
        odds /= odds.sum(axis=-2, keepdims=True)
        return odds

    def leads(self, z: Array, y: Array) -> Array:
        return np.asarray(z - (z * y).sum(axis=-2, keepdims=True))

    def gradient(self, z: Array, y: Array) -> Array:
        # The own class's p − 1 is −(the other classes' p).
        others = self.mean(z) * (1 - y)
        others -= y * others.sum(axis=-2, keepdims=True)
        return others

    def curvature(self, z: Array, y: Array) -> Array:
        # Each row sums to zero, which gives the diagonal with no cancellation.
        p, diagonal = self.mean(z), np.arange(len(z))
        result = -p[:, None] * p[None]
        result[diagonal, diagonal] = 0
        result[diagonal, diagonal] = -result.sum(axis=1)
        return result

    def mean_loss(self, z: Array, y: Array) -> Array:
        """Σ (top − own score) + log Σ exp(z − top), in place."""
        z -= z.max(axis=-2, keepdims=True)
        behind = -(z.reshape(*z.shape[:-2], -1) @ y.ravel())
        total = exp_in_place(z).sum(axis=-2)
        result = np.asarray((behind + np.log(total, out=total).sum(axis=-1)) / z.shape[-1])
        if (tiny := result < 1e-5).any():  # adding the top class's 1 rounded these losses away
            odds = z[tiny]
            against = (odds * (1 - y)).sum(axis=-2) / (odds * y).sum(axis=-2)
            result[tiny] = np.log1p(against).mean(axis=-1)
        return result
