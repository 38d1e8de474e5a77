"""The opening guess at what a table is for, as a person would make it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.core.checks import MAX_CLASSES, InputError
from regviz.core.columns import kinds, numerals, reader
from regviz.core.columns.table import Table
from regviz.tables import frequencies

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
SAVED_INDEX = re.compile(r"unnamed: \d+(\.\d+)?|index|level_0|row\.?names|\.\.\.1", re.IGNORECASE)
CODEBOOK = re.compile(
    r"read ?me|code ?book|dictionary|variables?|description|meta\w*|notes|about|info"
)


class Guess(NamedTuple):
    """The first arguments of `to_dataset`."""

    target: str
    features: tuple[str, ...]


def words(name: str) -> str:
    """ "PassengerId" as "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_codebook(table: Table) -> bool:
    """Whether a sheet describes the data, and does not hold it."""
    names = map(words, (table.reading.sheet or "", *table.columns[:2]))
    wordy = all(kinds.holds(table, name) == kinds.CATEGORY for name in table.columns[:20])
    return wordy or table.row_count < 2 or any(map(CODEBOOK.fullmatch, names))


def is_saved_index(table: Table, name: str) -> bool:
    """Whether a column holds the row labels that pandas or R saved."""
    first_unnamed = name in table.unnamed[:1] == table.columns[:1]
    is_declared = name in (*table.reading.categorical, *table.reading.numeric)
    if is_declared or len(table.columns) < 3 or not (SAVED_INDEX.fullmatch(name) or first_unnamed):
        return False
    cells = table.sample(name)
    whole, distinct = all(map(str.isdigit, cells)), len(set(cells)) == len(cells)
    return (whole and (distinct or name.casefold() != "index")) or (
        distinct and kinds.holds(table, name) != kinds.NUMBER
    )


def suggest(table: Table) -> Guess:
    """A likely target, and up to two likely features."""
    names = list(dict.fromkeys(table.columns[:50] + table.columns[-50:]))
    variety = {name: count for name in names if (count := _variety(table, name))}
    pool = list(variety) if len(variety) > 1 else names
    target = _target(table, pool, variety)
    counted = frequencies.counted_factors(table).items()
    counts = [n for n, factors in counted if target in factors and set(pool) <= {n, *factors}]
    others = [n for n in pool if n not in (target, *counts[-1:]) and not _is_named_key(table, n)]
    others = [name for name in others if not _is_serial_key(table, name, target)] or others

    def merit(name: str) -> tuple[bool, ...]:
        measured = kinds.kind(table, name) != kinds.CATEGORY
        return name in variety, measured, variety.get(name, 0) > MAX_CLASSES

    features: list[str] = []
    for name in sorted(others, key=merit, reverse=True):
        if len(features) == 2 or (features and merit(name)[:2] < merit(features[0])[:2]):
            break
        if features and not (counts or all(merit(name)[:2])):
            break
        with suppress(InputError):  # one bad cell must not spoil the first look
            if all(mark.otherwise != "stray" for mark in reader.read(table, name).marks):
                features.append(name)
    if not any(
        merit(name)[1] for name in features
    ):  # ask about numbers, sooner than pass them over
        features = [name for name in others if all(merit(name)[:2])][:1] or features
    return Guess(target, tuple(sorted(features, key=names.index) or others[:1]))


def _variety(table: Table, name: str) -> int:
    """How many values a sample has, or 0 for a column that no person would choose."""
    cells = [cell.casefold() for cell in table.sample(name)]
    values, labels = {cell for cell in cells if cell}, kinds.kind(table, name) == kinds.CATEGORY
    empty = sum(map(numerals.is_gap if labels else numerals.may_be_gap, cells))
    prose = labels and len(values) > min(MAX_CLASSES, table.row_count - 1)
    useless = _is_named_key(table, name) or prose or 2 * empty > len(cells) or len(values) < 2
    return 0 if useless else len(values)


def _is_named_key(table: Table, name: str) -> bool:
    cells = table.sample(name)
    many = len(set(cells)) > min(MAX_CLASSES, len(cells) - 1)
    return is_saved_index(table, name) or (many and bool(IDENTIFIER.search(words(name))))


def _is_sequence(table: Table, name: str) -> bool:
    """Whether a column counts up in ones, perhaps with a few numbers left out."""
    cells = table.text(name, slice(200))
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = np.diff(list(map(int, cells)))
    return bool((steps > 0).all() and (steps == 1).mean() > 0.7)


def _is_serial_key(table: Table, name: str, target: str) -> bool:
    """Whether whole numbers only tell the rows apart: they say nothing of the target, or all."""
    cells = table.sample(name)
    if not all(map(str.isdecimal, cells)) or len(set(cells)) < len(cells) or len(cells) < 5:
        return False
    lengths, numbers = set(map(len, cells)), np.array(cells, dtype=float)
    shuffled = np.ptp(numbers) == table.row_count - 1
    long = len(lengths) == 1 and min(lengths) > 4 and kinds.holds(table, name) == kinds.NUMBER
    if not (long or shuffled or _is_sequence(table, name)):
        return False
    labels = np.array(table.sample(target))[np.argsort(numbers)]
    classes, places = np.unique(labels, return_inverse=True)
    if len(classes) <= min(MAX_CLASSES, len(labels) // 3):
        sorted_by_class = np.count_nonzero(np.diff(places)) == len(classes) - 1
        outcomes = np.eye(len(classes))[places].T
        if sorted_by_class and len(labels) > 20:
            return True
    else:
        values = np.array([numerals.value(cell, ".") for cell in labels.tolist()], dtype=float)
        outcomes = np.argsort(np.argsort(values[np.isfinite(values)]))[None].astype(float)
    if (count := outcomes.shape[1]) < 5 or len(classes) < 2:
        return True
    # A trend or a bend that chance would give less than once in a hundred times shows a real one.
    curves = np.linalg.qr(np.vander(np.linspace(-1, 1, count), 3, increasing=True))[0][:, 1:]
    explained = ((outcomes @ curves) ** 2).sum(axis=1) / (count * outcomes.var(axis=1))
    return bool(max(0.0, 1 - explained.max()) ** ((count - 3) / 2) > 0.01)


def _target(table: Table, pool: list[str], variety: dict[str, int]) -> str:
    fit = [
        name
        for name in pool
        if kinds.kind(table, name) != kinds.DATE and not _is_sequence(table, name)
    ] or pool
    for outcome in OUTCOMES:
        if named := [name for name in fit if outcome.search(words(name))]:
            return named[-1]
    return (
        fit[0]
        if variety.get(fit[0]) == 2 != variety.get(fit[-1]) and _is_binary(table, fit[0])
        else fit[-1]
    )


def _is_binary(table: Table, name: str) -> bool:
    return {cell.casefold() for cell in table.sample(name)} <= {"0", "1", "yes", "no", ""}


def suggest_model(table: Table, target: str | Sequence[str], trials: str | None = None) -> str:
    """Classes for counts, text, two values, and a few small whole numbers that recur."""
    name, *others = [target] if isinstance(target, str) else target
    if trials or others:
        return "softmax" if len(others) > 1 else "logistic"
    with suppress(InputError):  # `to_dataset` says what is wrong
        column = reader.read_target(table, table.find(name))
        values = set(column.values[column.present].tolist())
        if len(values) == 2 and (table.row_count > 2 or not column.numeric):
            return "logistic"
        labels = column.coded or column.values.dtype == object
        if labels or (values <= set(range(6)) and 2 < len(values) <= table.row_count / 3):
            return "softmax"
    return "linear"
