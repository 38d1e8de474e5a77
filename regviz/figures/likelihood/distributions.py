"""One row's target and predicted distributions, which its cross-entropy compares."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.models.family import latent
from regviz.core.models.labels import true_classes
from regviz.figures import look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.scene import Chart, Mark


def distributions(manual: ManualModel) -> Chart:
    """The picked row's target, beside the model's prediction."""
    problem, objective = manual.experiment.problem, manual.experiment.objective
    if not problem.classes:
        return _counts(manual) if objective.family.discrete else _density(manual)
    predicted = objective.family.mean(objective.scores(manual.weights))[:, manual.row]
    if len(predicted) == 1:
        predicted = np.r_[1 - predicted, predicted]
    names = [look.class_name(label) for label in problem.classes]
    return bars(names, predicted, int(true_classes(objective.targets)[manual.row]))


def bars(names: Sequence[str], predicted: Array, own: int) -> Chart:
    """A row's two distributions over the classes."""
    marks = []
    for k, p in enumerate(predicted):
        marks += [
            look.bar(k - 0.2, 0.36, float(k == own), color="muted", label="target", terms=["y"]),
            look.bar(
                k + 0.2,
                0.36,
                p,
                color="accent",
                label="predicted",
                terms=["p", "P"] if k == own else ["p"],
            ),
        ]
    ticks = [f"{look.plain(name)}<br>{p:.1%}" for name, p in zip(names, predicted, strict=True)]
    across = look.axis(
        "",
        (-0.6, len(predicted) - 0.4),
        tickvals=list(range(len(predicted))),
        ticktext=ticks,
        showgrid=False,
    )
    alt = "Bars for the target, all on one class, and for the predicted probabilities."
    return Chart(
        "distributions",
        "Its two distributions",
        alt,
        look.flat(across, look.axis("probability", (0, 1.05))),
        marks,
    )


def _counts(manual: ManualModel) -> Chart:
    objective = manual.experiment.objective
    score, label = (
        objective.scores(manual.weights)[:, [manual.row]],
        objective.targets[0, manual.row],
    )
    mean = min(objective.family.mean(score).item(), 2 * objective.targets.max())
    y = np.union1d(np.linspace(0, max(label, mean + 4 * np.sqrt(mean)) + 2, 60).round(), [label])
    chances = np.exp(objective.family.log_likelihood(score, y[None]))
    top = look.round_up(1.1 * chances.max())
    stems = look.strokes(y, y), look.strokes(0, chances)
    marks = [
        Mark("line", *stems, color="accent", width=5, label="predicted", terms=["z"]),
        _label_arrow(label, top),
        look.point(label, chances[y == label][0], color="accent", size=13, terms=["P"]),
    ]
    across = look.axis(manual.experiment.data.target_name, span(y))
    figure = look.flat(across, look.axis("probability", (0, top)))
    return Chart("distributions", "", "Each count's probability, and the label.", figure, marks)


def _label_arrow(label: float, top: float) -> Mark:
    style: dict[str, Any] = {"color": "muted", "width": 3, "terms": ["y"]}
    return Mark("arrow", [label, label], [0, 0.97 * top], label="target: all at its label", **style)


def _density(manual: ManualModel) -> Chart:
    objective = manual.experiment.objective
    score, label = objective.scores(manual.weights)[0, manual.row], objective.targets[0, manual.row]
    limits = span(np.r_[objective.targets[0], score], 0.15)
    y = np.union1d(np.linspace(*limits, 60), score + manual.scale * np.linspace(-4, 4, 81))
    density = latent(objective.family).noise.density(np.r_[y, label] - score, manual.scale)
    top = look.round_up(1.1 * density.max())
    marks = [
        Mark(
            "area",
            np.r_[y[0], y, y[-1]],
            np.r_[0, density[:-1], 0],
            color="accent",
            opacity=0.45,
            label="predicted",
            terms=["f", "ε", "c"],
        ),
        Mark(
            "line", [score, score], [0, density.max()], color="accent", label="score", terms=["z"]
        ),
        _label_arrow(label, top),
        look.point(label, density[-1], color="accent", size=13, terms=["P"]),
    ]
    figure = look.flat(
        look.axis(manual.experiment.data.target_name, limits), look.axis("density", (0, top))
    )
    return Chart(
        "distributions",
        "Its two distributions",
        "The predicted density, and a spike at the label.",
        figure,
        marks,
    )
