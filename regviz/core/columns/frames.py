"""A DataFrame, or anything like one, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import InputError
from regviz.core.columns.table import Cells, Reading, Table, distinct, tidy


def frame_of(X: Any) -> Any:
    """A DataFrame of a DataFrame, a Series, a dict or an array of dates; else None."""
    if not (hasattr(X, "iloc") or isinstance(X, dict) or _has_dates(X)):
        return None
    import pandas as pd

    if isinstance(X, dict):  # a Series keeps its index, and a Categorical its order
        X = {
            k: v if isinstance(v, pd.Series | pd.Categorical) else np.ravel(v) for k, v in X.items()
        }
    try:
        return pd.DataFrame(X)
    except ValueError as error:
        raise InputError("X must be a table of rows and columns.") from error


def _has_dates(X: Any) -> bool:
    if isinstance(X, list | tuple) and X:
        return any(map(_has_dates, X[0] if isinstance(X[0], list | tuple) else X[:1]))
    return getattr(getattr(X, "dtype", None), "kind", "") in ("M", "m") or hasattr(X, "toordinal")


def table_of(frame: Any, names: Sequence[str] | None = None) -> Table:
    """All its rows are data. A Categorical is a category, in its order if it has one."""
    columns = distinct([tidy(str(label)) for label in names or frame.columns])
    series = dict(zip(columns, (column for _, column in frame.items()), strict=True))
    coded = {name: each.cat for name, each in series.items() if each.dtype == "category"}
    return Table(
        "The DataFrame",
        columns,
        tuple(map(_cells, series.values())),
        np.arange(1, len(frame) + 1),
        Reading(separator=",", categorical=tuple(coded)),
        ranks={name: each.codes.to_numpy() for name, each in coded.items() if each.ordered},
    )


def _cells(column: Any) -> Cells | NDArray[Any]:
    import pandas as pd

    if column.dtype.name in ("category", "object"):
        column = column.astype(object).infer_objects()
    holds, gaps = pd.api.types.infer_dtype(column), column.isna().to_numpy()
    if holds in ("date", "datetime", "datetime64"):
        return np.asarray(pd.to_datetime(column, utc=True).dt.tz_localize(None))
    if column.dtype.kind == "m":
        return np.asarray(column.dt.total_seconds() / 86_400)
    if column.dtype.kind in "biuf" or holds == "boolean":
        return np.asarray(
            column.to_numpy(float, na_value=np.nan) if gaps.any() else column.to_numpy()
        )
    text = np.array([str(value).strip() for value in column.tolist()], dtype=object)
    return Cells.of(np.where(gaps, "", text))


def paired(X: Any, y: Any) -> tuple[Any, list[str]]:
    """The labels in the order of the features' rows, and a note if only their places can say."""
    if not (hasattr(X, "iloc") and hasattr(y, "iloc")) or len(X) != len(y):
        return y, []
    if X.index.equals(y.index):
        return y, []
    if not (shared := X.index.isin(y.index)).any():
        return y, [
            "The indexes of X and y have no value in common, so the rows were paired in order."
        ]
    if not shared.all() or not y.index.isin(X.index).all():
        raise InputError(
            "The indexes of X and y overlap only in part, so their rows cannot be matched. Take "
            "X and y from one DataFrame. Or pass y.to_numpy() to pair the rows in order."
        )
    if not y.index.is_unique:
        raise InputError(
            "X and y are in different orders, and their index has repeated values, so their rows "
            "cannot be matched. Take X and y from one DataFrame."
        )
    return y.loc[X.index], []
