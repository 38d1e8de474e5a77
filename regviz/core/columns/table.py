"""A table's cells, before any column is read as numbers or as labels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing

SAMPLE = 200  # cells that show what a column holds
FORMULA = r"'*\s*[-=+@]"  # how text begins that a spreadsheet would run


@dataclass(frozen=True)
class Reading:
    """What the user says about a table, named as in `read_table`. None leaves it to the cells."""

    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    header: int | None = None  # its line, or 0 if there is none
    skip: tuple[int, ...] | None = None  # the lines under the header that are not data
    decimal: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] | None = None  # the texts and codes that mean "no value"
    # The same for single columns, as (column, mark). A column that has no marks is listed with "".
    missing_in: tuple[tuple[str, str], ...] = ()
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    ignore_case: tuple[str, ...] = ()  # columns whose labels are the same in any letter case

    def missing_for(self, name: str) -> tuple[str, ...] | None:
        """The marks that the user has listed for this column, or else for every column."""
        own = [mark for column, mark in self.missing_in if column == name]
        return tuple(filter(None, own)) if own else self.missing

    def missing_in_with(self, lists: Mapping[str, Iterable[str]]) -> tuple[tuple[str, str], ...]:
        """`missing_in`, with these columns' lists in place of any that they had."""
        new = ((name, mark) for name, marks in lists.items() for mark in list(marks) or [""])
        return (*(pair for pair in self.missing_in if pair[0] not in lists), *dict.fromkeys(new))


class Cells(NamedTuple):
    """A column of text, held small: each different cell once, in the order of first appearance."""

    words: NDArray[Any]
    codes: Indices  # each row's place among them

    @classmethod
    def of(cls, cells: NDArray[Any], pool: NDArray[Any] | None = None) -> "Cells":
        """From Python's strings or, with a `pool` of different strings, from places in it."""
        import pandas as pd

        codes, words = pd.factorize(cells)
        words = words if pool is None else pool[words]
        texts = words.tolist()
        short = max(map(len, texts), default=0) <= 32 and "".join(texts).isascii()
        kept = words.astype("S" if short else StringDType())  # bytes take half the room, or less
        return cls(kept, codes.astype(np.min_scalar_type(len(words))))


class Reason(Enum):
    """Why a line is not a row of the table, or may not be. Each value finishes "It is …"."""

    ABOVE = "above the table"
    EMPTY = "empty"
    CHOSEN = "on the list of lines to skip"
    COMMENT = "a comment"
    HEADER = "a copy of the header"
    UNITS = "a line of units"
    NOTE = "a heading or a note"
    SUMMARY = "a total or other summary"
    SUMMARY_BY_LABEL = "labeled as a total or a mean, but its numbers do not match the other rows"
    SUMMARY_BY_NUMBERS = "made of numbers that are the totals or means of other rows"


class Line(NamedTuple):
    """A line that is not a row of the table."""

    number: int
    reason: Reason
    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns. `lines` holds each row's line in the file, for messages."""

    name: str
    columns: tuple[str, ...]
    # Text or, where a DataFrame's column has a type, its numbers or dates.
    cells: tuple[Cells | NDArray[Any], ...]
    lines: Indices
    reading: Reading  # with the separator, the sheet and the header that were found
    unnamed: tuple[str, ...] = ()  # the columns that the header has no name for
    left_out: tuple[Line, ...] = ()
    doubtful: tuple[Line, ...] = ()  # rows that may be summaries of the others
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ranks: Mapping[str, Indices] = field(default_factory=dict)  # of an ordered category's rows

    @property
    def row_count(self) -> int:
        """The number of rows under the header."""
        return len(self.lines)

    def find(self, name: object) -> str:
        """The column that this name means, whatever its letter case and spacing."""
        wanted = tidy(str(name))
        forms = {wanted.casefold(), wanted.casefold().lstrip("# ")}
        alike = [column for column in self.columns if column.casefold() in forms]
        if wanted in alike or len(alike) == 1:
            return wanted if wanted in alike else alike[0]
        if alike:
            raise InputError(
                f"“{wanted}” matches the columns {listing(alike)}. Write the name with its exact "
                "letter case."
            )
        advice = ""
        if self.reading.header == 0:
            advice = (
                " No line looks like a header. If the file has a header, give its line number as "
                "header."
            )
        elif len(self.sheets) > 1:
            advice = (
                f" The sheet “{self.reading.sheet}” was read. The sheets are "
                f"{listing(self.sheets)}."
            )
        elif self.reading.encoding:
            advice = " If these names look wrong, give the encoding, or save the file as UTF-8."
        raise InputError(
            f"{self.name} has no column called “{wanted}”. Its columns are "
            f"{listing(self.columns)}.{advice}"
        )

    def typed(self, name: str) -> NDArray[Any] | None:
        """A column's numbers or dates, unless it is text."""
        cells = self.cells[self.columns.index(name)]
        return None if isinstance(cells, Cells) else cells

    def column(self, name: str) -> Cells:
        """The cells of one column, as text."""
        cells = self.cells[self.columns.index(name)]
        words, codes = cells if isinstance(cells, Cells) else Cells.of(_written(cells))
        return Cells(words.astype(StringDType(), copy=False), codes)

    def text(self, name: str, rows: slice = slice(None)) -> list[str]:
        """Some of them, written out."""
        cells = self.cells[self.columns.index(name)]
        some = cells.words[cells.codes[rows]] if isinstance(cells, Cells) else _written(cells[rows])
        return list(some.astype(StringDType()).tolist())

    def sample(self, name: str) -> list[str]:
        """Some cells from all along a column."""
        return self.text(name, slice(None, None, 1 + self.row_count // SAMPLE))

    def place(self, name: str, cell: str) -> str:
        """Where a column first has this cell, such as "line 12"."""
        unit = "row" if self.reading.header is None else "line"  # a DataFrame has no header line
        return f"{unit} {self.lines[self.text(name).index(cell)]:,}"


def _written(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "M":
        text = np.datetime_as_string(values, unit="auto").tolist()
    else:
        text = [repr(value).removesuffix(".0") for value in values.astype(float).tolist()]
    return np.array(["" if cell in ("nan", "NaT") else cell for cell in text], dtype=object)


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with each repeated one told apart by its place."""
    result: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        repeated = name in result or names.count(name) > 1
        result[f"{name} (column {place})" if repeated else name] = None
    return tuple(result)


def tidy(words: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFC", words).split())


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that a download puts before text like a formula."""
    return cell[1:] if re.match(f"'{FORMULA}", cell) else cell


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    return f"“{tidy(cell[:40])}{'…' if len(cell) > 40 else ''}”"
