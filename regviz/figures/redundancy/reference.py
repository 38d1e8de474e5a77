"""Reference class: the choice changes the predictions only under a penalty, or in pairs."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import redundancy
from regviz.core.analysis.pairs import pair_fit
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.solve.solvers import solve
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.controls import control, reference_menu
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Readout, Scene


class Choices(NamedTuple):
    """The weights with each class as the reference and then with none, and notes on those fits."""

    weights: Array
    notes: list[str]


def choices(experiment: Experiment) -> Choices:
    """Without a penalty, each choice is the symmetric fit, shifted."""
    free, labels = experiment.variant(reference=None, l1=0.0), experiment.problem.classes
    experiment.check_work([free.scenario] * (1 + len(labels) if free.objective.l2 else 1))
    symmetric = free.solution
    if experiment.display.pairs:
        weights, notes = _in_pairs(free)
    elif free.objective.l2:
        weights, notes = _pinned(free)
    else:
        weights, notes = redundancy.shift(symmetric.weights, symmetric.weights), []
    return Choices(np.array([*weights, symmetric.weights]), [*symmetric.notes, *notes])


def _pinned(free: Experiment) -> Choices:
    """Softmax regression with each class's weights held at zero."""
    labels = free.problem.classes
    cases = [(free.variant(reference=str(label)).problem, free.solution) for label in labels]
    fits, names = free.cached_each(solve, cases), look.class_names(labels)
    failed = [name for name, fit in zip(names, fits, strict=True) if not fit.found]
    note = (
        f"The fit did not converge for {listing(failed)} as the reference, so the boundaries and "
        "the gap are not all those of optima. Try a stronger penalty."
    )
    return Choices(np.array([fit.weights for fit in fits]), [note] if failed else [])


def _in_pairs(free: Experiment) -> Choices:
    """Logistic regression on the rows of each two classes alone."""
    names = look.class_names(free.problem.classes)
    pairs = list(combinations(range(len(names)), 2))
    cases = [(free.problem, *pair, "logistic", free.objective.l2) for pair in pairs]
    weights, notes = np.zeros((len(names), *free.objective.shape)), []
    for (a, b), fit in zip(pairs, free.cached_each(pair_fit, cases), strict=True):
        weights[a, b], weights[b, a] = fit.weights[0], -fit.weights[0]
        if not fit.found:
            notes.append(
                f"On their own, {names[a]} and {names[b]} are separable, or nearly, so that "
                "logistic fit finds no optimum."
            )
    return Choices(weights, notes[:3])


def formula(weights: Array, names: Sequence[str]) -> str:
    """One row of weights as "0.52 − 1.30 x₁ + …"."""
    terms = [
        f"{look.number(round(w, 2), 2)} {name}".strip()
        for w, name in zip(weights, ["", *names[1:]], strict=True)
    ]
    return look.summed(terms, 5)


def scene(experiment: Experiment) -> Scene:
    """All K choices at once, and the log-odds of the chosen one."""
    problem, viewport, (fits, notes) = experiment.problem, experiment.viewport, choices(experiment)
    free, pairs = experiment.variant(reference=None, l1=0.0), experiment.display.pairs
    names = look.class_names(problem.classes)
    row = experiment.objective.reference or 0
    marks = data_chart.points(viewport)
    for k, name in enumerate(names):
        width, color = 8.5 - 5 * k / (len(names) - 1), look.class_look(problem, k)["color"]
        marks += data_chart.outline(
            viewport, fits[k], color=color, width=width, label=f"{name} pinned"
        )
    marks += data_chart.outline(viewport, fits[-1], color="ink", width=1.5, label="none pinned")
    odds = [
        f"log(P({name}) / P({names[row]})) = {formula(fits[row, k], problem.design.columns)}"
        for k, name in enumerate(names)
        if k != row
    ]
    probability = typeset(
        f"Class $k$, with score $zₖ$, has probability ${formulas.PINNED_PROBABILITY}$, "
        "summed over the classes $l$ other than the reference, whose score is 0."
    )
    caption = "A penalty pulls the other classes toward the pinned one, so the choice matters."
    summary = "Change it: the weights change, and the predictions do not. Then move the penalty."
    if len(names) == 2:
        summary = "With two classes, either choice is the same logistic regression."
        summary += " Only the fit with none pinned differs." if experiment.objective.l2 else ""
    elif pairs or experiment.objective.l2:
        cause = "With a separate fit for each pair" if pairs else "Under this penalty"
        summary = f"{cause}, the predictions depend on it."
    if pairs:
        caption = "Each line is a logistic fit that sees only its two classes' rows."
    alt = "The boundaries under every choice of reference, drawn over each other."
    gap = look.number(float(redundancy.largest_gap(problem.objective, fits)))
    panels: list[Chart | Board] = [
        data_chart.chart(viewport, "Every choice, overlaid", alt, marks),
        Board("odds", f"Log-odds against {names[row]}", [*odds, probability], caption=caption),
        *([_two_classes(free, row, names)] if pairs or len(names) == 2 else []),
    ]
    controls = [
        reference_menu(experiment, optional=False),
        control(experiment, "l2"),
        control(experiment, "pairs"),
    ]
    readouts = [
        Readout("largest gap in probability", gap, "Between any two of these fits, on any row.")
    ]
    return Scene(
        panels, summary=summary, controls=controls, readouts=readouts, notes=notes, models=len(fits)
    )


def _two_classes(experiment: Experiment, row: int, names: list[str]) -> Board:
    other, l2 = int(row == 0), experiment.objective.l2
    ways = (("softmax", l2), ("logistic", l2 / 2), ("logistic", l2))
    both, half, whole = experiment.cached_each(
        pair_fit, [(experiment.problem, row, other, *way) for way in ways]
    )
    table = {
        f"softmax at L2 = {l2:g}: one class's less the other's": both.weights[1] - both.weights[0],
        f"logistic at L2 = {l2 / 2:g}": half.weights[0],
        f"logistic at L2 = {l2:g}": whole.weights[0],
    }
    return Board(
        "two",
        f"Two classes alone: {names[row]} and {names[other]}",
        columns=["weights of", *experiment.problem.design.columns[:5]],
        rows=[[name, *(look.number(w, 4) for w in weights[:5])] for name, weights in table.items()],
        caption="With none pinned, two-class softmax is logistic regression at half the penalty.",
    )
