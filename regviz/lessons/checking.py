"""Check a course as a student would meet it: open each lesson, press its buttons, reveal it."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from regviz.core.checks import InputError, cause_of, listing
from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures import pruning
from regviz.figures.scene import Chart, Mark, Scene
from regviz.figures.views import scene_of
from regviz.lessons import banner, controls, wording
from regviz.lessons.chapter import at_line, read_chapter
from regviz.lessons.figure import Figure, check_names
from regviz.scenario.course import BUILT_IN, TRACKS, Course
from regviz.scenario.course_folder import chapter_mistake, mistake
from regviz.scenario.settings import FORMS

_ONE_AT_A_TIME = threading.Lock()
# Marks that a view draws in only some states. A lesson may omit them in any.
OCCASIONAL_MARKS = {"pull hardest", "true weights ÷ noise level"}


def checked(course: Course) -> Course:
    """The course without the lessons and chapters that would fail, and with a mistake for each."""
    with _ONE_AT_A_TIME:
        return _checked(course)


@lru_cache(1)
def _checked(given: Course) -> Course:
    course, cache = given, Cache()
    for key in (key for key, lesson in given.lessons.items() if lesson.track not in TRACKS):
        try:
            for doubt in tried(given, key, cache):
                course = course.with_mistake(mistake(key, doubt, left_out=False))
        except Exception as error:  # noqa: BLE001 - whatever fails costs only this entry
            course = course.without(key).with_mistake(mistake(key, cause_of(error)))
    for name in (name for name in given.chapters if name not in BUILT_IN.chapters):
        try:
            try_chapter(course, name, cache)
        except Exception as error:  # noqa: BLE001 - and only this chapter
            others = {key: text for key, text in course.chapters.items() if key != name}
            told = chapter_mistake(f"{name}.md", cause_of(error))
            course = replace(course, chapters=others).with_mistake(told)
    # Links come last, since they may lead to a chapter that has just been left out.
    doubts = [
        chapter_mistake(f"{name}.md", doubt, left_out=False)
        for name in course.chapters
        if name not in BUILT_IN.chapters
        for doubt in broken_links(course, name)
    ]
    return reduce(Course.with_mistake, doubts, course)


def broken_links(course: Course, name: str) -> Iterator[str]:
    """A message for each of the chapter's links to a chapter or section that does not exist."""
    for target, anchor, line in read_chapter(course, name).links:
        if target not in course.chapters:
            known = listing(course.chapters, 20)
            yield f"line {line}: There is no chapter “{target}”. The chapters are {known}."
        elif anchor and anchor not in (anchors := read_chapter(course, target).anchors):
            known = f"Its sections are {listing(sorted(anchors), 40)}." if anchors else ""
            yield f"line {line}: The chapter “{target}” has no section “{anchor}”. {known}".strip()


def try_chapter(course: Course, name: str, cache: Cache) -> None:
    """Read the chapter and draw each figure. The first mistake raises InputError."""
    for block in read_chapter(course, name).blocks:
        if isinstance(figure := block.subject, Figure):
            with at_line(block.line):
                check_names(figure, Experiment(figure.scenario(course, cache), cache, course))


def tried(course: Course, key: str, cache: Cache) -> list[str]:
    """The mistakes that a student could live with. Any other raises InputError."""
    lesson, shown, hidden = course.lessons[key], set[str](), {"notes", "captions"}
    on_stage, offered = set[str](), set[str]()
    wording.check(lesson)
    first = read_link({"lesson": key, "reveal": "1"}, lesson.page, course, cache)[0]
    for label, query in {"": "", **lesson.buttons}.items():
        try:
            scenario = first.change(**banner.button_settings(course, first, query))
            experiment = Experiment(scenario.on_page(lesson.page), cache, course)
            scene = scene_of(lesson.page, experiment)
            banner.answer_and_replies(experiment)
            on_stage |= set(pruning.keys_of(banner.with_lesson(scene, experiment)))
        except Exception as error:
            where = f"After its button “{label}”: " if label else ""
            raise InputError(where + cause_of(error)) from error
        shown |= banner.names_of(scene)
        offered.update(*controls.suggested(scene, lesson.page, experiment.scenario))
        hidden |= {panel.key for panel in scene.panels}
        hidden |= {each.key or each.label for each in scene.readouts}
        hidden |= {mark.key or mark.label for mark in _marks(scene) if mark.ahead and mark.label}
    named = lesson.controls or []
    working = {name for name in named if any(pruning.covers(name, key) for key in on_stage)}
    choices = listing(sorted(offered - set(named) | working), 60)
    known = {
        "controls": (named, working, f"on this lesson's view. It can name {choices}"),
        "free": (lesson.free or [], FORMS.keys(), "a key of links"),
        "omit": (
            lesson.omit,
            shown | OCCASIONAL_MARKS,
            f"on this view, which has {listing(sorted(shown), 40)}",
        ),
        "hide": (lesson.hide, hidden, f"one of {listing(sorted(hidden), 20)}"),
    }
    return [
        f"Its “{field}” names {listing(unknown)}, which is not {expected}."
        for field, (names, allowed, expected) in known.items()
        if (unknown := [name for name in names if name not in allowed])
    ] + wording.names_shown_as_text(lesson)


def _marks(scene: Scene) -> list[Mark]:
    return [mark for panel in scene.panels if isinstance(panel, Chart) for mark in panel.marks]
