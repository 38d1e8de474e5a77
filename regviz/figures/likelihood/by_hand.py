"""Drag the model, and see its likelihood: row by row, as a peak, and as the loss's pit."""

from typing import Any

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.models.family import latent
from regviz.experiment.task import Task
from regviz.figures import data_chart, look
from regviz.figures.likelihood.grips import movable
from regviz.figures.likelihood.peak_and_pit import surfaces
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Chart, Mark, Readout, Scene


def scene(task: Task) -> Scene:
    """The visitor's model, over the data and on both surfaces."""
    hand = Hand.of(task)
    chart, actions = movable(hand, *_bells(hand))
    peak, pit, move = surfaces(hand)
    word = "probability" if task.problem.classes else "density"
    return Scene(
        [chart, peak, _rows(hand, word), pit],
        whole=True,
        hint=f"Move yours to raise the likelihood: the product of every row's {word}. "
        "Its peak is the loss's pit.",
        controls=hand.controls(),
        readouts=[*hand.readouts(), _weights(hand)],
        notes=hand.notes + hand.task.solution.notes,
        losses=hand.loss,
        actions={**actions, "hand_at": move},
    )


def _weights(hand: Hand) -> Readout:
    own = hand.task.problem.design.own_units(hand.weights)
    rows = (
        ", ".join([*(look.significant(w, 3) for w in row[:4]), *["…"] * (len(row) > 4)])
        for row in own
    )
    about = "The intercept and the slopes, in the data's units. Softmax has a set for each class."
    return Readout("your weights", " ".join(f"({row})" for row in rows), about)


def _bells(hand: Hand) -> list[Mark]:
    """The assumed noise, drawn sideways at a few places on a line."""
    view, problem = hand.task.viewport, hand.task.problem
    if problem.classes or len(view.shown) > 1:
        return []
    xs, errors = view.ticks(7)[[2, 3, 4]], np.linspace(-3.5, 3.5, 41)
    widths = latent(problem.family).noise.density(errors) * np.ptp(view.ranges) * 0.2
    style: dict[str, Any] = {"color": "accent", "opacity": 0.22, "label": "assumed noise"}
    return [
        Mark("area", x + widths, mean + hand.scale * errors, **style)
        for x, mean in zip(xs, view.means(hand.weights, xs)[0], strict=True)
    ]


def _rows(hand: Hand, word: str) -> Chart:
    view, objective = hand.task.viewport, hand.task.objective
    rows, caption = look.drawn_rows(len(objective.X))
    x = hand.task.data.X[:, view.shown[0]]
    chances = np.exp(likelihood.by_row(objective, hand.weights, hand.scale))
    top = 1.0
    if not view.problem.classes:
        narrowest = min(hand.scale, hand.best_scale)
        top = look.round_up(latent(objective.family).noise.density(np.zeros(1), narrowest).item())
    ends = look.strokes(x[rows], x[rows]), look.strokes(0, chances[rows])
    stems = Mark("line", *ends, color="muted", width=1, opacity=0.4)
    across = look.axis(hand.task.data.feature_names[view.shown[0]], view.ranges[0])
    return Chart(
        "rows",
        f"Each row's {word}",
        f"The {word} of each row's own label under your model.",
        look.flat(across, look.axis(f"{word} of its own label", (-0.04 * top, 1.05 * top))),
        [stems, *data_chart.points(view, rows, np.array([x, chances]))],
        caption=caption + "One row near zero pulls the whole product down.",
    )
