"""Dates as people write them: 2024-03-01, 1.3.2024, 3/1/24, 1 March 2024."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

_TIME = r"(?:[ T,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_FIRST = rf"(?:1[6-9]|2[01])\d\d(?:([-/.])\d\d?\1\d\d?{_TIME}|-(?:0\d|1[0-2]))"
YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d)({_TIME})", re.IGNORECASE)
IN_WORDS = (
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH},?[ -](?:\d\d){{1,2}}|"
    rf"{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}){_TIME}"
)
OTHER = re.compile(f"{YEAR_FIRST}|{IN_WORDS}", re.IGNORECASE)


def is_date(cell: str) -> bool:
    """Whether a cell is written as a date."""
    return bool(OTHER.fullmatch(cell) or YEAR_LAST.fullmatch(cell))


def day_first(cells: Sequence[str]) -> bool | str:
    """Whether the day comes before the month or, if nothing shows that, a cell that is in doubt."""
    doubtful = ""
    for found in filter(None, map(YEAR_LAST.fullmatch, cells)):
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or found[2] == ".":
            return second <= 12
        doubtful = doubtful or (found[0] if first != second else "")
    return doubtful or True


def parsed(cells: Sequence[str], dayfirst: bool) -> NDArray[Any]:
    """NaT where a cell is not a date. Times with a zone become UTC."""
    import pandas as pd

    def year_first(cell: str) -> str:
        if not (found := YEAR_LAST.fullmatch(cell)):
            return cell if OTHER.fullmatch(cell) else ""
        day, month = found.group(1, 3) if dayfirst else found.group(3, 1)
        century = "" if len(found[4]) == 4 else "20" if int(found[4]) < 69 else "19"
        return f"{century}{found[4]}-{month:0>2}-{day:0>2}{found[5]}" if int(month) <= 12 else ""

    with warnings.catch_warnings(action="ignore"):  # that the formats differ
        times = pd.to_datetime(
            list(map(year_first, cells)), format="mixed", errors="coerce", utc=True
        )
    values: NDArray[Any] = times.tz_localize(None).to_numpy("datetime64[us]")
    return values
