"""The runs of an experiment: the current descent, and those kept to race against it."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.descent import loop
from regviz.core.descent.optimizers import OPTIMIZERS, Optimizer
from regviz.core.descent.trajectory import Trajectory
from regviz.core.lazy import lazy
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve.solvers import Solution
from regviz.experiment import Experiment, budget
from regviz.scenario.settings import RATE, DescentSettings

LETTERS = "ABCD"


@dataclass(frozen=True, eq=False)
class Runs:
    """The settings are those that are really used, and `notes` says where they were changed."""

    experiment: Experiment
    settings: DescentSettings
    run: Trajectory
    kept: dict[int, tuple[DescentSettings, Trajectory]]  # by their places in the link
    notes: list[str]

    @classmethod
    def of(cls, experiment: Experiment) -> "Runs":
        """Run each descent of the scenario."""
        asked = experiment.scenario.descent
        settings, notes = usable(experiment, asked)
        kept = {}
        for place, entry in enumerate(asked.race):
            if entry is None:
                continue
            optimizer, lr, batch, start = entry
            used, changes = usable(
                experiment, DescentSettings(optimizer, lr, batch, start or None, asked.steps)
            )
            if used.optimizer == optimizer:
                kept[place] = used, descend(experiment, used)
                notes += changes
            else:  # in its place there would be one more run of plain descent
                cause = _why_unsuitable(experiment, OPTIMIZERS[optimizer], used.batch)
                notes.append(f"Kept run {LETTERS[place]} is hidden for now. {cause}")
        return cls(experiment, settings, descend(experiment, settings), kept, notes)

    @property
    def every(self) -> list[Trajectory]:
        """The current run, and then the kept ones."""
        return [self.run, *(run for _, run in self.kept.values())]

    @lazy
    def rate_limit(self) -> float:
        """About the largest learning rate at which gradient descent converges from the start."""
        experiment, objective = self.experiment, self.experiment.objective
        if not _has_unbounded_curvature(objective):
            return objective.safe_rate
        at_minimum = experiment.cache(_limit_at_minimum, objective, experiment.solution)
        return min(at_minimum, _limit_near(objective, self.run.working_weights[0]))

    @lazy
    def end_weights(self) -> Array:
        """The optimum that the run is heading for or, with none, where the run stopped."""
        experiment, path = self.experiment, self.run.working_weights
        last = path[0] if self.run.status == "diverged" else path[-1]
        if not experiment.has_optimum:
            return np.asarray(last)
        # Rounded, so that rounding along the run does not make a new surface.
        like = np.round(redundancy.mean_row(last), 9)[None]
        return redundancy.nearest_optimum(experiment.objective, experiment.solution.weights, like)

    @property
    def optimum(self) -> Array | None:
        """The optimum's working weights, shifted to match the run. None if none was found."""
        return self.end_weights if self.experiment.has_optimum else None

    @lazy
    def truth(self) -> Array | None:
        """The true model, if known, at the run's place in the softmax valley."""
        if self.experiment.data.true_weights is None:
            return None
        return redundancy.align(
            self.experiment.objective, self.experiment.learnable, self.end_weights
        )


def usable(experiment: Experiment, asked: DescentSettings) -> tuple[DescentSettings, list[str]]:
    """Fill in the defaults, and replace what does not suit this problem, with a note."""
    optimizer, objective, notes = asked.optimizer, experiment.objective, []
    batch = asked.batch if asked.batch < len(objective.X) else 0
    if cause := _why_unsuitable(experiment, asked.method, batch):
        notes.append(f"{cause} Plain gradient descent is shown instead.")
        optimizer = "gd"
    runs = 1 + sum(map(bool, experiment.scenario.descent.race))
    steps = budget.steps(objective, asked.steps, OPTIMIZERS[optimizer], runs)
    if steps < asked.steps:
        notes.append(f"This problem is large, so the run has {steps:,} steps, not {asked.steps:,}.")
    start, misfit = experiment.weights("start", asked.start, np.zeros(objective.shape))
    rate = asked.lr or _default_rate(experiment)
    return DescentSettings(optimizer, rate, batch, tuple(start.ravel()), steps), notes + misfit


def _why_unsuitable(experiment: Experiment, method: Optimizer, batch: int) -> str:
    try:
        method.check(experiment.objective, stochastic=batch > 0)
    except InputError as error:
        return str(error)
    return ""


def _default_rate(experiment: Experiment) -> float:
    """The model's usual learning rate, unless that diverges for the labels' size, as for counts."""
    usual, objective = experiment.scenario.rate, experiment.objective
    if not _has_unbounded_curvature(objective):
        return usual
    limit = experiment.cache(_limit_at_minimum, objective, experiment.solution)
    return usual if usual < limit else float(f"{limit / 3:.1g}")


def _has_unbounded_curvature(objective: Objective) -> bool:
    return objective.family.smooth and bool(np.isinf(objective.family.max_curvature))


def _limit_at_minimum(objective: Objective, solution: Solution) -> float:
    return _limit_near(objective, solution.weights)


def _limit_near(objective: Objective, weights: Array) -> float:
    """2 / λmax of the Hessian at these weights."""
    with np.errstate(all="ignore"):
        hessian = np.nan_to_num(objective.hessian(weights), posinf=1e100, neginf=-1e100)
    return max(2 / (float(np.linalg.eigvalsh(hessian)[-1]) or 1.0), RATE.low)


def descend(experiment: Experiment, settings: DescentSettings) -> Trajectory:
    """Any descent on this problem. The settings must be `usable`."""
    rates, seed = experiment.rates, experiment.scenario.data.seed
    if settings.lr not in rates or settings.optimizer != experiment.scenario.descent.optimizer:
        rates = (settings.lr or 0,)
    runs = experiment.cache(
        _runs, experiment.problem, experiment.solution, replace(settings, lr=None), rates, seed
    )
    return runs[rates.index(settings.lr or 0)]


def _runs(
    problem: Problem, solution: Solution, run: DescentSettings, rates: tuple[float, ...], seed: int
) -> list[Trajectory]:
    start, batch = np.reshape(run.start or (), problem.objective.shape), run.batch or None
    return loop.descend_each(
        problem, run.optimizer, rates, run.steps, start, batch, seed, lambda _: solution
    )
