"""Read a column as labels."""

import string
import unicodedata
from collections import Counter

import numpy as np

from regviz.core.checks import InputError, listing
from regviz.core.columns import missing
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table, quoted, tidy, unguarded

LONGEST_LABEL = 200
# Full-width letters and digits would sort after all others.
NARROW = {ord(each) + 0xFEE0: each for each in string.ascii_letters + string.digits}


def read(table: Table, name: str) -> Column:
    """Spellings that look alike are one label."""
    (words, codes), notes, counts = table.column(name), [], Counter[str]()
    tidied = [tidy(unguarded(cell)).translate(NARROW) for cell in words.tolist()]
    for label, count in zip(tidied, np.bincount(codes).tolist(), strict=True):
        counts[label] += count
    for label in ("", *(table.reading.missing or ())):
        del counts[label]
    declared = table.reading.header is None and name in table.reading.categorical  # a Categorical
    marks = [] if declared else missing.among_labels(table, name, counts)
    for mark in marks if table.reading.missing is None else ():
        del counts[mark.text]
    if long := next((label for label in counts if len(label) > LONGEST_LABEL), None):
        raise InputError(
            f"{name} holds long text, such as {quoted(long)}. The limit for a label is "
            f"{LONGEST_LABEL} characters: choose another column."
        )
    spelling = _spellings(counts)
    if merged := sorted(label for label in counts if spelling[label] != label):
        notes.append(
            f"In {name}, spellings that differ only in letter case or a full stop were "
            f"merged: {listing((f'{label} is {spelling[label]}' for label in merged), 4)}."
        )
    values = np.array([spelling.get(label, "") for label in tidied], dtype=object)[codes]
    return Column(values, values != "", notes, marks)


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's commonest spelling, unless letter case is all that tells the labels apart."""
    usual = {plainest(label): label for label, _ in reversed(counts.most_common())}
    genotypes = len(usual) == 1 and all(len(label) <= 2 and label.isalpha() for label in counts)
    if len(usual) == len(counts) or genotypes:  # such as AA, Aa and aa
        return {label: label for label in counts}
    if sorted(usual.values()) != sorted(usual.values(), key=str.casefold):
        usual = {key: label.lower() for key, label in usual.items()}  # "Yes" sorts before "no"
    return {label: usual[plainest(label)] for label in counts}


def plainest(label: str) -> str:
    """What the spellings of one label have in common."""
    plain = "".join(
        c for c in unicodedata.normalize("NFKC", label) if unicodedata.category(c) != "Cf"
    )
    return plain.casefold().rstrip(".。 ") or label
