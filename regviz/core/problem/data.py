"""A table of features and labels."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import ArrayLike, NDArray

from regviz.core import checks
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError, listing, plural
from regviz.core.problem.variables import (
    Values,
    Variable,
    as_numbers_if_they_are,
    columns_of,
    encoded,
)

if TYPE_CHECKING:
    from pandas import DataFrame


class Dataset:
    """Features `X`, `(n, d)` without the column of ones, and labels `y`, `(n,)`.

    The arrays are read-only copies. `notes` holds sentences for the user. Simulated data
    also keeps its `true_weights` and `y_star`, the hidden score plus noise: `(n,)`, or
    `(n, classes)` for softmax. `row_numbers` count from 1 in the table that the rows came from.

    A DataFrame keeps its names, and its rows are matched to a Series by their index. Its text
    becomes indicator columns and its dates become days, as `variables` records.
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
        variables: Sequence[Variable] = (),
    ) -> None:
        y, unmatched = _matched(X, y)
        if target_name == "y" and isinstance(title := getattr(y, "name", None), str):
            target_name = title
        if columns := columns_of(X):
            X, variables = _from_columns(columns, feature_names)
            feature_names = [name for each in variables for name in each.features]
            notes = [*notes, *(note for each in variables for note in each.notes)]
        self.X = as_features(X)
        self.y = _as_labels(y, target_name)
        n, d = self.X.shape
        if n != len(self.y):
            raise InputError(f"X has {plural(n, 'row')} but y has {len(self.y):,}.")
        if n == 0:
            raise InputError("The data has no rows.")
        if feature_names is None:
            feature_names = _usual_names(d)
        if len(feature_names) != d:
            raise InputError(f"X has {plural(d, 'column')} but {len(feature_names)} names.")
        self.feature_names = [str(name) for name in feature_names]
        self.target_name = target_name
        self.variables = list(variables) or list(map(Variable.of, self.feature_names, self.X.T))
        self.notes = [*notes, *unmatched]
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
            variables=self.variables,
        )

    def to_frame(self) -> "DataFrame":
        """The features and the label."""
        from pandas import DataFrame

        frame = DataFrame(self.X, columns=self.feature_names)
        frame.insert(len(self.feature_names), self.target_name, self.y, allow_duplicates=True)
        return frame

    def features_of(self, X: Any) -> Array:
        """Other rows as features. Named columns are matched by name, and the rest by place."""
        names, d = [each.name for each in self.variables], self.X.shape[1]
        if getattr(X, "ndim", 0) == 1 and hasattr(X, "iloc") and (d > 1 or names[0] in X.index):
            X = X.to_dict() if isinstance(X.index[0], str) else X.to_numpy()  # it is one row
        if not (columns := columns_of(X)):
            return as_features(X, d)
        named = {str(label): values for label, values in columns}
        if named.keys() >= set(names):
            return encoded(self.variables, [named[name] for name in names])
        if named.keys() >= set(self.feature_names):
            return as_features(np.column_stack([named[name] for name in self.feature_names]))
        if names != _usual_names(len(names)) and any(
            isinstance(label, str) for label, _ in columns
        ):
            missing = listing(name for name in names if name not in named)
            raise InputError(f"X has no column called {missing}. Its columns are {listing(named)}.")
        values = [values for _, values in columns]
        if len(values) == len(names):
            return encoded(self.variables, values)
        return as_features(np.column_stack(values), d)


def _usual_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{subscript(j + 1)}" for j in range(count)]


def _from_columns(
    columns: list[tuple[object, Values]], names: Sequence[str] | None
) -> tuple[Array, list[Variable]]:
    labels, values = (
        [label for label, _ in columns],
        [as_numbers_if_they_are(v) for _, v in columns],
    )
    if not len(values[0]):
        raise InputError("The data has no rows.")
    if names is None:
        unnamed = labels == list(range(len(labels)))
        names = _usual_names(len(labels)) if unnamed else [str(label) for label in labels]
        if len(set(names)) < len(names):
            names = [f"{name} (column {j})" for j, name in enumerate(names, 1)]
    if len(names) != len(labels):
        raise InputError(f"X has {plural(len(labels), 'column')} but {len(names)} names.")
    variables = [Variable.of(str(name), each) for name, each in zip(names, values, strict=True)]
    return encoded(variables, values), variables


def _matched(X: Any, y: Any) -> tuple[Any, list[str]]:
    """The labels in the order of the features' rows, and a note if only their places can say."""
    if (
        not (hasattr(X, "iloc") and hasattr(y, "iloc"))
        or X.index.equals(y.index)
        or len(X) != len(y)
    ):
        return y, []
    if not X.index.isin(y.index).all() or not y.index.isin(X.index).all():
        return y, ["X and y have different indexes, so their rows were paired in order."]
    if not y.index.is_unique:
        raise InputError(
            "X and y are in different orders, and their index has repeats, so their rows cannot be "
            "matched. Take both from one DataFrame."
        )
    return y.loc[X.index], []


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
    if np.ma.is_masked(y) or (hasattr(y, "iloc") and np.any(y.isna())):  # type: ignore[union-attr]
        raise InputError(f"{name} has missing values. Leave those rows out.")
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
        words = all(isinstance(item, str) for item in items)
        labels = np.array(items, dtype=StringDType() if words else None)
    if labels.dtype.kind in "Mm":
        return Variable.of(name, labels).encoded(labels)[:, 0]
    if labels.dtype.kind in "biu":
        return labels
    return _as_text(labels) if labels.dtype.kind in "UST" else checks.numbers(labels, name)


def _as_text(labels: NDArray[Any]) -> NDArray[Any]:
    """NumPy's usual strings, unless padding all of them to the longest would take much memory."""
    longest = max(1, int(np.strings.str_len(labels).max(initial=0)))
    padded = longest > 16 and longest * len(labels) > 500_000
    return labels.astype(StringDType() if padded else f"U{longest}")
