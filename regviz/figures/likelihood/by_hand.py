"""Drag the model, and see its likelihood: row by row, as a peak, and as the loss's pit."""

from typing import Any

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.models.family import latent
from regviz.experiment import Experiment
from regviz.figures import data_axes, data_chart, look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.likelihood.peak_and_pit import surfaces
from regviz.figures.likelihood.weight_handles import movable
from regviz.figures.scene import Chart, Mark, Readout, Scene


def scene(experiment: Experiment) -> Scene:
    """The visitor's model, over the data and on both surfaces."""
    manual = ManualModel.of(experiment)
    chart, actions = movable(manual, *_noise_densities(manual))
    peak, pit, move = surfaces(manual)
    word = "probability" if experiment.family.discrete else "density"
    return Scene(
        [chart, peak, _rows(manual, word), pit],
        fills_screen=experiment.display.surface != "3d" and not chart.controls,  # those need room
        summary=f"Move yours to raise the likelihood: the product of every row's {word}. "
        "Its peak is the loss's pit.",
        controls=manual.controls(),
        readouts=[*manual.readouts(), _weights(manual)],
        notes=manual.notes + manual.experiment.solution.notes,
        losses=manual.loss,
        actions={**actions, "hand_at": move},
    )


def _weights(manual: ManualModel) -> Readout:
    """A readout of the visitor's weights. For softmax, those of the class on the surfaces."""
    problem, k = manual.experiment.problem, manual.axes.up // manual.weights.shape[1]
    label, row = "your weights", manual.weights[k]
    label += f" for {look.class_name(problem.classes[k])}" if len(manual.weights) > 1 else ""
    label += ", on standardized features" if problem.design.standardized else ""
    shown = [look.significant(w, 3) for w in row[:4]] + (["…"] if len(row) > 4 else [])
    return Readout(label, f"({', '.join(shown)})", "The intercept, and then the slopes.")


def _noise_densities(manual: ManualModel) -> list[Mark]:
    """The assumed noise, drawn sideways at a few places on a line."""
    viewport, problem = manual.experiment.viewport, manual.experiment.problem
    if (
        not problem.family.adds_noise
        or problem.classes
        or len(viewport.shown) > 1
        or viewport.panels
    ):
        return []
    xs, errors = viewport.ticks(7)[[2, 3, 4]], np.linspace(-3.5, 3.5, 41)
    widths = latent(problem.family).noise.density(errors) * np.ptp(viewport.ranges) * 0.2
    style: dict[str, Any] = {"color": "accent", "opacity": 0.22, "label": "assumed noise"}
    return [
        Mark("area", x + widths, mean + manual.scale * errors, **style)
        for x, mean in zip(xs, viewport.means(manual.weights, xs)[0], strict=True)
    ]


def _rows(manual: ManualModel, word: str) -> Chart:
    viewport, objective = manual.experiment.viewport, manual.experiment.objective
    rows, caption = look.drawn_rows(len(objective.X))
    x = viewport.points_of(manual.experiment.data.inputs.X)[0]
    chances = np.exp(likelihood.by_row(objective, manual.weights, manual.scale))
    top = 1.0 if objective.family.discrete else look.round_up(chances.max())
    if objective.family.straight:  # the density's peak, so that the axis holds still in a drag
        zero, narrowest = np.zeros((1, 1)), min(manual.scale, manual.best_scale)
        top = look.round_up(np.exp(objective.family.log_likelihood(zero, zero, narrowest)).item())
    stems = look.stems(x[rows], 0, chances[rows], color="muted", width=1, opacity=0.4)
    up = look.axis(
        f"{word} of its own label", (-0.04 * top, (1.15 if viewport.panels else 1.05) * top)
    )
    figure = look.flat(data_axes.across(viewport), up)
    return Chart(
        "rows",
        f"Each row's {word}",
        f"The {word} of each row's own label under your model.",
        figure,
        [
            stems,
            *data_chart.points(viewport, np.array([x, chances])),
            *data_axes.dividers(viewport, figure),
        ],
        caption=caption + "One row near zero pulls the whole product down.",
    )
