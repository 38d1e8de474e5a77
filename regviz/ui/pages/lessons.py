"""The front door: what regviz is, and where to start."""

from html import escape

import streamlit as st

from regviz.lessons import banner
from regviz.lessons.pictures import chain, track_picture
from regviz.scenario.course import TRACKS
from regviz.ui import host, session

MINUTES = 3  # for a lesson

visit = session.visit()
st.markdown(
    "**regviz shows why regression uses the losses that it does, and how it finds the fit.** "
    "In each lesson you predict, move something, and see the answer in live numbers."
)
st.html(chain())
for mistake in banner.mistakes(visit.course):
    st.warning(host.literal(mistake))
finished = host.stored("regviz-finished")
with st.container(key="lessons"):
    for name, track in TRACKS.items():
        if not (keys := banner.usable_lessons(visit.course, name)):
            continue
        with st.container(gap="xxsmall"):
            done = sum(key in finished for key in keys)
            st.html(
                f'<div class="rv-track">{track_picture(name)}<div><h2>{escape(track.title)}</h2>'
                f"<p>About {MINUTES * len(keys)} minutes. {escape(track.about)}</p>"
                f'<label><progress max="{len(keys)}" value="{done}"></progress>'
                f"{done} of {len(keys)} finished</label></div></div>"
            )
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
