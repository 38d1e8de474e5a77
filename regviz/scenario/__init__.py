"""The scenario: the value of every setting, which is all that a link holds."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.core.models.family import Family, Kind, latent
from regviz.core.models.noise import NOISES, Noise
from regviz.scenario.pages import OPENING_TABS, PAGES, Tab
from regviz.scenario.settings import (
    DIGITS,
    OF_A_TABLE,
    PARTS,
    SETTINGS,
    SHAPED,
    WORKING,
    DataSettings,
    DescentSettings,
    DisplaySettings,
    ModelSettings,
    Trait,
    keys,
)


@dataclass(frozen=True)
class Scenario:
    """An immutable value. `scenario["l2"]` reads a setting by its key in links."""

    data: DataSettings = field(default_factory=DataSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    descent: DescentSettings = field(default_factory=DescentSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)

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
        if changed.data.source != self.data.source:  # these described the previous table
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
        """The scenario as this page shows it, since some views need one kind of label."""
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
        """A model with the kind of label that the open view needs, if it needs one."""
        tab = self.tab(page)
        return tab.needs if tab else None

    def tabs(self, page: str) -> dict[str, Tab]:
        """The tabs that this page offers for this model."""
        noisy = self.family.adds_noise
        return {
            key: tab for key, tab in PAGES.get(page, {}).items() if noisy or not tab.needs_noise
        }

    def tab_key(self, page: str) -> str | None:
        """The key of the tab that this page shows, if it has any."""
        tabs = self.tabs(page)
        return next(
            (key for key in (self.display.tab, OPENING_TABS.get(page), *tabs) if key in tabs), None
        )

    def tab(self, page: str) -> Tab | None:
        """That tab."""
        return self.tabs(page).get(self.tab_key(page) or "")

    def sidebar(self, page: str) -> list[str]:
        """The settings that the open view uses, apart from those that it has controls for."""
        tab = self.tab(page)
        holds = {
            Trait.SIMULATED: self.data.source == "simulated",
            Trait.ADDED_NOISE: self.family.adds_noise,
            Trait.MANY_CLASSES: self.family.kind is Kind.MANY_CLASSES,
            Trait.TWO_FEATURES: self.true_shape[1] > 2,
        }
        wanted = tab.uses - set(tab.staged) if tab else frozenset()
        if self.data.split:
            wanted -= {"holdout"}
        if self.data.source == DIGITS:
            wanted -= {"degree", "standardize"}
        return [
            key
            for key, setting in SETTINGS.items()
            if key in wanted and all(holds.get(trait, True) for trait in setting.traits)
        ]

    def effective(self, key: str) -> Any:
        """A setting's value or, where that is None, the default that other settings give it."""
        if key == "features":
            return self.true_shape[1] - 1
        if key == "errors" and self.family.adds_noise:
            return self.errors.key
        usual = {"lr": self.rate, "standardize": self.standardize, "holdout": self.holdout}
        return usual.get(key, self[key])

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
        usual = self.data.source not in ("simulated", "drawn", DIGITS) or self.model.degree > 1
        return usual if self.model.standardize is None else self.model.standardize

    @property
    def holdout(self) -> float:
        """The fraction of the rows that is held out at random."""
        usual = 0.2 if self.data.source == DIGITS else 0.0
        return usual if self.data.holdout is None else self.data.holdout

    @property
    def rate(self) -> float:
        """The learning rate."""
        return self.descent.lr or (2.0 if self.data.source == DIGITS else self.family.rate)


DEFAULT = Scenario()
