"""The lesson's words above a scene: predict, move, and then the answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.figures.scene import Banner, Control, Scene
from regviz.lessons import facts
from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from regviz.scenario.settings import FORMS


def with_lesson(scene: Scene, experiment: Experiment) -> Scene:
    """The scene under the scenario's lesson, if it has one."""
    view = experiment.scenario.view
    if view.lesson is None:
        return scene
    lesson, keys = LESSONS[view.lesson], [*LESSONS, ""]
    place = keys.index(view.lesson)
    lines = [("Predict", lesson.predict)]
    if not view.reveal:
        lines.append(("Try", lesson.move))
    else:
        try:
            lines.append(("Answer", facts.fill(lesson.answer, experiment)))
        except InputError as error:
            lines.append(("Answer", f"{error} The settings have left this lesson: open it again."))
    walk = [
        Control(
            "button",
            "reveal",
            "Hide" if view.reveal else "Reveal",
            "Show or hide the answer.",
            str(int(not view.reveal)),
        ),
        Control(
            "button",
            "lesson",
            "Previous",
            "The lesson before this.",
            keys[place - 1],
            disabled=place == 0,
        ),
        Control(
            "button",
            "lesson",
            "Next",
            "The next lesson.",
            keys[place + 1],
            disabled=not keys[place + 1],
        ),
        Control("button", "lesson", "Close", "Leave the lessons, and keep exploring from here."),
    ]
    buttons = [
        Control("button", "try", label, "Change the scenario.", query)
        for label, query in lesson.buttons.items()
    ]
    return replace(
        scene,
        hint="",
        banner=Banner(f"{place + 1}. {lesson.title}", lines, walk),
        controls=[
            *buttons,
            *(control for control in scene.controls if control.key not in ("keep", "race")),
        ],
        actions={**scene.actions, "try": settings_of},
    )


def settings_of(query: str) -> Mapping[str, Any]:
    """The settings that one of a lesson's buttons changes."""
    return {
        key: (lambda now, form=FORMS[key]: form.read(str(now + 1)))
        if text == "next"
        else FORMS[key].read(text)
        for key, text in links.split(query)[1].items()
    }
