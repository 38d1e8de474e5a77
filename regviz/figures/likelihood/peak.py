"""The likelihood's peak and the loss's pit are at the same place."""

import math
from dataclasses import replace

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.experiment.task import Task
from regviz.experiment.terrain import Axes, surface
from regviz.figures import look, surface_chart
from regviz.figures.data_chart import data_chart
from regviz.figures.likelihood.by_hand import bells
from regviz.figures.likelihood.your_model import Hand, first_guess, holding
from regviz.figures.scene import Chart, Figure, Handle, Mark, Readout, Scene
from regviz.scenario.forms import PAIR


def scene(task: Task) -> Scene:
    """Both surfaces over two weights. The others stay as she has set them."""
    hand = Hand.of(task)
    plain, objective = hand.task, hand.task.objective
    best, plane = plain.solution.weights, Plane.of_weights(hand.weights, *hand.axes)
    top = plane.weights(plane.project(best), objective.shape)
    through_best = objective.loss(top) <= objective.loss(best) * (1 + 1e-9)
    if not through_best:
        top = plain.remember(_top, objective, plane, hand.axes, tuple(plane.project(best)))
    places = plane.project(np.array([top, hand.weights]))
    close = close_up(objective, plane, top, hand.best_scale)
    window = Window.around(places[0], plane.project(first_guess(best)[None]))
    window = replace(close, reach=max(close.reach, window.reach), core=close.reach).holding(places)
    loss, raised = surface(plain, plane, window), task.scenario.view.surface == "3d"

    # The log-likelihood is a constant less sharpness × loss, so one grid serves both.
    peak, here = likelihood.log_likelihood(objective, np.array([best, top]), hand.scale)
    sharpness = likelihood.sharpness(objective, hand.scale)
    depths = objective.loss(np.array([top, hand.weights]))
    lowest = min(*depths, loss.values.min())
    relative = replace(loss, values=np.exp(-sharpness * (loss.values - lowest)))
    names = surface_chart.axis_names(plain, hand.axes)

    def chart(key: str, title: str, figure: Figure, z: Array, caption: str) -> Chart:
        summit, hers = np.column_stack([places, z] if raised else [places])
        marks = [
            look.point(
                *hers,
                color="accent",
                size=12,
                label="your model",
                terms=["L" if key == "likelihood" else "loss"],
            )
        ]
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
    panels = [
        chart("likelihood", "Likelihood: a peak", hill, heights, f"Brighter is higher. {height}"),
        replace(
            chart("loss", "Loss: a pit", pit, depths, f"Brighter is lower. {held}"),
            controls=[
                surface_chart.dimension_switch(plain),
                *surface_chart.axis_menus(plain, hand.axes),
            ],
        ),
    ]
    scaled = likelihood.has_scale(objective)
    readouts = hand.readouts()[::2]
    if plain.has_optimum:
        readouts.append(Readout("peak", look.from_log(peak), "The likelihood of the best weights."))
    return Scene(
        [
            *panels,
            replace(
                data_chart(plain.viewport, hand.weights[None], extra=bells(hand)),
                title="Your model",
            ),
            *([_height(hand, peak)] if scaled else []),
        ],
        hint="Move your model on either surface." + (" Then move the noise." if scaled else ""),
        controls=hand.controls(),
        readouts=readouts,
        notes=hand.notes + plain.solution.notes,
        losses=hand.loss,
        actions={
            "best": hand.best,
            "hand_at": lambda text: holding(
                plane.weights(np.array(PAIR.read(text)), objective.shape), 10
            ),
        },
    )


def _top(objective: Objective, plane: Plane, axes: Axes, near: tuple[float, ...]) -> Array:
    return grids.lowest(objective, plane.weights(np.array(near), objective.shape), axes)


def close_up(objective: Objective, plane: Plane, best: Array, scale: float) -> Window:
    """The window at whose edges the likelihood has all but vanished."""
    center, size = plane.project(best), float(np.abs(best).max()) or 1.0
    reaches = size * 2.0 ** np.arange(-20, 3, 0.5)
    edges = center + reaches[:, None, None] * [[1.5, 0], [-1.5, 0], [0, 1], [0, -1]]
    rise = objective.loss(plane.weights(edges, objective.shape)).min(axis=1) - objective.loss(best)
    gone = likelihood.sharpness(objective, scale) * rise > 6
    return Window(center[0], center[1], float(reaches[gone.argmax() if gone.any() else -3]))


def _height(hand: Hand, peak: float) -> Chart:
    plain = hand.task
    scales = np.geomspace(
        min(hand.best_scale / 3, hand.scale), max(5 * hand.best_scale, hand.scale), 60
    )
    heights = np.array(
        [likelihood.log_likelihood(plain.objective, plain.solution.weights, s) for s in scales]
    ) / math.log(10)
    marks = [
        Mark("line", scales, heights, width=2.5),
        look.point(hand.scale, peak / math.log(10), color="accent", size=13),
    ]
    figure = look.flat(
        look.axis("the noise's assumed scale", (0, scales[-1])),
        look.axis("power of ten", span(heights)),
    )
    alt = "The peak is highest when the assumed scale matches the errors."
    return Chart("height", "The peak's height", alt, figure, marks, short=True)
