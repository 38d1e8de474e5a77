"""Valley: the loss has a flat floor along the shift, on which a penalty picks one point."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.descent.optimizers import GradientDescent
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment, budget
from regviz.experiment.loss_slice import surface
from regviz.experiment.runs import LETTERS, descend
from regviz.figures import data_chart, look, surface_chart
from regviz.figures.controls import control
from regviz.figures.scene import Board, Chart, Handle, Live, Mark, Player, Readout, Scene, Text
from regviz.figures.surface_chart import lifted
from regviz.scenario.settings import DescentSettings

STEPS = 120
STARTS = np.array(
    [[-1.1, -0.75], [-0.35, 0.8], [0.45, -0.8], [1.15, 0.7]]
)  # as fractions of the window
AGREED = 0.02  # predictions count as the same if no probability differs by more


def scene(experiment: Experiment) -> Scene:
    """Four starts descend on the same slice."""
    free = experiment.variant(reference=None)
    objective, best = free.objective, free.solution.weights
    # The directions and the window come from a fixed light penalty, so they hold still.
    typical = free.weights_of(free.lightly_penalized.variant(penalize_intercept=False))
    # The slope on which L2 and L1 disagree most.
    j = 1 + int(np.abs(redundancy.mean_row(typical) - redundancy.median_row(typical))[1:].argmax())
    w_j = f"w{subscript(j)}"
    found = free.has_optimum
    plane = Plane.through(best if found else typical, *redundancy.valley_directions(typical, j))
    height = max(0.5, float(plane.project(typical)[1]), found * float(plane.project(best)[1]) / 1.5)
    window = Window(0.0, 0.8 * height, 1.1 * height)
    starts = [window.x, window.y] + STARTS * window.reach
    first, notes = free.array_setting("valley", starts[0])
    starts[0] = np.clip(first, *window.ranges.T)

    steps = budget.steps(objective, STEPS, GradientDescent(), runs=len(starts))
    runs = [
        descend(
            free, DescentSettings("gd", objective.safe_rate / 2, 0, tuple(start.ravel()), steps)
        )
        for start in plane.weights(starts, objective.shape)
    ]
    paths = np.stack([run.working_weights for run in runs], axis=1)
    gaps = np.array([redundancy.largest_gap(objective, models) for models in paths])

    raised = experiment.display.surface == "3d"
    names = f"shift: every class's {w_j} together", f"spread of the classes' {w_j}"
    places = [lifted(objective, plane, path, raised) for path in paths.swapaxes(0, 1)]
    marks = []
    if found and objective.has_penalty:
        marks.append(look.star(*lifted(objective, plane, best, raised)))
    elif found:
        ends = plane.project(best) + np.outer([-1, 1], [1.5 * window.reach, 0])
        floor = lifted(objective, plane, plane.weights(ends, objective.shape), raised)
        marks.append(Mark("line", *floor, color=look.GOLD, width=4, label="all equally good"))
    for i, place in enumerate(places):
        marks += look.lettered(
            place, LETTERS[i], label=f"start {LETTERS[i]}", color=look.RUN_COLORS[i]
        )
    heights = surface(free, plane, window)
    title = f"A trough with {'a flat' if found else 'no'} floor"
    if objective.has_penalty:
        title = "A bowl with a flat bottom" if _has_flat_stretch(free) else "A bowl"
    trough = Chart(
        "valley",
        title,
        f"The {objective.name} over one redundant and one real direction, with four paths of "
        "descent.",
        surface_chart.figure(free, heights, names),
        marks,
        caption="A slice, with the other weights held at "
        f"{'the optimum' if found else 'a lightly penalised fit'}. The paths are projections.",
        handles=[Handle("valley", "Start A", *starts[0], anywhere=True)],
        controls=[control(free, "surface")],
    )
    slopes = paths[..., j]  # (steps, starts, classes)
    numbers = np.dstack([slopes, slopes.mean(axis=2), np.median(slopes, axis=2)]).round(2)
    columns = ["start", *map(str, free.problem.classes), "mean", "median", objective.name]
    cells: list[list[Text]] = [
        [LETTERS[i], *(Live(w, 2) for w in numbers[:, i].T), Live(run.losses, 4)]
        for i, run in enumerate(runs)
    ]
    table = Board("ends", f"Each start's {w_j}, by class", columns=columns, rows=cells)
    return Scene(
        [trough, _boundaries(free, paths), _penalties(free, j), table],
        fills_screen=not raised,
        summary=f"Press Play. {_outcome(free, paths[-1], gaps[-1], steps)}",
        controls=[control(free, "l2"), control(free, "l1")],
        readouts=[
            Readout(
                "largest gap in probability", Live(gaps), "Between any two of the four, on any row."
            )
        ],
        notes=notes + free.solution.notes,
        player=Player(steps),
        losses=runs[0].losses,
        models=len(runs),
    )


def _has_flat_stretch(experiment: Experiment) -> bool:
    objective = experiment.objective
    return bool(objective.l1) and not objective.l2 and objective.shape[0] % 2 == 0


def _outcome(experiment: Experiment, ends: Array, gap: float, steps: int) -> str:
    """A sentence on where the runs end, chosen from the numbers of their last step."""
    if gap > AGREED:
        goal = "" if experiment.has_optimum else ", and no optimum was found"
        return (
            f"After {steps} steps these runs are unfinished{goal}: their predictions still differ "
            f"by up to {look.number(gap, 2)}."
        )
    agreed = f"the same predictions, to within {AGREED}"
    if np.ptp(ends, axis=0).max() < 0.05:
        return f"Four starts end at nearly the same weights, and {agreed}."
    advice = "Raise the penalty to draw them together"
    if _has_flat_stretch(experiment):
        advice = "With an even number of classes, L1 leaves a flat stretch"
    return f"Four starts end at different weights with {agreed}. {advice}."


def _penalties(experiment: Experiment, j: int) -> Chart:
    """Along the floor the loss is level, so only a penalty can tell the points apart."""
    column = experiment.shown_weights[:, [j]] - experiment.shown_weights[:, j].mean()
    reach = look.round_up(1.2 * np.abs(column).max() + 0.01)
    means, marks = np.union1d(np.linspace(-reach, reach, 61), -column), []
    for key, color, pick, where in (
        ("l2", look.RUN_COLORS[1], redundancy.mean_row, "mean"),
        ("l1", look.RUN_COLORS[0], redundancy.median_row, "median"),
    ):
        at = np.r_[means, -pick(column)]
        strengths = {"l2": 0.0, "l1": 0.0, key: 1.0}
        sizes = redundancy.penalty_along_floor(experiment.objective, column, at, **strengths)
        label = f"{key.upper()}: least where the {where} is 0"
        marks += [
            look.line(means, sizes[:-1], label, color, width=3),
            look.star(at[-1], sizes[-1], label="its pick"),
        ]
    top = look.round_up(max(float(np.max(mark.y)) for mark in marks))
    figure = look.flat(
        look.axis(f"mean of the classes' w{subscript(j)}", (-reach, reach)),
        look.axis("penalty", (-0.06 * top, top)),
    )
    alt = "L2 is a parabola, and L1 a bent line. Each is least at one place on the floor."
    return Chart("penalties", "L2 or L1, along the floor", alt, figure, marks, short=True)


def _boundaries(experiment: Experiment, paths: Array) -> Chart:
    viewport, step = experiment.viewport, experiment.display.step
    marks = data_chart.points(viewport)
    for i in range(paths.shape[1]):
        line = data_chart.moving_outline(viewport, paths[:, i], step, copies=paths.shape[1])
        marks.append(replace(line, color=look.RUN_COLORS[i], width=8 - 2 * i))
    alt = "The four models' predictions, drawn over each other."
    return data_chart.chart(viewport, "Their predictions", alt, marks)
