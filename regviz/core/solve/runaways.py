"""Whether a loss falls for ever, as a sentence on why it does, or None."""

from collections.abc import Callable

from regviz.core.arrays import Array
from regviz.core.problem import Problem
from regviz.core.solve import causes, levels, separation
from regviz.core.solve.basis import Basis
from regviz.core.solve.basis_objective import BasisObjective


def at_end(basis: Basis, objective: BasisObjective, coordinates: Array) -> str | None:
    """Why the loss falls for ever, if it does, given where Newton's method ended."""
    problem, loss = basis.centered, objective.loss
    if objective.has_penalty:
        return None
    if problem.classes:
        if (found := separation.find(loss, coordinates)) is None:
            return None
        return causes.separation(problem, found.direction @ basis.to_centered.T, found.complete)
    direction = separation.find_falling(loss)
    return None if direction is None else causes.runaway(problem, direction @ basis.to_centered.T)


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
    if levels.one_sided(problem, zero_or_one=True):
        if problem.classes:
            return causes.separation(problem, weights, complete=False)
        return causes.runaway(problem, weights)
    for name, own in levels.doubtful(problem, weights):
        if cause := runaway_of(own):
            return f"Among the rows with {name}, {cause[0].lower()}{cause[1:]}"
    return runaway
