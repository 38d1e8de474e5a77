"""A new case goes from score to prediction to decision."""

from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core.analysis.geometry import Viewport
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.problem.design import Design
from regviz.core.solve.fitting import label_intervals, mean_intervals
from regviz.experiment import Experiment
from regviz.figures import data_chart, look, maths
from regviz.figures.data.case import Case
from regviz.figures.data.report import UNCERTAINTY_NEEDS
from regviz.figures.scene import Advice, Board, Chart, Handle, Mark, Readout, Scene, Text

MOST_TERMS = 8


def scene(experiment: Experiment) -> Scene:
    """The case on the data, and the arithmetic beside it."""
    case, (viewport, weights) = Case.of(experiment), experiment.drawn_optimum
    (controls, actions), row = case.controls(), experiment.data.expanded(case.row[None])[0]
    with np.errstate(all="ignore"):
        scores = viewport.problem.scores(weights, row[None])
        means = viewport.problem.family.mean(scores)
    if not np.abs([scores, means]).max() < 1e100:
        raise InputError(
            "The new data point is so far from the data that its prediction is too large to "
            "compute. Use values closer to the data."
        )
    board, readouts = _working(experiment, row, scores[:, 0], means[:, 0])
    viewport = _around(viewport, case.row)
    chart = _chart(experiment, viewport, weights, means[:, 0])
    return Scene(
        [chart, board],
        summary=[
            "The model turns the features of a new data point into a score, and the score into a "
            "prediction.",
            Advice(" Drag the ring to move the point.", "case_at")
            if chart.handles and "scene" not in chart.figure["layout"]  # 3D has no ring
            else Advice(" Enter other features to see another prediction.", "case_0"),
        ],
        controls=controls,
        readouts=readouts,
        notes=[
            *filter(None, [case.outside(experiment)]),
            *case.notes,
            *experiment.fit.notes,
            *experiment.data.notes,
        ],
        actions={**actions, "case_at": partial(case.dragged, viewport)},
    )


def _working(
    experiment: Experiment, row: Array, scores: Array, means: Array
) -> tuple[Board, list[Readout]]:
    fit, family = experiment.fit, experiment.family
    names, ends = look.class_names(fit.classes), mean_intervals(fit, row[None])
    values = Design.of(experiment.data, experiment.problem.design.degree).matrix(row[None])[0]
    if (
        experiment.objective.redundant and experiment.objective.l1
    ):  # centered weights lack the shift of L1
        scores = scores - scores.mean() + fit.weights.mean(axis=0) @ values
    lines: list[Text] = ["1. Multiply each feature by its weight, and add the intercept."]
    for k, weights in enumerate(fit.weights):
        terms = [look.significant(weights[0])] + [
            f"{look.significant(w)}\xa0×\xa0{_factor(x)}"
            for w, x in zip(weights[1:], values[1:], strict=True)
        ]
        whose = f" of {names[k]}" if len(scores) > 1 else ""
        lines.append(
            f"score{whose} = {look.summed(terms, MOST_TERMS)} = {look.significant(scores[k])}"
        )
    caption = (
        f"The features are {listing(fit.names[1:], MOST_TERMS - 1)}. " if values[2:].size else ""
    )
    if (np.abs(fit.weights) @ np.abs(values)).max() > 100 * max(np.abs(scores).max(), 1):
        caption += "The terms nearly cancel, so their rounded values may not add up to the score. "

    write = look.number if names else look.significant
    spreads = [""] * len(means)
    if ends is None:
        caption += f"There are no confidence intervals. {UNCERTAINTY_NEEDS}"
    else:
        spreads = [f" (95% interval {write(low)} to {write(high)})" for low, high in ends[..., 0].T]
        caption += (
            f"The 95% interval of the {'probability' if names else 'prediction'} is a confidence "
            "interval. It shows how uncertain the "
            f"{'probability' if names else 'prediction'} is, because the weights are estimated "
            "from a sample."
        )
    formula = family.mean_formula
    what = "probability" if names else "prediction"
    step = (
        "is the score itself."
        if family.straight
        else f"is ${formula}$, where $z$ is the score. {maths.meanings(formula)}"
    )
    lines.append(maths.typeset(f"2. The {what} {step}"))
    for k, mean in enumerate(means):
        whose = names[k if len(means) > 1 else 1] if names else experiment.data.target_name
        lines.append(f"{what} of {whose} = {write(mean)}{spreads[k]}")
    about = "What the model predicts for the new data point."
    readouts = [Readout(what, write(means.max()), about, panel="data")]
    if names:
        threshold, k = experiment.display.threshold, int(means.argmax())
        reason = "This class has the highest probability"
        if len(means) == 1:
            k = int(means[0] >= threshold)
            reason = (
                f"The probability is {'at least' if k else 'below'} the threshold, {threshold:g}"
            )
        lines.append(f"3. The model predicts {names[k]}. {reason}.")
        label = f"probability of {names[k if len(means) > 1 else 1]}"
        readouts = [
            replace(readouts[0], label=label, panel="working"),
            Readout("predicted", names[k], f"{reason}.", panel="data", key="decision"),
        ]
    elif (wide := label_intervals(fit, row[None])) is not None:
        low, high = map(write, wide.ravel())
        lines.append(
            "3. The label of a single data point also includes noise. Its 95% prediction interval "
            f"is {low} to {high}."
        )
    return Board("working", "From score to prediction", lines, caption=caption), readouts


def _factor(value: float) -> str:
    return f"{value:.6g}" if value >= 0 else f"(−{-value:.6g})"


def _around(viewport: Viewport, row: Array) -> Viewport:
    """The viewport through the case, with room to drag it out of the data."""
    roomy = viewport.holding(list(viewport.ranges), 0.12)
    places = row[list(viewport.shown)]
    if ((places < roomy.ranges[:, 0]) | (places > roomy.ranges[:, 1])).any():
        roomy = roomy.holding(list(np.c_[roomy.ranges, places]))
    roomy = replace(roomy, case=row)
    return roomy.by(viewport.panels.variables) if viewport.panels else roomy


def _chart(experiment: Experiment, viewport: Viewport, weights: Array, means: Array) -> Chart:
    assert viewport.case is not None
    place, numbers = viewport.points_of(viewport.case[None])[:, 0], not viewport.problem.classes
    if numbers:
        ends = (
            viewport.means(weights, viewport.extent[0])[0]
            if len(place) == 1 and viewport.problem.design.degree == 1
            else []
        )
        viewport = replace(viewport, heights=(*viewport.heights, *ends, float(means[0])))
    chart = data_chart.data_chart(viewport, weights[None])
    marks = [mark for mark in chart.marks if (mark.key or mark.label) != "errors"]
    if len(place) == 1:
        marks = [*_bands(experiment, viewport), *marks]
    at = (*place, means.max()) if len(place) == 1 or numbers else tuple(place)
    point = look.point(*at, color="accent", size=13, label="new data point", key="new case")
    marks.append(replace(point, on_chart=True))
    handle = Handle(
        "case_at", "New data point", *at[:2], moves="x" if len(place) == 1 else "xy", anywhere=True
    )
    # In 3D it would become two sliders, which a table of many columns has no room for.
    crowded = len(at) == 3 and viewport.held
    return replace(chart, marks=marks, handles=[] if crowded else [handle])


def _bands(experiment: Experiment, viewport: Viewport) -> list[Mark]:
    x = viewport.ticks(160 if viewport.panels else 96)
    ends = mean_intervals(experiment.fit, viewport.rows(x))
    return (
        [
            Mark(
                "area",
                np.r_[x, x[::-1]],
                np.r_[low, high[::-1]],
                color="accent"
                if ends.shape[1] == 1
                else look.class_look(viewport.problem, k)["color"],
                opacity=0.18,
                label="" if k else "95% interval",
            )
            for k, (low, high) in enumerate(ends.swapaxes(0, 1))
        ]
        if ends is not None
        else []
    )
