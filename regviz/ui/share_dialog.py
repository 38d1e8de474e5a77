"""The buttons in the header: present, and share or download this view."""

from functools import partial

import segno
import streamlit as st

from regviz.exports.script import exercise, script
from regviz.lessons import template
from regviz.publish import pages
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.ui import controls, host, internals, session
from regviz.visit import lecture
from regviz.visit.poll_panel import qr_code
from regviz.visit.room_address import RoomAddress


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
        sharing = st.button("Share", key="share")
    if sharing:
        _dialog()


def _link_to_view(home: str, with_answer: bool) -> str:
    """The link to this view, as a student is to see it."""
    visit = session.visit()
    scenario, page = visit.scenario.set(present=False), f"{home}{visit.path or ''}"
    query = links.query_string(scenario if with_answer else scenario.set(choice=None, reveal=False))
    return f"{page}?{query}" if query else page


def _show_address_form(address: RoomAddress) -> None:
    visit = session.visit()

    def choose() -> None:
        lecture.choose_address(visit, internals.state()["room_address"])
        if visit.seat and visit.seat.wake:  # the poll's QR code is on the stage
            visit.seat.wake()

    with st.expander("Change the address"), st.form("address", border=False):
        st.text_input("Address for students", placeholder=address.home, key="room_address")
        if address.alternatives:
            st.caption(host.literal(f"This computer is also at {', '.join(address.alternatives)}"))
        st.form_submit_button("Use this address", on_click=choose)
        if visit.address_mistake:
            st.warning(host.literal(visit.address_mistake))


@st.dialog("Share this view", width="large")
def _dialog() -> None:
    state, (left, right) = session.visit(), st.columns([3, 2])
    display = state.scenario.display
    has_answer = display.lesson and (display.choice or display.reveal)
    with_answer = bool(has_answer) and right.checkbox("Include my choice and any open answer")
    address = state.room_address()
    link = _link_to_view(address.home, with_answer)
    try:
        code = qr_code(link)
        left.html(f'<img class="rv-code" alt="QR code of the link to this view" src="{code}">')
    except segno.DataOverflowError:
        left.info("This link is too long for a QR code. Copy it instead.")
    with right:
        st.code(link, language=None, wrap_lines=True, height=140 if len(link) > 200 else "content")
        if address.warning:
            st.warning(host.literal(address.warning))
        _show_address_form(address)
        if state.scenario.data.source == "upload":
            st.warning(
                "The link has your settings and column names, but no data. Share the file too."
            )
        if state.page not in PAGES:
            return
        lesson = state.scenario.display.lesson
        about = (
            "One HTML file that works without a server or a network. It contains the data shown."
        )
        about += " The whole lesson is saved, which can take a minute." if lesson else ""
        name = f"{pages.stem(lesson) if lesson else 'regviz'}.html"
        controls.download("Save as a web page", name, partial(pages.saved, state.page), about)
        about = "A short NumPy script that contains the data and repeats this run of descent."
        controls.download("Take it home", "regviz_run.py", script, about)
        about = "The same script with its gradient left blank, and a check at the end."
        controls.download("… or as an exercise", "regviz_exercise.py", exercise, about)
        if st.button("Make this a lesson", icon=":material/school:"):
            st.caption("Add this entry to `course/lessons.toml`, and write your own text in it.")
            if state.scenario.data.source == "upload":
                st.warning("Save your table in that folder as NAME.csv, and write source=NAME.")
            with state.working():
                entry = template.entry_for(state.page, state.experiment())
            st.code(entry, "toml", wrap_lines=True)
        st.caption("To save one chart as PNG or SVG, open the ⋯ above it.")
