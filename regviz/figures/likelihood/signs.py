"""Labels as {0, 1} or as {−1, +1}: two formulas, one model."""

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.models.family import Binary
from regviz.core.problem.data import subscript
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.likelihood.grips import movable
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.maths import meanings, typeset
from regviz.figures.scene import Board, Scene


def scene(task: Task) -> Scene:
    """Each column of the table comes from its own formula."""
    hand = Hand.of(task)
    X, y, w = hand.task.objective.X, hand.task.objective.targets[0], hand.weights[0]
    family = task.problem.family
    assert isinstance(family, Binary)  # the view needs one
    forms = (
        likelihood.zero_one_form(family, X, y, w),
        likelihood.signed_form(family, X, 2 * y - 1, w),
    )
    numbers = np.array([[losses.mean(), *gradient] for losses, gradient in forms]).T
    names = ["mean loss", *(f"gradient for w{subscript(j)}" for j in range(len(w)))]
    slip = ""
    if "exp(+" in family.codings[1][1]:
        slip = " Mind the plus sign in the last exponent: course notes often print a minus."
    board = Board(
        "signs",
        "Two ways to write it",
        [
            typeset(f"With {labels}:\n$loss = {loss}$\n$gradient = {gradient}$")
            for labels, (loss, gradient) in zip(
                ("the label $y$ as 0 or 1", "the label $s$ as −1 or +1"),
                family.codings,
                strict=True,
            )
        ],
        columns=["", "labels {0, 1}", "labels {−1, +1}"],
        rows=[
            [name, *(look.number(value, 6) for value in pair)]
            for name, pair in zip(names[:7], numbers, strict=False)
        ],
        caption=typeset(
            f"$z$ is the score and $x$ a feature. {meanings(*family.codings[0])}{slip}"
        ),
    )
    chart, actions = movable(hand)
    return Scene(
        [chart, board],
        hint=typeset(
            "Move the model. Each label $y$, 0 or 1, can be written as a sign $s = 2y − 1$."
        ),
        notes=hand.notes,
        losses=hand.loss,
        actions=actions,
    )
