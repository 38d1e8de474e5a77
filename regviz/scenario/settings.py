"""Every setting, with its default and its range. A field's name is its key in a link.

Links leave defaults out and must keep their settings, so a default here must not change. A default
of None depends on other settings, and the property that works it out is promised too.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cache
from typing import Any, TypeVar

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import MAX_CLASSES, MAX_DEGREE, MAX_FEATURES
from regviz.core.descent.optimizers import OPTIMIZERS, Optimizer
from regviz.core.models import FAMILIES
from regviz.core.models.family import Family, Kind, latent
from regviz.core.models.noise import NOISES, Noise
from regviz.core.streams import MAX_SEED
from regviz.scenario.curriculum import LESSONS, MAX_CHOICES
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
    Record,
    Several,
    Whole,
)
from regviz.scenario.pages import PAGES, Tab, chosen
from regviz.tables.delimited import CODE_PAGES, SEPARATORS

MAX_N = 10_000
MAX_STEPS = 2_000
MAX_WEIGHTS = MAX_CLASSES * (1 + MAX_FEATURES)
WEIGHTS = Several(ONE, MAX_WEIGHTS)
RATE, BATCH = Number(1e-12, 1000), Whole(0, 512)
MAX_RACE = 4
MAX_SCORE = 5
KEPT_RUN = Record(
    {
        "optimizer": OneOf(OPTIMIZERS),
        "lr": RATE,
        "batch": BATCH,
        "start": Several(ONE, MAX_WEIGHTS, 0),
    }
)
SOURCES = {
    "simulated": "Simulated",
    "penguins": "Penguins",
    "tips": "Tips",
    "iris": "Iris",
    "drawn": "Draw",
    "upload": "Your table",
}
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


SHAPED, WORKING, STAGE_ONLY, OF_A_TABLE = Trait


def setting(default: T, form: Form, *traits: Trait) -> T:
    """Declare a field that links can carry."""
    return field(default=default, metadata={"form": form, "traits": traits})


@dataclass(frozen=True)
class DataSettings:
    """Where the rows come from."""

    source: str = setting("simulated", OneOf(SOURCES))
    # A column's name or, if no column has that name, those of several, written as `columns` are.
    target: str | None = setting(None, Name(1, 2500), OF_A_TABLE)
    columns: tuple[str, ...] | None = setting(None, Names(MAX_FEATURES, 1), OF_A_TABLE)
    counts: str | None = setting(None, Name(0), OF_A_TABLE)  # "": each row is one case
    trials: str | None = setting(None, Name(), OF_A_TABLE)
    categorical: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)
    numeric: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)
    baseline: tuple[str, ...] = setting((), Names(100), OF_A_TABLE)  # each as column:level
    missing: tuple[str, ...] | None = setting(None, Names(100), OF_A_TABLE)
    decimal: str | None = setting(None, Character(".,"), OF_A_TABLE)
    dayfirst: bool | None = setting(None, Flag(), OF_A_TABLE)
    sheet: str | None = setting(None, Name(), OF_A_TABLE)
    encoding: str | None = setting(None, OneOf(CODE_PAGES), OF_A_TABLE)
    separator: str | None = setting(None, Character("".join(SEPARATORS)), OF_A_TABLE)
    header: int | None = setting(None, Whole(0, 10_000), OF_A_TABLE)
    skip: tuple[int, ...] | None = setting(None, Several(Whole(1, 2**20), 5000, 0), OF_A_TABLE)
    points: tuple[Point, ...] = setting(FIRST_POINTS, Several(POINT, MAX_POINTS, 0, ";"))
    features: int | None = setting(None, Whole(1, 2))
    classes: int = setting(3, Whole(2, 6))
    n: int = setting(100, Whole(2, MAX_N), STAGE_ONLY)
    weights: tuple[float, ...] | None = setting(None, Several(Number(-1000, 1000), 18), SHAPED)
    noise: float = setting(1.0, Number(0, 10), STAGE_ONLY)
    seed: int = setting(1, Whole(0, MAX_SEED))
    labels: int = setting(0, Whole(0, MAX_SEED), STAGE_ONLY)
    errors: str | None = setting(None, OneOf(NOISES))
    outliers: float = setting(0.0, Number(0, 0.5))
    correlation: float = setting(0.0, Number(-0.999, 0.999))
    stretch: float = setting(1.0, Number(0.001, 1000))
    holdout: float = setting(0.0, Number(0, 0.9))
    sample: int | None = setting(None, Whole(2, 100_000))


@dataclass(frozen=True)
class ModelSettings:
    """What is fitted to them."""

    model: str = setting("linear", OneOf(FAMILIES))
    degree: int = setting(1, Whole(1, MAX_DEGREE))
    l2: float = setting(0.0, Number(0, 1000), STAGE_ONLY)
    l1: float = setting(0.0, Number(0, 1000), STAGE_ONLY)
    reference: str | None = setting(None, Name(), SHAPED)
    penalize_intercept: bool = setting(False, Flag())
    standardize: bool | None = setting(None, Flag())


@dataclass(frozen=True)
class DescentSettings:
    """How the fit is searched for."""

    optimizer: str = setting("gd", OneOf(OPTIMIZERS), STAGE_ONLY)
    lr: float | None = setting(None, RATE)
    batch: int = setting(0, BATCH, STAGE_ONLY)  # 0 is the full batch
    start: tuple[float, ...] | None = setting(None, WEIGHTS, SHAPED, WORKING, STAGE_ONLY)
    steps: int = setting(200, Whole(1, MAX_STEPS), STAGE_ONLY)
    # A run that is removed leaves None, so that the others keep their letters.
    race: tuple[KeptRun | None, ...] = setting(
        (), Several(OrNothing(KEPT_RUN), MAX_RACE, 0, ";"), SHAPED
    )

    @property
    def method(self) -> Optimizer:
        """The optimizer itself."""
        return OPTIMIZERS[self.optimizer]


@dataclass(frozen=True)
class ViewSettings:
    """What is on screen. These change no data, fit or run."""

    lesson: str | None = setting(None, OneOf(LESSONS))
    choice: int | None = setting(None, Whole(1, MAX_CHOICES))
    reveal: bool = setting(False, Flag())
    present: bool = setting(False, Flag())
    focus: str | None = setting(None, Name())
    tab: str | None = setting(None, Name())
    step: int = setting(0, Whole(0, MAX_STEPS), SHAPED)
    surface: str = setting("contours", OneOf(("contours", "3d")))
    across: int | None = setting(None, Whole(0, MAX_WEIGHTS - 1), SHAPED)
    up: int | None = setting(None, Whole(0, MAX_WEIGHTS - 1), SHAPED)
    psi: tuple[float, ...] | None = setting(None, WEIGHTS, SHAPED, WORKING)
    probe: tuple[float, ...] | None = setting(None, Several(ONE, 2), SHAPED)
    repeat: str = setting("labels", OneOf(("labels", "sample")))
    hand: tuple[float, ...] | None = setting(None, WEIGHTS, SHAPED, WORKING)
    sd: float | None = setting(None, Number(1e-15, 1e15), SHAPED)
    row: int = setting(1, Whole(1, 100_000), SHAPED)
    score: float = setting(-4.0, Number(-8, 8))
    label: int = setting(1, Whole(0, 2))
    signs: bool = setting(False, Flag())
    squares: bool = setting(False, Flag())
    pairs: bool = setting(False, Flag())
    scores: tuple[float, ...] = setting(
        (2.0, 1.0, -1.0), Several(Number(-MAX_SCORE, MAX_SCORE), 3, 2)
    )
    lift: float = setting(0.0, Number(0, 1000))
    mend: bool = setting(False, Flag())
    show_x: int = setting(0, Whole(0, MAX_FEATURES - 1), SHAPED)
    show_y: int = setting(1, Whole(0, MAX_FEATURES - 1), SHAPED)
    pen: str = setting("0", OneOf(PENS))
    case: tuple[float, ...] | None = setting(None, Several(ONE, MAX_FEATURES), SHAPED)
    threshold: float = setting(0.5, Number(0.001, 0.999))
    vary: str = setting("l2", OneOf(("l2", "l1", "degree")))
    thorough: bool = setting(False, Flag())
    gap: bool = setting(False, Flag())
    valley: tuple[float, ...] | None = setting(None, PAIR, SHAPED, WORKING)
    outlier: tuple[float, ...] | None = setting(None, PAIR, SHAPED)


@dataclass(frozen=True)
class Scenario:
    """All that a link holds."""

    data: DataSettings = DataSettings()
    model: ModelSettings = ModelSettings()
    descent: DescentSettings = DescentSettings()
    view: ViewSettings = ViewSettings()

    def __getitem__(self, key: str) -> Any:
        return getattr(getattr(self, PARTS[key]), key)

    def set(self, **values: Any) -> "Scenario":
        """The scenario with these settings, named by their keys."""
        parts: dict[str, Any] = {}
        for key, value in values.items():
            part = PARTS[key]
            parts[part] = replace(parts.get(part, getattr(self, part)), **{key: value})
        return replace(self, **parts)

    def change(self, **values: Any) -> "Scenario":
        """Like `set`, but what described weights of another shape goes back to its default."""
        changed = self.set(**values)
        if changed.data.source != self.data.source:  # these were said of another table
            others = (key for key in ("sample", *keys(OF_A_TABLE)) if key not in values)
            changed = changed.set(**{key: DEFAULT[key] for key in others})
        if changed.shape == self.shape:
            if changed.standardize == self.standardize:
                return changed
            return changed.set(**{key: DEFAULT[key] for key in keys(WORKING) if key not in values})
        stale = [
            *keys(SHAPED),
            *(["lr", "errors"] if changed.family.kind is not self.family.kind else []),
        ]
        if changed.true_shape == self.true_shape and changed.family.kind is self.family.kind:
            stale.remove("weights")
        return changed.set(**{key: DEFAULT[key] for key in stale if key not in values})

    def on_page(self, page: str) -> "Scenario":
        """The scenario as this page shows it, since some views suit one kind of label alone."""
        needed = self.needs(page)
        if needed is None or FAMILIES[needed].kind is self.family.kind:
            return self
        if page == "data" and self.data.source not in ("simulated", "drawn"):
            return self  # the view asks for another target, which this page can choose
        if self.data.source == "drawn" or (
            self.family.kind is Kind.TWO_CLASSES and needed == "softmax"
        ):
            return self.change(model=needed)
        return self.change(model=needed, source="simulated")  # a table's target would not suit

    def needs(self, page: str) -> str | None:
        """A model of the kind that the view insists on, if it does."""
        tab = self.tab(page)
        return tab.needs if tab else None

    def tab(self, page: str) -> Tab | None:
        """The view that this page shows, if it has any."""
        return PAGES[page][chosen(page, self.view.tab)] if page in PAGES else None

    @property
    def shape(self) -> Hashable:
        """Scenarios that agree in this have weights of the same shape, for the same columns."""
        data = self.data
        drawn = {point[2] for point in data.points} if data.source == "drawn" else set()
        table = data.source, *(self[key] for key in keys(OF_A_TABLE)), len(drawn)
        return self.family.kind, self.true_shape, table, self.model.degree

    @property
    def family(self) -> Family:
        """The model that is fitted."""
        return FAMILIES[self.model.model]

    @property
    def errors(self) -> Noise:
        """The noise that makes simulated data. By default, the one that the model assumes."""
        return NOISES[self.data.errors] if self.data.errors else latent(self.family).noise

    @property
    def true_shape(self) -> tuple[int, int]:
        """The shape of the weights that make simulated data."""
        many = self.family.kind is Kind.MANY_CLASSES
        return self.data.classes if many else 1, 1 + (self.data.features or (2 if many else 1))

    @property
    def true_weights(self) -> Array:
        """The weights that make simulated data."""
        if self.data.weights is not None:
            return np.reshape(self.data.weights, self.true_shape)
        truth = self.family.usual_weights(*self.true_shape)
        truth[:, -1] /= self.data.stretch  # the same model, with one feature in other units
        return truth

    @property
    def standardize(self) -> bool:
        """Whether descent and the penalty work on standardized features."""
        usual = self.data.source not in ("simulated", "drawn") or self.model.degree > 1
        return usual if self.model.standardize is None else self.model.standardize

    @property
    def rate(self) -> float:
        """The learning rate."""
        return self.descent.lr or self.family.rate


DEFAULT = Scenario()
_FIELDS = {f: part.name for part in fields(DEFAULT) for f in fields(getattr(DEFAULT, part.name))}
PARTS = {f.name: part for f, part in _FIELDS.items()}
FORMS: dict[str, Form] = {f.name: f.metadata["form"] for f in _FIELDS}


@cache
def keys(trait: Trait) -> tuple[str, ...]:
    """The settings that have this trait."""
    return tuple(f.name for f in _FIELDS if trait in f.metadata["traits"])
