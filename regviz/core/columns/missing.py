"""Which cells mean "no value". Where the cells cannot say, the user is asked.

An empty cell always does, and so does a usual mark, such as NA, where a number belongs. The user's
`missing` lists the rest. Without it, this module decides.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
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
    """The usual marks among a column's labels, but for those that are labels themselves.

    Signs such as "?" lean to missing, words such as "none" to labels, and NA neither way. A mark
    leans one step more to missing if the table has it among numbers.
    """
    marks = [label for label in counts if label and numerals.is_gap(label)]
    labels = counts.keys() - {"", *marks}
    found = [
        Mark(label, "label", f"{name} has {quoted(label)} among its labels.")
        for label in counts
        if LONG_CODE.fullmatch(label) and sum(map(numerals.is_number, labels)) == 1
    ]
    for mark in marks:
        plain = mark.casefold()
        leaning = -1 if plain in numerals.GAP_WORDS else 0 if plain in numerals.GAP_NAMES else 1
        among_numbers = _is_among_numbers(table, mark)
        if "+" in labels and mark in "--–—":
            leaning = -1
        if len(labels) == 1 and not among_numbers:  # such as NA and EU: a column needs two labels
            leaning = -1 if len(marks) == 1 else leaning
        if (leaning := leaning + among_numbers) < 0:
            continue
        commonest = counts[mark] > max((counts[label] for label in labels), default=counts[mark])
        doubt = (
            f"{name} has {quoted(mark)} in {counts[mark]:,} of {plural(table.row_count, 'row')}, "
            "which could be a label or a missing value."
        )
        found.append(Mark(mark, "label", doubt if leaning == 0 or commonest else ""))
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
                f"{name} has {text} in {plural(count, 'row')}, and its other numbers run from "
                f"{low:g} to {high:g}. That could be a code for a missing value."
            )
            found.append(Mark(text, "number", doubt))
    return found


def _written(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _is_like_a_code(number: float) -> bool:
    return bool(LONG_CODE.fullmatch(text := _written(number)) or SHORT_CODE.fullmatch(text))


def strays(table: Table, name: str, content: str, cells: list[str]) -> list[Mark]:
    """Words in a column of numbers or dates."""
    doubt = f"{name} holds {content}, but {table.place(name, cells[0])} has {quoted(cells[0])}."
    return [Mark(cell, "stray", doubt) for cell in cells[: MOST_STRAYS + 1]]


def settle(table: Table, columns: Mapping[str, Column], unasked: Collection[str] = ()) -> None:
    """Raise a Refusal if a mark in these columns is in doubt.

    The user's `missing` settles all but stray words, unless it was given without regard to a
    column. Such columns are `unasked`.
    """
    said = table.reading.missing
    marks = {
        name: [
            mark
            for mark in column.marks
            if said is None or name in unasked or mark.otherwise == "stray"
        ]
        for name, column in columns.items()
    }
    every = [mark for each in marks.values() for mark in each]
    sure = [mark.text for mark in every if not mark.doubt] if said is None else []
    if not (asked := [mark for mark in every if mark.text not in sure or mark.doubt]):
        return
    texts = list(dict.fromkeys(mark.text for mark in asked))
    kept = tuple(dict.fromkeys([*(said or ()), *(text for text in sure if text not in texts)]))
    wordy = [name for name in marks if any(mark.otherwise == "stray" for mark in marks[name])]
    names = listing(map(quoted, texts), 3)
    offers: dict[str, dict[str, Any]] = {}
    if len(texts) <= MOST_STRAYS:
        offers[f"{names} mean{'' if texts[1:] else 's'} missing"] = {"missing": (*kept, *texts)}
    for text in texts if 1 < len(texts) <= 3 and not wordy else ():
        offers[f"Only {quoted(text)} means missing"] = {"missing": (*kept, text)}
    if wordy:
        keep = f"Read {listing(wordy, 3)} as a category"
        offers[keep] = {"categorical": (*table.reading.categorical, *wordy)}
    else:
        keep = f"{names} {'are values' if texts[1:] else 'is a value'}"
        offers[keep] = {"missing": kept}
    sentences = dict.fromkeys(
        mark.doubt or f"{name} has {quoted(mark.text)} among its labels."
        for name in marks
        for mark in marks[name]
        if mark in asked
    )
    # Keeping a label, or labels such as 1, 2 and 3+, loses no row and misreads no number.
    labels = all(m.otherwise == "label" or re.match(r"\d+\D", m.text + " ") for m in asked)
    harmless = labels and all(mark.otherwise != "number" for mark in asked)
    advice = "Correct that cell, or say how to read it" if wordy else "Say which it is"
    raise Refusal.with_arguments(
        f"{' '.join(list(sentences)[:3])} {advice}", offers, keep if harmless else None
    )


def notes(table: Table, columns: Mapping[str, Column]) -> list[str]:
    """What the user's `missing` has kept as values, that could have been marks."""
    return [
        f"In {name}, {quoted(mark.text)} is a {mark.otherwise}, since it is not listed as missing."
        for name, column in columns.items()
        for mark in column.marks
        if table.reading.missing is not None
    ]
