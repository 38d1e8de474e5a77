"""The Streamlit component that carries scenes to the stage, and the stage's reports back."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from regviz.core.checks import InputError, Refusal
from regviz.ui import controls, host, internals, session, waiting, waking
from regviz.visit import events, lecture, scenes

KEY = "stage"


@st.fragment(key=session.STAGE_FRAGMENT)
def show(below: Callable[[], None] | None = None) -> None:
    """Put the visit's scene on the stage. A drag reruns only this."""
    visit = session.visit()
    if visit.seat:
        waking.listen(visit.seat)
    lecture.keep_in_step(visit)
    if visit.needs_full_rerun:
        st.rerun()
    st.session_state["stage_drawn"] = True
    try:
        message, visit.actions = waiting.result_of(scenes.message_job(visit))
    except InputError as error:
        _refuse(error)
    else:
        st.components.v2.component(
            "regviz_stage", js=host.script("loader.js"), isolate_styles=False
        )(
            key=KEY,
            data=message,
            on_report_change=lambda: events.receive(visit, internals.state()[KEY].get("report")),
        )
    if below:
        below()
    session.write_address()
    if visit.seat:
        waking.start_timer_if_needed(visit.seat)


def _refuse(error: InputError) -> None:
    visit = session.visit()

    def take(**settings: Any) -> None:
        visit.change(**settings)
        visit.needs_full_rerun = True

    visit.dragging = False  # the stage has gone, and will not report the drag's end
    st.warning(host.literal(error.question if isinstance(error, Refusal) else str(error)))
    if isinstance(error, Refusal):
        with st.container(horizontal=True):
            controls.offers(error.offers, take, "refusal")
