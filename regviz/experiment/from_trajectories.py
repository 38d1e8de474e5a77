"""Runs that were made in Python, as the parts of an experiment."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from regviz.core.checks import InputError
from regviz.core.descent.trajectory import Recipe, Trajectory
from regviz.core.problem import Problem
from regviz.experiment import Experiment
from regviz.experiment.runs import Runs
from regviz.scenario import DEFAULT
from regviz.scenario.settings import MAX_RACE, DescentSettings

MOST_STEPS = 20_000


def runs_of(given: Sequence[Trajectory]) -> Runs:
    """The first is the current run, and the others race against it."""
    recipes = [run._recipe for run in given if isinstance(run, Trajectory) and run._recipe]
    if len(recipes) < len(given) or not 0 < len(given) <= 1 + MAX_RACE:
        raise InputError(
            f"show takes from 1 to {1 + MAX_RACE} runs, as regviz.descend returns them."
        )
    if max(len(run.losses) for run in given) > 1 + MOST_STEPS:
        raise InputError(f"show plays at most {MOST_STEPS:,} steps. Make a run with fewer steps.")
    problem = recipes[0].problem
    if not all(_same(problem, each.problem) for each in recipes):
        raise InputError(
            "These runs minimize different functions, so they lie on different surfaces. Their "
            "data, model, degree, regularization or standardization differs. Show them one at a "
            "time."
        )
    # A data set does not keep its noise's scale, without which its true model cannot be drawn.
    data = copy(problem.data)
    data.true_weights = data.y_star = None
    penalty = {key: getattr(problem.objective, key) for key in ("l2", "l1", "penalize_intercept")}
    scenario = DEFAULT.set(
        source="upload",
        model=problem.family.key,
        degree=max(1, problem.design.degree),
        standardize=problem.design.standardized,
        **penalty,
    )
    experiment = Experiment(scenario, upload=data, given_problem=replace(problem, data=data))
    first, *others = zip(map(_settings, recipes), given, strict=True)
    return Runs(experiment, *first, dict(enumerate(others)), [])


def _settings(recipe: Recipe) -> DescentSettings:
    return DescentSettings(recipe.optimizer, recipe.rate, recipe.batch)


def _same(one: Problem, other: Problem) -> bool:
    return all(
        np.array_equal(getattr(one.objective, name), getattr(other.objective, name))
        for name in ("family", "X", "targets", "l2", "l1", "reference", "penalize_intercept")
    )
