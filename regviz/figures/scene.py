"""What a page puts on the stage: charts, boards of numbers, controls and a player.

A scene is plain data. An array with one row for each step moves with the playhead.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from numpy.typing import ArrayLike

from regviz.core.arrays import Array, Indices
from regviz.scenario import Scenario

Figure = dict[str, Any]  # a Plotly figure as a plain dict, which skips Plotly's slow validation


@dataclass(frozen=True)
class Mark:
    """A shape in data coordinates, drawn over a chart's Plotly figure.

    Coordinates are `(points,)`, or `(steps, points)` to move. NaN makes a gap in a line.

    - `line`, `area`, `points`: as named. `arrow`: from each even point to the next.
    - `drops`: a vertical line from each point to the line whose `label` is `text`.
    - `text`: the words in `text`, beside the point.
    - `label`: the same, centred on it. They may be live.
    - `sheet`: in 3D, a square grid of points.
    - `images`: one centred on each point, a unit wide. `z` has all their pixels, row by row, from
      −1 to 1, and `size` is how many make a row.
    """

    kind: Literal["line", "area", "points", "arrow", "drops", "text", "label", "sheet", "images"]
    x: ArrayLike
    y: ArrayLike
    z: ArrayLike | None = None
    _: KW_ONLY
    color: str = "ink"  # a CSS color, or ink, muted, accent or paper from the theme
    width: float = 2.0
    size: float = 8.0
    opacity: float = 1.0
    dashed: bool = False
    symbol: str = "circle"  # never a ring: that is a handle
    label: str = ""  # its entry in the legend. Off the chart, it also gets an arrow at the edge.
    on_chart: bool = False  # the label is written beside this line or point, and not in the legend
    key: str = ""  # its name in a lesson's `omit`, if that is not its label
    text: "Text" = ""
    trail: bool = False  # point t appears at step t
    head: bool = False  # only point t shows at step t
    keyframes: Indices | None = None  # the steps that the rows stand for, if not all of them
    terms: Sequence[str] = ()  # the symbols in formulas that light it when they are pointed at
    ahead: bool = False  # it shows where a run will go, so a lesson hides it until Reveal
    during: tuple[int, int] | None = None  # the first and last step at which it shows


@dataclass(frozen=True)
class Handle:
    """A point that can be dragged, or moved with the arrow keys. It reports "x,y" as `key`."""

    key: str
    label: str
    x: float
    y: float
    _: KW_ONLY
    moves: Literal["x", "y", "xy"] = "xy"  # along one axis, it reports that number alone
    anywhere: bool = False  # a click anywhere on the chart brings it there
    quiet: bool = False  # no ring around it until it is used


@dataclass(frozen=True)
class Live:
    """A number for each step, inside a piece of text."""

    values: ArrayLike
    digits: int = 3
    brackets: bool = False  # around a negative value
    names: Sequence[str] | None = None  # show the name at each value's place instead


@dataclass(frozen=True)
class Math:
    """A typeset formula: MathML as nested `[tag, attributes, *children]`."""

    tree: Sequence[Any]


@dataclass(frozen=True)
class Only:
    """Text that shows at some steps alone."""

    text: "Text"
    steps: ArrayLike  # true or false for each


@dataclass(frozen=True)
class Advice:
    """Words that ask the reader to use a control. A page that lacks the control leaves them out."""

    text: "Text"
    control: str  # the key of a control, a handle or a setting


Part = str | Live | Math | Only | Advice
Text = Part | Sequence[Part]


def joined(*texts: Text) -> list[Part]:
    """The texts as one, with nothing between them."""
    return [part for text in texts for part in ([text] if isinstance(text, Part) else text)]


@dataclass(frozen=True)
class Control:
    """A control on the stage. It reports its value, as a link would write it, as `key`."""

    kind: Literal["slider", "menu", "switch", "button", "number", "date"]
    key: str
    label: str
    help: str
    value: float | str = ""
    _: KW_ONLY
    low: float = 0.0
    high: float = 1.0
    step: float = 0.01
    log: bool = False  # a slider over powers of ten
    zero: bool = False  # whose left end is exactly 0
    options: Sequence[tuple[str, str]] = ()  # value and label, for a menu or a switch
    disabled: bool = False
    rare: bool = False  # it is shown only in its chart's ⋯ menu


@dataclass(frozen=True)
class Readout:
    """A headline number."""

    label: str
    value: Text
    help: str
    _: KW_ONLY
    panel: str = ""  # the key of the panel beside whose title it stands, or else it is under them
    key: str = ""  # its name in a lesson's `omit` and `hide`, if that is not its label


@dataclass(frozen=True)
class Chart:
    """A Plotly figure for what stands still, and marks for what moves."""

    key: str
    title: str
    alt: Text  # for screen readers, which also get the chart's readouts
    figure: Figure
    marks: Sequence[Mark]
    _: KW_ONLY
    caption: Text = ""
    handles: Sequence[Handle] = ()
    controls: Sequence[Control] = ()
    tap: str = ""  # the key under which a click reports "x,y"
    pen: str = ""  # the key under which a stroke reports "x,y,x,y…"
    short: bool = False
    bare: bool = False  # it has no axes, keeps its proportions, and is as high as its width needs
    wide: bool = False


@dataclass(frozen=True)
class Board:
    """Lines of text, then a table. The first cell of each row is its heading."""

    key: str
    title: str
    lines: Sequence[Text] = ()
    _: KW_ONLY
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Text]] = ()
    caption: Text = ""
    controls: Sequence[Control] = ()
    outline: Sequence[str] = ()  # a heading for each line. They all show, and line t from step t.
    wide: bool = False


@dataclass(frozen=True)
class Player:
    """The transport controls."""

    last: int  # the last step
    speed: float = 15.0  # steps a second, at 1×
    caption: Text = ""  # in place of "step 12 / 200"
    pace: Array | None = None  # how long each step takes, against the usual 1
    hidden: bool = False  # the scene stays at the step of its link


@dataclass(frozen=True)
class Banner:
    """A lesson's words: what comes before the experiment, and what comes after."""

    key: str
    title: str
    place: str  # its topic, and its place in its track
    predict: Text
    choices: Sequence[Text]
    move: Text
    answer: Sequence[Text]  # paragraphs. There are none until it is revealed.
    replies: Sequence[Sequence[Text]]  # those that come first: after no choice, and after each
    answered: bool  # `answer` is the lesson's own, and not a reason why it cannot be given
    controls: Sequence[Control]
    order: Sequence[int]  # the numbers of the choices, counted from 1, as they appear on screen


# The settings that an event changes, given the scenario when it arrives and its text.
# That scenario may be newer than the scene, if other events came first.
Action = Callable[[Scenario, str], Mapping[str, Any]]


@dataclass(frozen=True)
class Scene:
    """One view. The first row of panels comes before the notes, and the others after."""

    panels: Sequence[Chart | Board]
    _: KW_ONLY
    banner: Banner | None = None
    presenting: bool = False
    heading: str = ""  # for a page that has no heading of its own around the stage
    summary: Text = ""  # a sentence or two under the heading: what this shows, and what to try
    alert: Text = ""  # what went wrong with a run. It stays beside the player.
    formula: Text = ""  # the one that the view carries out, under its controls
    controls: Sequence[Control] = ()
    readouts: Sequence[Readout] = ()
    notes: Sequence[Text] = ()
    player: Player | None = None
    losses: Array | None = None  # for the `data-loss` attribute: one for each step
    actions: Mapping[str, Action] = field(default_factory=dict)
    models: int = 1  # how many are fitted or descended to draw it, which sets the work of a sweep
