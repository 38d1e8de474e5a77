"""What a model looks like over one or two features: curves, regions and boundaries.

Shapes are `(..., points, 2)` arrays for many models at once. NaN makes a gap in a line.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import contourpy
import numpy as np

from regviz.core.analysis import panels
from regviz.core.analysis.panels import Panels
from regviz.core.arrays import Array
from regviz.core.lazy import lazy
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.problem.variables import Variable, columns_of

# Straight shapes run this far past the viewport, so that their clipped edges stay out of sight.
FAR = 8.0
GRID = 56  # points a side, for curved shapes


@dataclass(frozen=True, eq=False)
class Viewport:
    """The columns that are drawn and their ranges. These are the data's inputs, before any terms.

    With `panels`, the first axis is cut into those. Other numbers are held at their means, and
    other categories at their commonest levels.
    """

    problem: Problem
    shown: tuple[int, ...]  # with categories alone, one of their columns stands for the one axis
    ranges: Array  # (shown, 2)
    heights: tuple[float, ...] = ()  # values besides the labels that the label's axis must hold
    case: Array | None = None  # a row of inputs, at which the others are held instead
    panels: Panels | None = None

    @classmethod
    def of(
        cls, problem: Problem, shown: tuple[int, ...], more: Dataset | None = None
    ) -> "Viewport":
        """The viewport that holds every row, and any `more`."""
        tables = [problem.data.inputs.X] + ([] if more is None else [more.inputs.X])
        values = [np.concatenate([X[:, j] for X in tables]) for j in shown]
        return cls(problem, shown, np.empty(0)).holding(values)

    def holding(self, values: Sequence[Array], margin: float = 0.06) -> "Viewport":
        """With ranges around these values of each axis. A logarithm's column stays above 0."""
        ranges, data = np.array([span(each, margin) for each in values]), self.problem.data
        logged = {each.column for term in data.terms for each in term.factors if each.log}
        for limits, j, each in zip(ranges, self.shown, values, strict=True):
            if data.inputs.feature_names[j] in logged and limits[0] <= 0:
                limits[0] = 0.8 * each.min()
        return replace(self, ranges=ranges)

    def by(self, categories: list[Variable]) -> "Viewport":
        """With a panel for each level."""
        most = panels.MOST_PANELS if self.has_numbers else panels.MOST_GROUPS
        made = Panels.of(self.problem.data.inputs, categories, most, self.case)
        return replace(self, panels=made)

    @property
    def has_numbers(self) -> bool:
        """False if the data has categories alone."""
        return not all(each.is_indicator for each in self.problem.data.inputs.variables)

    @property
    def shows_regions(self) -> bool:
        """Whether classes are drawn over two features, where they have decision boundaries."""
        return len(self.shown) == 2 and bool(self.problem.classes)

    @property
    def plain(self) -> bool:
        """Whether each axis is one of the features themselves."""
        return not (self.panels or self.problem.data.terms)

    @property
    def extent(self) -> Array:
        """The ranges of the chart's own axes."""
        if self.panels is None:
            return self.ranges
        return np.array([[panels.GAP, len(self.panels.values) - panels.GAP], *self.ranges[1:]])

    @property
    def held(self) -> list[tuple[Variable, Array]]:
        """Each variable that is not drawn, and the values of its features."""
        drawn, found = self.panels.variables if self.panels else [], []
        variables = self.problem.data.inputs.variables
        for each, columns in zip(variables, columns_of(variables).values(), strict=True):
            if each not in drawn and columns.start not in self.shown:
                found.append((each, self._usual_row[columns]))
        return found

    @lazy
    def _usual_row(self) -> Array:
        if self.case is not None:
            return self.case
        inputs = self.problem.data.inputs
        row = inputs.X.mean(axis=0)
        for each, columns in zip(
            inputs.variables, columns_of(inputs.variables).values(), strict=True
        ):
            if each.is_indicator:
                row[columns] = panels.commonest(inputs.X[:, columns])
        return np.asarray(row)

    def ticks(self, count: int, axis: int = 0) -> Array:
        """Evenly spaced places along one axis."""
        low, high = self.extent[axis]
        return np.linspace(float(low), float(high), count)

    def inputs_at(self, points: Array) -> Array:
        """`(count, shown)` points on the chart as whole rows of inputs."""
        X, points = np.tile(self._usual_row, (len(points), 1)), points.reshape(len(points), -1)
        X[:, self.shown] = points
        if self.panels:
            panel, fraction = self.panels.at(points[:, 0])
            X[:, self.shown[0]] = np.interp(fraction, [0, 1], self.ranges[0])
            X[:, self.panels.columns] = self.panels.values[panel]
        return X

    def points_of(self, X: Array) -> Array:
        """The inverse, as `(shown, count)`. A row with no panel is at NaN."""
        points = X[:, self.shown].T
        if self.panels:
            fraction = (points[0] - self.ranges[0, 0]) / np.ptp(self.ranges[0])
            if not self.has_numbers:  # spread out, so that rows do not hide each other
                fraction = 0.1 + 0.8 * ((0.5 + np.arange(len(X)) * 0.618034) % 1)
            points[0] = panels.place(self.panels.of_rows(X), fraction)
        return points

    def rows(self, points: Array) -> Array:
        """Points on the chart as rows of features."""
        return self.problem.data.expanded(self.inputs_at(points))

    def scores(self, weights: Array, points: Array) -> Array:
        """`(..., outputs, count)` at these points."""
        return self.problem.scores(weights, self.rows(points))

    def means(self, weights: Array, points: Array) -> Array:
        """The predictions at these points."""
        return self.problem.family.mean(self.scores(weights, points))

    def grid(self, count: int) -> Array:
        """`(count², 2)` points over two features, row by row."""
        return np.stack(np.meshgrid(self.ticks(count), self.ticks(count, 1)), -1).reshape(-1, 2)

    def regions(self, weights: Array, margins: Array) -> Array:
        """`(models, margins, classes, points, 2)`: where a class's score leads all by a margin."""
        if self.curved(weights):
            return self._traced(self._leads(weights)[:, None] - margins[:, None, None], filled=True)
        planes, lead = self._planes(weights)[:, None], margins[:, None, None] * [1, 0, 0]
        count = planes.shape[2]
        polygons = np.broadcast_to(_BOX, (len(planes), len(margins), count, *_BOX.shape))
        for offset in range(1, count):
            polygons = _clip(polygons, planes - np.roll(planes, offset, axis=2) - lead)
        return self._in_data_units(polygons)

    def boundaries(self, weights: Array) -> Array:
        """`(models, points, 2)`: the segments on which the top two classes tie."""
        if self.curved(weights):
            leads = self._leads(weights)[:, 1:]  # each boundary of the first class is another's too
            return self._traced(leads, filled=False).reshape(len(weights), -1, 2)
        planes, pieces = self._planes(weights), []
        with np.errstate(all="ignore"):  # equal rows have no boundary, and give NaN
            for k, other in combinations(range(planes.shape[1]), 2):
                tie = planes[:, k] - planes[:, other]
                tie = tie / np.hypot(tie[:, 1:2], tie[:, 2:])
                foot, along = -tie[:, :1] * tie[:, 1:], tie[:, :0:-1] * [1, -1]
                # Along foot + t × along, the lead over each other class is lead + t × rise.
                ahead = np.delete(planes[:, k : k + 1] - planes, [k, other], axis=1)
                lead = ahead[..., 0] + (ahead[..., 1:] * foot[:, None]).sum(axis=-1)
                rise = (ahead[..., 1:] * along[:, None]).sum(axis=-1) + 1e-300
                low = np.where(rise > 0, -lead / rise, -FAR).max(axis=1, initial=-FAR)
                high = np.where(rise > 0, FAR, -lead / rise).min(axis=1, initial=FAR)
                t = np.where(low < high, [low, high, low * np.nan], np.nan).T
                pieces.append(foot[:, None] + t[..., None] * along[:, None])
        return self._in_data_units(np.concatenate(pieces, axis=1))

    def curved(self, weights: Array) -> bool:
        """Whether the scores may be anything but flat planes."""
        return not self.plain or bool(weights[..., 1 + self.problem.data.X.shape[1] :].any())

    def _leads(self, weights: Array) -> Array:
        """On the grid, each class's score less the best of the others'."""
        scores = self.scores(weights, self.grid(GRID))
        if scores.shape[1] == 1:
            return np.concatenate([-scores, scores], axis=1)
        others = [np.delete(scores, k, axis=1).max(axis=1) for k in range(scores.shape[1])]
        return np.asarray(scores - np.stack(others, axis=1))

    def _traced(self, heights: Array, filled: bool) -> Array:
        """The outlines of where `(..., GRID²)` heights are above 0, padded to one length."""
        shapes = []
        for field in heights.reshape(-1, GRID, GRID):
            tracer = contourpy.contour_generator(
                self.ticks(GRID),
                self.ticks(GRID, 1),
                field,
                fill_type="ChunkCombinedOffset",
                line_type="ChunkCombinedOffset",
            )
            traced: Any = tracer.filled(0, np.inf) if filled else tracer.lines(0)
            (points,), (ends,) = traced
            if points is None:
                shapes.append(np.empty((0, 2)))
            else:
                shapes.append(np.insert(points, ends[1:].astype(np.intp), np.nan, axis=0))
        result = np.full((len(shapes), max(1, *map(len, shapes)), 2), np.nan)
        for padded, points in zip(result, shapes, strict=True):
            padded[: len(points)] = points
        return result.reshape(*heights.shape[:-1], -1, 2)

    def _planes(self, weights: Array) -> Array:
        """Each class's score as c + a u + b v, where the viewport is −1 ≤ u, v ≤ 1."""
        at = self.scores(weights, self._in_data_units(np.array([[0.0, 0], [1, 0], [0, 1]])))
        at[..., 1:] -= at[..., :1]
        return at if at.shape[1] > 1 else np.concatenate([0 * at, at], axis=1)

    def _in_data_units(self, points: Array) -> Array:
        return np.asarray(self.ranges.mean(axis=1) + points * np.ptp(self.ranges, axis=1) / 2)


def zero_crossings(x: Array, values: Array, most: int) -> Array:
    """`(curves, most)`: where each row of `values` changes sign along `x`. NaN fills the rest."""
    left, right = values[:, :-1], values[:, 1:]
    with np.errstate(all="ignore"):
        places = x[:-1] + np.diff(x) * left / (left - right)
    return np.sort(np.where((left < 0) != (right < 0), places, np.nan), axis=1)[:, : max(most, 1)]


def span(values: Array, margin: float = 0.06) -> tuple[float, float]:
    """A range that holds the values, on round ends so that it seldom changes."""
    low, high = float(np.min(values)), float(np.max(values))
    width = high - low if high - low > 1e-12 * abs(high) else abs(high) or 1.0
    unit = 10 ** np.floor(np.log10(width / 2.5)) / 2
    return (
        float(np.floor((low - margin * width) / unit) * unit),
        float(np.ceil((high + margin * width) / unit) * unit),
    )


_BOX = FAR * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


def _clip(polygons: Array, planes: Array) -> Array:
    """Keep the part of each convex polygon where c + a u + b v > 0.

    The result has one more corner, repeating its last where it needs fewer; NaN if it is empty.
    """
    height = planes[..., :1] + (polygons * planes[..., None, 1:]).sum(axis=-1)
    following, next_height = np.roll(polygons, -1, axis=-2), np.roll(height, -1, axis=-1)
    crosses = (height > 0) != (next_height > 0)
    fraction = height / np.where(crosses, height - next_height, 1.0)
    crossings = polygons + np.where(crosses, fraction, 0)[..., None] * (following - polygons)
    corners = np.stack([polygons, crossings], axis=-2).reshape(*height.shape[:-1], -1, 2)
    kept = np.stack([height > 0, crosses], axis=-1).reshape(*height.shape[:-1], -1)
    count = kept.sum(axis=-1, keepdims=True)
    places = np.minimum(np.arange(height.shape[-1] + 1), np.maximum(count - 1, 0))
    order = np.take_along_axis(np.argsort(~kept, axis=-1, kind="stable"), places, axis=-1)
    result = np.take_along_axis(corners, order[..., None], axis=-2)
    return np.where(count[..., None] > 0, result, np.nan)
