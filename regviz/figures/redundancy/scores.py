"""Softmax on one row: scores, their exponentials and the probabilities, up to overflow."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from regviz.core import formulas
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.models import FAMILIES
from regviz.core.models.softmax import Softmax
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import control
from regviz.figures.maths import meanings, typeset
from regviz.figures.scene import Advice, Board, Chart, Control, Handle, Mark, Readout, Scene, Text
from regviz.scenario import DEFAULT, Scenario
from regviz.scenario.forms import ONE, Whole
from regviz.scenario.settings import MAX_SCORE

FAMILY = FAMILIES["softmax"]


class Scored(NamedTuple):
    """One row under softmax regression, and the textbook formula really run on it."""

    label: int
    probabilities: Array  # the exact ones
    loss: float
    scores: Array  # with the number that is added to all of them
    exponentials: Array  # of those, less the largest if that cure is on
    computed: Array  # the probabilities that the formula gives

    @classmethod
    def of(cls, experiment: Experiment) -> "Scored":
        """At the scenario's scores."""
        display = experiment.display
        z, label = np.array(display.scores)[:, None], min(display.label, len(display.scores) - 1)
        loss, lifted = FAMILY.loss(z, np.eye(len(z))[:, [label]]).item(), z + display.lift
        given = lifted - lifted.max() if display.mend else lifted
        with np.errstate(over="ignore", invalid="ignore"):
            columns = np.hstack([lifted, np.exp(given), Softmax().mean(given)]).T
        return cls(label, FAMILY.mean(z)[:, 0], loss, *columns)

    @property
    def overflowed(self) -> bool:
        """Whether the exponentials, or their sum, have overflowed."""
        return not np.isclose(self.computed.sum(), 1)


def scene(experiment: Experiment) -> Scene:
    """Drag each class's score, or add one number to them all."""
    row, display = Scored.of(experiment), experiment.display
    z, classes = row.scores, range(len(row.scores))
    handles = [Handle(f"score_{k}", f"Score of class {k}", k, z[k], moves="y") for k in classes]
    limits = display.lift + 1.1 * MAX_SCORE * np.array([-1, 1])
    scores = _bars("scores", "Scores", "score z", z, limits, display.lift)
    fractions = _bars("shares", "Probabilities", "probability p", row.computed, (0, 1.05))
    if row.overflowed:
        failure = "Overflow: the numbers are too large"
        mark = Mark("label", [(len(z) - 1) / 2], [0.5], text=failure)
        fractions = replace(fractions, alt=f"{failure}.", marks=[mark])
    counts = [("2", "2 classes"), ("3", "3 classes")]
    labels = [(str(k), f"class {k}") for k in classes]
    loss = "no answer" if row.overflowed else look.number(row.loss)
    return Scene(
        [replace(scores, handles=handles), fractions, _table(row, display.mend)],
        summary=_summary(row),
        controls=[
            Control(
                "switch", "count", "Classes", "How many there are.", str(len(z)), options=counts
            ),
            Control("menu", "label", "Label", "The true class.", str(row.label), options=labels),
            control(experiment, "lift"),
            control(experiment, "mend"),
        ],
        readouts=[Readout("loss", loss, "The cross-entropy of this data point.", panel="shares")],
        losses=np.array([row.loss]),
        actions={f"score_{k}": partial(_moved, k, display.lift) for k in classes}
        | {"count": _with_count},
    )


def _summary(row: Scored) -> Text:
    if row.overflowed:
        return [
            "The exponentials of these scores overflow: they are too large for a computer.",
            Advice(" Choose Subtract the largest score to avoid it.", "mend"),
        ]
    return [
        "Softmax turns one score for each class into probabilities that add up to 1.",
        Advice(" Drag a ring to change a score.", "score_0"),
        Advice(" Then add the same number to every score.", "lift"),
    ]


def _moved(k: int, lift: float, now: Scenario, text: str) -> Mapping[str, Any]:
    score = round(float(np.clip(ONE.read(text) - lift, -MAX_SCORE, MAX_SCORE)), 1)
    return {"scores": tuple(score if j == k else z for j, z in enumerate(now.display.scores))}


def _with_count(now: Scenario, text: str) -> Mapping[str, Any]:
    scores = now.display.scores + DEFAULT.display.scores[len(now.display.scores) :]
    return {"scores": scores[: Whole(2, 3).read(text)]}


def _bars(key: str, title: str, height: str, values: Array, limits: Any, base: float = 0) -> Chart:
    """A bar for each class, from `base`. The last letter of `height` is its symbol in formulas."""
    marks: list[Mark] = [
        look.bar(k, 0.5, value, base, color=look.COLORS[k], terms=[height[-1]])
        for k, value in enumerate(np.nan_to_num(values))
    ]
    digits = 5 if base else 3
    numbers = [f"{value:.{digits}g}".replace("-", "−").replace("nan", "?") for value in values]
    names = [f"class {k}<br>{number}" for k, number in enumerate(numbers)]
    figure = look.flat(look.class_axis(names), look.axis(height, limits))
    heights = listing(f"{number} for class {k}" for k, number in enumerate(numbers))
    return Chart(key, title, f"Bars of the {height}: {heights}.", figure, marks)


def _table(row: Scored, mended: bool) -> Board:
    formula, largest = f"$pₖ = {FAMILY.mean_formula}$", ""
    if mended:
        formula, largest = f"$pₖ = {formulas.SHIFTED_SOFTMAX}$", " − m"
    lines = [
        "Each class $k$ has a score $zₖ$, also called its logit. Softmax takes the exponential of "
        f"each score, and divides it by the sum over all classes $l$: {formula}",
        f"The label is class {row.label}, so the cross-entropy loss is $−log p_{row.label}$.",
    ]
    if mended:
        lines.insert(1, "Here $m$ is the largest score. Subtracting it changes no probability.")
    if len(row.scores) == 2:
        sigmoid = FAMILIES["logistic"].mean(np.diff(row.scores))
        formula = formulas.TWO_CLASS_SOFTMAX
        lines.append(
            "With two classes, softmax is the same as logistic regression: "
            f"$p₁ = {formula}$ = {look.number(sigmoid[0])}. {meanings(formula)}"
        )
    with np.errstate(over="ignore"):
        odds = [look.number(each) for each in (*row.exponentials, row.exponentials.sum())]
    if row.overflowed:
        failed = ["∞ / ∞: no answer" if np.isnan(p) else "0, which is wrong" for p in row.computed]
        fractions = [*failed, "not 1"]
    else:
        fractions = [look.number(p) for p in (*row.computed, row.computed.sum())]
    names = [*(f"class {k}" for k in range(len(row.scores))), "sum"]
    scores = [*(f"{z:g}".replace("-", "−") for z in row.scores), ""]
    return Board(
        "softmax",
        "From scores to probabilities",
        [typeset(line) for line in lines],
        columns=["", "score z", f"exp(z{largest})", "probability p"],
        rows=[list(cells) for cells in zip(names, scores, odds, fractions, strict=True)],
    )
