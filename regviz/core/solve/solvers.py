"""Find the optimum of a problem, or say why there is no single one."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array, freeze
from regviz.core.models.family import Regression
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve import causes, newton, robust
from regviz.core.solve.qr import Columns
from regviz.core.solve.separation import minimize_or_separate

Status = Literal["optimum", "not_unique", "no_optimum"]
FAR = 1e4  # an offset may cost four digits


@dataclass(frozen=True, eq=False)
class Solution:
    """The best working weights; with no optimum, the last finite iterate."""

    weights: Array
    value: float
    status: Status
    notes: list[str]
    whitening: Array | None  # T with T Tᵀ = (XᵀX)⁻¹; None under a penalty
    # Where the problem's own columns are too alike, the problem and the solution that are exact.
    exact: "tuple[Problem, Solution] | None" = None


def solve(problem: Problem, guess: Array | None = None) -> Solution:
    """Minimise the problem's objective. For classes, a good `guess` saves steps."""
    objective = problem.objective
    if problem.classes and guess is None:
        effort.expect(12 * objective.hessian_work)
    effort.spend(80_000 + objective.X.size * (3 + objective.shape[1] / 16))
    # For a line, refinement wins back more digits than centering would.
    far = FAR**2 if problem.design.degree == 1 else FAR
    if not objective.has_penalty and (near := problem.centered(far)) is not problem:
        best = solve(near)
        weights = problem.design.working(near.design.own_units(best.weights))
        return replace(best, weights=weights, whitening=None, exact=(near, best))
    weights, status, notes, T = (_penalized if objective.has_penalty else _plain)(problem, guess)
    if objective.redundant:
        weights = _settled(objective, weights)
    freeze(weights)
    return Solution(weights, float(objective.value(weights)), status, notes, T)


def _settled(objective: Objective, weights: Array) -> Array:
    """Of softmax's equally good shifts, the one with mean 0 or, under L1 alone, median 0."""
    psi = weights.mean(axis=0) * objective.level
    if objective.l1 and not objective.l2:
        psi += np.median(weights, axis=0) * objective.penalized
    return np.asarray(weights - psi)


def _plain(problem: Problem, guess: Array | None) -> tuple[Array, Status, list[str], Array]:
    objective, family = problem.objective, problem.family
    X, y = objective.X, objective.targets[0]
    columns = Columns.of(X, y, removed=problem.design.removed(problem.data.X, X))
    T, notes = columns.whitening(), causes.dependence(problem, columns.follows)
    if family.quadratic:
        weights = columns.least_squares(X, y)[None]
        return weights, "not_unique" if notes else "optimum", notes, T

    # On orthogonal columns of one size, neither units nor near-collinearity trouble a solver.
    back = T.T * np.sqrt(len(X))
    reference = 0 if objective.redundant else objective.reference
    white = replace(objective, X=(back @ X.T).T, reference=reference)
    if isinstance(family, Regression):
        weights, unique = _minimum(white)
        notes = notes or ([] if unique else [causes.flat_bottom(problem)])
    elif not problem.classes:
        weights, _ = newton.minimize(white, np.zeros(white.shape))
        bends, directions = np.linalg.eigh(white.hessian(weights))
        if bends[0] < 1e-10 * bends[-1]:  # Newton went on until the loss had levelled out
            cause = causes.runaway(problem, directions[:, :1].T @ back)
            return weights @ back, "no_optimum", [cause, *notes], T
    else:
        if guess is not None:
            pinned = guess if reference is None else guess - guess[reference]
            guess = objective.scores(pinned) @ white.X / len(X)
        weights, separation = minimize_or_separate(white, guess)
        if separation:
            cause = causes.OUT_OF_REACH
            if separation.direction is not None:
                cause = causes.separation(problem, separation.direction @ back, separation.complete)
            return weights @ back, "no_optimum", [cause, *notes], T
    return weights @ back, "not_unique" if notes else "optimum", notes, T


def _penalized(problem: Problem, guess: Array | None) -> tuple[Array, Status, list[str], None]:
    objective = problem.objective
    # A free intercept absorbs the columns' means, and the solver is better off without them.
    means = np.zeros(objective.shape[1])
    if not objective.penalize_intercept:
        means[1:] = objective.X.mean(axis=0)[1:]
    centered = replace(objective, X=objective.X - means)
    if guess is not None:
        guess = guess + np.outer(guess @ means, np.arange(len(means)) == 0)
    if isinstance(problem.family, Regression):
        weights, unique = _minimum(centered, guess)
    else:
        (weights, step), unique = (
            newton.minimize(centered, newton.better_start(centered, guess)),
            True,
        )
        moving = np.abs(step).max() > 1e-5 * np.abs(weights).max()
        if moving and newton.still_falling(centered, weights):
            weights[:, 0] -= weights @ means
            return weights, "no_optimum", [causes.too_weak(problem)], None
    follows = _tied_columns(centered, weights, objective.X) if not objective.l2 else {}
    notes = causes.dependence(problem, follows) or ([] if unique else [causes.flat_bottom(problem)])
    weights[:, 0] -= weights @ means
    return weights, "not_unique" if notes else "optimum", notes, None


def _minimum(objective: Objective, guess: Array | None = None) -> tuple[Array, bool]:
    """An optimum that is known to exist, and whether the loss has no flat bottom there."""
    family = objective.family
    if isinstance(family, Laplace):
        return robust.laplace(objective)
    if isinstance(family, Huber):
        weights = robust.huber(objective, family.delta)
        return weights, robust.huber_is_unique(objective, weights, family.delta)
    if family.quadratic and not objective.l1:
        # Ridge is least squares with one more row for each penalised weight.
        extra = np.diag(np.sqrt(len(objective.X) * objective.l2) * objective.penalized)
        X, y = np.vstack([objective.X, extra]), np.r_[objective.targets[0], np.zeros(len(extra))]
        return Columns.of(X, y).least_squares(X, y)[None], True
    return newton.minimize(objective, newton.better_start(objective, guess))[0], True


def _tied_columns(centered: Objective, weights: Array, X: Array) -> dict[int, list[int]]:
    """Dependence among the columns that L1 uses or is about to: they can trade weight freely."""
    pulls = np.abs(centered.gradient(weights))
    for row, pull in zip(weights, pulls, strict=True):
        tight = (row != 0) | np.isclose(pull, centered.l1, 1e-7, 0) | (centered.penalized == 0)
        used = np.flatnonzero(tight).tolist()
        if used and (follows := Columns.of(X[:, used]).follows):
            return {used[j]: [used[i] for i in others] for j, others in follows.items()}
    return {}
