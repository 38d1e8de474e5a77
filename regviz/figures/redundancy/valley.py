"""Many minima: the loss is flat along a shift, and a penalty chooses one point of that valley."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.descent.optimizers import GradientDescent, Newton, Optimizer
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment, budget
from regviz.experiment.loss_slice import surface
from regviz.experiment.runs import LETTERS, descend
from regviz.figures import data_chart, look, surface_chart
from regviz.figures.controls import control
from regviz.figures.scene import (
    Advice,
    Board,
    Chart,
    Handle,
    Live,
    Mark,
    Player,
    Readout,
    Scene,
    Text,
)
from regviz.figures.surface_chart import lifted
from regviz.scenario.settings import DescentSettings

STEPS, L1_STEPS = 120, 600  # of gradient descent
NEWTON_STEPS, FEWEST_NEWTON_STEPS = 40, 10
PLAY_SECONDS = 8
# As fractions of the window.
STARTS = np.array([[-1.1, -0.75], [-0.35, 0.8], [0.45, -0.8], [1.15, 0.7]])
SAME_PROBABILITY, SAME_WEIGHT = 0.02, 0.05  # differences that count as none


@dataclass(frozen=True, eq=False)
class Descents:
    """One run from each start, all by the same optimizer."""

    optimizer: Optimizer
    paths: Array  # (steps + 1, starts, classes, d + 1)
    objectives: Array  # (steps + 1, starts)
    gaps: Array  # at each step, the most by which two runs differ in any probability

    @property
    def steps(self) -> int:
        """How many steps each run takes."""
        return len(self.paths) - 1

    @property
    def agree(self) -> bool:
        """Whether the runs end with the same predictions."""
        return bool(self.gaps[-1] <= SAME_PROBABILITY)


def _descend(experiment: Experiment, starts: Array, optimizer: Optimizer, steps: int) -> Descents:
    objective = experiment.objective
    rate = objective.safe_rate / 2
    settings = [DescentSettings(optimizer.key, rate, 0, tuple(w.ravel()), steps) for w in starts]
    runs = [descend(experiment, each) for each in settings]
    paths = np.stack([run.working_weights for run in runs], axis=1)
    objectives = np.stack([run.losses for run in runs], axis=1)
    if optimizer.uses_hessian:  # Newton's method converges and then stands still
        moves = np.flatnonzero((np.diff(objectives, axis=0) < -1e-12).any(axis=1))
        paths, objectives = (each[: 2 + moves.max(initial=0)] for each in (paths, objectives))
    gaps = np.array([redundancy.largest_gap(objective, models) for models in paths])
    return Descents(optimizer, paths, objectives, gaps)


def _descend_to_minimum(experiment: Experiment, starts: Array) -> Descents:
    """Gradient descent or, where that is too slow, Newton's method. L1 rules Newton's out.

    Neither moves the weights along a flat direction, so each start keeps its own minimum.
    """
    objective, plain, count = experiment.objective, GradientDescent(), len(starts)
    first = _descend(experiment, starts, plain, budget.steps(objective, STEPS, plain, count))
    if first.agree or not experiment.has_optimum:
        return first
    if objective.l1:
        return _descend(experiment, starts, plain, budget.steps(objective, L1_STEPS, plain, count))
    steps = budget.steps(objective, NEWTON_STEPS, Newton(), count, fewest=0)
    return first if steps < FEWEST_NEWTON_STEPS else _descend(experiment, starts, Newton(), steps)


def scene(experiment: Experiment) -> Scene:
    """Four starts descend on the same slice."""
    free = experiment.variant(reference=None)
    objective, best = free.objective, free.solution.weights
    # The directions and the window come from a fixed light penalty, so they hold still.
    typical = free.weights_of(free.lightly_penalized.variant(penalize_intercept=False))
    # The slope on which L2 and L1 disagree most.
    j = 1 + int(np.abs(redundancy.mean_row(typical) - redundancy.median_row(typical))[1:].argmax())
    found = free.has_optimum
    plane = Plane.through(best if found else typical, *redundancy.valley_directions(typical, j))
    height = max(0.5, float(plane.project(typical)[1]), found * float(plane.project(best)[1]) / 1.5)
    window = Window(0.0, 0.8 * height, 1.1 * height)
    starts = [window.x, window.y] + STARTS * window.reach
    first, notes = free.array_setting("valley", starts[0])
    starts[0] = np.clip(first, *window.ranges.T)
    runs = _descend_to_minimum(free, plane.weights(starts, objective.shape))
    if runs.optimizer.uses_hessian:
        notes.append("Gradient descent is too slow on this data, so the runs use Newton's method.")
    gap = Readout(
        "largest difference",
        Live(runs.gaps),
        "The largest difference between the probabilities of two runs, over all data points.",
        panel="data",
        key="largest gap in probability",
    )
    handle = Handle("valley", "Start A", *starts[0], anywhere=True)
    return Scene(
        [
            replace(_surface(free, plane, window, runs, j), handles=[handle]),
            _boundaries(free, runs),
            _weights(free, runs, j),
            _penalties(free, j),
        ],
        summary=_summary(free, runs),
        alert=_unfinished(free, runs),
        controls=[control(free, "l2"), control(free, "l1")],
        readouts=[gap],
        notes=notes + free.solution.notes,
        player=Player(runs.steps, max(2.0, runs.steps / PLAY_SECONDS)),
        losses=runs.objectives[:, 0],
        models=len(starts),
    )


def _has_flat_stretch(experiment: Experiment) -> bool:
    objective = experiment.objective
    return bool(objective.l1) and not objective.l2 and objective.shape[0] % 2 == 0


def _summary(experiment: Experiment, runs: Descents) -> Text:
    """Where the runs end, from the numbers of their last step."""
    play = "Press Play to descend from four different starts."
    if not runs.agree:
        return play
    if np.ptp(runs.paths[-1], axis=0).max() < SAME_WEIGHT:
        return f"{play} With this regularization, all four runs end at nearly the same weights."
    apart = (
        f"{play} The runs end at different weights, but by the last step they give the same "
        f"probabilities to within {SAME_PROBABILITY}."
    )
    if not experiment.objective.has_penalty:
        return [apart, Advice(" Then add an L2 penalty.", "l2")]
    cause = "The penalty is too weak to bring the weights together in this many steps."
    if _has_flat_stretch(experiment):
        cause = "With an even number of classes, an L1 penalty can leave many minima."
    return [f"{apart} {cause}", Advice(" Raise the L2 penalty.", "l2")]


def _unfinished(experiment: Experiment, runs: Descents) -> Text:
    """An alert, if the runs end with different predictions."""
    if runs.agree:
        return ""
    state = (
        f"After {runs.steps} steps, the probabilities of the runs still differ by up to "
        f"{look.number(runs.gaps[-1], 2)}."
    )
    if not experiment.has_optimum:
        return [
            f"{state} No minimum was found for this data.",
            Advice(" Raise the L2 penalty to give the runs a minimum to reach.", "l2"),
        ]
    if experiment.objective.l1:
        return [
            f"{state} Gradient descent is slow on this data, and the faster Newton's method "
            "cannot use an L1 penalty.",
            Advice(" Set the L1 penalty to 0.", "l1"),
        ]
    advice = Advice(" Raise the L2 penalty to make it faster.", "l2")
    if not experiment.scenario.standardize:
        advice = Advice(" Turn on Standardize to make it faster.", "standardize")
    return [f"{state} Descent is slow on this data.", advice]


def _surface(experiment: Experiment, plane: Plane, window: Window, runs: Descents, j: int) -> Chart:
    objective, best = experiment.objective, experiment.solution.weights
    raised, w_j = experiment.display.surface == "3d", f"w{subscript(j)}"
    marks = []
    if experiment.has_optimum and objective.has_penalty:
        marks.append(look.star(*lifted(objective, plane, best, raised)))
    elif experiment.has_optimum:
        ends = plane.project(best) + np.outer([-1, 1], [1.5 * window.reach, 0])
        place = lifted(objective, plane, plane.weights(ends, objective.shape), raised)
        minima = Mark("line", *place, color=look.GOLD, width=4, label="minima of the loss")
        marks.append(replace(minima, on_chart=True, key="all equally good"))
    for i, path in enumerate(runs.paths.swapaxes(0, 1)):
        place, letter = lifted(objective, plane, path, raised), LETTERS[i]
        trail, head = look.travelled(place, color=look.RUN_COLORS[i])
        name = replace(head, kind="text", text=letter, color="ink")
        marks += [trail, replace(head, label=f"run {letter}", key=f"start {letter}"), name]
    names = f"shift of {w_j}, the same for every class", f"spread of {w_j} between classes"
    held = "at a minimum" if experiment.has_optimum else "at a fit with a small L2 penalty"
    alt: Text = [
        f"The {objective.name} over a shift and a spread of the weights, with the paths of four "
        f"runs. The {objective.name} of run A is ",
        Live(runs.objectives[:, 0], 4),
        ".",
    ]
    return Chart(
        "valley",
        "Objective: loss + penalty" if objective.has_penalty else "Loss surface",
        alt,
        surface_chart.figure(experiment, surface(experiment, plane, window), names),
        marks,
        caption=[
            f"Brighter is better: a lower {objective.name}. A shift changes no prediction. The "
            f"surface is drawn with the other weights fixed {held}. The runs change all of them.",
            " Drag to turn it." if raised else Advice(" Drag the ring to move start A.", "valley"),
        ],
        controls=[control(experiment, "surface")],
    )


def _boundaries(experiment: Experiment, runs: Descents) -> Chart:
    viewport, step, count = experiment.viewport, experiment.display.step, runs.paths.shape[1]
    marks = data_chart.points(viewport)
    for i in range(count):
        line = data_chart.moving_outline(viewport, runs.paths[:, i], step, copies=count)
        marks.append(replace(line, color=look.RUN_COLORS[i], width=8 - 2 * i))
    lines = "decision boundaries" if len(viewport.shown) == 2 else "probability curves"
    alt = f"The data, with the {lines} of the four runs drawn over each other."
    return data_chart.chart(viewport, "Predictions", alt, marks)


def _weights(experiment: Experiment, runs: Descents, j: int) -> Board:
    slopes = runs.paths[..., j]  # (steps, starts, classes)
    numbers = np.dstack([slopes, slopes.mean(axis=2), np.median(slopes, axis=2)]).round(2)
    names = look.class_names(experiment.problem.classes)
    cells: list[list[Text]] = [
        [LETTERS[i], *(Live(w, 2) for w in numbers[:, i].T), Live(values, 4)]
        for i, values in enumerate(runs.objectives.T)
    ]
    columns = ["run", *names, "mean", "median", experiment.objective.name]
    return Board("ends", f"The weight w{subscript(j)} of each class", columns=columns, rows=cells)


def _penalties(experiment: Experiment, j: int) -> Chart:
    """A shift leaves the loss level, so only a penalty can tell the shifted weights apart."""
    column = experiment.shown_weights[:, [j]] - experiment.shown_weights[:, j].mean()
    reach = look.round_up(1.2 * np.abs(column).max() + 0.01)
    means, marks = np.union1d(np.linspace(-reach, reach, 61), -column), []
    for key, color, pick, where in (
        ("l2", look.RUN_COLORS[1], redundancy.mean_row, "mean"),
        ("l1", look.RUN_COLORS[0], redundancy.median_row, "median"),
    ):
        at = np.r_[means, -pick(column)]
        strengths = {"l2": 0.0, "l1": 0.0, key: 1.0}
        sizes = redundancy.penalty_after_shifts(experiment.objective, column, at, **strengths)
        curve = look.line(means, sizes[:-1], f"{key.upper()} penalty", color, width=3)
        marks += [
            replace(curve, on_chart=True, key=f"{key.upper()}: least where the {where} is 0"),
            replace(look.star(at[-1], sizes[-1], label="lowest penalty"), key="its pick"),
        ]
    top = look.round_up(max(float(np.max(mark.y)) for mark in marks))
    figure = look.flat(
        look.axis(f"mean of w{subscript(j)} over the classes", (-reach, reach)),
        look.axis("penalty at strength 1", (-0.06 * top, top)),
    )
    alt = "The L2 penalty is a parabola, and the L1 penalty is made of straight pieces."
    caption = (
        "Every shift has the same loss, so the penalty decides. The L2 penalty is lowest where the "
        "mean of the weights is 0. The L1 penalty is lowest where their median is 0."
    )
    title = "Which shift does regularization choose?"
    return Chart("penalties", title, alt, figure, marks, caption=caption, short=True)
