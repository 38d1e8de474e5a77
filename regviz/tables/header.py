"""Which of a file's first lines is the header, if any is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from regviz.core.columns import dates, numerals
from regviz.core.columns.numerals import may_be_gap
from regviz.core.columns.table import tidy

Cells = Sequence[str]
YEAR = re.compile(r"(18|19|20)\d\d")
UNIT = re.compile(
    r"[(\[].*|.*[/°%€$£²³^].*|\w{1,3}\.?|in "
    r".*|(?:hour|minute|second|day|week|month|year|point|mark|"
    r"met(?:er|re)|mile|gram|dollar|euro|percent|degree|count|unit|kcal|mmhg|inche?)s?",
    re.IGNORECASE,
)


def is_value(cell: str) -> bool:
    """Whether a cell holds a number or a date."""
    return numerals.is_number(cell) or dates.is_date(cell)


def is_comment(cells: Cells) -> bool:
    """Whether a line begins as a comment does. "# of kids" is a heading."""
    return bool(re.match("#(?! ?of )", cells[0])) and not may_be_gap(cells[0])


@dataclass(frozen=True)
class Head:
    """The first filled lines, and what the later half of them, far from any title, is like."""

    numbers: list[int]
    rows: list[list[str]]
    measured: list[int]  # the columns of numbers or dates
    width: int  # the number of filled columns

    @classmethod
    def of(cls, numbers: list[int], rows: list[list[str]]) -> "Head":
        """Of these lines."""
        later = rows[len(rows) // 2 :]
        later = [cells for cells in later if not is_comment(cells)] or later
        balance: Counter[int] = Counter()
        for cells in later:
            for j, cell in enumerate(cells):
                balance[j] += 2 if is_value(cell) else -(not may_be_gap(cell))
        filled = sorted(len(cells) - cells.count("") for cells in later)
        return cls(numbers, rows, [j for j in balance if balance[j] > 0], filled[len(filled) // 2])

    def words(self, cells: Cells) -> list[str]:
        """The words that a line has where the rows have numbers."""
        return [cells[j] for j in self.measured if not (may_be_gap(cells[j]) or is_value(cells[j]))]

    def is_row(self, cells: Cells) -> bool:
        """Whether a line could be a whole row of data."""
        whole = len(cells) - cells.count("") >= self.width and not self.words(cells)
        return whole and any(is_value(cells[j]) for j in self.measured)

    def is_units(self, cells: Cells) -> bool:
        """Whether the line under the header gives units, and is not a row with words for marks."""
        words = self.words(cells)
        if not words or any(map(is_value, cells)):
            return False
        alone = sum(not may_be_gap(cell) for cell in cells) == len(words) == len(set(words))
        return alone or all(map(UNIT.fullmatch, words))

    def header(self, target: str | None) -> int | None:
        """Its place. A line that names the `target` is likeliest, and a comment least likely."""
        merits, rows_above = {}, 0
        for place, cells in enumerate(self.rows):
            names = {tidy(cell).lstrip("# ").casefold() for cell in cells if cell}
            named = tidy(target or "").lstrip("# ").casefold() in names - {""}
            filled = len(cells) - cells.count("")
            gap = place > 0 and self.numbers[place] > self.numbers[place - 1] + 1
            comment = is_comment(cells)
            fits = named or not comment or (not rows_above and self._heads_from_a_comment(place))
            if filled > 1 and fits and self._could_head(place, rows_above, named, gap):
                close = filled <= self.width + 1
                merits[place] = named, close, not comment, len(names), filled, gap, -place
            rows_above += (
                self.is_row(cells)
                if self.measured
                else filled >= max(2, self.width) and not comment
            )
        for place in [place for place in merits if self._groups_headings(place)]:
            if place + 1 in merits:
                del merits[place]
        return max(merits, key=merits.__getitem__, default=None)

    def _groups_headings(self, place: int) -> bool:
        """Whether a name stands over several columns, as that of a merged cell does."""
        return any(left == right != "" for left, right in pairwise(self.rows[place]))

    def _heads_from_a_comment(self, place: int) -> bool:
        """NumPy writes its header as a comment, right above the rows and as wide as they are."""
        cells, after = self.rows[place], self.rows[place + 1 : place + 2]
        if not after or is_comment(after[0]) or self.numbers[place + 1] > self.numbers[place] + 1:
            return False
        spare = len(cells) - cells.count("") - self.width
        return spare == 0 or (spare == 1 and cells[0] == "#")

    def _could_head(self, place: int, rows_above: int, named: bool, gap: bool) -> bool:
        cells, below = self.rows[place], self.rows[place + 1 :]
        words, values = self.words(cells), [cell for cell in cells if is_value(cell)]
        if named and (not rows_above or not values):
            return True
        if not self.measured:
            recurs = all(
                any(row[j] == cell for row in below) for j, cell in enumerate(cells) if cell
            )
            return not recurs and (not rows_above or (gap and rows_above < len(below)))
        if rows_above:  # the details of an export, such as "Year,2024", can look like rows
            return bool(words) and not values and rows_above < 20 and (gap or len(set(words)) > 1)
        if not values:  # with every mark missing, a row has neither words nor values
            shifted = len(cells) - cells.count("") == self.width - 1 and not any(
                map(may_be_gap, cells[:1])
            )
            return bool(words) or (shifted and not any(cell and may_be_gap(cell) for cell in cells))
        return self._numbered(cells, below) or bool(words)

    def _numbered(self, cells: Cells, below: Sequence[Cells]) -> bool:
        """Whether the headings are years, dates, or the 0, 1, 2 of an unnamed DataFrame."""
        given = [(j, cells[j]) for j in self.measured if is_value(cells[j])]
        if [cell for _, cell in given] == list(map(str, range(len(given)))) and len(given) > 1:
            return not cells[0] or (len(given) > 2 and all("." in row[0] for row in below))
        if given and all(dates.is_date(cell) for _, cell in given):
            return not any(dates.is_date(row[j]) for j, _ in given for row in below)
        if not given or not all(YEAR.fullmatch(cell) for _, cell in given):
            return False
        steps = set(np.diff([int(cell) for _, cell in given]).tolist())
        others = [numerals.value(row[j], ".") or 0 for j, _ in given for row in below]
        even = len(steps) == 1 and steps <= {-1, 1, 5, 10}
        return not any(900 < value < 4000 for value in others) or (even and len(given) > 2)
