"""One row's target and predicted distributions, which its cross-entropy compares."""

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
    """The picked row's target, beside the model's prediction."""
    problem, objective = manual.experiment.problem, manual.experiment.objective
    if not problem.classes:
        return _number(manual)
    predicted = objective.family.mean(objective.scores(manual.weights))[:, manual.row]
    if len(predicted) == 1:
        predicted = np.r_[1 - predicted, predicted]
    names = look.class_names(problem.classes)
    return bars(names, predicted, int(true_classes(objective.targets)[manual.row]))


def bars(names: Sequence[str], predicted: Array, own: int) -> Chart:
    """A row's two distributions over the classes."""
    marks = []
    for k, p in enumerate(predicted):
        terms = ["p", "P"] if k == own else ["p"]
        marks += [
            look.bar(k - 0.2, 0.36, float(k == own), color="muted", label="target", terms=["y"]),
            look.bar(k + 0.2, 0.36, p, color="accent", label="predicted", terms=terms),
        ]
    ticks = [f"{look.plain(name)}<br>{p:.1%}" for name, p in zip(names, predicted, strict=True)]
    alt = "Bars for the target, all on one class, and for the predicted probabilities."
    figure = look.flat(look.class_axis(ticks), look.axis("probability", (0, 1.05)))
    return Chart("distributions", "Its two distributions", alt, figure, marks)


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
    marks = [
        replace(shape, color="accent", label="predicted", terms=["f", "ε", "c"]),
        look.line([mean, mean], [0, heights.max()], "its mean", "ink", terms=["z"]),
        replace(arrow, label="target: all at its label"),
        look.point(label, heights[y == label][0], color="accent", size=13, terms=["P"]),
    ]
    up = look.axis("probability" if family.discrete else "density", (0, top))
    figure = look.flat(look.axis(manual.experiment.data.target_name, limits), up)
    alt = "The predicted distribution, and an arrow at the label."
    return Chart("distributions", "Its two distributions", alt, figure, marks)
