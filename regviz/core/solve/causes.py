"""The sentences that say why a fit has no single answer, naming the columns."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import listing, plural
from regviz.core.problem import Problem

OUT_OF_REACH = (
    "Some rows are separable, or so nearly that no optimum was found: the loss was still falling "
    "when the fit stopped. A penalty gives a firm answer."
)


def too_weak(problem: Problem) -> str:
    """A penalty gives an optimum, but may leave it out of reach."""
    cure = "Raise it" if problem.design.standardized else "Standardize them"
    return (
        "No optimum was found: the objective was still falling when the fit stopped. The penalty "
        f"is too weak for columns of this size. {cure}."
    )


def dependence(problem: Problem, follows: dict[int, list[int]]) -> list[str]:
    """Too few rows, constant columns and collinear columns."""
    names, (n, count) = problem.design.names, problem.objective.X.shape
    if follows and n < count:
        return [
            f"{plural(n, 'row')} cannot determine {count} parameters ({listing(names)}), so the "
            "weights are not unique. Add rows, drop features, or add an L2 penalty."
        ]
    constant = [names[j] for j, others in follows.items() if not any(others)]
    notes = []
    if constant:
        verb = "is" if len(constant) == 1 else "are"
        notes.append(
            f"{listing(constant)} {verb} constant, like the intercept's column of ones, so the "
            "weights are not unique. Drop every constant column."
        )
    for j, others in follows.items():
        if any(others):
            group = listing(names[i] for i in [*others, j] if i)
            cure = "Lower the degree" if len(problem.design.terms[j]) > 1 else f"Drop {names[j]}"
            notes.append(
                f"{group} are collinear: linearly "
                f"dependent{' with the intercept' if 0 in others else ''}, so the weights are not "
                f"unique, though the fitted values are. {cure}, or add an L2 penalty."
            )
    return notes if len(notes) <= 4 else [*notes[:3], _more_dependence(names, list(follows))]


def flat_bottom(problem: Problem) -> str:
    """A loss made of straight pieces can be level at its lowest. L2 still fixes the slopes."""
    which = (
        f"the weights of {listing(problem.design.names)} are not unique: these are one of many "
        "equally good sets"
    )
    if problem.objective.l2:
        which = "the intercept is not unique: this is one of many equally good values"
    return (
        f"The {problem.family.title} loss is flat at its lowest, so {which}, as an even number "
        "of values has many medians."
    )


def separation(problem: Problem, direction: Array, complete: bool) -> str:
    """Complete or quasi-separation, along these working weights."""
    X, names, classes = problem.objective.X, problem.design.names, problem.classes
    members = np.array([problem.data.y == label for label in classes])
    # A column that does it alone is the clearest cause; otherwise name those that take part.
    alone: dict[int, list[str]] = {}
    for k in range(len(classes) if len(classes) > 2 else 1):
        inside, outside = X[members[k]], X[~members[k]]
        gap = np.maximum(inside.min(0) - outside.max(0), outside.min(0) - inside.max(0))
        splits = gap > 0 if complete else (gap >= 0) & (np.ptp(X, axis=0) > 0)
        if splits.any():
            alone[k] = [names[j] for j in np.flatnonzero(splits)]
    columns = _moved(problem, direction)
    if alone and (len(classes) == 2 or not complete):
        columns = listing(dict.fromkeys(name for group in alone.values() for name in group))
    if complete:
        cause = f"The classes are perfectly separable by {columns} (complete separation)"
    elif alone and len(classes) > 2:
        apart = listing(classes[k] for k in alone)
        cause = f"Class {apart} is separable from the rest by {columns} (quasi-separation)"
    else:
        cause = f"Some rows are perfectly separable by {columns} (quasi-separation)"
    return (
        f"{cause}, so no optimum exists: the loss keeps falling as the weights grow without "
        "limit. A penalty gives a finite answer."
    )


def runaway(problem: Problem, direction: Array) -> str:
    """Any other loss that falls for ever along these working weights."""
    return (
        "No optimum exists: the loss keeps falling as the weights of "
        f"{_moved(problem, direction) or 'the intercept'} grow without limit. A penalty gives a "
        "finite answer."
    )


def _moved(problem: Problem, direction: Array) -> str:
    reach = np.abs(direction).max(axis=0) * np.ptp(problem.objective.X, axis=0)
    return listing(problem.design.names[j] for j in np.flatnonzero(reach > 1e-6 * reach.max()))


def _more_dependence(names: tuple[str, ...], dependent: list[int]) -> str:
    return f"In all, these columns repeat earlier ones: {listing(names[j] for j in dependent)}."
