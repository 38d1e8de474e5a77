"""The handles and sliders with which the student moves her model over the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models.family import Kind, latent
from regviz.core.models.noise import NOISES
from regviz.figures import look
from regviz.figures.data_chart import data_chart
from regviz.figures.likelihood.your_model import Hand, holding
from regviz.figures.scene import Action, Chart, Control, Handle, Mark
from regviz.scenario.forms import ONE, PAIR


def movable(hand: Hand, *extra: Mark) -> tuple[Chart, dict[str, Action]]:
    """The data chart with a grip on every class's weights, and what moving them does."""
    view, problem, grips = hand.task.viewport, hand.task.problem, _Grips(hand)
    for k in range(len(hand.weights)):
        if k == problem.objective.reference:
            continue
        if len(view.shown) == 1:
            grips.add_ends(k)
        elif problem.classes:
            grips.add_arrow(k)
            grips.add_slider(k, 0)
        else:
            for column in (0, *np.add(view.shown, 1)):
                grips.add_slider(k, int(column))
    chart = data_chart(view, hand.weights[None], extra=[*extra, *grips.marks])
    controls = [*chart.controls, *grips.sliders]
    chart = replace(chart, title="Your model", handles=grips.handles, controls=controls)
    return chart, {"best": hand.best, **grips.actions}


@dataclass
class _Grips:
    hand: Hand
    handles: list[Handle] = field(default_factory=list)
    sliders: list[Control] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    actions: dict[str, Action] = field(default_factory=dict)

    def add_ends(self, k: int) -> None:
        """Two handles on a curve. Each class has its own two places, so that none hides another."""
        view, problem, count = (
            self.hand.task.viewport,
            self.hand.task.problem,
            len(self.hand.weights),
        )
        shares, owner = [0.35, 0.65] if problem.classes else [0.15, 0.85], ""
        if count > 1:
            shares = [0.05 + 0.45 * (half + (k + 0.5) / count) for half in (0, 1)]
            owner = f" of {look.class_name(problem.classes[k])}"
        xs = np.interp(shares, [0, 1], view.ranges[0])
        ys = view.means(self.hand.weights, xs)[k]
        for end, side in enumerate(("Left", "Right")):
            key = f"end_{k}_{end}"
            self.handles.append(Handle(key, f"{side} handle{owner}", xs[end], ys[end], moves="y"))
            self.actions[key] = partial(self._lift, k, xs, end)
        if count > 1:
            self.marks.append(Mark("points", xs, ys, size=10, **look.class_look(problem, k)))

    def add_arrow(self, k: int) -> None:
        """A class's slopes, as an arrow from the middle of the chart."""
        view, problem = self.hand.task.viewport, self.hand.task.problem
        owner, center = k if len(self.hand.weights) > 1 else 1, view.ranges.mean(axis=1)
        tip = center + self.hand.weights[k, np.add(view.shown, 1)] * self._unit()
        color = look.class_look(problem, owner)["color"]
        self.marks.append(look.shape("arrow", np.array([center, tip]), width=3.5, color=color))
        name = look.class_name(problem.classes[owner])
        self.handles.append(Handle(f"tip_{k}", f"Slopes of {name}", *tip))
        self.actions[f"tip_{k}"] = partial(self._turn, k)

    def add_slider(self, k: int, column: int) -> None:
        """One weight."""
        task, place = self.hand.task, k * self.hand.weights.shape[1] + column
        reach = look.round_up(2 * max(1, np.abs(task.solution.weights).max()))
        name, value = look.weight_name(task.problem, place, True), self.hand.weights.flat[place]
        ends: dict[str, Any] = {"low": -reach, "high": reach, "step": reach / 200}
        about = look.weight_name(task.problem, place)
        self.sliders.append(Control("slider", f"weight_{place}", name, about, value, **ends))
        self.actions[f"weight_{place}"] = partial(self._set, place)

    def _lift(self, output: int, xs: Array, end: int, text: str) -> Mapping[str, Any]:
        """Tilt the score so that the curve passes through the dragged end, and the other stays."""
        task, weights = self.hand.task, self.hand.weights.copy()
        view, family = task.viewport, latent(task.problem.family)
        change = np.array([view.means(weights, xs)[output, end], ONE.read(text)])
        if family.kind is not Kind.NUMBER:
            link = family.noise if family.kind is Kind.TWO_CLASSES else NOISES["logistic"]
            change = link.quantile(np.clip(change, [1e-15, 0.002], [1 - 1e-15, 0.998]))
        columns = [0, view.shown[0] + 1]
        design = task.problem.design.matrix(view.rows(xs))[:, columns]
        weights[output, columns] += np.linalg.solve(design, np.eye(2)[end] * np.diff(change))
        return holding(weights)

    def _unit(self) -> Array:
        """Data units for each unit of slope, such that the best arrows fit the chart."""
        task = self.hand.task
        columns = np.add(task.viewport.shown, 1)
        half = np.ptp(task.viewport.ranges, axis=1) / 2
        spread = task.objective.X[:, columns].std(axis=0) + 1e-12
        longest = np.abs(task.solution.weights[:, columns] * spread).max()
        return np.asarray(half * spread * 0.7 / max(longest, 1.0))

    def _turn(self, k: int, text: str) -> Mapping[str, Any]:
        view, weights = self.hand.task.viewport, self.hand.weights.copy()
        arrow = PAIR.read(text) - view.ranges.mean(axis=1)
        weights[k, np.add(view.shown, 1)] = arrow / self._unit()
        return holding(weights)

    def _set(self, place: int, text: str) -> Mapping[str, Any]:
        weights = self.hand.weights.copy()
        weights.flat[place] = ONE.read(text)
        return holding(weights)
