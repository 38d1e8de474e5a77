"""Drag the cut-off that turns a probability into a decision."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.analysis.decisions import Ranking
from regviz.core.arrays import Array, Indices
from regviz.core.checks import Refusal
from regviz.core.models.family import Binary
from regviz.core.models.labels import true_classes
from regviz.core.problem.data import Dataset
from regviz.experiment.task import Task
from regviz.figures import data_chart, look
from regviz.figures.data.tested import Tested
from regviz.figures.scene import Chart, Control, Handle, Mark, Readout, Scene

LOWEST, HIGHEST = 0.01, 0.99


@dataclass(frozen=True, eq=False)
class Cut:
    """The second class is decided wherever the score reaches `score`."""

    tested: Tested
    ranking: Ranking
    score: float

    @classmethod
    def of(cls, task: Task) -> "Cut":
        """At the scenario's threshold."""
        if not isinstance(family := task.scenario.family, Binary):
            raise _needs_two_classes(task.data)
        tested = Tested.of(task)
        score = float(-family.noise.quantile(np.array(1 - task.scenario.view.threshold)))
        return cls(tested, Ranking.of(tested.scores[0], true_classes(tested.targets)), score)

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


def scene(task: Task) -> Scene:
    """The boundary, the ROC curve and the confusion matrix, at one cut-off."""
    cut, threshold = Cut.of(task), task.scenario.view.threshold
    tested, counts = cut.tested, cut.counts
    yes, (hits, called, positives) = (
        tested.names[1],
        (counts[1, 1], counts[:, 1].sum(), counts[1].sum()),
    )
    about = f"A row is called {yes} when its probability is at least this."
    caption = (
        f"Precision: of the {called:,} called {yes}, {hits:,} really are. Recall: of the "
        f"{positives:,} that really are, {hits:,} are caught."
    )
    both = len(cut.ranking.negatives) and len(cut.ranking.positives)
    return Scene(
        [_boundary(task, cut), *([_roc(cut)] if both else []), tested.board(counts, caption)],
        whole=bool(both),
        hint="Lower it to catch more, at the price of false alarms.",
        controls=[
            Control("slider", "threshold", "Cut-off", about, threshold, low=LOWEST, high=HIGHEST)
        ],
        readouts=[
            *tested.class_scores(counts, catches=False),
            Readout(
                "precision",
                f"{hits / called:.1%}" if called else "none called",
                f"Of those called {yes}, the share that are.",
            ),
            Readout(
                "recall",
                f"{hits / positives:.1%}" if positives else "none to catch",
                f"Of those that are {yes}, the share caught.",
            ),
        ],
        notes=[
            *task.fit.notes,
            *(
                []
                if both
                else ["The held-out rows are all of one class, so they have no ROC curve."]
            ),
        ],
        actions={
            "threshold": lambda text: {
                "threshold": float(np.clip(round(float(text), 2), LOWEST, HIGHEST))
            }
        },
    )


def _boundary(task: Task, cut: Cut) -> Chart:
    (view, weights), threshold = task.best, task.scenario.view.threshold
    problem, moved = view.problem, weights.copy()
    moved[0, 0] -= cut.score  # the cut-off is where this model's score is 0
    style: dict[str, Any] = {"color": "accent", "width": 3, "label": "boundary"}
    handles, lines = [], []
    if len(view.shown) == 1:
        x = view.ticks(129)
        crossings = _zeros(x, view.scores(moved, x)[0])
        edges = np.r_[x[0], crossings, x[-1]]
        above = view.scores(moved, (edges[:-1] + edges[1:]) / 2)[0] >= 0
        corners = np.column_stack(
            [edges[:-1], edges[:-1], edges[1:], edges[1:], edges[1:] * np.nan]
        )
        heights = np.tile([-1, 2, 2, -1, np.nan], len(corners))
        shapes = [
            np.column_stack([np.where(above[:, None] == k, corners, np.nan).ravel(), heights])
            for k in (0, 1)
        ]
        lines = [
            Mark(
                "line",
                x,
                view.means(weights, x)[0],
                color="accent",
                width=2,
                opacity=0.6,
                label="model",
            ),
            Mark("line", x[[0, -1]], [threshold] * 2, width=1.5, label="cut-off"),
        ]
        if crossings.size:
            lines.append(
                Mark(
                    "line",
                    look.strokes(crossings, crossings),
                    look.strokes(-1 + 0 * crossings, 2),
                    **style,
                )
            )
        at = x[-1] - 0.08 * np.ptp(x)
        handles = [Handle("threshold", "Cut-off line", at, threshold, moves="y", anywhere=True)]
    else:
        shapes = list(view.regions(moved[None], np.zeros(1))[0, 0])
        lines = [look.shape("line", view.boundaries(moved[None])[0], **style)]
    marks = [
        *(
            look.shape("area", shape, opacity=0.16, **look.class_look(problem, k))
            for k, shape in enumerate(shapes)
        ),
        *data_chart.points(view, look.drawn_rows(len(problem.data.y))[0]),
        *([] if task.held_out is None else data_chart.held_out(task.viewport, task.held_out)),
        *lines,
    ]
    alt = f"The rows, and the boundary at which the probability is {threshold:g}."
    chart = data_chart.chart(
        view, "Decisions", alt, marks, "The shade is the class that is decided. "
    )
    return replace(chart, handles=handles)


def _zeros(x: Array, y: Array) -> Array:
    """Where the line through these points crosses 0."""
    i = np.flatnonzero(np.diff(y >= 0))
    return np.asarray(x[i] - y[i] * (x[i + 1] - x[i]) / (y[i + 1] - y[i]))


def _roc(cut: Cut) -> Chart:
    no, yes = cut.tested.names
    here, area = cut.ranking.rates(np.array([cut.score]))[:, 0], cut.ranking.area
    marks = [
        Mark("line", [0, 1], [0, 1], color="muted", width=1, label="guessing"),
        look.shape("line", cut.ranking.curve().T, width=2.5, label="every cut-off"),
        look.point(*here, color="accent", size=15, label="this cut-off"),
    ]
    return Chart(
        "roc",
        "ROC curve",
        f"Recall against false alarms. This cut-off has {here[1]:.0%} and {here[0]:.0%}.",
        look.flat(look.axis("false alarms", (-0.03, 1.03)), look.axis("recall", (-0.04, 1.04))),
        marks,
        caption=(
            f"False alarms: the share of {no} that is called {yes}. The area under the curve is "
            f"{area:.3f}."
        ),
    )
