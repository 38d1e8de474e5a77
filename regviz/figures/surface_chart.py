"""A surface over two weights, as contours or in 3D."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Surface
from regviz.core.analysis.repeats import NO_NOISE
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem import Problem
from regviz.core.problem.data import subscript
from regviz.core.problem.objective import Objective
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import Axes, LossSlice
from regviz.figures import look
from regviz.figures.scene import Control, Figure, Mark

RINGS = 10
FIRST_RING = 0.4 / RINGS
# The stage colors a trace that has this `meta` to suit its theme, brightest where z is highest.
DEPTHS = "depths"


def contours(surface: Surface, names: tuple[str, str], depth: Array | None = None) -> Figure:
    """Level lines, brightest where `depth` is 0 and darkest where it is 1.

    By default the levels are even in √(value − lowest), which spaces a bowl's rings evenly.
    """
    if depth is None:
        depth = np.sqrt((surface.values - surface.values.min()) / (np.ptp(surface.values) or 1.0))
    trace = {
        "type": "contour",
        "x": surface.x,
        "y": surface.y,
        "z": 1 - depth,
        "contours": {"start": FIRST_RING, "end": 1, "size": 1 / RINGS},
        "meta": DEPTHS,
        "line": {"color": "rgba(255,255,255,0.45)", "width": 1},
        "showscale": False,
    }
    x, y = _axes(surface, names, showgrid=False, zeroline=False)
    return look.same_scale(x, y, trace)


def landscape(surface: Surface, names: tuple[str, str], height: str, pit: bool = True) -> Figure:
    """The same surface, to be turned in space. It is brightest at its minimum or its maximum."""
    trace = {
        "type": "surface",
        "x": surface.x,
        "y": surface.y,
        "z": surface.values,
        "surfacecolor": np.sqrt(surface.values - surface.values.min()) if pit else surface.values,
        "meta": DEPTHS,
        "reversescale": pit,
        "opacity": 0.8,
        "showscale": False,
        "contours": {"z": {"show": True, "color": "#5f6a8a", "highlight": False}},
    }
    return look.solid(*_axes(surface, names), look.axis(height, span(surface.values, 0.02)), trace)


def figure(
    experiment: Experiment, surface: Surface, names: tuple[str, str], in_view: Array | None = None
) -> Figure:
    """The objective, in the view that is chosen. Past `in_view`, it shows as far as room allows."""
    if experiment.display.surface == "3d":
        if in_view is not None:
            step = surface.x[1] - surface.x[0]
            kept = (surface.x > in_view[0, 0] - step) & (surface.x < in_view[0, 1] + step)
            surface = Surface(surface.x[kept], surface.y, surface.values[:, kept])
        solid = landscape(surface, names, experiment.objective.name)
        solid["layout"]["meta"] = {"seen_from": _best_side(surface)}
        return solid
    flat = contours(surface, names)
    if in_view is not None:
        axis = flat["layout"]["xaxis"]
        axis["minallowed"], axis["maxallowed"] = axis["range"]
        axis["range"] = in_view[0].tolist()
    return flat


def _best_side(surface: Surface) -> list[float]:
    """A direction from which a path to the lowest point is seen from the side, on the far wall."""
    row, column = np.unravel_index(surface.values.argmin(), surface.values.shape)
    downhill = np.arctan2(row - (len(surface.y) - 1) / 2, column - (len(surface.x) - 1) / 2)
    # Only the four diagonals, so that a small change of the data does not turn the chart.
    angle = (np.floor((downhill + np.pi / 3) / (np.pi / 2)) + 0.4) * np.pi / 2
    return [float(np.cos(angle)), float(np.sin(angle))]


def contour_values(surface: Surface, away_from: Array) -> list[Mark]:
    """The values of some of the default `contours`, on a ray that keeps clear of a point."""
    values, spacing = surface.values, 1 / RINGS
    row, column = np.unravel_index(values.argmin(), values.shape)
    lowest = np.array([surface.x[column], surface.y[row]])
    corners = (
        surface.x[[0, -1]].mean() + np.ptp(surface.y) * np.array([-0.45, 0.45]),
        surface.y[[1, -2]],
    )
    ends = np.array([[x, y] for x in corners[0] for y in corners[1]])
    end = ends[np.argmax(np.minimum(*(np.hypot(*(ends - each).T) for each in (lowest, away_from))))]
    ray = np.linspace(lowest, end, 100)
    heights = RegularGridInterpolator(
        (surface.y, surface.x), values, bounds_error=False, fill_value=None
    )(ray[:, ::-1])
    levels = (
        values.min() + np.ptp(values) * (1 - FIRST_RING - spacing * np.arange(RINGS)[::-1]) ** 2
    )
    levels = levels[(levels > heights[15]) & (levels < heights[-1])]
    digits = int(
        np.clip(3 + np.log10(max(abs(values.min()), 1e-300) / (np.ptp(values) or 1.0)) + 0.9, 3, 6)
    )
    return [
        Mark(
            "label",
            *([np.interp(level, heights, along)] for along in ray.T),
            text=look.significant(level, digits),
            opacity=0.9,
        )
        for level in levels[:: 1 if len(levels) < 4 else 2]
    ]


def axis_names(experiment: Experiment, axes: Axes) -> tuple[str, str]:
    """The weights on the two axes."""
    across, up = (_axis_name(experiment.problem, place) for place in axes)
    return across, up


def _axis_name(problem: Problem, place: int) -> str:
    k, j = divmod(place, problem.objective.shape[1])
    name = f"weight w{subscript(j)} of {problem.design.columns[j]}" if j else "intercept w₀"
    many = problem.objective.shape[0] > 1
    return f"{name}, for {look.class_name(problem.classes[k])}" if many else name


def axis_menus(experiment: Experiment, axes: Axes) -> list[Control]:
    """A menu for each axis, when there are more than two weights to choose from."""
    free = np.flatnonzero(experiment.objective.free).tolist()
    if len(free) <= 2:
        return []
    options = [(str(place), look.weight_name(experiment.problem, place)) for place in free]
    return [
        Control(
            "menu",
            key,
            f"{side.title()} axis",
            f"The weight on the {side} axis.",
            str(at),
            options=options,
            rare=True,
        )
        for key, side, at in zip(("across", "up"), ("horizontal", "vertical"), axes, strict=True)
    ]


def slice_caption(experiment: Experiment, axes: Axes, held: Array, where: str) -> str:
    """Which weights the picture holds fixed, if any. `where` is such as "at the minimum"."""
    free = np.flatnonzero(experiment.objective.free).tolist()
    others = [place for place in free if place not in axes]
    if not others:
        return ""
    if len(others) > 2:
        return f"This slice fixes the other {len(others)} weights {where}."
    names = (
        f"{look.weight_name(experiment.problem, p, True)} = {look.number(held.flat[p], 2)}"
        for p in others
    )
    return f"This slice fixes {listing(names)}, as {where}."


def landmarks(loss_slice: LossSlice, raised: bool = False) -> list[Mark]:
    """The true weights and the optimum, where they exist. `raised` puts them on a 3D surface."""
    marks, runs, experiment = [], loss_slice.runs, loss_slice.runs.experiment
    for weights, mark in ((runs.truth, look.truth), (runs.optimum, look.star)):
        if weights is not None:
            marks.append(mark(*on_surface(loss_slice, weights, raised)))
    if runs.truth is not None:
        marks[0] = replace(marks[0], label=truth_label(experiment), key="true weights")
    return marks


def truth_label(experiment: Experiment) -> str:
    """The legend's name for `experiment.learnable`."""
    noise = experiment.scenario.data.noise
    scaled = experiment.problem.classes and noise >= NO_NOISE and noise != 1
    return "true weights ÷ noise scale" if scaled else "true weights"


def on_surface(loss_slice: LossSlice, weights: Array, raised: bool) -> Array:
    """`lifted`, on the plane of the slice."""
    return lifted(loss_slice.runs.experiment.objective, loss_slice.plane, weights, raised)


def lifted(objective: Objective, plane: Plane, weights: Array, raised: bool) -> Array:
    """Where weights are drawn, coordinate first: `(2, ...)`, or `(3, ...)` if `raised`."""
    place = plane.project(weights)
    if raised:
        height = objective.value(plane.weights(place, objective.shape))
        place = np.concatenate([place, height[..., None]], axis=-1)
    return np.moveaxis(place, -1, 0)


def _axes(
    surface: Surface, names: tuple[str, str], **more: Any
) -> tuple[dict[str, Any], dict[str, Any]]:
    return look.axis(names[0], surface.x[[0, -1]], **more), look.axis(
        names[1], surface.y[[0, -1]], **more
    )
