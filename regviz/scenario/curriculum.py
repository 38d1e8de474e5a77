"""The lessons, read from lessons/lessons.toml."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Lesson:
    """One prepared scenario, with a question to think about before moving anything."""

    title: str
    page: str
    link: str  # the query string of its scenario
    predict: str
    move: str
    answer: str  # each {name} is a live number from regviz.lessons.facts
    buttons: dict[str, str] = field(default_factory=dict)  # label → the settings that it changes


_TEXT = files("regviz").joinpath("lessons/lessons.toml").read_text(encoding="utf-8")
LESSONS = {key: Lesson(**entry) for key, entry in tomllib.loads(_TEXT).items()}
