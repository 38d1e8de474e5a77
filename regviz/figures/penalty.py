"""The penalty's controls, for the views that put them on the stage."""

from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.scene import Control

ABOUT = {
    "l2": "Adds (L2 / 2) × the sum of the squared slopes to the loss, which makes the objective.",
    "l1": "Adds L1 × the sum of the slopes' sizes to the loss. It can make a weight exactly 0.",
    "penalize_intercept": "Whether the penalties act on the intercepts too.",
    "reference": "The class whose weights are pinned at zero. The others are measured against it.",
}


def slider(task: Task, key: str = "l2") -> Control:
    """A penalty's strength, from none upward."""
    value = task.scenario[key]
    return Control(
        "slider",
        key,
        f"{key.upper()} penalty",
        ABOUT[key],
        value,
        low=1e-3,
        high=3,
        log=True,
        zero=True,
    )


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
