"""Whether an optimum exists. With no penalty, a loss for classes or counts may fall for ever."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_HESSIAN
from regviz.core.models.family import Regression
from regviz.core.problem import Problem
from regviz.core.solve import causes, levels, separation
from regviz.core.solve.basis import Basis
from regviz.core.solve.qr import Columns
from regviz.core.solve.result import Result


class Existence(NamedTuple):
    """With no reason against it, an optimum exists, provided that the question was `decided`."""

    why_no_optimum: str | None = None
    decided: bool = True


def check(
    basis: Basis, result: Result, weights: Array, explain_level: Callable[[Problem], str | None]
) -> Existence:
    """Try the causes in turn, the clearest first. The method ended at these centered weights.

    `explain_level` fits the rows of one level of a category, and says why they have no optimum.
    """
    problem, objective = basis.centered, basis.centered.objective
    if basis.problem.objective.has_penalty or isinstance(problem.family, Regression):
        return Existence()
    if problem.classes and separation.splits_all_rows(objective.scores(weights), objective.targets):
        return Existence(causes.separation(problem, weights, complete=True))
    if levels.one_sided(problem):
        return Existence(causes.no_optimum(problem, weights))
    found = _search_all_rows(basis, result.coordinates, weights)
    if found.why_no_optimum and problem.classes and causes.has_separating_column(problem):
        return found
    for name, own_problem in levels.find_doubtful(problem, weights):
        if cause := explain_level(own_problem):
            return Existence(f"Among the data points with {name}: {cause}")
    return found


def _search_all_rows(basis: Basis, coordinates: Array, weights: Array) -> Existence:
    """Look for a direction along which the loss falls for ever."""
    problem, objective = basis.centered, basis.centered.objective
    if objective.free.size > MAX_HESSIAN:  # the full search needs a matrix as large as the Hessian
        if causes.has_separating_column(problem):
            return Existence(causes.no_optimum(problem, weights))
        spans = partial(separation.span_widely, objective.X, basis.to_scores)
        scores = objective.scores(weights)
        return Existence(decided=separation.is_ruled_out(objective, scores, spans))
    loss = basis.objective.loss
    try:
        direction = separation.find_direction(loss, coordinates)
    except separation.UndecidedError:
        return Existence(decided=False)
    spans = partial(_has_full_rank, basis)
    if direction is None or separation.is_ruled_out(loss, loss.scores(coordinates), spans):
        return Existence()
    return Existence(causes.no_optimum(problem, direction @ basis.to_centered.T))


def _has_full_rank(basis: Basis, rows: Indices) -> bool:
    """Whether these rows span all that the others do, judged at their own scale.

    Beside an outlier's high powers, a direction can seem to change no other row.
    """
    problem, rank = basis.centered, basis.to_scores.shape[1]
    if len(rows) < rank:
        return False
    X = problem.objective.X[rows]
    columns = Columns.of(X, removed=problem.design.removed(problem.data.X[rows], X))
    return bool(len(columns.kept) >= rank)
