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
from regviz.figures.scene import Advice, Board, Chart, Readout, Scene, Text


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
        weights, notes = _with_each_reference(free)
    else:
        weights, notes = redundancy.shift(symmetric.weights, symmetric.weights), []
    return Choices(np.array([*weights, symmetric.weights]), [*symmetric.notes, *notes])


def _with_each_reference(free: Experiment) -> Choices:
    """Softmax regression with each class's weights held at zero."""
    labels = free.problem.classes
    cases = [(free.variant(reference=str(label)).problem,) for label in labels]
    fits, names = free.cached_each(solve, cases), look.class_names(labels)
    failed = [name for name, fit in zip(names, fits, strict=True) if not fit.found]
    note = (
        f"The fit did not converge for {listing(failed)} as the reference class. Part of the "
        "difference between the fits may come from that."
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
                f"The data points of {names[a]} and {names[b]} are separable, or nearly separable. "
                "So logistic regression on this pair finds no minimum of the loss."
            )
    return Choices(weights, notes[:3])


def formula(weights: Array, names: Sequence[str], X: Array) -> str:
    """One row of weights as "0.52 − 1.30 x₁ + …", for the design matrix X."""
    terms = [
        f"{look.coefficient(w, size)} {name}".strip()
        for w, size, name in zip(weights, np.abs(X).max(axis=0), ["", *names[1:]], strict=True)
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
        label, key = f"{name} as reference", f"{name} pinned"
        marks += data_chart.outline(
            viewport, fits[k], color=color, width=width, label=label, key=key
        )
    marks += data_chart.outline(
        viewport, fits[-1], color="ink", width=1.5, label="no reference class", key="none pinned"
    )
    odds = [
        f"log(P({name}) / P({names[row]})) = "
        + formula(fits[row, k], problem.design.columns, problem.objective.X)
        for k, name in enumerate(names)
        if k != row
    ]
    probability = typeset(
        "The reference class has a score of 0. Any other class $k$ has a score $zₖ$, which is its "
        f"log-odds above. Its probability is ${formulas.PINNED_PROBABILITY}$, where the sum is "
        "over the classes $l$ other than the reference class."
    )
    caption = "An L2 penalty moves the weights of the other classes toward the reference class."
    if pairs:
        caption = "Each equation is a logistic regression on the data points of two classes only."
    lines = "decision boundaries" if len(viewport.shown) == 2 else "probability curves"
    alt = f"The {lines} for each choice of reference class, drawn over each other."
    panels: list[Chart | Board] = [
        data_chart.chart(viewport, "Predictions", alt, marks),
        Board("odds", f"Log-odds against {names[row]}", [*odds, probability], caption=caption),
        *([_two_classes(free, row, names)] if pairs or len(names) == 2 else []),
    ]
    controls = [
        reference_menu(experiment, optional=False),
        control(experiment, "l2"),
        control(experiment, "pairs"),
    ]
    gap = Readout(
        "largest difference",
        look.number(round(float(redundancy.largest_gap(problem.objective, fits)), 6), 6),
        "The largest difference between the probabilities of two fits, over all data points.",
        panel="data",
        key="largest gap in probability",
    )
    summary = _summary(experiment)
    return Scene(
        panels, summary=summary, controls=controls, readouts=[gap], notes=notes, models=len(fits)
    )


def _summary(experiment: Experiment) -> Text:
    meaning, l2 = "The weights of the reference class are fixed at zero.", experiment.objective.l2
    if len(experiment.problem.classes) == 2:
        other = " Under an L2 penalty, only the fit with no reference class differs." if l2 else ""
        return f"{meaning} With two classes, both choices give the same predictions.{other}"
    if experiment.display.pairs:
        return f"{meaning} With a separate fit for each pair, the predictions depend on the choice."
    if l2:
        return [
            f"{meaning} With an L2 penalty, the predictions depend on which class you choose.",
            Advice(" Set the L2 penalty to 0, and the fits agree.", "l2"),
        ]
    return [
        f"{meaning} Without regularization, the choice of class changes the weights but not the "
        "predictions.",
        Advice(" Choose another reference class.", "reference"),
        Advice(" Raise the L2 penalty to make the choice matter.", "l2"),
    ]


def _two_classes(experiment: Experiment, row: int, names: list[str]) -> Board:
    other, l2 = int(row == 0), experiment.objective.l2
    ways = (("softmax", l2), ("logistic", l2 / 2), ("logistic", l2))
    both, half, whole = experiment.cached_each(
        pair_fit, [(experiment.problem, row, other, *way) for way in ways]
    )
    table = {
        f"softmax, L2 = {l2:g}": both.weights[1] - both.weights[0],
        f"logistic, L2 = {l2 / 2:g}": half.weights[0],
        f"logistic, L2 = {l2:g}": whole.weights[0],
    }
    return Board(
        "two",
        f"Weights for {names[row]} and {names[other]} only",
        columns=["model", *experiment.problem.design.columns[:5]],
        rows=[[name, *(look.number(w, 4) for w in weights[:5])] for name, weights in table.items()],
        caption=f"The softmax row is the weights of {names[other]} minus those of "
        f"{names[row]}, with no reference class. It equals logistic regression with half the "
        "L2 penalty.",
    )
