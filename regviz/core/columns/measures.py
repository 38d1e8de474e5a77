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
TWO_PARTS, THREE_PARTS = "9:30", "9:30:00"  # these stand for the unit of a time
# Forms that no code, such as room 1A, and no ratio, such as 1:10, is written in.
PLAIN_FORMS = re.compile(
    r"(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|Rs|kr|Fr)\.? .*"
    r"|.*\d\s(?:[^\W\d]{2}.*|[LKW])"  # a word after a space
    r"|.*\d\s?(?:°.*|[kmµ]?g|[kcmµn]?m[²³23]?|m[lLs]|[sh]|min|sec|hrs?|yrs?|lbs?|oz|ft|mph|km/h)"
    r"|0\d*:.*|.*:0\d.*|.*:.*:.*|.*:\d\d\s?(?i:[ap]m)"  # a time
)


def among(words: Collection[str]) -> set[str]:
    """Those of these different cells that may be numbers: times, or numbers with a common unit.

    A form that could be a code counts only if all the cells have it.
    """
    units = {cell: singular(split(cell)[1]) for cell in words if not BAND.fullmatch(cell)}
    counts = Counter(units.values())
    return {
        cell
        for cell, unit in units.items()
        if TIME.fullmatch(cell)
        or (unit and counts[unit] > 1 and (counts[unit] == len(words) or is_plain(cell)))
    }


def is_plain(cell: str) -> bool:
    """Whether a cell with a unit can only be a measurement."""
    return PLAIN_FORMS.fullmatch(cell) is not None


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


def unit_name(unit: str) -> str:
    """A unit, to finish the phrase "numbers in …"."""
    return f"the form {unit}" if unit in (TWO_PARTS, THREE_PARTS) else unit


def singular(unit: str) -> str:
    """What the spellings of one unit have in common. A short one, such as ms, has no plural."""
    return unit.casefold().removesuffix("s" if len(unit) > 3 else "")
