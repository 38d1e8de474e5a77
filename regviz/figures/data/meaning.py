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
from regviz.figures.maths import typeset
from regviz.figures.scene import Advice, Board, Text

MOST_LINES = 12


def board(experiment: Experiment) -> Board:
    """A sentence for each weight, where one can be read alone."""
    fit, title = experiment.fit, "What the weights mean"
    if fit.status != "optimum":
        cause = {
            "not_converged": "The fit did not converge, and other weights may fit better.",
            "no_optimum": "The loss has no minimum, so other weights always fit better.",
            "not_unique": "Other weights fit the data equally well.",
        }[fit.status]
        return Board("meaning", title, [f"{cause} So do not interpret these weights."])
    if experiment.problem.design.degree > 1:
        reason = (
            "In a polynomial model, a feature appears in several terms. So you cannot interpret "
            "one weight alone."
        )
        advice = Advice(" Open Predict to see how the prediction changes with a feature.", "tab")
        return Board("meaning", title, [[reason, advice]])
    lines: list[Text] = list(_sentences(experiment))
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"… and {len(lines) - MOST_LINES} more. The weights table has all."]
    caption = ""
    if experiment.data.X.shape[1] > 1:
        caption = "Each sentence assumes that the other features stay the same. "
    if experiment.objective.has_penalty:
        caption += "Regularization has made the weights smaller overall. "
    caption += "The weights describe the model. They do not show that a feature causes the label."
    if experiment.family.log_of == "odds":
        caption += (
            " The odds are the probability of one class divided by the probability of another. "
            "Each factor above is an odds ratio: "
        )
        caption += "$exp(weight × change)$."
        if experiment.objective.redundant:
            caption += (
                " Here the weight is a difference: the weight of the class, minus the weight of "
                "the class that it is compared with."
            )
        return Board("meaning", title, lines, caption=typeset(caption))
    return Board("meaning", title, lines, caption=caption)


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
                change = (
                    f"Changing {variable.name} from the baseline {variable.levels[0]} to {level}"
                )
            elif variable.name in logs:
                change, step = f"Doubling {logs[variable.name]}", math.log(2)
            elif variable.origin is not None:
                change = f"Making {variable.name} {step:,g} {'day' if step == 1 else 'days'} later"
            else:
                change = f"Increasing {variable.name} by {step:,g}"
            yield f"{change} {_effect(experiment, step * weights[:, 1 + j])}."
    if tied:
        yield (
            f"The terms {listing(map(str, tied), 5)} change together, so you cannot interpret one "
            "of their weights alone."
        )
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    if (far := np.maximum(low, -high) > (high - low) / 2).any():
        names = listing(np.compress(far, data.feature_names), 3)
        yield f"The intercept has no useful meaning, because no data point is near 0 in {names}."
        return
    origins = dict.fromkeys(
        "each category at its baseline"
        if each.levels
        else f"each {'term' if data.terms else 'numeric feature'} at 0"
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
    yield f"The intercept means that with {listing(origins)}, {what}."


def _step(values: Array) -> float:
    """A change that is usual for this feature: 1, unless that is tiny or huge."""
    spread = float(values.std())
    step = 1.0 if 0.3 <= spread <= 30 or not spread else 10.0 ** math.floor(math.log10(spread))
    return step if (values % 1).any() else max(step, 1.0)  # whole numbers change by at least 1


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
            return f"does not change {what}"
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
