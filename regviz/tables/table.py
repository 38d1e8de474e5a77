"""A table as text, before any column is read as numbers or as labels."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = MAX_BYTES // 2  # what a file of that size can fill


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of text. `lines` holds each row's line in the file, for messages."""

    name: str
    columns: tuple[str, ...]
    cells: NDArray[Any]  # (rows, columns)
    lines: Indices
    delimiter: str
    decimal: str | None = None  # the mark that the user has declared
    notes: tuple[str, ...] = ()  # about lines below the header that are not data

    @property
    def row_count(self) -> int:
        """The number of rows under the header."""
        return len(self.cells)

    def find(self, name: object) -> str:
        """The column that this name means, whatever its letter case and spacing."""
        wanted = tidy(str(name))
        alike = [column for column in self.columns if column.casefold() == wanted.casefold()]
        if wanted in alike or len(alike) == 1:
            return wanted if wanted in alike else alike[0]
        if alike:
            raise InputError(f"“{wanted}” could be {listing(alike)}. Use the exact letter case.")
        raise InputError(
            f"{self.name} has no column called “{wanted}”. Its columns are "
            f"{listing(self.columns)}. If they look garbled, give the encoding or save as UTF-8."
        )

    def text(self, column: str, rows: slice = slice(None)) -> list[str]:
        """The cells of one column."""
        cells: list[str] = self.cells[rows, self.columns.index(column)].tolist()
        return cells

    def preview(self, rows: int = 8) -> list[list[str]]:
        """The first rows."""
        return list(self.cells[:rows].tolist())


def tidy(words: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFC", words).split())


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    return f"“{tidy(cell[:40])}{'…' * (len(cell) > 40)}”"
