"""The likelihood's peak and the loss's pit are at the same place."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.experiment.terrain import Axes, surface
from regviz.figures import look, surface_chart
from regviz.figures.likelihood.your_model import Hand, first_guess, holding
from regviz.figures.scene import Action, Chart, Figure, Handle
from regviz.scenario.forms import PAIR


def surfaces(hand: Hand) -> tuple[Chart, Chart, Action]:
    """Both surfaces over two weights, and what a drag on either does. Other weights are held."""
    plain, objective = hand.task, hand.task.objective
    best, plane = plain.solution.weights, Plane.of_weights(hand.weights, *hand.axes)
    top = plane.weights(plane.project(best), objective.shape)
    through_best = objective.loss(top) <= objective.loss(best) * (1 + 1e-9)
    if not through_best:
        top = plain.remember(_top, objective, plane, hand.axes, tuple(plane.project(best)))
    places = plane.project(np.array([top, hand.weights]))
    close = _close_up(objective, plane, top, hand.best_scale)
    window = Window.around(places[0], plane.project(first_guess(best)[None]))
    window = replace(close, reach=max(close.reach, window.reach), core=close.reach).holding(places)
    loss, raised = surface(plain, plane, window), plain.scenario.view.surface == "3d"

    # The log-likelihood is a constant less sharpness × loss, so one grid serves both.
    here = float(likelihood.log_likelihood(objective, top, hand.scale))
    sharpness = likelihood.sharpness(objective, hand.scale)
    depths = objective.loss(np.array([top, hand.weights]))
    lowest = min(*depths, loss.values.min())
    relative = replace(loss, values=np.exp(-sharpness * (loss.values - lowest)))
    names = surface_chart.axis_names(plain, hand.axes)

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
    held = surface_chart.slice_caption(plain, hand.axes, hand.weights, "your values")
    heights = np.exp(-sharpness * (depths - lowest))
    pit = surface_chart.figure(plain, loss, names)
    menus = [surface_chart.dimension_switch(plain), *surface_chart.axis_menus(plain, hand.axes)]
    return (
        chart("likelihood", "Likelihood: a peak", hill, heights, f"Brighter is higher. {height}"),
        replace(
            chart("loss", "Loss: a pit", pit, depths, f"Brighter is lower. {held}"), controls=menus
        ),
        lambda text: holding(plane.weights(np.array(PAIR.read(text)), objective.shape), 10),
    )


def _top(objective: Objective, plane: Plane, axes: Axes, near: tuple[float, ...]) -> Array:
    return grids.lowest(objective, plane.weights(np.array(near), objective.shape), axes)


def _close_up(objective: Objective, plane: Plane, best: Array, scale: float) -> Window:
    """The window at whose edges the likelihood has all but vanished."""
    center, size = plane.project(best), float(np.abs(best).max()) or 1.0
    reaches = size * 2.0 ** np.arange(-20, 3, 0.5)
    edges = center + reaches[:, None, None] * [[1.5, 0], [-1.5, 0], [0, 1], [0, -1]]
    rise = objective.loss(plane.weights(edges, objective.shape)).min(axis=1) - objective.loss(best)
    gone = likelihood.sharpness(objective, scale) * rise > 6
    return Window(center[0], center[1], float(reaches[gone.argmax() if gone.any() else -3]))
