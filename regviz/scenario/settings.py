"""Every setting, described once: its default, the values that it can take, and its widget.

A field's name is its key in a link. Links leave defaults out and must keep their settings, so a
default here must not change. A default of None depends on other settings: see `Scenario.effective`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from regviz.core.checks import MAX_APP_FEATURES, MAX_CLASSES, MAX_DEGREE
from regviz.core.descent.optimizers import OPTIMIZERS, Optimizer
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.core.streams import MAX_SEED
from regviz.scenario.forms import (
    ONE,
    PAIR,
    Character,
    Flag,
    Form,
    Name,
    Names,
    Number,
    OneOf,
    OrNothing,
    Pairs,
    Record,
    Several,
    Whole,
)
from regviz.tables.delimited import CODE_PAGES, SEPARATORS

DIGITS = "digits"  # the source whose rows are images
MAX_N = 10_000
MAX_STEPS = 2_000
MAX_WEIGHTS = MAX_CLASSES * (1 + MAX_APP_FEATURES)
WEIGHTS = Several(ONE, MAX_WEIGHTS)
RATE, BATCH = Number(1e-12, 1000), Whole(0, 512)
TRUE_WEIGHT = Number(-1000.0, 1000.0)
MAX_RACE = 4
MAX_CHOICES = 4
MAX_SCORE = 5
MAX_STROKES = 12
KEPT_RUN = Record(
    {
        "optimizer": OneOf(OPTIMIZERS),
        "lr": RATE,
        "batch": BATCH,
        "start": Several(ONE, MAX_WEIGHTS, 0),
    }
)
NOISE_NAMES = {key: noise.title for key, noise in NOISES.items()} | {"logistic": "Logistic(0, 1)"}
PENALTIES = (0.0, *(float(f"{digit}e{power}") for power in range(-4, 2) for digit in (1, 3)))
MAX_POINTS, CANVAS = 200, 5.0  # drawn points lie within ±CANVAS
PENS = ("0", "1", "2", "3", "4", "5", "erase")
POINT = Record({"x": Number(-CANVAS, CANVAS), "y": Number(-CANVAS, CANVAS), "class": Whole(0, 5)})
FIRST_POINTS = (
    *((-3.0, -2.0, 0), (-2.0, 0.5, 0), (-1.0, -2.5, 0), (0.5, -1.5, 0), (1.0, 1.0, 0)),
    *((3.0, 2.0, 1), (2.0, -0.5, 1), (1.0, 3.0, 1), (-1.0, 2.0, 1), (-0.5, -0.5, 1)),
)

Point = tuple[float, float, int]
KeptRun = tuple[str, float, int, tuple[float, ...]]
T = TypeVar("T")


class Trait(Enum):
    """What the app must know about a setting, apart from its range."""

    SHAPED = "It only makes sense for weights of one shape."
    WORKING = "It holds working weights, which mean something else once standardized."
    STAGE_ONLY = "Nothing outside the stage depends on it, apart from its own widget."
    OF_A_TABLE = "It says how one table is read, as the like argument of `read_table` does."
    SIMULATED = "It applies to simulated data alone."
    ADDED_NOISE = "It applies to models that add noise to their score."
    MANY_CLASSES = "It applies to softmax."
    TWO_FEATURES = "It applies to data with two features."


SHAPED, WORKING, STAGE_ONLY, OF_A_TABLE, SIMULATED, ADDED_NOISE, MANY_CLASSES, TWO_FEATURES = Trait


@dataclass(frozen=True)
class Setting:
    """What the link, the sidebar and a scene's controls all read."""

    form: Form  # every value that a link may hold
    traits: tuple[Trait, ...]
    label: str = ""
    help: str = ""
    stops: Sequence[float] = ()  # of its slider. On the stage, only the first and last matter.
    step: float = 0  # of that slider on the stage. With 0, it has a logarithmic scale.
    options: Mapping[Any, str] | None = None  # the title of each value, for a switch or a menu
    sidebar: str = ""  # its section there: "Data", "Data/More", "Model" or "Descent"


def setting(default: T, form: Form, *traits: Trait, **widget: Any) -> T:
    """Declare a field that links can carry. `widget` holds the other fields of `Setting`."""
    return field(default=default, metadata={"setting": Setting(form, traits, **widget)})


def switch(label: str, off: str, on: str, about: str, *traits: Trait, sidebar: str = "") -> bool:
    """Declare a flag that is off by default, with a title for each position."""
    options = {False: off, True: on}
    return setting(
        False, Flag(), *traits, label=label, help=about, options=options, sidebar=sidebar
    )


# These classes are tables, which the formatter would spread out to one argument a line.
# fmt: off
@dataclass(frozen=True)
class DataSettings:
    """Where the rows come from."""

    source: str = setting("simulated", OneOf(()))  # `Course.forms` has its values
    # A column's name or, if no column has that name, those of several, written as `columns` are.
    target: str | None = setting(None, Name(1, 2500), OF_A_TABLE)
    columns: tuple[str, ...] | None = setting(None, Names(MAX_APP_FEATURES, 1), OF_A_TABLE)
    counts: str | None = setting(None, Name(0), OF_A_TABLE)  # "": each row is one case
    trials: str | None = setting(None, Name(), OF_A_TABLE)
    categorical: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)
    numeric: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)
    ignore_case: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)
    baseline: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)  # each as column:level
    split: str | None = setting(None, Name(1, 1000), OF_A_TABLE)  # column:value, to hold out
    missing: tuple[str, ...] | None = setting(None, Names(100), OF_A_TABLE)
    missing_in: tuple[tuple[str, str], ...] = setting((), Pairs(1000), OF_A_TABLE)
    decimal: str | None = setting(None, Character(".,"), OF_A_TABLE)
    dayfirst: bool | None = setting(None, Flag(), OF_A_TABLE)
    sheet: str | None = setting(None, Name(), OF_A_TABLE)
    encoding: str | None = setting(None, OneOf(CODE_PAGES), OF_A_TABLE)
    separator: str | None = setting(None, Character("".join(SEPARATORS)), OF_A_TABLE)
    header: int | None = setting(None, Whole(0, 10_000), OF_A_TABLE)
    skip: tuple[int, ...] | None = setting(None, Several(Whole(1, 2**20), 5000, 0), OF_A_TABLE)
    points: tuple[Point, ...] = setting(FIRST_POINTS, Several(POINT, MAX_POINTS, 0, ";"))
    labels: int = setting(0, Whole(0, MAX_SEED), STAGE_ONLY, SIMULATED, sidebar="Data")
    features: int | None = setting(
        None, Whole(1, 2), SIMULATED,
        label="Features", help="How many input values each data point has.",
        options={1: "One", 2: "Two"}, sidebar="Data",
    )
    classes: int = setting(
        3, Whole(2, 6), SIMULATED, MANY_CLASSES,
        label="Classes", help="How many classes there are.", stops=range(2, 7), sidebar="Data",
    )
    n: int = setting(
        100, Whole(2, MAX_N), STAGE_ONLY, SIMULATED,
        label="Data points", help="How many data points are generated.",
        stops=(5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, MAX_N), sidebar="Data",
    )
    noise: float = setting(
        1.0, Number(0, 10), STAGE_ONLY, SIMULATED, ADDED_NOISE,
        label="Noise scale",
        help="The noise ε is multiplied by this before it is added to the score.",
        stops=(0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0), step=0.05, sidebar="Data",
    )
    holdout: float | None = setting(
        None, Number(0, 0.9),
        label="Test fraction",
        help="This fraction of the data is kept out of the fit, and gives the test loss.",
        stops=(0.0, 0.1, 0.2, 0.3, 0.5), step=0.05, sidebar="Data/More",
    )
    errors: str | None = setting(
        None, OneOf(NOISES), SIMULATED, ADDED_NOISE,
        label="Noise, ε",
        help="The noise that generates the labels. The model may assume another distribution.",
        options=NOISE_NAMES, sidebar="Data",
    )
    outliers: float = setting(
        0.0, Number(0, 0.5), SIMULATED, ADDED_NOISE,
        label="Outliers", help="The fraction of the data points whose noise is ten times as large.",
        stops=(0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3), sidebar="Data/More",
    )
    correlation: float = setting(
        0.0, Number(-0.999, 0.999), SIMULATED, TWO_FEATURES,
        label="Correlation",
        help="How closely the two features move together. A strong correlation slows descent.",
        stops=(-0.9, -0.5, 0.0, 0.5, 0.8, 0.9, 0.95, 0.99), sidebar="Data/More",
    )
    stretch: float = setting(
        1.0, Number(0.001, 1000), SIMULATED,
        label="Scale of the last feature",
        help="The last feature is multiplied by this, as if it were measured in smaller units.",
        stops=(1.0, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0), sidebar="Data/More",
    )
    seed: int = setting(
        1, Whole(0, MAX_SEED), SIMULATED,
        label="Seed", help="The same seed gives the same data.", sidebar="Data/More",
    )
    weights: tuple[float, ...] | None = setting(
        None, Several(TRUE_WEIGHT, 18), SHAPED, SIMULATED, sidebar="Data/More"
    )
    sample: int | None = setting(None, Whole(2, 100_000))


@dataclass(frozen=True)
class ModelSettings:
    """What is fitted to them."""

    model: str = setting(
        "linear", OneOf(FAMILIES),
        label="Noise that the model assumes",
        help="This decides the loss. With two classes, Gaussian noise gives probit regression.",
        sidebar="Model",
    )
    degree: int = setting(
        1, Whole(1, MAX_DEGREE),
        label="Polynomial degree",
        help="Adds every product of features up to this degree, so that the fit can curve.",
        stops=range(1, MAX_DEGREE + 1), step=1, sidebar="Model",
    )
    l2: float = setting(
        0.0, Number(0, 1000), STAGE_ONLY,
        label="L2 (ridge) penalty",
        help="Regularization that adds this number × half the sum of the squared slopes to the "
        "loss.",
        stops=PENALTIES, sidebar="Model",
    )
    l1: float = setting(
        0.0, Number(0, 1000), STAGE_ONLY,
        label="L1 (lasso) penalty",
        help="Regularization that adds this number × the sum of the absolute slopes to the loss. "
        "It can make a weight exactly 0.",
        stops=PENALTIES, sidebar="Model",
    )
    reference: str | None = setting(
        None, Name(), SHAPED, MANY_CLASSES,
        label="Reference class",
        help="The class whose weights are fixed at zero. The other classes are compared with it.",
        sidebar="Model",
    )
    penalize_intercept: bool = switch(
        "Penalize the intercepts", "Penalize slopes only", "Intercepts too",
        "Whether the penalties act on the intercepts too.", sidebar="Model",
    )
    standardize: bool | None = setting(
        None, Flag(),
        label="Standardize",
        help="Shift each feature to mean 0 and scale it to standard deviation 1.",
        sidebar="Model",
    )


@dataclass(frozen=True)
class DescentSettings:
    """How the fit is searched for."""

    optimizer: str = setting(
        "gd", OneOf(OPTIMIZERS), STAGE_ONLY,
        label="Optimizer", help="The rule that turns the gradient into a step.",
        options={key: each.title for key, each in OPTIMIZERS.items()}, sidebar="Descent",
    )
    lr: float | None = setting(
        None, RATE,
        label="Learning rate",
        help="Each step is the gradient times this number, η. Newton's method does not use it.",
        stops=(0.001, 10),
    )
    batch: int = setting(
        0, BATCH, STAGE_ONLY,
        label="Batch size (0: all data)",
        help="How many data points each step uses. All of them give the exact gradient. "
        "A mini-batch gives a noisy estimate: that is stochastic gradient descent.",
        stops=(0, 1, 2, 4, 8, 16, 32, 64), sidebar="Descent",
    )
    start: tuple[float, ...] | None = setting(
        None, WEIGHTS, SHAPED, WORKING, STAGE_ONLY, sidebar="Descent"
    )
    steps: int = setting(
        200, Whole(1, MAX_STEPS), STAGE_ONLY,
        label="Steps", help="How many steps the run takes.",
        stops=(10, 20, 50, 100, 200, 500, 1000, MAX_STEPS), sidebar="Descent",
    )
    # A run that is removed leaves None, so that the others keep their letters.
    race: tuple[KeptRun | None, ...] = setting(
        (), Several(OrNothing(KEPT_RUN), MAX_RACE, 0, ";"), SHAPED
    )

    @property
    def method(self) -> Optimizer:
        """The optimizer itself."""
        return OPTIMIZERS[self.optimizer]


@dataclass(frozen=True)
class DisplaySettings:
    """What is on screen. These change no data, fit or run."""

    lesson: str | None = setting(None, OneOf(()))  # `Course.forms` has its values
    chapter: str | None = setting(None, OneOf(()))  # the same
    practice: str | None = setting(None, OneOf(("loss", "descent", "softmax")))
    choice: int | None = setting(None, Whole(1, MAX_CHOICES))
    reveal: bool = setting(False, Flag())
    present: bool = setting(False, Flag())
    focus: str | None = setting(None, Name())
    tab: str | None = setting(None, Name())
    step: int = setting(0, Whole(0, MAX_STEPS), SHAPED)
    play: bool = setting(False, Flag())  # Play begins when the link opens. Any change clears it.
    surface: str = setting(
        "contours", OneOf(("contours", "3d")),
        label="View", help="Look at the surface from above, or turn it in space.",
        options={"contours": "Contours", "3d": "3D"},
    )
    across: int | None = setting(None, Whole(0, MAX_WEIGHTS - 1), SHAPED)
    up: int | None = setting(None, Whole(0, MAX_WEIGHTS - 1), SHAPED)
    psi: tuple[float, ...] | None = setting(None, WEIGHTS, SHAPED, WORKING)
    probe: tuple[float, ...] | None = setting(None, Several(ONE, 2), SHAPED)
    picture: str = setting("smile", Name(), SHAPED)  # of ψ, for images
    strength: float = setting(
        0.0, Number(-3, 3), SHAPED,
        label="Strength", help="ψ is the picture times this.", stops=(-3, 3), step=0.05,
    )
    strokes: tuple[tuple[float, ...], ...] | None = setting(
        None, Several(Several(Whole(0, 400), 130, 2), MAX_STROKES, 0, ";"), SHAPED
    )
    repeat: str = setting(
        "labels", OneOf(("labels", "sample")),
        label="Repeat with", help="What is generated again for each sample.",
        options={"labels": "New labels, same X", "sample": "New X too"},
    )
    hand: tuple[float, ...] | None = setting(None, WEIGHTS, SHAPED, WORKING)
    sd: float | None = setting(None, Number(1e-15, 1e15), SHAPED)
    row: int = setting(1, Whole(1, 100_000), SHAPED)
    score: float = setting(-4.0, Number(-8, 8))
    label: int = setting(1, Whole(0, 2))
    signs: bool = switch(
        "Label coding", "Labels 0 and 1", "Labels −1 and +1", "Both codings give the same model."
    )
    squares: bool = switch(
        "Losses", "Cross-entropy", "With squared error", "Compare with (p − y)² / 2."
    )
    pairs: bool = switch(
        "Fit", "Softmax", "Logistic for each pair", "Fit all the classes, or each pair alone."
    )
    scores: tuple[float, ...] = setting(
        (2.0, 1.0, -1.0), Several(Number(-MAX_SCORE, MAX_SCORE), 3, 2)
    )
    lift: float = setting(
        0.0, Number(0, 1000), label="Add to every score",
        help="The same number is added to each score.", stops=(0, 1000), step=10
    )
    mend: bool = switch(
        "Formula", "Textbook formula", "Subtract the largest score", "How softmax is computed."
    )
    show_x: int = setting(0, Whole(0, MAX_APP_FEATURES - 1), SHAPED)
    show_y: int = setting(1, Whole(0, MAX_APP_FEATURES - 1), SHAPED)
    panels: int = setting(0, Whole(0, MAX_APP_FEATURES - 1), SHAPED)
    pen: str = setting("0", OneOf(PENS))
    case: tuple[float, ...] | None = setting(None, Several(ONE, MAX_APP_FEATURES), SHAPED)
    threshold: float = setting(
        0.5, Number(0.001, 0.999),
        label="Threshold",
        help="The model predicts the second class if its probability is at least this.",
        stops=(0.01, 0.99), step=0.01,
    )
    vary: str = setting(
        "l2", OneOf(("l2", "l1", "degree")),
        label="Vary", help="The setting to try.",
        options={"l2": "L2 penalty", "l1": "L1 penalty", "degree": "Degree"},
    )
    thorough: bool = setting(False, Flag())
    gap: bool = switch(
        "Scale", "Loss", "Log scale", "The log scale shows how far the loss is above its minimum."
    )
    valley: tuple[float, ...] | None = setting(None, PAIR, SHAPED, WORKING)
    outlier: tuple[float, ...] | None = setting(None, PAIR, SHAPED)
# fmt: on


_PARTS = {
    "data": DataSettings,
    "model": ModelSettings,
    "descent": DescentSettings,
    "display": DisplaySettings,
}
PARTS = {each.name: name for name, part in _PARTS.items() for each in fields(part)}
SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for part in _PARTS.values() for each in fields(part)
}
FORMS = {key: each.form for key, each in SETTINGS.items()}


@cache
def keys(trait: Trait) -> tuple[str, ...]:
    """The settings that have this trait."""
    return tuple(key for key, each in SETTINGS.items() if trait in each.traits)


def in_section(title: str) -> frozenset[str]:
    """The settings of one section of the sidebar."""
    return frozenset(key for key, each in SETTINGS.items() if each.sidebar.startswith(title))
