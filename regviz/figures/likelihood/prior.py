"""A penalty is a prior: likelihood × prior = posterior, whose peak is the penalised fit."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import likelihood, redundancy
from regviz.core.analysis.geometry import span
from regviz.core.analysis.grids import Plane, Window
from regviz.experiment.task import Task
from regviz.experiment.terrain import surface
from regviz.figures import look, penalty, surface_chart
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Chart, Mark, Readout, Scene


def scene(task: Task) -> Scene:
    """The three curves along one weight, and the posterior over two."""
    hand, objective = Hand.of(task), task.objective
    plain, best = hand.task, task.settled
    plane, names = Plane.of_weights(best, *hand.axes), surface_chart.axis_names(task, hand.axes)
    here, unpenalised = (
        plane.project(best),
        plane.project(redundancy.align(objective, plain.settled, best)),
    )
    far = plane.project(plain.settled)

    ends = span(np.array([0, far[1], here[1]]), 0.45)
    along = np.union1d(np.linspace(*ends, 240 if len(objective.X) < 20_000 else 40), [0, here[1]])
    weights = plane.weights(np.column_stack([np.full(len(along), here[0]), along]), objective.shape)
    data = likelihood.log_likelihood(objective, weights, hand.best_scale)
    prior = likelihood.log_prior(objective, weights, hand.best_scale)
    data_curve, prior_curve, product = (
        np.exp(log - log.max()) for log in (data, prior, data + prior)
    )
    marks = [
        Mark("line", along, data_curve, color=look.COLORS[0], width=3, label="likelihood"),
        Mark("line", along, prior_curve, color=look.COLORS[1], width=3, label="prior"),
        Mark(
            "area",
            np.r_[along[0], along, along[-1]],
            np.r_[0, product, 0],
            color="accent",
            opacity=0.4,
            label="posterior",
        ),
    ]
    stars = [] if not task.has_optimum else [look.star(*here, label="penalised fit")]
    curves = Chart(
        "product",
        "Likelihood × prior = posterior",
        "The posterior's peak lies between the likelihood's peak and zero.",
        look.flat(look.axis(names[1], ends), look.axis("share of its own peak", (0, 1.1))),
        [*marks, *(replace(star, x=[here[1]], y=[1.0]) for star in stars)],
        caption="The other weights are held at the penalised fit.",
    )
    window = Window.around(far / 2, 1.3 * np.array([[0, 0], far]))
    free = (
        []
        if not plain.has_optimum
        else [look.point(*unpenalised, color=look.COLORS[0], size=13, label="likelihood's peak")]
    )
    posterior = Chart(
        "posterior",
        "Log posterior: the penalised loss, upside down",
        "The posterior over two weights, with its peak at the penalised fit.",
        surface_chart.contours(surface(task, plane, window), names),
        [
            look.point(0, 0, color=look.COLORS[1], symbol="square", size=12, label="zero"),
            *free,
            *stars,
        ],
        caption="Stronger blue is more probable. "
        f"{surface_chart.slice_caption(task, hand.axes, best, 'the penalised fit')}",
        controls=surface_chart.axis_menus(task, hand.axes),
    )
    return Scene(
        [curves, posterior],
        hint="Raise a penalty. L2 is a Gaussian prior on the weights, and L1 a Laplace prior, "
        "whose sharp peak can hold one at 0.",
        controls=[penalty.slider(task, "l2"), penalty.slider(task, "l1")],
        readouts=[
            Readout(
                look.weight_name(task.problem, hand.axes.up, brief=True),
                look.number(here[1]),
                "The penalised fit.",
            )
        ],
        notes=hand.notes + task.solution.notes,
    )
