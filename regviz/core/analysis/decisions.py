"""From scores to decisions between two classes: the threshold, its mistakes and the ROC curve."""

from dataclasses import dataclass

import numpy as np

from regviz.core.arrays import Array, Indices


def confusion(truth: Indices, decided: Indices, classes: int) -> Indices:
    """A row for each true class, and a column for each decided one."""
    return np.bincount(truth * classes + decided, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The scores of each class's rows, in order. A score at or above a threshold is positive."""

    negatives: Array
    positives: Array

    @classmethod
    def of(cls, scores: Array, truth: Indices) -> "Ranking":
        """`truth` is 1 for the positives."""
        return cls(np.sort(scores[truth == 0]), np.sort(scores[truth == 1]))

    def rates(self, thresholds: Array) -> Array:
        """`(2, thresholds)`: the false-positive rate and the true-positive rate at each."""
        return np.array(
            [
                1 - np.searchsorted(each, thresholds) / len(each)
                for each in (self.negatives, self.positives)
            ]
        )

    def curve(self, most: int = 600) -> Array:
        """The ROC curve, from (1, 1) to (0, 0), with about so many points at most."""
        thresholds = [
            each[:: 1 + 2 * len(each) // most] for each in (self.negatives, self.positives)
        ]
        return self.rates(np.r_[np.union1d(*thresholds), np.inf])

    @property
    def area(self) -> float:
        """The area under the curve: the chance that a positive outscores a negative, ties half."""
        beaten = [
            np.searchsorted(self.negatives, self.positives, side) for side in ("left", "right")
        ]
        return float(np.mean(beaten) / len(self.negatives))
