"""Hessian: a zero eigenvalue for each level direction, and what Newton's method makes of one."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature
from regviz.core.analysis.curvature import NewtonRun
from regviz.core.arrays import Array, Mask
from regviz.core.descent.optimizers import Newton
from regviz.core.problem.objective import Objective
from regviz.experiment import Experiment, budget
from regviz.figures import look
from regviz.figures.controls import control, reference_menu
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Live, Mark, Only, Player, Readout, Scene, Text

STEPS = 8
FLOOR = 1e-18  # a log axis has no place for 0
METHODS = {"textbook": curvature.textbook, "pseudo-inverse": curvature.pseudo_inverse}


def eigenvalues(experiment: Experiment) -> tuple[Array, Mask]:
    """The Hessian's eigenvalues at the optimum, and which of them are zero."""
    smooth = experiment.variant(l1=0.0)
    values = curvature.eigenvalues(smooth.objective, smooth.shown_weights)
    return values, values <= curvature.ZERO * max(float(values[-1]), 1e-30)


def newton_runs(experiment: Experiment) -> dict[str, NewtonRun]:
    """Each method's undamped steps from zero."""
    objective = experiment.variant(l1=0.0).objective
    steps = budget.steps(objective, STEPS, Newton(), runs=2, fewest=3)
    return {name: experiment.cache(_run, objective, steps, name) for name in METHODS}


def _run(objective: Objective, steps: int, method: str) -> NewtonRun:
    return curvature.full_newton(objective, np.zeros(objective.shape), steps, METHODS[method])


def scene(experiment: Experiment) -> Scene:
    """Rounding decides what the singular solve does, so the words promise no outcome."""
    smooth, (values, zero) = experiment.variant(l1=0.0), eigenvalues(experiment)
    runs = newton_runs(experiment)
    last = max(1, *(len(run.losses) - (not run.failure) for run in runs.values()))
    summary = "No eigenvalue is zero, so Newton's method can divide by the Hessian. Step forward."
    if zero.any():
        summary = "Count the zero eigenvalues. Textbook Newton divides by them: step forward. "
        summary += "Then pin a class, or penalise every weight."
    return Scene(
        [_spectrum(values, zero), _drift(runs, last), _steps(runs, last), _zeros(smooth.objective)],
        summary=summary,
        controls=[
            reference_menu(smooth, optional=True),
            control(smooth, "l2"),
            control(smooth, "penalize_intercept"),
        ],
        readouts=[Readout("zeros", str(zero.sum()), "Eigenvalues below 10⁻¹³ of the largest.")],
        notes=smooth.shown_notes,
        player=Player(last, 1.0),
        models=len(runs),
    )


def _spectrum(values: Array, zero: Mask) -> Chart:
    top, places = max(float(values[-1]), 1e-30), np.arange(1.0, len(values) + 1)
    sizes, ends = np.maximum(np.abs(values), FLOOR * top), [0.4, len(values) + 0.6]
    power = np.ceil(np.log10(top))
    band = [10 ** (power - 20), curvature.ZERO * top]
    crosses: dict[str, Any] = {"color": look.RUN_COLORS[0], "symbol": "cross", "size": 13}
    marks = [
        Mark(
            "area", np.repeat(ends, 2), [*band, *band[::-1]], color=look.RUN_COLORS[0], opacity=0.1
        ),
        look.stems(places, band[0], sizes, color="muted", width=1, opacity=0.5),
        look.dots(places[~zero], sizes[~zero], "curved direction", "ink", size=13),
        look.dots(places[zero], sizes[zero], "zero, but for rounding", **crosses),
    ]
    figure = look.flat(
        look.axis("eigenvalues, smallest first", ends, showgrid=False, dtick=1 + len(values) // 20),
        look.axis("size", (power - 20, power + 1), type="log", dtick=4),
    )
    alt = f"{zero.sum()} of the Hessian's {len(values)} eigenvalues are zero."
    return Chart("eigenvalues", "The curvature in each direction", alt, figure, marks)


def _drift(runs: dict[str, NewtonRun], last: int) -> Chart:
    marks: list[Mark] = []
    for i, (name, run) in enumerate(runs.items()):
        path = np.array([np.arange(len(run.losses)), np.maximum(run.drifts, 10 * FLOOR)])
        marks += [
            Mark("line", *path, color=look.RUN_COLORS[i], opacity=0.25, ahead=True),
            *look.travelled(path, color=look.RUN_COLORS[i], width=6 - 3 * i, label=name),
        ]
        if run.failure:
            stop = look.point(*path[:, -1], color=look.RUN_COLORS[i])
            marks.append(replace(stop, kind="text", text="stopped", during=(len(run.losses), last)))
    farthest = max(1.0, *(run.drifts.max() for run in runs.values()))
    figure = look.flat(
        look.axis("step", (-0.3, last + 0.3), dtick=1),
        look.axis("drift", (np.log10(FLOOR), np.log10(farthest) + 2), type="log", dtick=4),
    )
    alt = "How far the classes' mean weights have moved. Below 10⁻¹⁴ is rounding."
    return Chart("drift", "Newton's drift along the valley", alt, figure, marks, caption=alt)


def _steps(runs: dict[str, NewtonRun], last: int) -> Board:
    rule = f"${formulas.TEXTBOOK_NEWTON}$, for the weights $w$, gradient $g$ and Hessian $H$."
    lines: list[Text] = [typeset(f"{rule} The pseudo-inverse skips the zeros of $H$.")]
    rows: list[list[Text]] = []
    for name, run in runs.items():
        stopped = ["stopped"] * (last + 1 - len(run.losses))
        cells = [
            [look.number(value, digits) for value in column] + stopped
            for column, digits in ((run.losses, 5), (run.conditions, 1), (run.drifts, 3))
        ]
        rows.append([name, *(Live(range(last + 1), names=cell) for cell in cells)])
        if run.failure:
            after = np.arange(last + 1) >= len(run.losses)
            lines.append(Only(f"Newton ({name}) stopped: {run.failure}.", after))
    return Board(
        "methods",
        "Newton's step in numbers",
        lines,
        columns=["method", "loss", "condition number", "drift"],
        rows=rows,
        caption="A condition number near 10¹⁶ means a singular matrix. Rounding then decides "
        "whether the solve raises an error or wanders. Try New labels.",
    )


def _zeros(objective: Objective) -> Board:
    cases = {
        "no penalty, no reference": f"{objective.shape[1]}, the weights of one class",
        "L2 that spares the intercepts": "1",
        "L2 on the intercepts too": "0",
        "a class pinned as the reference": "0",
    }
    now = 3 if not objective.redundant else (1 + objective.penalize_intercept) * (objective.l2 > 0)
    return Board(
        "zeros",
        "How many zeros to expect",
        [
            typeset(
                "The loss's Hessian, its matrix of curvatures, is the mean of "
                f"${formulas.SOFTMAX_HESSIAN}$, for each row's features $x$ and probabilities $p$. "
                f"No eigenvalue is negative, so the {objective.name} is convex."
            )
        ],
        columns=["with", "zeros"],
        rows=[[f"{c}  ◀ now" if i == now else c, cases[c]] for i, c in enumerate(cases)],
        caption="Collinear features add more.",
    )
