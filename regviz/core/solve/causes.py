"""The sentences that say why a fit has no single answer, naming the columns."""

import numpy as np

from regviz.core.arrays import Array, Mask
from regviz.core.checks import listing, plural
from regviz.core.problem import Problem
from regviz.core.solve.levels import levels_of, one_sided

L2_GIVES_MINIMUM = "An L2 (ridge) penalty would give the loss a minimum, at finite weights."
NO_MINIMUM = (
    "So the loss has no minimum: it keeps falling as the weights grow without limit. "
    + L2_GIVES_MINIMUM
)
NOT_UNIQUE = "So the weights are not unique: other weights give the same predictions."


def not_converged(problem: Problem) -> str:
    """The solver stopped at weights that fail the test of an optimum."""
    objective, design = problem.objective, problem.design
    sentences = [f"The fit did not converge, so no minimum of the {objective.name} was found."]
    cures = ["stronger regularization" if objective.has_penalty else "an L2 (ridge) penalty"]
    if problem.classes and not objective.has_penalty:
        sentences.append("Some data points may be perfectly separable, and then no minimum exists.")
    if objective.has_penalty and not design.standardized:
        cures.append("standardized features")
    if design.degree > 1:
        cures.append("a lower polynomial degree")
    return " ".join([*sentences, f"The fit may converge with {', or with '.join(cures)}."])


def _unique_with(change: str) -> str:
    return f"{change}, or an L2 (ridge) penalty, would remove this redundancy."


def dependence(problem: Problem, follows: dict[int, list[int]]) -> list[str]:
    """Too few rows, too few values for the degree, constant columns and collinear columns."""
    names, (n, count) = problem.design.centered_names, problem.objective.X.shape
    if not follows:
        return []
    if n < count:
        return [
            f"There are too few data points: {plural(n, 'row')} cannot determine {count} "
            f"parameters ({listing(names)}). {NOT_UNIQUE} "
            + _unique_with("More data points, fewer features")
        ]
    notes = []
    if absent := [each.name for each in levels_of(problem.data) if not each.rows.any()]:
        notes.append(
            f"No data point in the training data has {' or '.join(absent[:3])}. So the weights "
            f"are not unique. {_unique_with('Training data with such points')}"
        )
        if len(absent) == len(follows):
            return notes
    terms, dependent = problem.design.terms, list(follows)
    powers = [terms[j] for j in follows if len(terms[j]) > 1 and len(set(terms[j])) == 1]
    for feature in sorted({term[0] for term in powers}):
        if 1 < (values := len(np.unique(problem.data.X[:, feature]))) <= problem.design.degree:
            notes.append(
                f"{names[1 + feature]} has only {values} different values, so its powers above "
                f"{values - 1} add nothing. {NOT_UNIQUE} {_unique_with('A lower degree')}"
            )
            follows = {j: each for j, each in follows.items() if terms[j].count(feature) < values}
    constant = [names[j] for j, others in follows.items() if not any(others)]
    if constant:
        verb = "is" if len(constant) == 1 else "are"
        given = constant[0] in problem.data.feature_names  # and not made by the degree
        cure = "Leaving out every constant column" if given else "A lower degree"
        notes.append(
            f"{listing(constant)} {verb} constant, like the column of ones for the intercept. "
            f"{NOT_UNIQUE} {_unique_with(cure)}"
        )
    for j, others in follows.items():
        if any(others):
            group = listing(names[i] for i in [*others, j] if i)
            cure = "A lower degree" if len(terms[j]) > 1 else f"Leaving out {names[j]}"
            notes.append(
                f"{group} are collinear, which means that they are linearly "
                f"dependent{' with the intercept' if 0 in others else ''}. {NOT_UNIQUE} "
                f"{_unique_with(cure)}"
            )
    repeats = (
        "In all, these columns are linear combinations of earlier columns: "
        f"{listing(names[j] for j in dependent)}."
    )
    return notes if len(notes) <= 4 else [*notes[:3], repeats]


def flat_bottom(problem: Problem) -> str:
    """A loss made of straight pieces can be level at its lowest. L2 still fixes the slopes."""
    which = (
        f"the weights of {listing(problem.design.names)} are not unique: many other weights are "
        "equally good"
    )
    if problem.objective.l2:
        which = "the intercept is not unique: many other values are equally good"
    return (
        f"The {problem.family.title} loss is flat at its minimum. So {which}. In the same way, an "
        "even number of values has many medians."
    )


def separation(problem: Problem, direction: Array, complete: bool) -> str:
    """Complete or quasi-separation, along these working weights."""
    classes = problem.classes
    members = np.array([problem.data.y == label for label in classes])
    # A level or a column that does it alone is the clearest cause. Otherwise name all that move.
    levels, alone = one_sided(problem), _find_splitting_columns(problem, members, complete)
    splitting = list(dict.fromkeys(name for group in alone.values() for name in group))
    if complete:
        columns = (
            listing(splitting)
            if alone and len(classes) == 2
            else _list_moved_columns(problem, direction)
        )
        cause = f"The classes are perfectly separable by {columns} (complete separation)"
    elif levels:
        cause = (
            f"Some data points are perfectly separable by {listing([*levels, *splitting])} "
            f"(quasi-separation): {'; '.join(list(levels.values())[:3])}"
        )
    elif alone and len(classes) > 2:
        apart = ("Each of the classes " if len(alone) > 1 else "Class ") + listing(
            classes[k] for k in alone
        )
        cause = (
            f"{apart} is separable from the other classes by {listing(splitting)} "
            "(quasi-separation)"
        )
    else:
        columns = listing(splitting) or _list_moved_columns(problem, direction)
        cause = f"Some data points are perfectly separable by {columns} (quasi-separation)"
    return f"{cause}. {NO_MINIMUM}"


def has_separating_column(problem: Problem) -> bool:
    """Whether one column alone separates some rows, which needs no fit to see."""
    members = np.array([problem.data.y == label for label in problem.classes])
    return bool(_find_splitting_columns(problem, members, False))


def _find_splitting_columns(
    problem: Problem, members: Mask, complete: bool
) -> dict[int, list[str]]:
    """For each class, the columns in which a threshold separates it from the rest."""
    X, design = problem.objective.X, problem.design
    levelled = [each.is_indicator for each in problem.data.variables for _ in each.features]
    # A level that does so is named by `one_sided`, and its products add nothing.
    eligible = [complete or not any(levelled[i] for i in term) for term in design.terms]
    found, names = {}, design.centered_names
    lows, highs = np.stack([((own := X[rows]).min(0), own.max(0)) for rows in members], axis=1)
    for k in range(len(members) if len(members) > 2 else 1):
        low, high = np.delete(lows, k, 0).min(0), np.delete(highs, k, 0).max(0)  # of the rest
        gap = np.maximum(lows[k] - high, low - highs[k])
        splits = (gap > 0 if complete else (gap >= 0) & (highs.max(0) > lows.min(0))) & eligible
        if splits.any():
            found[k] = [names[j] for j in np.flatnonzero(splits)]
    return found


def no_optimum(problem: Problem, direction: Array) -> str:
    """The loss of some classes or counts falls for ever along these working weights."""
    if problem.classes:
        return separation(problem, direction, complete=False)
    if levels := one_sided(problem):
        return f"In the training data, {'; '.join(list(levels.values())[:3])}. {NO_MINIMUM}"
    columns = _list_moved_columns(problem, direction) or "the intercept"
    return (
        "The loss has no minimum: it keeps falling as the weights of "
        f"{columns} grow without limit. {L2_GIVES_MINIMUM}"
    )


def _list_moved_columns(problem: Problem, direction: Array) -> str:
    reach = np.abs(direction).max(axis=0) * np.ptp(problem.objective.X, axis=0)
    names = problem.design.centered_names
    return listing(names[j] for j in np.flatnonzero(reach > 1e-6 * reach.max()))
