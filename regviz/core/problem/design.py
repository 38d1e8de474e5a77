"""The design matrix: a column of ones, then the features and their products."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from regviz.core import checks
from regviz.core.arrays import Array, tiles
from regviz.core.checks import MAX_DEGREE, MAX_FEATURES, MAX_MAGNITUDE, InputError
from regviz.core.problem.data import Dataset

_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Design:
    """How rows of features become rows of the design matrix.

    Column j is (the product of the features in `terms[j]` − `center[j]`) / `spread[j]`.
    Weights on these columns are *working* weights. They are the weights in the data's own
    units unless the design is `standardized`.
    """

    terms: tuple[tuple[int, ...], ...]
    names: tuple[str, ...]
    center: Array
    spread: Array
    standardized: bool

    @classmethod
    def of(cls, data: Dataset, degree: int = 1, standardize: bool = False) -> "Design":
        """Products up to `degree`, in the order of scikit-learn's `PolynomialFeatures`."""
        degree, d = checks.whole(degree, "degree", 1, MAX_DEGREE), data.X.shape[1]
        if (count := math.comb(d + degree, degree) - 1) > MAX_FEATURES:
            cause = f"{d} features at degree {degree} make" if degree > 1 else "The data has"
            raise InputError(
                f"{cause} {count:,} columns, and the limit is {MAX_FEATURES}. "
                f"Choose fewer features{' or a lower degree' if degree > 1 else ''}."
            )
        terms = tuple(
            term
            for power in range(degree + 1)
            for term in combinations_with_replacement(range(d), power)
        )
        names = tuple(_name(term, data.feature_names) for term in terms)
        for name, size in zip(data.feature_names, _sizes(data.X), strict=True):
            if size and abs(math.log10(size)) * degree > math.log10(MAX_MAGNITUDE):
                raise InputError(
                    f"{name} is too {'large' if size > 1 else 'small'} to compute with at degree "
                    f"{degree}: its values reach {size:.3g}. Measure it in other units."
                )
        design = cls(terms, names, np.zeros(len(terms)), np.ones(len(terms)), standardized=False)
        if not standardize:
            return design
        columns = design.matrix(data.X)
        # The standard deviation of a constant column is rounding error, not zero.
        constant = np.ptp(columns, axis=0) <= 1e-13 * _sizes(columns)
        center = np.where(constant, columns[0], columns.mean(axis=0))
        spread = np.where(constant, np.maximum(np.abs(center), 1.0), columns.std(axis=0))
        center[0] = 0.0
        return cls(terms, names, center, spread, standardized=True)

    @property
    def degree(self) -> int:
        """The highest power."""
        return len(self.terms[-1])

    @property
    def columns(self) -> list[str]:
        """The names that go with working weights."""
        if not self.standardized:
            return list(self.names)
        return [self.names[0], *(f"standardized {name}" for name in self.names[1:])]

    def matrix(self, X: Array) -> Array:
        """The `(n, d + 1)` design matrix, stored by column: scores are sums of columns."""
        result = np.empty((len(X), len(self.terms)), order="F")
        for rows in tiles(len(X), X.shape[1]):
            part = X[rows]
            for j, term in enumerate(self.terms):
                result[rows, j] = math.prod(
                    part[:, i] if power == 1 else part[:, i] ** power
                    for i, power in Counter(term).items()
                )
        if self.standardized:
            result -= self.center
            result /= self.spread
        return result

    def own_units(self, working: Array) -> Array:
        """Working weights `(..., outputs, d + 1)` in the data's own units."""
        weights = working / self.spread
        weights[..., 0] -= weights @ self.center
        return weights

    def working(self, weights: Array) -> Array:
        """The inverse of `own_units`."""
        working = weights * self.spread
        working[..., 0] += weights @ self.center
        return working


def _sizes(columns: Array) -> Array:
    return np.asarray(np.maximum(columns.max(axis=0), -columns.min(axis=0)))


def _name(term: tuple[int, ...], features: list[str]) -> str:
    factors = (
        features[j] + (str(power).translate(_POWERS) if power > 1 else "")
        for j, power in Counter(term).items()
    )
    return "·".join(factors) or "intercept"
