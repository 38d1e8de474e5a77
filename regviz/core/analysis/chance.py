"""What the noise does at one place: its density, and the labels that it makes likely."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from regviz.core.arrays import Array
from regviz.core.models.noise import OUTLIER_SCALE, Noise
from regviz.core.streams import Stream, stream

QUANTILES = 200  # of the noise, which stand for its whole distribution in an integral


@dataclass(frozen=True)
class Errors:
    """The errors that `simulate` adds: `scale` × ε, ten times that for a fraction of outliers."""

    noise: Noise
    scale: float
    outliers: float = 0.0

    @property
    def median(self) -> float:
        """Label 1 is the more likely where score + median > 0. It is 0 for symmetric noise."""
        reach = OUTLIER_SCALE * self.scale
        return -float(brentq(lambda score: self.above_cut(np.array(score)) - 0.5, -reach, reach))

    def density(self, errors: Array) -> Array:
        """The density of an error."""
        usual, wild = (self.noise.density(errors, self.scale * by) for by in (1, OUTLIER_SCALE))
        return (1 - self.outliers) * usual + self.outliers * wild

    def above_cut(self, scores: Array) -> Array:
        """P(score + error ≥ 0): the density's area above the threshold."""
        usual, wild = (self.noise.cdf(-scores / (self.scale * by)) for by in (1, OUTLIER_SCALE))
        return 1 - (1 - self.outliers) * usual - self.outliers * wild

    def class_probabilities(self, scores: Array) -> Array:
        """For `(outputs, n)` scores: the probability of label 1, or that each class is largest."""
        if len(scores) == 1:
            return self.above_cut(scores)
        # Given its own noise, a class wins if the noise of every other class is small enough.
        own_noise = self.noise.quantile((np.arange(QUANTILES) + 0.5) / QUANTILES)[:, None, None]
        result = np.zeros(scores.shape)
        for factor, fraction in ((1, 1 - self.outliers), (OUTLIER_SCALE, self.outliers)):
            for k, score in enumerate(scores):
                leads = (score - np.delete(scores, k, axis=0)) / (self.scale * factor)
                result[k] += fraction * self.noise.cdf(leads + own_noise).prod(axis=1).mean(axis=0)
        return result

    def race(self, scores: Array, draws: int, seed: int, index: int = 0) -> tuple[Array, Array]:
        """The classes' noisy scores in each draw, and their fractions of the wins so far.

        Both are `(draws, classes)`. Each `index` gives other draws from the same seed.
        """
        source = stream(seed, Stream.PROBE, index)
        errors = self.noise.sample(source, (draws, len(scores)))
        errors[source.random_sample(draws) < self.outliers] *= OUTLIER_SCALE
        noisy = scores + self.scale * errors
        wins = noisy.argmax(axis=1)[:, None] == np.arange(len(scores))
        return noisy, wins.cumsum(axis=0) / np.arange(1.0, draws + 1)[:, None]


def observed_fractions(x: Array, y: Array) -> tuple[Array, Array]:
    """The mean of x and the fraction of ones, in groups of neighbouring rows."""
    groups = np.array_split(np.argsort(x), int(np.clip(len(x) // 12, 1, 20)))
    return np.array([x[rows].mean() for rows in groups]), np.array(
        [y[rows].mean() for rows in groups]
    )
