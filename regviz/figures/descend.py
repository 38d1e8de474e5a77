"""The Descend page's scene: four panels under one playhead."""

import math

import numpy as np

from regviz.core import metrics
from regviz.core.arrays import Array
from regviz.core.descent import Trajectory
from regviz.core.families import Kind
from regviz.core.metrics import Pulls
from regviz.core.objective import Objective
from regviz.experiment import Experiment
from regviz.figures import look, surface_chart
from regviz.figures.data_chart import data_chart, rings
from regviz.figures.scene import Chart, Control, Handle, Live, Mark, Player, Readout, Scene
from regviz.figures.step_board import step_board
from regviz.forms import PAIR


def scene(experiment: Experiment) -> Scene:
    """How does gradient descent find the fit?"""
    run, problem, view = experiment.run, experiment.problem, experiment.view
    pulls, accuracy = experiment.remember(_by_step, problem.objective, run, experiment.axes[1])
    pulling = [rings(view, pulls.rows, "pull hardest")]
    step, family = experiment.scenario.view.step, problem.family
    readouts = [
        Readout("loss", Live(run.losses, 4), "The mean loss of the rows, plus any penalty.")
    ]
    if accuracy is not None:
        about = "The share of rows whose most probable class is their own."
        readouts.append(Readout("accuracy", [Live(100 * accuracy, 0), "%"], about))
    return Scene(
        [
            data_chart(view, run.working_weights, experiment.truth, step, pulling),
            _surface(experiment),
            _loss_chart(experiment),
            step_board(experiment, pulls),
        ],
        hint="Press Play. Then drag the start on the loss surface, or the learning rate. "
        f"Here each row's loss is {family.loss_formula}, where z = w·x is its score.",
        controls=[rate_slider(experiment)],
        readouts=readouts,
        notes=[*run.notes, *problem.data.notes],
        player=Player(len(run.losses) - 1),
        losses=run.losses,
        actions={
            "start_at": lambda text: {
                "start": experiment.moved(run.working_weights[0], *PAIR.read(text))
            }
        },
    )


def rate_slider(experiment: Experiment) -> Control:
    """The learning rate, over a range that takes in both safe and unsafe rates."""
    safe = min(experiment.objective.safe_rate or 1.0, 1.0)
    return Control(
        "slider",
        "lr",
        "Learning rate",
        "How far each step goes: the gradient is multiplied by this.",
        experiment.scenario.rate,
        low=max(1e-12, 10.0 ** math.floor(math.log10(safe) - 2.5)),
        high=100 if experiment.problem.classes else 10,
        log=True,
        disabled=experiment.descent.optimizer == "newton",
    )


def _by_step(objective: Objective, run: Trajectory, place: int) -> tuple[Pulls, Array | None]:
    path = run.working_weights
    pulls = metrics.hardest_pulls(objective, path, divmod(place, objective.shape[1]), run.batches)
    return pulls, None if objective.family.kind is Kind.NUMBER else metrics.accuracy(
        objective, path
    )


def _surface(experiment: Experiment) -> Chart:
    run, names = experiment.run, surface_chart.axis_names(experiment)
    surface = experiment.surface(experiment.plane, experiment.window)
    raised = experiment.scenario.view.surface == "3d"
    path = surface_chart.on_surface(experiment, run.working_weights, raised)
    marks = [
        *surface_chart.landmarks(experiment, raised),
        Mark("line", *path, color="accent", width=2.5, trail=True, label="path"),
        Mark("points", *path, color="accent", size=4.5, trail=True),
        Mark("arrow", *_arrow(experiment, raised), width=2.5, label="−gradient"),
        Mark("points", *path, color="accent", size=13, head=True),
    ]
    where = "the last step" if experiment.optimum is None else "the optimum"
    caption = surface_chart.slice_caption(experiment, experiment.anchor, where)
    caption = f"{caption} The path is a projection." if caption else "Each point is a whole model."
    start = Handle("start_at", "Start", path[0, 0], path[1, 0], anywhere=True)
    return Chart(
        "surface",
        "Loss surface",
        f"The loss over {names[0]} and {names[1]}, with the path of descent.",
        (surface_chart.landscape if raised else surface_chart.contours)(surface, names),
        marks,
        caption=caption + (" Drag to turn it." if raised else " Stronger blue is lower."),
        handles=[] if raised else [start],
        controls=[
            surface_chart.dimension_switch(experiment),
            *surface_chart.axis_menus(experiment),
        ],
    )


def _arrow(experiment: Experiment, raised: bool) -> Array:
    """Downhill from each step. It shrinks with the gradient's square root, to stay in sight."""
    run, plane = experiment.run, experiment.plane
    downhill = -plane.project(run.gradients)
    sizes = np.hypot(*downhill.T)[:, None]
    usual = sizes[: 1 if run.status == "diverged" else None].max() or 1.0
    lengths = 0.6 * experiment.window.reach * np.sqrt(np.minimum(sizes / usual, 1))
    tails = plane.project(run.working_weights)
    ends = np.stack([tails, tails + downhill / np.where(sizes > 0, sizes, 1) * lengths], axis=1)
    return surface_chart.on_surface(
        experiment, plane.weights(ends, experiment.objective.shape), raised
    )


def _loss_chart(experiment: Experiment) -> Chart:
    losses = experiment.run.losses
    steps, last = np.arange(len(losses)), max(1, len(losses) - 1)
    marks = [
        Mark("line", steps, losses, color="accent", opacity=0.25),
        Mark("line", steps, losses, color="accent", width=3, trail=True, label="loss"),
        Mark("points", steps, losses, color="accent", size=11, head=True),
    ]
    best = experiment.solution.value
    if experiment.optimum is not None:
        label = f"optimum's loss, {look.number(best, 4)}"
        marks[:0] = [
            Mark("line", [0, last], [best, best], color="muted", width=1.5),
            look.star(last, best, label=label),
        ]
    top = look.round_up(1.02 * min(losses.max(), 8 * max(losses[0], best)))
    return Chart(
        "loss",
        "Loss by step",
        f"The loss runs from {look.number(losses[0])} to {look.number(losses[-1])}.",
        look.flat(
            look.axis("step", (-0.02 * last, 1.03 * last)), look.axis("loss", (-0.04 * top, top))
        ),
        marks,
        short=True,
    )
