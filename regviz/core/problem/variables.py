"""A table's columns as numbers: categories become indicators, and dates become days."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core import checks
from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_LEVELS, InputError, listing
from regviz.core.columns import dates, kinds, measures, missing, numerals, quantities, reader
from regviz.core.columns.categories import plainest
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table, quoted, tidy, unguarded

Values = NDArray[Any]
DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Variable:
    """One column as the user knows it, and the features that stand for it."""

    name: str
    levels: tuple[str, ...] = ()  # of a category. The first is the baseline.
    origin: np.datetime64 | None = None  # of a date
    zero_or_one: bool = False  # numbers that take just these two values
    span: float = 0.0  # of a date: the days from the earliest to the latest
    unit: str = ""  # that each number was written with
    dayfirst: bool | None = field(default=None, compare=False)  # as the dates were written

    @classmethod
    def of_column(
        cls, name: str, column: Column, rows: Indices | slice = slice(None)
    ) -> "Variable":
        """What these rows of a column are."""
        found = cls.of(name, column.values[rows], column.coded)
        ordered = tuple(each for each in map(level, column.order) if each in found.levels)
        return replace(
            found, levels=ordered or found.levels, unit=column.unit, dayfirst=column.dayfirst
        )

    @classmethod
    def of(cls, name: str, values: Values, coded: bool = False) -> "Variable":
        """What these values are. Numbers that are `coded` stand for categories."""
        if values.dtype.kind == "M":
            return cls(name, origin=values.min(), span=float(np.ptp(values) / DAY))
        if values.dtype.kind in "biufm" and not coded:
            binary = values.dtype.kind != "m" and len(values) > 1 and values[0] in (0, 1)
            binary = binary and {*values[:: 1 + len(values) // 100].tolist()} <= {0, 1}
            ones = int(np.count_nonzero(values == 1)) if binary else 0
            return cls(name, zero_or_one=0 < ones == int(np.count_nonzero(values)) < len(values))
        distinct = sorted(
            set(values.tolist()), key=lambda v: (v.casefold(), v) if isinstance(v, str) else v
        )
        if len(distinct) > MAX_LEVELS or (len(distinct) == len(values) > 3 and not coded):
            word = next(
                (each for each in distinct if any(map(str.isalpha, level(each)))), distinct[0]
            )
            cause = "no two rows share a value"
            if len(distinct) > MAX_LEVELS:
                cause = f"the limit is {MAX_LEVELS} values"
            raise InputError(
                f"{name} has {len(distinct):,} different values that are not read as numbers, "
                f"such as “{level(word)[:40]}”. Each value would become a feature, and {cause}. "
                "Leave this column out. If it is meant to hold numbers or dates, write them in a "
                "plain form, such as 12.5 or 2024-03-01."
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
        return [
            f"{self.name} holds dates. Each is read as the number of days since the earliest, "
            f"{since}."
        ]

    def with_baseline(self, wanted: object) -> "Variable":
        """The same category, with this level as the one that has no indicator."""
        if not self.levels:
            raise InputError(f"{self.name} is not read as a category, so it has no baseline.")
        first = self.levels[self._place(wanted)]
        return replace(self, levels=(first, *(each for each in self.levels if each != first)))

    def encoded(self, values: Values) -> Array:
        """`(n, features)`."""
        if self.levels:
            known = {value: self._place(value) for value in dict.fromkeys(values.tolist())}
            codes = np.array([known[value] for value in values.tolist()])
            return np.eye(len(self.levels))[codes, -len(self.features) :]
        if self.origin is not None and values.dtype.kind == "M":
            values = values.astype("datetime64[us]") - self.origin
        days = values / DAY if values.dtype.kind == "m" else values
        return checks.numbers(days, self.name)[:, None]

    def _place(self, value: object) -> int:
        """A value's place among the levels, however it is spelt."""
        if (text := level(value)) in self.levels:
            return self.levels.index(text)
        forms = plainest(text), level(numerals.read(text, "."))
        for place, each in enumerate(self.levels):
            if plainest(each) == forms[0] or (each == forms[1] and numerals.is_number(text)):
                return place
        raise InputError(
            f"{self.name} has no value {quoted(text)} in the data. Its values are "
            f"{listing(self.levels)}."
        )

    def encoded_like(self, table: Table, name: str) -> Array:
        """`(n, features)` for a column of new rows, which must be of this variable's kind."""
        typed, dated = table.typed(name), self.origin is not None
        if self.levels:
            cells = np.array([tidy(unguarded(cell)) for cell in table.text(name)], dtype=object)
            return self.encoded(complete(name, Column(cells, cells != "")).values)
        if dated and (
            kinds.holds(table, name) != kinds.NUMBER
            or all(len(cell) == 8 and dates.COMPACT.fullmatch(cell) for cell in table.sample(name))
        ):
            as_written = replace(table.reading, dayfirst=self.dayfirst)
            column = reader.read_dates(replace(table, reading=as_written), name)
        elif typed is not None and typed.dtype.kind == "M":
            raise InputError(
                f"{name} holds dates here, but it held numbers in the training data. Give numbers."
            )
        else:
            as_numbers = replace(table.reading, numeric=(name,))
            column = quantities.read(replace(table, reading=as_numbers), name)
            self.check_days(column.values[column.present])
        missing.settle(replace(table, reading=replace(table.reading, missing=())), {name: column})
        if measures.singular(column.unit) not in ("", measures.singular(self.unit)):
            had = f"numbers in {measures.unit_name(self.unit)}" if self.unit else "no unit"
            raise InputError(
                f"{name} holds numbers in {measures.unit_name(column.unit)} here, but the "
                f"training data had {had}. Write the numbers as in the training data."
            )
        return self.encoded(complete(name, column).values)

    def check_days(self, days: Values) -> None:
        """A bare number for a date counts days. Far from the data's, it is something else."""
        reach = max(self.span, 365)
        if self.origin is not None and (far := (days < -reach) | (days > self.span + reach)).any():
            raise InputError(
                f"{self.name} holds dates, but {days[far][0]:.10g} is not a date. Give a date "
                "such as 2024-03-01, with the name of its column: "
                f"predict({{{self.name!r}: [...]}})."
            )


def level(value: object) -> str:
    """A category's name. The codes 2 and 2.0 are one, and so are True and 1."""
    whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return str(int(value) if whole else value)  # type: ignore[call-overload]


def complete(name: str, column: Column) -> Column:
    """The column, which must have a value in every row."""
    if not column.present.all():
        raise InputError(
            f"{name} has missing or infinite values. Remove the rows that have them, or use "
            "read_table, which does that for you."
        )
    return column


def encoded(variables: Sequence[Variable], columns: Sequence[Values]) -> Array:
    """The features of all of them, side by side."""
    return np.hstack(
        [each.encoded(values) for each, values in zip(variables, columns, strict=True)]
    )


def columns_of(variables: Sequence[Variable]) -> dict[str, slice]:
    """Where each variable's features are in a row."""
    ends = np.cumsum([len(each.features) for each in variables]).tolist()
    return {
        each.name: slice(end - len(each.features), end)
        for each, end in zip(variables, ends, strict=True)
    }
