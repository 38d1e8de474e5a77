"""The runs that are kept to race against the current one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.descent.trajectory import Trajectory
from regviz.experiment import Experiment
from regviz.experiment.runs import LETTERS, Runs, usable
from regviz.figures import look
from regviz.figures.controls import button
from regviz.figures.scene import Control
from regviz.scenario import Scenario
from regviz.scenario.settings import MAX_RACE, DescentSettings


@dataclass(frozen=True, eq=False)
class KeptRun:
    """A kept run. Its `path` is shifted to the current run's place in the softmax valley."""

    letter: str
    run: Trajectory
    path: Array
    style: dict[str, Any]


def kept_runs(runs: Runs) -> list[KeptRun]:
    """Each kept run, on the current data and for the current number of steps."""
    result = []
    for place, (settings, run) in runs.kept.items():
        path = run.working_weights
        end = path[0] if run.status == "diverged" else path[-1]
        psi = redundancy.mean_row(end - runs.end_weights) * runs.experiment.objective.level
        label = f"{LETTERS[place]}: {describe(settings, run)}"
        if run.status == "diverged":
            label += " (diverged)"
        style = {"color": look.RUN_COLORS[place], "label": label}
        result.append(KeptRun(LETTERS[place], run, redundancy.shift(path, np.asarray(psi)), style))
    return result


def own_gradient(run: Trajectory) -> bool:
    """Whether a student's function made its steps."""
    return run._recipe is not None and run._recipe.own_gradient


def describe(settings: DescentSettings, run: Trajectory) -> str:
    """ "Momentum, η = 0.1, batch 8"."""
    parts = [settings.method.title]
    if settings.method.uses_rate:
        parts.append(f"η = {settings.lr:g}")
    if settings.batch:
        parts.append(f"batch {settings.batch}")
    return ", ".join([*parts, "your gradient"] if own_gradient(run) else parts)


def buttons(experiment: Experiment) -> list[Control]:
    """Keep the current run; remove each kept one."""
    kept = experiment.scenario.descent.race
    about = (
        "Keep this run on the charts. Then change the learning rate, the start or the optimizer, "
        f"and compare the runs. You can keep {MAX_RACE} runs."
    )
    keep = button("keep", "Keep to compare", about, disabled=sum(map(bool, kept)) == MAX_RACE)
    # A removed run's button stays, or the next one would slide under a second click.
    removals = [
        button("remove", f"Remove {letter}", "Take this run off the charts.", letter, not run)
        for letter, run in zip(LETTERS, kept, strict=False)
    ]
    return [keep, *removals]


def keep(experiment: Experiment, now: Scenario, _: str) -> Mapping[str, Any]:
    """The action of "Keep to compare". A run that is kept already is not kept again."""
    used, race = usable(replace(experiment, scenario=now), now.descent)[0], now.descent.race
    run = (used.optimizer, used.lr, used.batch, used.start if any(used.start or ()) else ())
    free = (*race, None).index(None)
    return {} if run in race else {"race": (*race[:free], run, *race[free + 1 :])[:MAX_RACE]}


def remove(now: Scenario, letter: str) -> Mapping[str, Any]:
    """The action of "Remove". The other runs keep their places, and so their letters."""
    race = [
        None if own == letter else run for own, run in zip(LETTERS, now.descent.race, strict=False)
    ]
    while race and race[-1] is None:
        race.pop()
    return {"race": tuple(race)}
