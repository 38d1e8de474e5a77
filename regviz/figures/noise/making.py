"""The making of a data set, in four stages."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array, Indices
from regviz.core.models.family import Kind, latent
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.maths import typeset
from regviz.figures.noise.hidden import HiddenValues, true_model
from regviz.figures.scene import Board, Chart, Live, Mark, Player, Readout, Scene, Text

STAGES = ("features", "score", "noise added", "label")
LABELLING = {
    Kind.NUMBER: "The label $y$ is $y^*$ itself.",
    Kind.TWO_CLASSES: "Cut at 0: the label is $y = 1$ if $y^* ≥ 0$, else 0. Then $y^*$ is thrown "
    "away.",
    Kind.MANY_CLASSES: "The class with the largest $y^*$ is the label. Then $y^*$ is thrown away.",
}
SHOWN_ROWS = 10  # rows whose scores are drawn, with many classes


def scene(experiment: Experiment) -> Scene:
    """Features, score, noise, label."""
    hidden, family = HiddenValues.of(experiment), latent(experiment.family)
    flipped = np.flatnonzero(family.label(hidden.scores) != family.label(hidden.values))
    many = family.kind is Kind.MANY_CLASSES
    first = _races(experiment, hidden) if many else _line(experiment, hidden, flipped)
    panels: list[Chart | Board] = [first]
    if many or (family.kind is Kind.TWO_CLASSES and hidden.truth.shape[1] > 2):
        panels.append(_labels(experiment, flipped))
    readouts = []
    if family.kind is not Kind.NUMBER:
        about = "Rows whose label is not the one that their score alone would give."
        count = f"{len(flipped):,} of {len(hidden.along):,}"
        readouts.append(Readout("labels that the noise flipped", count, about))
    return Scene(
        [*panels, _recipe(experiment, hidden)],
        summary="Press Play to make this data set: features, score, noise, label.",
        player=Player(3, 0.6, Live(range(4), names=STAGES)),
        readouts=readouts,
    )


def _line(experiment: Experiment, hidden: HiddenValues, flipped: Indices) -> Chart:
    rows, caption = look.drawn_rows(len(hidden.along))
    x, z, noisy = hidden.along[rows], hidden.scores[0, rows], hidden.values[0, rows]
    figure, classes = hidden.figure("score, and y* = score + noise"), experiment.problem.classes
    low, high = figure["layout"]["yaxis"]["range"]
    floor = np.full(len(x), low + 0.03 * (high - low))
    everywhere = np.array([hidden.along, hidden.values[0]])
    noise = {"color": look.RUN_COLORS[0], "width": 1.2, "opacity": 0.6}
    marks = [
        look.dots(x, noisy, color="muted", opacity=0.15, during=(0, 1)),
        look.stems(x, z, noisy, label="noise", during=(2, 2), terms=["ε"], **noise),
        hidden.true_line(during=(1, 3)),
        look.dots(x, np.array([floor, z, noisy]), color="muted", during=(0, 2)),
        *data_chart.points(experiment.viewport, everywhere, during=(3, 3)),
    ]
    if classes:
        flips = _flips(everywhere[:, np.intersect1d(flipped, rows)])
        marks += [replace(hidden.cut(), during=(3, 3)), flips]
    alt = "The rows rise to the true line, scatter around it, and get their labels."
    return Chart("making", "From score to label", alt, figure, marks, caption=caption)


def _races(experiment: Experiment, hidden: HiddenValues) -> Chart:
    z, noisy = hidden.scores[:, :SHOWN_ROWS], hidden.values[:, :SHOWN_ROWS]
    count, rows = len(z), np.arange(z.shape[1])
    x = 1 + rows + 0.6 * (np.arange(count)[:, None] / (count - 1) - 0.5)
    low, high = span(np.r_[z, noisy], 0.12)
    floor = np.full(len(rows), low + 0.04 * (high - low))
    marks = []
    for k in range(count):
        dots = look.dots(x[k], noisy[k], color=look.COLORS[k], symbol=look.SYMBOLS[k], size=10)
        marks += [
            replace(dots, opacity=0.15, during=(0, 1)),
            look.stems(x[k], z[k], noisy[k], color=dots.color, during=(2, 3)),
            replace(dots, y=np.array([floor, z[k], noisy[k]]), label=f"class {k}"),
        ]
    won = noisy.argmax(axis=0)
    marks.append(look.pins(x[won, rows], noisy[won, rows], during=(3, 3), label="winner"))
    across = look.axis("row", (0.4, len(rows) + 0.6), dtick=1, showgrid=False)
    figure = look.flat(across, look.axis("each class's score, and y*", (low, high)))
    alt = "In each row every class has a score, noise is added to each, and the highest wins."
    return Chart("making", f"The first {len(rows)} rows", alt, figure, marks)


def _labels(experiment: Experiment, flipped: Indices) -> Chart:
    viewport = experiment.viewport
    rows, _ = look.drawn_rows(len(experiment.data.y))
    at = data_chart.places(viewport)
    unlabelled = at[:, rows] if len(viewport.shown) == 2 else at[:, rows] * [[1], [0]]
    model = data_chart.outline(
        viewport, true_model(experiment), dashed=True, during=(1, 3), label="true model"
    )
    marks = [
        look.shape("points", unlabelled.T, color="muted", during=(0, 2)),
        *model,
        *data_chart.points(viewport, during=(3, 3)),
        _flips(at[:, np.intersect1d(flipped, rows)]),
    ]
    alt = "The rows, grey until they get their labels."
    return data_chart.chart(viewport, "The data set", alt, marks)


def _flips(at: Array) -> Mark:
    return look.pins(*at, size=8, during=(3, 3), label="flipped by the noise")


def _recipe(experiment: Experiment, hidden: HiddenValues) -> Board:
    data, scenario = experiment.data, experiment.scenario
    many = len(hidden.truth) > 1

    def from_stage(stage: int, values: Array | list[str]) -> Text:
        words = ", ".join(
            value if isinstance(value, str) else look.number(round(value, 2), 2) for value in values
        )
        return Live(np.arange(4) >= stage, names=["", words])

    terms = zip(hidden.truth[0], ["", *data.feature_names], strict=True)
    score = look.summed([f"{w:g} {name}".strip().replace("-", "−") for w, name in terms], 3)
    wild = ", or ten times that noise for an outlier" if scenario.data.outliers else ""
    lines = [
        f"There are {len(data.y):,} rows.",
        f"$z₀ = {score}$, and so on for each class." if many else f"$z = {score}$.",
        f"A random {scenario.errors.title} number $ε$ gives the hidden value "
        f"$y^* = z + {scenario.data.noise:g} × ε${wild}.",
        LABELLING[scenario.family.kind],
    ]
    z, noisy, rows = hidden.scores.T, hidden.values.T, []
    for i in range(min(5, len(data.y))):
        label = [str(data.y[i])] if experiment.problem.classes else data.y[i : i + 1]
        cells = [data.X[i], z[i], noisy[i] - z[i], noisy[i], label]
        rows.append([str(data.row_numbers[i]), *map(from_stage, (0, 1, 2, 2, 3), cells)])
    steps = ["Draw the features", "Give each row its score", "Add noise", "Make the label"]
    columns = ["row", ", ".join(data.feature_names), "score z", "noise", "y*", "label y"]
    texts = [typeset(line) for line in lines]
    return Board(
        "recipe", "The recipe", texts, outline=steps, columns=columns, rows=rows, wide=many
    )
