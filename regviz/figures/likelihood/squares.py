"""Why not squared error for classes: it barely pulls on a confidently wrong point."""

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.maths import meanings, typeset
from regviz.figures.scene import Chart, Handle, Mark, Readout, Scene
from regviz.scenario.forms import ONE

REACH = 8.0


def both(scores: Array) -> Array:
    """For a row with label 1: `[loss, pull][cross-entropy, squared error]` at each score."""
    family, z = FAMILIES["logistic"], scores[None]
    loss, slope = likelihood.squared_error(scores, 1.0)
    return np.array(
        [[family.loss(z, np.ones_like(z)), loss], [-family.gradient(z, np.ones_like(z))[0], -slope]]
    )


def scene(task: Task) -> Scene:
    """One row whose label is 1, at a score that the student drags."""
    score = task.scenario.view.score
    z = np.linspace(-REACH, REACH, 161)
    curves, here = both(z), both(np.array([score]))[..., 0]
    looks = (
        ("cross-entropy", look.RIVALS[1]),
        ("squared error", look.RIVALS[0]),
    )
    charts = []
    for which, (key, title, height, top) in enumerate(
        (
            ("loss", "Loss", "loss", 8.6),
            ("pull", "How hard the row pulls", "steepness of the loss", 1.08),
        )
    ):
        marks = [
            Mark("line", [score, score], [-top, top], color="muted", width=1, terms=["z"]),
            Mark("text", [-REACH], [0.22 * top], text="sure, and wrong", color="muted"),
            Mark("text", [score], [here[which, 0]], text="z", color="accent"),
        ]
        for curve, value, (label, color) in zip(curves[which], here[which], looks, strict=True):
            marks += [
                Mark("line", z, curve, color=color, width=3.5),
                look.point(score, value, color=color, size=12, label=label),
            ]
        figure = look.flat(
            look.axis("score z of a row with label 1", (-1.06 * REACH, 1.06 * REACH)),
            look.axis(height, (-0.05 * top, top)),
        )
        handle = Handle(
            "score", f"Score on the {key} chart", score, here[which, 0], moves="x", anywhere=True
        )
        charts.append(
            Chart(
                key,
                title,
                f"The {key} of both losses against the score.",
                figure,
                marks,
                handles=[handle],
            )
        )
    return Scene(
        charts,
        actions={"score": lambda text: {"score": float(np.clip(ONE.read(text), -REACH, REACH))}},
        hint=typeset(
            "Drag the score $z$ to the left, where the model is sure and wrong. The squared error "
            f"is ${formulas.SQUARED_ERROR}$. {meanings(formulas.SQUARED_ERROR)}"
        ),
        readouts=[
            Readout(
                "cross-entropy pulls",
                look.number(here[1, 0]),
                f"{formulas.ENTROPY_PULL}: the size of the error.",
            ),
            Readout(
                "squared error pulls",
                look.number(here[1, 1]),
                f"{formulas.SQUARED_PULL}, and σ′ vanishes far out.",
            ),
        ],
    )
