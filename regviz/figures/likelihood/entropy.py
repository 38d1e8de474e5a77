"""From the sigmoid to the cross-entropy, for one row whose probability the student moves."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from regviz.core import formulas
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.likelihood.one_point import bars
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Control, Handle, Mark, Readout, Scene
from regviz.scenario.forms import ONE

FAMILY, SUREST = FAMILIES["logistic"], 0.001


class Row(NamedTuple):
    """One row under logistic regression."""

    score: float
    label: int
    p: float  # of label 1
    own: float  # the probability of its own label
    loss: float

    @classmethod
    def of(cls, task: Task) -> "Row":
        """At the scenario's score."""
        score, label = task.scenario.view.score, min(task.scenario.view.label, 1)
        z = np.array([[score]])
        loss = FAMILY.loss(z, np.full_like(z, label)).item()
        return cls(score, label, FAMILY.mean(z).item(), float(np.exp(-loss)), loss)


def scene(task: Task) -> Scene:
    """What the row costs, and why."""
    row = Row.of(task)
    about = "The probability that the model gives to label 1."
    return Scene(
        [
            _cost(row),
            _argument(row),
            bars(["label 0", "label 1"], np.array([1 - row.p, row.p]), row.label),
            _sigmoid(row),
        ],
        hint=typeset("Drag $p$, the probability that the model gives to label 1."),
        controls=[
            Control("slider", "p", "p", about, row.p, low=SUREST, high=1 - SUREST, step=SUREST),
            Control(
                "switch",
                "label",
                "Label",
                "The row's true label.",
                str(row.label),
                options=[("0", "Label 0"), ("1", "Label 1")],
            ),
        ],
        readouts=[Readout("loss", look.number(row.loss), "The row's cross-entropy.")],
        losses=np.array([row.loss]),
        actions={"p": _score_of, "p_at": _score_of},
    )


def _score_of(text: str) -> Mapping[str, Any]:
    p = np.clip([ONE.read(text)], SUREST, 1 - SUREST)
    return {"score": round(NOISES["logistic"].quantile(p).item(), 5)}


def _cost(row: Row) -> Chart:
    z = np.linspace(-8.5, 8.5, 171)[None]
    p, losses = FAMILY.mean(z)[0], FAMILY.loss(z, np.full_like(z, row.label))
    marks = [
        Mark(
            "line",
            p,
            losses,
            width=3,
            label=f"loss of a row with label {row.label}",
            terms=["loss"],
        ),
        Mark("line", [row.p, row.p], [0, row.loss], color="accent", terms=["p"]),
        look.point(row.p, row.loss, color="accent", size=12, terms=["p", "loss"]),
        Mark("text", [0.97 - 0.94 * row.label], [5.8], text="sure, and wrong", color="muted"),
        Mark("text", [0.03 + 0.94 * row.label], [1.4], text="sure, and right", color="muted"),
    ]
    return Chart(
        "cost",
        "What one row costs",
        "The loss is near 0 for a sure and right model, and has no limit for a sure and wrong one.",
        look.flat(
            look.axis("p, the model's probability of label 1", (-0.04, 1.04)),
            look.axis("loss", (-0.4, 8.3)),
        ),
        marks,
        handles=[Handle("p_at", "Probability", row.p, row.loss, moves="x", anywhere=True)],
    )


def _argument(row: Row) -> Board:
    p, q, own, loss = map(look.number, (row.p, 1 - row.p, row.own, row.loss))
    call, sigmoid, _ = formulas.FUNCTIONS["σ"]
    lines = [
        f"1. The sigmoid turns a row's score $z$ = {look.number(row.score, 2)} into the "
        f"probability of label 1: $p = {call} = {sigmoid}$ = {p}.",
        "2. So its label $y$ has probability $p$ if it is 1, and $1 − p$ if it is 0. In one "
        f"formula, Bernoulli's: $P = {formulas.BERNOULLI}$ = {own}.",
        "3. The weights set every score. The best ones make all the labels likeliest. That "
        "likelihood is the product of "
        "every row's $P$, and its natural log is the sum of every $log P$.",
        "4. To make that sum largest, make minus it smallest. A row's part is its cross-entropy: "
        f"$loss = −log P = {formulas.BINARY_ENTROPY}$ = {loss}.",
        f"5. Cross-entropy compares two distributions: the target $(y, 1 − y)$ = ({row.label}, "
        f"{1 - row.label}) and the prediction $(p, 1 − p)$ = ({p}, {q}). It falls to 0 only as "
        "they come to agree.",
    ]
    return Board("entropy", "From the sigmoid to the loss", [typeset(line) for line in lines])


def _sigmoid(row: Row) -> Chart:
    z = np.linspace(-8, 8, 161)
    marks = [
        Mark("line", z, FAMILY.mean(z), width=3, label="sigmoid", terms=["σ"]),
        Mark("line", [row.score] * 2, [0, row.p], color="accent", terms=["z"]),
        Mark("line", [z[0], row.score], [row.p] * 2, color="accent", terms=["p"]),
    ]
    return Chart(
        "sigmoid",
        "From score to probability",
        "The sigmoid rises from 0 to 1 as the score rises.",
        look.flat(look.axis("score z", z[[0, -1]]), look.axis("p", (-0.05, 1.05))),
        marks,
        handles=[Handle("score", "Score", row.score, row.p, moves="x", anywhere=True)],
        short=True,
    )
