"""The likelihood's peak and the loss's pit are at the same place."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.experiment.loss_slice import Axes, surface
from regviz.figures import look, surface_chart
from regviz.figures.controls import control
from regviz.figures.likelihood.manual_model import ManualModel, first_guess, weights_setting
from regviz.figures.scene import Action, Chart, Figure, Handle
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR


def surfaces(manual: ManualModel) -> tuple[Chart, Chart, Action]:
    """Both surfaces over two weights, and what a drag on either does. Other weights are held."""
    plain, objective = manual.experiment, manual.experiment.objective
    best, plane = plain.solution.weights, Plane.of_weights(manual.weights, *manual.axes)
    top = plane.weights(plane.project(best), objective.shape)
    through_best = objective.loss(top) <= objective.loss(best) * (1 + 1e-9)
    if not through_best:
        top = plain.cache(_top, objective, plane, manual.axes, tuple(plane.project(best)))
    places = plane.project(np.array([top, manual.weights]))
    close = _peak_window(objective, plane, top, manual.best_scale)
    window = Window.around(places[0], plane.project(first_guess(best)[None]))
    window = replace(close, reach=max(close.reach, window.reach), core=close.reach).holding(places)
    loss, raised = surface(plain, plane, window), plain.display.surface == "3d"

    # The log-likelihood is a constant less sharpness × loss, so one grid serves both.
    here = float(likelihood.log_likelihood(objective, top, manual.scale))
    sharpness = likelihood.sharpness(objective, manual.scale)
    depths = objective.loss(np.array([top, manual.weights]))
    lowest = min(*depths, loss.values.min())
    relative = replace(loss, values=np.exp(-sharpness * (loss.values - lowest)))
    names = surface_chart.axis_names(plain, manual.axes)

    def chart(key: str, title: str, figure: Figure, z: Array, caption: str) -> Chart:
        summit, yours = np.column_stack([places, z] if raised else [places])
        terms = ["L" if key == "likelihood" else "loss"]
        marks = [look.point(*yours, color="accent", size=12, label="your model", terms=terms)]
        if plain.has_optimum:
            off = look.point(*summit, symbol="cross", size=9, label="best on this slice")
            marks.insert(0, replace(look.star(*summit), size=13) if through_best else off)
        handle = Handle("hand_at", "Your model", *places[1], anywhere=True)
        alt = f"The {key} over two weights."
        return Chart(key, title, alt, figure, marks, handles=[handle], caption=caption)

    hill = surface_chart.contours(relative, names, 1 - relative.values)
    if raised:
        hill = surface_chart.landscape(relative, names, "share of the peak", pit=False)
    height = f"The peak's height is {look.from_log(here)}." if plain.has_optimum else ""
    if plain.has_optimum and not through_best:
        height += " The optimum is higher, and lies off this slice."
    held = surface_chart.slice_caption(plain, manual.axes, manual.weights, "your values")
    heights = np.exp(-sharpness * (depths - lowest))
    pit = surface_chart.figure(plain, loss, names)
    menus = [control(plain, "surface"), *surface_chart.axis_menus(plain, manual.axes)]
    return (
        chart("likelihood", "Likelihood: a peak", hill, heights, f"Brighter is higher. {height}"),
        replace(
            chart("loss", "Loss: a pit", pit, depths, f"Brighter is lower. {held}"), controls=menus
        ),
        partial(_moved, manual),
    )


def _moved(manual: ManualModel, now: Scenario, text: str) -> Mapping[str, Any]:
    weights = manual.weights_in(now)
    weights.flat[list(manual.axes)] = PAIR.read(text)
    return weights_setting(weights, 10)


def _top(objective: Objective, plane: Plane, axes: Axes, near: tuple[float, ...]) -> Array:
    return grids.lowest(objective, plane.weights(np.array(near), objective.shape), axes)


def _peak_window(objective: Objective, plane: Plane, best: Array, scale: float) -> Window:
    """The window at whose edges the likelihood is below exp(−6) of its peak."""
    center, size = plane.project(best), float(np.abs(best).max()) or 1.0
    reaches = size * 2.0 ** np.arange(-20, 3, 0.5)
    edges = center + reaches[:, None, None] * [[1.5, 0], [-1.5, 0], [0, 1], [0, -1]]
    with np.errstate(invalid="ignore"):  # a count's loss can overflow
        rise = objective.loss(plane.weights(edges, objective.shape)).min(axis=1) - objective.loss(
            best
        )
    gone = likelihood.sharpness(objective, scale) * rise > 6
    return Window(center[0], center[1], float(reaches[gone.argmax() if gone.any() else -3]))
