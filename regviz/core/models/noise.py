"""The distributions of the labelling error ε, each at scale 1.

Every one is drawn through its quantile function from the same uniform numbers, so a
change of noise moves each point without reshuffling the sample.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from regviz.core.arrays import Array
from regviz.core.streams import Stream, stream

OUTLIER_SCALE = 10.0


class Noise(ABC):
    """A distribution on the real line."""

    key: str
    title: str
    formula: str  # the density of ε

    @abstractmethod
    def log_density(self, errors: Array) -> Array:
        """log p(ε), constants included."""

    @abstractmethod
    def cdf(self, errors: Array) -> Array:
        """The probability of an error no larger than each of these."""

    @abstractmethod
    def quantile(self, fractions: Array) -> Array:
        """The inverse of `cdf`."""

    def density(self, errors: Array, scale: float = 1.0) -> Array:
        """The density of `scale` × ε."""
        return np.exp(self.log_density(errors / scale)) / scale

    def sample(self, source: np.random.RandomState, shape: tuple[int, ...]) -> Array:
        """Independent draws."""
        return self.quantile(_uniforms(source, shape))


@dataclass(frozen=True)
class RandomDraws:
    """The random numbers behind one sample's labels, and what is to be done to its errors."""

    seed: int
    index: int  # which of the seed's samples
    scale: float = 1.0
    noise: Noise | None = None  # in place of the model's own
    outliers: float = 0.0  # the fraction of the rows whose errors are ten times as large

    def uniforms(self, shape: tuple[int, ...]) -> Array:
        """`(outputs, n)` numbers that are uniform between 0 and 1."""
        return _uniforms(stream(self.seed, Stream.NOISE, self.index), shape[::-1]).T

    def errors(self, own: Noise, shape: tuple[int, ...]) -> Array:
        """`(outputs, n)` errors for a model with this noise of its `own`."""
        errors = (self.noise or own).quantile(self.uniforms(shape))
        if self.outliers:
            draws = stream(self.seed, Stream.OUTLIERS, self.index).random_sample(shape[-1])
            errors[:, draws < self.outliers] *= OUTLIER_SCALE
        return self.scale * errors


def _uniforms(source: np.random.RandomState, shape: tuple[int, ...]) -> Array:
    return np.maximum(source.random_sample(shape), 2.0**-53)  # the quantile of 0 is infinite


class Gaussian(Noise):
    key, title, formula = "gaussian", "Gaussian", "exp(−ε² / 2) / √(2π)"

    def log_density(self, errors: Array) -> Array:
        return -0.5 * errors**2 - 0.5 * math.log(2 * math.pi)

    def cdf(self, errors: Array) -> Array:
        return np.asarray(ndtr(errors))

    def quantile(self, fractions: Array) -> Array:
        return np.asarray(ndtri(fractions))


class Logistic(Noise):
    key, title, formula = "logistic", "Logistic", "σ(ε) σ(−ε)"

    def log_density(self, errors: Array) -> Array:
        return -np.logaddexp(0, errors) - np.logaddexp(0, -errors)

    def cdf(self, errors: Array) -> Array:
        return np.asarray(expit(errors))

    def quantile(self, fractions: Array) -> Array:
        return np.asarray(logit(fractions))


class Gumbel(Noise):
    key, title, formula = "gumbel", "Gumbel", "exp(−ε − exp(−ε))"

    def log_density(self, errors: Array) -> Array:
        with np.errstate(over="ignore"):
            return -errors - np.exp(-errors)

    def cdf(self, errors: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(-np.exp(-errors))

    def quantile(self, fractions: Array) -> Array:
        return -np.log(-np.log(fractions))


class Laplace(Noise):
    key, title, formula = "laplace", "Laplace", "exp(−|ε|) / 2"

    def log_density(self, errors: Array) -> Array:
        return -np.abs(errors) - math.log(2)

    def cdf(self, errors: Array) -> Array:
        tail = 0.5 * np.exp(-np.abs(errors))
        return np.where(errors < 0, tail, 1 - tail)

    def quantile(self, fractions: Array) -> Array:
        return np.asarray(
            np.sign(0.5 - fractions) * np.log(2 * np.minimum(fractions, 1 - fractions))
        )


def huber(errors: Array, delta: float) -> Array:
    """½ ε² up to δ, then δ (|ε| − δ / 2)."""
    inner = np.minimum(np.abs(errors), delta)
    return np.asarray(inner * (np.abs(errors) - inner / 2))


class Huber(Noise):
    """Gaussian within ±δ, with exponential tails beyond."""

    key, title, formula = "huber", "Huber", "exp(−huber(ε)) / C"

    def __init__(self, delta: float = 1.0) -> None:
        self.delta = delta
        # Areas under exp(−huber(ε)): one tail, and the whole.
        self._tail = math.exp(-(delta**2) / 2) / delta
        self._total = 2 * self._tail + math.sqrt(2 * math.pi) * math.erf(delta / math.sqrt(2))

    def log_density(self, errors: Array) -> Array:
        return -huber(errors, self.delta) - math.log(self._total)

    def cdf(self, errors: Array) -> Array:
        size = np.abs(errors)
        outer = self._tail * np.exp(-self.delta * np.maximum(size - self.delta, 0))
        inner = math.sqrt(2 * math.pi) * np.maximum(ndtr(-size) - ndtr(-self.delta), 0)
        beyond = (outer + inner) / self._total
        return np.asarray(np.where(errors < 0, beyond, 1 - beyond))

    def quantile(self, fractions: Array) -> Array:
        area = np.minimum(fractions, 1 - fractions) * self._total
        outer = self.delta - np.log(area / self._tail) / self.delta
        inner = -ndtri(ndtr(-self.delta) + (area - self._tail) / math.sqrt(2 * math.pi))
        return np.asarray(np.sign(fractions - 0.5) * np.where(area < self._tail, outer, inner))


class Student(Noise):
    """Student's t with two degrees of freedom: tails so heavy that the variance is infinite."""

    key, title, formula = "student", "Heavy-tailed", "(2 + ε²)^(−3/2)"

    def log_density(self, errors: Array) -> Array:
        return -1.5 * np.log(2 + errors**2)

    def cdf(self, errors: Array) -> Array:
        return np.asarray(0.5 + errors / (2 * np.sqrt(2 + errors**2)))

    def quantile(self, fractions: Array) -> Array:
        return (2 * fractions - 1) / np.sqrt(2 * fractions * (1 - fractions))


NOISES: dict[str, Noise] = {
    noise.key: noise for noise in (Gaussian(), Logistic(), Gumbel(), Laplace(), Huber(), Student())
}
