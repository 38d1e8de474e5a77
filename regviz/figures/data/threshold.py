"""Drag the cut-off that turns a probability into a decision."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.analysis.decisions import Ranking
from regviz.core.arrays import Array, Indices
from regviz.core.checks import Refusal
from regviz.core.models.family import Kind
from regviz.core.models.labels import true_classes
from regviz.core.problem.data import Dataset
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.controls import control
from regviz.figures.data.evaluation import Evaluation
from regviz.figures.scene import Chart, Handle, Readout, Scene
from regviz.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Decisions:
    """The second class is decided wherever the score reaches `score`."""

    evaluation: Evaluation
    ranking: Ranking
    score: float

    @classmethod
    def of(cls, experiment: Experiment) -> "Decisions":
        """At the scenario's threshold."""
        if (family := experiment.family).kind is not Kind.TWO_CLASSES:
            raise _needs_two_classes(experiment.data)
        evaluation = Evaluation.of(experiment)
        score = float(family.score_for(np.array(experiment.display.threshold)))
        return cls(
            evaluation, Ranking.of(evaluation.scores[0], true_classes(evaluation.targets)), score
        )

    @property
    def counts(self) -> Indices:
        """The confusion matrix."""
        return self.ranking.confusion(self.score)


def _needs_two_classes(data: Dataset) -> Refusal:
    if (count := len(np.unique(data.y))) == 2:
        return Refusal(
            "A cut-off needs a model of two classes.", {"Use logistic": {"model": "logistic"}}
        )
    return Refusal(
        f"A cut-off decides between two classes, and {data.target_name} has {count:,} different "
        "values. Choose a target with two classes."
    )


def scene(experiment: Experiment) -> Scene:
    """The boundary, the ROC curve and the confusion matrix, at one cut-off."""
    decisions = Decisions.of(experiment)
    evaluation, counts = decisions.evaluation, decisions.counts
    yes = evaluation.names[1]
    (hits, called, positives) = (counts[1, 1], counts[:, 1].sum(), counts[1].sum())
    slider = control(experiment, "threshold")
    caption = (
        f"Precision: of the {called:,} called {yes}, {hits:,} really are. Recall: of the "
        f"{positives:,} that really are, {hits:,} are caught."
    )
    both = len(decisions.ranking.negatives) and len(decisions.ranking.positives)
    notes = [] if both else ["The held-out rows are all of one class, so they have no ROC curve."]
    charts = [_boundary(experiment, decisions), *([_roc(decisions)] if both else [])]
    precision = f"{hits / called:.1%}" if called else "none called"
    recall = f"{hits / positives:.1%}" if positives else "none to catch"

    def moved(_: Scenario, text: str) -> dict[str, float]:
        return {"threshold": float(np.clip(round(float(text), 2), slider.low, slider.high))}

    return Scene(
        [*charts, evaluation.board(counts, caption)],
        fills_screen=bool(both),
        summary="Lower it to catch more, at the price of false alarms.",
        controls=[slider],
        readouts=[
            *evaluation.class_scores(counts, catches=False),
            Readout("precision", precision, f"Of those called {yes}, the fraction that are."),
            Readout("recall", recall, f"Of those that are {yes}, the fraction caught."),
        ],
        notes=[*experiment.fit.notes, *notes],
        actions={"threshold": moved},
    )


def _boundary(experiment: Experiment, decisions: Decisions) -> Chart:
    (viewport, weights), threshold = experiment.drawn_optimum, experiment.display.threshold
    problem, moved = viewport.problem, weights.copy()
    moved[0, 0] -= decisions.score  # the cut-off is where this model's score is 0
    style: dict[str, Any] = {"color": "accent", "width": 3, "label": "boundary"}
    handles, lines = [], []
    if len(viewport.shown) == 1:
        x = viewport.ticks(129)
        crossings = _zeros(x, viewport.scores(moved, x)[0])
        edges = np.r_[x[0], crossings, x[-1]]
        above = viewport.scores(moved, (edges[:-1] + edges[1:]) / 2)[0] >= 0
        corners = np.column_stack([edges[:-1], edges[1:], edges[1:] * np.nan])[:, [0, 0, 1, 1, 2]]
        heights = np.tile([-1, 2, 2, -1, np.nan], len(corners))
        shapes = [
            np.column_stack([np.where(above[:, None] == k, corners, np.nan).ravel(), heights])
            for k in (0, 1)
        ]
        lines = [
            look.line(x, viewport.means(weights, x)[0], "model", "accent", width=2, opacity=0.6),
            look.line(x[[0, -1]], [threshold] * 2, "cut-off", width=1.5),
        ]
        if viewport.panels:  # a jump from one panel to the next is no boundary
            crossings = crossings[viewport.panels.at(crossings)[1] % 1 > 0]
        if crossings.size:
            lines.append(look.stems(crossings, -1, 2, **style))
        at = x[-1] - 0.08 * np.ptp(x)
        handles = [Handle("threshold", "Cut-off line", at, threshold, moves="y", anywhere=True)]
    else:
        shapes = list(viewport.regions(moved[None], np.zeros(1))[0, 0])
        lines = [look.shape("line", viewport.boundaries(moved[None])[0], **style)]
    marks = [
        look.shape("area", shapes[k], opacity=0.16, **look.class_look(problem, k)) for k in (0, 1)
    ]
    marks += [*data_chart.points(viewport), *data_chart.held_out(experiment), *lines]
    alt = f"The rows, and the boundary at which the probability is {threshold:g}."
    chart = data_chart.chart(
        viewport, "Decisions", alt, marks, "The shade is the class that is decided. "
    )
    return replace(chart, handles=handles)


def _zeros(x: Array, y: Array) -> Array:
    """Where the line through these points crosses 0."""
    i = np.flatnonzero(np.diff(y >= 0))
    return np.asarray(x[i] - y[i] * (x[i + 1] - x[i]) / (y[i + 1] - y[i]))


def _roc(decisions: Decisions) -> Chart:
    no, yes = decisions.evaluation.names
    here, area = decisions.ranking.rates(np.array([decisions.score]))[:, 0], decisions.ranking.area
    marks = [
        look.line([0, 1], [0, 1], "guessing", "muted", width=1),
        look.shape("line", decisions.ranking.curve().T, width=2.5, label="every cut-off"),
        look.point(*here, color="accent", size=15, label="this cut-off"),
    ]
    alt = f"Recall against false alarms. This cut-off has {here[1]:.0%} and {here[0]:.0%}."
    figure = look.flat(look.axis("false alarms", (-0.03, 1.03)), look.axis("recall", (-0.04, 1.04)))
    caption = (
        f"False alarms: the fraction of {no} that is called {yes}. The area under the curve is "
        f"{area:.3f}."
    )
    return Chart("roc", "ROC curve", alt, figure, marks, caption=caption)
