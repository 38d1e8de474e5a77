"""Dates as people write them: 2024-03-01, 1.3.2024, 3/1/24, 1 March 2024, 20240301."""

import re
import warnings
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TIME = r"(?:[ T,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_FIRST = rf"(?:1[6-9]|2[01])\d\d(?:([-/.])\d\d?\1\d\d?{_TIME}|-(?:0\d|1[0-2])|[- ]{_MONTH})"
# A quarter, a month or a week, as statistical offices write them: 2019 Q1, Q1 2019, 2019M03.
_PART = r"Q[1-4]|M(?:0?[1-9]|1[0-2])|W(?:0[1-9]|[1-4]\d|5[0-3])"
PERIOD = re.compile(
    rf"((?:1[6-9]|2[01])\d\d)[-/: ]?({_PART})|(Q[1-4])[-/ ]((?:1[6-9]|2[01])\d\d)", re.IGNORECASE
)
YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d)({_TIME})", re.IGNORECASE)
IN_WORDS = (
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH},?[ -](?:\d\d){{1,2}}|"
    rf"{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}){_TIME}"
)
OTHER = re.compile(f"{YEAR_FIRST}|{IN_WORDS}", re.IGNORECASE)
_YEAR = r"((?:1[89]|2[01])\d\d)"
COMPACT = re.compile(
    rf"{_YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?((?<=\d{{8}})(?:[0-5]\d){{2,3}})?"
)
COMPACT_YEAR_LAST = re.compile(rf"(0?[1-9]|[12]\d|3[01])(0[1-9]|[12]\d|3[01]){_YEAR}")
SHORT_YEAR = re.compile(
    rf"(\d\d?[-/.]\d\d?[-/.]|\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH},?[ -])(\d\d)({_TIME})",
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    """Whether a cell is written as a date."""
    return any(form.fullmatch(cell) for form in (OTHER, YEAR_LAST, PERIOD))


def are_compact(cells: Collection[str]) -> bool:
    """Whether these different cells are dates such as 20240108, or months such as 202401.

    Other numbers seldom are so many dates by chance. Months of one year count on as numbers do.
    """
    found = list(filter(None, map(COMPACT.fullmatch, cells)))
    days, years = sum(bool(each[3]) for each in found), {each[1] for each in found}
    months = len(found) - days if len(years) > 1 else 0
    days = max(days, sum(map(_is_compact_year_last, cells)))
    return days >= max(3, 0.75 * len(cells)) or months >= max(6, 0.9 * len(cells))


def _is_compact_year_last(cell: str) -> bool:
    found = COMPACT_YEAR_LAST.fullmatch(cell)
    return found is not None and min(int(found[1]), int(found[2])) <= 12


def with_slashes(cells: Sequence[str]) -> list[str]:
    """31012024 as 31/01/2024, if more of the cells have that form than 20240131's."""
    if sum(map(_is_compact_year_last, cells)) <= len(list(filter(COMPACT.fullmatch, cells))):
        return list(cells)
    found = map(COMPACT_YEAR_LAST.fullmatch, cells)
    return ["/".join(f.groups()) if f else cell for cell, f in zip(cells, found, strict=True)]


def with_centuries(cells: Sequence[str]) -> list[str] | None:
    """The cells with two-digit years written in full, or None if the years leave that in doubt.

    The years lie as close together as they can, and do not begin in the future.
    """
    found = list(map(SHORT_YEAR.fullmatch, cells))
    if not (years := sorted({int(each[2]) for each in found if each})):
        return list(cells)
    now, gaps = date.today().year, np.diff(years, prepend=years[-1] - 100)
    first = now - (now - years[gaps.argmax()]) % 100
    span = 100 - int(gaps.max())
    if first + span > now and span >= 40:  # they could as well all be in the past
        return None
    return [
        f"{each[1]}{first + (int(each[2]) - first) % 100}{each[3]}" if each else cell
        for cell, each in zip(cells, found, strict=True)
    ]


def day_first(cells: Sequence[str]) -> bool | str:
    """Whether the day comes before the month or, if nothing shows that, a cell that is in doubt."""
    doubtful = ""
    for found in filter(None, map(YEAR_LAST.fullmatch, cells)):
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or found[2] == ".":
            return second <= 12
        doubtful = doubtful or (found[0] if first != second else "")
    return doubtful or True


def _first_day(year: int, part: str) -> date:
    number = int(part[1:])
    if part[0] == "W":
        return date.fromisocalendar(year, 1, 1) + timedelta(weeks=number - 1)
    return date(year, 3 * number - 2 if part[0] == "Q" else number, 1)


def parsed(cells: Sequence[str], dayfirst: bool) -> NDArray[Any]:
    """NaT where a cell is not a date. Years must be in full. Times with a zone become UTC."""
    import pandas as pd

    def year_first(cell: str) -> str:
        if found := COMPACT.fullmatch(cell):
            return f"{found[1]}{found[2]}{found[3] or '01'}T{found[4] or '0000'}"
        if found := PERIOD.fullmatch(cell):
            return _first_day(int(found[1] or found[4]), (found[2] or found[3]).upper()).isoformat()
        if not (found := YEAR_LAST.fullmatch(cell)):
            return cell if OTHER.fullmatch(cell) else ""
        day, month = found.group(1, 3) if dayfirst else found.group(3, 1)
        return f"{found[4]}-{month:0>2}-{day:0>2}{found[5]}" if int(month) <= 12 else ""

    with warnings.catch_warnings(action="ignore"):  # that the formats differ
        times = pd.to_datetime(
            list(map(year_first, cells)), format="mixed", errors="coerce", utc=True
        )
    values: NDArray[Any] = times.tz_localize(None).to_numpy("datetime64[us]")
    return values
