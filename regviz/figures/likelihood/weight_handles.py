"""The handles and sliders with which the visitor moves a model over the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.arrays import Array
from regviz.figures import look
from regviz.figures.controls import slider
from regviz.figures.data_chart import data_chart
from regviz.figures.likelihood.manual_model import ManualModel, weights_setting
from regviz.figures.scene import Action, Chart, Control, Handle, Mark, joined
from regviz.scenario import Scenario
from regviz.scenario.forms import ONE, PAIR


def movable(manual: ManualModel, *extra: Mark) -> tuple[Chart, dict[str, Action]]:
    """The data chart with handles for every class's weights, and what moving them does."""
    viewport, problem = manual.experiment.viewport, manual.experiment.problem
    handles = _WeightHandles(manual)
    for k in range(len(manual.weights)):
        if k == problem.objective.reference:
            continue
        if not viewport.plain:  # no one weight is the slope of what is drawn
            for column in range(min(manual.weights.shape[1], 4 if len(manual.weights) > 1 else 8)):
                handles.add_slider(k, column)
        elif len(viewport.shown) == 1:
            handles.add_ends(k)
        elif problem.classes:
            handles.add_arrow(k)
            handles.add_slider(k, 0)
        else:
            for column in (0, *np.add(viewport.shown, 1)):
                handles.add_slider(k, int(column))
    chart = data_chart(viewport, manual.weights[None], extra=[*extra, *handles.marks])
    controls = [*chart.controls, *handles.sliders]
    marks = [replace(mark, on_chart=False) for mark in chart.marks]  # a label could hide a handle
    if any(mark.kind == "arrow" for mark in handles.marks):
        arrows = "An arrow shows the slopes of a class. It points to where that class scores high. "
        chart = replace(chart, caption=joined(arrows, chart.caption))
    chart = replace(
        chart, title="Data and your model", marks=marks, handles=handles.handles, controls=controls
    )
    return chart, {"best": manual.best, **handles.actions}


@dataclass
class _WeightHandles:
    manual: ManualModel
    handles: list[Handle] = field(default_factory=list)
    sliders: list[Control] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    actions: dict[str, Action] = field(default_factory=dict)

    def add_ends(self, k: int) -> None:
        """Two handles on a curve. Each class has its own two places, so that none hides another."""
        viewport, problem = self.manual.experiment.viewport, self.manual.experiment.problem
        count = len(self.manual.weights)
        fractions, owner = [0.35, 0.65] if problem.classes else [0.15, 0.85], ""
        if count > 1:
            fractions = [0.05 + 0.45 * (half + (k + 0.5) / count) for half in (0, 1)]
            owner = f" of {look.class_name(problem.classes[k])}"
        xs = np.interp(fractions, [0, 1], viewport.ranges[0])
        ys = viewport.means(self.manual.weights, xs)[k]
        for end, side in enumerate(("Left", "Right")):
            key = f"end_{k}_{end}"
            self.handles.append(Handle(key, f"{side} handle{owner}", xs[end], ys[end], moves="y"))
            self.actions[key] = partial(self._lift, k, xs, end)
        if count > 1:
            self.marks.append(look.dots(xs, ys, size=10, **look.class_look(problem, k)))

    def add_arrow(self, k: int) -> None:
        """A class's slopes, as an arrow from the middle of the chart."""
        viewport, problem = self.manual.experiment.viewport, self.manual.experiment.problem
        owner, center = k if len(self.manual.weights) > 1 else 1, viewport.ranges.mean(axis=1)
        tip = center + self.manual.weights[k, np.add(viewport.shown, 1)] * self._unit()
        color = look.class_look(problem, owner)["color"]
        self.marks.append(look.shape("arrow", np.array([center, tip]), width=3.5, color=color))
        name = look.class_name(problem.classes[owner])
        self.handles.append(Handle(f"tip_{k}", f"Slopes of {name}", *tip))
        self.actions[f"tip_{k}"] = partial(self._turn, k)

    def add_slider(self, k: int, column: int) -> None:
        """A slider for one weight."""
        experiment, place = self.manual.experiment, k * self.manual.weights.shape[1] + column
        reach = look.round_up(2 * max(1, np.abs(experiment.solution.weights).max()))
        name = look.weight_name(experiment.problem, place, True)
        value = self.manual.weights.flat[place]
        about, key = look.weight_name(experiment.problem, place), f"weight_{place}"
        self.sliders.append(slider(key, name, about, value, -reach, reach, step=reach / 200))
        self.actions[f"weight_{place}"] = partial(self._set, place)

    def _lift(
        self, output: int, xs: Array, end: int, now: Scenario, text: str
    ) -> Mapping[str, Any]:
        """Tilt the score so that the curve passes through the dragged end, and the other stays."""
        experiment, weights = self.manual.experiment, self.manual.weights_in(now)
        viewport, family = experiment.viewport, experiment.family
        change = np.array([viewport.means(weights, xs)[output, end], ONE.read(text)])
        if family.mean_range[0] == 0:  # at the ends of that range, the score is infinite
            change = np.clip(
                change, [1e-15, 0.002], family.mean_range[1] - np.array([1e-15, 0.002])
            )
        change = family.score_for(change)
        columns = [0, viewport.shown[0] + 1]
        design = experiment.problem.design.matrix(viewport.rows(xs))[:, columns]
        weights[output, columns] += np.linalg.solve(design, np.eye(2)[end] * np.diff(change))
        return weights_setting(weights)

    def _unit(self) -> Array:
        """Data units for each unit of slope, such that the best arrows fit the chart."""
        experiment = self.manual.experiment
        columns = np.add(experiment.viewport.shown, 1)
        half = np.ptp(experiment.viewport.ranges, axis=1) / 2
        spread = experiment.objective.X[:, columns].std(axis=0) + 1e-12
        longest = np.abs(experiment.solution.weights[:, columns] * spread).max()
        return np.asarray(half * spread * 0.7 / max(longest, 1.0))

    def _turn(self, k: int, now: Scenario, text: str) -> Mapping[str, Any]:
        viewport, weights = self.manual.experiment.viewport, self.manual.weights_in(now)
        arrow = PAIR.read(text) - viewport.ranges.mean(axis=1)
        weights[k, np.add(viewport.shown, 1)] = arrow / self._unit()
        return weights_setting(weights)

    def _set(self, place: int, now: Scenario, text: str) -> Mapping[str, Any]:
        weights = self.manual.weights_in(now)
        weights.flat[place] = ONE.read(text)
        return weights_setting(weights)
