"""Draw your own points, and the fit follows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.checks import InputError, plural
from regviz.core.models.family import Kind
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import button
from regviz.figures.data import report
from regviz.figures.scene import Action, Advice, Board, Chart, Control, Handle, Mark, Scene
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR
from regviz.scenario.settings import CANVAS, MAX_POINTS, PENS, Point

Points = tuple[Point, ...]


def scene(experiment: Experiment) -> Scene:
    """The canvas stays usable when the points cannot be fitted yet."""
    scenario = experiment.scenario
    points, pen = scenario.data.points, scenario.display.pen
    numbers = scenario.family.kind is Kind.NUMBER
    try:
        fitted = report.scene(experiment)
    except InputError as error:
        fitted = Scene(
            [
                _bare(points, numbers),
                Board("weights", "Weights", ["These points cannot be fitted yet."]),
            ],
            notes=[str(error)],
            controls=[report.degree_slider(experiment)],
        )
    chart = fitted.panels[0]
    assert isinstance(chart, Chart)

    erasing = pen == "erase"
    actions: dict[str, Action] = {
        "erase_all": lambda *_: {"points": ()},
        "erase_last": lambda now, _: {"points": now.data.points[:-1]},
        "draw": _stroke,
        **{f"point_{i}": partial(_moving, points, i) for i in range(len(points))},
    }
    pens = [("0", "adds a point")] if numbers else [(key, f"adds class {key}") for key in PENS[:-1]]
    about, chosen = "What a click on the chart does.", "0" if numbers and not erasing else pen
    tool = Control("menu", "pen", "A click", about, chosen, options=[*pens, ("erase", "erases")])
    full = len(points) == MAX_POINTS
    about = "Add a point that you can then move with the arrow keys."
    buttons = [
        button("draw", "Add at center", about, "0,0", disabled=erasing or full),
        button("erase_last", "Remove last", "Remove the newest point.", disabled=not points),
        button(
            "erase_all", "Clear", "Remove every point. Undo restores them.", disabled=not points
        ),
    ]
    names = ("x", "y") if numbers else ("x₁", "x₂")
    figure = look.flat(*(look.axis(name, (-CANVAS, CANVAS)) for name in names))
    movable = enumerate(() if erasing else points)
    handles = [Handle(f"point_{i}", f"Point {i + 1}", x, y, quiet=True) for i, (x, y, _) in movable]
    canvas = replace(chart, title=f"Your {plural(len(points), 'point')}", figure=figure, tap="draw")
    undo = button("undo", "Undo", "Undo the last change to the points.")
    limit = [f"You have drawn {MAX_POINTS} points, which is the limit."] if full else []
    how = (
        "a point to erase it" if erasing else "the chart to add a point, or drag a point to move it"
    )
    return replace(
        fitted,
        panels=[replace(canvas, handles=handles, controls=buttons), *fitted.panels[1:]],
        summary=[
            "The model is fitted again whenever the data points change.",
            Advice(f" Click {how}.", "draw"),
        ],
        controls=[tool, undo, *fitted.controls],
        notes=[*limit, *fitted.notes],
        actions=actions,
    )


def _stroke(scenario: Scenario, text: str) -> dict[str, Any]:
    """What a click on the canvas changes. Offline, pen and points may be newer than the scene."""
    points, pen = scenario.data.points, scenario.display.pen
    if pen == "erase":
        return {"points": _without(text, points)}
    numbers = scenario.family.kind is Kind.NUMBER
    points = (*points, (*_place(scenario, text), 0 if numbers else int(pen)))[:MAX_POINTS]
    if not numbers and len({point[2] for point in points}) > 2:
        return {"points": points, "model": "softmax"}  # two classes no longer cover it
    return {"points": points}


def _bare(points: Points, numbers: bool) -> Chart:
    marks = [look.point(x, y, color=look.COLORS[k], symbol=look.SYMBOLS[k]) for x, y, k in points]
    marks = (
        [replace(mark, color=look.ROWS, symbol="circle") for mark in marks] if numbers else marks
    )
    invitation = Mark("text", [-1.5], [0], text="Click to add a point", color="muted")
    return Chart("data", "", "The points that you have drawn.", {}, marks or [invitation])


def _place(now: Scenario, text: str) -> tuple[float, float]:
    x, y = np.round(np.clip(PAIR.read(text), -CANVAS, CANVAS), 2).tolist()
    is_count = now.family.kind is Kind.NUMBER and now.family.discrete
    return x, float(max(0, round(y))) if is_count else y


def _without(text: str, points: Points) -> Points:
    x, y = PAIR.read(text)
    distances = [np.hypot(x - point[0], y - point[1]) for point in points]
    if not points or min(distances) > 0.8:
        return points
    nearest = int(np.argmin(distances))
    return points[:nearest] + points[nearest + 1 :]


def _moving(shown: Points, i: int, now: Scenario, text: str) -> Mapping[str, Any]:
    """Move the point that the scene showed i-th. Erasing others has changed its place."""
    points = now.data.points
    at = i if shown[i] not in points and len(points) >= len(shown) else points.index(shown[i])
    return {"points": (*points[:at], (*_place(now, text), points[at][2]), *points[at + 1 :])}
