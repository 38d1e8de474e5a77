"""The design matrix: a column of ones, then the features and their products."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from regviz.core import checks
from regviz.core.arrays import Array, tiles
from regviz.core.checks import MAX_APP_FEATURES, MAX_DEGREE, MAX_FEATURES, MAX_MAGNITUDE, InputError
from regviz.core.problem.data import Dataset

WIDE = 200  # columns
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Design:
    """How rows of features become rows of the design matrix.

    Column j is (the product of the features in `terms[j]` − `center[j]`) / `spread[j]`, with
    each feature measured from its `origin`. Weights on these columns are *working* weights.
    They are the weights in the data's own units unless the design is `standardized`.
    """

    terms: tuple[tuple[int, ...], ...]
    names: tuple[str, ...]
    center: Array
    spread: Array
    standardized: bool
    origin: Array | None = None  # None is 0

    @classmethod
    def of(
        cls, data: Dataset, degree: int = 1, standardize: bool = False, far: float = math.inf
    ) -> "Design":
        """Products up to `degree`, in the order of scikit-learn's `PolynomialFeatures`.

        None squares an indicator, which would repeat it, or multiplies two of one category, which
        would give 0.

        The powers of a feature far from 0, such as a year, are so alike that rounding cannot tell
        them apart. If that magnifies rounding over `far` times, it is measured from its middle.
        """
        degree, d = checks.whole(degree, "degree", 1, MAX_DEGREE), data.X.shape[1]
        if (count := column_count(data, degree)) > MAX_FEATURES:
            cause = f"{d} features at degree {degree} make" if degree > 1 else "The data has"
            raise InputError(
                f"{cause} {count:,} columns, and the limit is {MAX_FEATURES:,}. "
                f"Choose fewer features{' or a lower degree' if degree > 1 else ''}."
            )
        terms = _terms(data, degree)
        names = tuple(_name(term, data.feature_names) for term in terms)
        for name, size in zip(data.feature_names, _sizes(data.X), strict=True):
            if size and abs(math.log10(size)) * degree > math.log10(MAX_MAGNITUDE):
                raise InputError(
                    f"{name} is too {'large' if size > 1 else 'small'} to compute with at degree "
                    f"{degree}: its values reach {size:.3g}. Measure it in other units."
                )
        origin = origins(data.X, degree, far)
        design = cls(terms, names, np.zeros(len(terms)), np.ones(len(terms)), False, origin)
        if not standardize:
            return design
        columns = design.matrix(data.X)
        # The standard deviation of a constant column is rounding error, not zero.
        constant = np.ptp(columns, axis=0) <= 1e-13 * _sizes(columns)
        center = np.where(constant, columns[0], columns.mean(axis=0))
        spreads = [column.std() for column in columns.T]  # one at a time takes no copy of them all
        spread = np.where(constant, np.maximum(np.abs(center), 1.0), spreads)
        center[0] = 0.0
        return cls(terms, names, center, spread, True, origin)

    @property
    def degree(self) -> int:
        """The highest power."""
        return len(self.terms[-1])

    @property
    def centered_names(self) -> list[str]:
        """`names`, but a product says which of its factors are measured from an `origin`."""
        if self.origin is None:
            return list(self.names)
        features = [
            f"(centered {name})" if origin else name
            for name, origin in zip(self.names[1:], self.origin, strict=False)
        ]
        return [
            _name(term, features) if len(term) > 1 else name
            for term, name in zip(self.terms, self.names, strict=True)
        ]

    @property
    def columns(self) -> list[str]:
        """The names that go with working weights."""
        intercept, *others = self.centered_names
        prefix = "standardized " if self.standardized else ""
        return [intercept, *(prefix + name for name in others)]

    def matrix(self, X: Array) -> Array:
        """The `(n, d + 1)` design matrix. A narrow one is stored by column, for quick scores."""
        plain = 1 + X.shape[1]  # the ones, and the features themselves
        result = np.empty((len(X), len(self.terms)), order="F" if plain < WIDE else "C")
        counts = [Counter(term).items() for term in self.terms[plain:]]  # each feature's power
        for rows in tiles(len(X), min(X.shape[1], 32)):
            part = X[rows] if self.origin is None else X[rows] - self.origin
            result[rows, 0], result[rows, 1:plain] = 1, part
            factors = {
                (i, k): part[:, i] if k == 1 else part[:, i] ** k for i, k in set().union(*counts)
            }
            for j, count in enumerate(counts, plain):
                result[rows, j] = math.prod(factors[each] for each in count)
        if self.standardized:
            result -= self.center
            result /= self.spread
        return result

    def own_units(self, working: Array) -> Array:
        """Working weights `(..., outputs, d + 1)` in the data's own units."""
        weights = working / self.spread
        weights[..., 0] -= weights @ self.center
        return weights if self.origin is None else weights @ self.expansion(-self.origin)

    def working(self, weights: Array) -> Array:
        """The inverse of `own_units`."""
        if self.origin is not None:
            weights = weights @ self.expansion(self.origin)
        working = weights * self.spread
        working[..., 0] += weights @ self.center
        return working

    def expansion(self, offsets: Array) -> Array:
        """Row j multiplies out term j of (features + offsets), into the terms of the features."""
        places, result = {term: j for j, term in enumerate(self.terms)}, np.eye(len(self.terms))
        for j, (*rest, last) in enumerate(self.terms[1:], 1):
            shorter = result[places[tuple(rest)]]
            result[j] = offsets[last] * shorter
            for i in np.flatnonzero(shorter):
                result[j, places[tuple(sorted((*self.terms[i], last)))]] += shorter[i]
        return result

    def removed(self, X: Array, columns: Array) -> Array:
        """The size that centering took from each column. The data was rounded at that size."""
        if self.origin is None:
            return self.center / self.spread
        inexact = (np.round(X) != X).any(axis=0)
        gains = inexact * np.abs(self.origin) / np.maximum(_sizes(X - self.origin), 1e-300)
        worst = [gains[list(term)].max(initial=0) for term in self.terms]
        return np.asarray(self.center / self.spread + _sizes(columns) * worst)


def column_count(data: Dataset, degree: int) -> int:
    """How many columns the design has at this degree, apart from the intercept's."""
    counts = [1] + [0] * degree  # of the terms of each degree, in the variables so far
    for variable in data.variables:
        if variable.is_indicator:
            counts = [
                a + len(variable.features) * b
                for a, b in zip(counts, [0, *counts[:-1]], strict=True)
            ]
        else:
            counts = list(accumulate(counts))
    return sum(counts) - 1


def highest_degree(data: Dataset) -> int:
    """The highest that keeps to the app's limit on columns."""
    allowed = (
        each for each in range(MAX_DEGREE, 1, -1) if column_count(data, each) <= MAX_APP_FEATURES
    )
    return next(allowed, 1)


def _terms(data: Dataset, degree: int) -> tuple[tuple[int, ...], ...]:
    owners = [each for each in data.variables for _ in each.features]
    terms: list[tuple[int, ...]] = [()]
    for term in terms:  # each is extended by every feature from its own last one on
        if len(term) < degree:
            used = owners[term[-1]] if term and owners[term[-1]].is_indicator else None
            following = range(term[-1] if term else 0, len(owners))
            terms += [(*term, j) for j in following if owners[j] is not used]
    return tuple(terms)


def origins(X: Array, degree: int, far: float) -> Array | None:
    """The middle of each feature that is `far` from 0, and else 0. None if no feature is."""
    if math.isinf(far) or not X.size:
        return None
    low, high = X.min(axis=0), X.max(axis=0)
    moved = (high > low) & (np.maximum(high, -low) > far ** (1 / degree) * (high - low) / 2)
    return np.where(moved, (low + high) / 2, 0.0) if moved.any() else None


def _sizes(columns: Array) -> Array:
    return np.asarray(np.maximum(columns.max(axis=0), -columns.min(axis=0)))


def _name(term: tuple[int, ...], features: list[str]) -> str:
    factors = (
        features[j] + (str(power).translate(_POWERS) if power > 1 else "")
        for j, power in Counter(term).items()
    )
    return "·".join(factors) or "intercept"
