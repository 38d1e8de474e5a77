"""Charts of small images, and the text that describes a fit to images."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regviz.core.arrays import Array, Indices
from regviz.experiment import LIGHT_L2, Experiment
from regviz.figures import look
from regviz.figures.scene import Chart, Figure, Mark, Text, joined

ACROSS = 5  # images in a row
PITCH, LINE = 1.1, 0.32  # from one image to the next, and the height of a line of words


def canvas(width: float, height: float) -> Figure:
    """A figure with no axes, from (0, 0) at its bottom left."""
    return look.same_scale(*(look.axis("", (0, end), visible=False) for end in (width, height)))


def gallery(
    shape: Sequence[int],
    pixels: Array,
    above: Sequence[Text],
    below: Sequence[Text] = (),
    **style: Any,
) -> tuple[Figure, list[Mark]]:
    """Rows of images with words over and under each. `pixels` are `(..., images, pixels)`."""
    row, column = np.divmod(np.arange(len(above)), ACROSS)
    height = PITCH + LINE * (2 if below else 1)
    x, y = (column + 0.5) * PITCH, (row[-1] + 1 - row) * height - LINE - PITCH / 2
    flat = pixels.reshape(*pixels.shape[:-2], -1)
    marks = [Mark("images", x, y, flat, size=shape[1], **style)]
    for words, side in ((above, 1), (below, -1)):
        marks += [
            Mark("label", [x[i]], [y[i] + side * (1 + LINE) / 2], text=text)
            for i, text in enumerate(words)
        ]
    return canvas((column.max() + 1) * PITCH, (row[-1] + 1) * height), marks


def full_shade(weights: Array) -> float:
    """The size of a weight that is drawn in full color. A few stray pixels do not set it."""
    return float(np.quantile(np.abs(weights[..., 1:]), 0.98)) or 1.0


def templates(
    experiment: Experiment,
    weights: Array,
    scale: float,
    caption: Text = "",
    keyframes: Indices | None = None,
) -> Chart:
    """Each class's weights as an image. They are `(classes, d + 1)`, or that for each keyframe."""
    problem = experiment.problem
    figure, marks = gallery(
        problem.data.image_shape,
        weights[..., 1:] / scale,
        [str(label) for label in problem.classes],
        color="accent",
        keyframes=keyframes,
    )
    key = (
        "Ink on a purple pixel raises the score of the class, and ink on an orange pixel lowers "
        f"it. Full color is a weight of ±{look.significant(scale, 2)}."
    )
    alt = f"{len(problem.classes)} small images. Each shows the weights of one class, by pixel."
    title, words = "Weights of each class", joined(key, caption)
    return Chart("templates", title, alt, figure, marks, caption=words, bare=True)


def fit_notes(experiment: Experiment, instead: bool = False) -> list[str]:
    """Why there is no optimum. With `instead`, the view shows `Experiment.shown_weights`."""
    if experiment.has_optimum:
        return []
    notes = experiment.solution.notes[:1]
    if experiment.solution.status == "no_optimum":
        notes = [
            "These images are separable. Without regularization, larger weights can always lower "
            "the loss, so the loss has no minimum."
        ]
    return (
        [f"{notes[0]} This view shows a fit with an L2 penalty of {LIGHT_L2}."]
        if instead
        else notes
    )
