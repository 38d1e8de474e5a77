"""The Gradient descent page's scene: four panels under one playhead."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature, metrics
from regviz.core.analysis.metrics import Pulls
from regviz.core.arrays import Array
from regviz.core.descent.endings import round_down
from regviz.core.descent.trajectory import Trajectory
from regviz.core.problem.objective import Objective
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import LossSlice
from regviz.experiment.runs import Runs
from regviz.figures import look, race
from regviz.figures.assumptions import noise_and_loss
from regviz.figures.controls import control
from regviz.figures.data_chart import data_chart, held_out, outline, pinned, true_outline
from regviz.figures.loss_chart import loss_chart
from regviz.figures.path_chart import path_chart
from regviz.figures.race import own_gradient
from regviz.figures.run_notes import alert_and_notes
from regviz.figures.scene import Chart, Control, Live, Player, Readout, Scene
from regviz.figures.step_board import step_board, update_rule
from regviz.scenario.forms import PAIR

SECONDS = 8  # that Play takes for a run of many steps
SLOWEST_STEP = 0.5  # seconds


def scene(experiment: Experiment) -> Scene:
    """The scene of the scenario's runs."""
    return of_runs(Runs.of(experiment))


def of_runs(runs: Runs) -> Scene:
    """The data and the surface, then the loss curve and the step in numbers."""
    experiment = runs.experiment
    loss_slice, run, problem = LossSlice.of(runs), runs.run, experiment.problem
    pulls = experiment.cache(_pulls, problem.objective, run, loss_slice.axes.up)
    path, test_losses, readouts = run.working_weights, None, value_readouts(runs, "surface")
    if experiment.held_out is not None:
        test_losses = problem.loss_on(experiment.held_out).loss(path)
        about = "The mean loss on the test data, which gradient descent never sees."
        readouts.append(Readout("test loss", Live(test_losses, 4), about, panel="loss"))
    if problem.classes:
        accuracy = Live(100 * experiment.cache(_accuracy, problem.objective, run), 0)
        about = "The fraction of the training data whose class the model predicts correctly."
        readouts.append(Readout("accuracy", [accuracy, "%"], about, panel="data"))
    data, losses = _data(runs, pulls), loss_chart(runs, test_losses)
    # To compare runs, one needs their loss curves more than the data.
    first, later = (losses, data) if runs.kept else (data, losses)
    alert, notes = alert_and_notes(runs)
    return Scene(
        [first, path_chart(loss_slice), later, step_board(runs, loss_slice.axes, pulls)],
        summary=noise_and_loss(experiment.scenario),
        alert=alert,
        formula=update_rule(runs),
        controls=[rate_slider(runs), *race.buttons(experiment)],
        readouts=[*readouts, *_curvature_readouts(runs)],
        notes=[*experiment.solution.notes, *notes, *loss_slice.notes, *problem.data.notes],
        player=player(runs),
        losses=run.losses,
        actions={
            "start_at": lambda _, text: {"start": loss_slice.moved(path[0], *PAIR.read(text))},
            "keep": partial(race.keep, experiment),
            "remove": race.remove,
        },
    )


def _data(runs: Runs, pulls: Pulls) -> Chart:
    experiment, path = runs.experiment, runs.run.working_weights
    viewport, truth = experiment.viewport, true_outline(experiment)
    extra = held_out(experiment)
    if "numbers" in (experiment.display.focus or "").split(","):  # the table that lists them
        extra.append(replace(pinned(viewport, pulls.rows, "largest gradients"), key="pull hardest"))
    if not truth and runs.optimum is not None and viewport.shows_regions:
        # Weights of zero have no boundary, so step 0 would show none at all.
        label = "decision boundary at the minimum"
        extra += outline(viewport, runs.optimum, label=label, width=1.5, on_chart=True, ahead=True)
    return data_chart(viewport, path, truth, experiment.display.step, extra, experiment.draft)


def player(runs: Runs) -> Player:
    """A player that spends its time on the steps in which the weights move most."""
    last = max(len(each.losses) for each in runs.every) - 1
    change = np.zeros(last)
    for run in runs.every:
        moves = np.abs(run.moves[:-1]).max(axis=(1, 2))
        # The last steps of a diverging run are the longest, but they are off the chart.
        moves = np.minimum(moves, moves[:10].max(initial=0))
        change[: len(moves)] += moves / (moves.sum() or 1.0)
    shares = 0.85 * change / (change.sum() or 1.0) + 0.15 / max(last, 1)
    return Player(last, speed=1, pace=np.minimum(SECONDS * shares, SLOWEST_STEP))


def value_readouts(runs: Runs, panel: str = "") -> list[Readout]:
    """A readout of each run's loss or objective. The one that descent lowers is beside `panel`."""
    objective, run = runs.experiment.objective, runs.run
    about = "The mean loss of the data points, without any regularization penalty."
    readouts = [Readout("loss", Live(run.losses, 4), about, panel=panel)]
    if objective.has_penalty:
        readouts = [
            Readout("loss", Live(objective.loss(run.working_weights), 4), about),
            Readout("objective", Live(run.losses, 4), "The loss plus the penalty.", panel=panel),
        ]
    return readouts + [
        Readout(f"{objective.name} of {each.letter}", Live(each.run.losses, 4), each.style["label"])
        for each in race.kept_runs(runs)
    ]


def rate_slider(runs: Runs) -> Control:
    """The learning rate's slider, whose range holds rates that converge and rates that do not."""
    experiment, settings = runs.experiment, runs.settings
    low = max(1e-12, 10.0 ** math.floor(math.log10(min(runs.rate_limit or 1.0, 1.0)) - 2.5))
    high, unused = 100 if experiment.problem.classes else 10, not settings.method.uses_rate
    return control(experiment, "lr", value=settings.lr, low=low, high=high, disabled=unused)


def _pulls(objective: Objective, run: Trajectory, place: int) -> Pulls:
    weight = divmod(place, objective.shape[1])
    return metrics.hardest_pulls(objective, run.working_weights, weight, run.batches)


def _accuracy(objective: Objective, run: Trajectory) -> Array:
    return metrics.accuracy(objective, run.working_weights)


def _curvature_readouts(runs: Runs) -> list[Readout]:
    """Readouts of the learning rates that converge and the condition number, where they apply."""
    experiment, settings, facts = runs.experiment, runs.settings, []
    objective = experiment.objective
    if not objective.safe_rate or not objective.family.smooth or own_gradient(runs.run):
        return []
    if settings.method.descends and not settings.batch:
        about = (
            f"With a learning rate below this, no step raises the {objective.name}. The limit is "
            f"{formulas.SAFE_RATE}, where λmax is the largest curvature that it has anywhere."
        )
        label = "converges for η" if experiment.has_optimum else "always descends for η"
        limit = f"< {round_down(objective.safe_rate):.3g}"
        facts.append(Readout(label, limit, about, key="safe rate"))
    data = experiment.scenario.data
    skewed = data.source == "simulated" and (data.stretch != 1 or data.correlation)
    if experiment.has_optimum and skewed:
        about = (
            "The largest curvature at the minimum, divided by the smallest. The larger this "
            "number is, the slower gradient descent is."
        )
        condition = curvature.condition(objective, experiment.solution.weights)
        facts.append(Readout("condition number", look.number(condition, 1), about))
    return facts
