"""Read a lecturer's folder of tables, lessons and chapters. A mistake loses only its entry."""

import codecs
import json
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, asdict, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal, cause_of, listing
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN, OWN, OWN_DIGITS, Course, Lesson
from regviz.scenario.pages import PAGES
from regviz.scenario.settings import DIGITS, FORMS, MAX_CHOICES
from regviz.tables.sets import RealSet

FILE, CHAPTERS = "lessons.toml", "chapters"
TABLE_SUFFIXES = ".csv", ".tsv", ".xlsx", ".xls", ".ods"
QUOTES = "Put text that holds LaTeX between ''' and ''', and not in double quotes."
ESCAPED = re.compile(r"[\t\f\r\x08](?=[a-z])|\n(?=(u|abla|e|eq|ot|otin)(?![a-z]))")
_LAST_GOOD: dict[Path, bytes] = {}  # the content of each file when it was last read whole
# The types of an entry's value and of the items in it, and how to say that.
TEXT = str, str, "text in quotes"
SHAPES: dict[str, tuple[Any, Any, str]] = {
    "answer": (str | list, str | dict, "text, or a list of clauses"),
    "choices": (dict, str, 'of the form [["a prediction", "the reply to it"], …]'),
    "right": (int, None, "the number of a choice"),
    "order": (list, int, "a list that has the number of each choice once"),
    "buttons": (dict, str, 'of the form { "a label" = "key=value" }'),
    "controls": (list, str, 'a list of names, such as ["noise", "n"]'),
    "free": (list, str, "a list of link keys"),
    "omit": (list, str, "a list of names"),
    "hide": (list, str, "a list of names"),
}


def load(home: Path = Path(__file__).parents[2], named: str | None = None) -> Course:
    """The course as its folder is now. `home` is the folder of app.py."""
    named = named or os.environ.get("REGVIZ_COURSE")
    folder = Path(named) if named else home / "course"
    if named and not folder.is_dir():
        cause = f"The course {folder.name} cannot be read: it is not a folder."
        return BUILT_IN.with_unread(folder.name, cause)
    found = (*folder.glob("[!.~]*"), *folder.glob(f"{CHAPTERS}/[!.~]*"))
    paths = sorted(
        path
        for path in found
        if path.is_file() and (path.parent == folder) != (path.suffix.lower() == ".md")
    )
    return _read(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths))


@lru_cache(1)  # visits share one course, and so its cached results, until a file changes
def _read(files: tuple[tuple[Path, int, int], ...]) -> Course:
    course, paths = BUILT_IN, [path for path, *_ in files]
    for suffix in (*TABLE_SUFFIXES, ".md", ".toml"):  # lessons name tables, so they come last
        for path in (each for each in paths if each.suffix.lower() == suffix):
            course = _with_file(course, path)
    return course


def _with_file(course: Course, path: Path) -> Course:
    add = {".toml": _with_lessons, ".md": _with_chapter}.get(path.suffix.lower(), _with_table)
    try:
        course = add(course, path, content := path.read_bytes())
    except Exception as error:  # noqa: BLE001 - whatever fails costs only this file
        kept = ""
        with suppress(KeyError, ValueError):
            course, kept = add(course, path, _LAST_GOOD[path]), " Its last good version is in use."
        name = f"{CHAPTERS}/{path.name}" if add is _with_chapter else path.name
        return course.with_unread(name, f"{name} cannot be read. {cause_of(error)}{kept}")
    _LAST_GOOD[path] = content
    return course


def _with_table(course: Course, path: Path, content: bytes) -> Course:
    if (key := path.stem.strip().lower()) == DIGITS:
        key, course = OWN_DIGITS, course.without(DIGITS)
    if key in course.sources:
        raise InputError(f"The name {path.stem} is taken. Rename the file.")
    table = tables.load(content, path.name)
    target, features = tables.suggest(table)
    with suppress(Refusal):  # a link can settle it, and the app asks
        tables.to_dataset(table, target, features)
    model, credit = tables.suggest_model(table, target), f"{path.name}, from your course."
    added = RealSet(path.stem, credit, target, features, model, lambda: content)
    return replace(course, tables={**course.tables, key: added})


def _with_chapter(course: Course, path: Path, content: bytes) -> Course:
    """`lessons/checking.py` reads its Markdown."""
    try:
        if (name := path.stem.strip().lower()) in course.chapters:
            raise InputError(f"line 1: Another chapter has the name “{name}”. Rename the file.")
        return replace(course, chapters={**course.chapters, name: _decode_chapter(content)})
    except InputError as error:
        return course.with_mistake(chapter_mistake(path.name, str(error)))


def _decode_chapter(content: bytes) -> str:
    """The text, with plain line ends. Windows Notepad saves UTF-8 or UTF-16, and CRLF."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = re.sub(r"\r\n?", "\n", content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))
    if unreadable := re.search("[\0\N{REPLACEMENT CHARACTER}]", text):
        line = text.count("\n", 0, unreadable.start()) + 1
        raise InputError(
            f"line {line}: This line is not UTF-8 text. Save the file as plain text, with the "
            "encoding UTF-8."
        )
    return text


def chapter_mistake(file: str, cause: str, left_out: bool = True) -> str:
    """What the author is told of a chapter. The cause begins with the number of a line."""
    return f"{CHAPTERS}/{file}, {cause}{' The chapter is left out.' if left_out else ''}"


def _with_lessons(course: Course, path: Path, content: bytes) -> Course:
    if path.name != FILE:
        raise InputError(f"Lessons must be in a file called {FILE}.")
    try:
        entries = tomllib.loads(content.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{error}. {QUOTES}" if b"\\" in content else f"{error}.") from error
    for name, given in entries.items():
        try:
            if (key := name.strip().lower()) == DIGITS:
                course = course.without(DIGITS)
            if key in course.lessons:
                raise InputError("Another lesson has this key. Rename it.")
            if (entry := with_backslashes(given)) != given:
                lost = f"A formula had lost a backslash, which is put back. {QUOTES}"
                course = course.with_mistake(mistake(name, lost, left_out=False))
            course = replace(course, lessons={**course.lessons, key: _checked(entry, course)})
        except Exception as error:  # noqa: BLE001 - whatever fails costs only this entry
            course = course.with_mistake(mistake(name, cause_of(error)))
    return course


def mistake(key: str, cause: str, left_out: bool = True) -> str:
    """What the author is told of one entry."""
    return f"{FILE}: the entry [{key}] {'is left out' if left_out else 'needs a look'}. {cause}"


def with_backslashes(value: Any) -> Any:
    r"""In double quotes, TOML reads the start of \theta as a tab, and of \frac as a form feed."""
    if isinstance(value, dict):
        return {with_backslashes(key): with_backslashes(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(with_backslashes, value))
    if not isinstance(value, str):
        return value
    pieces = value.split("$")
    pieces[1:-1:2] = [ESCAPED.sub(lambda c: json.dumps(c[0])[1:-1], f) for f in pieces[1:-1:2]]
    return "$".join(pieces)


def _with_inherited(entry: dict[str, Any]) -> dict[str, Any]:
    """The entry, completed from the built-in lesson that its `same_as` names."""
    if "same_as" not in entry:
        return entry
    own = dict(entry)
    if (key := str(own.pop("same_as")).strip().lower()) not in BUILT_IN.lessons:
        raise InputError(f"Its “same_as” must be one of {listing(BUILT_IN.lessons, 50)}.")
    # Which choice is right, and their order, say nothing about another set of choices.
    dropped = ("track", "right", "order") if "choices" in own else ("track",)
    original = asdict(BUILT_IN.lessons[key]).items()
    return {k: value for k, value in original if value is not None and k not in dropped} | own


def check_form(
    entry: Mapping[str, Any], kind: Any, shapes: Mapping[str, Any], *others: str
) -> None:
    """Raise InputError unless the entry has the fields of this dataclass, in these shapes."""
    known = {each.name: each for each in fields(kind)}
    for name, value in entry.items():
        if name not in known:
            raise InputError(f"“{name}” is not one of {listing([*known, *others], 20)}.")
        whole, item, expected = shapes.get(name, TEXT)
        items = value.values() if isinstance(value, dict) else value
        if not _is_a(value, whole) or (item and not all(_is_a(each, item) for each in items)):
            raise InputError(f"Its “{name}” must be {expected}.")
    for name, each in known.items():
        if name not in entry and each.default is each.default_factory is MISSING:
            raise InputError(f"It has no “{name}”.")


def _is_a(value: Any, kind: Any) -> bool:
    """Python counts true as the number 1, and an author does not."""
    return kind is bool if isinstance(value, bool) else isinstance(value, kind)


def _with_choices_as_table(entry: dict[str, Any]) -> dict[str, Any]:
    """Choices may be a list of pairs, since no key of a TOML table can hold both ' and LaTeX."""
    pairs = entry.get("choices")
    if isinstance(pairs, list) and all(isinstance(each, list) and len(each) == 2 for each in pairs):
        if len(table := dict(pairs)) < len(pairs):
            raise InputError("Two of its choices have the same words.")
        return entry | {"choices": table}
    return entry


def _track_key(title: str, course: Course) -> str:
    """Titles that differ only in capitals or spaces name one track, which keeps the first."""
    title = " ".join(title.split())
    key = OWN if title.casefold() in ("", "your course") else f"{OWN} {title}"
    return next((each for each in course.tracks if each.casefold() == key.casefold()), key)


def _checked(entry: Any, course: Course) -> Lesson:
    if not isinstance(entry, dict):
        raise InputError("Each lesson begins with its key in square brackets.")
    entry = _with_choices_as_table(_with_inherited(entry))
    check_form(entry, Lesson, SHAPES, "same_as")
    track = _track_key(entry.get("track", ""), course)
    lesson = replace(Lesson(**entry), track=track, page=entry["page"].strip("/"))
    if len(lesson.choices) not in (0, *range(2, MAX_CHOICES + 1)):
        raise InputError(f"It needs 2 to {MAX_CHOICES} choices, or none.")
    if not 0 <= lesson.right <= len(lesson.choices):
        raise InputError(f"Its “right” must be {SHAPES['right'][2]}.")
    if lesson.order and sorted(lesson.order) != list(range(1, len(lesson.choices) + 1)):
        raise InputError(f"Its “order” must be {SHAPES['order'][2]}.")
    check_settings(lesson.link, lesson.page, course)
    for query in lesson.buttons.values():
        check_settings(query, lesson.page, course, is_button=True)
    return lesson


def check_settings(link: str, page: str, course: Course, is_button: bool = False) -> None:
    """Raise InputError unless the page can open this link as it is written."""
    if page not in PAGES:
        raise InputError(f"Its “page” must be one of {listing(map(repr, PAGES))}.")
    query = links.split(link)[1]
    if unknown := query.keys() - (FORMS.keys() - {"lesson", "chapter", "practice"}):
        raise InputError(f"Its link cannot set {listing(sorted(unknown))}.")
    if is_button:  # "next" is checked when the button is pressed
        query = {key: text for key, text in query.items() if text != "next"}
    if query.get("source") == "upload":
        raise InputError("It needs an upload. Put that table in the folder, and name it as source.")
    if links.migrated(query).get("tab") not in (None, *PAGES[page]):
        raise InputError(f"Its “tab” must be one of {listing(PAGES[page], 12)}.")
    if notices := links.read(query, page, course)[1]:
        raise InputError(notices[0].replace(", so its default is used", ""))
