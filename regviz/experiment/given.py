"""Runs that were made in Python, as the parts of an experiment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regviz.core.checks import InputError
from regviz.core.descent.trajectory import Recipe, Trajectory
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.solvers import solve
from regviz.experiment.rows import Rows
from regviz.experiment.runs import Runs
from regviz.experiment.task import Task
from regviz.scenario.settings import DEFAULT, MAX_RACE, DescentSettings

MOST_STEPS = 20_000


def runs_of(given: Sequence[Trajectory]) -> Runs:
    """The first is the current run, and the others race against it."""
    recipes = [run._recipe for run in given if isinstance(run, Trajectory) and run._recipe]
    if len(recipes) < len(given) or not 0 < len(given) <= 1 + MAX_RACE:
        raise InputError(
            f"show takes from 1 to {1 + MAX_RACE} runs, as regviz.descend returns them."
        )
    if max(len(run.losses) for run in given) > 1 + MOST_STEPS:
        raise InputError(f"show plays at most {MOST_STEPS:,} steps. Take fewer.")
    problem = recipes[0].problem
    if not all(_same(problem, each.problem) for each in recipes):
        raise InputError(
            "These runs lie on different surfaces: their data, model, degree, penalty or "
            "standardizing differs. Show them one at a time."
        )
    # A data set does not keep its noise's scale, without which its true model cannot be drawn.
    known = problem.data
    data = Dataset(
        known.X,
        known.y,
        feature_names=known.feature_names,
        target_name=known.target_name,
        row_numbers=known.row_numbers,
        variables=known.variables,
        class_order=known.class_order,
    )
    task = Task(
        DEFAULT.set(
            source="upload", model=problem.family.key, degree=max(1, problem.design.degree)
        ),
        upload=data,
    )
    first, *others = map(_settings, recipes)
    runs = Runs(task, first, dict(enumerate(others)), [])
    # What these parts would work out from a scenario is known already.
    vars(task).update(
        rows=Rows(data, data, None, False, []),
        problem=replace(problem, data=data),
        solution=solve(problem),
    )
    vars(runs).update(run=given[0], race=list(zip(others, given[1:], strict=True)))
    return runs


def _settings(recipe: Recipe) -> DescentSettings:
    return DescentSettings(recipe.optimizer, recipe.rate, recipe.batch)


def _same(one: Problem, other: Problem) -> bool:
    theirs = vars(other.objective)
    return all(
        np.array_equal(getattr(one.objective, name), theirs[name])
        for name in ("family", "X", "targets", "l2", "l1", "reference", "penalize_intercept")
    )
