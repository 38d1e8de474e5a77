"""The choice of a model and of a view, above the stage. Only the open view is computed."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.scenario import links
from regviz.scenario.pages import PAGES, chosen
from regviz.ui import controls, host, session


def show(page: str, first: Callable[[], None] | None = None) -> None:
    """Draw them in one row, after any controls that come `first`. A lesson has chosen both."""
    tabs, view = PAGES[page], session.visit().scenario.view
    if view.tab not in (None, chosen(page, view.tab)):
        st.warning(host.literal(links.notice("tab", f"one of {', '.join(tabs)}")))
    if view.lesson:
        return
    with st.container(key="choices", horizontal=True, vertical_alignment="center"):
        if first:
            first()
        if tabs[chosen(page, view.tab)].has_data:
            _model(page)
        if len(tabs) > 1:
            _views(page)
        elif not page and not view.present:
            lessons = Path(__file__).parent / "pages" / "lessons.py"
            st.page_link(lessons, label=":primary[New here? Start with the lessons →]")


def _model(page: str) -> None:
    scenario = session.visit().scenario
    # The first family of each kind stands for it.
    usual = {family.kind: family for family in reversed(FAMILIES.values())}
    shown = {kind: usual[kind] for kind in Kind} | {scenario.family.kind: scenario.family}
    controls.choice(
        "Model",
        "model",
        {family.key: family.title for family in shown.values()},
        None,
        disabled=scenario.needs(page) is not None,
        label_visibility="collapsed",
        width="content",
    )


def _views(page: str) -> None:
    tabs = PAGES[page]
    # Not st.tabs: the browser renders that anew several times for each move of a drag.
    st.session_state["tab"] = chosen(page, session.visit().scenario.view.tab)
    st.pills(
        "View",
        list(tabs),
        format_func=lambda key: tabs[key].title,
        required=True,
        key="tab",
        on_change=lambda: session.turn(page, st.session_state["tab"]),
        label_visibility="collapsed",
    )
