"""Training loss and cross-validated loss, and the weights, against the penalty or the degree."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.problem.design import Design
from regviz.experiment import Experiment
from regviz.experiment.validation import FOLDS, Validation
from regviz.figures import look
from regviz.figures.controls import button, control
from regviz.figures.data_chart import data_chart, true_outline
from regviz.figures.scene import Advice, Chart, Handle, Readout, Scene
from regviz.scenario import Scenario

TITLES = {"l2": "L2 penalty", "l1": "L1 penalty", "degree": "degree"}
MOST_PATHS = 60


def scene(experiment: Experiment) -> Scene:
    """A click on either chart takes that setting."""
    viewport, weights = experiment.drawn_optimum
    fitted = data_chart(
        viewport, weights[None], true_outline(experiment), title="The fit at this setting"
    )
    tried, controls = Validation.of(experiment), [control(experiment, "vary")]
    rows = len(experiment.data.y)
    notes = [*tried.notes, *experiment.fit.notes]
    if tried.offer:
        label, setting, value = tried.offer
        controls.append(button(setting, label, "These fits take some time.", str(value)))
    if all(math.isnan(each.training) for each in tried.trials):
        return Scene([fitted], controls=controls, notes=notes)
    now = experiment.scenario[tried.key]
    readouts = [
        Readout(TITLES[tried.key], f"{now:g}", "The current setting. The other pages use it too.")
    ]
    if now in tried.values:
        trial = tried.trials[tried.values.index(now)]
        training, validated = (
            "not found" if np.isnan(loss) else look.number(loss)
            for loss in (trial.training, trial.validated)
        )
        about = f"The mean loss over the {rows:,} data points that the model is fitted to."
        readouts.append(Readout("training loss", training, about, panel="data"))
        about = "The mean loss when each data point is predicted by a fit that did not use it."
        readouts.append(Readout("cross-validated", validated, about, panel="losses"))
    if experiment.objective.l1:
        slopes = experiment.solution.weights[experiment.objective.free[:: weights.shape[1]], 1:]
        zeros = f"{np.count_nonzero(slopes == 0)} of {slopes.size}"
        about = "How many weights are exactly zero, not counting the intercepts."
        readouts.append(
            Readout("exactly zero", zeros, about, panel="paths", key="weights that are zero")
        )
    places, ruler = _axis(tried)
    across = np.interp(tried.values, tried.settings, places)
    here = float(np.interp(now, tried.settings, places))
    paths = _paths(experiment, tried, across, ruler, here)
    # What sets L1 apart is that weights reach zero, so their chart comes before the fit's.
    others = [paths, fitted] if tried.key == "l1" else [fitted, paths]
    return Scene(
        [_losses(tried, rows, across, ruler, here), *others],
        summary=[
            "A model overfits when it follows the noise in its training data. Cross-validation "
            "estimates the loss on new data.",
            Advice(f" Drag the ring to change the {TITLES[tried.key]}.", "take"),
            Advice(" To see overfitting, vary the degree.", "vary")
            if experiment.scenario.model.degree == 1 and tried.key != "degree"
            else "",
        ],
        controls=controls,
        readouts=readouts,
        notes=notes,
        actions=dict.fromkeys(("take", "take_path"), partial(_take, tried, across)),
    )


def _take(tried: Validation, across: Array, _: Scenario, text: str) -> Mapping[str, Any]:
    return {tried.key: tried.values[int(np.abs(across - float(text)).argmin())]}


def _axis(tried: Validation) -> tuple[Array, dict[str, Any]]:
    """Each setting's place, tried or not. Penalties lie by their logarithms, with 0 at the left."""
    values = np.array(tried.settings, dtype=float)
    if tried.key == "degree":
        return values, look.axis("degree", (0.6, values[-1] + 0.4), tickvals=tried.settings)
    across = np.log10(np.maximum(values, values[1] / 4))
    powers = range(math.ceil(across[1] + 0.2), math.floor(across[-1] + 1e-9) + 1)
    powers = powers[:: 1 + len(powers) // 7]
    return across, look.axis(
        TITLES[tried.key],
        (across[0] - 0.2, across[-1] + 0.2),
        tickvals=[across[0], *powers],
        ticktext=["0", *(f"{10.0**power:g}" for power in powers)],
    )


def _losses(
    tried: Validation, rows: int, across: Array, ruler: dict[str, Any], here: float
) -> Chart:
    training, validated = np.array([[each.training, each.validated] for each in tried.trials]).T
    # Limit the axis, or one very large loss would make the other losses look equal.
    top = np.fmax.reduce(np.r_[validated, training, 1e-200])
    if (best := tried.best) is not None:
        top = min(top, max(3 * validated[best], np.fmax.reduce(training), 1e-200))
    top = look.round_up(1.05 * top)
    marks = [look.line([here] * 2, [-top, 2 * top], color="accent", width=1.5)]
    for losses, color, label in (
        (training, "muted", "training"),
        (validated, look.RUN_COLORS[0], "cross-validated"),
    ):
        line = look.line(across, losses, color=color, width=2.5, ahead=losses is validated)
        marks += [replace(line, label=label, on_chart=True), replace(line, kind="points", size=6)]
    caption = (
        f"Cross-validation splits the {rows:,} data points into {min(FOLDS, rows)} parts, called "
        "folds. It tests each fold with a model that is fitted to the other folds."
    )
    if best is not None:
        label = f"lowest{'' if tried.complete else ' so far'}, at {tried.values[best]:g}"
        star = look.star(across[best], validated[best], label=label)
        marks.append(replace(star, ahead=True))
    if (validated > top).any():
        caption += " Some losses are above the top of the chart."
    alt = f"Training loss and cross-validated loss against the {TITLES[tried.key]}."
    figure = look.flat(ruler, look.axis("mean loss", (-0.04 * top, top)))
    handles = [Handle("take", "Setting", here, 0.04 * top, moves="x", anywhere=True)]
    return Chart("losses", "Loss", alt, figure, marks, caption=caption, handles=handles)


def _paths(
    experiment: Experiment, tried: Validation, across: Array, ruler: dict[str, Any], here: float
) -> Chart:
    outputs, columns = tried.trials[-1].weights.shape
    paths = np.full((outputs, columns, len(across)), np.nan)
    for place, trial in enumerate(tried.trials):  # a degree's columns begin with the last one's
        paths[:, : trial.weights.shape[1], place] = trial.weights
    degree = int(tried.values[-1]) if tried.key == "degree" else experiment.scenario.model.degree
    names = Design.of(experiment.data, degree).names[1:]
    # The axis leaves out the very large weights of no penalty, or of a far higher degree.
    sizes = np.abs(np.nan_to_num(paths))
    values = np.array(tried.values)
    usual = values <= here + 2 if tried.key == "degree" else values > 0
    seen = sizes[..., usual] if tried.complete else sizes
    reach = max(seen.max(), min(sizes.max(), 2 * seen.max()))
    order = np.argsort(
        -sizes.reshape(outputs * columns, -1)[:, len(across) // 2 :].sum(axis=1), kind="stable"
    )
    order = np.sort(order) if tried.key == "degree" else order
    limits = span(np.array([-reach, reach]))
    marks = [look.line([here] * 2, limits, color="accent", width=1.5)]
    for rank, place in reversed(list(enumerate(order[:MOST_PATHS]))):
        k, j = divmod(place, columns)
        style: dict[str, Any] = {
            "color": look.RUN_COLORS[rank] if rank < 3 else "muted",
            "label": names[j] if rank < 3 or columns == 4 else "the others",
        }
        if outputs > 1:
            style = {
                "color": look.class_look(experiment.problem, k)["color"],
                "label": look.class_name(experiment.problem.classes[k]),
            }
        marks += [
            look.line(across, paths[k, j], **style),
            look.dots(across, paths[k, j], color=style["color"], size=4),
        ]
    caption = (
        "Each line is one weight. It is multiplied by the standard deviation of its feature, so "
        "that weights with different units can be compared."
    )
    if len(order) > MOST_PATHS:
        caption += f" The chart shows {MOST_PATHS} of the {len(order)} weights."
    if sizes.max() > limits[1]:
        caption += f" The largest weight is off the chart, with size {look.number(sizes.max(), 1)}."
    alt = f"Each weight against the {TITLES[tried.key]}."
    figure = look.flat(ruler, look.axis("standardized weight", limits))
    handles = [
        Handle(
            "take_path", "Setting, on the weights", here, 0.85 * limits[0], moves="x", anywhere=True
        )
    ]
    return Chart("paths", "Weights", alt, figure, marks, caption=caption, handles=handles)
