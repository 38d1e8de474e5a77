"""Find the rows that summarise other rows, such as totals and means.

A row is left out only if its label names a statistic and its numbers are that statistic. If just
one of the two suggests a summary, the user is asked. Numbers alone count only for a row that
stands apart: the first, the last, or one whose label is unlike the other rows' labels.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np

from regviz.core.arrays import Array, Indices
from regviz.core.columns import kinds, quantities
from regviz.core.columns.table import Table

MOST_COLUMNS = 8  # of numbers, and of labels, that are compared
MOST_SUMMARIES = 5000  # rows with one word. More than that make an ordinary label.
RARE_CHANCE = 1e-4  # that an ordinary row matches a mean, below which the user is asked

Statistic = Callable[[Array], list[float]]  # the values that a summary of one column may have
STATISTICS: dict[str, Statistic] = {
    "total": lambda x: [x.sum(), x.mean()],  # a row of totals gives the mean of a rate
    "mean": lambda x: [x.mean()],
    "spread": lambda x: [
        each
        for variance in (x.var(), x.var() * len(x) / max(len(x) - 1, 1))
        for each in (variance, variance**0.5, (variance / len(x)) ** 0.5)
    ],
    "order": lambda x: [*np.quantile(x, [0, 0.25, 0.5, 0.75, 1]), np.ptp(x), len(x)],
}
CLEAR_WORDS = {
    "total": "(?:sub|grand)?[- ]?total(?:s|e|t|es)?|sums?|overall|all|totaal|summ[ae]|somme"
    "|suma|soma|(?:ins)?gesamt(?:summe|ergebnis)?|(?:zwischen|teil)(?:summe|ergebnis)|razem|celkem"
    "|toplam|итого?|всего|сумма|[合总總総小][计計]|[합총소]계",
    "mean": "means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|média"
    "|среднее|平均值?|평균",
    "spread": r"standard (?:deviation|error)|st(?:d|\.)? ?dev|std|variance",
    "order": "median|minimum|maximum",
}
# These are also names and codes, so they count only next to another summary.
SHORT_WORDS = {
    "mean": "media",
    "spread": r"s\.?[de]|sem|var",
    "order": "n|count|min|max|range|q[13]|[257][05]%",
}


def _pattern(words: dict[str, str]) -> re.Pattern[str]:
    choices = "|".join(f"(?P<{statistic}>{each})" for statistic, each in words.items())
    return re.compile(f"(?<![a-zа-я])(?:{choices})(?![a-zа-я])", re.IGNORECASE)


CLEAR, SHORT = _pattern(CLEAR_WORDS), _pattern(SHORT_WORDS)


@dataclass(frozen=True)
class Label:
    """A cell that holds the name of a statistic."""

    statistic: str
    word: str
    whole: bool  # the cell holds nothing else
    unique: bool  # no other row has the same cell


@dataclass(frozen=True)
class Found:
    """Rows, by their places in the table."""

    sure: list[int]
    by_label: list[int]  # their numbers do not bear the label out
    by_numbers: list[int]  # no label names them as summaries


def find(table: Table) -> Found:
    """The rows that are summaries, and those that may be."""
    names = list(dict.fromkeys(table.columns[:30] + table.columns[-10:]))
    numeric = [name for name in names if kinds.holds(table, name) == kinds.NUMBER]
    if not numeric or table.row_count < 3:
        return Found([], [], [])
    worded = list(dict.fromkeys([names[0], *(name for name in names if name not in numeric)]))
    some = dict.fromkeys(numeric[: MOST_COLUMNS // 2] + numeric[-MOST_COLUMNS // 2 :])
    values = np.array([quantities.rough_values(table, name) for name in some])
    values[~(np.abs(values) < 1e100)] = np.nan
    labels = _summary_labels(table, worded[:MOST_COLUMNS])
    sure, doubtful = _check_labels(values, labels)
    if len(sure + doubtful) < len(labels):  # again, with the other rows counted as data
        sure, doubtful = _check_labels(values, {row: labels[row] for row in sure + doubtful})
    rest = np.delete(np.arange(table.row_count), sure + doubtful)
    for rows in _rows_apart(table, worded[:3], rest):
        groups = _Groups(values, [*sure, *doubtful, *rows])
        if 2 * sum(any(map(groups.is_unlikely_match, groups.of(row))) for row in rows) > len(rows):
            return Found(sure, doubtful, sorted(rows))
    return Found(sure, doubtful, [])


def _summary_labels(table: Table, names: list[str]) -> dict[int, Label]:
    """The rows that have the name of a statistic in one of these columns."""
    labels: dict[int, Label] = {}
    for name in reversed(names):
        words, codes = table.column(name)
        counts, clear, short = np.bincount(codes), dict[int, Label](), dict[int, Label]()
        for code in np.flatnonzero(np.strings.strip(words, "-.,0123456789") != ""):
            cell = str(words[code]).strip(" :.*()")
            if (found := CLEAR.search(cell) or SHORT.fullmatch(cell)) and counts[
                code
            ] <= MOST_SUMMARIES:
                whole = found.re is CLEAR and found[0] == cell
                label = Label(str(found.lastgroup), found[0].casefold(), whole, counts[code] == 1)
                rows = np.flatnonzero(codes == code).tolist()
                (clear if found.re is CLEAR else short).update(dict.fromkeys(rows, label))
            if len(clear) > MOST_SUMMARIES:
                clear = {}
                break
        for run in _runs([*clear, *short]):
            if clear.keys() & run:
                labels |= {row: clear.get(row) or short[row] for row in run}
    return labels


def _runs(rows: Collection[int]) -> list[list[int]]:
    """The rows, in lists of neighbours."""
    ordered = np.sort(list(rows))
    return [run.tolist() for run in np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)]


def _check_labels(values: Array, labels: dict[int, Label]) -> tuple[list[int], list[int]]:
    """The rows whose numbers agree with their labels, and those that are to be asked about.

    A word whose rows mostly disagree is an ordinary label, such as "average" beside "good".
    """
    groups, by_word = _Groups(values, labels), defaultdict[str, list[int]](list)
    for row, label in labels.items():
        by_word[label.word].append(row)
    at_an_end = {row for run in _runs(labels) if {0, values.shape[1] - 1} & {*run} for row in run}
    sure, doubtful = list[int](), list[int]()
    for rows in by_word.values():
        statistic = STATISTICS[labels[rows[0]].statistic]
        agreeing = {
            row for row in rows if any(groups.agrees(each, statistic) for each in groups.of(row))
        }
        if 2 * len(agreeing) > len(rows):
            sure += agreeing
            doubtful += set(rows) - agreeing
        else:
            doubtful += [
                r for r in rows if labels[r].unique and (labels[r].whole or r in at_an_end)
            ]
    return sorted(sure), sorted(doubtful)


def _rows_apart(table: Table, names: list[str], rest: Indices) -> Iterator[list[int]]:
    """Sets of rows that stand apart from the `rest`, by their labels or by their places."""
    for name in names:
        words, codes = table.column(name)
        codes = codes[rest]
        for odd in ((words == "")[codes], (np.bincount(codes) == 1)[codes]):
            if 0 < odd.sum() <= min(0.4 * len(rest), 200):
                yield rest[odd].tolist()
    if len(rest) > 3:
        yield from (rest[-2:].tolist(), rest[-1:].tolist(), rest[:1].tolist())


Comparison = tuple[Array, Array]  # a row's numbers, and `(columns, rows)` that it may summarise


class _Groups:
    """A table's numbers, parted into groups of data by the rows that may be summaries."""

    def __init__(self, values: Array, summaries: Collection[int]) -> None:
        is_data = np.ones(values.shape[1], dtype=bool)
        is_data[list(summaries)] = False
        self.values, self.data = values, values[:, is_data]
        self.data_before = np.cumsum(is_data)  # for each summary, the rows of data above it
        self.edges = np.unique([0, *self.data_before[~is_data], is_data.sum()])

    def of(self, row: int) -> Iterator[Comparison]:
        """The row with the group above it, the group below it and, at either end, all the data."""
        edges, place = self.edges, int(np.searchsorted(self.edges, self.data_before[row]))
        spans = [edges[max(place - 1, 0) : place + 1], edges[place : place + 2]]
        if len(edges) == 3 or place in (0, len(edges) - 1):
            spans.append(edges)
        for start, end in dict.fromkeys((span[0], span[-1]) for span in spans):
            if end - start > 1:
                yield self.values[:, row], self.data[:, start:end]

    @staticmethod
    def agrees(comparison: Comparison, statistic: Statistic) -> bool:
        """Whether the row has this statistic in more columns than it has not."""
        matches = [_matches(value, column, statistic) for value, column in _columns(comparison)]
        return 2 * sum(matches) > len(matches)

    @staticmethod
    def is_unlikely_match(comparison: Comparison) -> bool:
        """Whether the row has the group's sums, means or spreads, as few ordinary rows would."""
        columns = list(_columns(comparison))
        sums = [
            abs(value - column.sum()) <= _last_digit(value) / 2
            and abs(value) > 1.5 * np.abs(column).max()
            and np.count_nonzero(column) > 2
            for value, column in columns
        ]
        if 2 * sum(sums) >= len(sums) > 0 and (sum(sums) > 1 or len(sums) == 1):
            return True
        chances = (
            _last_digit(value) / np.ptp(column) for value, column in columns if np.ptp(column)
        )
        return math.prod(min(1.0, 4 * float(each)) for each in chances) < RARE_CHANCE and any(
            all(_matches(value, column, STATISTICS[key]) for value, column in columns)
            for key in ("mean", "spread")
        )


def _columns(comparison: Comparison) -> Iterator[tuple[float, Array]]:
    """Each of the row's numbers with its column. One that just repeats a constant says nothing."""
    for value, column in zip(*comparison, strict=True):
        if not np.isnan(value) and ((filled := column[~np.isnan(column)]) != value).any():
            yield float(value), filled


def _matches(value: float, column: Array, statistic: Statistic) -> bool:
    """Whether the value is the statistic, as far as its digits are written."""
    reach, total = 0.5001 * _last_digit(value), column.sum()
    if statistic is STATISTICS["total"] and abs(value) > np.abs(column).max():
        # The terms of a sum may have been rounded too.
        return bool(
            abs(value - total)
            <= max(reach, min(2 * reach * len(column) ** 0.5, 0.002 * abs(total)))
        )
    return any(abs(value - each) <= reach for each in statistic(column))


def _last_digit(value: float) -> float:
    """The worth of a number's last digit, such as 0.01 for 2.75."""
    decimals = next((count for count in range(8) if round(value, count) == value), None)
    return max(0 if decimals is None else 10.0**-decimals, 1e-9 * abs(value))
