"""Choose which of a lesson's controls are published, and how many stops each slider gets.

A published page has no server, so it stores a scene for every state that its controls can reach.
The limits on its size and on the work to make it therefore limit the controls. The words used here:

- A *mode* is a scenario that the visitor can reach by clicks alone: buttons, switches and menus.
- An *axis* is a slider or a handle. A *stop* is one of the positions that it can take.
- A *state* is a mode with each of its axes at one stop, or still at its starting position.
- A *cost* is a fraction of the page's limits, so a page that costs 1 is exactly full.

For example, a menu of 3 options and two sliders of 9 stops give 3 × (9 + 1) × (9 + 1) = 300 states.
This module only makes the plan. states.py then computes the scenes.
"""

import gzip
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from regviz.core.checks import InputError
from regviz.figures.serverless import ControlId
from regviz.lessons.controls import position
from regviz.publish.controls import PublishedControl
from regviz.publish.explorer import Explorer
from regviz.scenario import Scenario
from regviz.stage.payload import Pool
from regviz.stage.sweeps import MOST_STOPS, stop_work

LESSON_BUTTONS = "try"  # the key of the one control that holds all of a lesson's `buttons`
MAX_STATES = 1000
MAX_MODES = 200
# A control that the lesson names is published if, with MIN_STOPS on each axis, the page costs at
# most MAX_COST. If the lesson names no controls, the view's controls are optional: one is published
# only if, with MIN_OPTIONAL_STOPS on each axis, the page costs at most 1.
MIN_STOPS, MAX_COST = 3, 4
MIN_OPTIONAL_STOPS = 5


@dataclass(frozen=True)
class Plan:
    """The controls that are published, the modes that they reach, and the stops of each axis."""

    modes: Sequence[Scenario]
    clicks: tuple[ControlId, ...] = ()  # the buttons, switches and menus
    # For each axis, the other controls that change the same setting and so share its stops.
    axes: dict[ControlId, tuple[ControlId, ...]] = field(default_factory=dict)
    stops_per_axis: int = MOST_STOPS

    @property
    def controls(self) -> set[ControlId]:
        """Every control that is published."""
        sharing_an_axis = (each for others in self.axes.values() for each in others)
        return {*self.clicks, *self.axes, *sharing_an_axis}


class ModeCost(NamedTuple):
    """The cost of one state of a mode, and the axes that decide how many states the mode has."""

    per_state: float
    axes: list[PublishedControl]


def make_plan(explorer: Explorer, max_stops: int = MOST_STOPS) -> Plan:
    """Add the lesson's buttons, and then each control in the lesson's order if it still fits.

    Only the buttons are required. Any other control that cannot be published is left out.
    """
    lesson, plan = explorer.lesson, Plan(modes=[explorer.first])
    min_stops, max_cost = (
        (MIN_OPTIONAL_STOPS, 1) if lesson.controls is None else (MIN_STOPS, MAX_COST)
    )
    state_cost = cache(partial(_estimate_state_cost, explorer))
    controls = sorted(
        explorer.controls(explorer.first).values(),
        key=lambda control: (control.key != LESSON_BUTTONS, position(lesson, control.key)),
    )
    for control in controls:
        is_required = control.key == LESSON_BUTTONS
        try:
            add_control = _add_clickable_control if control.clicks else _add_axis
            candidate = add_control(explorer, plan, control)
            costs = [
                ModeCost(state_cost(mode, *axes), axes)
                for mode, axes in _find_distinct_modes(explorer, candidate)
            ]
        except ValueError:  # an InputError from this module, or a scenario that the app refuses
            if is_required:
                raise
            continue
        if is_required or _estimate_page_cost(costs, min_stops) <= max_cost:
            plan = replace(candidate, stops_per_axis=_choose_stop_count(costs))
    return replace(plan, stops_per_axis=min(plan.stops_per_axis, max_stops))


def _add_clickable_control(explorer: Explorer, plan: Plan, control: PublishedControl) -> Plan:
    """Add a button, a switch or a menu, and find all the modes again by breadth-first search."""
    clicks, modes = (*plan.clicks, control.id), [explorer.first]
    for mode in modes:  # the loop also visits the modes that it appends
        for clickable in _find_controls(explorer, mode, clicks):
            for value in clickable.clicks:
                if (reached := explorer.after(mode, mode, clickable.key, value)) not in modes:
                    modes.append(reached)
        if len(modes) > MAX_MODES:
            raise InputError(f"Its buttons lead to more than {MAX_MODES} different views.")
    loses_an_axis = any(axis not in explorer.controls(mode) for mode in modes for axis in plan.axes)
    if loses_an_axis and explorer.lesson.controls is None:
        raise InputError("It would take another control off the page.")
    return replace(plan, clicks=clicks, modes=modes)


def _add_axis(explorer: Explorer, plan: Plan, control: PublishedControl) -> Plan:
    """Add a slider or a handle.

    A page looks a state up by the stop of each axis, so moving one axis must not reset another.
    Two controls that each overwrite the other change the same setting. They can share one axis,
    unless the new control is a handle that moves in two directions.
    """
    for axis, sharing in plan.axes.items():
        overwrites = explorer.overwrites(axis, control.id), explorer.overwrites(control.id, axis)
        if all(overwrites) and control.stops:
            return replace(plan, axes=plan.axes | {axis: (*sharing, control.id)})
        if any(overwrites):
            raise InputError("It would undo the move of another control.")
    return replace(plan, axes=plan.axes | {control.id: ()})


def _find_controls(
    explorer: Explorer, mode: Scenario, ids: Iterable[ControlId]
) -> list[PublishedControl]:
    """Those of these controls that are on the screen in this mode."""
    on_screen = explorer.controls(mode)
    return [on_screen[each] for each in ids if each in on_screen]


def _find_distinct_modes(
    explorer: Explorer, plan: Plan
) -> list[tuple[Scenario, list[PublishedControl]]]:
    """The modes that need scenes of their own, each with its axes.

    Two modes share their scenes if they differ only in where an axis starts. Such modes become
    equal when every axis is moved to the same stop.
    """
    distinct = dict[Scenario, tuple[Scenario, list[PublishedControl]]]()
    for mode in plan.modes:
        axes = _find_controls(explorer, mode, plan.axes)
        distinct.setdefault(_move_every_axis(explorer, mode, axes), (mode, axes))
    return list(distinct.values())


def _move_every_axis(
    explorer: Explorer, mode: Scenario, axes: Sequence[PublishedControl]
) -> Scenario:
    """The state of this mode in which each axis is at one fixed sample stop."""
    scenario = mode
    for axis in axes:
        scenario = explorer.moved(mode, scenario, axis.id)
    return scenario


def _estimate_state_cost(explorer: Explorer, mode: Scenario, *axes: PublishedControl) -> float:
    """The cost of one more state of this mode: in size, work or count, whichever is the largest.

    The estimate comes from one sample state. A page's pool stores equal parts of its scenes once.
    So similar states enter the pool first, and the sample pays only for the parts that it adds.
    """
    sample, pool = _move_every_axis(explorer, mode, axes), Pool()
    with_one_axis_moved = [explorer.moved(mode, mode, axis.id) for axis in axes]
    for scenario in dict.fromkeys((mode, *with_one_axis_moved, sample)):
        parts_before_last = len(pool.parts)
        for reveal in explorer.reveals:  # a lesson has one scene before Reveal, and one after it
            pool.add(explorer.scene(scenario.set(reveal=reveal)))
    added_parts = list(pool.parts)[parts_before_last:]
    size = len(gzip.compress("".join(added_parts).encode(), compresslevel=4))
    (work,) = stop_work(explorer.scene(mode), explorer.experiment(mode), [sample])
    return max(size / explorer.limits.size, work / explorer.limits.work, 1 / MAX_STATES)


def _estimate_page_cost(costs: Sequence[ModeCost], stops: int) -> float:
    """The cost of all the states of a page, with this many stops on each axis."""

    def count_positions(axis: PublishedControl) -> int:
        # A handle that moves in two directions has no list of stops. It gets a square grid.
        stop_count = min(stops, len(axis.stops)) if axis.stops else stops**2
        return stop_count + 1  # the starting position

    return sum(mode.per_state * math.prod(map(count_positions, mode.axes)) for mode in costs)


def _choose_stop_count(costs: Sequence[ModeCost]) -> int:
    """The most stops on each axis that keep the page within its limits, or else MIN_STOPS."""
    for stops in range(MOST_STOPS, MIN_STOPS, -1):
        if _estimate_page_cost(costs, stops) <= 1:
            return stops
    return MIN_STOPS
