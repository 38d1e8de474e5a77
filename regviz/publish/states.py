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
from regviz.figures.scene import Scene
from regviz.figures.serverless import with_only
from regviz.publish.levers import Lever, positions
from regviz.publish.plan import COARSEST, MOST_BYTES, Plan, Walk, planned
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
    left_out: list[
        str
    ]  # the labels of the controls that its instruction names, and that had no room


def states(walk: Walk, pages: Mapping[str, str], finest: int = MOST_STOPS) -> States:
    """`pages` are the lessons that its buttons can lead to, and "" for the index."""
    made = _of_plan(walk, plan := planned(walk, finest), pages)
    if (excess := len(made.packed) / MOST_BYTES) > 1.15 and plan.fineness > COARSEST:
        coarser = max(COARSEST, int(plan.fineness / excess))  # the plan had only a few to judge by
        return _of_plan(walk, replace(plan, fineness=coarser), pages)
    return made


def _of_plan(walk: Walk, plan: Plan, pages: Mapping[str, str]) -> States:
    maker = _Maker(walk, plan, pages)
    modes = [maker.mode(mode) for mode in plan.modes]
    head = json.dumps(
        {"modes": modes, "scenes": maker.scenes}, separators=(",", ":"), allow_nan=False
    )
    packed = gzip.compress(f'{head[:-1]},"pool":{maker.pool.encode()}}}'.encode(), 6, mtime=0)
    first = maker.offline(walk.scene(walk.first))
    return States(first, walk.first.display.step, packed, len(maker.scenes), maker.left_out)


class _Maker:
    def __init__(self, walk: Walk, plan: Plan, pages: Mapping[str, str]) -> None:
        self.walk, self.plan, self.pages, self.pool = walk, plan, pages, Pool()
        self.scenes: list[tuple[int, int, str]] = []  # the question, the answer, and their link
        self.places: dict[Scenario, int] = {}
        self.positions: list[dict[str, list[float]]] = []
        self.texts: dict[tuple[str, Scenario], list[str]] = {}
        others = (each for each in walk.levers(walk.first).values() if each.name not in plan.names)
        self.left_out = [
            each.labels[0]
            for each in others
            if each.labels[0].casefold() in walk.lesson.move.casefold()
        ]

    def offline(self, scene: Scene) -> Scene:
        """The scene with only what works."""
        assert scene.banner
        controls = [
            replace(each, label="All lessons", help="Go to the list of lessons.")
            if (each.key, each.value) == ("lesson", "")
            else each
            for each in scene.banner.controls
            if each.key == "reveal" or each.value in (*self.pages, scene.banner.key)
            if each.label != "Previous" or not each.disabled
        ]
        return with_only(
            replace(scene, banner=replace(scene.banner, controls=controls)), self.plan.names
        )

    def mode(self, mode: Scenario) -> dict[str, Any]:
        """Its axes, the scene of each combination of their stops, and where its clicks lead."""
        walk = self.walk
        levers = list(filter(None, map(walk.levers(mode).get, self.plan.axes)))
        stops = [[None, *self._stops(mode, lever)] for lever in levers]
        cells = np.full([len(each) for each in stops], self._place(mode))
        for cell in product(*(range(len(each)) for each in stops)):
            now = mode
            with suppress(ValueError):  # a stop that the app would refuse stays at the mode's own
                for lever, texts, stop in zip(levers, stops, cell, strict=True):
                    if (text := texts[stop]) is not None:
                        now = walk.after(mode, now, lever.key, text)
                cells[cell] = self._place(now)
        axes = []
        for axis, lever in enumerate(levers):
            along = np.moveaxis(cells, axis, -1).reshape(-1, cells.shape[axis])[0].tolist()
            sizes = [high - low for low, high in lever.box] or [1]
            controls = {
                key: {"places": [self.positions[each].get(key) for each in along], "sizes": sizes}
                for key, _ in (lever.name, *self.plan.axes[lever.name])
            }
            axes.append({"key": lever.key, "count": len(along), "controls": controls})
        edges = {
            f"{lever.key}={text}": self._edge(mode, lever.key, text, levers)
            for lever in filter(None, map(walk.levers(mode).get, self.plan.clicks))
            for text in lever.clicks
        }
        step = mode.display.step
        return {"axes": axes, "cells": cells.ravel().tolist(), "edges": edges, "step": step}

    def _stops(self, mode: Scenario, lever: Lever) -> list[str]:
        """Modes that differ only along this axis have the same stops, and so share their scenes."""
        alike = lever.key, self.walk.probed(self.walk.first, mode, lever.name)
        return self.texts.setdefault(alike, lever.texts(self.plan.fineness))

    def _edge(self, mode: Scenario, key: str, text: str, levers: list[Lever]) -> dict[str, Any]:
        """A click keeps an axis's stop if it makes no difference which of the two comes first."""
        walk, keeps = self.walk, []
        other = walk.after(mode, mode, key, text)
        for lever in (each for each in levers if each.name in walk.levers(other)):
            stop = lever.texts(4)[1]
            moved_first = walk.after(mode, walk.after(mode, mode, lever.key, stop), key, text)
            if moved_first == walk.after(other, other, lever.key, stop):
                keeps.append(lever.key)
        return {"mode": self.plan.modes.index(other), "keeps": keeps}

    def _place(self, scenario: Scenario) -> int:
        if scenario not in self.places:
            progress.checkpoint()
            question, answer = (
                self.walk.composed(scenario.set(reveal=each)) for each in (False, True)
            )
            places = (self.pool.add(self.offline(each)) for each in (question, answer))
            self.scenes.append((next(places), next(places), links.query_string(scenario)))
            self.positions.append(positions(question))
            self.places[scenario] = len(self.places)
        return self.places[scenario]
