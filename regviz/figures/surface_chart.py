"""A surface over two weights, as contours or in 3D."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Surface
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem.objective import Objective
from regviz.experiment.task import Task
from regviz.experiment.terrain import Axes, Terrain
from regviz.figures import look
from regviz.figures.scene import Control, Figure, Mark

RINGS = 12
# Translucent, so that it suits a light page and a dark one. Plotly lays each ring over the ones
# around it, so one shade deepens towards the middle. That is quicker to draw than a heatmap.
_SHADES = [[0, "rgba(112,124,160,0.062)"], [1, "rgba(112,124,160,0.062)"]]


def contours(surface: Surface, names: tuple[str, str], depth: Array | None = None) -> Figure:
    """Level lines, most strongly shaded where `depth` is 0 and palest where it is 1.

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
        "colorscale": _SHADES,
        "line": {"color": "rgba(125,135,165,0.7)", "width": 1},
        "showscale": False,
    }
    x, y = _axes(surface, names, showgrid=False, zeroline=False)
    return look.same_scale(x, y, trace)


def landscape(surface: Surface, names: tuple[str, str], height: str) -> Figure:
    """The same surface, to be turned in space."""
    trace = {
        "type": "surface",
        "x": surface.x,
        "y": surface.y,
        "z": surface.values,
        "colorscale": [[0, "#6b779c"], [1, "#e0e3ee"]],
        "opacity": 0.7,
        "showscale": False,
        "contours": {"z": {"show": True, "color": "#5f6a8a", "highlight": False}},
    }
    return look.solid(*_axes(surface, names), look.axis(height, span(surface.values, 0.02)), trace)


def figure(task: Task, surface: Surface, names: tuple[str, str]) -> Figure:
    """The objective, in the view that is chosen."""
    if task.scenario.view.surface == "3d":
        return landscape(surface, names, task.objective.name)
    return contours(surface, names)


def dimension_switch(task: Task) -> Control:
    """Contours or 3D."""
    options = [("contours", "Contours"), ("3d", "3D")]
    about = "Look at the surface from above, or turn it in space."
    return Control("switch", "surface", "View", about, task.scenario.view.surface, options=options)


def axis_names(task: Task, axes: Axes) -> tuple[str, str]:
    """The weights on the two axes."""
    across, up = (look.weight_name(task.problem, place) for place in axes)
    return across, up


def axis_menus(task: Task, axes: Axes) -> list[Control]:
    """A menu for each axis, when there are more than two weights to choose from."""
    free = np.flatnonzero(task.objective.free).tolist()
    if len(free) <= 2:
        return []
    options = [(str(place), look.weight_name(task.problem, place)) for place in free]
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


def slice_caption(task: Task, axes: Axes, held: Array, where: str) -> str:
    """Which weights the picture holds fixed, if any."""
    free = np.flatnonzero(task.objective.free).tolist()
    others = [place for place in free if place not in axes]
    if not others:
        return ""
    problem, columns = task.problem, held.shape[1]
    if len(others) <= 2:
        names = [
            f"{look.weight_name(problem, p, True)} = {look.number(held.flat[p], 2)}" for p in others
        ]
    else:
        rows = sorted({place // columns for place in axes})
        names = [look.weight_name(problem, p, True) for p in others if p // columns in rows]
        if len(names) < len(others):
            names.append("the other classes' weights")
    return f"A slice, with {listing(names, 4)} held at {where}."


def landmarks(terrain: Terrain, raised: bool = False) -> list[Mark]:
    """The true weights and the optimum, where they exist. `raised` puts them on a 3D surface."""
    marks, runs, task = [], terrain.runs, terrain.runs.task
    for weights, mark in ((runs.truth, look.truth), (runs.optimum, look.star)):
        if weights is not None:
            marks.append(mark(*on_surface(terrain, weights, raised)))
    noise = task.scenario.data.noise
    if runs.truth is not None and task.problem.classes and noise >= 0.01 and noise != 1:
        marks[0] = replace(marks[0], label=f"{marks[0].label} ÷ noise level")
    return marks


def on_surface(terrain: Terrain, weights: Array, raised: bool) -> Array:
    """`lifted`, on the terrain's plane."""
    return lifted(terrain.runs.task.objective, terrain.plane, weights, raised)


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
