"""Regularization is a prior: the regularized fit maximizes likelihood × prior."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import grids, likelihood
from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Window
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import surface
from regviz.figures import look, surface_chart
from regviz.figures.controls import control
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.scene import Advice, Chart, Mark, Readout, Scene, Text

LIKELIHOOD, PRIOR = look.RUN_COLORS[1], look.RUN_COLORS[0]


def scene(experiment: Experiment) -> Scene:
    """The three curves along one weight, and the posterior over two."""
    manual, objective = ManualModel.of(experiment), experiment.objective
    best = experiment.shown_weights
    plain, fit = manual.experiment, "the regularized fit" if objective.has_penalty else "the fit"
    fit = fit if experiment.has_optimum else "a lightly regularized fit"
    plane = Plane.of_weights(best, *manual.axes)
    names = surface_chart.axis_names(experiment, manual.axes)
    here, far = plane.project(best), plane.project(experiment.weights_of(plain.with_optimum))
    # The highest likelihood as this one weight moves. The maximum, `far`, may lie elsewhere.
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
        look.line(along, data_curve, "likelihood", LIKELIHOOD, width=3, on_chart=True),
        look.line(along, prior_curve, "prior", PRIOR, width=3, on_chart=True),
        Mark("area", *outline, color="accent", opacity=0.4, label="posterior"),
    ]
    tops, curve_tops = [], []
    if plain.has_optimum:
        dot = look.point(*far, color=LIKELIHOOD, size=13)
        tops.append(replace(dot, label="maximum likelihood", key="likelihood's peak"))
        label, key = "highest likelihood on this curve", "likeliest along this line"
        curve_tops.append(replace(dot, x=[peak[1]], y=[1.0], label=label, key=key))
    if experiment.has_optimum:
        star = replace(look.star(*here), label="maximum posterior (MAP)", key="optimum")
        tops.append(star)
        curve_tops.append(replace(star, x=[here[1]], y=[1.0]))
    weight, value = look.weight_name(experiment.problem, manual.axes.up), look.number(here[1])
    curves = Chart(
        "product",
        "Likelihood, prior and posterior",
        f"The three curves along {names[1]}. In {fit}, this weight is {value}.",
        look.flat(look.axis(names[1], ends), look.axis("relative height", (0, 1.1))),
        [*marks, *curve_tops],
        caption="The posterior is proportional to the likelihood times the prior. Each curve is "
        f"scaled to a height of 1. The other weights are held at {fit}.",
    )
    window = Window.around(far / 2, 1.3 * np.array([[0, 0], far])).holding(sights)
    curves_line = look.line(
        [here[0]] * 2,
        window.ranges[1],
        "slice of the three curves",
        width=1,
        key="the curves' line",
    )
    zero = look.point(0, 0, color=PRIOR, symbol="cross", size=11, label="zero", on_chart=True)
    grid = surface(experiment, plane, window)
    posterior = Chart(
        "posterior",
        "The objective: loss + penalty",
        f"The objective over two weights. In {fit}, they are {look.number(here[0])} and {value}.",
        surface_chart.contours(grid, names),
        [curves_line, *surface_chart.contour_values(grid, far), zero, *tops],
        caption="The negative log turns likelihood × prior into loss + penalty, apart from "
        "constants. Brighter is better: a lower objective. "
        f"{surface_chart.slice_caption(experiment, manual.axes, best, f'in {fit}')}".strip(),
        controls=surface_chart.axis_menus(experiment, manual.axes),
    )
    return Scene(
        [curves, posterior],
        summary=_summary(experiment),
        controls=[control(experiment, "l2"), control(experiment, "l1")],
        readouts=[Readout(weight, value, f"The value of this weight in {fit}.", panel="product")],
        notes=manual.notes + experiment.solution.notes,
    )


def _summary(experiment: Experiment) -> Text:
    """What prior the penalty amounts to."""
    objective, opening = experiment.objective, "A prior says which weights we expect in advance. "
    if objective.l1 and objective.l2:
        return f"{opening}The L2 and L1 penalties together are a Gaussian times a Laplace prior."
    if objective.l1:
        return (
            f"{opening}An L1 (lasso) penalty is a Laplace prior. Its sharp corner at 0 can make a "
            "weight exactly 0."
        )
    if objective.l2:
        return (
            f"{opening}An L2 (ridge) penalty is a Gaussian prior centered at 0, so it favors "
            "small weights."
        )
    return [
        f"{opening}With no regularization the prior is flat, so only the likelihood matters.",
        Advice(" Raise the L2 penalty for a Gaussian prior.", "l2"),
        Advice(" Raise the L1 penalty for a Laplace prior.", "l1"),
    ]
