"""Choose which of a lesson's controls are published, and how many stops each slider gets.

A published page holds a scene for every *state* that its controls can reach, so its size limits
them. Buttons and menus lead from one *mode* to another. Within a mode, each slider or handle is an
*axis*, and each combination of the axes' stops is a state.
"""

import gzip
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from regviz.core.checks import InputError
from regviz.figures.serverless import ControlId
from regviz.lessons.controls import position
from regviz.publish.controls import PublishedControl
from regviz.publish.explorer import Explorer
from regviz.scenario import Scenario
from regviz.stage.payload import Pool
from regviz.stage.sweeps import MOST_STOPS, stop_work

MAX_STATES = 1000
MAX_MODES = 200
MIN_STOPS = 3  # on each axis
MAX_OVERRUN = 4  # for the controls that a lesson names, a page may be this many times the limits
MIN_OPTIONAL_STOPS = 5  # any other control is left out unless the axes can keep this many


@dataclass(frozen=True)
class Plan:
    """The controls that are published, the modes that they reach, and the stops of each axis."""

    modes: Sequence[Scenario]
    clicks: tuple[ControlId, ...] = ()  # the buttons, switches and menus
    # Each axis, with any other controls that set the same thing and so share it.
    axes: dict[ControlId, tuple[ControlId, ...]] = field(default_factory=dict)
    stops_per_axis: int = MOST_STOPS

    @property
    def controls(self) -> set[ControlId]:
        """Every control that is published."""
        return {*self.clicks, *self.axes, *(each for same in self.axes.values() for each in same)}


def make_plan(explorer: Explorer, max_stops: int = MOST_STOPS) -> Plan:
    """Add the lesson's buttons, and then each of its controls in turn if there is room for it."""
    lesson, plan = explorer.lesson, Plan([explorer.first])
    min_stops, allowance = (
        (MIN_OPTIONAL_STOPS, 1) if lesson.controls is None else (MIN_STOPS, MAX_OVERRUN)
    )
    state_cost = cache(partial(_state_cost, explorer))
    controls = explorer.controls(explorer.first).values()
    for control in sorted(controls, key=lambda c: (c.key != "try", position(lesson, c.key))):
        is_required = control.key == "try"
        try:
            add = _with_clicks if control.clicks else _with_axis
            trial = add(explorer, plan, control)
            costs = [(state_cost(mode, *axes), axes) for mode, axes in _grids(explorer, trial)]
        except ValueError:
            if is_required:
                raise
            continue
        if is_required or _page_cost(costs, min_stops) <= allowance:
            counts = range(MOST_STOPS, MIN_STOPS, -1)
            stops = next((each for each in counts if _page_cost(costs, each) <= 1), MIN_STOPS)
            plan = replace(trial, stops_per_axis=stops)
    return replace(plan, stops_per_axis=min(plan.stops_per_axis, max_stops))


def _with_clicks(explorer: Explorer, plan: Plan, control: PublishedControl) -> Plan:
    """The plan with one more button or menu, and with every mode that can then be reached."""
    clicks, modes = (*plan.clicks, control.id), [explorer.first]
    for mode in modes:  # the list grows as they are found
        for each in filter(None, map(explorer.controls(mode).get, clicks)):
            for text in each.clicks:
                if (reached := explorer.after(mode, mode, each.key, text)) not in modes:
                    modes.append(reached)
        if len(modes) > MAX_MODES:
            raise InputError(f"Its buttons lead to more than {MAX_MODES} different views.")
    loses_an_axis = any(axis not in explorer.controls(mode) for mode in modes for axis in plan.axes)
    if loses_an_axis and explorer.lesson.controls is None:
        raise InputError("It would take another control off the page.")
    return replace(plan, clicks=clicks, modes=modes)


def _with_axis(explorer: Explorer, plan: Plan, control: PublishedControl) -> Plan:
    """The plan with one more slider or handle. Axes must be independent of one another."""
    for axis, sharing in plan.axes.items():
        overwrites = explorer.overwrites(axis, control.id), explorer.overwrites(control.id, axis)
        if all(overwrites) and control.stops:
            return replace(plan, axes=plan.axes | {axis: (*sharing, control.id)})
        if any(overwrites):
            raise InputError("It would undo the move of another control.")
    return replace(plan, axes=plan.axes | {control.id: ()})


def _grids(explorer: Explorer, plan: Plan) -> list[tuple[Scenario, list[PublishedControl]]]:
    """The modes, each with its axes. Modes that differ only along an axis count as one."""
    grids = dict[Scenario, tuple[Scenario, list[PublishedControl]]]()
    for mode in plan.modes:
        axes = list(filter(None, map(explorer.controls(mode).get, plan.axes)))
        grids.setdefault(_with_all_moved(explorer, mode, axes), (mode, axes))
    return list(grids.values())


def _with_all_moved(
    explorer: Explorer, mode: Scenario, axes: Sequence[PublishedControl]
) -> Scenario:
    scenario = mode
    for axis in axes:
        scenario = explorer.moved(mode, scenario, axis.id)
    return scenario


def _state_cost(explorer: Explorer, mode: Scenario, *axes: PublishedControl) -> float:
    """The fraction of a page's limits that one more state takes, estimated from one sample.

    Scenes share their equal parts, so the sample is charged only for what its neighbours lack.
    """
    sample, pool = _with_all_moved(explorer, mode, axes), Pool()
    neighbours = [explorer.moved(mode, mode, axis.id) for axis in axes]
    for scenario in dict.fromkeys((mode, *neighbours, sample)):
        shared_count = len(pool.parts)
        for reveal in explorer.reveals:
            pool.add(explorer.scene(scenario.set(reveal=reveal)))
    size = len(gzip.compress("".join(list(pool.parts)[shared_count:]).encode(), 4))
    (work,) = stop_work(explorer.scene(mode), explorer.experiment(mode), [sample])
    return max(size / explorer.limits.size, work / explorer.limits.work, 1 / MAX_STATES)


def _page_cost(costs: Sequence[tuple[float, list[PublishedControl]]], stops: int) -> float:
    """The fraction of a page's limits that all its states take, with this many stops per axis."""

    def count_positions(axis: PublishedControl) -> int:
        own_position = 1  # where the mode itself has the control
        return own_position + (min(stops, len(axis.stops)) if axis.stops else stops**2)

    return sum(cost * math.prod(map(count_positions, axes)) for cost, axes in costs)
