"""Which cells mean "no value". Where the cells cannot say, the user is asked.

An empty cell is always missing, and so is a usual mark, such as NA, where a number belongs. The
user can list the other marks for each column. For a column with no list, this module decides.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import Refusal, listing, plural
from regviz.core.columns import kinds, numerals
from regviz.core.columns.column import Column, Mark
from regviz.core.columns.table import Table, quoted

LONG_CODE = re.compile(r"-?(9{2,}[789](\.9+)?|99\.9+|7{3,}|8{3,})")
SHORT_CODE = re.compile(r"-?(9?9|9[78]|9\.9+)|-1")
MOST_STRAYS = 10  # different words in a column, beyond which they are not taken for marks


def among_labels(table: Table, name: str, counts: Counter[str]) -> list[Mark]:
    """The usual marks among a column's labels, apart from those that are plainly labels.

    A sign such as "?" is missing. Letters such as NA or NAN could be a name, so they are missing
    only if the table also has them among numbers.
    """
    marks = [label for label in counts if label and numerals.is_gap(label)]
    labels = counts.keys() - {"", *marks}
    found = [
        Mark(
            label,
            "label",
            f"{name} has {quoted(label)} among its labels. That could be a code for a missing "
            "value.",
        )
        for label in counts
        if LONG_CODE.fullmatch(label) and sum(map(numerals.is_number, labels)) == 1
    ]
    for mark in marks:
        among_numbers = _is_among_numbers(table, mark)
        opposite_of_plus = "+" in labels and mark in "--–—"
        second_of_two = len(labels) == len(marks) == 1  # such as NA and EU
        if (opposite_of_plus or second_of_two) and not among_numbers:
            continue
        could_be_name = mark.isalpha() and mark not in ("nan", "NaN") and not among_numbers
        commonest = counts[mark] > max((counts[label] for label in labels), default=counts[mark])
        doubt = (
            f"{name} has {quoted(mark)} in {counts[mark]:,} of {plural(table.row_count, 'row')}, "
            "which could be a label or a missing value."
        )
        found.append(
            Mark(mark, "label", doubt if could_be_name or opposite_of_plus or commonest else "")
        )
    return found


def _is_among_numbers(table: Table, mark: str) -> bool:
    using = (
        name
        for name in table.columns
        if table.typed(name) is None and mark in table.column(name).words
    )
    return any(kinds.holds(table, name) != kinds.CATEGORY for name in using)


def among_numbers(name: str, values: NDArray[Any]) -> list[Mark]:
    """Numbers such as −999 that are written as codes are, and lie apart from the others."""
    if values.dtype.kind == "b" or not len(values):
        return []
    if not any(map(_is_like_a_code, (values.min(), values.max()))):
        return []
    distinct, counts = np.unique(values, return_counts=True)
    ends = {*range(len(distinct))[:4], *range(len(distinct))[-4:]}
    codes = sorted(place for place in ends if _is_like_a_code(distinct[place]))
    if len(others := np.delete(distinct, codes).astype(float)) < 2:
        return []
    low, high, found = others[0], others[-1], []
    for code, count in zip(distinct[codes].tolist(), counts[codes].tolist(), strict=True):
        gap, text = max(low - code, code - high), _written(code)
        alone_below_zero = code < 0 <= low and (code < -90 or gap > 5 * np.median(np.diff(others)))
        if LONG_CODE.fullmatch(text):
            apart = gap > (0 if code < 0 else high - low)
        else:
            often = count > 1 or (abs(code) > 90 and len(values) >= 8)
            apart = often and (gap > 2 * (high - low) or alone_below_zero)
        if apart:
            doubt = (
                f"{name} has {text} in {plural(count, 'row')}, but its other numbers run from "
                f"{low:g} to {high:g}. So {text} could be a code for a missing value."
            )
            found.append(Mark(text, "number", doubt))
    return found


def _written(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _is_like_a_code(number: float) -> bool:
    return bool(LONG_CODE.fullmatch(text := _written(number)) or SHORT_CODE.fullmatch(text))


def strays(
    table: Table, name: str, content: str, cells: list[str], *, dates: bool = False
) -> list[Mark]:
    """Words in a column of numbers or `dates`. `content` says what it holds, for the question."""
    doubt = f"{name} holds {content}, but {table.place(name, cells[0])} has {quoted(cells[0])}."
    if cells[0].casefold() in numerals.ZERO_OR_GAP and not dates:
        doubt += " That could mean 0, or a missing value."
    return [Mark(cell, "stray", doubt) for cell in cells[: MOST_STRAYS + 1]]


def taken_as_missing(table: Table, name: str, column: Column) -> tuple[str, ...]:
    """The marks that the user has listed for a column, or else those that are not in doubt."""
    listed = table.reading.missing_for(name)
    return tuple(m.text for m in column.marks if not m.doubt) if listed is None else listed


def answer(
    table: Table, columns: Mapping[str, Column], added: Mapping[str, Iterable[str]]
) -> dict[str, Any]:
    """The setting that settles the columns in `added`, with those marks as missing values too."""
    lists = {
        name: (*taken_as_missing(table, name, column), *added.get(name, ()))
        for name, column in columns.items()
        if name in added or table.reading.missing_for(name) is not None
    }
    return {"missing_in": table.reading.missing_in_with(lists)}


def settle(table: Table, columns: Mapping[str, Column]) -> None:
    """Raise a Refusal if a mark is in doubt. A column's list settles all but its stray words."""
    asked = {
        name: marks
        for name, column in columns.items()
        for unlisted in [table.reading.missing_for(name) is None]
        if (marks := [m for m in column.marks if m.otherwise == "stray" or (m.doubt and unlisted)])
    }
    if not asked:
        return

    def as_missing(*texts: str) -> dict[str, Any]:
        added = {name: [m.text for m in marks if m.text in texts] for name, marks in asked.items()}
        return answer(table, columns, added)

    every = [mark for marks in asked.values() for mark in marks]
    texts = list(dict.fromkeys(mark.text for mark in every))
    wordy = [name for name in asked if any(mark.otherwise == "stray" for mark in asked[name])]
    names = listing(map(quoted, texts), 3)
    drop, offers = f"{names} {'mean' if texts[1:] else 'means'} missing", {}
    if len(texts) <= MOST_STRAYS:
        offers[drop] = as_missing(*texts)
    if wordy:
        keep = f"Read {listing(wordy, 3)} as a category"
        offers[keep] = {"categorical": (*table.reading.categorical, *wordy)}
    else:
        if 1 < len(texts) <= 3:
            offers |= {f"Only {quoted(text)} means missing": as_missing(text) for text in texts}
        keep = f"{names} {'are real values' if texts[1:] else 'is a real value'}"
        offers[keep] = as_missing()
    for_stored_links = None
    if all(m.otherwise == "stray" and m.text.casefold() in numerals.ZERO_OR_GAP for m in every):
        for_stored_links = drop if drop in offers else None
    elif all(map(_is_safe_as_label, every)):
        for_stored_links = keep
    sentences = list(dict.fromkeys(mark.doubt for mark in every))[:3]
    question = "Correct that cell, or choose how to read it." if wordy else "Is it a missing value?"
    if texts[1:] and not wordy:
        question = "Which of these are missing values?"
    raise Refusal.with_arguments(" ".join(sentences), question, offers, for_stored_links)


def _is_safe_as_label(mark: Mark) -> bool:
    """Keeping a label, or labels such as 1, 2 and 3+, loses no row and misreads no number."""
    starts_with_number = mark.otherwise == "stray" and re.match(r"\d+\D", mark.text)
    return mark.otherwise == "label" or bool(starts_with_number)


def notes(table: Table, columns: Mapping[str, Column]) -> list[str]:
    """The values that could have been marks, and that the user's lists have kept."""
    return [
        (
            f"In {name}, {quoted(mark.text)} is read as a {mark.otherwise}, since it is not listed "
            "as a missing value."
        )
        for name, column in columns.items()
        for mark in column.marks
        if table.reading.missing_for(name) is not None
    ]
