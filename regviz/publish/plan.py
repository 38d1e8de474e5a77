"""Which of a lesson's controls are published, and how finely, within one bound on its states.

Buttons and menus lead from one *mode* to another. In a mode, each slider or ring is an *axis*, and
every combination of their stops is a state. Two controls that set the same thing share an axis.
"""

import gzip
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from regviz.core.checks import InputError
from regviz.experiment import Experiment, budget
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures.scene import Scene
from regviz.figures.views import settings_for
from regviz.publish.levers import Lever, Name, levers
from regviz.scenario import Scenario, links
from regviz.scenario.course import Course
from regviz.stage.payload import Pool
from regviz.stage.sweeps import MOST_STOPS, stop_work
from regviz.visit.scenes import composed

MOST_STATES = 1000
MOST_BYTES = 2_500_000  # gzipped
MOST_WORK = 20 * budget.SECOND
MOST_MODES = 200
DRAWS = 8  # after so many presses of a button that says "next", the first value comes back
COARSEST, ENOUGH = (
    3,
    {1: 41, 2: 11},
)  # stops to a dimension. A lever that is not named needs enough.


class Walk:
    """One lesson's scenarios, and what an event does to them."""

    def __init__(self, course: Course, key: str, shared: Cache) -> None:
        self.lesson = course.lessons[key]
        first = read_link({"lesson": key}, self.lesson.page, course, shared)[0]
        self.first = first.set(choice=None, reveal=False, present=False)
        self.source = Experiment(self.first, shared, course)
        self.scene, self.levers = cache(self.composed), cache(self._levers)
        self.cost = cache(self._cost)
        queries = (links.split(query)[1] for query in self.lesson.buttons.values())
        self._counted = {key for query in queries for key in query if query[key] == "next"}

    def composed(self, scenario: Scenario) -> Scene:
        """As the app shows it."""
        return composed(self.lesson.page, replace(self.source, scenario=scenario))

    def _levers(self, mode: Scenario) -> dict[Name, Lever]:
        return levers(self.scene(mode), replace(self.source, scenario=mode))

    def after(self, mode: Scenario, now: Scenario, key: str, text: str) -> Scenario:
        """The scenario after an event, on a control of this mode's scene."""
        settings = dict(settings_for(now, key, text, self.scene(mode).actions.get(key)))
        for name in self._counted & settings.keys():
            if settings[name] == self.first[name] + DRAWS:
                settings[name] = self.first[name]
        return now.change(**settings).on_page(self.lesson.page)

    def probed(self, mode: Scenario, now: Scenario, name: Name, which: int = 1) -> Scenario:
        """The scenario with a slider or a ring at one of a few stops, if this mode has it."""
        lever = self.levers(mode).get(name)
        return self.after(mode, now, lever.key, lever.texts(4)[-1 - which]) if lever else now

    def erases(self, later: Name, earlier: Name) -> bool:
        """Whether nothing is left of one control's move once another has moved."""
        moved = (self.probed(self.first, self.first, earlier, which) for which in (0, 1))
        return len({self.probed(self.first, each, later) for each in moved}) == 1

    def _cost(self, mode: Scenario, other: Scenario, *between: Scenario) -> float:
        """The share of the bounds that a state takes, once its mode and some others are in."""
        pool = Pool()
        for scenario in dict.fromkeys((mode, *between, other)):
            known = len(pool.parts)
            for reveal in (False, True):
                pool.add(self.scene(scenario.set(reveal=reveal)))
        size = len(gzip.compress("".join(list(pool.parts)[known:]).encode(), 4))
        work = stop_work(self.scene(mode), replace(self.source, scenario=mode), [other])[0]
        return max(size / MOST_BYTES, work / MOST_WORK, 1 / MOST_STATES)


@dataclass(frozen=True)
class Plan:
    """The levers that work, the modes that they reach, and the stops that each axis can afford."""

    clicks: tuple[Name, ...] = ()
    axes: dict[Name, tuple[Name, ...]] = field(default_factory=dict)  # and those that share each
    modes: Sequence[Scenario] = ()
    fineness: int = MOST_STOPS

    @property
    def names(self) -> set[Name]:
        """Of every lever that works."""
        return {*self.clicks, *self.axes, *(name for same in self.axes.values() for name in same)}


def planned(walk: Walk, finest: int = MOST_STOPS) -> Plan:
    """The lesson's buttons, then what its instruction names, and then whatever else has room."""
    found, words = list(walk.levers(walk.first).values()), walk.lesson.move
    named = [each for each in found if each.key == "try" or each.is_named(words)]
    first_panel = {each.key for each in getattr(walk.scene(walk.first).panels[0], "handles", ())}
    if "ring" in words.split() or all(each.clicks for each in named):
        dragged = "drag" in words.casefold() or "ring" in words.split()
        named += [each for each in found if each.ring and each.key in first_panel and dragged]
    plan = Plan(modes=[walk.first])
    for lever in dict.fromkeys([*named, *found]):
        if (trial := _with(walk, plan, lever)) is None:
            continue
        dimensions = max(
            (len(walk.levers(walk.first)[name].box) or 1 for name in trial.axes), default=1
        )
        least = COARSEST if lever in named else min(ENOUGH[dimensions], plan.fineness)
        if lever.key == "try" or trial.fineness >= least:
            plan = trial
    return replace(plan, fineness=min(max(plan.fineness, COARSEST), finest))


def _with(walk: Walk, plan: Plan, lever: Lever) -> Plan | None:
    """The plan with one more lever, unless that cannot work beside the others."""
    try:
        if lever.clicks:
            plan = replace(plan, clicks=(*plan.clicks, lever.name))
            plan = replace(plan, modes=_modes(walk, plan.clicks))
            lost = any(name not in walk.levers(mode) for mode in plan.modes for name in plan.axes)
            if lost and not lever.is_named(walk.lesson.move) and lever.key != "try":
                return None
        else:
            for name, same in plan.axes.items():
                ways = walk.erases(name, lever.name), walk.erases(lever.name, name)
                if all(ways) and lever.stops:
                    return replace(plan, axes=plan.axes | {name: (*same, lever.name)})
                if any(ways):
                    return None
            plan = replace(plan, axes=plan.axes | {lever.name: ()})
        return replace(plan, fineness=_fineness(walk, plan))
    except ValueError:
        if lever.key == "try":
            raise
        return None


def _modes(walk: Walk, clicks: Sequence[Name]) -> list[Scenario]:
    modes = [walk.first]
    for mode in modes:
        for lever in filter(None, map(walk.levers(mode).get, clicks)):
            for text in lever.clicks:
                if (other := walk.after(mode, mode, lever.key, text)) not in modes:
                    modes.append(other)
        if len(modes) > MOST_MODES:
            raise InputError(f"Its buttons lead to over {MOST_MODES} different views.")
    return modes


def _fineness(walk: Walk, plan: Plan) -> int:
    """The most stops to a dimension that keep to the bounds, or 0 if none do."""
    kinds: dict[
        Scenario, tuple[Scenario, list[Lever]]
    ] = {}  # modes that differ only along axes are one
    for mode in plan.modes:
        moved = mode
        for name in plan.axes:
            moved = walk.probed(mode, moved, name, 2)
        kinds.setdefault(moved, (mode, list(filter(None, map(walk.levers(mode).get, plan.axes)))))
    costs = [
        (walk.cost(mode, moved, *(walk.probed(mode, mode, each.name, 2) for each in own)), own)
        for moved, (mode, own) in kinds.items()
    ]

    def fits(fineness: int) -> bool:
        return (
            sum(
                cost
                * math.prod(1 + (min(fineness, len(each.stops)) or fineness**2) for each in own)
                for cost, own in costs
            )
            <= 1
        )

    return next(filter(fits, range(MOST_STOPS, 0, -1)), 0)
