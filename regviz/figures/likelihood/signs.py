"""Labels as {0, 1} or as {−1, +1}: two formulas, one model."""

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.problem.data import subscript
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Board, Readout, Scene


def scene(task: Task) -> Scene:
    """Each column of the table comes from its own formula."""
    hand = Hand.of(task)
    X, y, w = hand.task.objective.X, hand.task.objective.targets[0], hand.weights[0]
    forms = likelihood.zero_one_form(X, y, w), likelihood.signed_form(X, 2 * y - 1, w)
    numbers = np.array([[losses.mean(), *gradient] for losses, gradient in forms]).T
    names = ["mean loss", *(f"gradient for w{subscript(j)}" for j in range(len(w)))]
    board = Board(
        "signs",
        "Two ways to write it",
        [
            f"With y in {{0, 1}}:\n   loss = {formulas.ZERO_ONE_LOSS}\n"
            f"   gradient = {formulas.ZERO_ONE_GRADIENT}",
            f"With s in {{−1, +1}}:\n   loss = {formulas.SIGNED_LOSS}\n"
            f"   gradient = {formulas.SIGNED_GRADIENT}",
        ],
        columns=["", "labels {0, 1}", "labels {−1, +1}"],
        rows=[
            [name, *(look.number(value, 6) for value in pair)]
            for name, pair in zip(names[:7], numbers, strict=False)
        ],
        caption="Mind the plus sign in the last exponent: course notes often print a minus.",
    )
    chart, actions = hand.chart()
    gap = look.number(float(np.abs(np.diff(numbers)).max()))
    return Scene(
        [chart, board],
        hint="Move the model. With s = 2y − 1, both formulas always give the same loss and "
        "gradient.",
        readouts=[
            Readout("largest difference", gap, "Anything near 10⁻¹⁶ is the computer's rounding.")
        ],
        notes=hand.notes,
        losses=hand.loss,
        actions=actions,
    )
