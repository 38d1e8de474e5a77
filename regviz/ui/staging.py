"""The stage: one Streamlit component that shows any scene. Its browser half is `regviz.stage`."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import streamlit as st

from regviz.core.checks import InputError, Refusal
from regviz.core.problem.data import Dataset
from regviz.experiment import Experiment
from regviz.figures.arrangement import arranged
from regviz.figures.data.drawing import stroke
from regviz.figures.scene import Action, Board, Scene
from regviz.figures.views import scene_of, settings_for
from regviz.lessons.banner import with_lesson
from regviz.scenario.settings import FORMS
from regviz.stage import sweeps
from regviz.stage.payload import encode
from regviz.ui import controls, host, session, waiting
from regviz.ui.cache import Cache

KEY = "stage"


@st.fragment(key=session.STAGE_FRAGMENT)
def show(page: str, below: Callable[[], None] | None = None) -> None:
    """Put a view of the visitor's experiment on the stage. A drag reruns only this."""
    state, experiment = session.visit(), session.experiment()
    if state.outdated:
        st.rerun()
    asked, state.sweep = state.sweep, ""
    envelope = {"step": state.scenario.view.step, "epoch": state.epoch, "answers": state.answered}
    try:
        data, actions = waiting.result_of(
            partial(_staged, page, experiment, asked, envelope, state.working())
        )
    except InputError as error:
        _refuse(error)
    else:
        component = st.components.v2.component(
            "regviz_stage", js=host.loader(), isolate_styles=False
        )
        component(
            key=KEY,
            data=data,
            on_report_change=lambda: _receive(st.session_state[KEY].get("report"), actions),
        )
    if below:
        below()
    session.write_address()


def _refuse(error: InputError) -> None:
    def take(**settings: Any) -> None:
        session.change(**settings)
        session.visit().outdated = True

    session.visit().dragging = False  # the stage has gone, and will not report the drag's end
    st.warning(host.literal(error.question if isinstance(error, Refusal) else str(error)))
    if isinstance(error, Refusal):
        with st.container(horizontal=True):
            controls.offers(error.offers, take, "refusal")


def _staged(
    page: str,
    experiment: Experiment,
    asked: str,
    envelope: Mapping[str, Any],
    working: AbstractContextManager[None],
) -> tuple[bytes, Mapping[str, Action]]:
    """What the component is sent, with any sweep that was `asked` for, and the scene's actions."""
    with working:
        scene, swept, pool = composed(page, experiment), None, b""
        dials, (key, _, detail) = sweeps.dials(scene, experiment), asked.partition(" ")
        if key in dials:
            sweep = _sweep(page, dials[key], experiment, detail == "fine")
            swept, pool = vars(sweep) | {"name": dials[key].name, "pool": None}, sweep.pool
    offers = {key: dial.name for key, dial in dials.items()}
    json = encode(scene, **envelope, offers=offers, sweep=swept)
    return json.encode() + b"\n" + pool, scene.actions  # Streamlit would encode text twice more


def _sweep(page: str, dial: sweeps.Dial, experiment: Experiment, fine: bool) -> sweeps.Sweep:
    """Classmates share it. Once one has the fine sweep, the rest need no quick one."""
    cache = experiment.cache
    assert isinstance(cache, Cache)
    fine = fine or cache.holds(_swept, page, dial, cache, experiment.upload, True)
    sweep: sweeps.Sweep = cache(_swept, page, dial, cache, experiment.upload, fine)
    return sweep


def _swept(
    page: str, dial: sweeps.Dial, cache: Cache, upload: Dataset | None, fine: bool
) -> sweeps.Sweep:
    return sweeps.sweep(dial, partial(composed, page), Experiment(dial.first, cache, upload), fine)


def composed(page: str, experiment: Experiment) -> Scene:
    """The page's scene, with any lesson, arranged for the room."""
    try:
        scene = scene_of(page, experiment.task)
    except InputError as error:
        if not experiment.scenario.view.lesson or isinstance(error, Refusal):
            raise
        scene = Scene([Board("refusal", "Nothing to draw", [str(error)])])  # the banner must stay
    return arranged(with_lesson(scene, experiment), experiment.scenario)


def _receive(report: Mapping[str, Any] | None, actions: Mapping[str, Action]) -> None:
    """Apply a report, after any that it has overtaken. None is applied twice."""
    if report and report["id"] != session.visit().answered:
        _receive(report.get("overtakes"), actions)
        _take(report, actions)


def _take(report: Mapping[str, Any], actions: Mapping[str, Action]) -> None:
    """Values are text, and are checked as a link's are."""
    state = session.visit()
    continuing, state.answered, state.edited = state.dragging, report["id"], True
    for name, value in report["changes"].items():
        key, _, click = name.partition(" ")  # clicks are numbered, so that each of them counts
        before = state.scenario
        try:
            _apply(key, value, actions)
        except (KeyError, ValueError):  # out of range, or from a scene that has since gone
            continue
        if (
            key != "undo"
            and state.scenario.data.points != before.data.points
            and (click or not continuing)
        ):
            state.drawings = [*state.drawings[-49:], before.data.points]
        # The sidebar and the tabs are outside this fragment.
        state.outdated |= click != "" and (
            key in ("lesson", "try", "finish") or state.scenario.family is not before.family
        )
    state.dragging = not report["final"]


def _apply(key: str, value: str, actions: Mapping[str, Action]) -> None:
    if key == "undo":
        if drawings := session.visit().drawings:
            session.change(points=drawings.pop())
    elif key == "draw":
        session.change(**stroke(session.visit().scenario, value))
    elif key == "lesson" and value:
        session.open_lesson(FORMS[key].read(value))
    elif key == "lesson":
        session.change(lesson=None, choice=None, reveal=False)
    elif key == "finish":
        session.visit().finished = True
    elif key == "sweep":
        session.visit().sweep = value
    else:
        session.change(**settings_for(key, value, actions))
