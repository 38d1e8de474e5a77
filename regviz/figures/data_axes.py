"""The data chart's axes and panels, and the words and menus for what they leave out."""

from typing import Any

import numpy as np

from regviz.core.analysis import panels
from regviz.core.analysis.geometry import Viewport, span
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.models.family import Kind
from regviz.core.problem.variables import Variable, columns_of
from regviz.figures import look
from regviz.figures.scene import Control, Figure, Mark

LANE = 0.055  # with many classes and one axis, each class's rows lie in a lane below zero


def figure(viewport: Viewport) -> Figure:
    """The axes, as a Plotly figure."""
    data, kind = viewport.problem.data, viewport.problem.family.kind
    axes = [across(viewport)]
    if len(viewport.shown) > 1:
        axes.append(look.axis(data.inputs.feature_names[viewport.shown[1]], viewport.ranges[1]))
    if kind is Kind.NUMBER:
        heights = np.r_[viewport.problem.objective.targets[0], viewport.heights]
        axes.append(look.axis(data.target_name, span(heights, 0.09)))
    elif len(axes) == 1:
        many, classes = kind is Kind.MANY_CLASSES, viewport.problem.classes
        title = "probability" + ("" if many else f" of {look.class_name(classes[1])}")
        low = -LANE * (len(classes) + 1) if many else -0.08
        top = 1.18 if viewport.panels else 1.12
        axes.append(look.axis(title, (low, top), tickvals=[0, 0.25, 0.5, 0.75, 1]))
    return look.flat(*axes) if len(axes) == 2 else look.solid(*axes)


def across(viewport: Viewport) -> dict[str, Any]:
    """The first axis."""
    name, cut = viewport.problem.data.inputs.feature_names[viewport.shown[0]], viewport.panels
    if cut is None:
        return look.axis(name, viewport.ranges[0])
    by, places = listing((each.name for each in cut.variables), 3), np.arange(len(cut.values))
    if not viewport.has_numbers:
        texts = [look.plain(title).replace(", ", ",<br>") for title in cut.titles]
        ticks: dict[str, Any] = {"tickvals": (places + 0.5).tolist(), "ticktext": texts}
        ticks |= {"autotickangles": [0, -90], "ticklabeloverflow": "allow", "automargin": True}
        return look.axis(by, viewport.extent[0], showgrid=False, **ticks)
    low, high = viewport.ranges[0]
    step = look.round_up((high - low) / 3.5)
    values = np.arange(np.ceil(low / step + 0.15), np.floor(high / step - 0.15) + 1) * step
    values = values[[0, -1]] if len(places) > 2 else values
    at = panels.place(places[:, None], (values - low) / (high - low)).ravel()
    if 1e4 <= (size := np.abs(values).max(initial=0)) < 1e15:  # a panel has room for four digits
        unit = 1000 ** int(np.log10(size) // 3)
        name, values = f"{name} in {unit:,}s", values / unit
    texts = [f"{value + 0.0:.6g}".replace("-", "−") for value in values] * len(places)
    return look.axis(
        f"{name}, for each {by}", viewport.extent[0], tickvals=at.tolist(), ticktext=texts
    )


def dividers(viewport: Viewport, figure: Figure) -> list[Mark]:
    """What goes over everything else: a gap between the panels, and their titles."""
    if (cut := viewport.panels) is None:
        return []
    (low, high), count = figure["layout"]["yaxis"]["range"], len(cut.values)
    sides = np.arange(1, count)[:, None] + panels.GAP * np.array([-1, -1, 1, 1, np.nan])
    heights = np.tile(low + (high - low) * np.array([-9, 9, 9, -9, np.nan]), count - 1)
    marks = [Mark("area", sides.ravel(), heights, color="paper")] if count > 1 else []
    if viewport.has_numbers:
        top, room = high - 0.045 * (high - low), 44 // count
        for k, title in enumerate(cut.titles):
            text = title if len(title) <= room else f"{title[: room - 1]}…"
            marks.append(Mark("label", [k + 0.5], [top], text=text))
    return marks


def caption(viewport: Viewport) -> str:
    """Which groups are not drawn, and where the other columns are held."""
    words, cut = "", viewport.panels
    if cut and cut.total > len(cut.values):
        words = f"The chart shows the {len(cut.values)} largest of the {cut.total:,} groups. "
    if held := viewport.held:
        where = listing((f"{_written(each, at)} for {each.name}" for each, at in held), 4)
        kinds = ("most common categories" if each.is_indicator else "means" for each, _ in held)
        where = f"at their {' and '.join(dict.fromkeys(kinds))}: {where}"
        where = where if viewport.case is None else "as they are in the new data point"
        words += f"The model is drawn with the other features {where}."
    return words


def menus(viewport: Viewport) -> list[Control]:
    """The choice of what is drawn, where there is one."""
    variables, found = viewport.problem.data.inputs.variables, []
    places = zip(variables, columns_of(variables).values(), strict=True)
    numbers = [(str(at.start), each.name) for each, at in places if not each.is_indicator]
    if len(numbers) > len(viewport.shown):
        found = [
            Control("menu", key, label, "A feature to draw.", str(j), options=numbers)
            for key, label, j in zip(
                ("show_x", "show_y"),
                ("Horizontal axis", "Vertical axis"),
                viewport.shown,
                strict=False,
            )
        ]
    categories = [each for each in variables if each.is_indicator]
    if viewport.panels and len(categories) > len(viewport.panels.variables):
        options = [(str(k), each.name) for k, each in enumerate(categories)]
        chosen = str(categories.index(viewport.panels.variables[0]))
        about = "The chart has one panel for each category of this column."
        found.append(
            Control("menu", "panels", "One panel for each", about, chosen, options=options)
        )
    return found


def _written(variable: Variable, values: Array) -> str:
    if not variable.levels:
        return f"{values[0]:.4g}"
    return variable.levels[-len(values) + int(values.argmax()) if values.any() else 0]
