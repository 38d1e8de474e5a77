"""What an event on the stage does to a visit: a drag, a tap, a button or a menu."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from regviz.figures.pruning import covers
from regviz.figures.views import settings_for
from regviz.visit import Visit, lecture

MOST_UNDOS = 50
PRESENTER_ONLY = "reveal", "lesson", "finish", "clicker", "choice"
IN_ANY_LESSON = "lesson", "finish", "clicker", "poll"


class Event(NamedTuple):
    """What was done, and not the state that follows, since other events may arrive first."""

    key: str  # of the control or the handle
    text: str  # its value, as a link would write it
    click: bool = True  # or else it is one position of a drag
    round: int = 0  # of the poll that was on screen
    lesson: str | None = None  # that was on screen


def receive(visit: Visit, report: Mapping[str, Any] | None) -> None:
    """Apply the events in a report from the stage, after those of any that it has overtaken."""
    if not report or report["id"] == visit.answered:  # the stage may send a report again
        return
    receive(visit, report.get("overtakes"))
    visit.answered, visit.edited, dragging = report["id"], True, visit.dragging
    if not visit.browser and (browser := str(report.get("browser", ""))[:64]):
        visit.browser = browser
    lecture.keep_in_step(visit)
    for name, text in report["changes"].items():
        key, _, number = name.partition(" ")  # clicks are numbered, so that none replaces another
        visit.dragging = dragging
        apply(visit, Event(key, text, bool(number), report.get("round", 0), report.get("lesson")))
    visit.dragging = not report["final"]
    if report["final"] and visit.scenario.display.lesson and not visit.follows:
        # A lesson's control may have a twin in the sidebar, which must show the new value.
        keys = [name.partition(" ")[0] for name in report["changes"]]
        sidebar = visit.scenario.sidebar(visit.page or "")
        twins = [setting for setting in sidebar if setting != "start"]  # that one shows no value
        visit.needs_full_rerun |= any(covers(setting, key) for setting in twins for key in keys)


def apply(visit: Visit, event: Event) -> None:
    """An event is ignored if its value is out of range, or its control or lesson has since gone."""
    before, continues_drag = visit.scenario, visit.dragging and not event.click
    with suppress(KeyError, ValueError):
        if visit.follows and visit.seat and visit.browser and event.key == "choice":
            lecture.vote(visit, visit.seat, event.round, int(event.text))
        elif _is_allowed(visit, event.key) and not _is_from_another_lesson(visit, event):
            _carry_out(visit, event)
    lecture.keep_in_step(visit)
    if (
        visit.scenario.data.points != before.data.points
        and event.key != "undo"
        and not continues_drag
    ):
        visit.drawings = [*visit.drawings, before.data.points][-MOST_UNDOS:]
    if visit.follows:  # who sees only the stage
        return
    # These can change the sidebar, the tabs or the page.
    visit.needs_full_rerun |= event.key in ("lesson", "try", "finish")
    visit.needs_full_rerun |= visit.scenario.display.lesson != before.display.lesson
    visit.needs_full_rerun |= visit.scenario.family is not before.family


def _carry_out(visit: Visit, event: Event) -> None:
    match event:
        case Event("undo"):
            if visit.drawings:
                visit.change(points=visit.drawings.pop())
        case Event("lesson", ""):
            visit.change(lesson=None, choice=None, reveal=False)
        case Event("lesson", key):
            visit.open_lesson(visit.course.forms["lesson"].read(key))
        case Event("poll", name):
            lecture.command(visit, name)
        case Event("clicker", way):
            _click(visit, forward=way == "1")
        case Event("finish"):
            visit.finished = True
        case Event("sweep", request):
            visit.sweep = request
        case Event(key, text):
            visit.change(**settings_for(visit.scenario, key, text, visit.actions.get(key)))


def _is_allowed(visit: Visit, key: str) -> bool:
    """A student chooses before the answer and not after. Only a poll's presenter moves it on."""
    display = visit.scenario.display
    if visit.seat and not visit.seat.leads and key in PRESENTER_ONLY:
        return False
    if key == "reveal" and not display.present:
        return display.choice is not None or not visit.course.lessons[display.lesson or ""].choices
    return {"choice": not display.reveal, "clicker": display.present, "present": False}.get(
        key, True
    )


def _is_from_another_lesson(visit: Visit, event: Event) -> bool:
    now = visit.scenario.display.lesson
    return bool(event.lesson and now) and event.lesson != now and event.key not in IN_ANY_LESSON


def _click(visit: Visit, forward: bool) -> None:
    """A clicker goes from question to answer to the next question, or back."""
    if lecture.clicked(visit, forward):
        return
    display = visit.scenario.display
    keys = visit.course.track(visit.course.lessons[display.lesson or ""].track)
    if forward != display.reveal:
        visit.change(reveal=forward)
    elif 0 <= (place := keys.index(display.lesson or "") + (1 if forward else -1)) < len(keys):
        visit.open_lesson(keys[place])
