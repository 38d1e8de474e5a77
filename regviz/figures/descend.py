"""The Descend page's scene: four panels under one playhead."""

import math
from functools import partial

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature, metrics
from regviz.core.analysis.metrics import Pulls
from regviz.core.arrays import Array
from regviz.core.descent.endings import round_down
from regviz.core.descent.trajectory import Trajectory
from regviz.core.problem.objective import Objective
from regviz.core.solve.solvers import Solution
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import LossSlice, surface
from regviz.experiment.runs import Runs
from regviz.figures import look, race, surface_chart
from regviz.figures.controls import control
from regviz.figures.data_chart import data_chart, held_out, pinned
from regviz.figures.loss_chart import loss_chart
from regviz.figures.race import own_gradient
from regviz.figures.scene import Chart, Control, Handle, Live, Mark, Player, Readout, Scene
from regviz.figures.step_board import step_board
from regviz.scenario.forms import PAIR


def scene(experiment: Experiment) -> Scene:
    """The scene of the scenario's runs."""
    return of_runs(Runs.of(experiment))


def of_runs(runs: Runs) -> Scene:
    """The data, the surface, the loss by step, and the step in numbers."""
    experiment = runs.experiment
    loss_slice, run, problem = LossSlice.of(runs), runs.run, experiment.problem
    viewport = experiment.viewport
    pulls = experiment.cache(_pulls, problem.objective, run, loss_slice.axes.up)
    extra = [pinned(viewport, pulls.rows, "pull hardest"), *held_out(experiment)]
    path, test_losses, readouts = run.working_weights, None, value_readouts(runs)
    if experiment.held_out is not None:
        test_losses = problem.loss_on(experiment.held_out).loss(path)
        about = "The mean loss of the held-out rows, which descent never sees."
        readouts.append(Readout("test loss", Live(test_losses, 4), about))
    if problem.classes:
        accuracy = experiment.cache(_accuracy, problem.objective, run)
        about = "The fraction of rows whose most probable class is their own."
        readouts.append(Readout("accuracy", [Live(100 * accuracy, 0), "%"], about))
    ending = [note for note in run.notes if note not in experiment.solution.notes]
    # If no optimum exists, that note comes first, and a note on the rate is no alert.
    alarming = experiment.has_optimum or run.status == "diverged"
    lever = ", or the learning rate" if runs.settings.method.uses_rate else ""
    display, last = experiment.display, max(len(each.losses) for each in runs.every) - 1
    data = data_chart(viewport, path, experiment.true_model, display.step, extra, experiment.draft)
    board = step_board(runs, loss_slice.axes, pulls)
    return Scene(
        [data, _surface(loss_slice), loss_chart(runs, test_losses), board],
        fills_screen=not runs.kept and display.surface != "3d",  # those need a large surface
        summary=f"Press Play. Then move the start{lever}.",
        alert=" ".join(ending) if alarming else "",
        controls=[rate_slider(runs), *race.buttons(experiment)],
        readouts=[*readouts, *_curvature_readouts(runs)],
        notes=[
            *experiment.solution.notes,
            *([] if alarming else ending),
            *([] if ending else _unfinished(loss_slice)),
            *runs.notes,
            *loss_slice.notes,
            *problem.data.notes,
        ],
        player=Player(last),
        losses=run.losses,
        actions={
            "start_at": lambda _, text: {"start": loss_slice.moved(path[0], *PAIR.read(text))},
            "keep": partial(race.keep, experiment),
            "remove": race.remove,
        },
    )


def _unfinished(loss_slice: LossSlice) -> list[str]:
    """A note, if the run ends visibly far from the optimum. Lessons have their own words for it."""
    runs, experiment = loss_slice.runs, loss_slice.runs.experiment
    run, settings = runs.run, runs.settings
    if run.status != "step_limit" or runs.optimum is None or experiment.display.lesson:
        return []
    short = np.hypot(*loss_slice.plane.project(run.working_weights[-1] - runs.optimum))
    gaps = run.losses - experiment.solution.value
    if short < 0.05 * loss_slice.window.reach and gaps[-1] < 0.01 * gaps[0]:
        return []
    *_, earlier, later = (part.mean() for part in np.array_split(np.repeat(gaps, 4), 4))
    cure = "More steps would help"
    if settings.batch and later > 0.8 * earlier and later < 0.1 * gaps[0]:
        cure = "Its batches keep it jittering: a larger batch or a lower rate would help"
    elif settings.method.descends and (settings.lr or 0) < 0.5 * experiment.objective.safe_rate:
        cure = "A higher learning rate or more steps would help"
    elif settings.method.descends and not experiment.scenario.standardize:
        cure = "More steps or standardizing would help"
    return [
        f"The run stops short of the star, with its {experiment.objective.name} "
        f"{look.significant(gaps[-1], 2)} above the least. {cure}."
    ]


def value_readouts(runs: Runs) -> list[Readout]:
    """A readout of each run's loss or objective."""
    objective, run = runs.experiment.objective, runs.run
    losses = objective.loss(run.working_weights) if objective.has_penalty else run.losses
    readouts = [Readout("loss", Live(losses, 4), "The mean over the rows, without any penalty.")]
    if objective.has_penalty:
        readouts.append(Readout("objective", Live(run.losses, 4), "The loss plus the penalty."))
    return readouts + [
        Readout(f"{objective.name} of {each.letter}", Live(each.run.losses, 4), each.style["label"])
        for each in race.kept_runs(runs)
    ]


def rate_slider(runs: Runs) -> Control:
    """The learning rate's slider, whose range holds both safe and unsafe rates."""
    experiment = runs.experiment
    safe = min(experiment.objective.safe_rate or 1.0, 1.0)
    low = 10.0 ** math.floor(math.log10(safe) - 2.5)
    high = 100 if experiment.problem.classes else 10
    unused = not runs.settings.method.uses_rate
    return control(experiment, "lr", low=max(1e-12, low), high=high, disabled=unused)


def _pulls(objective: Objective, run: Trajectory, place: int) -> Pulls:
    weight = divmod(place, objective.shape[1])
    return metrics.hardest_pulls(objective, run.working_weights, weight, run.batches)


def _accuracy(objective: Objective, run: Trajectory) -> Array:
    return metrics.accuracy(objective, run.working_weights)


def _curvature_readouts(runs: Runs) -> list[Readout]:
    """Readouts of the safe rate and the condition number, where they apply."""
    experiment, settings, facts = runs.experiment, runs.settings, []
    objective = experiment.objective
    if not objective.safe_rate or not objective.family.smooth or own_gradient(runs.run):
        return []
    if settings.method.descends and not settings.batch:
        about = f"Below this rate, no step raises the {objective.name}: {formulas.SAFE_RATE}."
        facts.append(Readout("safe rate", f"< {round_down(objective.safe_rate):.3g}", about))
    data = experiment.scenario.data
    skewed = data.source == "simulated" and (data.stretch != 1 or data.correlation)
    if experiment.has_optimum and skewed:
        about = (
            "Steepest over gentlest curvature at the optimum. The larger, the slower descent is."
        )
        condition = experiment.cache(_condition, experiment.objective, experiment.solution)
        facts.append(Readout("condition number", look.number(condition, 1), about))
    return facts


def _condition(objective: Objective, solution: Solution) -> float:
    return curvature.condition(objective, solution.weights)


def _surface(loss_slice: LossSlice) -> Chart:
    runs, experiment, axes = loss_slice.runs, loss_slice.runs.experiment, loss_slice.axes
    run, names = runs.run, surface_chart.axis_names(experiment, axes)
    if loss_slice.follows_separation:
        names = "weights, along the way out", "across it"
    heights = surface(experiment, loss_slice.plane, loss_slice.window)
    raised = experiment.display.surface == "3d"
    marks = surface_chart.landmarks(loss_slice, raised)
    for kept in race.kept_runs(runs):
        place = surface_chart.on_surface(loss_slice, kept.path, raised)
        marks += look.lettered(place, kept.letter, **kept.style)
    path = surface_chart.on_surface(loss_slice, run.working_weights, raised)
    marks += [
        Mark("points", *path, color="accent", size=4.5, trail=True),
        Mark("arrow", *_arrow(loss_slice, raised), width=2.5, label="−gradient"),
        *look.travelled(path, color="accent", label="this run"),
        Mark("text", *path[:, :1], text="start", color="accent"),
    ]
    where = "the optimum"
    if runs.optimum is None:
        where = "the start" if run.status == "diverged" else "the last step"
    caption = surface_chart.slice_caption(experiment, axes, runs.end_weights, where)
    caption = f"{caption} The path is a projection." if caption else "Each point is a whole model."
    if loss_slice.follows_separation:
        caption = "A slice along which the loss falls for ever. The path is a projection."
    start = Handle("start_at", "Start", path[0, 0], path[1, 0], anywhere=True)
    return Chart(
        "surface",
        "Objective: loss + penalty" if experiment.objective.has_penalty else "Loss surface",
        f"The {experiment.objective.name} over {names[0]} and {names[1]}, with the path.",
        surface_chart.figure(experiment, heights, names),
        marks,
        caption=caption + (" Drag to turn it." if raised else " Brighter is lower."),
        handles=[start],
        controls=[control(experiment, "surface"), *surface_chart.axis_menus(experiment, axes)],
    )


def _arrow(loss_slice: LossSlice, raised: bool) -> Array:
    """The ends of the −gradient arrow at each step. Its length goes with √|gradient|."""
    run, plane = loss_slice.runs.run, loss_slice.plane
    downhill = -plane.project(run.gradients)
    sizes = np.hypot(*downhill.T)[:, None]
    usual = sizes[: 1 if run.status == "diverged" else None].max() or 1.0
    lengths = 0.6 * loss_slice.window.reach * np.sqrt(np.minimum(sizes / usual, 1))
    tails = plane.project(run.working_weights)
    ends = np.stack([tails, tails + downhill / np.where(sizes > 0, sizes, 1) * lengths], axis=1)
    return surface_chart.on_surface(
        loss_slice, plane.weights(ends, loss_slice.runs.experiment.objective.shape), raised
    )
