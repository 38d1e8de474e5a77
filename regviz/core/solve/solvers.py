"""Find the optimum of a problem, or say why there is no single one."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from regviz.core import progress
from regviz.core.arrays import Array, freeze
from regviz.core.checks import MAX_HESSIAN, InputError
from regviz.core.models.family import Regression
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.problem import Problem
from regviz.core.problem.design import WIDE, Design
from regviz.core.problem.objective import Objective
from regviz.core.solve import (
    causes,
    many_weights,
    newton,
    optimality,
    robust,
    runaways,
    separation,
    ties,
)
from regviz.core.solve.basis import Basis
from regviz.core.solve.basis_objective import BasisObjective
from regviz.core.solve.curvature_model import MANY_WEIGHTS
from regviz.core.solve.linear_systems import MAX_ROOT_SIZE
from regviz.core.solve.optimality import Result

Status = Literal["optimum", "not_unique", "no_optimum", "not_converged"]
# Beyond these, classes so nearly separate that only the rows near a boundary count.
LARGE_COORDINATE, SMALL_OBJECTIVE = 1000, 1e-4
MANY_ROWS = 1000
FEW_STEPS, MANY_STEPS = 15, 100  # of `many_weights`


@dataclass(frozen=True, eq=False)
class Solution:
    """The best working weights or, where none were found, the solver's last."""

    problem: Problem
    weights: Array
    value: float
    status: Status
    notes: list[str]
    # The same model on centered features, where scores keep their digits. Often the problem itself.
    centered: Problem
    centered_weights: Array
    whitening: Array | None  # of `centered`: T with T Tᵀ = (XᵀX)⁻¹. None under a penalty.

    @property
    def found(self) -> bool:
        """Whether the weights have passed the test of an optimum."""
        return self.status in ("optimum", "not_unique")


def solve(problem: Problem, start: Solution | None = None) -> Solution:
    """Minimise the problem's objective. The solution of a like problem, as `start`, saves steps."""
    if problem.objective.l1 and (count := problem.objective.free.size) > MAX_HESSIAN:
        raise InputError(
            f"This model has {count:,} weights, but the limit with an L1 (lasso) penalty is "
            f"{MAX_HESSIAN:,}. Use an L2 (ridge) penalty instead, or fewer features."
        )
    # On narrow matrices more threads gain nothing, and on a busy machine they lose eighty-fold.
    with _blas().limit(limits=1 if problem.objective.shape[1] < WIDE else None):
        return _solve(problem, start)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _solve(problem: Problem, start: Solution | None) -> Solution:
    objective, first = problem.objective, Basis.of(problem)
    columns, plain = first.columns, not objective.has_penalty
    if columns and plain and problem.family.quadratic:
        weights = centered = columns.least_squares(
            first.centered.objective.X, objective.targets[0]
        )[None]
        if first.centered is not problem:
            weights = problem.design.working(first.centered.design.own_units(centered))
        basis, result, runaway = first, Result(np.zeros((1, len(columns.kept))), True), None
    else:
        basis, result, runaway = _iterate(first, start)
        weights, centered = basis.weights(result.coordinates, result.zeros)
        if plain and not isinstance(problem.family, Regression):
            runaway = runaways.checked_by_level(basis.centered, centered, runaway, _runaway_of)
    penalty = 0.0 if plain else float(objective.penalty(weights))
    value = float(basis.centered.objective.loss(centered)) + penalty

    status: Status
    notes = ties.notes(first, result)
    if runaway:
        status, notes = "no_optimum", [runaway, *notes]
    elif result.finished and optimality.holds(basis, result, centered, value):
        status = "not_unique" if notes else "optimum"
    else:
        status, notes = "not_converged", [causes.not_converged(problem)]
        if not plain:  # its weights may cancel beyond use, where these give the same scores
            centered = result.coordinates @ basis.to_scores.T
            value = float(basis.centered.objective.loss(centered)) + penalty
    if objective.redundant:
        same, weights = centered is weights, ties.usual_shift(objective, weights)
        centered = weights if same else centered - centered.mean(axis=0)
    freeze(weights, centered)
    whitening = columns.whitening() if columns and plain else None
    return Solution(problem, weights, value, status, notes, basis.centered, centered, whitening)


def _iterate(basis: Basis, start: Solution | None) -> tuple[Basis, Result, str | None]:
    """A solver's result, the basis that it is in, and why the loss falls for ever if it does."""
    problem = basis.problem
    if isinstance(problem.family, Laplace | Huber):
        return basis, robust.minimize(basis.objective()), None
    if problem.objective.free.size > MAX_HESSIAN:
        return basis, *_without_hessian(basis)
    if (result := _by_products(basis, start)) and result.finished:
        return basis, result, None
    return _by_newton(basis, start)


def _by_newton(basis: Basis, start: Solution | None) -> tuple[Basis, Result, str | None]:
    problem = basis.problem
    if start is None and problem.design.degree > 2 and len(problem.data.y) >= MANY_ROWS:
        start = _straight_fit(problem)
    objective = basis.objective()
    result = newton.minimize(objective, _guess(basis, objective.loss, start))
    if not result.finished and np.count_nonzero(objective.loss.free) > MAX_ROOT_SIZE:
        return basis, result, None  # what follows needs more digits than so large a fit has left
    try:
        runaway = runaways.at_end(basis, objective, result.coordinates)
        if runaway or not problem.classes:
            return basis, result, runaway
        with progress.part(0.95, 1):
            last, refined = _refined(basis, objective, result)
        if last is not basis and not objective.has_penalty:
            scores = basis.centered.objective.scores(refined.coordinates @ last.to_scores.T)
            there = scores @ objective.loss.X / len(objective.loss.X)
            if objective.value(there) < objective.value(result.coordinates) * (1 - 1e-6):
                runaway = runaways.at_end(basis, objective, there)
    except separation.UndecidedError:
        return basis, Result(result.coordinates, False), None
    return last, refined, runaway


def _by_products(basis: Basis, start: Solution | None) -> Result | None:
    """A try with no Hessian, for softmax with many weights that L2 keeps well conditioned."""
    problem, own = basis.problem, basis.problem.objective
    many = own.shape[0] > 1 and own.free.size >= MANY_WEIGHTS
    if not many or basis.columns or problem.design.degree > 1:
        return None
    guess: Array | None = None
    if start is not None:
        guess = np.array(np.linalg.solve(basis.to_working, _working(problem, start).T).T, float)
        guess -= guess.mean(axis=0) if own.reference is None else guess[own.reference]
    return many_weights.minimize(basis, guess, FEW_STEPS)


def _without_hessian(basis: Basis) -> tuple[Result, str | None]:
    """For softmax with so many weights that their Hessian would be larger than the data."""
    problem = basis.centered
    if basis.problem.objective.has_penalty:
        return many_weights.minimize(basis, None, MANY_STEPS), None
    one_sided = causes.has_one_sided_column(problem)
    result = many_weights.minimize(basis, None, FEW_STEPS if one_sided else MANY_STEPS)
    weights = result.coordinates @ basis.to_scores.T
    scores = problem.objective.scores(weights)
    if (complete := separation.splits(scores, problem.objective.targets)) or one_sided:
        return result, causes.separation(problem, weights, complete)
    spans = partial(separation.span_widely, problem.objective.X, basis.to_scores)
    held = result.finished and separation.ruled_out(problem.objective, scores, spans)
    return replace(result, finished=held), None


def _straight_fit(problem: Problem) -> Solution | None:
    """The optimum at degree 1. It is quick, and a fit that starts from it can be no worse."""
    if problem.family.quadratic:
        return None
    design = Design.of(problem.data, 1, problem.design.standardized)
    objective = replace(problem.objective, X=design.matrix(problem.data.X))
    with progress.unmeasured():
        best = _solve(replace(problem, design=design, objective=objective), None)
    return best if best.found else None


def _guess(basis: Basis, loss: Objective, start: Solution | None) -> Array | None:
    problem = basis.problem
    if start is None or problem.family.quadratic:
        return None
    scores = start.centered.scores(start.centered_weights, problem.data.X)
    return basis.nearest(loss, scores, _working(problem, start))


def _working(problem: Problem, start: Solution) -> Array:
    """A like problem's solution, as working weights of this one."""
    own = np.zeros(problem.objective.shape)  # a lower degree's columns come first
    own[:, : start.weights.shape[1]] = start.problem.design.own_units(start.weights)
    return problem.design.working(own)


def _refined(basis: Basis, objective: BasisObjective, result: Result) -> tuple[Basis, Result]:
    """Where classes nearly separate, go on in a basis that suits the rows near a boundary.

    In a basis that suits all the rows, a long way down can look flat, to the test too.
    """
    for _ in range(2):
        here, value = result.coordinates, objective.value(result.coordinates)
        moderate = np.abs(here).max() < LARGE_COORDINATE and value > SMALL_OBJECTIVE
        if (moderate and basis.row_weights is None) or not value > 0:
            break
        # An unfinished fit starts again. That is worth it once, if it is small and has an optimum.
        small = len(objective.loss.X) * here.size**2 < 1e7
        if not result.finished and not (
            small and objective.has_penalty and basis.row_weights is None
        ):
            break
        distances = separation.leads(objective.loss.scores(here))
        nearer, change = basis.around(objective.loss, 1 / (1 + distances), value)
        objective = nearer.objective()
        found = newton.minimize(objective, here @ change.T)
        centered = nearer.weights(found.coordinates, None)[1]
        reached = nearer.centered.objective.loss(centered) + objective.penalty(found.coordinates)
        if not reached < value * (1 + 1e-4):  # a float cannot hold the weights that it leads to
            return basis, Result(here, False)
        basis, result = nearer, found
        if reached > value * (1 - 1e-6):
            break
    return basis, result


def _runaway_of(problem: Problem) -> str | None:
    with progress.unmeasured():
        best = _solve(problem, None)
    return best.notes[0] if best.status == "no_optimum" else None
