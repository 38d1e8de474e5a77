"""A file's lines as cells, and the limits on their number."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError

MAX_BYTES = 10_000_000  # what a browser's upload box means by 10 MB
MAX_ROWS = 100_000
MAX_LINES = 3 * MAX_ROWS  # empty ones included
MAX_COLUMNS = 1_000
MAX_CELLS = 5 * 2**20
FORMATS = "CSV, xlsx or ods"


class TooLargeError(InputError):
    """A file or a sheet passes a limit."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells padded to one width. Indexed like an array, it gives their text."""

    words: NDArray[Any]  # Python's strings: the different cells of each column in turn
    codes: NDArray[np.int32]  # (lines, width): each cell's place among them
    lines: Indices
    separator: str = ""  # none for a sheet
    opening: tuple[str, ...] = ()  # the first lines of text, as they were written
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Iterable[NDArray[Any]], lines: Indices, **about: Any) -> "Grid":
        """From columns of strings. Spaces around a cell are dropped."""
        import pandas as pd

        pool, places = list[str](), []
        for column in columns:
            codes, found = pd.factorize(column)
            if (words := list(map(str.strip, cells := found.tolist()))) != cells:
                merged, found = pd.factorize(np.array(words, dtype=object))
                codes, words = merged[codes], found.tolist()
            places.append(codes.astype(np.int32) + len(pool))
            pool += words
        codes = np.array(places, dtype=np.int32).reshape(len(places), len(lines)).T
        return cls(np.array(pool, dtype=object), codes, lines, **about)

    def __getitem__(self, index: Any) -> Any:
        return self.words[self.codes[index]]


def check_bytes(name: str, size: int) -> None:
    """The limit on a file that a user gives."""
    if size > MAX_BYTES:
        raise TooLargeError(
            f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB. Save a copy with only "
            f"the columns that you need, and at most {MAX_ROWS:,} rows."
        )


def check_size(name: str, lines: int, width: int) -> None:
    """Before the cells fill the memory."""
    if lines > MAX_LINES:
        raise too_long(name)
    if width > MAX_COLUMNS:
        raise TooLargeError(
            f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Save a copy with "
            "only the columns that you need."
        )
    if lines * width > MAX_CELLS:
        raise TooLargeError(
            f"{name} has more than the limit of {MAX_CELLS:,} cells. Save a copy with only the "
            "columns that you need."
        )


def too_long(name: str) -> InputError:
    """The refusal of too many rows."""
    return TooLargeError(
        f"{name} has more than the limit of {MAX_ROWS:,} rows. Use a sample of the rows."
    )
