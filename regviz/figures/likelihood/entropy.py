"""What one row costs under logistic regression, in either coding, and beside squared error."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import control, slider
from regviz.figures.likelihood.distributions import bars
from regviz.figures.maths import meanings, typeset
from regviz.figures.scene import Board, Chart, Control, Handle, Mark, Readout, Scene
from regviz.scenario import Scenario
from regviz.scenario.forms import ONE

FAMILY, SUREST, MAX_SCORE = FAMILIES["logistic"], 0.001, 8.0
LOSSES = {"cross-entropy": look.RUN_COLORS[1], "squared error": look.RUN_COLORS[0]}


class Row(NamedTuple):
    """One row under logistic regression."""

    score: float
    label: int
    p: float  # of label 1
    own: float  # the probability of its own label
    losses: Array  # under each of LOSSES
    slopes: Array  # their ∂loss/∂z

    @classmethod
    def of(cls, experiment: Experiment) -> "Row":
        """At the scenario's score."""
        score, label = experiment.display.score, min(experiment.display.label, 1)
        losses, slopes = _curves(np.array([score]), label)[..., 0]
        p = FAMILY.mean(np.array(score)).item()
        return cls(score, label, p, float(np.exp(-losses[0])), losses, slopes)


def _curves(scores: Array, label: int) -> Array:
    """`[loss, ∂loss/∂z][cross-entropy, squared error]` at each score."""
    z, y = scores[None], np.full((1, len(scores)), label)
    loss, slope = likelihood.squared_error(scores, label)
    return np.array([[FAMILY.loss(z, y), loss], [FAMILY.gradient(z, y)[0], slope]])


def scene(experiment: Experiment) -> Scene:
    """The row's loss and gradient, as the visitor moves its probability or its score."""
    row, display = Row.of(experiment), experiment.display
    names = list(LOSSES)[: 1 + display.squares]
    cost, gradient = _charts(row, names)
    labels = ["−1", "+1"] if display.signs else ["0", "1"]
    board = Board("entropy", "From the sigmoid to the loss", _argument(row, display.signs))
    both = bars([f"label {each}" for each in labels], np.array([1 - row.p, row.p]), row.label)
    both = replace(both, short=True)
    summary = f"Drag $p$, the probability that logistic regression gives to label {labels[1]}."
    readouts = [Readout("loss", look.number(row.losses[0]), "The row's cross-entropy.")]
    if display.squares:
        summary = "Drag the score $z$ to where the model is sure and wrong. The squared error is "
        summary += (
            f"${formulas.SQUARED_ERROR}$, for $y$ of 0 or 1. {meanings(formulas.SQUARED_ERROR)}"
        )
        about = "The size of the row's gradient, ∂loss/∂z."
        readouts = [
            Readout(f"{name} pulls", look.number(abs(slope)), about)
            for name, slope in zip(LOSSES, row.slopes, strict=True)
        ]
    options = [(str(k), f"Label {each}") for k, each in enumerate(labels)]
    about = f"The probability that the model gives to label {labels[1]}."
    return Scene(
        [gradient, cost, board, both] if display.squares else [cost, board, both, gradient],
        summary=typeset(summary),
        controls=[
            slider("p", "p", about, row.p, SUREST, 1 - SUREST, step=SUREST),
            Control("switch", "label", "Label", "The row's own.", str(row.label), options=options),
            control(experiment, "signs"),
            control(experiment, "squares"),
        ],
        readouts=readouts,
        losses=row.losses[:1],
        actions={
            "p": _score_of,
            "p_at": _score_of,
            "score": lambda _, text: {
                "score": float(np.clip(ONE.read(text), -MAX_SCORE, MAX_SCORE))
            },
        },
    )


def _score_of(_: Scenario, text: str) -> Mapping[str, Any]:
    p = np.clip([ONE.read(text)], SUREST, 1 - SUREST)
    return {"score": round(NOISES["logistic"].quantile(p).item(), 5)}


def _charts(row: Row, names: list[str]) -> tuple[Chart, Chart]:
    """The loss against p, and the size of its gradient against the score."""
    z = np.linspace(-8.5, 8.5, 171)
    losses, slopes = _curves(z, row.label)
    wrong = 1 - 2 * row.label  # the sign of the scores at which the model is wrong

    def marks(x: Array, curves: Array, at: float, values: Array, term: str) -> list[Mark]:
        result = [look.line([at, at], [0, values[0]], color="accent", terms=[term])]
        for name, curve, value in zip(names, curves, values, strict=False):
            result += [
                look.line(x, curve, name, LOSSES[name], width=3.5, terms=["loss"]),
                look.point(at, value, color=LOSSES[name], size=12, terms=[term, "loss"]),
            ]
        return result

    cost = Chart(
        "cost",
        "What one row costs",
        "Cross-entropy is near 0 for a sure and right model, and has no limit for a wrong one.",
        look.flat(look.axis("probability p", (-0.04, 1.04)), look.axis("loss", (-0.4, 8.3))),
        [
            *marks(FAMILY.mean(z), losses, row.p, row.losses, "p"),
            Mark("text", [0.5 + 0.47 * wrong], [5.8], text="sure, and wrong", color="muted"),
            Mark("text", [0.5 - 0.47 * wrong], [1.4], text="sure, and right", color="muted"),
        ],
        handles=[Handle("p_at", "Probability", row.p, row.losses[0], moves="x", anywhere=True)],
    )
    pulls = np.abs(row.slopes)
    gradient = Chart(
        "pull",
        "How hard the row pulls",
        "The size of the loss's slope, against the score.",
        look.flat(
            look.axis("score z", z[[0, -1]]), look.axis("size of its gradient", (-0.05, 1.28))
        ),
        [
            *marks(z, np.abs(slopes), row.score, pulls, "z"),
            Mark("text", [8 * wrong], [1.17], text="sure, and wrong", color="muted"),
        ],
        handles=[Handle("score", "Score", row.score, pulls[0], moves="x", anywhere=True)],
        short=len(names) == 1,
    )
    return cost, gradient


def _argument(row: Row, signs: bool) -> list[Any]:
    """The steps from score to gradient. With `signs`, the numbers come from the ±1 formulas."""
    number, (call, sigmoid, _), s = look.number, formulas.FUNCTIONS["σ"], 2 * row.label - 1
    loss, slope = row.losses[0], row.slopes[0]
    label, chance = "$y$ has probability $p$ if it is 1, else $1 − p$", formulas.BERNOULLI
    entropy, gradient, slip = formulas.BINARY_ENTROPY, formulas.BINARY_SLOPE, ""
    if signs:
        loss, slope = likelihood.signed_form(row.score, s)
        label = "$s = 2y − 1$ has probability $p$ if it is +1, else $1 − p$"
        chance, entropy, gradient = formulas.SIGNED_FORMS
        slip = " Mind the plus sign in the exponent: course notes often print a minus."
    lines = [
        f"1. The sigmoid turns the score $z$ = {number(row.score, 2)} into a probability: "
        f"$p = {call} = {sigmoid}$ = {number(row.p)}.",
        f"2. The label {label}: $P = {chance}$ = {number(row.own)}.",
        "3. The best weights make the product of every row's $P$ largest, and so the sum of "
        f"$−log P$ smallest. That is the cross-entropy: $loss = {entropy}$ = {number(loss)}.",
        f"4. Its slope is the row's gradient: $∂loss/∂z = {gradient}$ = {number(slope)}.{slip}",
    ]
    return [typeset(line) for line in lines]
