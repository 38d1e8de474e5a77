"""Read one column of a table, as its kind."""

import re
from dataclasses import replace

import numpy as np

from regviz.core.checks import MAX_CLASSES, InputError, Refusal
from regviz.core.columns import categories, dates, kinds, missing, numerals, quantities
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table, quoted, tidy


def read(table: Table, name: str) -> Column:
    """Its marks are still to be settled, by `missing.settle`."""
    if name in table.reading.categorical:
        return replace(_category(table, name), coded=True, ranks=table.ranks.get(name))
    readers = {
        kinds.NUMBER: quantities.read,
        kinds.DATE: read_dates,
        kinds.CATEGORY: categories.read,
    }
    return readers[kinds.holds(table, name)](table, name)


def read_target(table: Table, name: str) -> Column:
    """A few dates that recur are classes, and other dates are days."""
    few = min(MAX_CLASSES, table.row_count // 2)
    if kinds.kind(table, name) == kinds.DATE and len(set(table.sample(name))) <= few:
        return categories.read(table, name)
    return read(table, name)


def _category(table: Table, name: str) -> Column:
    """A category of bare numbers stays numbers, which sort by value, unless that merges codes."""
    typed = table.typed(name)
    if (typed is None and kinds.holds(table, name) == kinds.NUMBER) or (
        typed is not None and typed.dtype.kind != "M"
    ):
        try:
            column = quantities.read(table, name)
        except InputError:  # as labels, the cells need no decimal mark
            return categories.read(table, name)
        bare = not column.unit and all(mark.otherwise != "stray" for mark in column.marks)
        words, codes = table.column(name)
        spellings = {re.sub(r"[.,]0+$", "", word) for word in words[codes[column.present]].tolist()}
        if bare and len(spellings) == len(np.unique(column.values[column.present])):  # 1.1, 1.10
            return column
    return categories.read(table, name)


def read_dates(table: Table, name: str) -> Column:
    """Stray words are among its marks."""
    if (typed := table.typed(name)) is not None and typed.dtype.kind == "M":
        return Column(typed, ~np.isnat(typed))
    (words, codes), listed = table.column(name), table.reading.missing_for(name) or ()
    written = words.tolist()
    cells = dates.with_slashes(["" if tidy(cell) in listed else cell for cell in written])
    if (full := dates.with_centuries(cells)) is None:
        raise InputError(
            f"{name} has years of two digits, such as in "
            f"{quoted(next(filter(dates.SHORT_YEAR.fullmatch, cells)))}. The years are too far "
            "apart to tell which century each is in. Write the years with four digits."
        )
    order = table.reading.dayfirst
    if isinstance(first := dates.day_first(cells) if order is None else order, str):
        cell = written[cells.index(first)]
        raise Refusal.with_arguments(
            f"{name} has {quoted(cell)} on {table.place(name, cell)}, which is ambiguous. "
            "The day or the month could be first.",
            "Which is first in these dates?",
            {"The day is first": {"dayfirst": True}, "The month is first": {"dayfirst": False}},
        )
    shown = first if any(map(dates.YEAR_LAST.fullmatch, cells)) else None
    values = dates.parsed(full, first)
    strays = [written[i] for i in np.flatnonzero(np.isnat(values)) if not numerals.is_gap(cells[i])]
    marks = missing.strays(table, name, "dates", strays, dates=True) if strays else []
    return Column(values[codes], ~np.isnat(values[codes]), marks=marks, dayfirst=shown)
