"""One data point's loss under logistic regression, in either coding, and beside squared error."""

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
from regviz.figures.maths import aligned, meanings, typeset
from regviz.figures.scene import (
    Advice,
    Board,
    Chart,
    Control,
    Handle,
    Mark,
    Readout,
    Scene,
    Text,
    joined,
)
from regviz.scenario import Scenario
from regviz.scenario.forms import ONE

FAMILY, SUREST, MAX_SCORE = FAMILIES["logistic"], 0.001, 8.0
LOSSES = {"cross-entropy": look.RUN_COLORS[1], "squared error": look.RUN_COLORS[0]}


class Row(NamedTuple):
    """One data point under logistic regression."""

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
    """The data point's loss and gradient, as the visitor moves its probability or its score."""
    row, display = Row.of(experiment), experiment.display
    names = list(LOSSES)[: 1 + display.squares]
    cost, gradient = _charts(row, names)
    labels = ["−1", "+1"] if display.signs else ["0", "1"]
    both = bars([f"label {each}" for each in labels], np.array([1 - row.p, row.p]), row.label)
    both = replace(both, short=True)
    if display.squares:
        board = Board("entropy", "Why squared error fails", _comparison(row, display.signs))
        panels: list[Chart | Board] = [gradient, board, cost, both]
        summary = joined(
            "When the model is confident and wrong, the gradient of squared error is almost 0, so "
            "learning stalls. The gradient of cross-entropy stays large.",
            Advice(" Drag the score to compare them.", "score"),
        )
        about = "The absolute value of the gradient, ∂loss/∂z."
        readouts = [
            Readout(f"|gradient| of {name}", look.number(abs(slope)), about, key=f"{name} pulls")
            for name, slope in zip(LOSSES, row.slopes, strict=True)
        ]
    else:
        board = Board("entropy", "From the score to the loss", _argument(row, display.signs))
        panels = [cost, board, both, gradient]
        summary = joined(
            "Cross-entropy is the negative log of the probability that the model gives to the "
            "true label. A confident mistake has a very large loss.",
            Advice(" Drag the ring to change the prediction.", "p_at"),
        )
        about = "The cross-entropy of this data point."
        readouts = [Readout("loss", look.number(row.losses[0]), about, panel="cost")]
    options = [(str(k), f"Label {each}") for k, each in enumerate(labels)]
    about = f"The probability that the model gives to label {labels[1]}."
    whose = "The true label of this data point."
    return Scene(
        panels,
        summary=summary,
        controls=[
            slider("p", "p", about, row.p, SUREST, 1 - SUREST, step=SUREST),
            Control("switch", "label", "Label", whose, str(row.label), options=options),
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
        "The loss of one data point",
        f"The loss against the predicted probability p. At p = {look.number(row.p)}, the "
        f"cross-entropy is {look.number(row.losses[0])}.",
        look.flat(
            look.axis("predicted probability p", (-0.04, 1.04)), look.axis("loss", (-0.4, 8.3))
        ),
        [
            *marks(FAMILY.mean(z), losses, row.p, row.losses, "p"),
            Mark("text", [0.5 + 0.47 * wrong], [5.8], text="confident and wrong", color="muted"),
            Mark("text", [0.5 - 0.47 * wrong], [1.4], text="confident and right", color="muted"),
        ],
        handles=[Handle("p_at", "Probability", row.p, row.losses[0], moves="x", anywhere=True)],
    )
    sizes = np.abs(row.slopes)
    gradient = Chart(
        "pull",
        "The gradient of one data point",
        f"The size of the gradient against the score. At z = {look.number(row.score, 2)}, the "
        f"size for cross-entropy is {look.number(sizes[0])}.",
        look.flat(
            look.axis("score z", z[[0, -1]]), look.axis("size of the gradient", (-0.05, 1.28))
        ),
        [
            *marks(z, np.abs(slopes), row.score, sizes, "z"),
            Mark("text", [8 * wrong], [1.17], text="confident and wrong", color="muted"),
        ],
        handles=[Handle("score", "Score", row.score, sizes[0], moves="x", anywhere=True)],
        short=len(names) == 1,
    )
    return cost, gradient


def _argument(row: Row, signs: bool) -> list[Text]:
    """The steps from score to gradient. With `signs`, the numbers come from the ±1 formulas."""
    number, (call, sigmoid, _), s = look.number, formulas.FUNCTIONS["σ"], 2 * row.label - 1
    loss, slope = row.losses[0], row.slopes[0]
    one, other, label, chance = "1", "0", f"y = {row.label}", formulas.BERNOULLI
    entropy, gradient, warning = formulas.BINARY_ENTROPY, formulas.BINARY_SLOPE, ""
    if signs:
        loss, slope = likelihood.signed_form(row.score, s)
        one, other, label = "+1", "−1", f"s = {s:+}"
        chance, entropy, gradient = formulas.SIGNED_FORMS
        warning = " Note the plus sign in the exponent. Some course notes wrongly print a minus."
    lines = [
        f"1. The model gives this data point the score $z$ = {number(row.score, 2)}. Then the "
        f"sigmoid gives the probability of label {one}: $p = {call} = {sigmoid}$ = "
        f"{number(row.p)}.",
        f"2. Label {other} has probability $1 − p$. The true label is ${label}$, so its "
        f"probability is $P = {chance}$ = {number(row.own)}.",
        "3. Maximum likelihood makes the product of $P$ over all data points as large as possible. "
        "That is the same as making the sum of $−log P$ as small as possible.",
        f"4. So the loss is $−log P$, which is called the cross-entropy: $loss = {entropy}$ = "
        f"{number(loss)}.",
        "5. The gradient is the derivative of the loss with respect to the score: "
        f"$∂loss/∂z = {gradient}$ = {number(slope)}.{warning}",
    ]
    return [typeset(line) for line in lines]


def _comparison(row: Row, signs: bool) -> list[Text]:
    """The chain rule for both losses, which shows the factor that makes one gradient vanish."""
    number, factor = look.number, formulas.SIGMOID_SLOPE
    coding = " We write $y = 0$ for label −1, and $y = 1$ for label +1." if signs else ""
    return [
        joined(
            typeset(
                f"With the prediction $p = σ(z)$, the squared error is ${formulas.SQUARED_ERROR}$. "
                f"{meanings(formulas.SQUARED_ERROR)}{coding} The chain rule gives the gradient:"
            ),
            aligned("∂loss / ∂z", "∂loss / ∂p × ∂p / ∂z", formulas.SQUARED_ERROR_SLOPE),
            typeset(
                f"With $p$ = {number(row.p)} and $y$ = {row.label}, this is "
                f"{number(row.slopes[1])}."
            ),
        ),
        typeset(
            f"The factor ${factor}$ is the slope of the sigmoid. It is almost 0 whenever the model "
            "is confident, even if the model is wrong. This is called a vanishing gradient."
        ),
        typeset(
            f"For cross-entropy, $∂loss/∂p = {formulas.BINARY_ENTROPY_IN_P}$, so that factor "
            f"cancels. The gradient is the error itself: ${formulas.BINARY_SLOPE}$ = "
            f"{number(row.slopes[0])}."
        ),
    ]
