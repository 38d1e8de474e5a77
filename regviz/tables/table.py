"""A table as text, before any column is read as numbers or as labels."""

import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = MAX_BYTES // 2  # what a file of that size can fill


SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", " ": "Spaces", "|": "Bars"}
KINDS = ("number", "category", "date", "index")


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. None leaves it to be worked out."""

    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    header: int | None = None  # its line, or 0 if there is none
    skipped: frozenset[int] | None = None  # the lines under the header that are not data
    decimal: str | None = None
    dayfirst: bool | None = None
    kinds: tuple[tuple[str, str], ...] = ()  # a column, and one of KINDS


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's lines as cells, padded to one width."""

    cells: NDArray[Any]  # (lines, width), of Python's strings
    lines: Indices
    separator: str = ""  # none for a sheet
    opening: tuple[str, ...] = ()  # the first lines of text, as they were written
    sheet: str = ""
    sheets: tuple[str, ...] = ()


class Cells(NamedTuple):
    """A column of text, held small: each different cell once, in the order of first appearance."""

    words: NDArray[Any]
    codes: Indices  # each row's place among them

    @classmethod
    def of(cls, cells: NDArray[Any]) -> "Cells":
        """From Python's strings."""
        import pandas as pd

        codes, words = pd.factorize(cells)
        short = max(map(len, words), default=0) <= 32 and "".join(words).isascii()
        kept = words.astype("S" if short else StringDType())  # bytes take half the room, or less
        return cls(kept, codes.astype(np.min_scalar_type(len(words))))


class Line(NamedTuple):
    """A line that is not a row of the table."""

    number: int
    reason: str  # to finish the sentence "It was left out as …"
    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of text. `lines` holds each row's line in the file, for messages."""

    name: str
    columns: tuple[str, ...]
    cells: tuple[Cells, ...]  # for each column
    lines: Indices
    reading: Reading  # with the separator, the sheet and the header that were found
    unnamed: tuple[str, ...] = ()  # the columns that the header has no name for
    left_out: tuple[Line, ...] = ()
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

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
            raise InputError(f"“{wanted}” could be {listing(alike)}. Use the exact letter case.")
        advice = "If they look garbled, give the encoding or save as UTF-8."
        if self.reading.header == 0:
            advice = "No line looks like a header. If one is, give its number as header."
        elif len(self.sheets) > 1:
            advice = f"“{self.reading.sheet}” was read, of the sheets {listing(self.sheets)}."
        raise InputError(
            f"{self.name} has no column called “{wanted}”. Its columns are "
            f"{listing(self.columns)}. {advice}"
        )

    def column(self, name: str) -> Cells:
        """The cells of one column."""
        words, codes = self.cells[self.columns.index(name)]
        return Cells(words.astype(StringDType(), copy=False), codes)

    def text(self, name: str, rows: slice = slice(None)) -> list[str]:
        """Some of them, written out."""
        words, codes = self.cells[self.columns.index(name)]
        cells: list[str] = words[codes[rows]].astype(StringDType()).tolist()
        return cells


def tidy(words: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFC", words).split())


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    return f"“{tidy(cell[:40])}{'…' if len(cell) > 40 else ''}”"
