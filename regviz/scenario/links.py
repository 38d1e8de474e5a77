"""Scenario ↔ query string, driven by the scenario's fields."""

import math
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np

from regviz.core.arrays import Array
from regviz.scenario.curriculum import LESSONS
from regviz.scenario.settings import DEFAULT, FORMS, Scenario
from regviz.tables import SETS

SIMULATED_INSTEAD = "This view needs another kind of target, so it shows simulated data."


def read(query: Mapping[str, str], page: str = "") -> tuple[Scenario, list[str]]:
    """The scenario, and a notice for each bad value. Unknown keys are ignored."""
    if lesson := LESSONS.get(query.get("lesson", "").strip().lower()):
        page = lesson.page
        if "model" not in query:  # `write` always names the model, and then leaves nothing out
            query = {**split(lesson.link)[1], **query}
    values: dict[str, Any] = {}
    notices = []
    for key, text in query.items():
        if key in FORMS:
            try:
                values[key] = FORMS[key].read(text)
            except ValueError:
                notices.append(notice(key, FORMS[key].expected))
    values.setdefault("model", _usual_model(values.get("source"), values.get("target")))
    scenario = DEFAULT.set(**values).on_page(page)
    count = math.prod(scenario.true_shape)
    if scenario.data.weights is not None and len(scenario.data.weights) != count:
        notices.append(notice("weights", f"{count} numbers for this model"))
        scenario = scenario.set(weights=None)
    return scenario, notices


def _usual_model(source: str | None, target: str | None) -> str:
    """The model that a link means if it names none."""
    return SETS[source].model if source in SETS and target is None else DEFAULT.model.model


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
    usual = _usual_model(scenario.data.source, scenario.data.target)
    if (scenario.view.lesson or scenario.model.model != usual) and "model" not in changed:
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
