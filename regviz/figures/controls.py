"""Controls that several views put on the stage."""

from collections.abc import Sequence

from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.scene import Control

ABOUT = {
    "l2": "Adds (L2 / 2) × the sum of the squared slopes to the loss, which makes the objective.",
    "l1": "Adds L1 × the sum of the slopes' sizes to the loss. It can make a weight exactly 0.",
    "penalize_intercept": "Whether the penalties act on the intercepts too.",
    "signs": "Write the labels as 0 and 1, or as −1 and +1. The model is the same.",
    "squares": "Compare the cross-entropy with the squared error of the probability.",
    "mend": "Subtracting the largest score changes no probability, and prevents overflow.",
    "pairs": "One softmax fit, or a logistic fit of each class against the reference.",
    "reference": "The class whose weights are pinned at zero. The others are measured against it.",
}


def slider(task: Task, key: str = "l2") -> Control:
    """A penalty's strength, from none upward."""
    value, label = task.scenario[key], f"{key.upper()} penalty"
    return Control("slider", key, label, ABOUT[key], value, low=1e-3, high=3, log=True, zero=True)


def reference_menu(task: Task, optional: bool) -> tuple[Control, int | None]:
    """The choice of a reference class, and the row that is chosen."""
    problem = task.problem
    row = problem.objective.reference
    row = row if optional else row or 0
    options = [(str(label), look.class_name(label)) for label in problem.classes]
    if optional:
        options.insert(0, ("", "none"))
    value = "" if row is None else str(problem.classes[row])
    return Control(
        "menu", "reference", "Reference", ABOUT["reference"], value, options=options
    ), row


def switch(key: str, label: str, value: int, titles: Sequence[str]) -> Control:
    """A choice between the values 0 and 1 of a setting."""
    options = list(zip("01", titles, strict=True))
    return Control("switch", key, label, ABOUT.get(key, f"{label}."), f"{value:d}", options=options)
