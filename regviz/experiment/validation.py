"""Cross-validation: the loss of rows that a fit has not seen, as one setting varies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_DEGREE, MAX_FEATURES, InputError
from regviz.core.models.labels import true_classes
from regviz.core.problem.data import Dataset
from regviz.core.streams import Stream, stream
from regviz.experiment import budget
from regviz.experiment.task import Task
from regviz.scenario.settings import DEFAULT, ModelSettings, Scenario

FOLDS = 5
ROUND = [float(f"{digit}e{power}") for power in range(-12, 3) for digit in (1, 2, 5)] + [1000.0]
L2_STOPS = [float(f"{digit}e{power}") for power in range(-4, 2) for digit in (1, 3)]
FEWEST_ROWS, FEWEST_STOPS = 300, 4  # that the budget may cut down to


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
        scenario, key, data = task.scenario, task.scenario.view.vary, task.data
        values, n, notes = _plan(task)
        if n < len(data.y):
            data = task.remember(_sample, data, n, bool(task.problem.classes))
            notes.append(
                f"To keep the server quick, the curves use a random {len(data.y):,} of the "
                f"{len(task.data.y):,} rows."
            )
        trials = []
        for place, value in enumerate(values):
            task.progress(place / len(values))
            there = scenario.set(degree=task.rows.degree).set(**{key: value})
            model = there.set(standardize=there.standardize).model
            trials.append(task.remember(_trial, data, model, scenario.data.seed))
        if any(math.isnan(each.validated) for each in trials):
            notes.append(
                "A curve has a gap where the classes can be separated, in all the rows or in "
                "a fold's, so that no optimum exists."
            )
        if task.problem.classes and 1 in np.unique(data.y, return_counts=True)[1]:
            notes.append("A class with one row is always fitted and never tested.")
        return cls(key, values, trials, len(data.y), notes)

    @property
    def best(self) -> int | None:
        """The place of the lowest cross-validated loss."""
        losses = np.array([each.validated for each in self.trials])
        return int(np.nanargmin(losses)) if np.isfinite(losses).any() else None


def _plan(task: Task) -> tuple[list[Any], int, list[str]]:
    """The values to try, and on how many rows. The budget cuts rows first, and then values."""
    key, outputs = task.scenario.view.vary, task.objective.shape[0]
    scenario, (n, d), values = (
        task.scenario.set(degree=task.rows.degree),
        task.data.X.shape,
        _stops(task),
    )

    def fits(tried: list[Any]) -> bool:
        models = [scenario.set(**{key: each}).model for each in tried]
        shapes = [(outputs, math.comb(d + each.degree, d)) for each in models]
        work = sum(
            budget.fit(scenario.family, n, shape, each.l1, each.l2)
            for each, shape in zip(models, shapes, strict=True)
        )
        return (FOLDS + 1) * work <= budget.VALIDATION_WORK

    # With room for one more, so that taking a setting changes no other trial.
    while n > FEWEST_ROWS and not fits([*values, values[-1]]):
        n = max(FEWEST_ROWS, n // 2)
    wanted = len(values)
    while not fits([*values, values[-1]]):
        if len(values) <= (2 if key == "degree" else FEWEST_STOPS):
            raise InputError(
                "This model is too large to refit many times here. Choose fewer features or "
                "a lower degree."
            )
        values = values[:-1] if key == "degree" else [values[0], *values[:0:-2][::-1]]
    notes = [f"To keep the server quick, only {len(values)} settings are tried."]
    notes = notes if len(values) < wanted else []
    return sorted({*values, scenario[key]}) if fits([*values, scenario[key]]) else values, n, notes


def _stops(task: Task) -> list[Any]:
    key, features = task.scenario.view.vary, task.data.X.shape[1]
    if key == "degree":
        degrees = range(1, MAX_DEGREE + 1)
        return [each for each in degrees if math.comb(features + each, each) - 1 <= MAX_FEATURES]
    if key == "l2":
        return [0.0, *L2_STOPS]
    # L1 holds every slope at zero once it passes the largest pull on one.
    objective, labels = task.objective, task.objective.targets
    flat = np.zeros(objective.shape)
    if not objective.penalize_intercept:
        model = DEFAULT.set(source="upload", model=task.problem.family.key, standardize=True)
        flat[:, 0] = task.remember(_intercepts, task.data, model)
    slopes = objective.family.gradient(objective.scores(flat), labels)
    pull = np.abs(slopes @ objective.X * objective.penalized).max() / labels.shape[1]
    top = int(np.clip(np.searchsorted(ROUND, pull), 10, len(ROUND) - 1))
    return [0.0, *ROUND[top - 10 : top + 1]]


def _intercepts(data: Dataset, scenario: Scenario) -> Array:
    """Of the best model that has no slopes."""
    blank = Dataset(np.zeros(len(data.y)), data.y)
    return Task(scenario, upload=blank).solution.weights[:, 0]


def _sample(data: Dataset, most: int, has_classes: bool) -> Dataset:
    """At random, with at least a row for each fold from any class that has so many."""
    order = stream(0, Stream.FOLDS, 1).permutation(len(data.y))
    groups = np.unique(data.y, return_inverse=True)[1][order] if has_classes else 0 * order
    rare = [order[groups == group][:FOLDS] for group in range(groups.max() + 1)]
    return data.rows(np.union1d(order[:most], np.concatenate(rare)))


def _trial(data: Dataset, model: ModelSettings, seed: int) -> Trial:
    """Each fold is a task of its own, so it is standardized on its own rows."""
    scenario = Scenario(DEFAULT.set(source="upload").data, model)
    whole = Task(scenario, upload=data)
    objective, weights = whole.objective, whole.solution.weights
    if not whole.has_optimum:
        return Trial(math.nan, math.nan, weights[:, 1:] * math.nan)
    groups = (
        true_classes(objective.targets) if whole.problem.classes else np.zeros(len(data.y), np.intp)
    )
    places, total = folds(groups, seed), 0.0
    for fold in range(places.max() + 1):
        part = Task(scenario, upload=data.rows(np.flatnonzero(places != fold)))
        problem, solution = part.solution.exact or (part.problem, part.solution)
        tested = data.rows(np.flatnonzero(places == fold))
        loss = problem.loss_on(tested).loss(solution.weights) if part.has_optimum else math.nan
        total += float(loss) * len(tested.y)
    problem, solution = whole.solution.exact or (whole.problem, whole.solution)
    return Trial(
        float(problem.objective.loss(solution.weights)),
        total / (np.count_nonzero(places >= 0) or math.nan),
        (weights * objective.X.std(axis=0))[:, 1:],
    )
