"""The Learn page: what regviz is, and where to start."""

from urllib.parse import urlencode

import streamlit as st

from regviz.exercises import of_chapter
from regviz.lessons import contents
from regviz.ui import homework, host, internals, notes_for_author, reading, session

visit = session.visit()


def join() -> None:
    """The shell looks the code up."""
    visit.change(present=False)
    visit.asked_poll = internals.state()["code"].strip()


def follow_link() -> None:
    """The shell turns to a lesson's page."""
    link = internals.state()["cards"].get("open") or {}
    if link.get("lesson") in visit.course.lessons:
        visit.open_lesson(link["lesson"])
    elif link.get("chapter") in visit.course.chapters:
        visit.change(chapter=link["chapter"])
    elif of_chapter(link.get("practice", "")):
        visit.change(practice=link["practice"])


def address_of(kind: str, key: str) -> str:
    """For a new tab."""
    page = visit.course.lessons[key].page if kind == "lesson" else "lessons"
    return f"./{page}?{urlencode({kind: key})}"


def show_contents() -> None:
    """The heading, the way into a poll, and the cards."""
    course = visit.course
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(contents.HEADING, anchor=False)
        with st.popover("Join a class poll"), st.form("join", border=False):
            st.text_input("The code of your lecturer's poll", max_chars=12, key="code")
            st.form_submit_button("Join the poll", on_click=join)
    st.html(f'<p class="rv-subtitle">{contents.SUBTITLE}</p>')
    notes_for_author.show(course.mistakes)
    host.cards(contents.cards(course, course.tracks, course.chapters, address_of), follow_link)
    if st.button("For lecturers: make homework", type="tertiary"):
        homework.show()


if chapter := visit.scenario.display.chapter:
    reading.show(chapter)
elif practice := visit.scenario.display.practice:
    reading.show_practice(practice)
else:
    with st.container(key="learn"):
        show_contents()
