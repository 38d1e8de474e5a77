"""The likelihood and the loss over two weights. The maximum of one is the minimum of the other."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.grids import Plane, Surface, Window
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.experiment.loss_slice import Axes, surface
from regviz.figures import look, surface_chart
from regviz.figures.controls import control
from regviz.figures.likelihood.manual_model import ManualModel, first_guess, weights_setting
from regviz.figures.scene import Action, Chart, Handle, Mark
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
    highest = float(likelihood.log_likelihood(objective, top, manual.scale))
    sharpness = likelihood.sharpness(objective, manual.scale)
    losses = objective.loss(np.array([top, manual.weights]))
    logs = highest - sharpness * (losses - losses[0])
    log_surface = replace(loss, values=highest - sharpness * (loss.values - losses[0]))
    names = surface_chart.axis_names(plain, manual.axes)

    def marks(heights: Array, optimum: str) -> list[Mark]:
        summit, yours = np.column_stack([places, heights] if raised else [places])
        found = []
        if plain.has_optimum and through_best:
            found.append(replace(look.star(*summit), label=optimum, key="optimum", on_chart=True))
        elif plain.has_optimum:
            found.append(look.point(*summit, symbol="cross", size=9, label="best on this slice"))
        return [*found, look.point(*yours, color="accent", size=12, label="your model")]

    def described(name: str, best: str, values: Array) -> str:
        yours = f"The {name} over two weights. Your model has {look.number(values[1], 2)}."
        return yours + (f" The {best} is {look.number(values[0], 2)}." if plain.has_optimum else "")

    handles = [Handle("hand_at", "Your model", *places[1], anywhere=True)]
    held = surface_chart.slice_caption(plain, manual.axes, manual.weights, "in your model")
    maximum, same_place = "", ""
    if plain.has_optimum and through_best:
        maximum = f"The maximum likelihood is {look.from_log(highest)}. "
        same_place = "The weights with the highest likelihood also have the lowest loss. "
    elif plain.has_optimum:
        maximum = "To reach the maximum, other weights must change too. "
    if raised:
        likelihood_figure = surface_chart.landscape(log_surface, names, "log-likelihood", pit=False)
        likelihood_values, loss_values = [], []
    else:
        depth = _depth(manual, log_surface)
        likelihood_figure = surface_chart.contours(log_surface, names, depth)
        likelihood_values = _contour_values(log_surface, depth)
        loss_values = surface_chart.contour_values(loss, plane.project(first_guess(best)))
    likelihood_chart = Chart(
        "likelihood",
        "Likelihood",
        described("log-likelihood", "highest value on this chart", logs),
        likelihood_figure,
        [*likelihood_values, *marks(logs, "maximum likelihood")],
        handles=handles,
        caption="Each point on this chart is one choice of weights. Brighter is better: a higher "
        f"likelihood, shown on a log scale. {maximum}{held}".strip(),
        controls=[control(plain, "surface"), *surface_chart.axis_menus(plain, manual.axes)],
    )
    loss_chart = Chart(
        "loss",
        "Loss",
        described("loss", "lowest value on this chart", losses),
        surface_chart.figure(plain, loss, names),
        [*loss_values, *marks(losses, "minimum")],
        handles=handles,
        caption=f"Brighter is better: a lower loss. {same_place}{held}".strip(),
    )
    return likelihood_chart, loss_chart, partial(_moved, manual)


def _depth(manual: ManualModel, logs: Surface) -> Array:
    """Shades on a log scale, since the likelihood is almost 0 on all but a speck of the window.

    They are fixed at the best noise scale, so that another scale visibly changes the width.
    """
    objective, drop = manual.experiment.objective, logs.values.max() - logs.values
    now, best = (likelihood.sharpness(objective, c) for c in (manual.scale, manual.best_scale))
    darkest = np.log1p(np.sqrt(drop.max() * best / now)) or 1.0
    return np.asarray(np.minimum(np.log1p(np.sqrt(drop)) / darkest, 1))


def _contour_values(logs: Surface, depth: Array) -> list[Mark]:
    """The likelihood on the contours to the left of the maximum, where there is room."""
    row, column = np.unravel_index(depth.argmin(), depth.shape)
    depths, xs, values = depth[row, column::-1], logs.x[column::-1], logs.values[row, column::-1]
    rings = np.arange(surface_chart.RINGS, 0, -1) / surface_chart.RINGS - surface_chart.FIRST_RING
    marks, last, room = [], xs[0], np.ptp(logs.x) / 6
    for ring in np.sort(rings[rings < depths[-1]]):
        nearest = np.abs(depths - ring).argmin()
        if last - xs[nearest] > room and xs[nearest] - logs.x[0] > 0.8 * room:
            last, text = xs[nearest], look.from_log(values[nearest])
            marks.append(Mark("label", [last], [logs.y[row]], text=text, opacity=0.9))
    return marks


def _moved(manual: ManualModel, now: Scenario, text: str) -> Mapping[str, Any]:
    weights = manual.weights_in(now)
    weights.flat[list(manual.axes)] = PAIR.read(text)
    return weights_setting(weights, 10)


def _top(objective: Objective, plane: Plane, axes: Axes, near: tuple[float, ...]) -> Array:
    return grids.lowest(objective, plane.weights(np.array(near), objective.shape), axes)


def _peak_window(objective: Objective, plane: Plane, best: Array, scale: float) -> Window:
    """The window at whose edges the likelihood is below exp(−6) of its maximum."""
    center, size = plane.project(best), float(np.abs(best).max()) or 1.0
    reaches = size * 2.0 ** np.arange(-20, 3, 0.5)
    edges = center + reaches[:, None, None] * [[1.5, 0], [-1.5, 0], [0, 1], [0, -1]]
    with np.errstate(invalid="ignore"):  # a count's loss can overflow
        rise = objective.loss(plane.weights(edges, objective.shape)).min(axis=1) - objective.loss(
            best
        )
    gone = likelihood.sharpness(objective, scale) * rise > 6
    return Window(center[0], center[1], float(reaches[gone.argmax() if gone.any() else -3]))
