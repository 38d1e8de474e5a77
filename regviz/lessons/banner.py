"""The lesson's words around a scene: predict, move, and then the answer."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from regviz.core.checks import InputError, listing
from regviz.experiment import Experiment
from regviz.figures.controls import button
from regviz.figures.scene import Banner, Board, Chart, Control, Scene, Text
from regviz.lessons import wording
from regviz.lessons.facts import FACTS
from regviz.scenario import Scenario, links
from regviz.scenario.course import BUILT_IN, TRACKS, Course, Lesson
from regviz.scenario.course_folder import FILE
from regviz.scenario.settings import FORMS, PARTS

ALWAYS_FREE = ("seed", "labels", "n", "lr", "start", "steps")


def with_lesson(scene: Scene, experiment: Experiment) -> Scene:
    """The scene under the scenario's lesson, if it has one."""
    display, course = experiment.display, experiment.course
    if display.lesson is None:
        return scene
    if mistake := _mistake(course, display.lesson):
        return replace(scene, alert=mistake)
    lesson = course.lessons[display.lesson]
    keys, facts = usable_lessons(course, lesson.track), cache(lambda name: FACTS[name](experiment))
    place = keys.index(display.lesson)
    choice = display.choice if (display.choice or 0) <= len(lesson.choices) else None
    navigation = _navigation(keys, place, display.reveal)
    answer: list[Text] = []
    if display.reveal:
        try:
            _require_its_settings(course, display.lesson, experiment.scenario)
            answer = [*_reply(lesson, choice, facts), wording.answer(lesson, facts)]
        except InputError as error:
            answer = [f"{error} Start again to see the answer."]
            navigation.append(button("lesson", "Start again", "Reset it.", display.lesson))
    banner = Banner(
        display.lesson,
        lesson.title,
        f"{TRACKS[lesson.track].title} · lesson {place + 1} of {len(keys)}",
        wording.filled(lesson.predict, facts),
        [wording.filled(each, facts) for each in lesson.choices],
        choice,
        wording.filled(lesson.move, facts),
        answer,
        navigation,
    )
    buttons = [
        button("try", label, "Change the scenario.", query)
        for label, query in lesson.buttons.items()
    ]
    scene = _without(scene, ["keep", "remove", *lesson.omit])
    return replace(
        scene if display.reveal else _without_spoilers(scene, lesson.hide),
        question="",
        hint="",
        banner=banner,
        controls=[*buttons, *scene.controls],
        actions={**scene.actions, "try": partial(button_settings, course)},
    )


def mistakes(course: Course) -> list[str]:
    """All that is wrong with the course."""
    return [*course.mistakes, *filter(None, (_mistake(course, key) for key in course.lessons))]


def usable_lessons(course: Course, track: str) -> list[str]:
    """The lessons of a track that have no mistake."""
    return [key for key in course.track(track) if not _mistake(course, key)]


def _mistake(course: Course, key: str) -> str:
    try:
        if key not in BUILT_IN.lessons:
            wording.check(course.lessons[key])
    except InputError as error:
        return f"{FILE}: the entry [{key}] is left out. {error}"
    return ""


def _navigation(keys: list[str], place: int, revealed: bool) -> list[Control]:
    """Reveal, Previous, Next and Close. banner.js relies on this order for the clicker."""
    last, reveal = place == len(keys) - 1, "Hide" if revealed else "Reveal"
    before = keys[place - 1]
    return [
        button("reveal", reveal, "Show or hide the answer.", str(int(not revealed))),
        button("lesson", "Previous", "The lesson before.", before, disabled=not place),
        button("finish", "Finish", "Go back to the tracks.", "")
        if last
        else button("lesson", "Next", "The next lesson.", keys[place + 1]),
        button("lesson", "Close", "Leave the lessons, and keep exploring from here.", ""),
    ]


def _reply(lesson: Lesson, choice: int | None, facts: wording.Facts) -> list[Text]:
    """The reply to the choice and, if it was wrong, the right one with its reply."""
    choices, lines = list(lesson.choices.items()), []
    if choice:
        said, reply = choices[choice - 1]
        verdict = ("Right. " if choice == lesson.right else "Not so. ") if lesson.right else ""
        lines.append(f"You chose “{said}”. {verdict}{reply}")
    if lesson.right and choice != lesson.right:
        said, reply = choices[lesson.right - 1]
        lines.append(f"For the question as it was put, the answer is “{said}”. {reply}")
    return [wording.filled(line, facts) for line in lines]


def _require_its_settings(course: Course, key: str, now: Scenario) -> None:
    lesson, first = course.lessons[key], links.read({"lesson": key}, course=course)[0]
    if lesson.free is None:
        return
    pressed = [each for query in lesson.buttons.values() for each in links.split(query)[1]]
    fixed = {each for each in FORMS if PARTS[each] != "display"} - {
        *ALWAYS_FREE,
        *lesson.free,
        *pressed,
    }
    # To name a value that was the default anyway is no change.
    others = [
        each
        for each in sorted({*fixed, "tab"})
        if now[each] != first[each]
        and now.effective(each) != now.set(**{each: first[each]}).effective(each)
    ]
    if others:
        raise InputError(f"This lesson does not cover a change of {listing(others)}.")


def _without(scene: Scene, names: list[str]) -> Scene:
    """The scene without the panels, controls, readouts and marks that a lesson has no use for."""
    panels = [
        replace(panel, marks=[mark for mark in panel.marks if mark.label not in names])
        if isinstance(panel, Chart)
        else panel
        for panel in scene.panels
        if panel.key not in names
    ]
    return replace(
        scene,
        panels=panels or scene.panels,
        controls=[each for each in scene.controls if each.key not in names],
        readouts=[each for each in scene.readouts if each.label not in names],
    )


def _without_spoilers(scene: Scene, hidden: list[str]) -> Scene:
    """The scene without what would give the answer away."""
    panels: list[Chart | Board] = [
        replace(panel, marks=[mark for mark in panel.marks if not mark.ahead])
        if isinstance(panel, Chart)
        else replace(panel, caption="" if "captions" in hidden else panel.caption)
        for panel in scene.panels
    ]
    return replace(
        scene,
        panels=panels,
        readouts=[each for each in scene.readouts if each.label not in hidden],
        notes=[] if "notes" in hidden else scene.notes,
    )


def button_settings(course: Course, now: Scenario, query: str) -> Mapping[str, Any]:
    """The settings that one of a lesson's buttons changes. The value "next" adds one."""
    return {
        key: course.forms[key].read(str(now[key] + 1) if text == "next" else text)
        for key, text in links.migrated(links.split(query)[1]).items()
    }
