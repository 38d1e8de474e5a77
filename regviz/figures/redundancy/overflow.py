"""Large scores break softmax's textbook formula, and a shift mends it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models.softmax import Softmax
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.maths import typeset
from regviz.figures.redundancy.scores import class_bars
from regviz.figures.scene import Board, Control, Mark, Scene

LIMIT = float(np.log(np.finfo(float).max))


class Attempt(NamedTuple):
    """The textbook formula, really run on the scores that it is given."""

    scores: Array
    given: Array  # the scores, less the largest if that cure is on
    odds: Array
    probabilities: Array

    @classmethod
    def of(cls, task: Task) -> "Attempt":
        """At the scenario's scores."""
        view = task.scenario.view
        scores = np.add(view.scores, view.lift)
        given = scores - scores.max() if view.mend else scores
        with np.errstate(over="ignore", invalid="ignore"):
            return cls(scores, given, np.exp(given), Softmax().mean(given[:, None])[:, 0])

    @property
    def broken(self) -> bool:
        """Whether the exponentials, or their sum, have overflowed."""
        return not np.isclose(self.probabilities.sum(), 1)


def scene(task: Task) -> Scene:
    """Add one number to every score."""
    tried, view = Attempt.of(task), task.scenario.view
    given = class_bars("given", "What goes into exp", "score", tried.given, (-60, 1080), "z")
    if tried.broken:
        limit = Mark("line", [-1, 3], [LIMIT] * 2, color=look.RIVALS[0], label="exp overflows")
        given = replace(given, marks=[*given.marks, limit])
    formula = "exp(zₖ − m) / Σₗ exp(zₗ − m)" if view.mend else Softmax.mean_formula
    largest = ", where $m$ is the largest score" if view.mend else ""
    with np.errstate(over="ignore"):
        total = tried.odds.sum()
    board = Board(
        "overflow",
        "What the computer gets",
        [typeset(f"Class $k$, with score $zₖ$, has probability $pₖ = {formula}${largest}.")],
        columns=["", "score z", "exp(z − m)" if view.mend else "exp(z)", "probability p"],
        rows=[
            *(
                [
                    f"class {k}",
                    f"{z:g}".replace("-", "−"),
                    look.number(odds),
                    _share(p, tried.broken),
                ]
                for k, (z, _, odds, p) in enumerate(zip(*tried, strict=True))
            ),
            [
                "sum",
                "",
                look.number(total),
                "not 1" if tried.broken else look.number(tried.probabilities.sum()),
            ],
        ],
    )
    cures = [("0", "Textbook"), ("1", "Subtract the largest")]
    about = "It is added to every class's score."
    return Scene(
        [replace(given, short=False), board],
        hint="Add a large number to every score. Then subtract the largest score from them all.",
        controls=[
            Control("slider", "lift", "Add to every score", about, view.lift, high=1000, step=10),
            Control(
                "switch",
                "mend",
                "Formula",
                "How it is computed.",
                str(int(view.mend)),
                options=cures,
            ),
        ],
    )


def _share(p: float, broken: bool) -> str:
    if broken:
        return "∞ / ∞: no answer" if np.isnan(p) else "over ∞: a false 0"
    return look.number(p)
