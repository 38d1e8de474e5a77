"""What stands above the stage: the choice of a view, its heading, and the choice of a model."""

from collections.abc import Callable

import streamlit as st

from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.ui import controls, host, internals, session
from regviz.visit import models


def show(last: Callable[[], None] | None = None) -> None:
    """Draw them, with any controls that come `last`. A lesson has its own heading and choices."""
    scenario, page = session.visit().scenario, session.visit().page or ""
    tabs, display, tab = scenario.tabs(page), scenario.display, scenario.tab(page)
    if display.tab is not None and display.tab not in PAGES[page]:
        st.warning(host.literal(links.notice("tab", f"one of {', '.join(tabs)}")))
    elif display.tab is not None and display.tab not in tabs:
        st.info(
            f"The view “{PAGES[page][display.tab].title}” is about noise that is added to the "
            f"score. {scenario.family.title} regression adds none, so another view is shown."
        )
    if display.lesson or tab is None:
        return
    if len(PAGES[page]) > 1:
        _views(page)
    with st.container(key="choices", horizontal=True, vertical_alignment="center"):
        st.title(tab.heading, anchor=False, width="stretch")
        if last:
            last()
        _model(page)


def _model(page: str) -> None:
    visit = session.visit()
    usual, others = models.offered(visit.scenario, page)
    if len(usual) + len(others) < 2:
        return

    def choose(model: str) -> None:
        models.choose(visit, model)

    with st.container(key="models", horizontal=True, gap="xxsmall", width="content", wrap=False):
        more = {"label_visibility": "collapsed", "width": "content", "wrap": False}
        controls.choice("Model", "model", usual, visit.scenario.model.model, choose, **more)
        if others:
            st.menu_button(
                "More models",
                list(others),
                key="other_model",
                on_click=lambda: choose(internals.state()["other_model"]),
                format_func=others.__getitem__,
                type="tertiary",
            )


def _views(page: str) -> None:
    visit = session.visit()
    tabs = visit.scenario.tabs(page)

    def turn(_: str, tab: str) -> None:
        if visit.page == page:
            visit.turn(page, tab)

    # Not st.tabs: the browser renders that anew several times for each move of a drag.
    shown = visit.scenario.tab_key(page)
    st.pills(
        "View",
        list(tabs),
        format_func=lambda key: tabs[key].title,
        default=shown,
        required=True,
        label_visibility="collapsed",
        **controls.bound("tab", shown, turn),
    )
