"""The Descend page's scene: four panels under one playhead."""

import math

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature, metrics
from regviz.core.analysis.metrics import Pulls
from regviz.core.arrays import Array
from regviz.core.descent.endings import round_down
from regviz.core.descent.trajectory import Trajectory
from regviz.core.problem.objective import Objective
from regviz.core.solve.solvers import Solution
from regviz.experiment.runs import Runs
from regviz.experiment.task import Task
from regviz.experiment.terrain import Terrain, surface
from regviz.figures import look, race, surface_chart
from regviz.figures.data_chart import data_chart, held_out, pinned
from regviz.figures.loss_chart import loss_chart
from regviz.figures.race import own_gradient
from regviz.figures.scene import Chart, Control, Handle, Live, Mark, Player, Readout, Scene
from regviz.figures.step_board import step_board
from regviz.scenario.forms import PAIR


def scene(task: Task) -> Scene:
    """How does gradient descent find the fit?"""
    return of_runs(Runs.of(task))


def of_runs(runs: Runs) -> Scene:
    """The data, the surface, the loss by step, and the step in numbers."""
    task = runs.task
    terrain, run, problem, view = Terrain.of(runs), runs.run, task.problem, task.viewport
    pulls = task.remember(_pulls, problem.objective, run, terrain.axes.up)
    extra, path, test_losses = [pinned(view, pulls.rows, "pull hardest")], run.working_weights, None
    readouts = _values(runs)
    if task.held_out is not None:
        test_losses = problem.loss_on(task.held_out).loss(path)
        readouts.append(
            Readout(
                "test loss",
                Live(test_losses, 4),
                "The mean loss of the held-out rows, which descent never sees.",
            )
        )
        extra += held_out(view, task.held_out)
    if problem.classes:
        accuracy = task.remember(_accuracy, problem.objective, run)
        about = "The share of rows whose most probable class is their own."
        readouts.append(Readout("accuracy", [Live(100 * accuracy, 0), "%"], about))
    ending = [note for note in run.notes if note not in task.solution.notes]
    # Where no optimum exists, that is the first thing to say, and the rate a lesser one.
    alarming = task.has_optimum or run.status == "diverged"
    lever = ", or the learning rate" if runs.settings.method.uses_rate else ""
    return Scene(
        [
            data_chart(
                view, path, task.true_model, task.scenario.view.step, extra, bool(task.sweep)
            ),
            _surface(terrain),
            loss_chart(runs, test_losses),
            step_board(runs, terrain.axes, pulls),
        ],
        whole=not runs.kept and task.scenario.view.surface != "3d",  # those need a large surface
        hint=f"Press Play. Then move the start{lever}.",
        alert=" ".join(ending) if alarming else "",
        controls=[_rate_slider(runs), *race.buttons(task)],
        readouts=[*readouts, *_steepness(runs)],
        notes=[
            *task.solution.notes,
            *([] if alarming else ending),
            *([] if ending else _unfinished(terrain)),
            *runs.notes,
            *terrain.notes,
            *problem.data.notes,
        ],
        player=Player(
            max(len(each.losses) for each in [run, *(kept for _, kept in runs.race)]) - 1
        ),
        losses=run.losses,
        actions={
            "start_at": lambda text: {"start": terrain.moved(path[0], *PAIR.read(text))},
            "keep": lambda _: race.keep(runs),
        },
    )


def _unfinished(terrain: Terrain) -> list[str]:
    """For a run that visibly stops short of the star. A lesson says this in its own words."""
    runs, task = terrain.runs, terrain.runs.task
    run, settings = runs.run, runs.settings
    if run.status != "step_limit" or runs.optimum is None or task.scenario.view.lesson:
        return []
    short = np.hypot(*terrain.plane.project(run.working_weights[-1] - runs.optimum))
    gaps = run.losses - task.solution.value
    if short < 0.05 * terrain.window.reach and gaps[-1] < 0.01 * gaps[0]:
        return []
    *_, earlier, later = (part.mean() for part in np.array_split(np.repeat(gaps, 4), 4))
    cure = "More steps would help"
    if settings.batch and later > 0.8 * earlier and later < 0.1 * gaps[0]:
        cure = "Its batches keep it jittering: a larger batch or a lower rate would help"
    elif settings.method.descends and settings.lr and settings.lr < 0.5 * task.objective.safe_rate:
        cure = "A higher learning rate or more steps would help"
    elif settings.method.descends:
        cure = f"More steps{'' if task.scenario.standardize else ' or standardizing'} would help"
    return [
        f"The run stops short of the star, with its {task.objective.name} "
        f"{look.significant(gaps[-1], 2)} above the least. {cure}."
    ]


def _values(runs: Runs) -> list[Readout]:
    """How good each run is at each step."""
    objective, run = runs.task.objective, runs.run
    losses = objective.loss(run.working_weights) if objective.has_penalty else run.losses
    readouts = [Readout("loss", Live(losses, 4), "The mean over the rows, without any penalty.")]
    if objective.has_penalty:
        readouts.append(Readout("objective", Live(run.losses, 4), "The loss plus the penalty."))
    return readouts + [
        Readout(f"{objective.name} of {each.letter}", Live(each.run.losses, 4), each.style["label"])
        for each in race.rivals(runs)
    ]


def _rate_slider(runs: Runs) -> Control:
    """Its range takes in both safe and unsafe rates."""
    task = runs.task
    safe = min(task.objective.safe_rate or 1.0, 1.0)
    return Control(
        "slider",
        "lr",
        "Learning rate",
        "How far each step goes: the gradient is multiplied by this. Newton has no use for it.",
        task.scenario.rate,
        low=max(1e-12, 10.0 ** math.floor(math.log10(safe) - 2.5)),
        high=100 if task.problem.classes else 10,
        log=True,
        disabled=not runs.settings.method.uses_rate,
    )


def _pulls(objective: Objective, run: Trajectory, place: int) -> Pulls:
    weight = divmod(place, objective.shape[1])
    return metrics.hardest_pulls(objective, run.working_weights, weight, run.batches)


def _accuracy(objective: Objective, run: Trajectory) -> Array:
    return metrics.accuracy(objective, run.working_weights)


def _steepness(runs: Runs) -> list[Readout]:
    """What the surface's shape means for this run."""
    task, settings, facts = runs.task, runs.settings, []
    if not task.objective.safe_rate or not task.problem.family.smooth or own_gradient(runs.run):
        return []
    if settings.method.descends and not settings.batch:
        about = f"Below this rate, no step raises the {task.objective.name}: {formulas.SAFE_RATE}."
        facts.append(Readout("safe rate", f"< {round_down(task.objective.safe_rate):.3g}", about))
    data = task.scenario.data
    if task.has_optimum and data.source == "simulated" and (data.stretch != 1 or data.correlation):
        about = (
            "Steepest over gentlest curvature at the optimum. The larger, the slower the descent."
        )
        condition = task.remember(_condition, task.objective, task.solution)
        facts.append(Readout("condition number", look.number(condition, 1), about))
    return facts


def _condition(objective: Objective, solution: Solution) -> float:
    return curvature.condition(objective, solution.weights)


def _surface(terrain: Terrain) -> Chart:
    runs, task, axes = terrain.runs, terrain.runs.task, terrain.axes
    run, names = runs.run, surface_chart.axis_names(task, axes)
    if terrain.escapes:
        names = "weights, along the way out", "across it"
    heights = surface(task, terrain.plane, terrain.window)
    raised = task.scenario.view.surface == "3d"
    marks = surface_chart.landmarks(terrain, raised)
    for rival in race.rivals(runs):
        place = surface_chart.on_surface(terrain, rival.path, raised)
        marks += look.lettered(place, rival.letter, **rival.style)
    path = surface_chart.on_surface(terrain, run.working_weights, raised)
    marks += [
        Mark("points", *path, color="accent", size=4.5, trail=True),
        Mark("arrow", *_arrow(terrain, raised), width=2.5, label="−gradient"),
        *look.travelled(path, color="accent", label="this run"),
        Mark("text", *path[:, :1], text="start", color="accent"),
    ]
    where = "the optimum"
    if runs.optimum is None:
        where = "the start" if run.status == "diverged" else "the last step"
    caption = surface_chart.slice_caption(task, axes, runs.anchor, where)
    caption = f"{caption} The path is a projection." if caption else "Each point is a whole model."
    if terrain.escapes:
        caption = "A slice along which the loss falls for ever. The path is a projection."
    start = Handle("start_at", "Start", path[0, 0], path[1, 0], anywhere=True)
    return Chart(
        "surface",
        "Objective: loss + penalty" if task.objective.has_penalty else "Loss surface",
        f"The {task.objective.name} over {names[0]} and {names[1]}, with the path of descent.",
        surface_chart.figure(task, heights, names),
        marks,
        caption=caption + (" Drag to turn it." if raised else " Brighter is lower."),
        handles=[start],
        controls=[
            surface_chart.dimension_switch(task),
            *surface_chart.axis_menus(task, axes),
        ],
    )


def _arrow(terrain: Terrain, raised: bool) -> Array:
    """Downhill from each step. It shrinks with the gradient's square root, to stay in sight."""
    run, plane = terrain.runs.run, terrain.plane
    downhill = -plane.project(run.gradients)
    sizes = np.hypot(*downhill.T)[:, None]
    usual = sizes[: 1 if run.status == "diverged" else None].max() or 1.0
    lengths = 0.6 * terrain.window.reach * np.sqrt(np.minimum(sizes / usual, 1))
    tails = plane.project(run.working_weights)
    ends = np.stack([tails, tails + downhill / np.where(sizes > 0, sizes, 1) * lengths], axis=1)
    return surface_chart.on_surface(
        terrain, plane.weights(ends, terrain.runs.task.objective.shape), raised
    )
