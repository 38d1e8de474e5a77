"""The buttons in the header: present, and share or download this view."""

from dataclasses import replace
from functools import partial

import segno
import streamlit as st

from regviz.experiment import Experiment
from regviz.exports.script import exercise, script
from regviz.scenario import course_folder, links
from regviz.scenario.pages import PAGES
from regviz.stage import offline
from regviz.ui import controls, host, session
from regviz.visit.scenes import composed


def buttons() -> None:
    """Draw them."""
    presenting = session.visit().scenario.display.present
    with st.container(key="corner", horizontal=True, gap="xsmall", width="content"):
        st.button(
            "Exit" if presenting else "Present",
            on_click=session.visit().change,
            kwargs={"present": not presenting},
            key="exit" if presenting else "present",
        )
        sharing = st.button("Share")
    if sharing:
        _dialog()


def address() -> str:
    """The link to this view, as a student is to see it."""
    query = links.query_string(session.visit().scenario.set(present=False))
    return f"{host.page_address()}?{query}" if query else host.page_address()


@st.dialog("Share this view", width="large")
def _dialog() -> None:
    state, link = session.visit(), address()
    left, right = st.columns([3, 2])
    try:
        code = segno.make(link, error="l", micro=False).svg_data_uri(
            scale=8, border=4, light="white"
        )
        left.html(f'<img class="rv-code" alt="QR code of the link to this view" src="{code}">')
    except segno.DataOverflowError:
        left.info("This link is too long for a QR code. Copy it instead.")
    with right:
        st.code(link, language=None, wrap_lines=True, height=140 if len(link) > 200 else "content")
        if state.scenario.data.source == "upload":
            st.warning(
                "The link holds your settings and column names, but no rows: share the file too."
            )
        if state.page not in PAGES:
            return
        about = "One HTML file that plays and scrubs with no server and no network."
        controls.download("Save as a web page", "regviz.html", partial(_saved, state.page), about)
        about = "A short NumPy script, with the data in it, that reproduces the run on Descend."
        controls.download("Take it home", "regviz_run.py", script, about)
        about = "The same script with its gradient left blank, and a check at the end."
        controls.download("… or as an exercise", "regviz_exercise.py", exercise, about)
        if st.button("Make this a lesson", icon=":material/school:"):
            st.caption("Add this to `course/lessons.toml`, and fill in its words.")
            if state.scenario.data.source == "upload":
                st.warning("Save your table in that folder as NAME.csv, and write source=NAME.")
            st.code(course_folder.entry(state.page, state.scenario), "toml", wrap_lines=True)
        st.caption("To save one chart as PNG or SVG, open the ⋯ above it.")


def _saved(page: str, experiment: Experiment) -> bytes:
    scene = composed(page, experiment.variant(present=False))
    notes = [*scene.notes, "Saved from regviz. Dragging and the other controls need the app."]
    return offline.page(replace(scene, notes=notes), experiment.display.step)
