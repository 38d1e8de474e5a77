"""One column, once it has been read."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Indices


class Mark(NamedTuple):
    """A text or a code that may stand for a missing value."""

    text: str
    # Unless it is missing: a label, a number, or a stray word among numbers or dates.
    otherwise: Literal["label", "number", "stray"]
    doubt: str = ""  # why the cells cannot say which it is. Empty if they show that it is missing.


@dataclass(frozen=True)
class Column:
    """Numbers, dates or labels, and the rows in which there is one."""

    values: NDArray[Any]
    present: NDArray[np.bool_]
    notes: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)  # apart from those that the user has listed
    unit: str = ""  # that each number was written with
    coded: bool = False  # its numbers stand for categories
    dayfirst: bool | None = None  # in its dates, if they end with the year
    ranks: Indices | None = None  # of each row, if the categories have an order

    @property
    def numeric(self) -> bool:
        """Whether the values are numbers."""
        return self.values.dtype.kind in "biuf"

    @property
    def order(self) -> tuple[Any, ...]:
        """The different values, from first to last, if they have an order of their own."""
        if self.ranks is None:
            return ()
        values, ranks = self.values[self.present], self.ranks[self.present]
        return tuple(dict.fromkeys(values[np.unique(ranks, return_index=True)[1]].tolist()))
