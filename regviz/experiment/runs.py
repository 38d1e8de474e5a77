"""The runs of an experiment: the current descent, and those kept to race against it."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.descent import loop
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.descent.trajectory import Trajectory
from regviz.core.lazy import lazy
from regviz.core.problem import Problem
from regviz.core.solve.solvers import Solution
from regviz.experiment import budget
from regviz.experiment.task import Task
from regviz.scenario.settings import DescentSettings

LETTERS = "ABCD"
INSTEAD = " Plain gradient descent is shown instead."


@dataclass(frozen=True, eq=False)
class Runs:
    """The settings are those that are really used, and `notes` says where they were changed."""

    task: Task
    settings: DescentSettings
    kept: dict[int, DescentSettings]  # by their places in the link
    notes: list[str]

    @classmethod
    def of(cls, task: Task) -> "Runs":
        """Settle the settings. Each descent waits until it is asked for."""
        asked = task.scenario.descent
        settings, notes = usable(task, asked)
        kept = {}
        for place, entry in enumerate(asked.race):
            if entry is None:
                continue
            optimizer, lr, batch, start = entry
            rival, cuts = usable(
                task, DescentSettings(optimizer, lr, batch, start or None, asked.steps)
            )
            if rival.optimizer == optimizer:
                kept[place] = rival
                notes += cuts
            else:  # in its place there would be one more run of plain descent
                cause = cuts[0].removesuffix(INSTEAD)
                notes.append(f"Kept run {LETTERS[place]} is hidden for now. {cause}")
        return cls(task, settings, kept, notes)

    @lazy
    def run(self) -> Trajectory:
        """The descent."""
        return descend(self.task, self.settings)

    @lazy
    def race(self) -> list[tuple[DescentSettings, Trajectory]]:
        """The runs that are kept beside it."""
        return [(settings, descend(self.task, settings)) for settings in self.kept.values()]

    @lazy
    def anchor(self) -> Array:
        """The optimum that the run is heading for or, with none, where the run stopped."""
        task, path = self.task, self.run.working_weights
        last = path[0] if self.run.status == "diverged" else path[-1]
        if not task.has_optimum:
            return np.asarray(last)
        # Rounded, so that rounding along the run does not make a new surface.
        like = np.round(redundancy.mean_row(last), 9)[None]
        return redundancy.nearest_optimum(task.objective, task.solution.weights, like)

    @property
    def optimum(self) -> Array | None:
        """The star."""
        return self.anchor if self.task.has_optimum else None

    @lazy
    def truth(self) -> Array | None:
        """The true model, if known, at the run's place in the softmax valley."""
        if self.task.data.true_weights is None:
            return None
        return redundancy.align(self.task.objective, self.task.learnable, self.anchor)


def usable(task: Task, asked: DescentSettings) -> tuple[DescentSettings, list[str]]:
    """Settle the defaults, and set aside what does not suit this problem, with a note."""
    optimizer, objective, notes = asked.optimizer, task.objective, []
    batch = asked.batch if asked.batch < len(objective.X) else 0
    try:
        asked.method.check(objective, stochastic=batch > 0)
    except InputError as error:
        notes.append(f"{error}{INSTEAD}")
        optimizer = "gd"
    runs = 1 + sum(map(bool, task.scenario.descent.race))
    steps = budget.steps(objective, asked.steps, OPTIMIZERS[optimizer], runs)
    if steps < asked.steps:
        notes.append(
            f"To keep the server quick, the run is cut from {asked.steps:,} to {steps:,} steps."
        )
    start, misfit = task.weights("start", asked.start, np.zeros(objective.shape))
    rate = asked.lr or task.scenario.rate
    return DescentSettings(optimizer, rate, batch, tuple(start.ravel()), steps), notes + misfit


def descend(task: Task, settings: DescentSettings) -> Trajectory:
    """Any descent on this problem. The settings must be `usable`."""
    rates, seed = tuple(dict.fromkeys(each.rate for each in task.sweep)), task.scenario.data.seed
    if settings.lr not in rates or settings.optimizer != task.scenario.descent.optimizer:
        rates = (settings.lr or 0,)
    runs = task.remember(
        _runs, task.problem, task.solution, replace(settings, lr=None), rates, seed
    )
    return runs[rates.index(settings.lr or 0)]


def _runs(
    problem: Problem, solution: Solution, run: DescentSettings, rates: tuple[float, ...], seed: int
) -> list[Trajectory]:
    start, batch = np.reshape(run.start or (), problem.objective.shape), run.batch or None
    return loop.descend_each(
        problem, run.optimizer, rates, run.steps, start, batch, seed, lambda _: solution
    )
