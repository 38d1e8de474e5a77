"""Reference class: the choice changes the weights, and under a penalty the predictions too."""

from collections.abc import Sequence

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.problem import Problem
from regviz.core.solve.solvers import Solution, solve
from regviz.experiment.task import Task
from regviz.figures import data_chart, look, penalty
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Readout, Scene


def choices(task: Task) -> Array:
    """The fit with each class as the reference, and then the symmetric fit."""
    free, labels = task.variant(reference=None, l1=0.0), task.problem.classes
    task.afford([free.scenario] * (1 + len(labels) if free.objective.l2 else 1))
    symmetric = free.solution
    pinned = (free.variant(reference=str(label)).problem for label in labels)
    fits = task.series(_pinned_fit, [(problem, symmetric) for problem in pinned])
    return np.array([*fits, symmetric.weights])


def _pinned_fit(problem: Problem, symmetric: Solution) -> Array:
    """Without a penalty, it is the symmetric fit, shifted."""
    if problem.objective.has_penalty:
        return solve(problem, symmetric).weights
    return np.asarray(symmetric.weights - symmetric.weights[problem.objective.reference])


def formula(weights: Array, names: Sequence[str]) -> str:
    """One row of weights as "0.52 − 1.30 x₁ + …"."""
    terms = [
        f"{look.number(round(w, 2), 2)} {name}".strip()
        for w, name in zip(weights, ["", *names[1:]], strict=True)
    ]
    return look.summed(terms, 5)


def scene(task: Task) -> Scene:
    """All K choices at once, and the log-odds of the chosen one."""
    problem, view, fits = task.problem, task.viewport, choices(task)
    names = [look.class_name(label) for label in problem.classes]
    menu, chosen = penalty.reference_menu(task, optional=False)
    row = chosen or 0
    rows, _ = look.drawn_rows(len(problem.data.y))
    marks = data_chart.points(view, rows)
    for k, name in enumerate(names):
        width = 2 + 5 * (len(names) - 1 - k) / (len(names) - 1)
        marks += data_chart.outline(
            view,
            fits[k],
            color=look.class_look(problem, k)["color"],
            width=width + 1.5,
            label=f"{name} pinned",
        )
    marks += data_chart.outline(view, fits[-1], color="ink", width=1.5, label="symmetric")
    alt = "The boundaries of every choice of reference. They coincide when there is no penalty."
    board = Board(
        "odds",
        f"Log-odds against {names[row]}",
        [
            *(
                f"log(P({name}) / P({names[row]})) = "
                f"{formula(fits[row, k], problem.design.columns)}"
                for k, name in enumerate(names)
                if k != row
            ),
            typeset(
                f"Class $k$, with score $zₖ$, has probability ${formulas.PINNED_PROBABILITY}$, "
                "summed over the classes $l$ other than the reference, whose score is 0."
            ),
        ],
        caption="A penalty pulls the other classes toward the pinned one, so which one is pinned "
        "matters. The symmetric fit pins none and penalises all alike.",
    )
    gap = look.number(float(redundancy.largest_gap(problem.objective, fits)))
    notes = list(task.variant(reference=None, l1=0.0).solution.notes)
    if len(names) == 2:
        notes.append(
            "With two classes both choices give the same predictions: the effect needs three or "
            "more. Only the symmetric fit differs, as if penalised by half."
        )
    return Scene(
        [
            data_chart.chart(view, "Every choice, overlaid", alt, marks),
            board,
        ],
        hint="Change the reference. Under this penalty, the predictions depend on it."
        if task.objective.l2 and len(names) > 2
        else "Change the reference: the weights change, and the predictions do not. Then move the "
        "penalty.",
        controls=[penalty.slider(task), menu],
        readouts=[
            Readout("largest gap in probability", gap, "Between any two of these fits, on any row.")
        ],
        notes=notes,
        models=len(fits),
    )
