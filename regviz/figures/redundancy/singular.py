"""Newton: the textbook method on a singular Hessian, beside its three cures."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature
from regviz.core.analysis.curvature import NewtonRun
from regviz.core.descent.optimizers import Newton
from regviz.core.problem.objective import Objective
from regviz.experiment import budget
from regviz.experiment.task import Task
from regviz.figures import look, penalty
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Live, Mark, Only, Player, Scene, Text

STEPS = 8
USUAL_L2 = 0.01  # the third cure needs some penalty
FLOOR = 1e-17


def runs(task: Task) -> dict[str, NewtonRun]:
    """Each method's undamped steps from zero."""
    plain = task.variant(reference=None, l1=0.0, l2=0.0).objective
    l2, steps = (
        task.scenario.model.l2 or USUAL_L2,
        budget.steps(plain, STEPS, Newton(), runs=2, fewest=3),
    )
    return {
        "textbook": task.remember(_run, plain, steps),
        "pinned class": task.remember(_run, plain, steps, task.objective.reference or 0),
        "pseudo-inverse": task.remember(_run, plain, steps, None, 0.0, True),
        f"penalty, L2 = {l2:g}": task.remember(_run, plain, steps, None, l2),
    }


def _run(
    plain: Objective,
    steps: int,
    reference: int | None = None,
    l2: float = 0.0,
    pseudo: bool = False,
) -> NewtonRun:
    objective = replace(plain, reference=reference, l2=l2, penalize_intercept=True)
    solve = curvature.pseudo_inverse if pseudo else curvature.textbook
    return curvature.full_newton(objective, np.zeros(plain.shape), steps, solve)


def scene(task: Task) -> Scene:
    """What the singular solve does is up to rounding, so it is shown and not promised."""
    methods, plain = runs(task), task.variant(reference=None, l1=0.0, l2=0.0)
    last = max(1, *(len(run.losses) - (not run.failure) for run in methods.values()))
    drift_marks: list[Mark] = []
    loss_marks: list[Mark] = []
    rows: list[list[Text]] = []
    for i, (name, run) in enumerate(methods.items()):
        style: dict[str, Any] = {"color": look.RIVALS[i], "width": 7 - 1.6 * i, "label": name}
        steps = np.arange(len(run.losses))
        for marks, values in (
            (drift_marks, np.maximum(run.drifts, FLOOR)),
            (loss_marks, run.losses),
        ):
            marks += [
                Mark("line", steps, values, color=style["color"], opacity=0.25, ahead=True),
                *look.travelled(np.array([steps, values]), **style),
            ]
        stopped = ["stopped"] * (last + 1 - len(steps))
        cells = [
            [look.number(value, digits) for value in column] + stopped
            for column, digits in ((run.losses, 5), (run.conditions, 1), (run.drifts, 3))
        ]
        rows.append([name, *(Live(range(last + 1), names=cell) for cell in cells)])

    across = look.axis("step", (-0.3, last + 0.3), dtick=1)
    farthest = max(1.0, *(run.drifts.max() for run in methods.values()))
    up = look.axis("drift", (np.log10(FLOOR) - 1, np.log10(farthest) + 2), type="log")
    drift = Chart(
        "drift",
        "Drift along the valley",
        "How far each method slides along the valley.",
        look.flat(across, up),
        drift_marks,
        caption="The distance that the classes' mean row has moved. A pinned class cannot slide. "
        "Below 10⁻¹⁴ is rounding.",
    )
    loss = Chart(
        "loss",
        "Loss by step",
        "Each method's loss.",
        look.flat(across, look.axis("loss", (0, 1.3 * methods["textbook"].losses[0]))),
        loss_marks,
        short=True,
    )
    board = Board(
        "methods",
        "This step in numbers",
        [
            typeset(
                f"${formulas.TEXTBOOK_NEWTON}$, for the weights $w$, their gradient $g$ and the "
                "Hessian $H$."
            ),
            *(
                Only(
                    f"Newton ({name}) stopped: {run.failure}.",
                    np.arange(last + 1) >= len(run.losses),
                )
                for name, run in methods.items()
                if run.failure
            ),
        ],
        columns=["method", "loss", "condition number", "drift"],
        rows=rows,
        caption="A condition number near 10¹⁶ means a singular matrix: whether the solve raises an "
        "error or wanders is decided by rounding. Try New labels. The penalty here acts on "
        "the intercepts too.",
    )
    return Scene(
        [drift, board, loss],
        hint="Step forward. Textbook Newton divides by the Hessian's zeros, and the other three do "
        "not."
        + ("" if plain.has_optimum else " But here only the penalty has an optimum to find."),
        controls=[
            replace(
                penalty.slider(task),
                value=task.scenario.model.l2 or USUAL_L2,
                zero=False,
            )
        ],
        notes=plain.solution.notes,
        player=Player(last, 1.0),
    )
