"""What an event on the stage does to a visit: a drag, a tap, a button or a menu."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from regviz.figures.views import settings_for
from regviz.visit import Visit

MOST_UNDOS = 50


class Event(NamedTuple):
    """What was done, and not the state that follows, since other events may arrive first."""

    key: str  # of the control or the handle
    text: str  # its value, as a link would write it
    click: bool = True  # or else it is one position of a drag


def receive(visit: Visit, report: Mapping[str, Any] | None) -> None:
    """Apply the events in a report from the stage, after those of any that it has overtaken."""
    if not report or report["id"] == visit.answered:  # the stage may send a report again
        return
    receive(visit, report.get("overtakes"))
    visit.answered, visit.edited, dragging = report["id"], True, visit.dragging
    for name, text in report["changes"].items():
        key, _, number = name.partition(" ")  # clicks are numbered, so that none replaces another
        visit.dragging = dragging
        apply(visit, Event(key, text, click=bool(number)))
    visit.dragging = not report["final"]


def apply(visit: Visit, event: Event) -> None:
    """An event is ignored if its value is out of range, or its control has since gone."""
    before, continues_drag = visit.scenario, visit.dragging and not event.click
    with suppress(KeyError, ValueError):
        _carry_out(visit, event)
    if (
        visit.scenario.data.points != before.data.points
        and event.key != "undo"
        and not continues_drag
    ):
        visit.drawings = [*visit.drawings, before.data.points][-MOST_UNDOS:]
    # These can change the sidebar, the tabs or the page.
    visit.outdated |= event.key in ("lesson", "try", "finish")
    visit.outdated |= visit.scenario.family is not before.family


def _carry_out(visit: Visit, event: Event) -> None:
    match event:
        case Event("undo"):
            if visit.drawings:
                visit.change(points=visit.drawings.pop())
        case Event("lesson", ""):
            visit.change(lesson=None, choice=None, reveal=False)
        case Event("lesson", key):
            visit.open_lesson(visit.course.forms["lesson"].read(key))
        case Event("finish"):
            visit.finished = True
        case Event("sweep", request):
            visit.sweep = request
        case Event(key, text):
            visit.change(**settings_for(visit.scenario, key, text, visit.actions.get(key)))
