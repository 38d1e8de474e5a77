"""A table's columns as numbers: categories become indicators, and dates become days."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core import checks
from regviz.core.arrays import Array
from regviz.core.checks import MAX_FEATURES, InputError, listing

Values = NDArray[Any]
DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Variable:
    """One column as the user knows it, and the features that stand for it."""

    name: str
    levels: tuple[str, ...] = ()  # of a category. The first is the baseline.
    origin: np.datetime64 | None = None  # of a date
    zero_or_one: bool = False  # numbers that take just these two values

    @classmethod
    def of(cls, name: str, values: Values, coded: bool = False) -> "Variable":
        """What these values are. Numbers that are `coded` stand for categories."""
        if values.dtype.kind == "M":
            return cls(name, origin=values.min())
        if values.dtype.kind in "biufm" and not coded:
            numbers = values.dtype.kind != "m" and len(values) > 1 and values[0] in (0, 1)
            ones = int(np.count_nonzero(values == 1)) if numbers else 0
            return cls(name, zero_or_one=0 < ones == int(np.count_nonzero(values)) < len(values))
        distinct = sorted(
            set(values.tolist()), key=lambda v: (v.casefold(), v) if isinstance(v, str) else v
        )
        if len(distinct) > MAX_FEATURES + 1 or (len(distinct) == len(values) > 3 and not coded):
            word = next(
                (each for each in distinct if any(map(str.isalpha, level(each)))), distinct[0]
            )
            raise InputError(
                f"{name} has {len(distinct):,} different values that are not read as numbers, such "
                f"as “{level(word)[:40]}”, and each would be a feature (the limit is "
                f"{MAX_FEATURES}). "
                "Leave it out or, if it is meant as numbers, remove any words and units."
            )
        return cls(name, tuple(map(level, distinct)))

    @property
    def is_indicator(self) -> bool:
        """Whether each of its features is 0 or 1, with at most one 1 in a row."""
        return bool(self.levels) or self.zero_or_one

    @property
    def features(self) -> list[str]:
        """Their names."""
        return [f"{self.name} = {each}" for each in self.levels[1:] or self.levels] or [self.name]

    @property
    def notes(self) -> list[str]:
        """What the user must know to read its weight."""
        if self.origin is None:
            return []
        since = np.datetime_as_string(self.origin, unit="auto").replace("T", " ")
        return [f"{self.name} holds dates, which count as days since the earliest, {since}."]

    def encoded(self, values: Values) -> Array:
        """`(n, features)`."""
        if self.levels:
            places = {each: place for place, each in enumerate(self.levels)}
            known = {value: places.get(level(value)) for value in set(values.tolist())}
            if unknown := [level(value) for value, place in known.items() if place is None]:
                raise InputError(
                    f"{self.name} has “{min(unknown)}”, and the data had only "
                    f"{listing(self.levels)}."
                )
            codes = np.array([known[value] for value in values.tolist()])
            return np.eye(len(self.levels))[codes, -len(self.features) :]
        if self.origin is not None:
            try:
                if values.dtype.kind not in "biuf":  # numbers are days already
                    values = values.astype("datetime64[us]") - self.origin
            except (TypeError, ValueError) as error:
                raise InputError(f"{self.name} must hold dates, such as 2024-03-01.") from error
        days = values / DAY if values.dtype.kind == "m" else values
        return checks.numbers(days, self.name)[:, None]


def level(value: object) -> str:
    """A category's name. The codes 2 and 2.0 are one."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def columns_of(X: Any) -> list[tuple[object, Values]] | None:
    """The labelled columns of a DataFrame, a Series, a dict or an array of dates; else None."""
    if not (hasattr(X, "iloc") or isinstance(X, dict) or _has_dates(X)):
        return None
    import pandas as pd

    try:
        frame = pd.DataFrame({k: np.ravel(v) for k, v in X.items()} if isinstance(X, dict) else X)
    except ValueError as error:
        raise InputError("X must be a table of rows and columns.") from error
    columns = []
    for label, column in frame.items():
        if column.isna().any():
            name = label if isinstance(label, str) else "X"
            raise InputError(f"{name} has missing values. Leave those rows out.")
        if pd.api.types.infer_dtype(column) in ("date", "datetime", "datetime64"):
            values = pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy()
        else:
            values = np.asarray(column)
        if values.dtype.kind == "O":
            values = values.astype(str)
        columns.append((label, values))
    return columns


def as_numbers_if_they_are(values: Values) -> Values:
    """Text such as "1.5" is a number."""
    with suppress(ValueError):
        if values.dtype.kind == "U":
            return values.astype(float)
    return values


def encoded(variables: Sequence[Variable], columns: Sequence[Values]) -> Array:
    """The features of all of them, side by side."""
    return np.hstack(
        [each.encoded(values) for each, values in zip(variables, columns, strict=True)]
    )


def _has_dates(X: Any) -> bool:
    if isinstance(X, list | tuple) and X:
        return any(map(_has_dates, X[0] if isinstance(X[0], list | tuple) else X[:1]))
    return getattr(getattr(X, "dtype", None), "kind", "") in ("M", "m") or hasattr(X, "toordinal")
