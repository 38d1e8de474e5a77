"""The probe for softmax: how often each class has the highest noisy score at one place."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.models.noise import Gaussian
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.data_chart import data_chart, true_outline
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden
from regviz.figures.scene import (
    Advice,
    Board,
    Chart,
    Handle,
    Live,
    Mark,
    Part,
    Player,
    Readout,
    Scene,
    Text,
    joined,
)

DRAWS = 1000
REACH = np.array([-2.5, 5])  # of the noise around a score, in units of its scale


def scene(experiment: Experiment) -> Scene:
    """Each step of the player is one more draw of the noise."""
    truth, errors = hidden.true_weights(experiment), hidden.errors(experiment)
    viewport = experiment.viewport
    at, notes = experiment.array_setting("probe", viewport.ranges @ [0.46, 0.54])
    at = np.clip(at, *viewport.ranges.T)
    scores = truth @ np.r_[1, at]
    data = experiment.scenario.data
    noisy, fractions = errors.race(scores, DRAWS, data.seed, data.labels)
    softmax = experiment.family.mean(scores[:, None] / errors.scale)[:, 0]

    # The axis holds the scores at every place, so that it stands still while the probe moves.
    corners = np.array([[1, *corner] for corner in product(*viewport.ranges)])
    limits = span(np.add.outer(corners @ truth.T, REACH * errors.scale).ravel(), 0)

    probe = Handle("probe", "Probe", at[0], at[-1], anywhere=True)
    if len(at) == 1:
        probe = replace(probe, y=0.5, moves="x")
    dot = look.point(probe.x, probe.y, color="accent", size=10, label="probe", on_chart=True)
    place = data_chart(viewport, hidden.true_model(experiment)[None])
    marks = [
        *(mark for mark in place.marks if mark.kind != "line"),
        *true_outline(experiment, width=3.5, label="true model"),
        dot,
    ]
    about = "The percentage of the draws so far in which this class had the largest noisy score."
    readouts = [
        Readout(f"class {k} wins", [Live(100 * fractions[:, k], 0), f"% (softmax {p:.0%})"], about)
        for k, p in enumerate(softmax)
    ]
    where = ", ".join(look.number(each, 2) for each in at)
    alt = f"The data and the true model. The probe is at ({where})."
    return Scene(
        [
            replace(place, title="Data and true model", alt=alt, marks=marks, handles=[probe]),
            _lanes(errors, scores, noisy, *limits),
            _win_fractions(fractions, softmax),
            _softmax_table(experiment, at, scores, softmax),
        ],
        summary=joined(
            "Each class gets its own noise, and the class with the largest noisy score wins: it "
            "becomes the label. Press Play to draw the noise many times.",
            Advice(" Drag the probe to another point.", "probe"),
        ),
        readouts=readouts,
        notes=[
            *notes,
            *hidden.mismatch(
                experiment, "So the fractions of wins may differ from the softmax probabilities."
            ),
        ],
        player=Player(DRAWS - 1, 8, ["draw ", Live(np.arange(1, DRAWS + 1), 0)]),
    )


def _softmax_table(experiment: Experiment, at: Array, scores: Array, softmax: Array) -> Board:
    """Every class's weights, score and probability, so that each can be checked by hand."""
    truth, scale = hidden.true_weights(experiment), experiment.scenario.data.noise
    rows = [
        [
            str(k),
            *(look.number(value, 2) for value in (*weights, score)),
            look.from_log(score / scale),
            look.number(p),
        ]
        for k, (weights, score, p) in enumerate(zip(truth, scores, softmax, strict=True))
    ]
    names = [f"w{subscript(j)}" for j in range(truth.shape[1])]
    formula, power = formulas.SCALED_SOFTMAX, "exp(z / c)"
    if scale == 1:
        formula, power = experiment.family.mean_formula, "exp(z)"
    terms = (f"{look.number(x, 2)} {name}" for name, x in zip(names[1:], at, strict=True))
    lines = [
        f"At the probe, the score of each class is $z = {look.summed(['w₀', *terms], 3)}$.",
        f"Here $ε$ is {hidden.noise_in_words(experiment)}. With Gumbel noise and no outliers, "
        f"class $k$ wins with the softmax probability $pₖ = {formula}$.",
    ]
    if scale != 1 and isinstance(experiment.scenario.errors, Gaussian):
        lines[1] += " The noise scale is $c = σ$."
    return Board(
        "softmax",
        "From scores to probabilities",
        [typeset(line) for line in lines],
        columns=["class", *names, "score z", power, "probability"],
        rows=rows,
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
    marks.append(
        look.pins(
            best, winners, size=15, head=True, label="winner of this draw", key="this draw's winner"
        )
    )
    up = look.axis("class", (-0.3, len(scores) - 0.15), tickvals=lanes.tolist())
    alt: Text = ["The noisy score of each class in this draw. Class ", Live(winners, 0), " wins."]
    figure = look.flat(look.axis("noisy score z + ε", (low, high)), up)
    caption = (
        "A dashed line is the score of a class. The shaded curve is the density of the noise "
        "around that score, and the marker is one draw."
    )
    return Chart("race", "Noisy scores at the probe", alt, figure, marks, caption=caption)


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
        look.axis("number of draws", (0, 3.03), type="log", dtick=1),
        look.axis("fraction of wins", (-0.05, 1.05)),
    )
    alt: list[Part] = []
    for k, p in enumerate(softmax):
        won = Live(100 * fractions[:, k], 0)
        alt += [f"Class {k} has won ", won, f"% of the draws, and softmax gives {p:.0%}. "]
    caption = "The dashed lines are the softmax probabilities."
    return Chart("shares", "How often each class wins", alt, figure, marks, caption=caption)
