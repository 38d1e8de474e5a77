"""The front door: what regviz is, and where to start."""

import streamlit as st

from regviz.lessons import contents
from regviz.lessons.pictures import chain
from regviz.ui import host, session

visit = session.visit()


def join() -> None:
    """The shell looks the code up."""
    visit.change(present=False)
    visit.asked_poll = host.state()["code"].strip()


st.html(contents.WELCOME + chain())
with st.form("join", border=False), st.container(horizontal=True, vertical_alignment="center"):
    label = "The code of your lecturer's poll"
    st.text_input(
        label,
        max_chars=12,
        key="code",
        placeholder="Your lecturer's code",
        label_visibility="collapsed",
        width=190,
    )
    st.form_submit_button("Join the poll", on_click=join)
for mistake in visit.course.mistakes:
    st.warning(host.literal(mistake))
finished = host.stored("regviz-finished")
with st.container(key="lessons"):
    for name in visit.course.tracks:
        with st.container(gap="xxsmall"):
            keys = visit.course.track(name)
            st.html(contents.heading(visit.course, name, sum(key in finished for key in keys)))
            for number, key in enumerate(keys, 1):
                label = host.literal(f"{number}. {visit.course.lessons[key].title}")
                st.button(
                    f"{label} :green[**✓ finished**]" if key in finished else label,
                    key=f"lesson_{key}",
                    on_click=visit.open_lesson,
                    args=(key,),
                    width="stretch",
                    wrap=True,
                )
