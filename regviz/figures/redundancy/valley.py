"""Valley: the loss has a flat floor along the shift, until a penalty makes it a bowl."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.descent.optimizers import GradientDescent
from regviz.experiment import budget
from regviz.experiment.runs import LETTERS, descend
from regviz.experiment.task import Task
from regviz.experiment.terrain import surface
from regviz.figures import data_chart, look, penalty, surface_chart
from regviz.figures.scene import Board, Chart, Handle, Live, Mark, Player, Readout, Scene
from regviz.figures.surface_chart import lifted
from regviz.scenario.settings import DescentSettings

STEPS = 120
STARTS = np.array([[-1.1, -0.75], [-0.35, 0.8], [0.45, -0.8], [1.15, 0.7]])  # within the window
AGREED = 0.02  # in probability
COLUMN = 1  # the first slope


def scene(task: Task) -> Scene:
    """Four starts descend on the same slice."""
    free = task.variant(reference=None, l1=0.0)
    objective, best = free.objective, free.solution.weights
    # The directions and the window come from a fixed light penalty, so they hold still.
    typical = free.variant(l2=0.003, penalize_intercept=False).solution.weights
    found = free.has_optimum
    plane = Plane.through(
        best if found else typical, *redundancy.valley_directions(typical, COLUMN)
    )
    height = max(0.5, float(plane.project(typical)[1]))
    if (plain := free.variant(l2=0.0)).has_optimum:
        height = max(height, float(plane.project(plain.solution.weights)[1]) / 1.5)
    window = Window(0.0, 0.8 * height, 1.1 * height)
    starts = [window.x, window.y] + STARTS * window.reach
    first, notes = free.given("valley", starts[0])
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

    raised = task.scenario.view.surface == "3d"
    names = "shift: every class's w₁ together", "spread of the classes' w₁"
    places = [lifted(objective, plane, path, raised) for path in paths.swapaxes(0, 1)]
    marks = []
    if found:
        floor = plane.project(best) + np.outer([-1, 1], [1.5 * window.reach, 0])
        floor_mark = Mark(
            "line",
            *lifted(objective, plane, plane.weights(floor, objective.shape), raised),
            color=look.GOLD,
            width=4,
            label="all equally good",
        )
        marks.append(
            look.star(*lifted(objective, plane, best, raised)) if objective.l2 else floor_mark
        )
    for i, place in enumerate(places):
        marks += look.lettered(place, LETTERS[i], label=f"start {LETTERS[i]}", color=look.RIVALS[i])
    heights = surface(free, plane, window)
    trough = Chart(
        "valley",
        "A bowl" if objective.l2 else f"A trough with {'a flat' if found else 'no'} floor",
        f"The {objective.name} over one redundant and one real direction, with four paths of "
        "descent.",
        surface_chart.figure(free, heights, names),
        marks,
        caption="A slice, with the other weights held at "
        f"{'the optimum' if found else 'a lightly penalised fit'}. The paths are projections.",
        handles=[Handle("valley", "Start A", *starts[0], anywhere=True)],
        controls=[surface_chart.dimension_switch(free)],
    )
    table = Board(
        "ends",
        "Where each start has got to",
        columns=[
            "start",
            *(f"w₁ of {look.class_name(label)}" for label in free.problem.classes),
            objective.name,
        ],
        rows=[
            [LETTERS[i], *(Live(w, 2) for w in paths[:, i, :, COLUMN].T), Live(run.losses, 4)]
            for i, run in enumerate(runs)
        ],
    )
    return Scene(
        [trough, _boundaries(free, paths), table],
        hint=f"Press Play. {_outcome(free, paths[-1], gaps[-1], steps)}",
        controls=[penalty.slider(free)],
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


def _outcome(task: Task, ends: Array, gap: float, steps: int) -> str:
    """Where the runs get to, in words that their last step bears out."""
    if gap > AGREED:
        goal = "" if task.has_optimum else ", and no optimum was found"
        return (
            f"After {steps} steps these runs are unfinished{goal}: their predictions still differ "
            f"by up to {look.number(gap, 2)}."
        )
    agreed = f"the same predictions, to within {AGREED}"
    if np.ptp(ends, axis=0).max() < 0.05:
        return f"Four starts end at nearly the same weights, and {agreed}."
    penalised = (
        "The penalty is still drawing them together"
        if task.objective.l2
        else "Then raise the penalty"
    )
    return f"Four starts end at different weights with {agreed}. {penalised}."


def _boundaries(task: Task, paths: Array) -> Chart:
    view, step = task.viewport, task.scenario.view.step
    rows, _ = look.drawn_rows(len(task.data.y))
    marks = data_chart.points(view, rows)
    for i in range(paths.shape[1]):
        line = data_chart.moving_outline(view, paths[:, i], step, copies=paths.shape[1])
        marks.append(replace(line, color=look.RIVALS[i], width=8 - 2 * i))
    alt = "The four models' predictions, drawn over each other."
    return data_chart.chart(view, "Their predictions", alt, marks)
