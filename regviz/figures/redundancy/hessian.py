"""Hessian: a zero eigenvalue for each flat direction, and what Newton's method makes of one."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature
from regviz.core.analysis.curvature import NewtonRun
from regviz.core.arrays import Array, Mask
from regviz.core.checks import plural
from regviz.core.descent.optimizers import Newton
from regviz.core.problem.objective import Objective
from regviz.experiment import Experiment, budget
from regviz.figures import look
from regviz.figures.controls import control, reference_menu
from regviz.figures.maths import typeset
from regviz.figures.scene import (
    Advice,
    Board,
    Chart,
    Live,
    Mark,
    Only,
    Player,
    Readout,
    Scene,
    Text,
)

STEPS = 8
SMALLEST_DRAWN = 1e-18  # a log axis has no place for 0
METHODS = {"textbook": curvature.textbook, "pseudo-inverse": curvature.pseudo_inverse}


def eigenvalues(experiment: Experiment) -> tuple[Array, Mask]:
    """The Hessian's eigenvalues at the optimum, and which of them are zero."""
    smooth = experiment.variant(l1=0.0)
    values = curvature.eigenvalues(smooth.objective, smooth.shown_weights)
    return values, np.arange(len(values)) < _count_zeros(smooth)


def _count_zeros(experiment: Experiment, **changes: Any) -> int:
    """With these changes to the objective. The powers of centered features keep their rank."""
    X = experiment.solution.centered.objective.X
    return curvature.count_flat_directions(replace(experiment.objective, X=X, **changes))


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
    runs, objective = newton_runs(experiment), smooth.objective
    last = max(1, *(len(run.losses) - (not run.failure) for run in runs.values()))
    about = f"Each zero eigenvalue is a direction in which the {objective.name} is flat."
    return Scene(
        [
            _spectrum(values, zero),
            _drift(objective, runs, last),
            _steps(smooth, runs, last),
            _zeros(smooth),
        ],
        summary=_summary(smooth, int(zero.sum())),
        alert=_overshoot(objective, runs["pseudo-inverse"]),
        controls=[
            reference_menu(smooth, optional=True),
            control(smooth, "l2"),
            control(smooth, "penalize_intercept"),
        ],
        readouts=[
            Readout("zero eigenvalues", str(zero.sum()), about, panel="eigenvalues", key="zeros")
        ],
        notes=[*smooth.shown_notes, *_unfinished(smooth, runs["pseudo-inverse"])],
        player=Player(last, 1.0),
        models=len(runs),
    )


def _summary(experiment: Experiment, zeros: int) -> Text:
    name = experiment.objective.name
    if not zeros:
        return (
            f"No eigenvalue of the Hessian is zero, so the {name} curves in every direction. "
            "Press Play to run Newton's method, which needs the inverse of the Hessian."
        )
    found = (
        f"The Hessian has {plural(zeros, 'zero eigenvalue')}, so the {name} is flat in "
        f"{plural(zeros, 'direction')}. Press Play to see how this affects Newton's method."
    )
    if _count_zeros(experiment, reference=0):
        return found
    if zeros == experiment.objective.shape[1]:
        found = (
            f"The Hessian has {plural(zeros, 'zero eigenvalue')}: the {name} stays the same if "
            "every class shifts its intercept, or its weight for one feature. Press Play to see "
            "how this affects Newton's method."
        )
    return [found, Advice(" Then choose a reference class.", "reference")]


def _overshoot(objective: Objective, run: NewtonRun) -> Text:
    """An alert, if a step goes uphill although it ignores the zero eigenvalues."""
    if (step := run.first_rise) is None:
        return ""
    before, after, end = map(look.number, run.objectives[[step - 1, step, -1]])
    ending = f", and it ends at {end}" if step < len(run.objectives) - 1 else ""
    return [
        f"Newton's method overshoots at step {step}. The {objective.name} rises from {before} to "
        f"{after}{ending}. Each step assumes that the {objective.name} is quadratic, and here that "
        "is a poor approximation. Practical solvers shorten any step that goes uphill.",
        Advice(" Raise the L2 penalty to prevent the overshoot.", "l2"),
    ]


def _unfinished(experiment: Experiment, run: NewtonRun) -> list[str]:
    """A note, if the steps go downhill but end visibly above the minimum."""
    end, least = run.objectives[-1], experiment.solution.value
    if not experiment.has_optimum or run.first_rise or end - least < 1e-3:
        return []
    return [
        f"This view takes only {plural(len(run.objectives) - 1, 'step')}. With the pseudo-inverse, "
        f"the {experiment.objective.name} is then {look.number(end, 4)}. Its minimum is "
        f"{look.number(least, 4)}."
    ]


def _spectrum(values: Array, zero: Mask) -> Chart:
    top, places = max(float(values[-1]), 1e-30), np.arange(1.0, len(values) + 1)
    sizes, ends = np.maximum(np.abs(values), SMALLEST_DRAWN * top), [0.4, len(values) + 0.6]
    power = np.ceil(np.log10(top))
    band = [10 ** (power - 20), curvature.ZERO * top]
    crosses: dict[str, Any] = {"color": look.RUN_COLORS[0], "symbol": "cross", "size": 13}
    marks = [
        Mark(
            "area", np.repeat(ends, 2), [*band, *band[::-1]], color=look.RUN_COLORS[0], opacity=0.1
        ),
        look.stems(places, band[0], sizes, color="muted", width=1, opacity=0.5),
        look.dots(places[~zero], sizes[~zero], "curved direction", "ink", size=13),
        look.dots(
            places[zero], sizes[zero], "flat direction", key="zero, but for rounding", **crosses
        ),
    ]
    figure = look.flat(
        look.axis(
            "direction, in order of eigenvalue", ends, showgrid=False, dtick=1 + len(values) // 20
        ),
        look.axis("eigenvalue (log scale)", (power - 20, power + 1), type="log", dtick=4),
    )
    caption = (
        "Each eigenvalue is the curvature in one direction. In the shaded band, a computer "
        "cannot reliably tell an eigenvalue from zero."
    )
    if tiny := int(np.sum(~zero & (values <= band[1]))):
        caption += (
            f" The band holds {plural(tiny, 'eigenvalue')} that {'is' if tiny == 1 else 'are'} "
            "very small but not zero. Features with very different scales can cause this, and so "
            "can classes that are nearly separable."
        )
    alt = f"The {len(values)} eigenvalues of the Hessian. The largest is {look.number(top)}."
    return Chart("eigenvalues", "Eigenvalues of the Hessian", alt, figure, marks, caption=caption)


def _drift(objective: Objective, runs: dict[str, NewtonRun], last: int) -> Chart:
    marks: list[Mark] = []
    alt: list[Any] = ["The drift at each step of Newton's method."]
    for i, (name, run) in enumerate(runs.items()):
        path = np.array([np.arange(len(run.losses)), np.maximum(run.drifts, 10 * SMALLEST_DRAWN)])
        trail, head = look.travelled(path, color=look.RUN_COLORS[i], width=6 - 3 * i, label=name)
        marks += [
            Mark("line", *path, color=look.RUN_COLORS[i], opacity=0.25, ahead=True),
            trail,
            head,
        ]
        alt += [f" The {name} method has drifted by ", Live(run.drifts), "."]
        if run.failure:
            stop = look.point(path[0, -1], path[1, -1] / 10, color=look.RUN_COLORS[i])
            marks.append(replace(stop, kind="text", text="stopped", during=(len(run.losses), last)))
    farthest = max(1.0, *(run.drifts.max() for run in runs.values()))
    limits = np.log10(SMALLEST_DRAWN), np.log10(farthest) + 2
    figure = look.flat(
        look.axis("step", (-0.3, last + 0.3), dtick=1),
        look.axis("drift (log scale)", limits, type="log", dtick=4),
    )
    caption = (
        "The textbook method inverts the Hessian. The pseudo-inverse ignores its flat directions. "
        "Drift is how far the weights of all classes have shifted together. "
    ) + (
        "A drift below 10⁻¹⁴ is only rounding error."
        if objective.redundant
        else "The weights of the reference class are fixed at zero, so there is no drift."
    )
    return Chart("drift", "Drift of Newton's method", alt, figure, marks, caption=caption)


def _steps(experiment: Experiment, runs: dict[str, NewtonRun], last: int) -> Board:
    lines: list[Text] = [
        typeset(
            f"The textbook method takes the step ${formulas.TEXTBOOK_NEWTON}$. Here $w$ holds the "
            "weights, $g$ is the gradient and $H$ is the Hessian."
        ),
        "The pseudo-inverse method ignores each direction whose eigenvalue is zero or nearly zero.",
    ]
    rows: list[list[Text]] = []
    steps = np.arange(last + 1)
    for name, run in runs.items():
        stopped = ["stopped"] * (last + 1 - len(run.losses))
        cells = [
            [look.number(value, digits) for value in column] + stopped
            for column, digits in ((run.losses, 5), (run.conditions, 1), (run.drifts, 3))
        ]
        rows.append([name, *(Live(range(last + 1), names=cell) for cell in cells)])
        if run.failure:
            reason = f"The {name} method stopped, because {run.failure}."
            lines.append(Only(reason, steps >= len(run.losses)))
    if (rise := runs["textbook"].first_rise) and rise != runs["pseudo-inverse"].first_rise:
        reason = (
            f"At step {rise}, the textbook method raised the {experiment.objective.name}. It "
            "divides by eigenvalues that are zero or nearly zero, so its steps are not reliable."
        )
        lines.append(Only(reason, steps >= rise))
    caption: list[str | Advice] = [
        "The condition number is the largest eigenvalue divided by the smallest one that the "
        "method uses. Near 10¹⁶ or above, the computer cannot invert the matrix reliably. Rounding "
        "error then decides whether the method stops or drifts."
    ]
    if experiment.scenario.data.source == "simulated" and experiment.objective.level.any():
        caption.append(Advice(" Press New labels to try again with other data.", "labels"))
    columns = ["method", "loss", "condition number", "drift"]
    title = "Newton's method in numbers"
    return Board("methods", title, lines, columns=columns, rows=rows, caption=caption)


def _zeros(experiment: Experiment) -> Board:
    objective = experiment.objective
    penalties = {
        "no regularization": {"l2": 0.0},
        "L2 penalty on the slopes only": {"l2": 1.0, "penalize_intercept": False},
        "L2 penalty on the intercepts too": {"l2": 1.0, "penalize_intercept": True},
    }
    rows = [
        [name, *(str(_count_zeros(experiment, reference=k, **changes)) for k in (None, 0))]
        for name, changes in penalties.items()
    ]
    current = 1 + objective.penalize_intercept if objective.l2 else 0
    rows[current][1 if objective.redundant else 2] += " (now)"
    caption = (
        f"Each class has {objective.shape[1]} weights. Shifting any one of them equally in every "
        "class changes no prediction, so each gives one flat direction."
    )
    if _count_zeros(experiment, l2=0.0, reference=0):
        caption += (
            " In this data, some features are linear combinations of the others (collinear). "
            "That adds more flat directions."
        )
    lines = [
        "The Hessian is the matrix of second derivatives. For one data point with features $x$ "
        f"and probabilities $p$, the Hessian of the loss is ${formulas.SOFTMAX_HESSIAN}$. The "
        "symbol $⊗$ is the Kronecker product.",
        f"No eigenvalue is negative, so the {objective.name} is convex.",
    ]
    return Board(
        "zeros",
        "How many eigenvalues are zero?",
        [typeset(line) for line in lines],
        columns=["", "no reference class", "with a reference class"],
        rows=rows,
        caption=caption,
    )
