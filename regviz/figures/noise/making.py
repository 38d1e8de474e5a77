"""The making of a data set, in four stages."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array, Indices
from regviz.core.models.family import Kind, latent
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.maths import typeset
from regviz.figures.noise.hidden import HiddenValues, noise_in_words
from regviz.figures.scene import Board, Chart, Live, Mark, Player, Readout, Scene, Text

STAGES = ("1. features", "2. score", "3. noise", "4. label")
SUMMARIES = {
    Kind.NUMBER: "A label $y$ is the score $z$ plus random noise $ε$.",
    Kind.TWO_CLASSES: "A label is 1 when the score $z$ plus random noise $ε$ is at least 0.",
    Kind.MANY_CLASSES: "The label is the class with the largest score $z$ plus random noise $ε$.",
}
LABELING = {
    Kind.NUMBER: "The label is the noisy score itself: $y = y^*$.",
    Kind.TWO_CLASSES: "The threshold is 0. The label is $y = 1$ if $y^* ≥ 0$, and $y = 0$ "
    "otherwise. A model sees only $y$, and never $y^*$.",
    Kind.MANY_CLASSES: "The label is the class with the largest $y^*$. A model sees only the "
    "label, and never $y^*$.",
}
SHOWN_POINTS = 10  # data points whose scores are drawn, with many classes


def scene(experiment: Experiment) -> Scene:
    """Features, score, noise, label."""
    hidden, family = HiddenValues.of(experiment), latent(experiment.family)
    flipped = np.flatnonzero(family.label(hidden.scores) != family.label(hidden.values))
    many = family.kind is Kind.MANY_CLASSES
    first = _class_scores(hidden) if many else _line(experiment, hidden, flipped)
    panels: list[Chart | Board] = [first]
    if many or (family.kind is Kind.TWO_CLASSES and hidden.truth.shape[1] > 2):
        panels.append(_labels(experiment, flipped))
    readouts = []
    if family.kind is not Kind.NUMBER:
        about = "These data points would have another label if there were no noise."
        count = f"{len(flipped):,} of {len(hidden.along):,}"
        key, beside = "labels that the noise flipped", panels[-1].key
        readouts.append(Readout("changed by noise", count, about, panel=beside, key=key))
    return Scene(
        [*panels, _steps(experiment, hidden)],
        summary=typeset(f"{SUMMARIES[family.kind]} Press Play to generate the data in four steps."),
        player=Player(3, 0.6, Live(range(4), names=STAGES)),
        readouts=readouts,
    )


def _by_stage(*sentences: str) -> Live:
    return Live(range(4), names=sentences)


def _line(experiment: Experiment, hidden: HiddenValues, flipped: Indices) -> Chart:
    rows, caption = look.drawn_rows(len(hidden.along))
    x, z, noisy = hidden.along[rows], hidden.scores[0, rows], hidden.values[0, rows]
    figure, classes = hidden.figure("noisy score y* = z + ε"), experiment.problem.classes
    low, high = figure["layout"]["yaxis"]["range"]
    floor = np.full(len(x), low + 0.03 * (high - low))
    everywhere = np.array([hidden.along, hidden.values[0]])
    noise = {"color": look.RUN_COLORS[0], "width": 1.2, "opacity": 0.6}
    marks = [
        look.dots(x, noisy, color="muted", opacity=0.15, during=(0, 1)),
        look.stems(x, z, noisy, label="noise ε", key="noise", during=(2, 2), terms=["ε"], **noise),
        hidden.true_line(during=(1, 3)),
        look.dots(x, np.array([floor, z, noisy]), color="muted", during=(0, 2)),
        *data_chart.points(experiment.viewport, everywhere, during=(3, 3)),
    ]
    if classes:
        flips = _flips(everywhere[:, np.intersect1d(flipped, rows)])
        marks += [replace(hidden.threshold(), during=(3, 3)), flips]
    ending = "Points above the threshold get label 1." if classes else "Each height is a label."
    alt = _by_stage(
        f"{len(hidden.along):,} data points have features, but no labels yet.",
        "Each data point lies on the line of true scores.",
        "Noise has moved each data point above or below the line of true scores.",
        f"The data points are scattered around the line of true scores. {ending}",
    )
    return Chart("making", "From score to label", alt, figure, marks, caption=caption)


def _class_scores(hidden: HiddenValues) -> Chart:
    z, noisy = hidden.scores[:, :SHOWN_POINTS], hidden.values[:, :SHOWN_POINTS]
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
    marks.append(
        look.pins(
            x[won, rows], noisy[won, rows], during=(3, 3), label="largest: the label", key="winner"
        )
    )
    across = look.axis("data point", (0.4, len(rows) + 0.6), dtick=1, showgrid=False)
    figure = look.flat(across, look.axis("noisy score y* = z + ε", (low, high)))
    alt = _by_stage(
        f"{len(rows)} data points have features, but no scores yet.",
        f"Each data point has {count} scores, one for each class.",
        "Noise has moved each score up or down.",
        f"The largest noisy scores give the labels {', '.join(map(str, won))}.",
    )
    return Chart("making", f"Scores of the first {len(rows)} data points", alt, figure, marks)


def _labels(experiment: Experiment, flipped: Indices) -> Chart:
    viewport = experiment.viewport
    rows, _ = look.drawn_rows(len(experiment.data.y))
    at = data_chart.places(viewport)
    unlabelled = at[:, rows] if len(viewport.shown) == 2 else at[:, rows] * [[1], [0]]
    model = data_chart.true_outline(experiment, during=(1, 3), label="true model", on_chart=False)
    marks = [
        look.shape("points", unlabelled.T, color="muted", during=(0, 2)),
        *model,
        *data_chart.points(viewport, during=(3, 3)),
        _flips(at[:, np.intersect1d(flipped, rows)]),
    ]
    alt = (
        f"{len(experiment.data.y):,} data points, which are gray until they get their labels. "
        f"The noise changes {len(flipped):,} of the labels."
    )
    return data_chart.chart(viewport, "The generated data", alt, marks)


def _flips(at: Array) -> Mark:
    return look.pins(
        *at, size=8, during=(3, 3), label="label changed by noise", key="flipped by the noise"
    )


def _steps(experiment: Experiment, hidden: HiddenValues) -> Board:
    data, scenario = experiment.data, experiment.scenario
    many = len(hidden.truth) > 1

    def from_stage(stage: int, values: Array | list[str]) -> Text:
        words = ", ".join(
            value if isinstance(value, str) else look.number(round(value, 2), 2) for value in values
        )
        return Live(np.arange(4) >= stage, names=["", words])

    def score(weights: Array) -> str:
        terms = zip(weights, ["", *data.feature_names], strict=True)
        return look.summed([f"{w:g} {name}".strip().replace("-", "−") for w, name in terms], 3)

    scores = f"each data point a score, $z = {score(hidden.truth[0])}$"
    if many:
        each = (f"$z{subscript(k)} = {score(weights)}$" for k, weights in enumerate(hidden.truth))
        scores = f"each class a score: {', '.join(each)}"
    lines = [
        f"The features of {len(data.y):,} data points are drawn at random.",
        f"The true weights give {scores}.",
        f"The noisy score is $y^* = z + ε$. Here $ε$ is {noise_in_words(experiment)}.",
        LABELING[scenario.family.kind],
    ]
    z, noisy, rows = hidden.scores.T, hidden.values.T, []
    for i in range(min(5, len(data.y))):
        label = [str(data.y[i])] if experiment.problem.classes else data.y[i : i + 1]
        cells = [data.X[i], z[i], noisy[i] - z[i], noisy[i], label]
        rows.append([str(data.row_numbers[i]), *map(from_stage, (0, 1, 2, 2, 3), cells)])
    steps = ["Draw the features", "Compute the score", "Add noise", "Make the label"]
    columns = ["point", ", ".join(data.feature_names), "score z", "noise ε", "y*", "label y"]
    return Board(
        "recipe",
        "How the data is generated",
        [typeset(line) for line in lines],
        outline=steps,
        columns=columns,
        rows=rows,
        caption=f"The table shows the first {len(rows)} data points.",
        wide=many,
    )
