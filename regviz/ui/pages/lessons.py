"""What should I try, and what should I expect?"""

import streamlit as st

from regviz.curriculum import LESSONS
from regviz.ui import session

st.markdown(
    "Each lesson takes a few minutes: **predict**, **move** something, then **reveal** the answer."
)
with st.container(key="lessons", gap="xsmall"):
    for number, (key, lesson) in enumerate(LESSONS.items(), 1):
        label = rf"{number}\. {lesson.title}"
        st.button(
            label, help=lesson.predict, on_click=session.open_lesson, args=(key,), width="stretch"
        )
