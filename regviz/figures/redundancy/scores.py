"""Softmax on one row: scores, their exponentials, the probabilities and the loss."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from regviz.core import formulas
from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.core.problem.data import subscript
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.maths import meanings, typeset
from regviz.figures.scene import Board, Chart, Control, Handle, Mark, Readout, Scene
from regviz.scenario.forms import ONE
from regviz.scenario.settings import DEFAULT, FORMS, MAX_SCORE

FAMILY = FAMILIES["softmax"]


class Scored(NamedTuple):
    """One row under softmax regression."""

    scores: Array
    label: int
    probabilities: Array
    loss: float

    @classmethod
    def of(cls, task: Task) -> "Scored":
        """At the scenario's scores."""
        z = np.array(task.scenario.view.scores)[:, None]
        label = min(task.scenario.view.label, len(z) - 1)
        loss = FAMILY.loss(z, np.eye(len(z))[:, [label]]).item()
        return cls(z[:, 0], label, FAMILY.mean(z)[:, 0], loss)


def scene(task: Task) -> Scene:
    """Drag each class's score."""
    row = Scored.of(task)
    z, classes = row.scores, range(len(row.scores))
    handles = [Handle(f"score_{k}", f"Score of class {k}", k, z[k], moves="y") for k in classes]
    limits = (-1.1 * MAX_SCORE, 1.1 * MAX_SCORE)
    choices = [z[:2], np.r_[z, DEFAULT.view.scores[len(z) :]]]
    counts = [(FORMS["scores"].write(tuple(each)), f"{len(each)} classes") for each in choices]
    labels = [(str(k), f"class {k}") for k in classes]
    return Scene(
        [
            class_bars("scores", "The scores", "score z", z, limits, "z", handles),
            _table(row),
            class_bars(
                "shares", "The probabilities", "probability p", row.probabilities, (0, 1.05), "p"
            ),
        ],
        hint="Drag each class's score, and follow it to its probability.",
        controls=[
            Control(
                "switch", "scores", "Classes", "How many.", counts[len(z) - 2][0], options=counts
            ),
            Control(
                "menu",
                "label",
                "The row's label",
                "Its true class.",
                str(row.label),
                options=labels,
            ),
        ],
        readouts=[
            *(
                Readout(f"p{subscript(k)}", look.number(p), f"The probability of class {k}.")
                for k, p in enumerate(row.probabilities)
            ),
            Readout("loss", look.number(row.loss), "The row's cross-entropy."),
        ],
        losses=np.array([row.loss]),
        actions={f"score_{k}": partial(_moved, k) for k in classes},
    )


def _moved(k: int, text: str) -> Mapping[str, Any]:
    score = round(float(np.clip(ONE.read(text), -MAX_SCORE, MAX_SCORE)), 1)
    return {"scores": lambda now: (*now[:k], score, *now[k + 1 :])}


def class_bars(
    key: str,
    title: str,
    height: str,
    values: Array,
    limits: tuple[float, float],
    term: str,
    handles: Sequence[Handle] = (),
) -> Chart:
    """A bar for each class."""
    places = list(range(len(values)))
    marks: list[Mark] = [
        look.bar(k, 0.5, value, color=look.COLORS[k], terms=[term])
        for k, value in enumerate(values)
    ]
    names = [f"class {k}" for k in places]
    across = look.axis(
        "", (-0.6, len(values) - 0.4), tickvals=places, ticktext=names, showgrid=False
    )
    figure = look.flat(across, look.axis(height, limits))
    alt = f"A bar for each class's {height}."
    return Chart(key, title, alt, figure, marks, handles=handles, short=not handles)


def _table(row: Scored) -> Board:
    odds, p = np.exp(row.scores), row.probabilities
    lines = [
        "Each class $k$ has a score $zₖ$. Its exponential is positive, and dividing by the sum "
        "over "
        f"all classes $l$ makes it a probability: $pₖ = {FAMILY.mean_formula}$.",
        "The loss is the cross-entropy, $−log$ of the probability of the row's own label: "
        f"$−log p_{row.label}$ = {look.number(row.loss)}.",
    ]
    if len(p) == 2:
        sigmoid = FAMILIES["logistic"].mean(np.diff(row.scores)).item()
        formula = formulas.TWO_CLASS_SOFTMAX
        lines.append(
            f"With two classes, $p₁ = {formula}$ = {look.number(sigmoid)}. {meanings(formula)}"
        )
    rows = [
        [f"class {k}", look.number(z, 1), look.number(odds[k]), look.number(p[k])]
        for k, z in enumerate(row.scores)
    ]
    return Board(
        "softmax",
        "From scores to probabilities",
        [typeset(line) for line in lines],
        columns=["", "score z", "exp(z)", "probability p"],
        rows=[*rows, ["sum", "", look.number(odds.sum()), look.number(p.sum())]],
    )
