"""The opening guess at what a table is for, as a person would make it."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.core.checks import MAX_CLASSES, InputError
from regviz.tables import columns, numerals
from regviz.tables.table import Table

# Names of outcomes, the surest first.
OUTCOMES = [
    re.compile(names)
    for names in (
        r"^y$|\b(target|label|outcome|response)\b",
        r"\b(surviv\w+|admit\w*|accepted|pass(ed)?|churn\w*|default\w*|diagnosis|died|dead|deaths?"
        r"|disease|purchased|approved|success\w*|spam|fraud|species|result)\b|^class$",
        r"\b(price|sales|medv|mpg|salary|profit|tip|charges|yield|quality|strength|final)\b",
        r"\b(score|grade|marks?)\b",
    )
]
IDENTIFIER = re.compile(r"\b(id|uuid|code|key|zip|phone|serial|no|nr|number)$|^(row|obs|case|#|)$")
COUNTS, TRIALS = re.compile(r"count|freq|frequency|n"), re.compile(r"total|trials|n|out of")
CODEBOOK = re.compile(
    r"read ?me|code ?book|dictionary|variables?|description|meta\w*|notes|about|info"
)


class Guess(NamedTuple):
    """The arguments of `to_dataset`."""

    target: str
    features: tuple[str, ...]
    counts: str | None = None
    trials: str | None = None


def words(name: str) -> str:
    """ "PassengerId" as "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_codebook(table: Table) -> bool:
    """Whether a sheet describes the data, and does not hold it."""
    names = map(words, (table.reading.sheet or "", *table.columns[:2]))
    wordy = all(columns.holds(table, name) == "category" for name in table.columns[:20])
    return wordy or table.row_count < 2 or any(map(CODEBOOK.fullmatch, names))


def suggest(table: Table) -> Guess:
    """A likely target, up to two likely features, and any column that counts the cases."""
    names = list(dict.fromkeys(table.columns[:50] + table.columns[-50:]))
    variety = {name: count for name in names if (count := _variety(table, name))}
    pool = list(variety) if len(variety) > 1 else names
    target = _target(table, pool, variety)
    counts, trials = _tallies(table, target, pool)

    def merit(name: str) -> tuple[bool, ...]:
        measured = columns.kind(table, name) != "category"
        return measured, not _is_sequence(table, name), variety.get(name, 0) > MAX_CLASSES

    others = [name for name in pool if name not in (target, counts, trials)]
    features: list[str] = []
    for name in sorted(others, key=merit, reverse=True):
        if len(features) == 2 or (features and not all(merit(name)[:2])):
            break
        with suppress(InputError):  # one bad cell must not spoil the first look
            columns.read(table, name)
            features.append(name)
    return Guess(target, tuple(sorted(features, key=names.index) or others[:1]), counts, trials)


def _variety(table: Table, name: str) -> int:
    """How many values a sample has, or 0 for a column that no person would choose."""
    cells = [cell.casefold() for cell in columns.sample(table, name)]
    values, kind = {cell for cell in cells if cell}, columns.kind(table, name)
    empty = sum(
        numerals.is_gap(cell) and (kind != "category" or cell in ("", "na", "nan"))
        for cell in cells
    )
    named = IDENTIFIER.search(words(name)) and len(values) > min(MAX_CLASSES, len(cells) - 1)
    prose = kind == "category" and len(values) > min(MAX_CLASSES, table.row_count - 1)
    useless = kind == "index" or named or prose or 2 * empty > len(cells) or len(values) < 2
    return 0 if useless else len(values)


def _is_sequence(table: Table, name: str) -> bool:
    cells = table.text(name, slice(50))
    return len(cells) > 4 and cells in (
        [str(i + first) for i in range(len(cells))] for first in (0, 1)
    )


def _target(table: Table, pool: list[str], variety: dict[str, int]) -> str:
    fit = [
        name
        for name in pool
        if columns.kind(table, name) != "date" and not _is_sequence(table, name)
    ] or pool
    for outcome in OUTCOMES:
        if named := [name for name in fit if outcome.search(words(name))]:
            return named[-1]
    fit = [name for name in fit if words(name) not in ("freq", "frequency")] or fit
    return (
        fit[0]
        if variety.get(fit[0]) == 2 != variety.get(fit[-1]) and _is_binary(table, fit[0])
        else fit[-1]
    )


def _is_binary(table: Table, name: str) -> bool:
    return {cell.casefold() for cell in columns.sample(table, name)} <= {"0", "1", "yes", "no", ""}


def _tallies(table: Table, target: str, pool: list[str]) -> tuple[str | None, str | None]:
    """The counts and the trials of a small table that lists each kind of case once."""
    if table.row_count > 200 or not 2 < len(table.columns) < 10:
        return None, None
    whole = [name for name in table.columns if all(map(str.isdecimal, table.text(name)))]
    for name in whole:
        rest = [table.text(each) for each in table.columns if each not in (name, target)]
        kinds = set(zip(*rest, strict=True))
        if name == target or not set(pool) - {name, target}:
            continue
        if TRIALS.fullmatch(words(name)) and target in whole and len(kinds) == table.row_count:
            wins, cases = (np.array(table.text(each), float) for each in (target, name))
            if (wins <= cases).all() and wins.max() > 1:
                return None, name
        if (
            COUNTS.fullmatch(words(name))
            and len(kinds) * len(table.column(target).words) == table.row_count
        ):
            return name, None
    return None, None


def suggest_model(table: Table, target: str, trials: str | None = None) -> str:
    """Classes for text, for two values, and for a few small whole numbers that recur."""
    if trials:
        return "logistic"
    with suppress(InputError):  # `to_dataset` says what is wrong
        column = columns.read(table, target)
        values = set(column.values[column.present].tolist())
        if len(values) == 2 and (table.row_count > 2 or not column.numeric):
            return "logistic"
        if columns.kind(table, target) == "category" or (
            values <= set(range(6)) and 2 < len(values) <= table.row_count / 3
        ):
            return "softmax"
    return "linear"
