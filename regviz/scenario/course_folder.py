"""Read a lecturer's folder of tables and lessons. A mistake loses only the entry at fault."""

import os
import tomllib
import zlib
from contextlib import suppress
from dataclasses import MISSING, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal, listing
from regviz.scenario import Scenario, links
from regviz.scenario.course import BUILT_IN, Course, Lesson
from regviz.scenario.pages import PAGES
from regviz.scenario.settings import FORMS, MAX_CHOICES
from regviz.tables.sets import RealSet

FILE = "lessons.toml"
# The types of an entry's value and of the items in it, and how to say that.
TEXT = str, str, "text in quotes"
SHAPES: dict[str, tuple[Any, Any, str]] = {
    "answer": (str | list, str | dict, "text, or a list of clauses"),
    "choices": (dict, str, 'of the form { "a prediction" = "the reply to it" }'),
    "right": (int, None, "the number of a choice"),
    "buttons": (dict, str, 'of the form { "a label" = "key=value" }'),
    "free": (list, str, "a list of link keys"),
    "omit": (list, str, "a list of names"),
    "hide": (list, str, "a list of names"),
}


def load(home: Path = Path(__file__).parents[2]) -> Course:
    """The course as its folder is now. `home` is the folder of app.py."""
    named = os.environ.get("REGVIZ_COURSE")
    folder = Path(named) if named else home / "course"
    if named and not folder.is_dir():
        mistake = f"REGVIZ_COURSE names {folder.name}, which is not a folder."
        return replace(BUILT_IN, mistakes=(mistake,))
    paths = sorted(path for path in folder.glob("[!.]*") if path.is_file())
    return _read(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths))


@lru_cache(1)  # visits share one course, and so its cached results, until a file changes
def _read(files: tuple[tuple[Path, int, int], ...]) -> Course:
    course = BUILT_IN
    for path, *_ in sorted(files, key=lambda file: file[0].name == FILE):  # lessons name tables
        try:
            if path.suffix.lower() == ".csv":
                course = _with_table(course, path)
            elif path.name == FILE:
                course = _with_lessons(course, tomllib.loads(path.read_text("utf-8-sig")))
        except (OSError, ValueError) as error:
            course = _with_mistake(course, f"{path.name} is left out of the course. {error}")
    return course


def entry(page: str, scenario: Scenario) -> str:
    """An entry of lessons.toml that opens this view."""
    view = scenario.set(lesson=None, choice=None, reveal=False, present=False)
    link = links.query_string(view)
    return f"""[lesson-{zlib.crc32(f"{page}?{link}".encode()) % 10_000}]
title = "Your question?"
page = "{page}"
link = "{link}"
predict = "What should they predict?"
move = "What should they move?"
answer = "What do they find?"
choices = {{ "One prediction" = "Why it is right.", "Another" = "Why it is not." }}
right = 1
"""


def _with_mistake(course: Course, mistake: str) -> Course:
    return replace(course, mistakes=(*course.mistakes, mistake))


def _with_table(course: Course, path: Path) -> Course:
    if (key := path.stem.strip().lower()) in course.sources:
        raise InputError(f"The name {key} is taken. Rename the file.")
    table = tables.load(content := path.read_bytes(), path.name)
    target, features = tables.suggest(table)
    with suppress(Refusal):  # a link can settle it, and the Data page asks
        tables.to_dataset(table, target, features)
    model, credit = tables.suggest_model(table, target), f"{path.name}, from your course."
    added = RealSet(path.stem, credit, target, features, model, lambda: content)
    return replace(course, tables={**course.tables, key: added})


def _with_lessons(course: Course, entries: dict[str, Any]) -> Course:
    for name, entry in entries.items():
        try:
            if (key := name.strip().lower()) in course.lessons:
                raise InputError("Another lesson has this key. Rename it.")
            course = replace(course, lessons={**course.lessons, key: _checked(entry, course)})
        except InputError as error:
            course = _with_mistake(course, f"{FILE}: the entry [{name}] is left out. {error}")
    return course


def _check_form(entry: Any) -> None:
    if not isinstance(entry, dict):
        raise InputError("Each lesson begins with its key in square brackets.")
    known = {each.name: each for each in fields(Lesson)}
    for name, value in entry.items():
        if name not in known:
            raise InputError(f"“{name}” is not one of {listing(known, 20)}.")
        whole, item, expected = SHAPES.get(name, TEXT)
        items = value.values() if isinstance(value, dict) else value
        if not isinstance(value, whole) or (item and not all(isinstance(i, item) for i in items)):
            raise InputError(f"Its “{name}” must be {expected}.")
    for name, each in known.items():
        if name not in entry and each.default is each.default_factory is MISSING:
            raise InputError(f"It has no “{name}”.")


def _checked(entry: Any, course: Course) -> Lesson:
    _check_form(entry)
    lesson = replace(Lesson(**entry), track="course", page=entry["page"].strip("/"))
    if lesson.page not in PAGES:
        raise InputError(f"Its “page” must be {listing(map(repr, PAGES))}.")
    if len(lesson.choices) not in (0, *range(2, MAX_CHOICES + 1)):
        raise InputError(f"It needs 2 to {MAX_CHOICES} choices, or none.")
    if not 0 <= lesson.right <= len(lesson.choices):
        raise InputError(f"Its “right” must be {SHAPES['right'][2]}.")
    for query in (lesson.link, *lesson.buttons.values()):
        _check_settings(links.split(query.replace("=next", "=1"))[1], lesson.page, course)
    return lesson


def _check_settings(query: dict[str, str], page: str, course: Course) -> None:
    if unknown := query.keys() - (FORMS.keys() - {"lesson"}):
        raise InputError(f"A lesson's link cannot set {listing(sorted(unknown))}.")
    if query.get("source") == "upload":
        raise InputError("It needs an upload. Put that table in the folder, and name it as source.")
    if links.migrated(query).get("tab") not in (None, *PAGES[page]):
        raise InputError(f"Its “tab” must be one of {listing(PAGES[page], 12)}.")
    if notices := links.read(query, page, course)[1]:
        raise InputError(notices[0].replace(", so its default is used", ""))
