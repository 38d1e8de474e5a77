"""One variant of an exercise, and the tools with which exercises are written.

Text is plain, with LaTeX between dollar signs. A paragraph between double dollar signs is an
equation on a line of its own.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.core.problem.objective import Objective
from regviz.figures import maths

TOLERANCE = 0.005  # an answer may be this far from the right one
PRECISION = "Give your answer to 3 decimal places. Keep 4 decimal places while you calculate."
Table = Mapping[str, Sequence[str]]  # the heading and the cells of each column
Paragraph = str | Table
Typesetter = Callable[[str, bool], str]  # from LaTeX, and whether it has a line of its own


@dataclass(frozen=True)
class Question:
    """It has one numerical answer."""

    text: Sequence[Paragraph]
    answer: float
    solution: Sequence[Paragraph]
    mistakes: Mapping[str, float]  # the explanation of each common mistake, and its answer
    link: str = ""  # the page and the query of the same numbers in the app
    is_degenerate: bool = False

    @property
    def is_fair(self) -> bool:
        """Whether the answer, the answer of each mistake, and zero can all be told apart."""
        values = [self.answer, *self.mistakes.values()]
        gaps = [abs(self.answer), *(abs(a - b) for a, b in combinations(values, 2))]
        return not self.is_degenerate and all(4 * TOLERANCE < gap < 1e4 for gap in gaps)


def pick(random: Random, low: float, high: float, digits: int = 1) -> float:
    """A number with so many decimal places, which is not zero."""
    return round(random.uniform(low, high), digits) or pick(random, low, high, digits)


def picks(random: Random, count: int, low: float, high: float, digits: int = 1) -> Array:
    """Several such numbers, all different."""
    values = [pick(random, low, high, digits) for _ in range(count)]
    return (
        np.array(values) if len(set(values)) == count else picks(random, count, low, high, digits)
    )


def objective_of(model: str, features: ArrayLike, targets: ArrayLike) -> Objective:
    """The core's mean loss of a few data points. Each feature and each target is a row."""
    rows = np.atleast_2d(np.asarray(features, dtype=float))
    X = np.column_stack([np.ones(rows.shape[1]), *rows])
    return Objective(FAMILIES[model], X, np.atleast_2d(np.asarray(targets, dtype=float)))


def number(value: float) -> str:
    """At most four decimal places."""
    return f"{round(float(value), 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def factor(value: float) -> str:
    """The same, in brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)


def terms(values: Iterable[float]) -> str:
    """A sum, such as 1.5 - 2 + 3."""
    return " + ".join(map(number, values)).replace("+ -", "- ")


def column(values: Iterable[float]) -> list[str]:
    """The cells of a table."""
    return [f"${number(value)}$" for value in values]


def in_link(values: Iterable[float]) -> str:
    """A list in a link."""
    return ",".join(map(number, values))


def as_mathml(latex: str, is_display: bool) -> str:
    """For regviz's own pages."""
    markup = maths.markup(maths.from_latex(latex, is_display))
    return f'<span class="{"rv-equation" if is_display else "rv-math"}">{markup}</span>'


def as_mathjax(latex: str, is_display: bool) -> str:
    """For Moodle and Canvas, which typeset it."""
    return rf"\[{escape(latex)}\]" if is_display else rf"\({escape(latex)}\)"


def html(paragraphs: Sequence[Paragraph], typeset: Typesetter) -> str:
    """The paragraphs and tables as HTML."""
    return "".join(
        f"<p>{inline(each, typeset)}</p>" if isinstance(each, str) else _table(each, typeset)
        for each in paragraphs
    )


def inline(text: str, typeset: Typesetter) -> str:
    """One piece of text as HTML."""
    if text.startswith("$$"):
        return typeset(text.strip("$"), True)
    pieces = re.split(r"\$(.+?)\$", text)
    return "".join(
        typeset(piece, False) if place % 2 else escape(piece, quote=False)
        for place, piece in enumerate(pieces)
    )


def _table(table: Table, typeset: Typesetter) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        style = "padding: 0.3em 0.7em; text-align: right"  # a platform has no styles of ours
        return "".join(f'<{tag} style="{style}">{inline(each, typeset)}</{tag}>' for each in cells)

    rows = [row("th", table), *(row("td", each) for each in zip(*table.values(), strict=True))]
    return f'<div class="rv-table"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>'
