"""Valley: the loss has a flat floor along the shift, until a penalty makes it a bowl."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Plane, Window
from regviz.core.arrays import Array
from regviz.core.descent.optimizers import GradientDescent
from regviz.experiment import budget
from regviz.experiment.runs import descend
from regviz.experiment.task import Task
from regviz.experiment.terrain import surface
from regviz.figures import data_chart, look, penalty, surface_chart
from regviz.figures.scene import Board, Chart, Handle, Live, Mark, Player, Readout, Scene
from regviz.figures.surface_chart import lifted
from regviz.scenario.settings import DescentSettings

STEPS = 120
STARTS = np.array([[-1.1, -0.75], [-0.35, 0.8], [0.45, -0.8], [1.15, 0.7]])  # within the window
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
        marks += look.travelled(place, label=f"start {'ABCD'[i]}", **look.RUNS[i])
    heights = surface(free, plane, window)
    trough = Chart(
        "valley",
        "A bowl" if objective.l2 else "A trough with a flat floor",
        "The loss over one redundant and one real direction, with four paths of descent.",
        (surface_chart.landscape if raised else surface_chart.contours)(heights, names),
        marks,
        caption="A slice, with the other weights held at the optimum. The paths are projections.",
        handles=[] if raised else [Handle("valley", "Start A", *starts[0], anywhere=True)],
        controls=[surface_chart.dimension_switch(free)],
    )
    table = Board(
        "ends",
        "Where each start has got to",
        columns=[
            "start",
            *(f"w₁ of {look.class_name(label)}" for label in free.problem.classes),
            "loss",
        ],
        rows=[
            ["ABCD"[i], *(Live(w, 2) for w in paths[:, i, :, COLUMN].T), Live(run.losses, 4)]
            for i, run in enumerate(runs)
        ],
    )
    return Scene(
        [trough, _boundaries(free, paths), table],
        hint="Press Play: four starts end at different weights with the same predictions. Then "
        "raise the penalty.",
        controls=[penalty.slider(free)],
        readouts=[
            Readout(
                "largest gap in probability", Live(gaps), "Between any two of the four, on any row."
            )
        ],
        notes=notes + free.solution.notes,
        player=Player(steps),
        losses=runs[0].losses,
    )


def _boundaries(task: Task, paths: Array) -> Chart:
    view, step = task.viewport, task.scenario.view.step
    rows, _ = look.drawn_rows(len(task.data.y))
    marks = data_chart.points(view, rows, opacity=0.5)
    for i in range(paths.shape[1]):
        line = data_chart.moving_outline(view, paths[:, i], step, copies=paths.shape[1])
        marks.append(replace(line, color=look.RUNS[i]["color"], width=8 - 2 * i))
    alt = "The four models' predictions, which come to lie on top of each other."
    return data_chart.chart(view, "Their predictions", alt, marks)
