"""The runs that are kept to race against the current one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.descent.trajectory import Trajectory
from regviz.experiment.runs import LETTERS, Runs
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.scene import Control
from regviz.scenario.settings import FORMS, MAX_RACE, DescentSettings


@dataclass(frozen=True, eq=False)
class Rival:
    """A kept run. Its `path` is shifted to the current run's place in the softmax valley."""

    letter: str
    run: Trajectory
    path: Array
    style: dict[str, Any]


def rivals(runs: Runs) -> list[Rival]:
    """Each kept run, on the current data and for the current number of steps."""
    result = []
    for place, (settings, run) in zip(runs.kept, runs.race, strict=True):
        path = run.working_weights
        end = path[0] if run.status == "diverged" else path[-1]
        psi = redundancy.mean_row(end - runs.anchor) * runs.task.objective.level
        label = f"{LETTERS[place]}: {describe(settings, run)}"
        if run.status == "diverged":
            label += " (diverged)"
        style = {"color": look.RIVALS[place], "label": label}
        result.append(Rival(LETTERS[place], run, redundancy.shift(path, np.asarray(psi)), style))
    return result


def own_gradient(run: Trajectory) -> bool:
    """Whether a student's function made its steps."""
    return run._recipe is not None and run._recipe.own_gradient


def describe(settings: DescentSettings, run: Trajectory) -> str:
    """ "Momentum, rate 0.1, batch 8"."""
    parts = [settings.method.title]
    if settings.method.uses_rate:
        parts.append(f"rate {settings.lr:g}")
    if settings.batch:
        parts.append(f"batch {settings.batch}")
    return ", ".join([*parts, "your gradient"] if own_gradient(run) else parts)


def buttons(task: Task) -> list[Control]:
    """Keep the current run; remove each kept one."""
    kept = task.scenario.descent.race
    about = (
        f"Keep this run on the charts, then change a setting to race against it. Up to {MAX_RACE}."
    )
    keep = Control(
        "button", "keep", "Keep run", about, "1", disabled=sum(map(bool, kept)) == MAX_RACE
    )
    removals = []
    for place in (place for place, run in enumerate(kept) if run):
        others = FORMS["race"].write((*kept[:place], None, *kept[place + 1 :])).rstrip(";")
        label = f"Remove {LETTERS[place]}"
        removals.append(Control("button", "race", label, "Take this run off the charts.", others))
    return [keep, *removals]


def keep(runs: Runs) -> Mapping[str, Any]:
    """The action of "Keep run"."""
    now, race = runs.settings, runs.task.scenario.descent.race
    run = (now.optimizer, now.lr, now.batch, now.start if any(now.start or ()) else ())
    free = (*race, None).index(None)
    return {"race": (*race[:free], run, *race[free + 1 :])[:MAX_RACE]}
