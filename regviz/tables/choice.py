"""Choose a target and features from a table, and make a data set of them."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from regviz.core import checks
from regviz.core.arrays import Array
from regviz.core.checks import MAX_CLASSES, MAX_FEATURES, InputError, listing, plural
from regviz.core.problem.data import Dataset
from regviz.tables import columns, numerals
from regviz.tables.table import Table, quoted

TARGET = re.compile(r"y|target|label|class|outcome|response|result|species", re.IGNORECASE)
IDENTIFIER = re.compile(r"(.*[ _.-])?id|index|row|no\.?|#|column 1|unnamed: 0", re.IGNORECASE)


def to_dataset(table: Table, target: str, features: Sequence[str] | None = None) -> Dataset:
    """The complete rows of these columns. The features are all the others by default."""
    target = table.find(target)
    if features is None:
        features = [name for name in table.columns if name != target]
    names = list(dict.fromkeys(table.find(name) for name in features))
    if not names or target in names:
        raise InputError(f"Choose at least one feature, and not the target, {target}, itself.")
    if len(names) > MAX_FEATURES:
        raise InputError(
            f"There are {len(names):,} features, and the limit is {MAX_FEATURES}. Choose fewer."
        )
    read = {name: columns.read(table, name) for name in [*names, target]}
    complete = np.all([column.present for column in read.values()], axis=0)
    gappy = listing(name for name, column in read.items() if not column.present.all())
    if not complete.any():
        empty = listing(name for name, column in read.items() if not column.present.any())
        raise InputError(
            f"Every row has a missing value in {empty or gappy}. Choose other columns."
        )
    notes = [*table.notes, *(note for column in read.values() for note in column.notes)]
    if dropped := table.lines[~complete].tolist():
        notes.append(
            f"{plural(len(dropped), 'row')} dropped for missing or non-finite values in {gappy} "
            f"(line{'s' * (len(dropped) > 1)} {listing(dropped, 6)})."
        )
    X = [pair for name in names for pair in _encoded(name, read[name], complete)]
    if len(X) > MAX_FEATURES:
        raise InputError(
            f"With text as indicator columns there are {len(X)} features, and the limit is "
            f"{MAX_FEATURES}. Choose fewer."
        )
    y = read[target].values[complete]
    return Dataset(
        np.column_stack([values for _, values in X]),
        y if read[target].numeric else y.astype(str),
        feature_names=[name for name, _ in X],
        target_name=target,
        notes=notes,
        row_numbers=np.flatnonzero(complete) + 1,
    )


def _encoded(name: str, column: columns.Column, rows: NDArray[np.bool_]) -> list[tuple[str, Array]]:
    """Numbers as they are. Text as an indicator for each value but the first, the baseline."""
    values = column.values[rows]
    if column.numeric:
        return [(name, checks.numbers(values, name))]
    levels = sorted(set(values), key=lambda level: (level.casefold(), level))
    if len(levels) > MAX_FEATURES + 1 or len(levels) == len(values) > 3:
        word = next(filter(numerals.is_word, levels), levels[0])
        raise InputError(
            f"{name} has {len(levels):,} different values that are not numbers, such as "
            f"{quoted(word)}, and each would be a feature (the limit is {MAX_FEATURES}). Leave it "
            "out or, if it is meant as numbers, remove the words and units."
        )
    return [(f"{name} = {level}", 1.0 * (values == level)) for level in levels[1:] or levels]


def suggest(table: Table) -> tuple[str, list[str]]:
    """A likely target, and up to two likely features."""
    usable, numeric = [], []
    for name in table.columns[-100:]:
        values = {cell.casefold() for cell in columns.sample(table, name)} - {""}
        if len(values) > 1 and not IDENTIFIER.fullmatch(name):
            if columns.holds_numbers(table, name):
                numeric.append(name)
            if name in numeric or len(values) <= min(MAX_CLASSES, table.row_count - 1):
                usable.append(name)
    named = [name for name in table.columns if TARGET.fullmatch(name)]
    pool = usable if len(usable) > 1 else list(table.columns)
    target = next((name for name in named if name in pool), pool[-1])
    features = [name for name in numeric if name != target][:2]
    return target, features or [name for name in pool if name != target][:1]


def suggest_model(table: Table, target: str) -> str:
    """Classes for text, for two values, and for a few small whole numbers that recur."""
    with suppress(InputError):  # `to_dataset` says what is wrong
        column = columns.read(table, target)
        values = set(column.values[column.present].tolist())
        if len(values) == 2 and (table.row_count > 2 or not column.numeric):
            return "logistic"
        if not column.numeric or (
            values <= set(range(6)) and 2 < len(values) <= table.row_count / 3
        ):
            return "softmax"
    return "linear"
