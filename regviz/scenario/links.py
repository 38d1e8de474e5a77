"""Scenario ↔ query string, driven by the scenario's fields."""

import math
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np

from regviz.core.arrays import Array
from regviz.scenario import DEFAULT, Scenario
from regviz.scenario.course import BUILT_IN, Course
from regviz.scenario.settings import DIGITS, FORMS, DataSettings

SIMULATED_INSTEAD = (
    "This view needs another kind of target than your data has, so it shows simulated data."
)
# The tabs of format 1 that were merged into others, and the settings that show the same idea.
MERGED_TABS = {
    "peak": {"tab": "hand", "focus": "likelihood,loss"},
    "point": {"tab": "derivation", "step": "5"},
    "signs": {"tab": "entropy", "signs": "1"},
    "squares": {"tab": "entropy", "squares": "1"},
    "overflow": {"tab": "scores", "focus": "softmax"},
    "picks": {"tab": "valley", "focus": "penalties"},
    "newton": {"tab": "hessian", "focus": "drift"},
    "binary": {"tab": "reference", "pairs": "1"},
}


def migrated(query: Mapping[str, str]) -> dict[str, str]:
    """The query, with a tab that no longer exists replaced by the view that took it in."""
    merged = MERGED_TABS.get(query.get("tab", ""))
    return {**merged, **query, "tab": merged["tab"]} if merged else dict(query)


def read(
    query: Mapping[str, str], page: str = "", course: Course = BUILT_IN
) -> tuple[Scenario, list[str]]:
    """The scenario, and a notice for each bad value. Unknown keys are ignored."""
    if lesson := course.lessons.get(query.get("lesson", "").strip().lower()):
        page = lesson.page
        if "model" not in query:  # `write` always names the model, and then leaves nothing out
            query = {**split(lesson.link)[1], **query}
    values, notices = values_of(query, course)
    if "model" not in values:
        given = DEFAULT.set(**values)
        needed = given.needs(page) if given.data.source in ("simulated", "drawn") else None
        values["model"] = needed or _usual_model(given.data, query.get("tab"), course)
    scenario = DEFAULT.set(**values).on_page(page)
    count = math.prod(scenario.true_shape)
    if scenario.data.weights is not None and len(scenario.data.weights) != count:
        notices.append(notice("weights", f"{count} numbers for this model"))
        scenario = scenario.set(weights=None)
    return scenario, notices


def values_of(query: Mapping[str, str], course: Course) -> tuple[dict[str, Any], list[str]]:
    """The good values in a query, and a notice for each bad one."""
    values, notices = {}, []
    for key, text in migrated(query).items():
        if form := course.forms.get(key):
            try:
                values[key] = form.read(text)
            except ValueError:
                notices.append(notice(key, form.expected))
    return values, notices


def _usual_model(data: DataSettings, tab: str | None, course: Course) -> str:
    """The model that a link means if it names none, and its view needs none."""
    if data.source == DIGITS:
        return "softmax"
    if data.source in course.tables and data.target is None:
        return course.tables[data.source].model
    return "logistic" if tab in ("entropy", "signs") else DEFAULT.model.model


def notice(key: str, expected: str) -> str:
    """What the user is told of a bad value."""
    return f"The link's “{key}” must be {expected}, so its default is used."


def shaped(key: str, values: Sequence[float] | None, default: Array) -> tuple[Array, list[str]]:
    """A list of numbers in the shape of its default, or the default and a notice."""
    if values is None:
        return default, []
    if len(values) != default.size:
        return default, [notice(key, f"{default.size} numbers for this model and data")]
    return np.reshape(values, default.shape), []


def write(scenario: Scenario) -> dict[str, str]:
    """The settings that differ from their defaults, the model first."""
    changed = [key for key in FORMS if scenario[key] != DEFAULT[key]]
    usual = _usual_model(scenario.data, scenario.display.tab, BUILT_IN)
    of_a_course = scenario.display.lesson or scenario.data.source not in BUILT_IN.sources
    if (of_a_course or scenario.model.model != usual) and "model" not in changed:
        changed.append("model")
    changed.sort(key=lambda key: key != "model")
    return {key: FORMS[key].write(scenario[key]) for key in changed}


def query_string(scenario: Scenario) -> str:
    """The part of the address after the question mark."""
    return urlencode(write(scenario), safe=",:;")


def split(url: str) -> tuple[str, dict[str, str]]:
    """The last part of the path, and the query, of an address or of a bare query string."""
    url = url.strip()
    parts = urlsplit(url if "?" in url or "=" not in url else f"?{url}")
    page = parts.path.rstrip("/").rpartition("/")[2]
    return page, dict(parse_qsl(parts.query, keep_blank_values=True))
