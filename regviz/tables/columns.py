"""Read one column of a table, as numbers, dates or labels."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import MAX_CLASSES, InputError, listing
from regviz.tables import dates, numerals
from regviz.tables.table import Table, quoted, tidy
from regviz.tables.writing import unguarded

SAMPLE = 200
NO_LABEL = frozenset(("", "n/a", "N/A", "nan", "NaN", "<NA>", "?"))
# Missing to R and to databases, but also North America, or a kind of mutant.
DOUBTFUL = frozenset(("NA", "NULL", "null"))
LONGEST_LABEL = 200
SAVED_INDEX = re.compile(r"unnamed: \d+(\.\d+)?|index|level_0|row\.?names|\.\.\.1", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """Floats, dates or labels, and the rows in which there is one."""

    values: NDArray[Any]
    present: NDArray[np.bool_]
    notes: list[str] = field(default_factory=list)

    @property
    def numeric(self) -> bool:
        """Whether the values are numbers."""
        return self.values.dtype.kind == "f"


def read(table: Table, name: str) -> Column:
    """The column, as its kind. A category of numbers stays numbers, which sort by value."""
    declared, content = dict(table.reading.kinds).get(name), holds(table, name)
    if declared == "category":
        with suppress(InputError):
            if content == "number":
                return _numbers(table, name)
        return _labels(table, name)
    reader = {"number": _numbers, "date": _dates, "category": _labels}
    return reader[declared if declared in reader else content](table, name)


def kind(table: Table, name: str) -> str:
    """One of KINDS: as the user says, or as most of the cells are."""
    if declared := dict(table.reading.kinds).get(name):
        return declared
    content, cells = holds(table, name), sample(table, name)
    if len(table.columns) > 2 and (
        SAVED_INDEX.fullmatch(name) or name in table.unnamed[:1] == table.columns[:1]
    ):
        whole, distinct = all(map(str.isdigit, cells)), len(set(cells)) == len(cells)
        if (whole and (distinct or name.casefold() != "index")) or (
            distinct and content != "number"
        ):
            return "index"
    return content


def sample(table: Table, name: str) -> list[str]:
    """Some cells from all along a column."""
    return table.text(name, slice(None, None, 1 + table.row_count // SAMPLE))


def holds(table: Table, name: str) -> str:
    """Numbers, dates, or else categories, as a few labels such as 1, 2 and 3+ are."""
    counts = Counter(cell for cell in sample(table, name) if not numerals.is_gap(cell))
    if not counts:
        cells = table.column(name).words.tolist()
        counts = Counter([cell for cell in cells if not numerals.is_gap(cell)][:SAMPLE])
    others = {cell: count for cell, count in counts.items() if numerals.value(cell, ".") is None}
    if 2 * sum(count for cell, count in others.items() if dates.is_date(cell)) > counts.total():
        return "date"
    if others and len(counts) <= MAX_CLASSES and min(counts.values()) > 1:
        return "category"
    return "number" if 2 * sum(others.values()) < counts.total() else "category"


def _numbers(table: Table, name: str) -> Column:
    notes, (words, codes) = list[str](), table.column(name)
    cells = words.tolist()
    if (
        table.reading.decimal != ","
        and table.reading.separator == ","
        and "_" not in "".join(cells)
    ):
        with suppress(ValueError):  # most columns, at a tenth of the cost
            plain = np.array([float(cell or "nan") for cell in cells])[codes]
            return Column(plain, np.isfinite(plain))
    mark = _decimal_mark(table, name, cells, notes)
    values = [numerals.value(cell, mark) for cell in cells]
    if None in values:
        raise _misfit(table, name, "numbers", cells[values.index(None)])
    array = np.array(values, dtype=float)[codes]
    present, percents = np.isfinite(array), np.array(["%" in cell for cell in cells])[codes].sum()
    if 0 < percents < np.count_nonzero(array[present]):
        raise InputError(
            f"Only {percents:,} of the numbers in {name} have a % sign. Write them all alike."
        )
    return Column(array, present, notes)


def _dates(table: Table, name: str) -> Column:
    distinct, codes = table.column(name)
    cells, order = distinct.tolist(), table.reading.dayfirst
    if isinstance(first := dates.day_first(cells) if order is None else order, str):
        raise InputError(
            f"{name} has {quoted(first)} on line {_line(table, name, first):,}, which is "
            "ambiguous: "
            "the day or the month could be first. Say which (in Python, dayfirst=True or False)."
        )
    values = dates.parsed(cells, first)
    for cell in distinct[np.isnat(values)]:
        if not numerals.is_gap(cell):
            raise _misfit(table, name, "dates", cell)
    return Column(values[codes], ~np.isnat(values[codes]))


def _line(table: Table, name: str, cell: str) -> int:
    return int(table.lines[table.text(name).index(cell)])


def _misfit(table: Table, name: str, content: str, cell: str) -> InputError:
    return InputError(
        f"{name} holds {content}, but line {_line(table, name, cell):,} has {quoted(cell)}. "
        "Correct that cell, or empty it to leave the row out."
    )


def _decimal_mark(table: Table, name: str, cells: list[str], notes: list[str]) -> str:
    """Declared by the user, or shown by the column, or else by the other columns."""
    separator = table.reading.separator
    if mark := table.reading.decimal or numerals.evident_mark(cells):
        return mark
    doubtful = next(filter(numerals.is_ambiguous, cells), None)
    if doubtful is None or ("." in doubtful and separator in (",", " ", "|")):
        return "."
    others = (each for each in table.columns if each != name and holds(table, each) == "number")
    if (
        len(marks := {numerals.evident_mark(sample(table, other)) for other in others} - {None})
        == 1
    ):
        return marks.pop() or "."
    if separator == "\t" and all("." in cell or numerals.is_gap(cell) for cell in cells):
        notes.append(f"In {name}, the point of {quoted(doubtful)} was read as a decimal mark.")
        return "."
    raise InputError(
        f"{name} has {quoted(doubtful)} on line {_line(table, name, doubtful):,}, which is "
        "ambiguous: its "
        "mark could be for decimals or for thousands. Say which is the decimal mark (in Python, "
        'decimal="." or ",").'
    )


def _labels(table: Table, name: str) -> Column:
    (words, codes), notes, counts = table.column(name), [], Counter[str]()
    tidied = [tidy(unguarded(cell)) for cell in words.tolist()]
    for label, count in zip(tidied, np.bincount(codes).tolist(), strict=True):
        counts[label] += count
    missing = {label for label in counts if label in NO_LABEL or numerals.ERROR.fullmatch(label)}
    for label in sorted(DOUBTFUL & counts.keys()):
        if any(re.fullmatch("[A-Z]{2}", other) and other not in ("NA", "NO") for other in counts):
            continue  # one code among others, such as EU and AS
        using = (other for other in table.columns if label in table.column(other).words)
        if any(holds(table, other) == "number" for other in using):
            missing.add(label)  # this file writes its gaps so
        else:
            notes.append(
                f"In {name}, “{label}” was read as a label. If it means missing, empty those cells."
            )
    for label in missing:
        del counts[label]
    if long := next((label for label in counts if len(label) > LONGEST_LABEL), None):
        raise InputError(
            f"{name} holds long text, such as {quoted(long)}. The limit for a label is "
            f"{LONGEST_LABEL} characters: choose another column."
        )
    spelling = _spellings(counts)
    if merged := sorted(label for label in counts if spelling[label] != label):
        notes.append(
            f"In {name}, spellings that differ only in letter case, width or a full stop were "
            "merged: "
            f"{listing((f'{label} is {spelling[label]}' for label in merged), 4)}."
        )
    values = np.array([spelling.get(label, "") for label in tidied], dtype=object)[codes]
    return Column(values, values != "", notes)


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's commonest spelling, unless letter case is all that tells the labels apart."""
    usual = {_plainest(label): label for label, _ in reversed(counts.most_common())}
    genotypes = len(usual) == 1 and all(len(label) <= 2 and label.isalpha() for label in counts)
    if len(usual) == len(counts) or genotypes:  # such as AA, Aa and aa
        return {label: label for label in counts}
    if sorted(usual.values()) != sorted(usual.values(), key=str.casefold):
        usual = {key: label.lower() for key, label in usual.items()}  # "Yes" sorts before "no"
    return {label: usual[_plainest(label)] for label in counts}


def _plainest(label: str) -> str:
    plain = "".join(
        c for c in unicodedata.normalize("NFKC", label) if unicodedata.category(c) != "Cf"
    )
    return plain.casefold().rstrip(".。 ") or label
