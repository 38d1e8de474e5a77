"""The choice of a model and of a view, above the stage. Only the open view is computed."""

from pathlib import Path

import streamlit as st

from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.scenario import links
from regviz.scenario.pages import PAGES, chosen
from regviz.ui import controls, host, session

MOST_IN_VIEW = 4


def show(page: str) -> None:
    """Draw them. A lesson has chosen both."""
    tabs, view = PAGES[page], session.visit().scenario.view
    if view.tab not in (None, chosen(page, view.tab)):
        st.warning(host.literal(links.notice("tab", f"one of {', '.join(tabs)}")))
    if view.lesson:
        return
    with st.container(key="choices", horizontal=True, vertical_alignment="center"):
        _model(page)
        if len(tabs) > 1:
            with st.container(key="tabs", horizontal=True, gap="xxsmall"):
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
    keys = {tab.title: key for key, tab in PAGES[page].items()}
    now, titles = PAGES[page][chosen(page, session.visit().scenario.view.tab)].title, list(keys)
    first = titles if len(titles) <= MOST_IN_VIEW else titles[: MOST_IN_VIEW - 1]

    def turn(key: str) -> None:
        session.turn(page, keys[st.session_state[key]])

    # Not st.tabs: the browser renders that anew several times for each move of a drag.
    st.session_state["tab"] = now if now in first else None
    st.pills(
        "View",
        first,
        required=True,
        key="tab",
        on_change=turn,
        args=("tab",),
        label_visibility="collapsed",
    )
    if rest := titles[len(first) :]:
        st.menu_button(
            now if now in rest else "More",
            rest,
            key="more",
            on_click=turn,
            args=("more",),
            type="primary" if now in rest else "secondary",
        )
