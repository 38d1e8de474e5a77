"""The rows that have one value of a column, to be held out."""

import numpy as np

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing
from regviz.core.columns import numerals
from regviz.core.columns.categories import plainest
from regviz.core.columns.table import Table, quoted, tidy


def values(table: Table, column: str) -> list[str]:
    """The different values of a column, in order."""
    words, codes = table.column(column)
    return sorted({tidy(word) for word in words[np.unique(codes)].tolist()} - {""}, key=_form)


def row_numbers(table: Table, column: str, value: str) -> Indices:
    """Counted from 1. Letter case does not matter, and 2005.0 is 2005."""
    words, codes = table.column(column := table.find(column))
    wanted = _form(value)
    alike = np.array([_form(word) == wanted for word in words.tolist()])
    if not (found := np.flatnonzero(alike[codes])).size:
        raise InputError(
            f"No row has {column} = {quoted(value)}, so there would be no test data. Choose one "
            f"of the values {listing(values(table, column))}."
        )
    return found + 1


def _form(cell: str) -> tuple[float, str]:
    number = numerals.read(cell := tidy(cell), ".")
    return (number, "") if number is not None else (np.inf, plainest(cell))
