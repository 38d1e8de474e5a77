"""The model that the student holds, and the handles that move it. Every tab shares it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.arrays import Array
from regviz.core.models.family import Kind, latent
from regviz.core.models.noise import NOISES
from regviz.experiment.task import Task
from regviz.experiment.terrain import Axes
from regviz.figures import look
from regviz.figures.data_chart import data_chart
from regviz.figures.scene import Action, Chart, Control, Handle, Mark, Readout
from regviz.scenario.forms import ONE, PAIR
from regviz.scenario.settings import WEIGHTS


@dataclass(frozen=True, eq=False)
class Hand:
    """Working weights and a noise scale, on the experiment without its penalty."""

    task: Task
    weights: Array
    scale: float
    best_scale: float
    axes: Axes
    notes: list[str]

    @classmethod
    def of(cls, task: Task, guess: Array | None = None) -> "Hand":
        """Until it is moved, the model is `guess`, or a poor guess that leaves room to improve."""
        plain = task.variant(l2=0.0, l1=0.0)
        best = plain.solution.weights
        if guess is None:
            guess = best * np.r_[1.0, np.full(best.shape[1] - 1, 0.35)]
        scale = likelihood.best_scale(plain.objective, best)
        chosen = task.scenario.view.sd if likelihood.has_scale(plain.objective) else None
        (weights, misfit), (axes, notes) = plain.given("hand", guess), Axes.of(plain)
        return cls(plain, weights, chosen or scale, scale, axes, misfit + notes)

    @property
    def loss(self) -> Array:
        """The mean loss, as an array of one."""
        return self.task.objective.loss(self.weights[None])

    @property
    def row(self) -> int:
        """The row that is picked."""
        return min(self.task.scenario.view.row, len(self.task.data.y)) - 1

    def readouts(self) -> list[Readout]:
        """Three ways of saying how good the model is."""
        log = float(likelihood.log_likelihood(self.task.objective, self.weights, self.scale))
        return [
            Readout(
                "likelihood",
                look.from_log(log),
                "The product of every row's density or probability.",
            ),
            Readout(
                "log-likelihood", look.number(log, 2), "Its logarithm: a sum instead of a product."
            ),
            Readout(
                "loss", look.number(self.loss[0], 4), "−log-likelihood per row, less the constants."
            ),
        ]

    def controls(self) -> list[Control]:
        """The button that finds the maximum, and the noise's scale where it has one."""
        found = self.task.has_optimum
        controls = [
            Control(
                "button",
                "best",
                "Go to the best",
                "Move to the maximum of the likelihood.",
                "1",
                disabled=not found,
            )
        ]
        if likelihood.has_scale(self.task.objective):
            name = "Noise sd" if self.task.objective.family.quadratic else "Noise scale"
            about = "The spread of the noise that the model assumes."
            controls.append(
                Control(
                    "slider",
                    "sd",
                    name,
                    about,
                    self.scale,
                    low=self.best_scale / 3,
                    high=self.best_scale * 5,
                    log=True,
                )
            )
        return controls

    def row_slider(self) -> Control:
        """Picks a row without a pointer."""
        about = "The row whose numbers are shown."
        return Control(
            "slider",
            "row",
            "Row",
            about,
            self.row + 1,
            low=1,
            high=len(self.task.data.y),
            step=1,
        )

    def best(self, _: str) -> Mapping[str, Any]:
        """The action of "Go to the best"."""
        return {**_holding(self.task.solution.weights, 10), "sd": None}

    def chart(self, *extra: Mark) -> tuple[Chart, dict[str, Action]]:
        """The data chart with handles on the model, and what dragging them does."""
        view, problem = self.task.viewport, self.task.problem
        output = self.axes.up // self.weights.shape[1]
        sliders = (
            []
            if len(view.shown) == 1
            else [0]
            if problem.classes
            else [0, *(j + 1 for j in view.shown)]
        )
        handles, marks, actions = [], [], dict[str, Action](best=self.best)
        if len(view.shown) == 1:
            xs = (
                view.ranges[0] @ [[0.65, 0.35], [0.35, 0.65]]
                if problem.classes
                else view.ranges[0] @ [[0.85, 0.15], [0.15, 0.85]]
            )
            for end, (side, y) in enumerate(
                zip(("Left", "Right"), view.means(self.weights, xs)[output], strict=True)
            ):
                handles.append(Handle(f"end_{end}", f"{side} handle", xs[end], y, moves="y"))
                actions[f"end_{end}"] = partial(self._lift, output, xs, end)
        elif problem.classes:
            for k in range(len(self.weights)):
                if k != problem.objective.reference:
                    owner = k if len(self.weights) > 1 else 1
                    center, tip = view.ranges.mean(axis=1), self._tip(k)
                    marks.append(
                        look.shape(
                            "arrow",
                            np.array([center, tip]),
                            width=3.5,
                            color=look.class_look(problem, owner)["color"],
                        )
                    )
                    handles.append(
                        Handle(
                            f"tip_{k}", f"Slopes of {look.class_name(problem.classes[owner])}", *tip
                        )
                    )
                    actions[f"tip_{k}"] = partial(self._turn, k)
        controls = []
        for j in sliders:
            place, reach = (
                output * self.weights.shape[1] + j,
                look.round_up(2 * max(1, np.abs(self.task.solution.weights).max())),
            )
            name = look.weight_name(problem, place, brief=True)
            controls.append(
                Control(
                    "slider",
                    f"weight_{place}",
                    name,
                    "One weight of the model.",
                    self.weights.flat[place],
                    low=-reach,
                    high=reach,
                    step=reach / 200,
                )
            )
            actions[f"weight_{place}"] = partial(self._set, place)
        chart = data_chart(view, self.weights[None], extra=[*extra, *marks])
        return replace(
            chart, title="Your model", handles=handles, controls=[*chart.controls, *controls]
        ), actions

    def _lift(self, output: int, xs: Array, end: int, text: str) -> Mapping[str, Any]:
        """Tilt the score so that the curve passes through the dragged end, and the other stays."""
        view, family = self.task.viewport, latent(self.task.problem.family)
        change = np.array([view.means(self.weights, xs)[output, end], ONE.read(text)])
        if family.kind is not Kind.NUMBER:
            link = family.noise if family.kind is Kind.TWO_CLASSES else NOISES["logistic"]
            change = link.quantile(np.clip(change, [1e-15, 0.002], [1 - 1e-15, 0.998]))
        columns, weights = [0, view.shown[0] + 1], self.weights.copy()
        design = self.task.problem.design.matrix(view.rows(xs))[:, columns]
        weights[output, columns] += np.linalg.solve(
            design, np.eye(2)[end] * (change[1] - change[0])
        )
        return _holding(weights)

    def _unit(self) -> Array:
        """Data units for each unit of slope, such that the best arrows fit the chart."""
        task = self.task
        columns = np.add(task.viewport.shown, 1)
        half = np.ptp(task.viewport.ranges, axis=1) / 2
        spread = task.objective.X[:, columns].std(axis=0) + 1e-12
        longest = np.abs(task.solution.weights[:, columns] * spread).max()
        return np.asarray(half * spread * 0.7 / max(longest, 1.0))

    def _tip(self, k: int) -> Array:
        view = self.task.viewport
        return np.asarray(
            view.ranges.mean(axis=1) + self.weights[k, np.add(view.shown, 1)] * self._unit()
        )

    def _turn(self, k: int, text: str) -> Mapping[str, Any]:
        view, weights = self.task.viewport, self.weights.copy()
        weights[k, np.add(view.shown, 1)] = (
            PAIR.read(text) - view.ranges.mean(axis=1)
        ) / self._unit()
        return _holding(weights)

    def _set(self, place: int, text: str) -> Mapping[str, Any]:
        weights = self.weights.copy()
        weights.flat[place] = ONE.read(text)
        return _holding(weights)


def _holding(weights: Array, digits: int = 5) -> Mapping[str, Any]:
    return {"hand": WEIGHTS.read(",".join(f"{w:.{digits}g}" for w in weights.ravel()))}
