"""The lessons and their tracks, read from lessons/lessons.toml. A course adds its own."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files

MAX_CHOICES = 4
Clause = str | dict[str, str]  # always said, or "say" with "when" and perhaps "otherwise"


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
    buttons: dict[str, str] = field(default_factory=dict)  # label → the settings that it changes
    free: list[str] | None = None  # if given, the answer holds only while no other setting changes
    hide: list[str] = field(default_factory=list)  # until Reveal: "notes", "captions", readouts
    omit: list[str] = field(default_factory=list)  # panels, controls, readouts and marks
    track: str = "course"


@dataclass(frozen=True)
class Track:
    """Lessons to take in order."""

    title: str
    about: str


TRACKS = {
    "course": Track("Your course", "From your lecturer."),
    "loss": Track("Why this loss?", "Assumes probabilities and logarithms."),
    "descent": Track("How descent works", "Assumes derivatives."),
    "softmax": Track("Softmax and its spare weights", "Assumes the first track, and vectors."),
    "after": Track("After the fit", "Assumes the first track."),
}
_TEXT = files("regviz").joinpath("lessons/lessons.toml").read_text(encoding="utf-8")
LESSONS = {key: Lesson(**entry) for key, entry in tomllib.loads(_TEXT).items()}


def track(key: str) -> list[str]:
    """The keys of a track's lessons, in order."""
    return [each for each, lesson in list(LESSONS.items()) if lesson.track == key]
