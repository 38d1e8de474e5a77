"""Read a column as labels."""

import re
import string
import unicodedata
from collections import Counter, defaultdict

import numpy as np

from regviz.core.checks import InputError, Refusal, listing
from regviz.core.columns import missing
from regviz.core.columns.column import Column
from regviz.core.columns.table import Table, quoted, tidy, unguarded

LONGEST_LABEL = 200
# Full-width letters and digits would sort after all others.
NARROW = {ord(each) + 0xFEE0: each for each in string.ascii_letters + string.digits}
GENOTYPE = re.compile(r"(?:(?:.* )?([a-z])/?\1[ ;/]?)(?:([a-z])/?\2[ ;/]?)*")  # such as Rr or AaBb
SHORT_ANSWERS = {"y", "n", "no", "t", "f", "m", "ok", "ja", "si", "sí", "да"}


def read(table: Table, name: str) -> Column:
    """Spellings that look alike are one label."""
    (words, codes), notes, counts = table.column(name), [], Counter[str]()
    tidied = [tidy(unguarded(cell)).translate(NARROW) for cell in words.tolist()]
    for label, count in zip(tidied, np.bincount(codes).tolist(), strict=True):
        counts[label] += count
    listed = table.reading.missing_for(name)
    for label in ("", *(listed or ())):
        del counts[label]
    declared = table.reading.header is None and name in table.reading.categorical  # a Categorical
    marks = [] if declared else missing.among_labels(table, name, counts)
    for mark in marks if listed is None else ():
        del counts[mark.text]
    if long := next((label for label in counts if len(label) > LONGEST_LABEL), None):
        raise InputError(
            f"{name} holds long text, such as {quoted(long)}. A label can have at most "
            f"{LONGEST_LABEL} characters. Choose another column."
        )
    spelling = _spellings(table, name, counts)
    if merged := sorted(label for label in counts if spelling[label] != label):
        notes.append(
            f"In {name}, spellings that differ only in letter case or a final period were merged: "
            f"{listing((f'{label} is read as {spelling[label]}' for label in merged), 4)}."
        )
    values = np.array([spelling.get(label, "") for label in tidied], dtype=object)[codes]
    return Column(values, values != "", notes, marks)


def _spellings(table: Table, name: str, counts: Counter[str]) -> dict[str, str]:
    """The spelling that each label is read as: the commonest of those that mean the same."""
    alike = defaultdict[str, list[str]](list)
    for label, _ in counts.most_common():
        alike[plainest(label)].append(label)
    spelling = {label: label for label in counts}
    for labels in (each for each in alike.values() if len(each) > 1):
        if _mean_the_same(table, name, labels, only_ones=len(alike) == 1):
            spelling |= dict.fromkeys(labels, labels[0])
    kept = set(spelling.values())
    merged_all = len(kept) == len(alike) < len(counts)
    if merged_all and sorted(kept) != sorted(kept, key=str.casefold):  # "Yes" sorts before "no"
        return {label: usual.lower() for label, usual in spelling.items()}
    return spelling


def _mean_the_same(table: Table, name: str, labels: list[str], only_ones: bool) -> bool:
    """Whether labels that look alike are one. Raises a Refusal if letter case could matter."""
    reading, word = table.reading, plainest(labels[0])
    cased = {_without_decoration(label) for label in labels}
    if len(cased) == 1 or name in reading.ignore_case:
        return True
    if GENOTYPE.fullmatch(word) or (only_ones and len(word) <= 2):
        return False
    is_word = word in SHORT_ANSWERS or sum(map(str.isalpha, word)) > 2
    if is_word and all(
        part[1:].islower() or part.isupper() or len(part) == 1
        for each in cased
        for part in re.findall(r"[^\W\d_]+", each)
    ):
        return True
    if name in reading.categorical:
        return False
    same = "They are the same label"
    raise Refusal.with_arguments(
        f"{name} has {listing(map(quoted, labels), 4)}, which differ only in letter case.",
        "Are they the same label?",
        {
            same: {"ignore_case": (*reading.ignore_case, name)},
            "They are different labels": {"categorical": (*reading.categorical, name)},
        },
        same,
    )


def _without_decoration(label: str) -> str:
    """A label without wide letters, invisible characters or a final full stop."""
    narrow = unicodedata.normalize("NFKC", label)
    return "".join(c for c in narrow if unicodedata.category(c) != "Cf").rstrip(".。 ") or label


def plainest(label: str) -> str:
    """What the spellings of one label have in common."""
    return _without_decoration(label).casefold()
