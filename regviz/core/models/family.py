"""The models. A family knows its noise, and its loss as a function of the scores.

A family never sees X. `scores` is `(..., outputs, n)` and `targets` is `(outputs, n)`:
the number itself, 0 or 1, or one row of indicators for each class. Every loss is computed
from scores and never from a probability, so it stays exact at scores of ±1000.
"""

import math
from abc import ABC, abstractmethod
from enum import Enum

import numpy as np
from scipy.special import erfcx, expit, log_ndtr

from regviz.core.arrays import Array
from regviz.core.models import noise


class Kind(Enum):
    """What a label is."""

    NUMBER = "number"
    TWO_CLASSES = "two classes"
    MANY_CLASSES = "many classes"


class Family(ABC):
    """A noise distribution, and the loss that it implies."""

    key: str
    title: str
    kind: Kind
    noise: noise.Noise
    mean_formula: str  # the prediction, in terms of the score z
    loss_formula: str  # the loss of one row
    slope_formula: str = "prediction − label"  # ∂loss/∂z
    max_curvature: float  # no eigenvalue of ∂²loss/∂z² is larger; infinite at a kink
    quadratic: bool = False
    bounded_slope: bool = True  # ∂loss/∂z has a limit, so the loss alone cannot blow descent up

    @abstractmethod
    def label(self, hidden: Array) -> Array:
        """The labels `(n,)` that the hidden values y* = score + noise give."""

    @abstractmethod
    def mean(self, scores: Array) -> Array:
        """The expected targets: the model's prediction."""

    @abstractmethod
    def loss(self, scores: Array, targets: Array) -> Array:
        """The loss of each row, `(..., n)`: −log likelihood, less the constants."""

    @abstractmethod
    def gradient(self, scores: Array, targets: Array) -> Array:
        """∂loss/∂scores, shaped like the scores."""

    @abstractmethod
    def curvature(self, scores: Array, targets: Array) -> Array:
        """∂²loss/∂scores² of one model, `(outputs, outputs, n)`."""

    def mean_loss(self, scores: Array, targets: Array) -> Array:
        """`loss(...).mean(-1)`. A family may override it with a faster routine.

        The scores are scratch space: they may be overwritten.
        """
        return np.asarray(self.loss(scores, targets).mean(axis=-1))

    def log_likelihood(self, scores: Array, targets: Array, scale: float = 1.0) -> Array:
        """The log density or log probability of each row, `(..., n)`, constants included.

        `scale` is that of the noise on a number. Classes cannot reveal it, and ignore it.
        """
        return -self.loss(scores, targets)


class LogSumExp(Family):
    """A family whose loss is log Σ exp(leads), which `lattice` can take on a grid quickly."""

    @abstractmethod
    def leads(self, scores: Array, targets: Array) -> Array:
        """Each class's score less that of the row's own class, `(..., classes, n)`."""

    def loss(self, scores: Array, targets: Array) -> Array:
        return np.asarray(np.logaddexp.reduce(self.leads(scores, targets), axis=-2))


class Regression(Family):
    """The label is the hidden value itself."""

    kind = Kind.NUMBER
    mean_formula = "z"

    def label(self, hidden: Array) -> Array:
        return np.asarray(hidden[0])

    def mean(self, scores: Array) -> Array:
        return scores

    def log_likelihood(self, scores: Array, targets: Array, scale: float = 1.0) -> Array:
        return self.noise.log_density((targets - scores)[..., 0, :] / scale) - math.log(scale)

    @abstractmethod
    def scale(self, errors: Array) -> float:
        """The maximum-likelihood estimate of the noise's scale."""

    @abstractmethod
    def variance(self, errors: Array, spare_rows: int) -> float:
        """The factor v in cov(weights) = v (XᵀX)⁻¹, with `spare_rows` = n − d − 1."""


class Binary(Family):
    """The label is 1 where the hidden value is at least 0. The noise is symmetric."""

    kind = Kind.TWO_CLASSES

    def label(self, hidden: Array) -> Array:
        return np.asarray(hidden[0] >= 0, dtype=float)

    def mean(self, scores: Array) -> Array:
        """P(y = 1) = P(ε ≥ −z) = the noise's CDF at z."""
        return self.noise.cdf(scores)


class Linear(Regression):
    key, title, noise = "linear", "Linear", noise.Gaussian()
    loss_formula = "½ (z − y)²"
    max_curvature, quadratic, bounded_slope = 1.0, True, False

    def loss(self, scores: Array, targets: Array) -> Array:
        return 0.5 * (scores - targets)[..., 0, :] ** 2

    def gradient(self, scores: Array, targets: Array) -> Array:
        return scores - targets

    def curvature(self, scores: Array, targets: Array) -> Array:
        return np.ones_like(scores)[None]

    def scale(self, errors: Array) -> float:
        return math.sqrt(np.mean(errors**2))

    def variance(self, errors: Array, spare_rows: int) -> float:
        return float(np.sum(errors**2)) / spare_rows


class Logistic(Binary, LogSumExp):
    key, title, noise = "logistic", "Logistic", noise.Logistic()
    mean_formula, loss_formula = "σ(z)", "log(1 + exp(z)) − y z"
    max_curvature = 0.25

    # With the sign s = 2y − 1, no formula below subtracts two nearly equal numbers.
    def leads(self, scores: Array, targets: Array) -> Array:
        return np.concatenate([np.zeros_like(scores), (1 - 2 * targets) * scores], axis=-2)

    def gradient(self, scores: Array, targets: Array) -> Array:
        against = 1 - 2 * targets
        return np.asarray(against * expit(against * scores))  # σ(z) − y

    def curvature(self, scores: Array, targets: Array) -> Array:
        return np.asarray(expit(scores) * expit(-scores))[None]

    def mean_loss(self, scores: Array, targets: Array) -> Array:
        """log(1 + eᵃ) = max(a, 0) + log1p(exp(−|a|)), in place."""
        a = scores[..., 0, :]
        a *= 1 - 2 * targets[0]
        total = np.maximum(a, 0).sum(axis=-1)
        np.exp(np.negative(np.abs(a, out=a), out=a), out=a)
        return np.asarray((total + np.log1p(a, out=a).sum(axis=-1)) / a.shape[-1])


class Softmax(LogSumExp):
    key, title, noise = "softmax", "Softmax", noise.Gumbel()
    kind = Kind.MANY_CLASSES
    mean_formula, loss_formula = "exp(zₖ) / Σₗ exp(zₗ)", "log Σₗ exp(zₗ) − Σₖ yₖ zₖ"
    max_curvature = 0.5

    def label(self, hidden: Array) -> Array:
        return np.asarray(hidden.argmax(axis=0), dtype=float)

    def mean(self, scores: Array) -> Array:
        odds = np.exp(scores - scores.max(axis=-2, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-2, keepdims=True))

    def leads(self, scores: Array, targets: Array) -> Array:
        return np.asarray(scores - (scores * targets).sum(axis=-2, keepdims=True))

    def gradient(self, scores: Array, targets: Array) -> Array:
        # p − y, with the own class's p − 1 written as −(the other classes' p).
        others = self.mean(scores) * (1 - targets)
        return np.asarray(others - targets * others.sum(axis=-2, keepdims=True))

    def curvature(self, scores: Array, targets: Array) -> Array:
        # diag p − p pᵀ, whose rows sum to zero.
        p, diagonal = self.mean(scores), np.arange(len(scores))
        result = -p[:, None] * p[None]
        result[diagonal, diagonal] = 0
        result[diagonal, diagonal] = -result.sum(axis=1)
        return result

    def mean_loss(self, scores: Array, targets: Array) -> Array:
        """Σ (top − own score) + log Σ exp(z − top), in place."""
        scores -= scores.max(axis=-2, keepdims=True)
        behind = -(scores.reshape(*scores.shape[:-2], -1) @ targets.ravel())
        total = np.exp(scores, out=scores).sum(axis=-2)
        result = np.asarray((behind + np.log(total, out=total).sum(axis=-1)) / scores.shape[-1])
        if (tiny := result < 1e-5).any():  # adding the top class's 1 rounded these losses away
            odds = scores[tiny]
            against = (odds * (1 - targets)).sum(axis=-2) / (odds * targets).sum(axis=-2)
            result[tiny] = np.log1p(against).mean(axis=-1)
        return result


class Laplace(Regression):
    key, title, noise = "laplace", "Laplace", noise.Laplace()
    loss_formula, slope_formula = "|z − y|", "sign(prediction − label)"
    max_curvature = math.inf

    def loss(self, scores: Array, targets: Array) -> Array:
        return np.abs(scores - targets)[..., 0, :]

    def gradient(self, scores: Array, targets: Array) -> Array:
        return np.sign(scores - targets)

    def curvature(self, scores: Array, targets: Array) -> Array:
        return np.zeros_like(scores)[None]

    def scale(self, errors: Array) -> float:
        return float(np.mean(np.abs(errors)))

    def variance(self, errors: Array, spare_rows: int) -> float:
        return self.scale(errors) ** 2  # the inverse of the Fisher information, 1 / b²


class Huber(Regression):
    key, title = "huber", "Huber"
    noise: noise.Huber
    loss_formula, slope_formula = "huber(z − y)", "clip(prediction − label)"
    max_curvature = 1.0

    def __init__(self, delta: float = 1.0) -> None:
        self.delta = delta
        self.noise = noise.Huber(delta)

    def loss(self, scores: Array, targets: Array) -> Array:
        return self.noise.energy(scores - targets)[..., 0, :]

    def gradient(self, scores: Array, targets: Array) -> Array:
        return np.clip(scores - targets, -self.delta, self.delta)

    def curvature(self, scores: Array, targets: Array) -> Array:
        return (np.abs(scores - targets) <= self.delta).astype(float)[None]

    def scale(self, errors: Array) -> float:
        return 1.0  # δ fixes the scale: another one would be another loss

    def variance(self, errors: Array, spare_rows: int) -> float:
        # Huber's sandwich, which holds whatever the scale of the real noise.
        pulls = np.clip(errors, -self.delta, self.delta)
        inside = max(1, int(np.sum(pulls == errors))) / errors.size
        return float(np.sum(pulls**2) / spare_rows / inside**2)


class Probit(Binary):
    key, title, noise = "probit", "Probit", noise.Gaussian()
    mean_formula, loss_formula = "Φ(z)", "−log Φ(s z), with s = 2y − 1"
    slope_formula = "−s φ(z) / Φ(s z)"
    max_curvature, bounded_slope = 1.0, False

    def loss(self, scores: Array, targets: Array) -> Array:
        return -np.asarray(log_ndtr((2 * targets - 1) * scores))[..., 0, :]

    def gradient(self, scores: Array, targets: Array) -> Array:
        signs = 2 * targets - 1
        return -signs * self._hazard(signs * scores)

    def curvature(self, scores: Array, targets: Array) -> Array:
        margins = (2 * targets - 1) * scores
        hazard = self._hazard(margins)
        # Far on the wrong side, hazard + margin cancels; its series does not.
        u = 1 / np.minimum(margins, -100) ** 2
        series = 1 - u + 6 * u**2 - 50 * u**3
        return np.where(margins < -100, series, hazard * (hazard + margins))[None]

    @staticmethod
    def _hazard(margins: Array) -> Array:
        """φ(m) / Φ(m), finite where both underflow."""
        return np.asarray(math.sqrt(2 / math.pi) / erfcx(-margins / math.sqrt(2)))


FAMILIES: dict[str, Family] = {
    family.key: family for family in (Linear(), Logistic(), Softmax(), Laplace(), Huber(), Probit())
}
