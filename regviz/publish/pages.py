"""The files of a published course, and a view or a lesson as one file."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from string import Template

from regviz.exercises import of_chapter
from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.figures.serverless import settings_of
from regviz.lessons import contents
from regviz.lessons.chapter import read_chapter
from regviz.publish import practice
from regviz.publish.chapters import Addresses, block_states, chapter_html
from regviz.publish.explorer import Explorer
from regviz.publish.states import States, states
from regviz.scenario import DEFAULT
from regviz.scenario.course import Course
from regviz.scenario.settings import SETTINGS
from regviz.stage import assets, offline
from regviz.stage.sweeps import MOST_STOPS
from regviz.visit.scenes import composed

INDEX, STATES = "index.html", ".states.js"


def stem(key: str) -> str:
    """A lesson's key as a file's name, which is safe in any address and differs for each key."""
    safe = re.sub(r"[^a-z0-9_-]", lambda letter: f"~{ord(letter[0]):x}~", key)
    return "index~" if safe == "index" else safe


def lesson_files(
    course: Course, key: str, published: Collection[str], max_stops: int = MOST_STOPS
) -> tuple[dict[str, bytes], States]:
    """A lesson's page and its states, by their names. No axis has over `max_stops` stops."""
    for other in course.lessons.keys() - set(published):
        course = course.without(other)
    lesson, explorer = course.lessons[key], Explorer(course, key, Cache())
    pages = {each: f"{stem(each)}.html" for each in course.track(lesson.track) if each != key}
    made = states(explorer, pages := pages | {"": INDEX}, max_stops)
    about = f"A short interactive lesson on regression. {lesson.topic}".strip()
    page = offline.lesson_page(
        lesson.title, about, made.first, made.step, pages, stem(key) + STATES
    )
    return {f"{stem(key)}.html": page, stem(key) + STATES: offline.states_file(made.packed)}, made


def page_name(kind: str, key: str) -> str:
    """The file of a "lesson", a "chapter", or a chapter's "practice"."""
    return f"{stem(key)}.html" if kind == "lesson" else f"{kind}-{stem(key)}.html"


def pages_of(chapters: Collection[str]) -> list[str]:
    """The files of these chapters and of their practice."""
    practised = (page_name("practice", name) for name in chapters if of_chapter(name))
    return [*(page_name("chapter", name) for name in chapters), *practised]


def chapter_files(
    course: Course,
    name: str,
    published: Collection[str],
    app: str | None,
    max_stops: int = MOST_STOPS,
) -> tuple[dict[str, bytes], list[States]]:
    """A chapter's page, its figures' states and its practice. It links to `published` chapters."""
    chapter = read_chapter(course, name)
    made = [block_states(course, name, place, max_stops) for place in range(len(chapter.blocks))]
    files = {
        f"chapter-{stem(name)}.{place}{STATES}": offline.states_file(each.packed)
        for place, each in enumerate(made)
    }
    addresses = Addresses(lambda kind, key: page_name(kind, key) if key in published else None, app)
    html = chapter_html(course, name, [(each.first, each.step) for each in made], addresses)
    page = offline.chapter_page(chapter.title, chapter.description, html, list(files))
    files[page_name("chapter", name)] = page
    if of_chapter(name):
        html = practice.practice_html(name, addresses)
        page = offline.chapter_page(practice.title_of(name), practice.ABOUT, html, [])
        files[page_name("practice", name)] = page
    return files, made


def index(course: Course, tracks: list[str], chapters: Collection[str] = ()) -> bytes:
    """The tracks and their lessons, and the chapters."""
    body = Template(Path(__file__).with_name(INDEX).read_text(encoding="utf-8")).substitute(
        heading=contents.HEADING,
        subtitle=contents.SUBTITLE,
        cards=contents.cards(course, tracks, chapters, page_name),
        styles=assets.read("contents.css"),
        script=assets.bundle("contents.js"),
    )
    return offline.document("Learn · regviz", "", body, contents.SUBTITLE)


def saved(page: str, experiment: Experiment) -> bytes:
    """One file. A lesson is saved from its start, whatever the visitor has done in it."""
    if key := experiment.display.lesson:
        return experiment.cache(_lesson_file, experiment.course, key)
    experiment = experiment.variant(present=False)
    scene, scenario = composed(page, experiment), experiment.scenario
    settings = {
        SETTINGS[key].label: _written(key, scenario[key])
        for key in scenario.sidebar(page)
        if SETTINGS[key].label and scenario[key] != DEFAULT[key] and key != "model"
    } | settings_of(scene)
    sentences = [f"{label}: {value}." for label, value in settings.items()]
    if (tab := scenario.tab(page)) and tab.uses:
        source = experiment.course.sources[scenario.data.source]
        sentences.insert(0, f"Model: {scenario.family.title}. Data: {source}.")
    notes = [*scene.notes, " ".join(["Saved from regviz.", *sentences])]
    return offline.page(replace(scene, notes=notes), scenario.display.step, scene.heading)


def _lesson_file(course: Course, key: str) -> bytes:
    explorer = Explorer(course, key, Cache(16_000_000))
    made = states(explorer, {})
    return offline.lesson_file(explorer.lesson.title, made.first, made.step, made.packed)


def _written(key: str, value: object) -> str:
    if isinstance(value, bool) and not SETTINGS[key].options:
        return "on" if value else "off"
    return (SETTINGS[key].options or {}).get(value) or SETTINGS[key].form.write(value)
