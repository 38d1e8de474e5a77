"""The surface of an experiment: which two weights it shows, and the part of it in view."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regviz.core.analysis import grids, redundancy
from regviz.core.analysis.grids import Plane, Surface, Window
from regviz.core.arrays import Array
from regviz.core.lazy import lazy
from regviz.experiment import Experiment, budget
from regviz.experiment.runs import Runs
from regviz.scenario import links
from regviz.scenario.forms import tidy


class Axes(NamedTuple):
    """The places, among the flattened weights, of the two on a surface's axes."""

    across: int
    up: int

    @classmethod
    def of(cls, experiment: Experiment) -> tuple["Axes", list[str]]:
        """The axes, and a note on any that was asked for and cannot move."""
        free, display = np.flatnonzero(experiment.objective.free).tolist(), experiment.display
        usual = free[1:3] if experiment.objective.shape[1] > 2 else free[:2]
        across = display.across if display.across in free else usual[0]
        up = next(
            place for place in (display.up, *usual[::-1]) if place in free and place != across
        )
        misfits = [key for key in cls._fields if experiment.scenario[key] not in (None, *free)]
        notes = [links.notice(key, "the place of a weight that can move") for key in misfits]
        return cls(int(across or 0), int(up or 0)), notes


def surface(experiment: Experiment, plane: Plane, window: Window) -> Surface:
    """The objective over a window of a plane."""
    objective = experiment.objective
    grid = experiment.cache(grids.surface, objective, plane, window, budget.grid(objective))
    if objective.family.smooth and np.isinf(objective.family.max_curvature):
        # Walls that rise exponentially are drawn level, or the bottom would get no contours.
        top = min(3 * float(np.quantile(grid.values, 0.4, method="lower")), 1e100)
        return replace(grid, values=np.minimum(grid.values, top))
    return grid


@dataclass(frozen=True, eq=False)
class LossSlice:
    """The slice of the objective that some runs are drawn on."""

    runs: Runs
    axes: Axes
    notes: list[str]

    @classmethod
    def of(cls, runs: Runs) -> "LossSlice":
        """The slice on the scenario's axes."""
        return cls(runs, *Axes.of(runs.experiment))

    @property
    def follows_separation(self) -> bool:
        """Whether the plane holds a separating direction. One in two weights would show a bowl."""
        experiment = self.runs.experiment
        chosen = experiment.display.across is not None or experiment.display.up is not None
        endless = experiment.solution.status == "no_optimum" and bool(experiment.problem.classes)
        sliced = int(np.count_nonzero(experiment.objective.free)) > 2
        return endless and sliced and not chosen and bool(experiment.solution.weights.any())

    @lazy
    def plane(self) -> Plane:
        """The plane through the runs' end weights, or one that holds a separating direction."""
        if self.follows_separation:
            return _separating_plane(self.runs.experiment, self.axes)
        return Plane.of_weights(self.runs.end_weights, *self.axes)

    @lazy
    def window(self) -> Window:
        """The part of the plane in view. Dragging the start inside it does not move it."""
        runs, objective, anchor = self.runs, self.runs.experiment.objective, self.runs.end_weights
        zero = redundancy.align(objective, np.zeros_like(anchor), anchor)
        sights = [zero, anchor] + ([] if runs.truth is None else [runs.truth])
        points = self.plane.project(np.array(sights))
        if self.follows_separation:
            far = np.ceil(np.abs(points[1]) + 0.5)
            points = np.array([[0, -far[1]], far, *points[2:]])
        elif runs.optimum is None:  # rounded outward, so that a small change keeps the window
            points = np.sign(points) * np.ceil(np.abs(points))
        window = Window.framing(points)
        return window.holding(self._starts)

    @property
    def in_view(self) -> Array:
        """The ranges that a chart must show: the window's middle square, and every start."""
        window = self.window
        around_starts = self._starts[:, :1] + window.reach * np.array([-0.1, 0.1])
        across = np.r_[window.x - window.reach, window.x + window.reach, around_starts.ravel()]
        across = across.clip(*window.ranges[0])
        return np.array([[across.min(), across.max()], window.ranges[1]])

    @lazy
    def _starts(self) -> Array:
        runs, objective = self.runs, self.runs.experiment.objective
        starts = [run.working_weights[0] for run in runs.every]
        starts[1:] = (redundancy.align(objective, each, runs.end_weights) for each in starts[1:])
        return self.plane.project(np.array(starts))

    def moved(self, weights: Array, x: float, y: float) -> tuple[float, ...]:
        """The weights, with the two on the surface's axes set to a dragged point.

        Softmax's other classes make up for the change, so the mean row, and the star with
        it, stays where it is.
        """
        if self.follows_separation:
            move = np.array([x, y]) - self.plane.project(weights)
            result = weights + self.plane.weights(move, weights.shape)
            return tuple(tidy(value, self.window.reach) for value in result.ravel())
        result, chosen = weights.copy(), np.zeros(weights.shape, dtype=bool)
        result.flat[list(self.axes)] = tidy(x, self.window.reach), tidy(y, self.window.reach)
        chosen.flat[list(self.axes)] = True
        for j in range(weights.shape[1] if self.runs.experiment.objective.redundant else 0):
            others = np.flatnonzero(~chosen[:, j])
            for place, k in enumerate(others):
                fraction = (weights[:, j].sum() - result[:, j].sum()) / (len(others) - place)
                last = place == len(others) - 1
                result[k, j] += fraction if last else tidy(fraction, self.window.reach)
        return tuple(float(f"{value:.12g}") + 0.0 for value in np.round(result.ravel(), 12))


def _separating_plane(experiment: Experiment, axes: Axes) -> Plane:
    """The plane through zero that holds the solver's last weights, and descent's first step."""
    last, zero = experiment.solution.weights, np.zeros(experiment.objective.shape)
    out = last - redundancy.mean_row(last) * experiment.objective.redundant
    out = out / np.linalg.norm(out)
    # If that step is straight outward, a step in one weight gives the second direction.
    steps = [
        -experiment.objective.gradient(zero),
        *np.eye(zero.size)[list(axes)].reshape(2, *zero.shape),
    ]
    turns = (step - out * np.sum(step * out) for step in steps)
    turn = next(each for each in turns if np.linalg.norm(each) > 1e-9)
    return Plane.through(zero, out, turn / np.linalg.norm(turn))
