"""From the noise to the loss and on to the gradient, one line at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.models.family import Kind, latent
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.data_chart import data_chart, pinned, places
from regviz.figures.likelihood.distributions import distributions
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.maths import definitions, typeset
from regviz.figures.scene import Board, Chart, Live, Player, Scene, Text
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR

SHOWN_ROWS = 7


def scene(experiment: Experiment) -> Scene:
    """The steps of the derivation, worked for one row under the visitor's model."""
    manual = ManualModel.of(experiment)
    headings, lines = zip(*_argument(manual), strict=True)
    viewport, count = manual.experiment.viewport, len(lines)
    pin = replace(pinned(viewport, np.array([manual.row]), "this row"), terms=["x"])
    data = data_chart(viewport, manual.weights[None], extra=[pin])
    marks = [replace(mark, terms=["w"]) if mark.label == "model" else mark for mark in data.marks]
    row = manual.experiment.data.row_numbers[manual.row]
    flat = "xaxis" in data.figure["layout"]  # a drag turns a 3D chart, so it takes no taps
    title, tap = ("Pick a row", "row_at") if flat else ("The row that is picked", "")
    return Scene(
        [
            replace(distributions(manual), title=f"Row {row}: target and prediction"),
            Board("derivation", "From noise to gradient", lines, outline=headings),
            replace(
                data,
                title=title,
                marks=marks,
                tap=tap,
                caption=f"The model is yours, from By hand. {data.caption}",
            ),
            _design_matrix(manual),
        ],
        summary="Step forward through the argument. Point at a coloured symbol to see its mark.",
        controls=[manual.row_slider()],
        player=Player(count - 1, 0.25, ["line ", Live(np.arange(count) + 1, 0), f" / {count}"]),
        notes=manual.notes,
        losses=manual.loss,
        actions={"row": manual.pick_row, "row_at": partial(_nearest_row, manual, data)},
    )


def _nearest_row(manual: ManualModel, chart: Chart, _now: Scenario, text: str) -> dict[str, int]:
    """Of the rows that are drawn, the nearest to a tap."""
    drawn, _ = look.drawn_rows(len(manual.experiment.data.y))
    sizes = [[np.ptp(chart.figure["layout"][axis]["range"])] for axis in ("xaxis", "yaxis")]
    gaps = (places(manual.experiment.viewport)[:2, drawn] - np.c_[list(PAIR.read(text))]) / sizes
    return {"row": 1 + int(drawn[np.nan_to_num(np.hypot(*gaps), nan=np.inf).argmin()])}


def _argument(manual: ManualModel) -> list[tuple[str, Text]]:
    plain, i, number = manual.experiment, manual.row, look.number
    objective, family = plain.objective, plain.objective.family
    k, j = divmod(manual.axes.up, objective.shape[1])
    scores, targets = objective.scores(manual.weights), objective.targets
    logs, n = likelihood.by_row(objective, manual.weights, manual.scale), len(objective.X)
    slope, x = family.gradient(scores, targets)[k, i], objective.X[i, j]
    terms = [
        f"{number(w, 2)} × {_factor(value)}"
        for w, value in zip(manual.weights[k], objective.X[i], strict=True)
    ]
    mark = look.class_mark(plain.problem, k) if len(scores) > 1 else ""
    z, w = f"z{mark}", f"w{subscript(j)}"
    error = f"p{mark} − y{mark}" if mark else family.slope_formula
    whose = f"For {look.class_name(plain.problem.classes[k])}, " if mark else ""
    story, chance, name, loss = _particulars(manual)
    first, source = f"Assume that each label has a {family.noise_title} distribution", "That"
    if family.adds_noise:
        noise = latent(family).noise
        first, source = "Assume that noise is added to each score", "The noise"
        story += f" Each $ε$ is {noise.title} noise, of density $f(ε) = {noise.formula}$."
        story += " $C$ makes its area 1." if "/ C" in noise.formula else ""
    lines = [
        (first, story, ""),
        (
            "The weights give a row its score",
            f"With the weights $w$, and the row's features $x$ after a 1, ${z} = w·x$",
            f" = {look.summed(terms, 3)} = {number(scores[k, i], 2)}.",
        ),
        (
            f"{source} gives its label a {'probability' if family.discrete else 'density'}",
            chance,
            f" = {look.from_log(logs[i])}.",
        ),
        (
            "Multiply over the rows: the likelihood",
            f"Each row $i$ is drawn independently, so all {n:,} labels together have $L = Πᵢ Pᵢ$",
            f" = {look.from_log(logs.sum())}.",
        ),
        (
            "A logarithm makes that a sum",
            "The same weights make it largest: $log L = Σᵢ log Pᵢ$",
            f" = {number(logs.sum(), 2)}.",
        ),
        (
            f"Change the sign: {name}",
            f"{loss}{family.loss_formula}$",
            f": here {number(family.loss(scores, targets)[i])}. The mean over rows is "
            f"{number(manual.loss[0])}. {family.loss_note}".strip(),
        ),
        ("Differentiate in the score", f"{whose}$∂loss/∂{z} = {error}$", f" = {number(slope)}."),
        (
            "The chain rule gives the row's gradient: its pull on a weight",
            f"$∂loss/∂{w} = {formulas.CHAIN_RULE.replace('z', z)}$",
            f" = {number(slope)} × {_factor(x)} = {number(slope * x)}.",
        ),
        (
            "The rows' mean is the gradient",
            f"Over all the rows, for ${w}$, it is",
            f" {number(objective.gradient(manual.weights)[k, j])}.",
        ),
    ]
    result: list[tuple[str, Text]] = []
    explained = ""
    for heading, words, numbers in lines:
        new = " ".join(each for each in definitions(words) if each not in explained)
        result.append((heading, typeset(f"{words}{numbers} {new}")))
        explained += new
    return result


def _particulars(manual: ManualModel) -> tuple[str, str, str, str]:
    """How labels arise, the picked label's chance P, the loss's name, and its derivation."""
    objective, i = manual.experiment.objective, manual.row
    family, targets = objective.family, objective.targets[:, i]
    constants = "Constants cannot move the best weights. Apart from those, $−log P$ is $loss = "
    if not family.adds_noise:
        return (
            f"A label $y$ is random, with the mean ${family.mean_formula}$ for its score $z$.",
            f"At $y$ = {targets[0]:g} it is $P = {family.label_formula}$",
            "the loss",
            constants,
        )
    if family.kind is Kind.NUMBER:
        return (
            "A label is $y = z + c ε$: its score $z$, plus noise $ε$ at the scale "
            f"$c$ = {look.number(manual.scale, 2)}.",
            f"At $y$ = {look.number(targets[0], 2)} it is $P = {formulas.LABEL_DENSITY}$",
            "the squared error" if family.quadratic else "the loss",
            constants,
        )
    if family.kind is Kind.TWO_CLASSES:
        one = look.number(family.mean(objective.scores(manual.weights))[0, i])
        return (
            "A label is $y = 1$ when its score $z$ plus noise $ε$ is at least 0, and else $y = 0$.",
            f"Label 1 has probability $p = P(ε ≥ −z) = {family.mean_formula}$ = {one}. This row "
            f"has $y = {targets[0]:.0f}$, so its probability is $P = {formulas.BERNOULLI}$",
            "the cross-entropy",
            f"$loss = −log P = {formulas.BINARY_ENTROPY}$, or in the score $",
        )
    return (
        "Each class $k$ has a score $zₖ$ and noise $εₖ$. The largest sum gives the label.",
        f"Class $k$ wins with probability $pₖ = {family.mean_formula}$, summed over the classes "
        "$l$. The row's own class has $P$",
        "the cross-entropy",
        "With $yₖ$ as 1 for the row's class and else 0, "
        f"$loss = −log P = {formulas.CROSS_ENTROPY} = ",
    )


def _factor(value: float) -> str:
    text = "1" if value == 1 else look.number(value, 2)
    return f"({text})" if value < 0 else text


def _design_matrix(manual: ManualModel) -> Board:
    plain = manual.experiment
    objective, data = plain.objective, plain.data
    k = manual.axes.up // objective.shape[1]
    first = max(0, min(manual.row - SHOWN_ROWS // 2, len(data.y) - SHOWN_ROWS))
    scores, names = objective.scores(manual.weights), plain.problem.design.columns[1:4]
    slopes = objective.family.gradient(scores, objective.targets)
    z, indicator = "z", []
    if len(scores) > 1:
        z = f"z{look.class_mark(plain.problem, k)}"
        indicator = [f"is {look.class_name(plain.problem.classes[k])}"]
    columns = ["row", "ones", *names, f"score {z}", "label", *indicator, f"∂loss/∂{z}"]
    cells = [
        [
            f"{data.row_numbers[i]}{' ◀' if i == manual.row else ''}",
            "1",
            *(look.number(value, 2) for value in (*objective.X[i, 1:4], scores[k, i])),
            *([str(data.y[i])] if indicator else []),
            look.number(objective.targets[k, i], 0 if objective.family.discrete else 2),
            look.number(slopes[k, i], 2),
        ]
        for i in range(first, min(first + SHOWN_ROWS, len(data.y)))
    ]
    caption = typeset(
        f"$X$ has $n$ = {len(data.y):,} rows. Its column of ones makes the intercept a weight "
        f"like any other: $z = X w$, and $gradient = {formulas.GRADIENT}$."
    )
    return Board("design", "The design matrix X", columns=columns, rows=cells, caption=caption)
