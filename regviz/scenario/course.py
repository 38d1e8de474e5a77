"""A course: the tables, lessons and chapters that a visit can open."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files

from regviz.core.lazy import lazy
from regviz.scenario.forms import Form, OneOf
from regviz.scenario.settings import DIGITS, FORMS
from regviz.tables.sets import SETS, RealSet

OWN_DIGITS = (
    "digits.csv"  # the key of a course's table of that name, which source=digits then means
)
Clause = str | dict[str, str]  # always shown, or "say" with "when" and perhaps "otherwise"


@dataclass(frozen=True)
class Lesson:
    """One prepared scenario, with a question to think about before moving anything."""

    title: str
    page: str
    link: str  # the query string of its scenario
    predict: str
    move: str
    answer: str | list[Clause]  # each {name} is a live number from regviz.lessons.facts
    choices: dict[str, str] = field(default_factory=dict)  # a prediction → the reply to it
    right: int = 0  # the right choice, counted from 1
    # The choices' numbers in their order on screen. Links hold the numbers, so those never change.
    order: list[int] = field(default_factory=list)
    buttons: dict[str, str] = field(default_factory=dict)  # label → the settings that it changes
    free: list[str] | None = None  # if given, the answer holds only while no other setting changes
    hide: list[str] = field(default_factory=list)  # until Reveal: panels, readouts, notes, captions
    omit: list[str] = field(default_factory=list)  # panels, controls, readouts and marks
    track: str = ""
    topic: str = ""  # the standard name of its subject
    controls: list[str] | None = None  # what the student moves. If None, the view's own controls.


@dataclass(frozen=True)
class Track:
    """Lessons to take in order."""

    title: str
    about: str


OWN = "course"  # begins the key of each track of a lecturer's
TRACKS = {
    "loss": Track(
        "From noise to loss", "Why maximum likelihood gives squared error and cross-entropy."
    ),
    "descent": Track(
        "Gradient descent", "One update rule for three models, and the ways it can fail."
    ),
    "softmax": Track(
        "Softmax and redundancy", "Many classes, and why many sets of weights are equally good."
    ),
    "after": Track("Evaluating a model", "How to tell whether a model will work on new data."),
}


@dataclass(frozen=True, eq=False)
class Course:
    """The built-in tables and lessons, with any from a lecturer's folder. It never changes."""

    tables: Mapping[str, RealSet]
    lessons: Mapping[str, Lesson]
    chapters: Mapping[str, str]  # the Markdown of each
    mistakes: tuple[str, ...] = ()  # in that folder
    unread: Mapping[str, str] = field(default_factory=dict)  # the mistake that cost each whole file

    @lazy
    def sources(self) -> dict[str, str]:
        """The title of each value of the setting `source`."""
        tables = {key: table.title for key, table in self.tables.items()}
        last = {"drawn": "Draw", "upload": "Your table"}
        digits = {} if OWN_DIGITS in tables else {DIGITS: "Digits"}
        return {"simulated": "Simulated"} | digits | tables | last

    @lazy
    def forms(self) -> dict[str, Form]:
        """The form of every setting, in a link to this course."""
        source = OneOf(self.sources, {DIGITS: OWN_DIGITS} if OWN_DIGITS in self.tables else {})
        return FORMS | {
            "source": source,
            "lesson": OneOf(self.lessons),
            "chapter": OneOf(self.chapters),
        }

    @lazy
    def tracks(self) -> dict[str, Track]:
        """Those that have lessons: the lecturer's first, in the order of the file."""
        used = dict.fromkeys(lesson.track for lesson in self.lessons.values())
        own = {
            key: Track(key.removeprefix(OWN).strip() or "Your course", "From your lecturer.")
            for key in used
            if key not in TRACKS
        }
        return own | {key: track for key, track in TRACKS.items() if key in used}

    def without(self, key: str) -> "Course":
        """The course without one of its lessons."""
        return replace(self, lessons={k: each for k, each in self.lessons.items() if k != key})

    def with_mistake(self, mistake: str) -> "Course":
        """The course, with one more thing to tell its author."""
        return replace(self, mistakes=(*self.mistakes, mistake))

    def with_unread(self, name: str, mistake: str) -> "Course":
        """The course, with the mistake for which a file could not be read."""
        return replace(self.with_mistake(mistake), unread={**self.unread, name: mistake})

    def track(self, key: str) -> list[str]:
        """The keys of a track's lessons, in order."""
        return [each for each, lesson in self.lessons.items() if lesson.track == key]


def _read(path: str) -> str:
    return files("regviz").joinpath(path).read_text(encoding="utf-8")


BUILT_IN = Course(
    SETS,
    {key: Lesson(**entry) for key, entry in tomllib.loads(_read("lessons/lessons.toml")).items()},
    {name: _read(f"chapters/{name}.md") for name in ("loss", "descent", "softmax")},
)
