"""What should I try, and what should I expect?"""

import streamlit as st

from regviz.scenario.curriculum import LESSONS
from regviz.ui import host, session

st.markdown("In each lesson you **predict**, **move** something, and then **reveal** the answer.")
with st.container(key="lessons", gap="xsmall"):
    for number, (key, lesson) in enumerate(LESSONS.items(), 1):
        label = f"**{host.literal(f'{number}. {lesson.title}')}** {host.literal(lesson.predict)}"
        st.button(label, on_click=session.open_lesson, args=(key,), width="stretch", wrap=True)
