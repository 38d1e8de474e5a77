"""The functions that `import regviz` offers over the core."""

import numpy as np
from numpy.typing import ArrayLike

from regviz.core.analysis import grids
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.descent import loop
from regviz.core.descent.checking import Gradient, GradientCheck, check
from regviz.core.descent.trajectory import Trajectory
from regviz.core.models.labels import Label
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.fitting import Fit, report
from regviz.core.solve.solvers import solve


def descend(
    data: Dataset,
    model: str,
    optimizer: str = "gd",
    learning_rate: float = 0.5,
    steps: int = 100,
    start: ArrayLike | None = None,
    l2: float = 0.0,
    l1: float = 0.0,
    reference: Label | None = None,
    *,
    batch_size: int | None = None,
    seed: int = 0,
    degree: int = 1,
    standardize: bool = False,
    penalize_intercept: bool = False,
    gradient: Gradient | None = None,
) -> Trajectory:
    """Run an optimizer from `start` (zeros by default) and keep every step.

    A `batch_size` makes the steps stochastic, and `seed` shuffles the batches. With
    `standardize`, the steps and the penalty act on standardized features; `start` and the
    returned weights are still in the data's own units. A `gradient` of your own, as
    `check_gradient` describes it, makes the steps, and the losses are still the true ones.
    """
    problem = Problem.of(
        data,
        model,
        l2=l2,
        l1=l1,
        reference=reference,
        degree=degree,
        standardize=standardize,
        penalize_intercept=penalize_intercept,
    )
    first = np.zeros(problem.objective.shape) if start is None else problem.weights(start, "start")
    if first.ndim != 2:
        raise InputError(f"start must be one set of weights, of shape {problem.objective.shape}.")
    working = problem.design.working(first)
    (run,) = loop.descend_each(
        problem, optimizer, [learning_rate], steps, working, batch_size, seed, solve, gradient
    )
    return run


def check_gradient(
    gradient: Gradient, data: Dataset, model: str, *, degree: int = 1
) -> GradientCheck:
    """Compare `gradient(weights, X, y)` with the mean loss's gradient, and name any usual slip.

    X has the ones in its first column. With one output the weights are flat, and y holds
    numbers, or 0 and 1. For softmax they are `(classes, d + 1)`, and y counts classes from 0.
    """
    return check(gradient, Problem.of(data, model, degree=degree))


def fit(
    data: Dataset,
    model: str,
    l2: float = 0.0,
    l1: float = 0.0,
    reference: Label | None = None,
    degree: int = 1,
    *,
    standardize: bool = False,
    penalize_intercept: bool = False,
) -> Fit:
    """Find the weights that minimise mean loss + (l2 / 2) ‖W‖² + l1 ‖W‖₁, or say why none do.

    `reference` is the softmax class whose weights are held at zero. `degree` adds every
    product of features up to that degree. With `standardize`, the penalty acts on
    standardized features.
    """
    problem = Problem.of(
        data,
        model,
        l2=l2,
        l1=l1,
        reference=reference,
        degree=degree,
        standardize=standardize,
        penalize_intercept=penalize_intercept,
    )
    return report(solve(problem))


def loss(
    data: Dataset,
    model: str,
    weights: ArrayLike,
    l2: float = 0.0,
    l1: float = 0.0,
    *,
    degree: int = 1,
    standardize: bool = False,
    penalize_intercept: bool = False,
) -> Array:
    """The objective at weights of shape `(..., outputs, d + 1)`, as an array of shape `(...)`.

    One set of weights gives one number. Memory does not grow with grid × rows.
    """
    problem = Problem.of(
        data,
        model,
        l2=l2,
        l1=l1,
        degree=degree,
        standardize=standardize,
        penalize_intercept=penalize_intercept,
    )
    with np.errstate(over="ignore", invalid="ignore"):
        values = grids.values(problem.objective, problem.design.working(problem.weights(weights)))
    if not np.isfinite(values).all():
        raise InputError("The loss at these weights is too large to compute. Use smaller weights.")
    return values[()]
