"""The stage's controls. A setting's is made from its description in `scenario/settings.py`."""

from dataclasses import replace
from typing import Any

from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Control
from regviz.scenario.settings import SETTINGS


def control(experiment: Experiment, key: str, **changes: Any) -> Control:
    """A switch if the setting has options, and else a slider. `changes` adapt it to the data."""
    setting, value = SETTINGS[key], experiment.scenario.effective(key)
    made = Control("slider", key, setting.label, setting.help, value)
    if setting.options:
        options = [(setting.form.write(each), title) for each, title in setting.options.items()]
        made = replace(made, kind="switch", value=setting.form.write(value), options=options)
    elif setting.step:
        made = replace(made, low=setting.stops[0], high=setting.stops[-1], step=setting.step)
    else:
        low, zero = next(filter(None, setting.stops)), 0 in setting.stops
        made = replace(made, low=low, high=setting.stops[-1], log=True, zero=zero)
    return replace(made, **changes)


def button(key: str, label: str, about: str, value: str = "1", disabled: bool = False) -> Control:
    """A button for an action, or for one value of a setting."""
    return Control("button", key, label, about, value, disabled=disabled)


def slider(key: str, label: str, about: str, value: float, *ends: float, **more: Any) -> Control:
    """A slider whose ends depend on the data."""
    return Control("slider", key, label, about, value, low=ends[0], high=ends[1], **more)


def reference_menu(experiment: Experiment, optional: bool) -> Control:
    """The choice of a reference class. Unless that is `optional`, the default is the first."""
    setting, classes = SETTINGS["reference"], experiment.problem.classes
    row = experiment.objective.reference
    options = [(str(label), look.class_name(label)) for label in classes]
    value = "" if optional and row is None else options[row or 0][0]
    options = [("", "none"), *options] if optional else options
    return Control("menu", "reference", setting.label, setting.help, value, options=options)
