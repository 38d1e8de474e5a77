"""From a page of the app to its scene."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from regviz.core.checks import InputError, Refusal
from regviz.experiment import Experiment
from regviz.figures.controls import button
from regviz.figures.scene import Action, Chart, Control, Handle, Scene
from regviz.scenario import DEFAULT, Scenario
from regviz.scenario.pages import MODEL, Tab
from regviz.scenario.settings import DIGITS, FORMS

FAR = 100  # lengths of an axis. A browser cannot fill a shape that reaches much farther.


def scene_of(page: str, experiment: Experiment) -> Scene:
    """The scene of the page's open tab, with the notes on the data and the problem first."""
    tab = experiment.scenario.tab(page)
    assert tab
    # The sidebar does not show these here, so they must have no effect.
    unused = (MODEL | {"holdout"}) - tab.uses - {"model"}
    experiment = experiment.variant(**{key: DEFAULT[key] for key in unused})
    module = _module(tab, experiment.scenario)
    scene: Scene = import_module(f"regviz.figures.{module}").scene(experiment)
    notes, controls = list(scene.notes), list(scene.controls)
    with suppress(InputError):  # a view that is drawn without a problem
        notes = [*experiment.notes, *notes]
        if experiment.rows.sampled:
            label = f"Use all {len(experiment.rows.table.y):,} data points"
            controls.append(button("sample", label, "Stop using a random sample.", ""))
    notes = [
        note for at, note in enumerate(notes) if not isinstance(note, str) or note not in notes[:at]
    ]
    panels = [_drawable(each) if isinstance(each, Chart) else each for each in scene.panels]
    scene = replace(scene, panels=panels, heading=tab.heading, notes=notes, controls=controls)
    return _sliders_for_3d(scene)


def _drawable(chart: Chart) -> Chart:
    """The chart with no infinite coordinate. An area ends far off it, and a line has a gap."""
    marks = []
    for mark in chart.marks:
        changes = dict[str, Any]()
        for name in (each for each in "xyz" if getattr(mark, each) is not None):
            values, axis = getattr(mark, name), chart.figure["layout"].get(f"{name}axis", {})
            if mark.kind == "area" and "range" in axis:
                reach = FAR * np.ptp(axis["range"])
                changes[name] = np.clip(
                    values, min(axis["range"]) - reach, max(axis["range"]) + reach
                )
            elif (infinite := np.isinf(values)).any():
                changes[name] = np.where(infinite, np.nan, values)
        marks.append(replace(mark, **changes) if changes else mark)
    return replace(chart, marks=marks)


def _module(tab: Tab, scenario: Scenario) -> str:
    if scenario.data.source != DIGITS or not tab.uses:
        return tab.module
    if not tab.images:
        raise InputError(
            f"The view “{tab.title}” does not work with images. These views do: Gradient descent, "
            "Shift, Fit and Predict."
        )
    if (scenario.model.model, scenario.model.degree) != ("softmax", 1):
        usual = {"model": "softmax", "degree": 1}
        raise Refusal(
            "The digits can be fitted only by softmax regression, at degree 1.",
            {"Use softmax at degree 1": usual},
        )
    return f"images.{tab.images}"


def settings_for(now: Scenario, key: str, text: str, action: Action | None) -> Mapping[str, Any]:
    """The settings that an event changes. With no action, its text is read as a link's would be."""
    return action(now, text) if action else {key: FORMS[key].read(text) if text else DEFAULT[key]}


def _sliders_for_3d(scene: Scene) -> Scene:
    """A drag turns a 3D chart, so each of its handles becomes a slider for each axis."""
    panels, actions = list(scene.panels), dict(scene.actions)
    for place, chart in enumerate(panels):
        if not isinstance(chart, Chart) or "scene" not in chart.figure["layout"]:
            continue
        sliders = []
        for handle in chart.handles:
            for name, way in (("x", "first weight"), ("y", "second weight")):
                axis, key = chart.figure["layout"]["scene"][f"{name}axis"], f"{handle.key}_{name}"
                (low, high), value = axis["range"], getattr(handle, name)
                ends: dict[str, Any] = {"low": low, "high": high, "step": (high - low) / 200}
                label = f"{handle.label}: {way}"
                sliders.append(Control("slider", key, label, axis["title"]["text"], value, **ends))
                actions[key] = partial(_slider_moved, handle, name, scene.actions.get(handle.key))
        panels[place] = replace(chart, handles=(), controls=[*chart.controls, *sliders])
    return replace(scene, panels=panels, actions=actions)


def _slider_moved(
    handle: Handle, name: str, action: Action | None, now: Scenario, text: str
) -> Mapping[str, Any]:
    point = f"{text},{handle.y}" if name == "x" else f"{handle.x},{text}"
    return settings_for(now, handle.key, point, action)
