"""Numbers as people write them: 1.5, 1,5, 1 234,50, −3, (3), 12%, €4, $(5)."""

import math
import re
import unicodedata
from collections.abc import Iterable

MARKS = (".", ",")
# What stands for a missing number. `missing` decides what these mean among labels.
GAP_SIGNS = frozenset(("", "?", ".", "-", "--", "–", "—", "∞", "-∞"))
GAPS = GAP_SIGNS | {"na", "n/a", "n.a.", "nan", "<na>", "null", "missing"}
ZERO_OR_GAP = frozenset(("none", "nil", "absent"))  # among numbers, the user is asked which
PLAIN = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")  # a spreadsheet's, such as #DIV/0!
DECORATED = re.compile(
    r"(?:[$€£¥₹] *(?=\())?(\(|-|\+)?[$€£¥₹]? *(.*?) ?[$€£¥₹]?(%)?(\)|-)?(?: ?[$€£¥₹])?", re.DOTALL
)


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|\d+|(?=[{mark}]\d)"
    return re.compile(
        rf"[-+]?(?:{whole})(?:[{mark}]\d*)?(?:e[-+]?\d+)?|[-+]?inf(?:inity)?", re.IGNORECASE
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def read(cell: str, mark: str) -> float | None:
    """The number that a cell holds when `mark` is the decimal mark, if it holds one."""
    if len(cell) > 60:
        return None
    match = DECORATED.fullmatch(
        unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    )
    before, digits, percent, after = match.groups("") if match else ("",) * 4
    if before + after not in ("", "+", "-", "()") or not PATTERNS[mark].fullmatch(digits):
        return None
    if before + after and digits[0] in "+-":
        return None
    value = float(re.sub(rf"[^\w{mark}+-]", "", digits).replace(mark, "."))
    return value * (-1 if before + after in ("-", "()") else 1) / (100 if percent else 1)


def is_gap(cell: str) -> bool:
    """Whether a cell says that its number is missing."""
    return cell.casefold() in GAPS or ERROR.fullmatch(cell) is not None


def may_be_gap(cell: str) -> bool:
    """Whether a cell could stand in place of a number, in a row of data."""
    return is_gap(cell) or cell.casefold() in ZERO_OR_GAP


def is_number(cell: str) -> bool:
    """Whether a cell holds a number, under either decimal mark."""
    return bool(PLAIN.fullmatch(cell)) or any(read(cell, mark) is not None for mark in MARKS)


def is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor a gap."""
    return not may_be_gap(cell) and not is_number(cell)


def is_ambiguous(cell: str) -> bool:
    """Whether a cell such as 1,234 holds another number under each mark."""
    if "." not in cell and "," not in cell:
        return False
    point, comma = (read(cell, mark) for mark in MARKS)
    return point is not None and comma is not None and point != comma


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that can be read only one way."""
    for cell in cells:
        if "." in cell or "," in cell:
            possible = [mark for mark in MARKS if read(cell, mark) is not None]
            if len(possible) == 1:
                return possible[0]
    return None


def value(cell: str, mark: str) -> float | None:
    """A cell's number, NaN for a gap, or None for a word. `mark` settles any doubt."""
    if "_" not in cell and (mark == "." or "." not in cell):
        try:  # most cells, at a tenth of the cost
            return float(cell if mark == "." else cell.replace(",", "."))
        except ValueError:
            pass
    if re.fullmatch(r"[$€£¥₹] *-|- *[$€£¥₹]", cell):  # an accountant's zero
        return 0.0
    if is_gap(cell):
        return math.nan
    number = read(cell, mark)
    return read(cell, "," if mark == "." else ".") if number is None else number
