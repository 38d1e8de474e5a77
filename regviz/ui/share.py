"""The buttons in the header: present, and share or download this view."""

from collections.abc import Callable
from functools import partial

import segno
import streamlit as st

from regviz.experiment import Experiment
from regviz.exports.script import script
from regviz.figures import descend
from regviz.figures.scene import Scene
from regviz.figures.views import VIEWS, chosen
from regviz.scenario import links
from regviz.stage import offline
from regviz.ui import controls, session
from regviz.ui.staging import composed


def buttons() -> None:
    """Draw them."""
    presenting = session.visit().scenario.view.present
    with st.container(key="corner", horizontal=True, gap="xsmall"):
        st.button(
            "Exit" if presenting else "Present",
            help="The presenter view has no sidebar, and large type and marks.",
            on_click=session.change,
            kwargs={"present": not presenting},
            key="present",
        )
        sharing = st.button(
            "Share", help="A link and a QR code to exactly this view, and downloads."
        )
    if sharing:
        _dialog()


def address() -> str:
    """The link to this view. Community Cloud runs the app in a frame under /~/+/."""
    query = links.query_string(session.visit().scenario)
    return (st.context.url or "").replace("/~/+", "") + f"?{query}" * bool(query)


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
            st.warning("The link holds the settings and not your table: it needs the file too.")
        page = state.page or ""
        view = (
            VIEWS[page][chosen(page, state.scenario.view.tab)].scene
            if page in ("noise", "likelihood", "redundancy")
            else descend.scene
        )
        about = "One HTML file that plays and scrubs with no server and no network."
        controls.download("Save as a web page", "regviz.html", partial(_saved, view), about)
        about = "A short NumPy script, with the data in it, that reproduces the run on Descend."
        controls.download("Take it home", "regviz_run.py", script, about)
        st.caption("To save one chart as PNG or SVG, open the ⋯ above it.")


def _saved(view: Callable[[Experiment], Scene], experiment: Experiment) -> bytes:
    plain = experiment.variant(lesson=None, present=False)
    return offline.page(composed(view, plain), experiment.scenario.view.step)
