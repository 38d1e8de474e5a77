"""What a visitor set and cannot see just now. It comes back when she does."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from regviz.scenario.pages import PAGES, chosen
from regviz.scenario.settings import DEFAULT, OF_A_TABLE, SHAPED, Scenario, keys

Settings = dict[str, Any]
OF_A_SHAPE = ("lr", "errors", *(key for key in keys(SHAPED) if key != "step"))
OF_A_SOURCE = ("model", "sample", *keys(OF_A_TABLE))
LENT = ("model", "source", "features")  # to a view that needs another kind of label


@dataclass
class Memory:
    """A scenario holds one view of one model. This holds the rest of a visit."""

    shapes: dict[Hashable, Settings] = field(default_factory=dict)  # other models and data
    sources: dict[str, Settings] = field(default_factory=dict)  # as each was last used
    views: dict[tuple[str, str], Settings] = field(default_factory=dict)
    tabs: dict[str, str | None] = field(default_factory=dict)  # the open one of each page
    borrowed: Settings = field(default_factory=dict)  # what this view had to change
    own: Scenario | None = None  # as she had it before a lesson

    def change(self, old: Scenario, **settings: Any) -> Scenario:
        """`old.change`, where weights of another shape bring back what belonged to them."""
        if (source := settings.get("source", old.data.source)) != old.data.source:
            if self.borrowed.get("source", old.data.source) == old.data.source:
                self.sources[old.data.source] = {key: old[key] for key in OF_A_SOURCE}
            settings = self.sources.get(source, {}) | settings
        new = old.change(**settings)
        if settings.keys() & {"model", "source"}:  # her own choice outlasts the view
            self.borrowed = {key: was for key, was in self.borrowed.items() if key not in LENT}
        if new.shape == old.shape:
            return new
        self.shapes[old.shape, old.standardize] = {key: old[key] for key in OF_A_SHAPE}
        if new.family.kind is old.family.kind:  # these suit any shape, and have come along
            settings = {"lr": None, "errors": None} | settings
        known = self.shapes.get((new.shape, new.standardize), {})
        new = new.set(**{key: value for key, value in known.items() if key not in settings})
        return new if "weights" in settings else _with_truth_of(old, new)

    def turn(self, scenario: Scenario, left: str, page: str, tab: str | None) -> Scenario:
        """Leave one page's open view for another view. With no `tab`, it is the one last open."""
        if scenario.view.lesson and page == "lessons":
            return (self.own or DEFAULT).set(present=scenario.view.present)
        if was := scenario.tab(left):
            self.tabs[left] = scenario.view.tab
            place = left, chosen(left, scenario.view.tab)
            self.views[place] = {key: scenario[key] for key in ("step", *was.keeps)}
            outside = {key: self.borrowed.pop(key, DEFAULT[key]) for key in was.keeps}
            scenario = scenario.set(**outside)
        before = self.change(scenario, **self.borrowed).set(
            tab=tab or self.tabs.get(page),
            step=0,
            lesson=None,
            choice=None,
            reveal=False,
            focus=None,
            thorough=False,
        )
        after, self.borrowed = before.on_page(page), {}
        if after != before:
            after = self.change(before, model=after.model.model, source=after.data.source)
            self.borrowed = {key: before[key] for key in LENT}
        if page not in PAGES:
            return after
        key = chosen(page, after.view.tab)
        keeps = PAGES[page][key].keeps
        self.borrowed |= {each: before[each] for each in keeps}
        return after.set(
            **{each: DEFAULT[each] for each in keeps} | self.views.get((page, key), {})
        )


def _with_truth_of(old: Scenario, new: Scenario) -> Scenario:
    """True weights that were typed stay, as far as the new shape has places for them."""
    if old.data.weights is None or (old.true_shape[0] > 1) != (new.true_shape[0] > 1):
        return new
    weights = new.true_weights
    shared = tuple(slice(min(sizes)) for sizes in zip(old.true_shape, new.true_shape, strict=True))
    weights[shared] = old.true_weights[shared]
    return new.set(weights=tuple(weights.ravel().tolist()))
