"""Softmax beside logistic regression: jointly or in pairs, and with two classes."""

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.pairs import pair_fit
from regviz.experiment.task import Task
from regviz.figures import data_chart, look, penalty
from regviz.figures.redundancy.reference import formula
from regviz.figures.scene import Board, Readout, Scene


def scene(task: Task) -> Scene:
    """K − 1 separate fits come close to the joint one. With two classes there is no gap."""
    menu, chosen = penalty.reference_menu(task, optional=False)
    row, classes, l2 = chosen or 0, task.problem.classes, task.scenario.model.l2
    plain = task.variant(reference=str(classes[row]), l1=0.0, l2=0.0)
    problem, view, joint = plain.problem, plain.viewport, plain.solution.weights
    names, columns = [look.class_name(label) for label in classes], problem.design.columns
    others = [k for k in range(len(classes)) if k != row]
    separate, notes = np.zeros_like(joint), list(plain.solution.notes)
    pairs = task.series(pair_fit, [(problem, row, k, "logistic", 0.0) for k in others])
    for k, fit in zip(others, pairs, strict=True):
        separate[k] = fit.weights[0]
        if not fit.found:
            notes.append(
                f"On their own, {names[k]} and {names[row]} are separable, or nearly, so that "
                "binary fit finds no optimum."
            )

    rows, _ = look.drawn_rows(len(problem.data.y))
    marks = [
        *data_chart.points(view, rows),
        *data_chart.outline(view, joint, color="accent", width=4, label="joint fit"),
        *data_chart.outline(view, separate, color="ink", label="separate binary fits"),
    ]
    lines = [
        f"{names[k]} against {names[row]}\n   joint:  {formula(joint[k], columns)}\n   separate:  "
        f"{formula(separate[k], columns)}"
        for k in others
    ]
    compared = Board(
        "joint",
        "Log-odds, with no penalty",
        lines,
        caption="Each separate fit sees only its two classes' rows.",
    )

    ways = (("softmax", l2), ("logistic", l2 / 2), ("logistic", l2))
    fits = task.series(pair_fit, [(problem, row, others[0], *way) for way in ways])
    softmax, half, whole = (fit.weights for fit in fits)
    table = {
        f"softmax at L2 = {l2:g}: second row less first": softmax[1] - softmax[0],
        f"logistic at L2 / 2 = {l2 / 2:g}": half[0],
        f"logistic at L2 = {l2:g}": whole[0],
    }
    two = Board(
        "two",
        f"Two classes alone: {names[row]} and {names[others[0]]}",
        columns=["fit", *columns[:5]],
        rows=[[name, *(look.number(w, 4) for w in weights[:5])] for name, weights in table.items()],
        caption="Two-class softmax is logistic regression on the difference of its rows, at half "
        "the penalty.",
        controls=[penalty.slider(task)],
    )
    gap = look.number(float(redundancy.largest_gap(problem.objective, np.array([joint, separate]))))
    alt = "The joint fit's boundaries, and those of the separate binary fits, close by."
    return Scene(
        [
            data_chart.chart(view, "Joint or separate", alt, marks),
            compared,
            two,
        ],
        hint="Change the reference: separate binary fits move with it, and the joint fit does not."
        if len(classes) > 2
        else "With two classes there is one pair, so the joint fit is the separate one.",
        controls=[menu],
        readouts=[
            Readout(
                "largest gap in probability",
                gap,
                "Between the joint and the separate fits, on any row.",
            )
        ],
        notes=notes,
        models=len(ways),
    )
