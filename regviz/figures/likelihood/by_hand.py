"""Drag the model, and see its likelihood: for each data point, and over the weights."""

from typing import Any

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.models.family import latent
from regviz.experiment import Experiment
from regviz.figures import data_axes, data_chart, look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.likelihood.surfaces import surfaces
from regviz.figures.likelihood.weight_handles import movable
from regviz.figures.scene import Advice, Chart, Mark, Readout, Scene


def scene(experiment: Experiment) -> Scene:
    """The visitor's model, over the data and on both surfaces."""
    manual = ManualModel.of(experiment)
    chart, actions = movable(manual, *_noise_densities(manual))
    likelihoods, losses, move = surfaces(manual)
    word = "probability" if experiment.family.discrete else "density"
    keys = [key for key in actions if key != "best"]
    how = "Drag the purple rings" if chart.handles else "Move the weight sliders"
    return Scene(
        [chart, likelihoods, losses, _each_label(manual, word)],
        summary=[
            f"Your model gives each label a {word}. The likelihood is their product, and maximum "
            "likelihood makes it as large as possible.",
            *(Advice(f" {how} to try.", key) for key in keys[:1]),
        ],
        controls=manual.controls(),
        readouts=[*manual.readouts(), *_weights(manual)],
        notes=manual.notes + manual.experiment.solution.notes,
        losses=manual.loss,
        actions={**actions, "hand_at": move},
    )


def _weights(manual: ManualModel) -> list[Readout]:
    """The visitor's weights. For softmax, there is a readout for every class."""
    problem, readouts = manual.experiment.problem, []
    for k, row in enumerate(manual.weights):
        label = "your weights"
        label += f" for {look.class_name(problem.classes[k])}" if len(manual.weights) > 1 else ""
        label += ", on standardized features" if problem.design.standardized else ""
        shown = [look.significant(w, 3) for w in row[:5]] + (["…"] if len(row) > 5 else [])
        about = "The intercept comes first, and then the slopes."
        readouts.append(Readout(label, f"({', '.join(shown)})", about))
    return readouts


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


def _each_label(manual: ManualModel, word: str) -> Chart:
    viewport, objective = manual.experiment.viewport, manual.experiment.objective
    rows, caption = look.drawn_rows(len(objective.X))
    x = viewport.points_of(manual.experiment.data.inputs.X)[0]
    chances = np.exp(likelihood.by_row(objective, manual.weights, manual.scale))
    top = 1.0 if objective.family.discrete else look.round_up(chances.max())
    if objective.family.straight:  # the density's peak, so that the axis holds still in a drag
        zero, narrowest = np.zeros((1, 1)), min(manual.scale, manual.best_scale)
        top = look.round_up(np.exp(objective.family.log_likelihood(zero, zero, narrowest)).item())
    stems = look.stems(x[rows], 0, chances[rows], color="muted", width=1, opacity=0.4)
    up = look.axis(f"{word} of the label", (-0.04 * top, (1.15 if viewport.panels else 1.05) * top))
    figure = look.flat(data_axes.across(viewport), up)
    return Chart(
        "rows",
        f"The {word} of each label",
        f"The {word} that your model gives to each label. The lowest is "
        f"{look.number(chances.min())}, and the highest is {look.number(chances.max())}.",
        figure,
        [
            stems,
            *data_chart.points(viewport, np.array([x, chances])),
            *data_axes.dividers(viewport, figure),
        ],
        caption=f"{caption}The likelihood is the product of these heights. One height near zero "
        "makes the whole product small.",
    )
