"""From the noise to the loss and on to the gradient, one line at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core import formulas
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.data_chart import data_chart, pinned, places
from regviz.figures.likelihood.argument import Argument
from regviz.figures.likelihood.distributions import distributions
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.maths import typeset
from regviz.figures.scene import Advice, Board, Chart, Live, Only, Player, Scene, joined
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR

SHOWN_ROWS = 7


def scene(experiment: Experiment) -> Scene:
    """The steps of the derivation, worked for one data point under the visitor's model."""
    manual = ManualModel.of(experiment)
    headings, texts = zip(*Argument(manual).steps(), strict=True)
    steps = np.arange(len(texts))
    lines = [Only(text, steps == step) for step, text in enumerate(texts)]
    number, data = manual.experiment.data.row_numbers[manual.row], _data(manual)
    return Scene(
        [
            replace(distributions(manual), title=f"Data point {number}: label and prediction"),
            Board("derivation", "From noise to gradient", lines, outline=headings),
            data,
            _design_matrix(manual),
        ],
        summary="Maximum likelihood turns an assumption about the labels into a loss. Step "
        "forward to follow the derivation, with the numbers of one data point.",
        controls=[manual.row_slider()],
        player=Player(len(steps) - 1, 0.25, ["step ", Live(steps + 1, 0), f" / {len(steps)}"]),
        notes=manual.notes,
        losses=manual.loss,
        actions={"row": manual.pick_row, "row_at": partial(_nearest_row, manual, data)},
    )


def _data(manual: ManualModel) -> Chart:
    """The data and the visitor's model, on which a tap chooses the data point."""
    viewport = manual.experiment.viewport
    pin = pinned(viewport, np.array([manual.row]), "this data point")
    pin = replace(pin, terms=["x"], key="this row")
    data = data_chart(viewport, manual.weights[None], extra=[pin])
    marks = [
        replace(mark, terms=["w"]) if (mark.key or mark.label) == "model" else mark
        for mark in data.marks
    ]
    flat = "xaxis" in data.figure["layout"]  # a drag turns a 3D chart, so it takes no taps
    caption = joined(
        "The model has the weights from the Maximum likelihood tab. ",
        [Advice("Click a data point to use it in the derivation. ", "row_at")] if flat else [],
        data.caption,
    )
    tap = "row_at" if flat else ""
    return replace(data, title="Data and your model", marks=marks, tap=tap, caption=caption)


def _nearest_row(manual: ManualModel, chart: Chart, _now: Scenario, text: str) -> dict[str, int]:
    """Of the data points that are drawn, the nearest to a tap."""
    drawn, _ = look.drawn_rows(len(manual.experiment.data.y))
    sizes = [[np.ptp(chart.figure["layout"][axis]["range"])] for axis in ("xaxis", "yaxis")]
    gaps = (places(manual.experiment.viewport)[:2, drawn] - np.c_[list(PAIR.read(text))]) / sizes
    return {"row": 1 + int(drawn[np.nan_to_num(np.hypot(*gaps), nan=np.inf).argmin()])}


def _design_matrix(manual: ManualModel) -> Board:
    plain = manual.experiment
    objective, data = plain.objective, plain.data
    first = max(0, min(manual.row - SHOWN_ROWS // 2, len(data.y) - SHOWN_ROWS))
    scores, names = objective.scores(manual.weights), plain.problem.design.columns[1:4]
    slopes, many = objective.family.gradient(scores, objective.targets), len(scores) > 1
    zs = [f"z{look.class_mark(plain.problem, k)}" for k in range(len(scores))] if many else ["z"]
    columns = ["row", "ones", *names, *(f"score {z}" for z in zs), "label"]
    columns += [] if many else ["∂loss/∂z"]

    def label(i: int) -> str:
        digits = 0 if objective.family.discrete else 2
        return str(data.y[i]) if many else look.number(objective.targets[0, i], digits)

    cells = [
        [
            f"{data.row_numbers[i]}{' ◀' if i == manual.row else ''}",
            "1",
            *(look.number(value, 2) for value in (*objective.X[i, 1:4], *scores[:, i])),
            label(i),
            *([] if many else [look.number(slopes[0, i], 2)]),
        ]
        for i in range(first, min(first + SHOWN_ROWS, len(data.y)))
    ]
    caption = typeset(
        f"The matrix $X$ has a row for each of the $n$ = {len(data.y):,} data points. It has a "
        "column of ones for the intercept, and a column for each feature. "
        f"{'For each class, the' if many else 'The'} scores are $z = X w$, and the gradient is "
        f"${formulas.GRADIENT}$."
    )
    return Board("design", "The design matrix X", columns=columns, rows=cells, caption=caption)
