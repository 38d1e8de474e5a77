"""The strength of the evidence that a row is a summary of other rows.

Evidence is counted in bits: a match that an ordinary row would make once in 2ᵏ times gives k.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core.arrays import Array, Mask
from regviz.core.columns import kinds, measures, numerals, quantities
from regviz.core.columns.table import Table
from regviz.core.lazy import lazy

FAR = 4.0  # for a sum that is twice its largest term or more
MISMATCH = -4.0  # for a number that is not the summary that the rest of its row is
MOST_CELLS = 400_000  # that are looked at, unless that is under four columns


@dataclass(frozen=True)
class Numbers:
    """A table's columns of numbers, `(rows, columns)`, and what a match of each cell is worth."""

    values: Array  # NaN for no number
    filled: Mask
    last_digit: Array  # the worth of each cell's last digit, such as 0.01
    bits: Array
    foreseen: Mask  # it carries on a series such as 10, 20, 30 or 1, 2, 4, so it is worth nothing
    unusual: Mask  # for each row

    @classmethod
    def of(cls, table: Table) -> "Numbers | None":
        """None if there are too few for a summary."""
        some = list(dict.fromkeys(table.columns[:50] + table.columns[-50:]))
        names = [name for name in some if kinds.holds(table, name) == kinds.NUMBER]
        if not names or table.row_count < 4:
            return None
        count = min(len(names), max(4, MOST_CELLS // table.row_count))
        chosen = [names[j] for j in np.linspace(0, len(names) - 1, count).round().astype(int)]
        values = np.column_stack([_numbers(table, name) for name in chosen])
        values[~(np.abs(values) < 1e100)] = np.nan
        filled, last_digit = ~np.isnan(values), np.maximum(np.abs(values) * 1e-9, 1e-300)
        for decimals in range(7, -1, -1):
            exact = np.round(values, decimals) == values
            last_digit[exact] = np.maximum(10.0**-decimals, np.abs(values[exact]) * 1e-12)
        unusual = _rare(~filled).any(axis=1) | _rare(last_digit < _usual(last_digit)).any(axis=1)
        for name in [name for name in some if name not in names][:4]:
            unusual |= _unusual_labels(table, name)
        bits = np.zeros(values.shape)
        for j, rows in enumerate(filled.T):
            bits[rows, j] = _surprise(values[rows, j], last_digit[rows, j])
        return cls(values, filled, last_digit, bits, _in_series(values), np.asarray(unusual))

    @lazy
    def stands_out(self) -> bool:
        """Whether any row is odd enough to be the summary of a thousand others."""
        sizes = np.nan_to_num(np.abs(self.values))
        usual = np.quantile(sizes, 0.99, axis=0)
        return bool(self.unusual.any() or (sizes.max(axis=0) > 4 * usual).any())

    def matches(self, rows: Any, summary: Array) -> Mask:
        """Where these rows' cells are the summary, as far as they are written."""
        return np.asarray(np.abs(self.values[rows] - summary) <= 0.5001 * self.last_digit[rows])

    def evidence(self, rows: Any, matched: Mask, far: Any = False, telling: Any = True) -> Array:
        """The bits of each row, or −∞ where too little of it matches.

        Columns go together, so all but the best count for half.
        """
        bits = np.where(matched & telling & ~self.foreseen[rows], self.bits[rows] + FAR * far, 0)
        mismatches = (self.filled[rows] & ~matched).sum(axis=-1)
        total = (bits.max(axis=-1) + bits.sum(axis=-1)) / 2 + MISMATCH * mismatches
        enough = (mismatches == 0) | ((mismatches <= matched.sum(axis=-1)) & (total >= 5))
        return np.where(enough, total, -np.inf)

    def as_total(self, rows: Any, sums: Array, counts: Any, largest: Array) -> tuple[Array, Mask]:
        """The bits for rows of sums or means, and whether each has a sum beyond all its terms."""
        values = self.values[rows]
        far = np.clip(np.nan_to_num(np.abs(values) / largest) - 1, 0, 1)
        # The terms of a sum may have been rounded too.
        drift = np.minimum(np.sqrt(counts) * self.last_digit[rows], 0.01 * np.abs(values))
        summed = self.matches(rows, sums) | ((far == 1) & (np.abs(values - sums) <= drift))
        matched = summed | self.matches(rows, sums / counts)
        telling = np.abs(values) != largest  # a value that only repeats is its own mean
        bits = self.evidence(rows, matched, far * summed, telling | (np.asarray(counts) == 1))
        return bits, (far * summed > 0).any(axis=-1)


def _numbers(table: Table, name: str) -> Array:
    if (plain := quantities.plain(table, name)) is not None:
        return plain
    words, codes = table.column(name)
    mark = table.reading.decimal or numerals.evident_mark(words[:200].tolist()) or "."
    values = [
        numerals.value(measures.split(cell)[0], mark) if value is None else value
        for cell in words.tolist()
        for value in [numerals.value(cell, mark)]
    ]
    return np.array(values, dtype=float)[codes]


def _usual(last_digit: Array) -> Array:
    """For each column, a last digit that at most a quarter of its cells are finer than."""
    ordered = np.sort(np.nan_to_num(last_digit, nan=np.inf), axis=0)
    return np.asarray(np.where((usual := ordered[len(ordered) // 4]) < 1e-7, 0, usual))


def _in_series(values: Array) -> Mask:
    """Whether each cell is one of four in a row with equal steps, or with equal large ratios."""
    with np.errstate(all="ignore"):
        steps, growth = np.diff(values, axis=0), np.log(np.abs(values[1:] / values[:-1]))
        even = np.isclose(steps[1:], steps[:-1], rtol=1e-6, atol=0) & (steps[1:] != 0)
        even |= (np.abs(np.diff(growth, axis=0)) < 0.3) & (np.abs(growth[1:]) > 0.4)
    fours, found = even[1:] & even[:-1], np.zeros(values.shape, dtype=bool)
    for place in range(4):
        found[place : place + len(fours)] |= fours
    return found


def _rare(mask: Mask) -> Mask:
    return np.asarray(mask & (mask.mean(axis=0) <= 0.4))


def _unusual_labels(table: Table, name: str) -> Mask:
    """Empty among filled, single among recurring, or with no digit among codes or dates."""
    words, codes = table.column(name)
    single = (np.bincount(codes) == 1)[codes]
    digitless = np.array([not re.search(r"\d", word) for word in words.tolist()])[codes]
    recurring = len(words) - single.sum() <= (~single).sum() / 2 and single.mean() <= 0.5
    return np.asarray(_rare((words == "")[codes]) | _rare(digitless) | (single & recurring))


def _surprise(values: Array, last_digit: Array) -> Array:
    """How unlikely each value of a column is to match by chance, in bits."""
    if len(values) < 3:
        return np.zeros(len(values))
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    distances, finest = np.abs(values - np.median(values)), last_digit.min()
    step = finest  # between the values that the column can take, as 10 is for 20, 30 and 50
    if np.abs(values).max() < 1e15 * finest:
        step *= max(1, np.gcd.reduce(np.round(values / finest).astype(np.int64)))
    spread = np.maximum(3 * np.median(distances), distances)
    bits = np.log2(np.maximum(spread / np.maximum(last_digit, step), 1))
    repeats = counts[places] - 1
    most = np.where(repeats, np.log2(len(values) / np.maximum(repeats, 1)), 20)
    return np.asarray(np.minimum(bits, most))
