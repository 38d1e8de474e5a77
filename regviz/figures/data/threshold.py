"""Drag the threshold that turns a probability into a decision."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.analysis.decisions import Ranking, confusion
from regviz.core.analysis.geometry import zero_crossings
from regviz.core.arrays import Indices
from regviz.core.checks import Refusal, plural
from regviz.core.models.family import Kind
from regviz.core.models.labels import true_classes
from regviz.core.problem.data import Dataset
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.controls import control
from regviz.figures.data.evaluation import Evaluation
from regviz.figures.scene import Advice, Chart, Handle, Readout, Scene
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
        decided = (self.evaluation.scores[0] >= self.score).astype(np.intp)
        return confusion(true_classes(self.evaluation.targets), decided, 2)


def _needs_two_classes(data: Dataset) -> Refusal:
    if (count := len(np.unique(data.y))) == 2:
        return Refusal(
            "A threshold needs a model of two classes.", {"Use logistic": {"model": "logistic"}}
        )
    return Refusal(
        f"A threshold decides between two classes, but {data.target_name} has {count:,} different "
        "values. Choose a target with two classes."
    )


def scene(experiment: Experiment) -> Scene:
    """The boundary, the ROC curve and the confusion matrix, at one threshold."""
    decisions = Decisions.of(experiment)
    evaluation, counts = decisions.evaluation, decisions.counts
    yes = evaluation.names[1]
    (hits, called, positives) = (counts[1, 1], counts[:, 1].sum(), counts[1].sum())
    slider = control(experiment, "threshold")
    caption = (
        f"The model predicts {yes} for {plural(int(called), 'data point')}, and is correct for "
        f"{hits:,} of them (precision). It finds {hits:,} of the {positives:,} whose true class is "
        f"{yes} (recall)."
    )
    both = len(decisions.ranking.negatives) and len(decisions.ranking.positives)
    notes = [] if both else ["The test data has only one class, so there is no ROC curve."]
    charts = [_boundary(experiment, decisions), *([_roc(decisions)] if both else [])]
    precision = f"{hits / called:.1%}" if called else "undefined"
    recall = f"{hits / positives:.1%}" if positives else "undefined"

    def moved(_: Scenario, text: str) -> dict[str, float]:
        return {"threshold": float(np.clip(round(float(text), 2), slider.low, slider.high))}

    return Scene(
        [*charts, evaluation.board(counts, caption)],
        summary=[
            f"The model predicts {yes} when its probability is at least the threshold.",
            Advice(
                f" Lower the threshold to find more of {yes}, and watch the false positives.",
                "threshold",
            ),
        ],
        controls=[slider],
        readouts=[
            *evaluation.class_scores(counts),
            Readout(
                "precision",
                precision,
                f"The fraction of the predictions of {yes} that are correct.",
            ),
            Readout(
                "recall", recall, f"The fraction of the data points of {yes} that the model finds."
            ),
        ],
        notes=[*experiment.fit.notes, *notes],
        actions={"threshold": moved},
    )


def _boundary(experiment: Experiment, decisions: Decisions) -> Chart:
    (viewport, weights), threshold = experiment.drawn_optimum, experiment.display.threshold
    problem, moved = viewport.problem, weights.copy()
    moved[0, 0] -= decisions.score  # the threshold is where this model's score is 0
    style: dict[str, Any] = {"color": "accent", "width": 3, "label": "decision boundary"}
    style |= {"key": "boundary", "on_chart": len(viewport.shown) == 2}
    handles, lines = [], []
    if len(viewport.shown) == 1:
        x = viewport.ticks(129)
        crossings = zero_crossings(x, viewport.scores(moved, x), len(x))
        crossings = crossings[~np.isnan(crossings)]
        edges = np.r_[x[0], crossings, x[-1]]
        above = viewport.scores(moved, (edges[:-1] + edges[1:]) / 2)[0] >= 0
        corners = np.column_stack([edges[:-1], edges[1:], edges[1:] * np.nan])[:, [0, 0, 1, 1, 2]]
        heights = np.tile([-1, 2, 2, -1, np.nan], len(corners))
        shapes = [
            np.column_stack([np.where(above[:, None] == k, corners, np.nan).ravel(), heights])
            for k in (0, 1)
        ]
        curve, level = viewport.means(weights, x)[0], [threshold] * 2
        lines = [
            look.line(x, curve, "probability", "accent", opacity=0.6, key="model", on_chart=True),
            look.line(x[[0, -1]], level, "threshold", width=1.5, key="cut-off", on_chart=True),
        ]
        if viewport.panels:  # a jump from one panel to the next is no boundary
            crossings = crossings[viewport.panels.at(crossings)[1] % 1 > 0]
        if crossings.size:
            lines.append(look.stems(crossings, -1, 2, **style))
        at = x[-1] - 0.08 * np.ptp(x)
        handles = [Handle("threshold", "Threshold line", at, threshold, moves="y", anywhere=True)]
    else:
        shapes = list(viewport.regions(moved[None], np.zeros(1))[0, 0])
        lines = [look.shape("line", viewport.boundaries(moved[None])[0], **style)]
    marks = [
        look.shape("area", shapes[k], opacity=0.16, **look.class_look(problem, k)) for k in (0, 1)
    ]
    marks += [*data_chart.points(viewport), *data_chart.held_out(experiment), *lines]
    alt = f"The data, and the decision boundary, where the probability is {threshold:g}."
    caption = "The background color shows the predicted class. "
    chart = data_chart.chart(viewport, "Predicted class", alt, marks, caption)
    return replace(chart, handles=handles)


def _roc(decisions: Decisions) -> Chart:
    no, yes = decisions.evaluation.names
    here, area = decisions.ranking.rates(np.array([decisions.score]))[:, 0], decisions.ranking.area
    curve = decisions.ranking.curve().T
    marks = [
        look.line(
            [0, 1], [0, 1], "random guessing", "muted", width=1, key="guessing", on_chart=True
        ),
        look.shape("line", curve, width=2.5, label="all thresholds", key="every cut-off"),
        look.point(
            *here,
            color="accent",
            size=15,
            label="this threshold",
            key="this cut-off",
            on_chart=True,
        ),
    ]
    alt = (
        f"Recall against the false positive rate. At this threshold, the recall is {here[1]:.0%} "
        f"and the false positive rate is {here[0]:.0%}."
    )
    figure = look.flat(
        look.axis("false positive rate", (-0.03, 1.03)),
        look.axis("recall (true positive rate)", (-0.04, 1.04)),
    )
    caption = (
        f"A false positive is a data point of {no} that is predicted as {yes}. The area under the "
        f"curve (AUC) is {area:.3f}."
    )
    return Chart("roc", "ROC curve", alt, figure, marks, caption=caption)
