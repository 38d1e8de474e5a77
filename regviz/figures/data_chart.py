"""The data, with a model over it. The picture depends on the kind of label, not the family."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import Viewport, span
from regviz.core.arrays import Array, Indices
from regviz.core.checks import listing
from regviz.core.models.family import Kind
from regviz.core.models.labels import true_classes
from regviz.core.problem.data import Dataset
from regviz.figures import look
from regviz.figures.scene import Chart, Control, Figure, Mark

Frames = Callable[[int], Indices]  # the steps to draw of a mark that has so many floats
CURVE_POINTS = 64
ODDS = np.array([1.0, 3.0, 9.0])  # of a class against the next, at which its shade deepens
LANE = 0.055  # with many classes and one feature, each class's rows lie in a lane below zero


def data_chart(
    view: Viewport,
    path: Array,
    truth: Array | None = None,
    step: int = 0,
    extra: Sequence[Mark] = (),
    few: bool = False,
) -> Chart:
    """The rows, and the model at each of the `(steps, outputs, d + 1)` working weights."""
    problem, kind = view.problem, view.problem.family.kind
    rows, caption = look.drawn_rows(len(problem.data.y))[0], ""
    frames = partial(look.keyframes, len(path), step=step, few=few)
    modelled = _with_classes_of(view, path[0])
    if len(view.shown) == 1:
        what, model = "curve", _curves(modelled, path, frames, rows)
        if kind is Kind.MANY_CLASSES:
            caption += "Each class's rows lie in a lane below 0. "
    elif kind is Kind.NUMBER:
        what, model = "plane", _sheet(view, path, frames, rows)
        caption += "Drag to turn it. "
    else:
        what, model = "decision regions", _regions(modelled, path, frames)
        if kind is Kind.TWO_CLASSES:
            caption += "The shade deepens where a class passes 50%, 75% and 90%. "
        else:
            caption += "The shade deepens where a class is 3 and 9 times as likely as any other. "
        if len(path) > 1 and not path[0].any():
            caption += "At step 0 every weight is 0, so the classes tie. "
    under = [mark for mark in model if mark.kind in ("area", "drops", "sheet")]
    over = [mark for mark in model if mark.kind not in ("area", "drops", "sheet")]
    dashed = [] if truth is None else outline(view, truth, dashed=True, label="true model")
    alt = f"{len(problem.data.y):,} rows of data, with the model's {what}."
    marks = [*under, *points(view, rows), *dashed, *over, *extra]
    return chart(view, "Data and model", alt, marks, caption)


def _with_classes_of(view: Viewport, weights: Array) -> Viewport:
    """A true model has weights for every class, even one that the sample lacks."""
    if len(weights) <= len(view.problem.classes) or len(weights) == 1:
        return view
    return replace(view, problem=replace(view.problem, classes=list(range(len(weights)))))


def chart(view: Viewport, title: str, alt: str, marks: Sequence[Mark], caption: str = "") -> Chart:
    """Marks on the data's axes. It owns up to a subsample, and to features that are not drawn."""
    names, menus = view.problem.data.feature_names, []
    caption = look.drawn_rows(len(view.problem.data.y))[1] + caption
    if view.held:
        held = listing((f"{at:.4g} for {names[j]}" for j, at in view.held.items()), 4)
        where = f"at their means: {held}" if view.case is None else "as they are in the case"
        caption += f"The model is drawn with the other features {where}."
        options = [(str(j), name) for j, name in enumerate(names)]
        menus = [
            Control("menu", key, label, "A feature to draw.", str(j), options=options)
            for key, label, j in zip(
                ("show_x", "show_y"), ("Draw", "against"), view.shown, strict=True
            )
        ]
    return Chart("data", title, alt, figure(view), marks, caption=caption.strip(), controls=menus)


def figure(view: Viewport) -> Figure:
    """The axes."""
    data, kind = view.problem.data, view.problem.family.kind
    axes = [
        look.axis(data.feature_names[j], at) for j, at in zip(view.shown, view.ranges, strict=True)
    ]
    if kind is Kind.NUMBER:
        axes.append(
            look.axis(
                data.target_name, span(np.r_[view.problem.objective.targets[0], view.heights], 0.09)
            )
        )
    elif len(axes) == 1:
        many, classes = kind is Kind.MANY_CLASSES, view.problem.classes
        title = "probability" + ("" if many else f" of {look.class_name(classes[1])}")
        low = -LANE * (len(classes) + 1) if many else -0.08
        axes.append(look.axis(title, (low, 1.12), tickvals=[0, 0.25, 0.5, 0.75, 1]))
    return look.flat(*axes) if len(axes) == 2 else look.solid(*axes)


def places(view: Viewport) -> Array:
    """Where each row is drawn: `(2, n)`, or `(3, n)` for a number over two features."""
    problem, kind = view.problem, view.problem.family.kind
    features, targets = problem.data.X[:, view.shown].T, problem.objective.targets
    if kind is not Kind.NUMBER and len(features) == 2:
        return features
    heights = -LANE * (1 + true_classes(targets)) if kind is Kind.MANY_CLASSES else targets[0]
    return np.vstack([features, heights])


def points(view: Viewport, rows: Indices, at: Array | None = None, **style: Any) -> list[Mark]:
    """The rows as marks, one for each class. `at` puts them elsewhere than their `places`."""
    problem, at = view.problem, places(view) if at is None else at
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


def pinned(view: Viewport, rows: Indices, label: str) -> Mark:
    """A pin over some rows; `(steps, count)` of them move. Row −1 is none."""
    return look.pins(*np.where(rows < 0, np.nan, places(view)[:, rows]), label=label)


def held_out(view: Viewport, rows: Dataset) -> list[Mark]:
    """Rows that the fit does not see."""
    problem = replace(view.problem, data=rows, objective=view.problem.loss_on(rows))
    drawn, _ = look.drawn_rows(len(rows.y))
    marks = points(replace(view, problem=problem), drawn, symbol="cross", size=7, width=1.6)
    return [replace(mark, label="held out") for mark in marks]


def outline(view: Viewport, weights: Array, **style: Any) -> list[Mark]:
    """One model as lines alone, to lay over another."""
    view = _with_classes_of(view, weights)
    if len(view.shown) == 1 and len(weights) > 1 and "color" not in style:
        x = view.ticks(CURVE_POINTS * 2)
        colors = [look.class_look(view.problem, k)["color"] for k in range(len(weights))]
        return [
            Mark("line", x, y, color=c, **style)
            for y, c in zip(view.means(weights, x), colors, strict=True)
        ]
    if len(view.shown) == 1 or view.problem.classes:
        return [look.shape("line", _lines(view, weights[None], CURVE_POINTS * 2)[0], **style)]
    rim = view.grid(2)[[0, 1, 3, 2, 0]]
    if not view.problem.family.straight:
        rim = np.concatenate(list(np.linspace(rim[:-1], rim[1:], 20, axis=1)))
    return [Mark("line", rim[:, 0], rim[:, 1], view.means(weights, rim)[0], **style)]


def moving_outline(view: Viewport, path: Array, step: int, copies: int) -> Mark:
    """A classifier's outline at each step, on a chart that holds several such `copies`."""
    frames = look.keyframes(
        len(path), copies * _lines(view, path[-1:], CURVE_POINTS // 2).size, step
    )
    return look.shape("line", _lines(view, path[frames], CURVE_POINTS // 2), keyframes=frames)


def _lines(view: Viewport, path: Array, count: int) -> Array:
    """`(steps, points, 2)`: every output's curve over one feature, or the boundaries over two."""
    if len(view.shown) == 2:
        return view.boundaries(path)
    x = view.ticks(count)
    y = np.pad(view.means(path, x), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    return np.stack(np.broadcast_arrays(np.r_[x, np.nan], y), axis=-1).reshape(len(path), -1, 2)


def _curves(view: Viewport, path: Array, choose: Frames, rows: Indices) -> list[Mark]:
    problem = view.problem
    straight = problem.family.straight and problem.design.degree == 1
    x = view.ticks(2 if straight else CURVE_POINTS * (1 if len(path) > 1 else 4))
    frames = choose(len(x) * path.shape[1])
    means = view.means(path[frames], x)
    if path.shape[1] > 1:
        return [
            Mark("line", x, means[:, k], width=3.5, keyframes=frames, **look.class_look(problem, k))
            for k in range(path.shape[1])
        ]
    model = Mark("line", x, means[:, 0], color="accent", width=3.5, keyframes=frames, label="model")
    drops = Mark(
        "drops",
        *places(view)[:, rows],
        color="accent",
        width=1,
        opacity=0.2 if problem.classes else 0.4,
        text="model",
    )
    return [replace(drops, label="errors"), model]


def _sheet(view: Viewport, path: Array, choose: Frames, rows: Indices) -> list[Mark]:
    problem = view.problem
    grid = view.grid(2 if problem.family.straight and problem.design.degree == 1 else 14)
    frames = choose(len(grid) + 3 * len(rows))
    style: dict[str, Any] = {"color": "accent", "keyframes": frames}
    heights = view.means(path[frames], grid)[:, 0]
    sheet = Mark("sheet", grid[:, 0], grid[:, 1], heights, opacity=0.4, label="model", **style)
    if view.held:  # the rows are not in the slice that the sheet shows
        return [sheet]
    x, y, z = places(view)[:, rows]
    fitted = problem.family.mean(problem.scores(path[frames], problem.data.X[rows]))[:, 0]
    lines = look.strokes(x, x), look.strokes(y, y), look.strokes(z, fitted)
    return [sheet, Mark("line", *lines, width=1, opacity=0.6, label="errors", **style)]


def _regions(view: Viewport, path: Array, choose: Frames) -> list[Mark]:
    problem, count = view.problem, len(view.problem.classes)
    floats = len(ODDS) * count * (300 if view.curved(path) else 2 * count + 7)
    frames, margins = choose(floats), np.log(ODDS)
    if path.shape[1] == 1:
        margins = np.abs(problem.family.score_for(ODDS / (1 + ODDS)))
    polygons = view.regions(path[frames], margins)
    areas = [
        look.shape(
            "area", polygons[:, i, k], opacity=0.11, keyframes=frames, **look.class_look(problem, k)
        )
        for k, i in np.ndindex(count, len(margins))
    ]
    edges = view.boundaries(path[frames])
    style: dict[str, Any] = {"color": "accent", "width": 3, "label": "model"}
    return [*areas, look.shape("line", edges, keyframes=frames, **style)]
