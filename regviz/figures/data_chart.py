"""The data, with a model over it. The picture depends on the kind of label, not the family."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import Viewport, zero_crossings
from regviz.core.arrays import Array, Indices
from regviz.core.models.family import Kind
from regviz.core.models.labels import true_classes
from regviz.experiment import Experiment
from regviz.figures import data_axes, look
from regviz.figures.data_axes import LANE
from regviz.figures.scene import Chart, Mark, Only, Part, Text, joined

Frames = Callable[[int], Indices]  # floats in each step of a mark → the steps to send of it
CURVE_POINTS = 64
ODDS = np.array([1.0, 3.0, 9.0])  # of a class against the next, at which its shade deepens


def data_chart(
    viewport: Viewport,
    path: Array,
    truth: Sequence[Mark] = (),
    step: int = 0,
    extra: Sequence[Mark] = (),
    few: bool = False,
    title: str = "",
) -> Chart:
    """The data, and the model at each of the `(steps, outputs, d + 1)` working weights."""
    problem, kind = viewport.problem, viewport.problem.family.kind
    rows, caption = look.drawn_rows(len(problem.data.y))[0], list[Part]()
    frames = partial(look.keyframes, len(path), step=step, few=few)
    modelled = _with_classes_of(viewport, path[0])
    if len(viewport.shown) == 1:
        what = "predicted probability" if problem.classes else "fitted curve"
        what = "fitted line" if _straight(viewport) else what
        model = _curves(modelled, path, frames, rows)
        if kind is Kind.MANY_CLASSES:
            caption.append("The data points of each class are drawn in a row below 0. ")
        if not viewport.has_numbers:
            what, model = "prediction for each group", [*model, *_observed(viewport)]
    elif kind is Kind.NUMBER:
        what = "fitted plane" if _straight(viewport) else "fitted surface"
        model = _sheet(viewport, path, frames, rows)
        caption.append("Drag the chart to turn it. ")
    else:
        what = "decision boundary" if kind is Kind.TWO_CLASSES else "decision boundaries"
        model, undecided = _regions(modelled, path, frames), ~path.any(axis=(1, 2))
        shading = "The color deepens where one class becomes 3 times, and then 9 times, as "
        shading += "probable as any other class. "
        if kind is Kind.TWO_CLASSES:
            shading = "The color deepens where the probability of a class passes 75% and 90%. "
        zero = "Every weight is 0 now, so the classes are equally probable everywhere. "
        caption += (
            [Only(zero, undecided), Only(shading, ~undecided)] if undecided.any() else [shading]
        )
    under = [mark for mark in model if mark.kind in ("area", "drops", "sheet")]
    over = [mark for mark in model if mark.kind not in ("area", "drops", "sheet")]
    alt = f"{len(problem.data.y):,} data points, with the model's {what}."
    marks = [*under, *points(viewport), *truth, *over, *extra]
    return chart(viewport, title or f"Data and {what}", alt, marks, caption)


def true_outline(experiment: Experiment, **style: Any) -> list[Mark]:
    """The model that generated the data, as dashed lines. Only simulated data has one."""
    if (truth := experiment.true_model) is None:
        return []
    viewport = experiment.viewport
    label = "true decision boundary" if viewport.shows_regions else "true model"
    # The true probabilities depend on the noise of the data, and not on the fitted model.
    errors = None
    if viewport.problem.classes and not experiment.noise_as_assumed:
        errors = Errors(experiment.scenario.errors, 1.0, experiment.scenario.data.outliers)
    if errors and viewport.shows_regions and len(truth) == 1:
        truth = truth + errors.median * np.eye(1, truth.shape[1])  # added to the intercept
    marks = outline(viewport, truth, dashed=True, label=label, key="true model")
    if errors and len(viewport.shown) == 1:
        x = _along(viewport, CURVE_POINTS * 2)
        curves = errors.class_probabilities(viewport.scores(truth, x))
        marks = [replace(mark, x=x, y=y) for mark, y in zip(marks, curves, strict=True)]
    style = {"on_chart": len(marks) == 1} | style
    return [replace(mark, **style) for mark in marks]


def _with_classes_of(viewport: Viewport, weights: Array) -> Viewport:
    """A true model has weights for every class, even one that the sample lacks."""
    if len(weights) <= len(viewport.problem.classes) or len(weights) == 1:
        return viewport
    return replace(viewport, problem=replace(viewport.problem, classes=list(range(len(weights)))))


def chart(
    viewport: Viewport, title: str, alt: str, marks: Sequence[Mark], caption: Text = ""
) -> Chart:
    """Marks on the data's axes. Its caption says which rows and features are not drawn."""
    figure = data_axes.figure(viewport)
    drawn = look.drawn_rows(len(viewport.problem.data.y))[1]
    caption = joined(drawn, caption, data_axes.caption(viewport))
    marks, menus = [*marks, *data_axes.dividers(viewport, figure)], data_axes.menus(viewport)
    return Chart("data", title, alt, figure, marks, caption=caption, controls=menus)


def places(viewport: Viewport) -> Array:
    """Where each row is drawn: `(2, n)`, or `(3, n)` for a number over two features."""
    problem, kind = viewport.problem, viewport.problem.family.kind
    features, targets = viewport.points_of(problem.data.inputs.X), problem.objective.targets
    if kind is not Kind.NUMBER and len(features) == 2:
        return features
    heights = -LANE * (1 + true_classes(targets)) if kind is Kind.MANY_CLASSES else targets[0]
    return np.vstack([features, heights])


def points(viewport: Viewport, at: Array | None = None, **style: Any) -> list[Mark]:
    """The rows that are drawn, as a mark for each class. `at` replaces their `places`."""
    rows, _ = look.drawn_rows(len(viewport.problem.data.y))
    problem, at = viewport.problem, places(viewport) if at is None else at
    style = {
        "size": 11 if len(rows) <= 40 else 8 if len(rows) <= 150 else 6,
        "opacity": 0.85,
    } | style
    if not problem.classes:
        return [Mark("points", *at[..., rows], color=look.ROWS, **style)]
    members = true_classes(problem.objective.targets)[rows]
    return [
        Mark(
            "points",
            *at[..., rows[members == k]],
            label=look.class_name(label),
            **look.class_look(problem, k) | style,
        )
        for k, label in enumerate(problem.classes)
    ]


def pinned(viewport: Viewport, rows: Indices, label: str) -> Mark:
    """A pin over some rows; `(steps, count)` of them move. Row −1 is none."""
    return look.pins(*np.where(rows < 0, np.nan, places(viewport)[:, rows]), label=label)


def held_out(experiment: Experiment) -> list[Mark]:
    """The rows that the fit does not see, if there are any."""
    if (rows := experiment.held_out) is None:
        return []
    viewport = experiment.viewport
    problem = replace(viewport.problem, data=rows, objective=viewport.problem.loss_on(rows))
    marks = points(replace(viewport, problem=problem), symbol="cross", size=7, width=1.6)
    return [replace(mark, label="test data", key="held out") for mark in marks]


def outline(viewport: Viewport, weights: Array, **style: Any) -> list[Mark]:
    """One model as lines alone, to lay over another."""
    viewport = _with_classes_of(viewport, weights)
    if len(viewport.shown) == 1 and len(weights) > 1 and "color" not in style:
        x = _along(viewport, CURVE_POINTS * 2)
        colors = [look.class_look(viewport.problem, k)["color"] for k in range(len(weights))]
        return [
            look.line(x, y, color=c, **style)
            for y, c in zip(viewport.means(weights, x), colors, strict=True)
        ]
    if len(viewport.shown) == 1 or viewport.problem.classes:
        return [look.shape("line", _lines(viewport, weights[None], CURVE_POINTS * 2)[0], **style)]
    rim = viewport.grid(2)[[0, 1, 3, 2, 0]]
    if not (viewport.problem.family.straight and viewport.plain):
        rim = np.concatenate(list(np.linspace(rim[:-1], rim[1:], 20, axis=1)))
    return [Mark("line", rim[:, 0], rim[:, 1], viewport.means(weights, rim)[0], **style)]


def moving_outline(viewport: Viewport, path: Array, step: int, copies: int) -> Mark:
    """A classifier's outline at each step, on a chart that holds several such `copies`."""
    frames = look.keyframes(
        len(path), copies * _lines(viewport, path[-1:], CURVE_POINTS // 2).size, step
    )
    return look.shape("line", _lines(viewport, path[frames], CURVE_POINTS // 2), keyframes=frames)


def _lines(viewport: Viewport, path: Array, count: int) -> Array:
    """`(steps, points, 2)`: every output's curve over one feature, or the boundaries over two."""
    if len(viewport.shown) == 2:
        return viewport.boundaries(path)
    x = _along(viewport, count)
    y = np.pad(viewport.means(path, x), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    return np.stack(np.broadcast_arrays(np.r_[x, np.nan], y), axis=-1).reshape(len(path), -1, 2)


def _straight(viewport: Viewport) -> bool:
    problem = viewport.problem
    return problem.family.straight and problem.design.degree == 1 and viewport.plain


def _along(viewport: Viewport, count: int) -> Array:
    """Places for a curve. With panels, its jump from one to the next must fall in their gap."""
    return viewport.ticks(max(count, 20 * len(viewport.panels.values) if viewport.panels else 0))


def _observed(viewport: Viewport) -> list[Mark]:
    """With categories alone: each group's mean label, or its share of each class."""
    assert viewport.panels
    problem, groups = viewport.problem, viewport.panels.of_rows(viewport.problem.data.inputs.X)
    seen = [k for k in range(len(viewport.panels.values)) if (groups == k).any()]
    shares = np.array([problem.objective.targets[:, groups == k].mean(axis=1) for k in seen]).T
    label = "fraction in the group" if problem.classes else "mean of the group"
    places = np.add(seen, np.linspace(0.2, 0.8, len(shares) + 2)[1:-1, None])
    marks = [look.dots(places.ravel(), shares.ravel(), label, size=12, symbol="diamond")]
    for k in range(len(shares)) if len(shares) > 1 else ():
        color = look.class_look(problem, k)["color"]
        marks.append(look.dots(places[k], shares[k], size=8, symbol="diamond", color=color))
    return marks


def _curves(viewport: Viewport, path: Array, choose: Frames, rows: Indices) -> list[Mark]:
    problem = viewport.problem
    x = _along(viewport, 2 if _straight(viewport) else CURVE_POINTS * (1 if len(path) > 1 else 4))
    frames = choose(len(x) * path.shape[1])
    means = viewport.means(path[frames], x)
    if path.shape[1] > 1:
        return [
            look.line(x, means[:, k], width=3.5, keyframes=frames, **look.class_look(problem, k))
            for k in range(path.shape[1])
        ]
    style: dict[str, Any] = {"color": "accent", "keyframes": frames, "on_chart": viewport.plain}
    model = look.line(x, means[:, 0], "model", width=3.5, **style)
    drops = Mark(
        "drops",
        *places(viewport)[:, rows],
        color="accent",
        width=1,
        opacity=0.2 if problem.classes else 0.4,
        text="model",
    )
    marks = [replace(drops, label="errors"), model] if viewport.has_numbers else [model]
    if problem.classes and viewport.plain and len(path) > 1:
        at = zero_crossings(x, viewport.scores(path[frames], x)[:, 0], problem.design.degree)
        ends = look.strokes(at, at), look.strokes(0 * at, 0 * at + 1)
        marks.append(look.line(*ends, "decision boundary", width=1.5, **style))
    return marks


def _sheet(viewport: Viewport, path: Array, choose: Frames, rows: Indices) -> list[Mark]:
    problem = viewport.problem
    grid = viewport.grid(2 if _straight(viewport) else 14)
    frames = choose(len(grid) + 3 * len(rows))
    style: dict[str, Any] = {"color": "accent", "keyframes": frames}
    heights = viewport.means(path[frames], grid)[:, 0]
    sheet = Mark("sheet", grid[:, 0], grid[:, 1], heights, opacity=0.4, label="model", **style)
    if viewport.held:  # the rows are not in the slice that the sheet shows
        return [sheet]
    x, y, z = places(viewport)[:, rows]
    fitted = problem.family.mean(problem.scores(path[frames], problem.data.X[rows]))[:, 0]
    lines = look.strokes(x, x), look.strokes(y, y), look.strokes(z, fitted)
    return [sheet, Mark("line", *lines, width=1, opacity=0.6, label="errors", **style)]


def _regions(viewport: Viewport, path: Array, choose: Frames) -> list[Mark]:
    problem, count = viewport.problem, len(viewport.problem.classes)
    floats = len(ODDS) * count * (300 if viewport.curved(path) else 2 * count + 7)
    frames, margins = choose(floats), np.log(ODDS)
    if path.shape[1] == 1:
        margins = np.abs(problem.family.score_for(ODDS / (1 + ODDS)))
    polygons = viewport.regions(path[frames], margins)
    areas = [
        look.shape(
            "area", polygons[:, i, k], opacity=0.13, keyframes=frames, **look.class_look(problem, k)
        )
        for k, i in np.ndindex(count, len(margins))
    ]
    edges = viewport.boundaries(path[frames])
    style: dict[str, Any] = {"color": "accent", "width": 3.5, "on_chart": True, "key": "model"}
    return [*areas, look.shape("line", edges, keyframes=frames, label="decision boundary", **style)]
