"""The lesson's words around a scene: predict, move, and then the answer."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from regviz.core.checks import InputError, listing
from regviz.experiment import Experiment
from regviz.experiment.from_link import read_link
from regviz.figures import pruning
from regviz.figures.controls import button
from regviz.figures.scene import Banner, Chart, Control, Scene, Text
from regviz.lessons import controls, wording
from regviz.lessons.facts import fact
from regviz.scenario import Scenario, links
from regviz.scenario.course import Course, Lesson
from regviz.scenario.settings import FORMS, PARTS, SETTINGS, DisplaySettings

ALWAYS_FREE = ("seed", "labels", "n", "lr", "start", "steps")


def with_lesson(scene: Scene, experiment: Experiment) -> Scene:
    """The scene under the scenario's lesson, if it has one."""
    display, course = experiment.display, experiment.course
    if display.lesson is None:
        return scene
    lesson, facts = course.lessons[display.lesson], _facts(experiment)
    keys = course.track(lesson.track)
    place, answer, replies, answered = (
        keys.index(display.lesson),
        list[Text](),
        list[list[Text]](),
        False,
    )
    if display.reveal:
        try:
            (answer, replies), answered = answer_and_replies(experiment), True
        except InputError as error:
            answer = [f"{error} Press Start again to see the answer."]
    where = f"{course.tracks[lesson.track].title}, lesson {place + 1} of {len(keys)}"
    banner = Banner(
        display.lesson,
        lesson.title,
        " · ".join(filter(None, (lesson.topic, where))),
        wording.filled(lesson.predict, facts),
        [wording.filled(each, facts) for each in lesson.choices],
        wording.filled(lesson.move, facts),
        answer,
        replies,
        answered,
        _navigation(keys, place, display),
        lesson.order or list(range(1, len(lesson.choices) + 1)),
    )
    buttons = [
        button("try", label, "Change the experiment to this setting.", query)
        for label, query in lesson.buttons.items()
    ]
    scene = without(scene, [*controls.NEVER_IN_A_LESSON, *lesson.omit])
    scene = controls.with_named_controls(scene, lesson, experiment)
    scene = replace(
        scene if display.reveal else _without_spoilers(scene, lesson.hide),
        heading="",
        summary="",
        banner=banner,
        controls=[*buttons, *scene.controls],
        actions={**scene.actions, "try": partial(button_settings, course)},
    )
    return pruning.without_unusable_advice(scene)


def answer_and_replies(experiment: Experiment) -> tuple[list[Text], list[list[Text]]]:
    """What Reveal says to everyone, and what it says first after no choice and after each."""
    key, facts = experiment.display.lesson or "", _facts(experiment)
    lesson = experiment.course.lessons[key]
    _require_its_settings(experiment, key)
    replies = [_reply(lesson, choice, facts) for choice in range(1 + len(lesson.choices))]
    return [wording.answer(lesson, facts)], replies


def _facts(experiment: Experiment) -> wording.Facts:
    return cache(lambda name: fact(name)(experiment))


def _navigation(keys: list[str], place: int, display: DisplaySettings) -> list[Control]:
    """Only a presenter can hide the answer again. A student's choice is fixed by it."""
    reveal = button(
        "reveal", "Reveal", "Show the answer. Choose a prediction first.", "1", display.reveal
    )
    if display.reveal and display.present:
        reveal = button("reveal", "Hide", "Hide the answer.", "0")
    again = button("lesson", "Start again", "Reset the lesson and your choice.", keys[place])
    return [
        reveal,
        button(
            "lesson", "Previous", "Go to the previous lesson.", keys[place - 1], disabled=not place
        ),
        button("finish", "Finish", "Go back to the list of lessons.", "")
        if place == len(keys) - 1
        else button("lesson", "Next", "Go to the next lesson.", keys[place + 1]),
        button("lesson", "Close", "Leave the lesson, and keep exploring this view.", ""),
        *([again] if display.reveal else []),
    ]


def _reply(lesson: Lesson, choice: int, facts: wording.Facts) -> list[Text]:
    """The reply to the choice and, if it was wrong, the right one with its reply."""
    choices, lines = list(lesson.choices.items()), []
    if choice:
        prediction, reply = choices[choice - 1]
        verdict = ("Right. " if choice == lesson.right else "Not right. ") if lesson.right else ""
        lines.append(f"You chose “{prediction}”. {verdict}{reply}")
    if lesson.right and choice != lesson.right:
        prediction, reply = choices[lesson.right - 1]
        lines.append(f"The correct prediction is “{prediction}”. {reply}")
    return [wording.filled(line, facts) for line in lines]


def _require_its_settings(experiment: Experiment, key: str) -> None:
    now, lesson = experiment.scenario, experiment.course.lessons[key]
    if lesson.free is None:
        return
    first = read_link({"lesson": key}, lesson.page, experiment.course, experiment.cache)[0]
    pressed = [each for query in lesson.buttons.values() for each in links.split(query)[1]]
    free = {*ALWAYS_FREE, *lesson.free, *pressed, *(lesson.controls or ())}
    if "model" in (lesson.controls or ()):  # its menu fixes the noise of the data
        free.add("errors")
    if now.true_shape != first.true_shape:  # the true weights cannot have stayed as they were
        free.add("weights")
    fixed = {each for each in FORMS if PARTS[each] != "display"} - free
    # A free change may reset other settings, as a new degree resets the compared runs.
    reset = first.change(**{each: now[each] for each in free & FORMS.keys()})
    # To name a value that was the default anyway is no change.
    others = [
        SETTINGS[each].label or each
        for each in sorted({*fixed, "tab"})
        if now[each] not in (first[each], reset[each])
        and now.effective(each) != now.set(**{each: first[each]}).effective(each)
    ]
    if others:
        changed = listing(f"“{label}”" for label in others)
        raise InputError(f"This lesson's answer does not cover a change of {changed}.")


def without(scene: Scene, names: list[str]) -> Scene:
    """The scene without the panels, controls, readouts and marks that a lesson has no use for."""
    scene = _without_panels(scene, names)
    panels = [
        replace(panel, marks=[m for m in panel.marks if (m.key or m.label) not in names])
        if isinstance(panel, Chart)
        else panel
        for panel in scene.panels
    ]
    readouts = [
        replace(each, panel="") if each.panel in names else each
        for each in scene.readouts
        if (each.key or each.label) not in names
    ]
    kept = [each for each in scene.controls if each.key not in names]
    return replace(scene, panels=panels, controls=kept, readouts=readouts)


def names_of(scene: Scene) -> set[str]:
    """The names of all that `without` can take from the scene."""
    charts = (panel for panel in scene.panels if isinstance(panel, Chart))
    return {
        *(panel.key for panel in scene.panels),
        *(control.key for control in scene.controls),
        *(readout.key or readout.label for readout in scene.readouts),
        *(mark.key or mark.label for chart in charts for mark in chart.marks if mark.label),
    }


def _without_spoilers(scene: Scene, hidden: list[str]) -> Scene:
    """The scene without what would give the answer away. A panel takes its readouts with it."""
    scene = _without_panels(scene, hidden)
    panels = [
        replace(panel, marks=[mark for mark in panel.marks if not mark.ahead])
        if isinstance(panel, Chart)
        else panel
        for panel in scene.panels
    ]
    if "captions" in hidden:
        panels = [replace(panel, caption="") for panel in panels]
    readouts = [
        each
        for each in scene.readouts
        if (each.key or each.label) not in hidden and each.panel not in hidden
    ]
    notes = [] if "notes" in hidden else scene.notes
    return replace(scene, panels=panels, readouts=readouts, notes=notes)


def _without_panels(scene: Scene, keys: list[str]) -> Scene:
    """A scene needs a panel, so if every one is named then they all stay."""
    return replace(scene, panels=[p for p in scene.panels if p.key not in keys] or scene.panels)


def button_settings(course: Course, now: Scenario, query: str) -> Mapping[str, Any]:
    """The settings that one of a lesson's buttons changes. The value "next" adds one."""
    return {
        key: course.forms[key].read(_next_value(now, key) if text == "next" else text)
        for key, text in links.migrated(links.split(query)[1]).items()
    }


def _next_value(now: Scenario, key: str) -> str:
    if not isinstance(now[key], int | float):
        raise InputError(
            f"“{key}=next” adds one to a number, but the lesson's link gives no number for {key}. "
            "Write the value that the button should set."
        )
    return str(now[key] + 1)
