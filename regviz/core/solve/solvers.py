"""Find the optimum of a problem, or say why there is no single one.

1. Change to coordinates in which the problem is well conditioned (`basis`).
2. Minimise the objective there, by the method that `minimize` picks.
3. Look for a reason why no optimum exists (`existence`).
4. Test that the result is an optimum (`optimality`), and whether it is the only one (`ties`).
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from regviz.core import progress
from regviz.core.arrays import Array, freeze
from regviz.core.checks import MAX_HESSIAN, InputError
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.problem import Problem
from regviz.core.problem.design import WIDE
from regviz.core.solve import causes, existence, newton, newton_cg, optimality, robust, ties
from regviz.core.solve.basis import Basis
from regviz.core.solve.result import Result

Status = Literal["optimum", "not_unique", "no_optimum", "not_converged"]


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


def solve(problem: Problem) -> Solution:
    """Minimise the problem's objective, and check the result."""
    objective = problem.objective
    if objective.l1 and objective.free.size > MAX_HESSIAN:
        raise InputError(
            f"This model has {objective.free.size:,} weights, but the limit with an L1 (lasso) "
            f"penalty is {MAX_HESSIAN:,}. Use an L2 (ridge) penalty instead, or fewer features."
        )
    # On narrow matrices more threads gain nothing, and on a busy machine they lose eighty-fold.
    with _blas().limit(limits=1 if objective.shape[1] < WIDE else None):
        basis = Basis.of(problem)
        return _check_result(basis, minimize(basis))


def minimize(basis: Basis) -> Result:
    """Run the method that suits the kind of problem."""
    objective = basis.problem.objective
    if objective.family.quadratic and not objective.has_penalty:
        return _solve_least_squares(basis)
    if isinstance(objective.family, Laplace | Huber):
        return robust.minimize(basis.objective)  # an interior-point method
    if newton_cg.is_suitable(basis):  # softmax with many weights
        return newton_cg.minimize(basis)
    return newton.minimize(basis.objective)


def _solve_least_squares(basis: Basis) -> Result:
    """By the QR factorization that the basis was made from."""
    assert basis.columns is not None
    objective = basis.centered.objective
    weights = basis.columns.least_squares(objective.X, objective.targets[0])
    no_coordinates = np.zeros((1, len(basis.columns.kept)))
    return Result(no_coordinates, finished=True, centered_weights=weights[None])


def _check_result(basis: Basis, result: Result) -> Solution:
    """Turn a method's result into weights, with a status and the notes that explain it."""
    problem, objective = basis.problem, basis.problem.objective
    weights, centered_weights = basis.weights(result)
    penalty = float(objective.penalty(weights)) if objective.has_penalty else 0.0
    value = float(basis.centered.objective.loss(centered_weights)) + penalty

    existence_check = existence.check(basis, result, centered_weights, _explain_no_optimum)
    converged = result.finished and existence_check.decided
    status: Status
    notes = ties.explain(basis, result)
    if existence_check.why_no_optimum:
        status, notes = "no_optimum", [existence_check.why_no_optimum, *notes]
    elif converged and optimality.is_optimum(basis, result, centered_weights, value):
        status = "not_unique" if notes else "optimum"
    else:
        status, notes = "not_converged", [causes.not_converged(problem)]
        if objective.has_penalty:  # the weights may cancel beyond use, so predict from coordinates
            centered_weights = result.coordinates @ basis.to_scores.T
            value = float(basis.centered.objective.loss(centered_weights)) + penalty

    if objective.redundant:  # a common shift of softmax's weights changes no prediction
        weights = ties.apply_standard_shift(objective, weights)
        centered_weights = centered_weights - centered_weights.mean(axis=0)
    freeze(weights, centered_weights)
    whitening = basis.columns.whitening() if basis.columns and not objective.has_penalty else None
    return Solution(
        problem, weights, value, status, notes, basis.centered, centered_weights, whitening
    )


def _explain_no_optimum(problem: Problem) -> str | None:
    """Solve a smaller problem, only to learn why it has no optimum. None if it may have one."""
    with progress.unmeasured():
        solution = solve(problem)
    return solution.notes[0] if solution.status == "no_optimum" else None


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
