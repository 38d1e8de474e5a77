"""One look for each thing, on every page, and the Plotly figures that marks are drawn over."""

import html
import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regviz.core.arrays import Array, Indices
from regviz.core.models.labels import Label
from regviz.core.problem import Problem
from regviz.core.problem.data import subscript
from regviz.core.streams import random_rows
from regviz.figures.scene import Figure, Mark

# Okabe and Ito's colors, then two more for a ninth and tenth class.
COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bb1e", "#808080"),
    *("#8c564b", "#6b8e23"),
)
SYMBOLS = (
    *("circle", "square", "up", "diamond", "down", "plus", "left", "right", "hexagon", "pentagon"),
)
# For whatever is compared and is not a class: runs, losses, fits.
RUN_COLORS = ("#e0245e", "#00a5b5", "ink", "#b5791a")
ROWS = "muted"  # the color of rows whose label is a number
GOLD = "#ffd21f"
MOST_POINTS = 400
FRAME_FLOATS = 40_000  # about 200 kB for the bulky marks of one chart
FEW_FRAMES = 10  # in a sweep, or during a drag
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """As the stage writes numbers: fixed decimals, or a power of ten when tiny or huge."""
    size, sign = abs(float(value)), "−" if value < 0 else ""
    if math.isinf(size):
        return f"{sign}∞"
    with localcontext(rounding=ROUND_HALF_UP):  # as JavaScript rounds
        if size >= (1e6 if digits else 1e9) or (digits and 0 < size < 0.9999 * 10.0**-digits):
            mantissa, exponent = f"{Decimal(size):.1e}".split("e")
            return f"{sign}{mantissa}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
        fixed = f"{Decimal(size):.{max(0, digits - max(0, len(str(int(size))) - 2))}f}"
    return sign + fixed if float(fixed) else fixed


def significant(value: float, digits: int = 4) -> str:
    """The value with this many significant digits."""
    if math.isinf(rounded := float(f"{value:.{digits}g}") + 0.0):
        return number(rounded)
    if 10 ** (digits - 1) <= abs(rounded) < 1e9:
        return f"{rounded:,.0f}".replace("-", "−")
    mantissa, _, power = f"{rounded:#.{digits}g}".replace("-", "−", rounded < 0).partition("e")
    return f"{mantissa}×10{str(int(power)).translate(_SUPERSCRIPTS)}" if power else mantissa


def coefficient(weight: float, feature: float) -> str:
    """A weight that multiplies a feature of this size. A larger feature needs more decimals."""
    digits = 2 + int(math.log10(max(abs(feature), 1)))
    return number(round(weight, digits), digits)


def power_of_ten(log10: float) -> str:
    """A number given by its logarithm, which may be far beyond a float's range."""
    if abs(log10) > 1e9:  # its leading digits are lost
        return f"10^({number(log10)})"
    exponent = math.floor(log10 + 0.0022)  # 9.96 rounds up to the next power
    return f"{10 ** (log10 - exponent):.1f}×10{str(exponent).translate(_SUPERSCRIPTS)}"


def from_log(log: float) -> str:
    """A probability or a density, from its natural logarithm. It cannot underflow."""
    return number(math.exp(log)) if abs(log) < 6 else power_of_ten(log / math.log(10))


def summed(terms: Sequence[str], most: int) -> str:
    """ "a − b + …", with at most so many of the terms."""
    return " + ".join([*terms[:most], "…"] if len(terms) > most else terms).replace("+ −", "− ")


def plain(words: str) -> str:
    """Escape words for a Plotly figure, which would read them as HTML."""
    return html.escape(words if len(words) <= 56 else f"{words[:55]}…", quote=False)


def class_name(label: Label) -> str:
    """A text label as it is, and a number as "class 2"."""
    return label if isinstance(label, str) else f"class {label}"


def class_names(labels: Sequence[Label]) -> list[str]:
    """`class_name` of each."""
    return [class_name(label) for label in labels]


def class_place(problem: Problem, k: int) -> int:
    """The place of a class's color and shape. Class 2 keeps its own when class 1 is absent."""
    numbered = all(label in range(len(COLORS)) for label in problem.classes)
    return int(problem.classes[k]) if numbered else k


def class_mark(problem: Problem, k: int) -> str:
    """The subscript of the k-th class in formulas: its own number, if it has one."""
    return subscript(class_place(problem, k))


def class_look(problem: Problem, k: int) -> dict[str, Any]:
    """The color and shape of the k-th class."""
    place = class_place(problem, k)
    return {"color": COLORS[place], "symbol": SYMBOLS[place]}


def weight_name(problem: Problem, place: int, brief: bool = False) -> str:
    """The name of one of the flattened weights: "w₁ (x)", or "w₁ (x) of class 2"."""
    k, j = divmod(place, problem.objective.shape[1])
    name = f"w{subscript(j)}" + ("" if brief else f" ({problem.design.columns[j]})")
    many = problem.objective.shape[0] > 1
    return f"{name} of {class_name(problem.classes[k])}" if many else name


def star(*place: float, label: str = "minimum") -> Mark:
    """The mark of an optimum."""
    return point(
        *place, symbol="star", color=GOLD, size=20, label=label, on_chart=True, key="optimum"
    )


def truth(*place: float) -> Mark:
    """The true weights: two dashed lines that cross."""
    return point(*place, symbol="sight", dashed=True, size=30, label="true weights")


def pins(x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None, **style: Any) -> Mark:
    """A small triangle over each point, to pick out those that a text refers to."""
    return replace(Mark("points", x, y, z, symbol="pin", size=11, color="accent"), **style)


def line(x: ArrayLike, y: ArrayLike, label: str = "", color: str = "ink", **style: Any) -> Mark:
    """A line through these points."""
    return Mark("line", x, y, label=label, color=color, **style)


def dots(x: ArrayLike, y: ArrayLike, label: str = "", color: str = "ink", **style: Any) -> Mark:
    """A marker at each of these points."""
    return Mark("points", x, y, label=label, color=color, **style)


def stems(x: ArrayLike, bottom: ArrayLike, top: ArrayLike, **style: Any) -> Mark:
    """A vertical line at each x."""
    x, bottom, top = np.broadcast_arrays(x, bottom, top)
    return line(strokes(x, x), strokes(bottom, top), **style)


def point(*place: float, **style: Any) -> Mark:
    """One point, in two or three dimensions."""
    return Mark("points", [place[0]], [place[1]], list(place[2:]) or None, **style)


def bar(x: float, width: float, top: float, base: float = 0, **style: Any) -> Mark:
    """A bar that stands on `base`."""
    edges = x + width / 2 * np.array([-1, -1, 1, 1])
    return Mark("area", edges, [base, top, top, base], opacity=0.8, **style)


def shape(kind: Any, points: Array, **style: Any) -> Mark:
    """A mark from `(..., points, 2)` coordinates."""
    return Mark(kind, points[..., 0], points[..., 1], **style)


def travelled(path: Array, **style: Any) -> list[Mark]:
    """A `(2 or 3, steps)` path as far as the playhead, with a marker at its head."""
    style = {"width": 2.5} | style
    whole = Mark("line", path[0], path[1], path[2] if len(path) > 2 else None, **style)
    return [replace(whole, trail=True, label=""), replace(whole, kind="points", size=12, head=True)]


def lettered(path: Array, letter: str, **style: Any) -> list[Mark]:
    """`travelled`, for one of several runs. The letter tells them apart without colour."""
    trail, head = travelled(path, **style)
    marks = [trail, head, replace(head, kind="text", text=letter, color="ink", label="")]
    if letter and len(path) == 2 and np.isfinite(path).all():
        # Runs that converge end in one place, so the letter also stays a third of the way along.
        sizes = np.abs(path).max(axis=1, keepdims=True)
        scaled = path / np.where(sizes > 0, sizes, 1)
        lengths = np.r_[0, np.hypot(*np.diff(scaled)).cumsum()]
        step = int(np.searchsorted(lengths, lengths[-1] / 3))
        marks.append(Mark("label", *path[:, [step]], text=letter, during=(step + 1, 10**9)))
    return marks


def strokes(starts: ArrayLike, ends: ArrayLike) -> Array:
    """One coordinate of many separate segments, `(..., count)` → `(..., 3 × count)`."""
    first, second = np.broadcast_arrays(np.asarray(starts, float), np.asarray(ends, float))
    return np.stack([first, second, first * np.nan], axis=-1).reshape(*first.shape[:-1], -1)


def keyframes(count: int, floats_each: int, step: int, few: bool = False) -> Indices:
    """The steps to send of a bulky mark: dense early on, and always the paused `step`."""
    room = FEW_FRAMES if few else min(2001, max(12, FRAME_FLOATS // floats_each))
    if count <= room:
        return np.arange(count)
    spaced = np.round(np.linspace(0, 1, room) ** 2 * (count - 1)).astype(np.intp)
    return np.union1d(spaced, [min(step, count - 1)])


def drawn_rows(n: int, most: int = MOST_POINTS) -> tuple[Indices, str]:
    """The rows to draw, and a sentence that says so if they are not all the rows."""
    return random_rows(
        n, most
    ), "" if n <= most else f"The chart shows {most} of the {n:,} data points. "


def axis(title: str, limits: Sequence[float] | Array, **more: Any) -> dict[str, Any]:
    """An axis with a fixed range."""
    return {"title": {"text": plain(title)}, "range": [float(end) for end in limits], **more}


def class_axis(ticks: Sequence[str]) -> dict[str, Any]:
    """An axis with a place for each class."""
    places = list(range(len(ticks)))
    return axis("", (-0.6, len(ticks) - 0.4), tickvals=places, ticktext=ticks, showgrid=False)


def flat(x: dict[str, Any], y: dict[str, Any], *traces: dict[str, Any]) -> Figure:
    """A figure in two dimensions."""
    return {"data": list(traces), "layout": {"xaxis": x, "yaxis": y}}


def same_scale(x: dict[str, Any], y: dict[str, Any], *traces: dict[str, Any]) -> Figure:
    """A figure in which a unit is as long across as it is up."""
    domain = {"constrain": "domain"}
    return flat(x | domain, y | domain | {"scaleanchor": "x"}, *traces)


def solid(x: dict[str, Any], y: dict[str, Any], z: dict[str, Any], *traces: Any) -> Figure:
    """A figure in three dimensions."""
    return {"data": list(traces), "layout": {"scene": {"xaxis": x, "yaxis": y, "zaxis": z}}}


def round_up(value: float) -> float:
    """The next round number, so that an axis seldom changes."""
    unit = 10.0 ** math.floor(math.log10(value)) if value > 1e-300 else 1.0
    return next(unit * step for step in (1, 1.5, 2, 3, 4, 6, 8, 10.1) if unit * step >= value)
