"""Read one column of a table, as numbers or as labels."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import MAX_CLASSES, InputError, listing
from regviz.tables import numerals
from regviz.tables.table import Table, quoted, tidy
from regviz.tables.writing import unguarded

SAMPLE = 200
NO_LABEL = frozenset(("", "n/a", "N/A", "nan", "NaN", "<NA>", "?"))
# Missing to R and to databases, but also North America, or a kind of mutant.
DOUBTFUL = frozenset(("NA", "NULL", "null"))
LONGEST_LABEL = 200


@dataclass(frozen=True)
class Column:
    """Floats or labels, and the rows in which there is one."""

    values: NDArray[Any]
    present: NDArray[np.bool_]
    notes: list[str] = field(default_factory=list)

    @property
    def numeric(self) -> bool:
        """Whether the values are numbers."""
        return self.values.dtype.kind == "f"


def read(table: Table, name: str) -> Column:
    """The column, as what most of its cells are."""
    return (_numbers if holds_numbers(table, name) else _labels)(table, name)


def sample(table: Table, name: str) -> list[str]:
    """Some cells from all along a column."""
    return table.text(name, slice(None, None, 1 + table.row_count // SAMPLE))


def holds_numbers(table: Table, name: str) -> bool:
    """Whether the column holds numbers, and is not a few labels such as 1, 2 and 3+."""
    counts = Counter(cell for cell in sample(table, name) if not numerals.is_gap(cell))
    if not counts:
        counts = Counter([cell for cell in table.text(name) if not numerals.is_gap(cell)][:SAMPLE])
    words = [count for cell, count in counts.items() if not numerals.is_number(cell)]
    if words and len(counts) <= MAX_CLASSES and min(words) > 1 and min(counts.values()) > 1:
        return False
    return 2 * sum(words) < counts.total()


def _numbers(table: Table, name: str) -> Column:
    cells, notes = table.text(name), list[str]()
    mark = _decimal_mark(table, name, cells, notes)
    values = [numerals.value(cell, mark) for cell in cells]
    if None in values:
        row = values.index(None)
        raise InputError(
            f"{name} holds numbers, but line {table.lines[row]:,} has {quoted(cells[row])}. "
            "Correct that cell, or empty it to leave the row out."
        )
    array = np.array(values, dtype=float)
    present = np.isfinite(array)
    if 0 < (percents := "".join(cells).count("%")) < np.count_nonzero(array[present]):
        raise InputError(
            f"Only {percents:,} of the numbers in {name} have a % sign. Write them all alike."
        )
    return Column(array, present, notes)


def _decimal_mark(table: Table, name: str, cells: list[str], notes: list[str]) -> str:
    """Declared by the user, or shown by the column, or else by the other columns."""
    if mark := table.decimal or numerals.evident_mark(cells):
        return mark
    row = next((row for row, cell in enumerate(cells) if numerals.is_ambiguous(cell)), None)
    if row is None or ("." in cells[row] and table.delimiter == ","):
        return "."
    others = (other for other in table.columns if other != name and holds_numbers(table, other))
    if (
        len(marks := {numerals.evident_mark(sample(table, other)) for other in others} - {None})
        == 1
    ):
        return marks.pop() or "."
    if table.delimiter == "\t" and all("." in cell or numerals.is_gap(cell) for cell in cells):
        notes.append(f"In {name}, the point of {quoted(cells[row])} was read as a decimal mark.")
        return "."
    raise InputError(
        f"{name} has {quoted(cells[row])} on line {table.lines[row]:,}, which is ambiguous: its "
        "mark could be for decimals or for thousands. Say which is the decimal mark (in Python, "
        'decimal="." or ",").'
    )


def _labels(table: Table, name: str) -> Column:
    cells, notes = table.text(name), []
    tidied = {cell: tidy(unguarded(cell)) for cell in set(cells)}
    counts = Counter(tidied[cell] for cell in cells)
    missing = {label for label in counts if label in NO_LABEL or numerals.ERROR.fullmatch(label)}
    for label in sorted(DOUBTFUL & counts.keys()):
        if any(re.fullmatch("[A-Z]{2}", other) and other not in ("NA", "NO") for other in counts):
            continue  # one code among others, such as EU and AS
        if any(
            label in table.text(other) for other in table.columns if holds_numbers(table, other)
        ):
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
            f"In {name}, letter case was ignored: "
            f"{listing((f'{label} is {spelling[label]}' for label in merged), 4)}."
        )
    values = np.array([spelling.get(tidied[cell], "") for cell in cells], dtype=object)
    return Column(values, values != "", notes)


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's commonest spelling, unless letter case is all that tells the labels apart."""
    usual = {label.casefold(): label for label, _ in reversed(counts.most_common())}
    if len(usual) == len(counts) or (
        len(usual) == 1 and len(counts) > 1 and max(map(len, counts)) <= 2
    ):
        return {label: label for label in counts}  # such as the genotypes AA, Aa and aa
    if sorted(usual.values()) != sorted(usual.values(), key=str.casefold):
        usual = {key: label.lower() for key, label in usual.items()}  # "Yes" sorts before "no"
    return {label: usual[label.casefold()] for label in counts}
