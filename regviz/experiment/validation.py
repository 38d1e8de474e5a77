"""Cross-validation: the loss of rows that a fit has not seen, as one setting varies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_DEGREE, MAX_FEATURES, InputError
from regviz.core.models.labels import true_classes
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.solvers import solve
from regviz.core.streams import Stream, stream
from regviz.experiment import budget
from regviz.experiment.task import Task, posed
from regviz.scenario.settings import DEFAULT, ModelSettings, Scenario

FOLDS = 5
ROUND = [float(f"{digit}e{power}") for power in range(-12, 3) for digit in (1, 2, 5)] + [1000.0]
L2_STOPS = [float(f"{digit}e{power}") for power in range(-4, 2) for digit in (1, 3)]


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
    rows: int
    notes: list[str]

    @classmethod
    def of(cls, task: Task) -> "Validation":
        """The scenario's own value is among them, if the budget allows."""
        key, data, seed, notes = task.scenario.view.vary, task.data, task.scenario.data.seed, []
        scenario, stops = task.scenario.set(degree=task.rows.degree), _stops(task)
        most = budget.validated_rows(task.objective, 3 if key == "degree" else 1)
        if most < len(data.y):
            data = task.remember(_sample, data, most, bool(task.problem.classes))
            notes.append(
                f"To keep the server quick, the curves use a random {len(data.y):,} of the "
                f"{len(task.data.y):,} rows."
            )

        def tried(values: list[Any], work: int) -> dict[float, Trial]:
            there = [scenario.set(**{key: value}) for value in values]
            models = tuple(each.set(standardize=each.standardize).model for each in there)
            return dict(zip(values, task.remember(_trials, data, models, seed, work), strict=False))

        found = tried(stops, budget.VALIDATION_WORK)
        if len(found) < 2:
            raise InputError(
                "This model is too slow to refit many times here. Choose fewer features or a "
                "lower degree, or vary something else."
            )
        if len(found) < len(stops):
            notes.append(f"To keep the server quick, only {len(found)} settings are tried.")
        if scenario[key] not in found:
            found |= tried([scenario[key]], budget.VALIDATION_WORK // 4)
        values, trials = sorted(found), [found[value] for value in sorted(found)]
        if any(math.isnan(each.validated) for each in trials):
            notes.append(
                "A curve has a gap where no optimum is found, because the classes separate, or "
                "nearly, in all the rows or in a fold's."
            )
        if task.problem.classes and 1 in np.unique(data.y, return_counts=True)[1]:
            notes.append("A class with one row is always fitted and never tested.")
        return cls(key, values, trials, len(data.y), notes)

    @property
    def best(self) -> int | None:
        """The place of the lowest cross-validated loss."""
        losses = np.array([each.validated for each in self.trials])
        return int(np.nanargmin(losses)) if np.isfinite(losses).any() else None


def _stops(task: Task) -> list[Any]:
    """In the order in which they are tried, so that any first few make a curve."""
    key, features = task.scenario.view.vary, task.data.X.shape[1]
    if key == "degree":
        degrees = range(1, MAX_DEGREE + 1)
        return [each for each in degrees if math.comb(features + each, each) - 1 <= MAX_FEATURES]
    if key == "l2":
        return _coarse_first(L2_STOPS)
    # L1 holds every slope at zero once it passes the largest pull on one.
    objective, labels = task.objective, task.objective.targets
    flat = np.zeros(objective.shape)
    if not objective.penalize_intercept:
        flat[:, 0] = task.remember(_intercepts, task.data, task.problem.family.key)
    slopes = objective.family.gradient(objective.scores(flat), labels)
    pull = np.abs(slopes @ objective.X * objective.penalized).max() / labels.shape[1]
    top = int(np.clip(np.searchsorted(ROUND, pull), 10, len(ROUND) - 1))
    return _coarse_first(ROUND[top - 10 : top + 1])


def _coarse_first(penalties: list[float]) -> list[float]:
    falling = penalties[::-1]
    return [*falling[::4], *falling[2::4], 0.0, *falling[1::2]]


def _intercepts(data: Dataset, model: str) -> Array:
    """Of the best model that has no slopes."""
    blank = Dataset(np.zeros(len(data.y)), data.y)
    return solve(Problem.of(blank, model)).weights[:, 0]


def _sample(data: Dataset, most: int, has_classes: bool) -> Dataset:
    """At random, with at least a row for each fold from any class that has so many."""
    order = stream(0, Stream.FOLDS, 1).permutation(len(data.y))
    groups = np.unique(data.y, return_inverse=True)[1][order] if has_classes else 0 * order
    rare = [order[groups == group][:FOLDS] for group in range(groups.max() + 1)]
    return data.rows(np.union1d(order[:most], np.concatenate(rare)))


def _trials(data: Dataset, models: tuple[ModelSettings, ...], seed: int, work: int) -> list[Trial]:
    """As many of the first as the work allows."""
    trials = []
    with effort.at_most(work):
        for model in models:
            trials.append(_trial(data, DEFAULT.set(**vars(model)), seed))  # noqa: PERF401
    return trials


def _trial(data: Dataset, scenario: Scenario, seed: int) -> Trial:
    """Each fold is a problem of its own, so it is standardized on its own rows."""
    whole = posed(data, scenario)
    objective, best = whole.objective, solve(whole)
    if best.status == "no_optimum":
        return Trial(math.nan, math.nan, best.weights[:, 1:] * math.nan)
    groups = true_classes(objective.targets) if whole.classes else np.zeros(len(data.y), np.intp)
    places, total = folds(groups, seed), 0.0
    for fold in range(places.max() + 1):
        part = posed(data.rows(np.flatnonzero(places != fold)), scenario)
        solution = solve(part, part.design.working(whole.design.own_units(best.weights)))
        if solution.status == "no_optimum":
            total = math.nan
            break
        part, solution = solution.exact or (part, solution)
        tested = part.loss_on(data.rows(np.flatnonzero(places == fold)))
        total += float(tested.loss(solution.weights)) * len(tested.X)
    exact, solution = best.exact or (whole, best)
    return Trial(
        float(exact.objective.loss(solution.weights)),
        total / (np.count_nonzero(places >= 0) or math.nan),
        (best.weights * objective.X.std(axis=0))[:, 1:],
    )
