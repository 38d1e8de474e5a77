"""The stage: one Streamlit component that shows any scene. Its browser half is in `static/`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.figures.payload import encode
from regviz.figures.scene import Action, Scene
from regviz.scenario import DEFAULT, FORMS
from regviz.ui import session, text, waiting
from regviz.ui.stage import assets

KEY = "stage"
View = Callable[[Experiment], Scene]


@st.fragment
def show(view: View) -> None:
    """Put a view of the visitor's experiment on the stage. A drag reruns only this."""
    state, experiment = session.visit(), session.experiment()
    try:
        with waiting.shown() as experiment.progress:
            scene = view(experiment)
    except InputError as error:
        st.warning(text.literal(str(error)))
    else:
        scene = replace(scene, notes=list(dict.fromkeys([*experiment.notes, *scene.notes])))
        json = encode(
            scene,
            step=state.scenario.view.step,
            epoch=state.epoch,
            answers=st.session_state.get("answered"),
        )
        component = st.components.v2.component(
            "regviz_stage", js=assets.LOADER, isolate_styles=False
        )
        component(
            key=KEY,
            data={"folder": assets.folder(), "json": json},
            on_report_change=lambda: _receive(st.session_state[KEY].get("report"), scene.actions),
        )
    session.write_address()


def _receive(report: Mapping[str, Any] | None, actions: Mapping[str, Action]) -> None:
    """Apply what the browser reports. Values are text, and are checked as a link's are."""
    if not report or report["id"] == st.session_state.get("answered"):
        return
    st.session_state["answered"] = report["id"]
    state = session.visit()
    state.dragging, state.edited = not report["final"], True
    for key, value in report["changes"].items():
        try:
            if key in actions:
                settings = actions[key](value)
            else:
                settings = {key: FORMS[key].read(value) if value else DEFAULT[key]}
        except (KeyError, ValueError):  # out of range, or from a scene that has since gone
            continue
        session.change(**settings)
