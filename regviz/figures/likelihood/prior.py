"""A penalty is a prior: likelihood × prior = posterior, whose peak is the penalised fit."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Window
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import surface
from regviz.figures import look, surface_chart
from regviz.figures.controls import control
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.scene import Chart, Mark, Readout, Scene

LIKELIHOOD, PRIOR = look.RUN_COLORS[1], look.RUN_COLORS[0]


def scene(experiment: Experiment) -> Scene:
    """The three curves along one weight, and the posterior over two."""
    manual, objective = ManualModel.of(experiment), experiment.objective
    best = experiment.shown_weights
    plain, fit = manual.experiment, "the penalised fit" if objective.has_penalty else "the fit"
    fit = fit if experiment.has_optimum else "a lightly penalised fit"
    plane = Plane.of_weights(best, *manual.axes)
    names = surface_chart.axis_names(experiment, manual.axes)
    here, far = plane.project(best), plane.project(experiment.weights_of(plain.with_optimum))
    # The likelihood's highest point as this one weight moves. Its peak, `far`, may lie elsewhere.
    peak = plane.project(grids.lowest(replace(objective, l2=0.0, l1=0.0), best, (manual.axes.up,)))
    sights = np.array([[0, 0], here, far, *([peak] if plain.has_optimum else [])])

    ends = span(sights[:, 1], 0.45)
    count = 120 if len(objective.X) < 20_000 else 20
    close = np.ptp(ends) / 10 * np.linspace(-1, 1, count // 2 + 1) ** 3
    along = np.union1d(np.linspace(*ends, count), np.r_[0, here[1] + close, sights[-1, 1] + close])
    weights = plane.weights(np.column_stack([np.full(len(along), here[0]), along]), objective.shape)
    data = likelihood.log_likelihood(objective, weights, manual.best_scale)
    prior = likelihood.log_prior(objective, weights, manual.best_scale)
    data_curve, prior_curve, product = (
        np.exp(log - log.max()) for log in (data, prior, data + prior)
    )
    outline = np.r_[along[0], along, along[-1]], np.r_[0, product, 0]
    marks = [
        look.line(along, data_curve, "likelihood", LIKELIHOOD, width=3),
        look.line(along, prior_curve, "prior", PRIOR, width=3),
        Mark("area", *outline, color="accent", opacity=0.4, label="posterior"),
    ]
    tops, curve_tops = [], []
    if plain.has_optimum:
        style: dict[str, Any] = {"color": LIKELIHOOD, "size": 13}
        tops.append(look.point(*far, label="likelihood's peak", **style))
        curve_tops.append(look.point(peak[1], 1.0, label="likeliest along this line", **style))
    if experiment.has_optimum:
        tops.append(look.star(*here))
        curve_tops.append(look.star(here[1], 1.0))
    curves = Chart(
        "product",
        "Likelihood × prior = posterior",
        "The posterior's peak lies between the likelihood's peak and zero.",
        look.flat(look.axis(names[1], ends), look.axis("share of its own peak", (0, 1.1))),
        [*marks, *curve_tops],
        caption=f"The other weights are held at {fit}.",
    )
    window = Window.around(far / 2, 1.3 * np.array([[0, 0], far])).holding(sights)
    curves_line = look.line([here[0]] * 2, window.ranges[1], "the curves' line", width=1)
    posterior = Chart(
        "posterior",
        "Log posterior: the objective, upside down",
        "The posterior over two weights, with its peak at the optimum.",
        surface_chart.contours(surface(experiment, plane, window), names),
        [curves_line, look.point(0, 0, color=PRIOR, symbol="cross", size=11, label="zero"), *tops],
        caption="Brighter is more probable. "
        f"{surface_chart.slice_caption(experiment, manual.axes, best, fit)}",
        controls=surface_chart.axis_menus(experiment, manual.axes),
    )
    return Scene(
        [curves, posterior],
        summary="A prior belief that weights are small. Raise one: L2 is a Gaussian prior, and L1 "
        "a Laplace prior, whose sharp peak can hold a weight at 0.",
        controls=[control(experiment, "l2"), control(experiment, "l1")],
        readouts=[Readout(names[1], look.number(here[1]), f"Its value in {fit}.")],
        notes=manual.notes + experiment.solution.notes,
    )
