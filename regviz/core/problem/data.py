"""A table of features and labels."""

import math
from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import ArrayLike, NDArray

from regviz.core import checks
from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import InputError, listing, plural
from regviz.core.columns import frames, missing, reader
from regviz.core.columns.table import tidy
from regviz.core.problem.terms import Term
from regviz.core.problem.variables import Variable, complete, encoded

if TYPE_CHECKING:
    from pandas import DataFrame


class Dataset:
    """Features `X`, `(n, d)` without the column of ones, and labels `y`, `(n,)`.

    The arrays are read-only copies. `notes` holds sentences for the user. Simulated data
    also keeps its `true_weights` and `y_star`, the hidden score plus noise: `(n,)`, or
    `(n, classes)` for softmax. `row_numbers` count from 1 in the table that the rows came from.

    A DataFrame is read as `read_table` reads it, and its rows are matched to a Series by their
    index. Its text becomes indicator columns and its dates become days, as `variables` records.
    `class_order` holds the labels from first to last, if they have an order of their own.

    Images, `(n, height, width)`, have a feature for each pixel, and keep their `image_shape`.
    """

    terms: tuple[Term, ...] = ()  # that the features were made by, unless they are plain columns
    set_apart: Indices | None = None  # the numbers of the rows that the user holds out by name
    _inputs: "Dataset | None" = None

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
        class_order: Sequence[Any] = (),
    ) -> None:
        frame = frames.frame_of(X)
        y, unmatched = frames.paired(frame if _is_indexed(X) else None, y)
        if target_name == "y" and isinstance(title := getattr(y, "name", None), str):
            target_name = title
        if frame is not None:
            X, variables, found = _from_frame(frame, feature_names)
            feature_names = [name for each in variables for name in each.features]
            notes = [*notes, *found]
        if hasattr(y, "iloc") or hasattr(y, "categories"):
            y, class_order, found = _from_series(y, target_name)
            notes = [*notes, *found]
        X = checks.numbers(X, "X")
        self.image_shape: tuple[int, ...] = X.shape[1:] if X.ndim == 3 else ()
        if self.image_shape:
            places = np.ndindex(self.image_shape)
            feature_names = feature_names or [f"pixel {i + 1}.{j + 1}" for i, j in places]
            variables = variables or [Variable(str(name)) for name in feature_names]
        self.X = _as_rows(X.reshape(len(X), math.prod(X.shape[1:])) if self.image_shape else X)
        self.y = _as_labels(y, target_name)
        n, d = self.X.shape
        if n != len(self.y):
            raise InputError(
                f"X has {plural(n, 'row')} but y has {len(self.y):,}. Give one label for each row "
                "of X."
            )
        if n == 0:
            raise InputError("The data has no rows.")
        if feature_names is None:
            feature_names = _usual_names(d)
        if len(feature_names) != d:
            raise InputError(
                f"X has {plural(d, 'column')} but {plural(len(feature_names), 'name')}. Give one "
                "name for each column."
            )
        self.feature_names = [str(name) for name in feature_names]
        self.target_name = target_name
        self.variables = list(variables) or list(map(Variable.of, self.feature_names, self.X.T))
        self.notes = [*notes, *unmatched]
        self.class_order = tuple(class_order)
        self.true_weights = true_weights
        self.y_star = y_star
        self.row_numbers = np.arange(1, n + 1) if row_numbers is None else np.array(row_numbers)
        freeze(self.X, self.y, true_weights, y_star, self.row_numbers)

    def __repr__(self) -> str:
        return f"<Dataset: {plural(len(self.y), 'row')} of {listing(self.feature_names)}>"

    def rows(self, chosen: Indices) -> "Dataset":
        """The same data set with only these rows."""
        if self.terms:
            return self.inputs.rows(chosen).with_terms(self.terms)
        return Dataset(
            self.X[chosen].reshape(-1, *self.image_shape or self.X.shape[1:]),
            self.y[chosen],
            feature_names=self.feature_names,
            target_name=self.target_name,
            notes=self.notes,
            true_weights=self.true_weights,
            y_star=None if self.y_star is None else self.y_star[chosen],
            row_numbers=self.row_numbers[chosen],
            variables=self.variables,
            class_order=self.class_order,
        )

    def with_terms(self, terms: Sequence[Term]) -> "Dataset":
        """The same rows, with these terms of its columns as the features."""
        result = copy(self)
        result.terms, result._inputs = tuple(terms), self
        result.variables = [each for term in terms for each in term.variables(self.variables)]
        result.feature_names = [name for each in result.variables for name in each.features]
        result.X = result.expanded(self.X)
        freeze(result.X)
        return result

    @property
    def inputs(self) -> "Dataset":
        """The columns that the terms are made from. With no terms, the data set itself."""
        return self._inputs or self

    def expanded(self, X: Array) -> Array:
        """Rows of the inputs as rows of the features."""
        if not self.terms:
            return X
        return np.hstack([term.values(self.inputs.variables, X) for term in self.terms])

    def to_frame(self) -> "DataFrame":
        """The features and the label."""
        from pandas import DataFrame

        frame = DataFrame(self.X, columns=self.feature_names)
        frame.insert(len(self.feature_names), self.target_name, self.y, allow_duplicates=True)
        return frame

    def features_of(self, X: Any) -> Array:
        """Other rows as features. Named columns are matched by name, and the rest by place."""
        if self.terms:
            given = set(getattr(X, "columns", ()))
            if given >= set(self.feature_names) and not given >= set(self.inputs.feature_names):
                return as_features(X[self.feature_names])
            return self.expanded(self.inputs.features_of(X))
        if self.image_shape and np.shape(X)[-2:] == self.image_shape:
            X = np.reshape(X, (-1, self.X.shape[1]))
        return self._read_like(X)

    def _read_like(self, X: Any) -> Array:
        names, d = [each.name for each in self.variables], self.X.shape[1]
        if getattr(X, "ndim", 0) == 1 and hasattr(X, "iloc") and (d > 1 or names[0] in X.index):
            X = X.to_dict() if isinstance(X.index[0], str) else X.to_numpy()  # it is one row
        written = isinstance(X, list | tuple) and np.array(X, dtype=object).ndim == 2
        if written and any(isinstance(cell, str) for row in X for cell in row):
            X = dict(enumerate(np.array(X, dtype=object).T))
        if (frame := frames.frame_of(X)) is None:
            return self._checked(as_features(X, d))
        table = frames.table_of(frame)
        given, wanted = list(table.columns), [tidy(name) for name in names]
        if not set(wanted) <= set(given):
            if set(features := list(map(tidy, self.feature_names))) <= set(given):
                places = [given.index(name) for name in features]
                return self._checked(as_features(frame.iloc[:, places].to_numpy()))
            if names != _usual_names(len(names)) and any(isinstance(c, str) for c in frame):
                absent = listing(name for name in wanted if name not in given)
                raise InputError(
                    f"X has no column called {absent}. Its columns are {listing(given)}."
                )
            if len(given) != len(names):
                return self._checked(as_features(frame.to_numpy(), d))
            table = frames.table_of(frame, wanted)
            wanted = list(table.columns)
        pairs = zip(self.variables, wanted, strict=True)
        return np.hstack([variable.encoded_like(table, name) for variable, name in pairs])

    def _checked(self, rows: Array) -> Array:
        owners = (each for each in self.variables for _ in each.features)
        for variable, values in zip(owners, rows.T, strict=True):
            variable.check_days(values)
        return rows


def _usual_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{subscript(j + 1)}" for j in range(count)]


def _is_indexed(X: Any) -> bool:
    return any(hasattr(each, "iloc") for each in (X.values() if isinstance(X, dict) else [X]))


def _from_frame(frame: Any, names: Sequence[str] | None) -> tuple[Array, list[Variable], list[str]]:
    """The features, what they stand for, and the notes on how they were read."""
    if frame.empty:
        raise InputError(f"The data has no {'features' if len(frame) else 'rows'}.")
    count = frame.shape[1]
    if names is None and list(frame.columns) == list(range(count)):
        names = _usual_names(count)
    if names is not None and len(names) != count:
        raise InputError(
            f"X has {plural(count, 'column')} but {plural(len(names), 'name')}. Give one name for "
            "each column."
        )
    table = frames.table_of(frame, None if names is None else list(names))
    columns = {name: reader.read(table, name) for name in table.columns}
    missing.settle(table, columns)
    variables = [Variable.of_column(name, complete(name, each)) for name, each in columns.items()]
    notes = [note for each in columns.values() for note in each.notes]
    notes += [note for each in variables for note in each.notes]
    return encoded(variables, [each.values for each in columns.values()]), variables, notes


def _from_series(y: Any, name: str) -> tuple[NDArray[Any], tuple[Any, ...], list[str]]:
    """The labels, their own order if they have one, and the notes on how they were read."""
    if (frame := frames.frame_of(y if hasattr(y, "iloc") else {name: y})).shape[1] != 1:
        raise InputError(f"{name} must be one label for each row, not of shape {frame.shape}.")
    if frame.empty:
        raise InputError("The data has no rows.")
    table = frames.table_of(frame, [name])
    column = reader.read_target(table, table.columns[0])
    missing.settle(table, {table.columns[0]: column})
    return complete(name, column).values, column.order, column.notes


def subscript(number: int) -> str:
    """12 as ₁₂."""
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def as_features(X: ArrayLike, columns: int | None = None) -> Array:
    """`X` as an `(n, d)` array. A flat one is one column, or one row of `columns` values."""
    return _as_rows(checks.numbers(X, "X"), columns)


def _as_rows(array: Array, columns: int | None = None) -> Array:
    if array.ndim < 2:
        array = array.reshape(-1, columns if array.size == columns else 1)
    if array.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, not of shape {array.shape}.")
    if columns is not None and array.shape[1] != columns:
        raise InputError(
            f"X needs {plural(columns, 'column')}, one for each feature, but it has "
            f"{array.shape[1]}."
        )
    return array


def _as_labels(y: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.is_masked(y):
        raise InputError(f"{name} has missing values. Remove the rows that have them.")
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
            raise InputError(
                f"{name} has labels that are missing, or that are neither numbers nor text. "
                "Correct or remove those rows."
            )
        if any(isinstance(item, float | np.floating) and math.isnan(item) for item in items):
            raise InputError(f"{name} has missing values. Remove the rows that have them.")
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
