"""A table of features and labels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.core import checks
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError, listing, plural


class Dataset:
    """Features `X`, `(n, d)` without the column of ones, and labels `y`, `(n,)`.

    The arrays are read-only copies. `notes` holds sentences for the user. Simulated data
    also keeps its `true_weights` and `y_star`, the hidden score plus noise: `(n,)`, or
    `(n, classes)` for softmax. `row_numbers` count from 1 in the table that the rows came from.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        feature_names: Sequence[str] | None = None,
        target_name: str = "y",
        notes: Sequence[str] = (),
        true_weights: Array | None = None,
        y_star: Array | None = None,
        row_numbers: ArrayLike | None = None,
    ) -> None:
        self.X = as_features(X)
        self.y = _as_labels(y, target_name)
        n, d = self.X.shape
        if n != len(self.y):
            raise InputError(f"X has {plural(n, 'row')} but y has {len(self.y):,}.")
        if n == 0:
            raise InputError("The data has no rows.")
        if feature_names is None:
            feature_names = ["x"] if d == 1 else [f"x{subscript(j + 1)}" for j in range(d)]
        if len(feature_names) != d:
            raise InputError(f"X has {plural(d, 'column')} but {len(feature_names)} names.")
        self.feature_names = [str(name) for name in feature_names]
        self.target_name = target_name
        self.notes = list(notes)
        self.true_weights = true_weights
        self.y_star = y_star
        self.row_numbers = np.arange(1, n + 1) if row_numbers is None else np.array(row_numbers)
        freeze(self.X, self.y, true_weights, y_star, self.row_numbers)

    def __repr__(self) -> str:
        return f"<Dataset: {plural(len(self.y), 'row')} of {listing(self.feature_names)}>"

    def rows(self, chosen: Indices) -> "Dataset":
        """The same data set with only these rows."""
        return Dataset(
            self.X[chosen],
            self.y[chosen],
            feature_names=self.feature_names,
            target_name=self.target_name,
            notes=self.notes,
            true_weights=self.true_weights,
            y_star=None if self.y_star is None else self.y_star[chosen],
            row_numbers=self.row_numbers[chosen],
        )


def subscript(number: int) -> str:
    """12 as ₁₂."""
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def as_features(X: ArrayLike, columns: int | None = None) -> Array:
    """`X` as an `(n, d)` array. A flat one is one column, or one row of `columns` values."""
    array = checks.numbers(X, "X")
    if array.ndim < 2:
        array = array.reshape(-1, columns if array.size == columns else 1)
    if array.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, not of shape {array.shape}.")
    if columns is not None and array.shape[1] != columns:
        raise InputError(f"X needs {plural(columns, 'column')}, and has {array.shape[1]}.")
    return array


def _as_labels(y: ArrayLike, name: str) -> NDArray[Any]:
    try:
        labels = np.array(y, dtype=object if isinstance(y, list | tuple) else None)
    except ValueError as error:
        raise InputError(f"{name} must be one label for each row.") from error
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"{name} must be one label for each row, not of shape {labels.shape}.")
    if labels.dtype.kind == "O":
        items = labels.tolist()
        if not all(isinstance(item, str | int | float | np.generic) for item in items):
            raise InputError(f"{name} has labels that are missing, or neither numbers nor text.")
        if any(isinstance(item, float | np.floating) and math.isnan(item) for item in items):
            raise InputError(f"{name} has missing values. Leave those rows out.")
        labels = np.array(items)
    if labels.dtype.kind in "biu":
        return labels
    return labels.astype(str) if labels.dtype.kind in "UST" else checks.numbers(labels, name)
