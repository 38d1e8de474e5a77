"""The Learn page: what regviz is, and where to start."""

from urllib.parse import urlencode

import streamlit as st

from regviz.lessons import contents
from regviz.ui import host, session

visit = session.visit()


def join() -> None:
    """The shell looks the code up."""
    visit.change(present=False)
    visit.asked_poll = host.state()["code"].strip()


def open_lesson() -> None:
    """The shell turns to its page."""
    if (key := host.state()["cards"].get("lesson")) in visit.course.lessons:
        visit.open_lesson(key)


def address_of(key: str) -> str:
    """For a new tab."""
    return f"./{visit.course.lessons[key].page}?{urlencode({'lesson': key})}"


with st.container(key="learn"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(contents.HEADING, anchor=False)
        with st.popover("Join a class poll"), st.form("join", border=False):
            st.text_input("The code of your lecturer's poll", max_chars=12, key="code")
            st.form_submit_button("Join the poll", on_click=join)
    st.html(f'<p class="rv-subtitle">{contents.SUBTITLE}</p>')
    for mistake in visit.course.mistakes:
        st.warning(host.literal(mistake))
    host.cards(contents.cards(visit.course, visit.course.tracks, address_of), open_lesson)
