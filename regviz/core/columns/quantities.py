"""Read a column as numbers."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Array
from regviz.core.checks import MAX_CLASSES, InputError, Refusal, listing
from regviz.core.columns import kinds, measures, missing, numerals
from regviz.core.columns.column import Column, Mark
from regviz.core.columns.table import Table, quoted, tidy


def read(table: Table, name: str) -> Column:
    """Stray words and codes such as −999 are among its marks."""
    typed = table.typed(name)
    column = _parsed(table, name) if typed is None else Column(typed, np.isfinite(typed))
    listed = (numerals.value(mark, ".") for mark in table.reading.missing_for(name) or ())
    present = column.present & ~np.isin(
        column.values, [code for code in listed if code is not None]
    )
    marks = [*column.marks, *missing.among_numbers(name, column.values[present])]
    return Column(column.values, present, column.notes, marks, column.unit)


def plain(table: Table, name: str) -> Array | None:
    """The numbers, ten times as quickly, if every cell is one with no grouping or decoration."""
    words, codes = table.column(name)
    text, reading = "\n".join(words.tolist()), table.reading
    if reading.separator == ";" and reading.decimal != "." and "." not in text:
        # 1,234 could be a thousand, unless another cell shows the mark.
        evident = numerals.evident_mark(words[:20].tolist()) == ","
        text = text.replace(",", ".") if evident else text
    elif reading.decimal == "," or reading.separator not in (",", " ", "|"):
        return None
    with suppress(ValueError):
        if "_" not in text and text.count("\n") == len(words) - 1:
            return np.array([float(cell or "nan") for cell in text.split("\n")])[codes]
    return None


def _parsed(table: Table, name: str) -> Column:
    if (quick := plain(table, name)) is not None:
        return Column(quick, np.isfinite(quick))
    (words, codes), notes = table.column(name), list[str]()
    written, listed = words.tolist(), table.reading.missing_for(name) or ()
    cells = ["" if listed and tidy(cell) in listed else cell for cell in written]
    cells, unit = _without_unit(cells, np.bincount(codes))
    mark = "." if ":" in unit else _decimal_mark(table, name, cells, written, notes)
    values = [numerals.value(cell, mark) for cell in cells]
    marks: list[Mark] = []
    content = f"numbers in {measures.unit_name(unit)}" if unit else "numbers"
    if None in values:
        strays = [cell for cell, value in zip(written, values, strict=True) if value is None]
        marks = missing.strays(table, name, content, strays)
    elif name not in table.reading.numeric:
        _check_forms(table, name, dict(zip(written, values, strict=True)), unit, mark)
    if unit and not marks:
        cell, value = next(
            pair for pair in zip(written, values, strict=True) if not _is_nan(pair[1])
        )
        notes.append(f"{name} holds {content}, so {quoted(cell)} is read as {value:g}.")
    array = np.array(values, dtype=float)[codes]
    present, percents = np.isfinite(array), np.array(["%" in cell for cell in cells])[codes].sum()
    if 0 < percents < np.count_nonzero(array[present]):
        raise InputError(
            f"Only {percents:,} of the numbers in {name} have a % sign. Write all of them with a "
            "% sign, or all without."
        )
    if len(signs := sorted(set(re.findall("[$€£¥₹]", "".join(cells))))) > 1:
        raise InputError(
            f"The numbers in {name} are in {listing(signs)}. Convert them to one currency."
        )
    return Column(array, present, notes, marks, unit)


def _check_forms(
    table: Table, name: str, values: dict[str, float | None], unit: str, mark: str
) -> None:
    """Raise a Refusal if the cells could as well be codes, bands, ratios or lists."""
    cells = [cell for cell, value in values.items() if not _is_nan(value)]
    doubtful = [cell for cell in cells if re.fullmatch(r"\d+ ?[-–]", cell)]
    if unit and not any(map(measures.is_plain, cells)):
        doubtful = [cell for cell in cells if measures.split(cell)[1]]
    elif mark == table.reading.separator == "," and not table.reading.decimal:
        lists = [cell for cell in cells if re.fullmatch(r"\d+,\d+", cell)]
        doubtful += lists if lists and "." in _marks_of_others(table, name) else []
    if not doubtful:
        return
    reading, cell = table.reading, doubtful[0]
    numbers, labels = f"Read {name} as numbers", f"Read {name} as a category"
    raise Refusal.with_arguments(
        f"{name} has {quoted(cell)} on {table.place(name, cell)}. That could be the number "
        f"{values[cell]:.4g}, or a label.",
        "How should the column be read?",
        {
            numbers: {"numeric": (*reading.numeric, name)},
            labels: {"categorical": (*reading.categorical, name)},
        },
        labels if len(cells) <= min(MAX_CLASSES, table.row_count / 2) else numbers,
    )


def rough_values(table: Table, name: str) -> Array:
    """A column's numbers, with NaN for anything else. It asks nothing, so no fit may use them."""
    if (quick := plain(table, name)) is not None:
        return quick
    words, codes = table.column(name)
    mark = numerals.evident_mark(words[:200].tolist()) or "."
    values = [numerals.value(measures.split(cell)[0], mark) for cell in words.tolist()]
    return np.array(values, dtype=float)[codes]


def _is_nan(value: float | None) -> bool:
    return value is None or math.isnan(value)


def _without_unit(cells: list[str], counts: NDArray[Any]) -> tuple[list[str], str]:
    """The commonest unit, and the cells without it. One in another unit is no number."""
    if sum(numerals.value(cell, ".") is None for cell in cells[:200]) < min(2, len(cells)):
        return cells, ""
    parts, units = list(map(measures.split, cells)), Counter[str]()
    for (number, unit), count in zip(parts, counts.tolist(), strict=True):
        units[unit] += count * numerals.is_number(number)
    usual, often = units.most_common(1)[0]
    if not usual or (often < units.total() and re.search(r"\d", usual) and ":" not in usual):
        return cells, ""
    return [
        number
        if measures.singular(unit) == measures.singular(usual)
        or number == "0"
        or numerals.is_gap(cell)
        else "in another unit"
        for cell, (number, unit) in zip(cells, parts, strict=True)
    ], usual


def _marks_of_others(table: Table, name: str) -> set[str]:
    """The decimal marks that the table's other columns of numbers show."""
    others = (n for n in table.columns if n != name and kinds.holds(table, n) == kinds.NUMBER)
    return set(filter(None, (numerals.evident_mark(table.sample(each)) for each in others)))


def _decimal_mark(
    table: Table, name: str, cells: list[str], written: list[str], notes: list[str]
) -> str:
    """Declared by the user, or shown by the column, or else by the other columns."""
    separator = table.reading.separator
    if mark := table.reading.decimal or numerals.evident_mark(cells):
        return mark
    doubtful = next(filter(numerals.is_ambiguous, cells), None)
    if doubtful is None or ("." in doubtful and separator in (",", " ", "|")):
        return "."
    if len(marks := _marks_of_others(table, name)) == 1:
        return marks.pop()
    if separator == "\t" and all("." in cell or numerals.is_gap(cell) for cell in cells):
        notes.append(f"In {name}, the point in {quoted(doubtful)} was read as a decimal point.")
        return "."
    cell = written[cells.index(doubtful)]
    raise Refusal.with_arguments(
        f"{name} has {quoted(cell)} on {table.place(name, cell)}, which is ambiguous. The mark in "
        "this number could be a decimal mark or a thousands separator.",
        "Which decimal mark does the table use?",
        {"Decimal point": {"decimal": "."}, "Decimal comma": {"decimal": ","}},
    )
