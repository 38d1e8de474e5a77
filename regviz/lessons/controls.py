"""The controls that a lesson names: those of its view, and new ones for the sidebar's settings."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.problem.data import subscript
from regviz.core.streams import MAX_SEED
from regviz.experiment import Experiment
from regviz.figures import pruning
from regviz.figures.controls import button, control, reference_menu, slider
from regviz.figures.scene import Action, Control, Handle, Scene
from regviz.scenario import Scenario, links
from regviz.scenario.course import Lesson
from regviz.scenario.settings import FORMS, SETTINGS, TRUE_WEIGHT

NEVER_IN_A_LESSON = "keep", "remove"  # the controls that compare runs
# The settings that are moved by a button which draws new random data.
DRAW_BUTTONS = {
    "labels": ("New labels", "Keep the features, and generate the labels again with new noise."),
    "seed": ("New sample", "Generate new features and new labels."),
}
# The step of each slider to which `figures.controls.control` would give a logarithmic scale.
LINEAR_STEPS = {"classes": 1, "batch": 1, "correlation": 0.01, "outliers": 0.01}


def with_named_controls(scene: Scene, lesson: Lesson, experiment: Experiment) -> Scene:
    """The scene with the controls that the lesson names, and no others apart from the ⋯ menus."""
    if (names := lesson.controls) is None:
        return scene
    own_keys = pruning.keys_of(scene)
    named = [key for key in own_keys if any(pruning.covers(name, key) for name in names)]

    def stays(each: Control | Handle) -> bool:
        return each.key in named or (isinstance(each, Control) and each.rare)

    scene = pruning.with_controls(scene, stays, named)
    controls, actions = list(scene.controls), dict(scene.actions)
    available = settings_of_view(lesson.page, experiment.scenario)
    for name in dict.fromkeys(names):
        if name in available and not any(pruning.covers(name, key) for key in named):
            with suppress(InputError):  # this data cannot be fitted, and the view says why
                for added, action in _setting_controls(name, lesson, experiment):
                    controls.append(added)
                    actions |= {added.key: action} if action else {}
    controls.sort(key=lambda each: position(lesson, each.key))
    return replace(scene, controls=controls, actions=actions)


def position(lesson: Lesson, key: str) -> int:
    """Where the lesson's `controls` name this key. A key that they do not name comes last."""
    names = lesson.controls or []
    return next((at for at, name in enumerate(names) if pruning.covers(name, key)), len(names))


def settings_of_view(page: str, scenario: Scenario) -> list[str]:
    """The settings for which a lesson can add a control. Only a view can draw one for `start`."""
    tab = scenario.tab(page)
    keys = [*scenario.sidebar(page), *(tab.staged if tab else ())]
    return [key for key in keys if key != "start"]


def suggested(scene: Scene, page: str, scenario: Scenario) -> tuple[list[str], list[str]]:
    """For a new lesson on this view: the names to begin with, and the others that it could name."""
    handles = (each for panel in scene.panels[:2] for each in getattr(panel, "handles", ()))
    main = {each.key for each in (*scene.controls, *handles)}
    every = dict.fromkeys([*pruning.keys_of(scene), *settings_of_view(page, scenario)])
    names = [key for key in every if key not in NEVER_IN_A_LESSON]
    chosen = [key for key in names if key in main] or [key for key in names if key == "noise"]
    return chosen, [key for key in names if key not in chosen]


def _setting_controls(
    key: str, lesson: Lesson, experiment: Experiment
) -> list[tuple[Control, Action | None]]:
    """What the sidebar has for this setting, as controls of the stage."""
    if key in DRAW_BUTTONS:
        return [(button(key, *DRAW_BUTTONS[key], "next"), partial(_draw_again, key, lesson.page))]
    if key == "model":
        return [(_assumed_noise_menu(experiment.scenario), _assume_noise)]
    if key == "weights":
        return _true_weight_sliders(experiment.scenario, _first_scenario(lesson, experiment))
    if key == "reference":
        return [(reference_menu(experiment, optional=True), None)]
    if key in ("n", "steps"):
        return [(_count_slider(key, lesson, experiment), None)]
    return [(_plain_control(key, experiment), None)]


def _plain_control(key: str, experiment: Experiment) -> Control:
    setting = SETTINGS[key]
    if key in LINEAR_STEPS:
        value, ends = experiment.scenario[key], (setting.stops[0], setting.stops[-1])
        return slider(key, setting.label, setting.help, value, *ends, step=LINEAR_STEPS[key])
    if not (setting.options or setting.stops):
        text, options = FORMS[key].write(experiment.scenario.effective(key)), ["Off", "On"]
        pairs = [(str(place), title) for place, title in enumerate(options)]
        return Control("menu", key, setting.label, setting.help, text, options=pairs)
    made = control(experiment, key)
    return replace(made, kind="menu") if made.options else made  # a switch would show no label


def _count_slider(key: str, lesson: Lesson, experiment: Experiment) -> Control:
    """Whole numbers, up to about five times the count with which the lesson opens."""
    setting, first = SETTINGS[key], _first_scenario(lesson, experiment)[key]
    high = next((stop for stop in setting.stops if stop >= 5 * first), setting.stops[-1])
    step = math.ceil(high / 100)
    low = step * math.ceil(setting.stops[0] / step)
    return slider(key, setting.label, setting.help, experiment.scenario[key], low, high, step=step)


def _first_scenario(lesson: Lesson, experiment: Experiment) -> Scenario:
    return links.read(links.split(lesson.link)[1], lesson.page, experiment.course)[0]


def _draw_again(key: str, page: str, now: Scenario, _: str) -> Mapping[str, Any]:
    tab = now.tab(page)
    return {key: (now[key] + (tab.draws if tab else 1)) % (MAX_SEED + 1)}


def _assumed_noise_menu(now: Scenario) -> Control:
    setting, kind = SETTINGS["model"], now.family.kind
    options = [(key, each.noise_title) for key, each in FAMILIES.items() if each.kind is kind]
    return Control("menu", "model", setting.label, setting.help, now["model"], options=options)


def _assume_noise(now: Scenario, text: str) -> Mapping[str, Any]:
    """Simulated data keeps the noise that it has."""
    model = FORMS["model"].read(text)
    both_add_noise = now.family.adds_noise and FAMILIES[model].adds_noise
    return {"model": model, "errors": now.errors.key if both_add_noise else None}


def _true_weight_sliders(now: Scenario, first: Scenario) -> list[tuple[Control, Action | None]]:
    reach = min(max(5, math.ceil(2 * abs(first.true_weights).max())), TRUE_WEIGHT.high)
    class_count, width = now.true_shape
    made: list[tuple[Control, Action | None]] = []
    for place, value in enumerate(now.true_weights.ravel().tolist()):
        row, column = divmod(place, width)
        label = f"True w{subscript(column)}" + (f" of class {row}" if class_count > 1 else "")
        about = "A weight of the model that generates the data."
        one = slider(f"weights_{place}", label, about, value, -reach, reach, step=0.1)
        made.append((one, partial(_set_true_weight, place)))
    return made


def _set_true_weight(place: int, now: Scenario, text: str) -> Mapping[str, Any]:
    weights = now.true_weights.ravel().tolist()
    if place < len(weights):  # another control may have changed their shape meanwhile
        weights[place] = TRUE_WEIGHT.read(text)
    return {"weights": tuple(weights)}
