"""The settings that a visitor has made and cannot see just now, which are restored later."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from regviz.experiment.choices import Choices
from regviz.scenario import DEFAULT, Scenario, links
from regviz.scenario.course import Course
from regviz.scenario.pages import PENALTY
from regviz.scenario.settings import FORMS, OF_A_TABLE, SHAPED, keys

Settings = dict[str, Any]
OF_A_SHAPE = ("lr", "errors", *(key for key in keys(SHAPED) if key != "step"))
OF_A_SOURCE = ("model", "sample", *keys(OF_A_TABLE))
# A view that needs another kind of label replaces these, until the visitor leaves it.
REPLACED = ("source", "features", "lr", *OF_A_SOURCE)
PREFIX = "own."  # in the address, before the key of each setting that is set aside


@dataclass
class Memory:
    """A scenario holds one view of one model. This holds the rest of a visit."""

    shapes: dict[Hashable, Settings] = field(default_factory=dict)  # other models and data
    sources: dict[str, Settings] = field(default_factory=dict)  # as each was last used
    fits: dict[str, Settings] = field(default_factory=dict)  # each source's degree and penalties
    tables: list[Choices] = field(default_factory=list)  # for uploaded files, the latest last
    views: dict[tuple[str, str | None], Settings] = field(default_factory=dict)
    tabs: dict[str, str | None] = field(default_factory=dict)  # the open one of each page
    set_aside: Settings = field(default_factory=dict)  # the values that the open view has replaced
    before_lessons: Scenario | None = None
    switch_chose_features: bool = False  # the model switch set `features`, and the visitor did not

    def write_set_aside(self) -> dict[str, str]:
        """The address holds these too, so that they outlast a reload, Back and Forward."""
        return {
            PREFIX + key: FORMS[key].write(value)
            for key, value in self.set_aside.items()
            if key == "model" or value != DEFAULT[key]
        }

    def read_set_aside(self, query: Mapping[str, str], course: Course) -> None:
        """Take them from an address."""
        texts = {key: query[PREFIX + key] for key in (*REPLACED, *PENALTY) if PREFIX + key in query}
        values, _ = links.values_of(texts, course)
        self.set_aside = {key: DEFAULT[key] for key in REPLACED if "model" in values} | values

    def change(self, old: Scenario, **settings: Any) -> Scenario:
        """`old.change`, where weights of another shape bring back what belonged to them."""
        if (source := settings.get("source", old.data.source)) != old.data.source:
            if self.set_aside.get("source", old.data.source) == old.data.source:
                self.sources[old.data.source] = {key: old[key] for key in OF_A_SOURCE}
            settings = self.sources.get(source, {}) | settings
        new = old.change(**settings)
        if "features" in settings and "model" not in settings:
            self.switch_chose_features = False
        if settings.keys() & {"model", "source"}:  # the visitor's own choice stays on other views
            self.set_aside = {
                key: was for key, was in self.set_aside.items() if key not in REPLACED
            }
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
        if scenario.display.lesson and page == "lessons":
            return (self.before_lessons or DEFAULT).set(present=scenario.display.present)
        if was := scenario.tab(left):
            self.tabs[left] = scenario.display.tab
            place = left, scenario.tab_key(left)
            self.views[place] = {key: scenario[key] for key in ("step", *was.keeps)}
            outside = {key: self.set_aside.pop(key, DEFAULT[key]) for key in was.keeps}
            scenario = scenario.set(**outside)
        before = self.change(scenario, **self.set_aside).set(
            tab=tab or self.tabs.get(page),
            step=0,
            play=False,
            lesson=None,
            chapter=None,
            practice=None,
            choice=None,
            reveal=False,
            focus=None,
            thorough=False,
        )
        after, self.set_aside = before.on_page(page), {}
        if after != before:
            after = self.change(before, model=after.model.model, source=after.data.source)
            self.set_aside = {key: before[key] for key in REPLACED}
        if (opened := after.tab(page)) is None:
            return after
        self.set_aside |= {key: before[key] for key in opened.keeps}
        kept = self.views.get((page, after.tab_key(page)), {})
        return after.set(**{key: DEFAULT[key] for key in opened.keeps} | kept)


def _with_truth_of(old: Scenario, new: Scenario) -> Scenario:
    """True weights that were typed stay, as far as the new shape has places for them."""
    if old.data.weights is None or (old.true_shape[0] > 1) != (new.true_shape[0] > 1):
        return new
    weights = new.true_weights
    shared = tuple(slice(min(sizes)) for sizes in zip(old.true_shape, new.true_shape, strict=True))
    weights[shared] = old.true_weights[shared]
    return new.set(weights=tuple(weights.ravel().tolist()))
