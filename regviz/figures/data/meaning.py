"""A sentence on what each weight means, in the data's own units."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem.variables import columns_of
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Board

MOST_LINES = 12


def board(experiment: Experiment) -> Board:
    """A sentence for each weight, where one can be read alone."""
    fit, lines, caption = experiment.fit, [], ""
    if fit.status == "not_converged":
        lines = ["Other weights may fit better, so these say nothing about the features."]
    elif fit.status != "optimum":
        lines = ["Other weights fit as well or better, so these say nothing about the features."]
    elif experiment.problem.design.degree > 1:
        lines = [
            "A feature also acts through its products, so no weight can be read alone. Try "
            "cases under Predict."
        ]
    else:
        lines = list(_sentences(experiment))
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"… and {len(lines) - MOST_LINES} more, which the download has."]
        if experiment.data.X.shape[1] > 1:
            caption = "Each holds the other features fixed. "
        if experiment.objective.has_penalty:
            caption += "The penalty has shrunk the weights. "
        caption += "They describe the model, and need not be causes."
    if experiment.family.log_of == "odds" and caption:
        caption += (
            " The odds are one class's probability over another's, and each factor is an odds "
            "ratio: exp(weight × change)."
        )
    return Board("meaning", "What the weights say", lines, caption=caption)


def _sentences(experiment: Experiment) -> Iterator[str]:
    data, weights, places = (
        experiment.data,
        experiment.fit.weights,
        columns_of(experiment.data.variables),
    )
    uses = Counter(name for term in data.terms for name in term.columns)
    tied = [term for term in data.terms if any(uses[name] > 1 for name in term.columns)]
    unread = {each.name for term in tied for each in term.variables(data.inputs.variables)}
    logs = {str(t): t.columns[0] for t in data.terms if len(t.factors) == 1 and t.factors[0].log}
    for variable in (each for each in data.variables if each.name not in unread):
        for j, level in enumerate(variable.levels[1:] or [""], places[variable.name].start):
            step = 1.0 if variable.levels else _step(data.X[:, j])
            if level:
                change = f"{variable.name} = {level}, against the baseline {variable.levels[0]},"
            elif variable.name in logs:
                change, step = f"Each doubling of {logs[variable.name]}", math.log(2)
            elif variable.origin is not None:
                change = (
                    f"Each {'day' if step == 1 else f'{step:,g} days'} later in {variable.name}"
                )
            else:
                change = f"Each extra {step:,g} in {variable.name}"
            yield f"{change} {_effect(experiment, step * weights[:, 1 + j])}."
    if tied:
        yield (
            f"{listing(map(str, tied), 5)} move together, so none of their weights can be read "
            "alone. Try cases under Predict."
        )
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    if (far := np.maximum(low, -high) > (high - low) / 2).any():
        names = listing(np.compress(far, data.feature_names), 3)
        yield f"The intercept only sets the height of the fit: no row is near 0 in {names}."
        return
    origins = dict.fromkeys(
        "each category at its baseline"
        if each.levels
        else f"each {'term' if data.terms else 'number'} at 0"
        if each.origin is None
        else "each date at its earliest"
        for each in data.variables
    )
    start = experiment.family.mean(weights[:, :1])[:, 0]
    what = f"the prediction is {look.significant(start[0], 3)}"
    if classes := experiment.fit.classes:
        k = int(start.argmax())
        what = (
            f"the probability of {look.class_name(classes[k if len(start) > 1 else 1])} is "
            f"{look.number(start[k])}"
        )
    yield f"The intercept: with {listing(origins)}, {what}."


def _step(values: Array) -> float:
    """A change that is usual for this feature: 1, unless that is tiny or huge."""
    spread = float(values.std())
    return 1.0 if 0.3 <= spread <= 30 or not spread else 10.0 ** math.floor(math.log10(spread))


def _effect(experiment: Experiment, changes: Array) -> str:
    family, names = (experiment.family, look.class_names(experiment.fit.classes))
    if family.log_of == "prediction":
        return f"multiplies the predicted {experiment.data.target_name} by {_factor(changes[0])}"
    if not family.log_of:
        what = (
            f"the predicted {experiment.data.target_name}"
            if family.straight
            else f"the score of {names[1]}"
            if names
            else "the score"
        )
        if not changes[0]:
            return f"leaves {what} as it is"
        return (
            f"{'raises' if changes[0] > 0 else 'lowers'} {what} by "
            f"{look.significant(abs(changes[0]), 3)}"
        )
    if len(changes) == 1:
        return f"multiplies the odds of {names[1]} by {_factor(changes[0])}"
    base = experiment.objective.reference or 0
    others = np.delete(np.arange(len(names)), base)
    factors = listing(f"by {_factor(changes[k] - changes[base])} for {names[k]}" for k in others)
    return f"multiplies the odds {factors}, compared with {names[base]}"


def _factor(log: float) -> str:
    return look.significant(math.exp(log), 3) if abs(log) < 9 else look.from_log(log)
