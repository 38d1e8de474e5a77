"""A surface over two weights, as contours or in 3D."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Surface
from regviz.core.analysis.repeats import NO_NOISE
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem.objective import Objective
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import Axes, LossSlice
from regviz.figures import look
from regviz.figures.scene import Control, Figure, Mark

RINGS = 12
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
        "contours": {"start": 0.4 / RINGS, "end": 1, "size": 1 / RINGS},
        "meta": DEPTHS,
        "line": {"color": "rgba(255,255,255,0.3)", "width": 1},
        "showscale": False,
    }
    x, y = _axes(surface, names, showgrid=False, zeroline=False)
    return look.same_scale(x, y, trace)


def landscape(surface: Surface, names: tuple[str, str], height: str, pit: bool = True) -> Figure:
    """The same surface, to be turned in space. It is brightest in its pit, or else on its peak."""
    trace = {
        "type": "surface",
        "x": surface.x,
        "y": surface.y,
        "z": surface.values,
        "meta": DEPTHS,
        "reversescale": pit,
        "opacity": 0.8,
        "showscale": False,
        "contours": {"z": {"show": True, "color": "#5f6a8a", "highlight": False}},
    }
    return look.solid(*_axes(surface, names), look.axis(height, span(surface.values, 0.02)), trace)


def figure(experiment: Experiment, surface: Surface, names: tuple[str, str]) -> Figure:
    """The objective, in the view that is chosen."""
    if experiment.display.surface == "3d":
        return landscape(surface, names, experiment.objective.name)
    return contours(surface, names)


def axis_names(experiment: Experiment, axes: Axes) -> tuple[str, str]:
    """The weights on the two axes."""
    across, up = (look.weight_name(experiment.problem, place) for place in axes)
    return across, up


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
            key.title(),
            f"The weight on the {side} axis.",
            str(at),
            options=options,
            rare=True,
        )
        for key, side, at in zip(("across", "up"), ("horizontal", "vertical"), axes, strict=True)
    ]


def slice_caption(experiment: Experiment, axes: Axes, held: Array, where: str) -> str:
    """Which weights the picture holds fixed, if any."""
    free = np.flatnonzero(experiment.objective.free).tolist()
    others = [place for place in free if place not in axes]
    if not others:
        return ""
    if len(others) > 2:
        return f"A slice, with the other {len(others)} weights held at {where}."
    names = (
        f"{look.weight_name(experiment.problem, p, True)} = {look.number(held.flat[p], 2)}"
        for p in others
    )
    return f"A slice, with {listing(names)} held at {where}."


def landmarks(loss_slice: LossSlice, raised: bool = False) -> list[Mark]:
    """The true weights and the optimum, where they exist. `raised` puts them on a 3D surface."""
    marks, runs, experiment = [], loss_slice.runs, loss_slice.runs.experiment
    for weights, mark in ((runs.truth, look.truth), (runs.optimum, look.star)):
        if weights is not None:
            marks.append(mark(*on_surface(loss_slice, weights, raised)))
    if runs.truth is not None:
        marks[0] = replace(marks[0], label=truth_label(experiment))
    return marks


def truth_label(experiment: Experiment) -> str:
    """The legend's name for `experiment.learnable`."""
    noise = experiment.scenario.data.noise
    scaled = experiment.problem.classes and noise >= NO_NOISE and noise != 1
    return "true weights ÷ noise level" if scaled else "true weights"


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
