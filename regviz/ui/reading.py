"""A chapter in the app. Its files are made once for all readers, and a visit holds none of them."""

from functools import lru_cache, partial
from urllib.parse import urlencode

import streamlit as st

from regviz.core.checks import InputError
from regviz.lessons.chapter import read_chapter
from regviz.publish import chapters
from regviz.scenario.course import Course
from regviz.stage.assets import packed
from regviz.ui import host, session, waiting


def address_of(name: str) -> str:
    """A chapter's address, from any page of the app."""
    return f"./lessons?{urlencode({'chapter': name})}"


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
    data = {"text": files["text"], "states": [files.get(place) for place in range(count)]}
    component = st.components.v2.component(
        "regviz_chapter", js=host.script("chapter.js"), isolate_styles=False
    )
    component(key=key, data=data, on_wanted_change=lambda: None)


@lru_cache(64)
def _made_files(course: Course, name: str, folder: str) -> dict[str | int, str]:
    """The names of the chapter's files in that folder: its text, and each block's states."""
    return {}


def _make(course: Course, name: str, part: str | int) -> bytes:
    """One of those files, gzipped."""
    if isinstance(part, int):
        return chapters.block_states(course, name, part).packed
    scenes, addresses = chapters.first_scenes(course, name), chapters.Addresses(address_of, "./")
    return packed(chapters.chapter_html(read_chapter(course, name), scenes, addresses).encode())
