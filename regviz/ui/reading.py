"""Chapters and practice in the app. Their files are made once for all, and a visit holds none."""

from functools import lru_cache, partial
from urllib.parse import urlencode

import streamlit as st

from regviz.core.checks import InputError
from regviz.lessons.chapter import read_chapter
from regviz.publish import chapters, practice
from regviz.scenario.course import BUILT_IN, Course
from regviz.stage.assets import packed
from regviz.ui import host, session, waiting


def address_of(kind: str, name: str) -> str:
    """The address of a "chapter" or its "practice", from any page of the app."""
    return f"./lessons?{urlencode({kind: name})}"


ADDRESSES = chapters.Addresses(address_of, "./")


@st.fragment
def show(name: str) -> None:
    """Draw it. The browser asks for one figure's states at a time."""
    course, key = session.visit().course, f"chapter_{host.digest(name.encode())}"
    count, files = len(read_chapter(course, name).blocks), _made_files(course, name, host.folder())
    wanted = st.session_state.get(key, {}).get("wanted")
    # In a container, the progress bar does not move the chapter, which would be drawn anew.
    with st.container():
        for part in ("text", *([wanted] if wanted in range(count) else [])):
            try:
                if part not in files:
                    make = partial(session.SHARED_CACHE, _make, course, name, part)
                    files[part] = host.serve(waiting.result_of(make))
            except InputError as error:
                st.warning(
                    host.literal(f"A figure cannot be moved. See chapters/{name}.md, {error}")
                )
    _draw(key, files["text"], [files.get(place) for place in range(count)])


def show_practice(name: str) -> None:
    """Draw a chapter's exercises. Answers are checked in the browser."""
    files = _made_files(BUILT_IN, name, host.folder())
    with st.container():
        if "practice" not in files:
            make = partial(session.SHARED_CACHE, _make, BUILT_IN, name, "practice")
            files["practice"] = host.serve(waiting.result_of(make))
    _draw(f"practice_{name}", files["practice"], [])


def _draw(key: str, text: str, states: list[str | None]) -> None:
    component = st.components.v2.component(
        "regviz_chapter", js=host.script("chapter.js"), isolate_styles=False
    )
    component(key=key, data={"text": text, "states": states}, on_wanted_change=lambda: None)


@lru_cache(64)
def _made_files(course: Course, name: str, folder: str) -> dict[str | int, str]:
    """The names of the chapter's files in that folder: its text, practice and blocks' states."""
    return {}


def _make(course: Course, name: str, part: str | int) -> bytes:
    """One of those files, gzipped."""
    if isinstance(part, int):
        return chapters.block_states(course, name, part).packed
    if part == "practice":
        return packed(practice.practice_html(name, ADDRESSES).encode())
    scenes = chapters.first_scenes(course, name)
    return packed(chapters.chapter_html(course, name, scenes, ADDRESSES).encode())
