"""Cross-validation: the loss of rows that a fit has not seen, as one setting varies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array, Indices
from regviz.core.models.labels import true_classes
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.problem.design import highest_degree
from regviz.core.solve.solvers import solve
from regviz.core.streams import Stream, stream
from regviz.experiment import Experiment, budget, limits, problem_of
from regviz.scenario import Scenario
from regviz.scenario.settings import PENALTIES, ModelSettings

FOLDS = 5
DESIGNS = 3  # held beside a fold's own: the view's, the whole trial's and the last fold's
ROUND = [float(f"{digit}e{power}") for power in range(-12, 3) for digit in (1, 2, 5)] + [1000.0]


def folds(groups: Indices, seed: int) -> Indices:
    """Each row's fold. Each class is dealt out in turn, so no fold holds all of one.

    A class's only row gets −1: it is always fitted, and never tested.
    """
    order = stream(seed, Stream.FOLDS).permutation(len(groups))
    order = order[np.argsort(groups[order], kind="stable")]
    order = order[np.bincount(groups)[groups[order]] > 1]
    result = np.full(len(groups), -1, dtype=np.intp)
    result[order] = np.arange(len(order)) % FOLDS
    return result


@dataclass(frozen=True, eq=False)
class Trial:
    """One setting, fitted to all the rows and to each fold's. NaN where no optimum exists."""

    training: float
    validated: float
    weights: Array  # (outputs, columns): each slope times the spread of its column


@dataclass(frozen=True, eq=False)
class Validation:
    """The trials of the setting that the view varies."""

    key: str
    values: list[float]
    trials: list[Trial]
    notes: list[str]
    settings: list[float]  # of a whole curve, tried or not
    offer: tuple[str, str, int] | None = None  # for more of them: a label, a setting and its value

    @classmethod
    def of(cls, experiment: Experiment) -> "Validation":
        """Each trial uses every row. The scenario's own setting is the first to be given time."""
        scenario, key, data = experiment.scenario, experiment.display.vary, experiment.data
        notes = []
        wanted = {
            value: scenario.set(**{key: value}) for value in (scenario[key], *_stops(experiment))
        }
        memory = {value: experiment.fit_memory(each, DESIGNS) for value, each in wanted.items()}
        works = {value: (1 + FOLDS) * experiment.fit_work(each) for value, each in wanted.items()}
        own, offer = experiment.fit_work(scenario), None
        possible = {each: works[each] for each in wanted if memory[each] <= experiment.free_memory}
        values = most = _within(budget.CEILING - own, possible)
        # A link may be opened by a whole class, so it is answered quickly until more is asked for.
        if not scenario.display.thorough and scenario.data.source != "upload":
            values = _within(budget.CURVE_WORK - own, possible)
        if len(values) < len(most):
            count = f"{'all ' if len(most) == len(wanted) else ''}{len(most)}"
            offer = f"Try {count} settings", "thorough", 1
        elif len(values) < len(wanted):
            excess = max(
                (own + sum(works.values())) / budget.CEILING,
                max(memory.values()) / experiment.free_memory,
            )
            size = limits.sample_size(experiment.rows, excess)
            offer = f"Try all on a random {size:,} data points", "sample", size
        if offer:
            cause = "needs much memory" if len(values) == len(possible) else "is slow"
            notes.append(
                f"Fitting {len(data.y):,} data points {cause}, so {len(values) or 'none'} of the "
                f"{len(wanted)} settings have been tried so far."
            )
        models = [
            wanted[value].set(standardize=wanted[value].standardize).model for value in values
        ]
        trials = experiment.cached_each(
            _trial, [(data, model, scenario.data.seed) for model in models]
        )
        if any(math.isnan(each.validated) for each in trials):
            gaps = "A curve has a gap where a fit found no minimum of the loss."
            if experiment.problem.classes:
                gaps += " This happens when the classes are separable, or nearly separable."
            nothing = "There is no curve, because no setting that was tried gave a minimum."
            notes.append(nothing if all(math.isnan(each.training) for each in trials) else gaps)
        if experiment.problem.classes and 1 in np.unique(data.y, return_counts=True)[1]:
            notes.append(
                "A class has only one data point, so cross-validation cannot test that class."
            )
        return cls(key, values, trials, notes, sorted(wanted), offer)

    @property
    def complete(self) -> bool:
        """Whether every setting has been tried."""
        return len(self.values) == len(self.settings)

    @property
    def best(self) -> int | None:
        """The place of the lowest cross-validated loss."""
        losses = np.array([each.validated for each in self.trials])
        return int(np.nanargmin(losses)) if np.isfinite(losses).any() else None


def peak_memory(experiment: Experiment) -> int:
    """The estimated bytes at the peak of the largest trial that may be made."""
    scenario = experiment.scenario
    if experiment.display.vary == "degree":
        scenario = scenario.set(degree=highest_degree(experiment.data))
    return min(experiment.fit_memory(scenario, DESIGNS), experiment.free_memory)


def _within(left: float, works: dict[float, float]) -> list[float]:
    """The settings that so much work covers, taken in turn. One alone makes no curve."""
    values, spare = [], left
    for value, work in works.items():
        if work <= spare:
            values.append(value)
            spare -= work
    if len(values) == 1 < len(works):  # two cheaper ones may fit in its place
        others = {value: work for value, work in works.items() if value != values[0]}
        return found if len(found := _within(left, others)) > 1 else []
    return sorted(values)


def _stops(experiment: Experiment) -> list[Any]:
    """The settings in the order in which they are tried, so that any first few make a curve."""
    if (key := experiment.display.vary) == "degree":
        return list(range(1, highest_degree(experiment.data) + 1))
    if key == "l2":
        return _coarse_first(list(PENALTIES[1:]))
    # L1 holds every slope at zero once it passes the largest gradient of one.
    objective, labels = experiment.objective, experiment.objective.targets
    flat = np.zeros(objective.shape)
    if not objective.penalize_intercept:
        flat[:, 0] = experiment.cache(_intercepts, experiment.data, experiment.family.key)
    slopes = objective.family.gradient(objective.scores(flat), labels)
    steepest = np.abs(slopes @ objective.X * objective.penalized).max() / labels.shape[1]
    top = int(np.clip(np.searchsorted(ROUND, steepest), 10, len(ROUND) - 1))
    return _coarse_first(ROUND[top - 10 : top + 1])


def _coarse_first(penalties: list[float]) -> list[float]:
    falling = penalties[::-1]
    return [0.0, *falling[::4][::-1], *falling[2::4], *falling[1::2]]


def _intercepts(data: Dataset, model: str) -> Array:
    """The intercepts of the best model that has no slopes."""
    blank = Dataset(np.zeros(len(data.y)), data.y)
    return solve(Problem.of(blank, model)).weights[:, 0]


def _trial(data: Dataset, model: ModelSettings, seed: int) -> Trial:
    """Each fold is a problem of its own, so it is standardized on its own rows."""
    scenario = Scenario(model=model)
    whole = problem_of(data, scenario)
    with progress.part(0, 1 / (1 + FOLDS)):
        objective, best = whole.objective, solve(whole)
    if not best.found:
        return Trial(math.nan, math.nan, best.weights[:, 1:] * math.nan)
    groups = true_classes(objective.targets) if whole.classes else np.zeros(len(data.y), np.intp)
    places, total = folds(groups, seed), 0.0
    for fold in range(places.max() + 1):
        with progress.part((1 + fold) / (1 + FOLDS), (2 + fold) / (1 + FOLDS)):
            solution = solve(problem_of(data.rows(np.flatnonzero(places != fold)), scenario))
        if not solution.found:
            total = math.nan
            break
        tested = solution.centered.loss_on(data.rows(np.flatnonzero(places == fold)))
        total += float(tested.loss(solution.centered_weights)) * len(tested.X)
    return Trial(
        float(best.centered.objective.loss(best.centered_weights)),
        total / (np.count_nonzero(places >= 0) or math.nan),
        (best.weights * objective.X.std(axis=0))[:, 1:],
    )
