"""The probe for softmax: how often each class has the highest noisy score at one place."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.data_chart import data_chart
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden
from regviz.figures.scene import Chart, Handle, Live, Mark, Player, Readout, Scene, Text

DRAWS = 1000
REACH = np.array([-2.5, 5])  # of the noise around a score, in units of its scale


def scene(experiment: Experiment) -> Scene:
    """Each step of the player is one more draw of the noise."""
    truth, errors = hidden.true_weights(experiment), hidden.errors(experiment)
    viewport = experiment.viewport
    at, notes = experiment.array_setting("probe", viewport.ranges @ [0.46, 0.54])
    at = np.clip(at, *viewport.ranges.T)
    scores = truth @ np.r_[1, at]
    noisy, fractions = errors.race(scores, DRAWS, experiment.scenario.data.seed)
    softmax = experiment.family.mean(scores[:, None] / errors.scale)[:, 0]

    # The axis holds the scores at every place, so that it stands still while the probe moves.
    corners = np.array([[1, *corner] for corner in product(*viewport.ranges)])
    limits = span(np.add.outer(corners @ truth.T, REACH * errors.scale).ravel(), 0)

    probe = Handle("probe", "Probe", at[0], at[-1], anywhere=True)
    if len(at) == 1:
        probe = replace(probe, y=0.5, moves="x")
    dot = look.point(probe.x, probe.y, color="accent", size=10)
    place = data_chart(viewport, hidden.true_model(experiment)[None], extra=[dot])
    marks = [
        replace(mark, dashed=True, color="ink" if mark.label else mark.color, label="true model")
        if mark.kind == "line"
        else mark
        for mark in place.marks
    ]
    readouts = []
    for k, p in enumerate(softmax):
        wins: Text = [Live(100 * fractions[:, k], 0), f"% (softmax {p:.0%})"]
        readouts.append(Readout(f"class {k} wins", wins, "Its share of the draws so far."))
    return Scene(
        [
            replace(place, title="The true model, and the probe", marks=marks, handles=[probe]),
            _lanes(errors, scores, noisy, *limits),
            _win_fractions(fractions, softmax),
        ],
        summary=typeset(
            "Drag the probe and press Play. Each class $k$ has a score $zₖ$ and its own noise, and "
            "the highest wins. Softmax expects its share of wins to be "
            f"{hidden.scaled(experiment, formulas.SCALED_SOFTMAX)}."
        ),
        readouts=readouts,
        notes=notes
        + hidden.mismatch(experiment, "the shares need not settle on the softmax probabilities."),
        player=Player(DRAWS - 1, 8, ["draw ", Live(np.arange(1, DRAWS + 1), 0)]),
    )


def _lanes(errors: Errors, scores: Array, noisy: Array, low: float, high: float) -> Chart:
    noise = errors.scale * np.r_[-7, np.linspace(-7, 7, 85), 7]
    bump = np.r_[0, 0.7 * errors.density(noise[1:-1]) / errors.density(np.zeros(1)), 0]
    lanes, marks, shown = np.arange(len(scores)), [], np.clip(noisy, low, high)
    for k, score in enumerate(scores):
        color, lane = look.COLORS[k], np.full(DRAWS, k)
        marks += [
            Mark("area", np.clip(score + noise, low, high), k + bump, color=color, opacity=0.3),
            look.line([score, score], [k, k + 0.7], color=color, dashed=True, terms=["z"]),
            look.dots(shown[:, k], lane, color=color, symbol=look.SYMBOLS[k], size=16, head=True),
        ]
    best, winners = shown.max(axis=1), noisy.argmax(axis=1)
    marks.append(look.pins(best, winners, size=15, head=True, label="this draw's winner"))
    up = look.axis("class", (-0.3, len(scores) - 0.15), tickvals=lanes.tolist())
    alt = "Each class's noise density around its score, and the noisy scores of this draw."
    figure = look.flat(look.axis("y* = score + noise", (low, high)), up)
    caption = "Dashed: each class's score. Shaded: where its noise may take it."
    return Chart("race", "The race at the probe", alt, figure, marks, caption=caption)


def _win_fractions(fractions: Array, softmax: Array) -> Chart:
    draws, marks = np.arange(1, DRAWS + 1), []
    few = np.unique(np.geomspace(1, DRAWS, 150).round().astype(int))  # all that a log axis shows
    for k, p in enumerate(softmax):
        style: dict[str, Any] = {"color": look.COLORS[k], "symbol": look.SYMBOLS[k]}
        marks += [
            look.line(few, fractions[few - 1, k], opacity=0.3, **style),
            look.line([1, DRAWS], [p, p], dashed=True, width=1.5, **style),
            *look.travelled(np.array([draws, fractions[:, k]]), label=f"class {k}", **style),
        ]
    figure = look.flat(
        look.axis("draws", (0, 3.03), type="log", dtick=1),
        look.axis("share of wins", (-0.05, 1.05)),
    )
    alt = "Each class's share of wins settles on its softmax probability."
    caption = "Dashed: the softmax probabilities."
    return Chart("shares", "Shares of wins", alt, figure, marks, caption=caption, short=True)
