"""The mistakes in a course. Students use the same pages, so these are folded away."""

from collections.abc import Sequence

import streamlit as st

from regviz.core.checks import plural
from regviz.ui import host


def show(mistakes: Sequence[str]) -> None:
    """Draw nothing if there are none."""
    if mistakes:
        with st.expander(f"{plural(len(mistakes), 'note')} for the author of this course"):
            for mistake in mistakes:
                st.warning(host.literal(mistake))
