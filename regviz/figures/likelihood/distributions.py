"""One data point's label, beside the distribution that the model predicts for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.models.labels import true_classes
from regviz.figures import look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.scene import Chart, Mark


def distributions(manual: ManualModel) -> Chart:
    """The chosen data point's label, beside the model's prediction."""
    problem, objective = manual.experiment.problem, manual.experiment.objective
    if not problem.classes:
        return _number(manual)
    predicted = objective.family.mean(objective.scores(manual.weights))[:, manual.row]
    if len(predicted) == 1:
        predicted = np.r_[1 - predicted, predicted]
    names = look.class_names(problem.classes)
    return bars(names, predicted, int(true_classes(objective.targets)[manual.row]))


def bars(names: Sequence[str], predicted: Array, own: int) -> Chart:
    """The label and the prediction, as two distributions over the classes."""
    marks = []
    for k, p in enumerate(predicted):
        terms = ["p", "P"] if k == own else ["p"]
        label = look.bar(k - 0.2, 0.36, float(k == own), color="muted", terms=["y"])
        prediction = look.bar(k + 0.2, 0.36, p, color="accent", terms=terms)
        marks += [
            replace(label, label="label", key="target"),
            replace(prediction, label="prediction", key="predicted"),
        ]
    ticks = [f"{look.plain(name)}<br>{p:.1%}" for name, p in zip(names, predicted, strict=True)]
    alt = f"The true class is {names[own]}. Its predicted probability is {predicted[own]:.1%}."
    across = look.class_axis(ticks) | {"zeroline": False}
    figure = look.flat(across, look.axis("probability", (0, 1.05)))
    caption = "The label puts probability 1 on one class. The prediction should be close to it."
    return Chart("distributions", "Label and prediction", alt, figure, marks, caption=caption)


def _number(manual: ManualModel) -> Chart:
    """The predicted density or, for counts, each one's probability. An arrow marks the label."""
    objective, scale = manual.experiment.objective, manual.scale
    family, labels = objective.family, objective.targets[0]
    score, label = objective.scores(manual.weights)[:, [manual.row]], labels[manual.row]
    mean = family.mean(score).item()
    limits = span(np.r_[labels, mean], 0.15)
    y = np.r_[np.linspace(*limits, 60), mean + scale * np.linspace(-4, 4, 81)]
    y = np.union1d(np.maximum(y, 0).round() if family.discrete else y, [label])
    heights = np.exp(family.log_likelihood(score, y[None], scale))
    top = look.round_up(1.1 * heights.max())
    shape = Mark("area", np.pad(y, 1, "edge"), np.pad(heights, 1), opacity=0.45)
    shape = look.stems(y, 0, heights, width=5) if family.discrete else shape
    arrow = Mark("arrow", [label, label], [0, 0.97 * top], color="muted", width=3, terms=["y"])
    word, height = "probability" if family.discrete else "density", heights[y == label][0]
    center = look.line([mean, mean], [0, heights.max()], "prediction", terms=["z"], key="its mean")
    marks = [
        replace(shape, color="accent", label=f"predicted {word}", terms=["ε"], key="predicted"),
        center,
        replace(arrow, label="label y", key="target: all at its label"),
        look.point(label, height, color="accent", size=13, terms=["P"], label="P", on_chart=True),
    ]
    name = manual.experiment.data.target_name
    figure = look.flat(look.axis(name, limits), look.axis(word, (0, top)))
    alt = (
        f"The model predicts {look.number(mean, 2)}. The label is {look.number(label, 2)}, where "
        f"the predicted {word} is {look.number(height)}."
    )
    return Chart("distributions", "Label and prediction", alt, figure, marks)
