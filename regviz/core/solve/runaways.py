"""Whether a loss falls for ever, as a sentence on why it does, or None."""

from collections.abc import Callable
from functools import partial

from regviz.core.arrays import Array, Indices
from regviz.core.problem import Problem
from regviz.core.solve import causes, levels, separation
from regviz.core.solve.basis import Basis
from regviz.core.solve.basis_objective import BasisObjective
from regviz.core.solve.qr import Columns


def at_end(basis: Basis, objective: BasisObjective, coordinates: Array) -> str | None:
    """Why the loss falls for ever, if it does, given where Newton's method ended."""
    problem, loss = basis.centered, objective.loss
    if objective.has_penalty:
        return None
    found = separation.find(loss, coordinates) if problem.classes else separation.find_falling(loss)
    if found is None:
        return None
    spans = partial(_span_alone, basis)
    if not found.complete and separation.ruled_out(loss, loss.scores(coordinates), spans):
        return None
    direction = found.direction @ basis.to_centered.T
    if problem.classes:
        return causes.separation(problem, direction, found.complete)
    return causes.runaway(problem, direction)


def _span_alone(basis: Basis, rows: Indices) -> bool:
    """Whether these rows span all that the others do, judged at their own scale.

    Beside an outlier's high powers, a direction can seem to change no other row.
    """
    problem, rank = basis.centered, basis.to_scores.shape[1]
    if len(rows) < rank:
        return False
    X = problem.objective.X[rows]
    columns = Columns.of(X, removed=problem.design.removed(problem.data.X[rows], X))
    return bool(len(columns.kept) >= rank)


def checked_by_level(
    problem: Problem,
    weights: Array,
    runaway: str | None,
    runaway_of: Callable[[Problem], str | None],
) -> str | None:
    """`runaway`, unless a level of a category shows a cause that was missed or not named."""
    objective = problem.objective
    if runaway and problem.classes:
        complete = separation.splits(objective.scores(weights), objective.targets)
        if complete or causes.has_one_sided_column(problem):
            return runaway
    if levels.one_sided(problem):
        if problem.classes:
            return causes.separation(problem, weights, complete=False)
        return causes.runaway(problem, weights)
    for name, own in levels.doubtful(problem, weights):
        if cause := runaway_of(own):
            return f"Among the data points with {name}: {cause}"
    return runaway
