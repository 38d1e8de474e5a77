"""The likelihood's peak and the loss's pit are at the same place."""

import math
from dataclasses import replace

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Surface, Window
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.experiment.task import Task
from regviz.experiment.terrain import surface
from regviz.figures import look, surface_chart
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Chart, Handle, Mark, Readout, Scene
from regviz.scenario.forms import PAIR


def scene(task: Task) -> Scene:
    """Both surfaces, close up around the best fit."""
    start = Hand.of(task)
    plain, objective = start.task, start.task.objective
    best = plain.solution.weights
    plane = Plane.of_weights(best, *start.axes)
    window = close_up(objective, plane, best, start.best_scale)
    guess = plane.weights(
        plane.project(best) - np.array([0.4, 0.25]) * window.reach, objective.shape
    )
    hand = Hand.of(task, guess)
    loss, raised = surface(plain, plane, window), task.scenario.view.surface == "3d"

    # The log-likelihood is a constant less sharpness × loss, so one grid serves both.
    peak = float(likelihood.log_likelihood(objective, best, hand.scale))
    sharpness, lowest = (
        likelihood.sharpness(objective, hand.scale),
        min(plain.solution.value, loss.values.min()),
    )
    places = plane.project(np.array([best, hand.weights]))
    depths = objective.loss(plane.weights(places, objective.shape))
    relative = replace(loss, values=np.exp(-sharpness * (loss.values - lowest)))
    heights = np.exp(-sharpness * np.maximum(depths - lowest, 0))

    def chart(key: str, title: str, grid: Surface, z: Array, height: str) -> Chart:
        names, at = (
            surface_chart.axis_names(plain, hand.axes),
            np.column_stack([places, z] if raised else [places]),
        )
        marks = [look.star(*at[0])] if plain.has_optimum else []
        marks.append(look.point(*at[1], color="accent", size=12, label="your model"))
        depth = 1 - grid.values if key == "likelihood" else None
        figure = (
            surface_chart.landscape(grid, names, height)
            if raised
            else surface_chart.contours(grid, names, depth)
        )
        handles = (
            []
            if raised
            else [Handle("hand_at", f"Your model on the {key}", *places[1], anywhere=True)]
        )
        return Chart(key, title, f"The {key} over two weights.", figure, marks, handles=handles)

    held = surface_chart.slice_caption(plain, hand.axes, best, "the best fit")
    panels = [
        replace(
            chart("likelihood", "Likelihood: a peak", relative, heights, "share of the peak"),
            caption=f"Stronger blue is higher. The peak's height is {look.from_log(peak)}.",
        ),
        replace(
            chart("loss", "Loss: a pit", loss, depths, "loss"),
            caption=f"Stronger blue is lower. {held}",
            controls=[
                surface_chart.dimension_switch(plain),
                *surface_chart.axis_menus(plain, hand.axes),
            ],
        ),
    ]
    scaled = likelihood.has_scale(objective)
    return Scene(
        [*panels, *([_height(hand, peak)] if scaled else [])],
        hint="Drag your model on either surface: the loss is −log(likelihood), rescaled."
        + (" Then move the noise: the peak changes height, not place." if scaled else ""),
        controls=hand.controls(),
        readouts=[
            *hand.readouts()[::2],
            Readout("peak", look.from_log(peak), "The likelihood of the best weights."),
        ],
        notes=hand.notes + plain.solution.notes,
        losses=hand.loss,
        actions={
            "best": hand.best,
            "hand_at": lambda text: {"hand": _at(plane, PAIR.read(text), objective.shape)},
        },
    )


def close_up(objective: Objective, plane: Plane, best: Array, scale: float) -> Window:
    """The window at whose edges the likelihood has all but vanished."""
    center, size = plane.project(best), float(np.abs(best).max()) or 1.0
    reaches = size * 2.0 ** np.arange(-20, 3, 0.5)
    edges = center + reaches[:, None, None] * [[1.5, 0], [-1.5, 0], [0, 1], [0, -1]]
    rise = objective.loss(plane.weights(edges, objective.shape)).min(axis=1) - objective.loss(best)
    gone = likelihood.sharpness(objective, scale) * rise > 6
    return Window(center[0], center[1], float(reaches[gone.argmax() if gone.any() else -3]))


def _at(plane: Plane, point: tuple[float, ...], shape: tuple[int, int]) -> tuple[float, ...]:
    return tuple(float(f"{w:.8g}") for w in plane.weights(np.array(point), shape).ravel())


def _height(hand: Hand, peak: float) -> Chart:
    plain = hand.task
    scales = hand.best_scale * np.geomspace(1 / 3, 5, 60)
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
    alt = "The peak is highest when the assumed scale matches the residuals."
    return Chart("height", "The peak's height", alt, figure, marks, short=True)
