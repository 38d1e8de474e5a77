"""Numbers that are written with more than digits: 3 kg, 7/10, 9:30."""

import re
from collections import Counter
from collections.abc import Collection

from regviz.core.columns import numerals

WITH_UNIT = re.compile(r"([-+−]?[.,]?\d(?:[\d.,'’\s]*\d)?)\s?([^\d\s.,].{0,19})")
TIME = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s?([ap]m)?", re.IGNORECASE)
# These begin as numbers do, and name a band, a rank or a school year.
BAND = re.compile(r"[\d.,]+ ?(-|–|to) ?\d.*|\d+(st|nd|rd|th)\b.*|\d{4}/\d\d", re.IGNORECASE)
AFTER_A_CURRENCY = re.compile(r"([A-Z]{3}|[^\W\d]{1,2}\.?) ([-−]?\d[\d.,]*\d)")
TWO_PARTS, THREE_PARTS = "the form 9:30", "the form 9:30:00"


def among(words: Collection[str]) -> set[str]:
    """Those of these different cells that are measures: times, or alike but for their numbers."""
    shapes = {
        cell: singular(re.sub(r"[-+−]?[\d.,]*\d|\s", "", cell))
        for cell in words
        if (WITH_UNIT.fullmatch(cell) or AFTER_A_CURRENCY.fullmatch(cell))
        and not BAND.fullmatch(cell)
    }
    counts = Counter(shapes.values())
    return {cell for cell, shape in shapes.items() if counts[shape] > 1 or TIME.fullmatch(cell)}


def split(cell: str) -> tuple[str, str]:
    """A cell's number and its unit, which is empty if it has none.

    A time counts in its first part, so 9:30 is 9.5 whether it means hours or minutes.
    """
    if time := TIME.fullmatch(cell):
        first = int(time[1]) % 12 + 12 * (time[4].lower() == "pm") if time[4] else int(time[1])
        number = first + int(time[2]) / 60 + float(time[3] or 0) / 3600
        return f"{number:.12f}", THREE_PARTS if time[3] else TWO_PARTS
    if found := AFTER_A_CURRENCY.fullmatch(cell):
        return found[2], found[1]
    found = None if numerals.is_number(cell) else WITH_UNIT.fullmatch(cell)
    return (found[1], found[2]) if found else (cell, "")


def singular(unit: str) -> str:
    """What the spellings of one unit have in common. A short one, such as ms, has no plural."""
    return unit.casefold().removesuffix("s" if len(unit) > 3 else "")
