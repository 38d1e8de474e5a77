"""Every state of a published lesson, in the form that stage/static/lookup.js reads."""

import gzip
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from regviz.core import progress
from regviz.figures import pruning
from regviz.figures.scene import Control, Scene
from regviz.figures.serverless import control_id, with_only
from regviz.publish.controls import PublishedControl, positions
from regviz.publish.explorer import Explorer
from regviz.publish.plan import MIN_STOPS, Plan, make_plan
from regviz.scenario import Scenario, links
from regviz.stage.payload import Pool
from regviz.stage.sweeps import MOST_STOPS


@dataclass(frozen=True)
class States:
    """A lesson's first scene, and all of them, gzipped."""

    first: Scene
    step: int
    packed: bytes
    count: int
    warnings: list[str]  # for the lesson's author


def states(explorer: Explorer, pages: Mapping[str, str], max_stops: int = MOST_STOPS) -> States:
    """`pages` are the lessons that its buttons can lead to, and "" for the index."""
    plan = make_plan(explorer, max_stops)
    made = _carry_out(explorer, plan, pages)
    excess = len(made.packed) / explorer.limits.size
    if excess > 1.15 and plan.stops_per_axis > MIN_STOPS:  # the plan's sizes were estimates
        fewer = max(MIN_STOPS, int(plan.stops_per_axis / excess))
        return _carry_out(explorer, replace(plan, stops_per_axis=fewer), pages)
    return made


def _carry_out(explorer: Explorer, plan: Plan, pages: Mapping[str, str]) -> States:
    maker = _Maker(explorer, plan, pages)
    modes = [maker.mode(mode) for mode in plan.modes]
    head = json.dumps(
        {"modes": modes, "scenes": maker.scenes}, separators=(",", ":"), allow_nan=False
    )
    packed = gzip.compress(f'{head[:-1]},"pool":{maker.pool.encode()}}}'.encode(), 6, mtime=0)
    first, step = maker.offline(explorer.scene(explorer.first)), explorer.first.display.step
    return States(first, step, packed, len(maker.scenes), warnings_about(explorer, plan))


def warnings_about(explorer: Explorer, plan: Plan) -> list[str]:
    """One for each control that the lesson has in the app and lacks when it is published."""
    scene, possible = explorer.scene(explorer.first), explorer.controls(explorer.first)
    keys, controls = pruning.keys_of(scene), pruning.controls_of(scene)
    reasons = {
        name: "It is not on the screen when the lesson opens."
        for name in explorer.lesson.controls or ()
        if not any(pruning.covers(name, key) for key in keys)
    }
    for key in keys:
        own = [each for each in controls if each.key == key]
        missing = [each for each in own if control_id(each) not in plan.controls]
        is_named = key in (explorer.lesson.controls or ())
        if not own:
            reasons[key] = "Tapping or drawing on a chart needs the app."
        elif missing and control_id(missing[0]) in possible:
            reasons[f"{key} ({missing[0].label})"] = (
                "It does not fit beside the lesson's other controls. "
                "Name fewer in “controls”, with the most important first."
            )
        elif missing and (is_named or not (isinstance(missing[0], Control) and missing[0].rare)):
            reasons[f"{key} ({missing[0].label})"] = "It works only in the app."
    found = [f"The control {name} cannot be published. {why}" for name, why in reasons.items()]
    if not plan.controls and not explorer.figure:
        found.append("The published lesson has no controls. Name some in “controls”.")
    return found


class _Maker:
    def __init__(self, explorer: Explorer, plan: Plan, pages: Mapping[str, str]) -> None:
        self.explorer, self.plan, self.pages, self.pool = explorer, plan, pages, Pool()
        self.scenes: list[tuple[int, int, str]] = []  # the question, the answer, and their link
        self.places: dict[Scenario, int] = {}
        self.positions: list[dict[str, list[float]]] = []
        self.texts: dict[tuple[str, Scenario], list[str]] = {}

    def offline(self, scene: Scene) -> Scene:
        """The scene with only what works."""
        scene = with_only(self.explorer.standalone(scene, self.pages), self.plan.controls)
        return replace(scene, notes=[]) if self.explorer.figure else scene

    def mode(self, mode: Scenario) -> dict[str, Any]:
        """Its axes, the scene of each combination of their stops, and where its clicks lead."""
        explorer = self.explorer
        on_axes = list(filter(None, map(explorer.controls(mode).get, self.plan.axes)))
        stops = [[None, *self._stops(mode, control)] for control in on_axes]
        cells = np.full([len(each) for each in stops], self._place(mode))
        for cell in product(*(range(len(each)) for each in stops)):
            now = mode
            with suppress(ValueError):  # a stop that the app would refuse stays at the mode's own
                for control, texts, stop in zip(on_axes, stops, cell, strict=True):
                    if (text := texts[stop]) is not None:
                        now = explorer.after(mode, now, control.key, text)
                cells[cell] = self._place(now)
        axes = []
        for axis, control in enumerate(on_axes):
            along = np.moveaxis(cells, axis, -1).reshape(-1, cells.shape[axis])[0].tolist()
            sizes = [high - low for low, high in control.box] or [1]
            sharing = {
                key: {"places": [self.positions[each].get(key) for each in along], "sizes": sizes}
                for key, _ in (control.id, *self.plan.axes[control.id])
            }
            axes.append({"key": control.key, "count": len(along), "controls": sharing})
        edges = {
            f"{control.key}={text}": self._edge(mode, control.key, text, on_axes)
            for control in filter(None, map(explorer.controls(mode).get, self.plan.clicks))
            for text in control.clicks
        }
        step = mode.display.step
        return {"axes": axes, "cells": cells.ravel().tolist(), "edges": edges, "step": step}

    def _stops(self, mode: Scenario, control: PublishedControl) -> list[str]:
        """Modes that differ only along this axis have the same stops, and so share their scenes."""
        alike = control.key, self.explorer.moved(self.explorer.first, mode, control.id)
        return self.texts.setdefault(alike, control.values(self.plan.stops_per_axis))

    def _edge(
        self, mode: Scenario, key: str, text: str, on_axes: list[PublishedControl]
    ) -> dict[str, Any]:
        """A click keeps an axis's stop if it makes no difference which of the two comes first."""
        explorer, keeps = self.explorer, []
        other = explorer.after(mode, mode, key, text)
        for control in (each for each in on_axes if each.id in explorer.controls(other)):
            stop = control.values(4)[1]
            moved_first = explorer.after(
                mode, explorer.after(mode, mode, control.key, stop), key, text
            )
            if moved_first == explorer.after(other, other, control.key, stop):
                keeps.append(control.key)
        return {"mode": self.plan.modes.index(other), "keeps": keeps}

    def _place(self, scenario: Scenario) -> int:
        if scenario not in self.places:
            progress.checkpoint()
            shown = [self.explorer.compose(scenario.set(reveal=on)) for on in self.explorer.reveals]
            places = [self.pool.add(self.offline(each)) for each in shown]
            self.scenes.append((places[0], places[-1], links.query_string(scenario)))
            self.positions.append(positions(shown[0]))
            self.places[scenario] = len(self.places)
        return self.places[scenario]
