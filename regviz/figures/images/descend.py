"""Descend on images: the templates grow out of nothing."""

from functools import partial

import numpy as np

from regviz.core.analysis import metrics
from regviz.core.arrays import Array, Indices
from regviz.core.descent.trajectory import Trajectory
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.experiment import Experiment
from regviz.experiment.runs import Runs
from regviz.figures import look, race
from regviz.figures.descend import player, rate_slider, value_readouts
from regviz.figures.images import gallery
from regviz.figures.loss_chart import loss_chart
from regviz.figures.run_notes import alert_and_notes
from regviz.figures.scene import Chart, Live, Only, Readout, Scene, joined


def scene(experiment: Experiment) -> Scene:
    """The scene of the scenario's runs."""
    return of_runs(Runs.of(experiment))


def of_runs(runs: Runs) -> Scene:
    """The templates and the worst mistakes, over the loss and the accuracy."""
    experiment, run = runs.experiment, runs.run
    path, held_out = run.working_weights, experiment.held_out
    tested, which = (held_out, "test") if held_out else (experiment.data, "training")
    losses, accuracy = experiment.cache(_tested, experiment.problem, tested, run)
    # A pixel travels as one byte, a quarter of a float.
    frames = look.keyframes(len(path), path[0].size // 4, experiment.display.step, experiment.draft)
    scale = gallery.full_shade(path[min(3, len(path) - 1) if run.status == "diverged" else -1])
    blank = Only(" Every weight is 0 now, so the images are blank.", ~path.any(axis=(1, 2)))
    readouts = value_readouts(runs, "loss")
    if held_out:
        about = "The mean loss over the test images, which are not used for training."
        readouts.append(Readout("test loss", Live(losses, 4), about, panel="loss"))
    about = f"The fraction of the {which} images whose predicted class is correct."
    percent, key = joined(Live(100 * accuracy, 1), "%"), "held-out accuracy" if held_out else ""
    readouts.append(Readout(f"{which} accuracy", percent, about, panel="templates", key=key))
    alert, notes = alert_and_notes(runs)
    return Scene(
        [
            gallery.templates(experiment, path[frames], scale, blank, frames),
            _mistakes(experiment.problem, tested, which, path, frames),
            loss_chart(runs, losses if held_out else None),
            _accuracy_chart(accuracy, which),
        ],
        summary="Softmax has one weight for each pixel and class, so the weights of a class form "
        "an image. Press Play, and watch the model learn these images.",
        alert=alert,
        controls=[rate_slider(runs), *race.buttons(experiment)],
        readouts=readouts,
        notes=[*gallery.fit_notes(experiment), *notes],
        player=player(runs),
        losses=run.losses,
        actions={"keep": partial(race.keep, experiment), "remove": race.remove},
    )


def _tested(problem: Problem, rows: Dataset, run: Trajectory) -> tuple[Array, Array]:
    objective = problem.loss_on(rows)
    return objective.loss(run.working_weights), metrics.accuracy(objective, run.working_weights)


def _mistakes(problem: Problem, rows: Dataset, which: str, path: Array, frames: Indices) -> Chart:
    objective, names = problem.loss_on(rows), [str(label) for label in problem.classes]
    found = [metrics.worst_rows(objective, weights, gallery.ACROSS) for weights in path[frames]]
    worst, chances = (np.array(each) for each in zip(*found, strict=True))
    shown = np.searchsorted(frames, np.arange(len(path)), "right") - 1  # the keyframe of each step
    own = objective.targets.argmax(axis=0)[worst][shown]
    predicted = chances.argmax(axis=1)[shown]
    sure = 100 * chances.max(axis=1)[shown]
    figure, marks = gallery.gallery(
        rows.image_shape,
        rows.X[worst] / (np.abs(rows.X).max() or 1),
        [["label ", Live(each, names=names)] for each in own.T],
        [
            [Live(k, names=names), ": ", Live(p, 0), "%"]
            for k, p in zip(predicted.T, sure.T, strict=True)
        ],
        keyframes=frames,
    )
    caption = (
        f"These {which} images have the largest loss. Under each image is the predicted class, "
        "with its probability."
    )
    alt = joined(
        "Images with their labels and predictions. The worst has label ",
        Live(own[:, 0], names=names),
        " and is predicted as ",
        Live(predicted[:, 0], names=names),
        ".",
    )
    return Chart(
        "mistakes", "The worst predictions", alt, figure, marks, caption=caption, bare=True
    )


def _accuracy_chart(accuracy: Array, which: str) -> Chart:
    place, last = np.array([np.arange(len(accuracy)), 100 * accuracy]), max(1, len(accuracy) - 1)
    marks = [
        look.shape("line", place.T, color="accent", opacity=0.25, ahead=True),
        *look.travelled(place, color="accent"),
    ]
    figure = look.flat(
        look.axis("step", (-0.02 * last, 1.03 * last)), look.axis("accuracy (%)", (0, 104))
    )
    alt = f"The accuracy goes from {accuracy[0]:.0%} to {accuracy[-1]:.0%}."
    return Chart("accuracy", f"{which.capitalize()} accuracy", alt, figure, marks, short=True)
