"""The choice of a model and of a view, above the stage. Only the open view is computed."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.scenario.settings import DIGITS
from regviz.ui import controls, host, session


def show(last: Callable[[], None] | None = None) -> None:
    """Draw them in one row, with any controls that come `last`. A lesson has chosen both."""
    scenario, page = session.visit().scenario, session.visit().page or ""
    tabs, display, tab = scenario.tabs(page), scenario.display, scenario.tab(page)
    if display.tab is not None and display.tab not in PAGES[page]:
        st.warning(host.literal(links.notice("tab", f"one of {', '.join(tabs)}")))
    elif display.tab is not None and display.tab not in tabs:
        title, model = PAGES[page][display.tab].title, scenario.family.title
        st.info(f"{title} is about noise that is added to the score. {model} regression adds none.")
    if display.lesson:
        return
    with st.container(key="choices", horizontal=True, vertical_alignment="center"):
        if len(PAGES[page]) > 1:
            _views(page)
        if tab and tab.uses:
            _model(page)
        if last:
            last()
        if not page and not display.present:
            lessons = Path(__file__).parent / "pages" / "lessons.py"
            st.page_link(lessons, label=":primary[New here? Start with the lessons →]")


def _model(page: str) -> None:
    scenario = session.visit().scenario
    # The first family of each kind stands for it.
    usual = {family.kind: family for family in reversed(FAMILIES.values())}
    shown = [usual[kind] for kind in Kind]
    shown = shown if scenario.family in shown else [scenario.family, *shown]
    titles, fixed = {each.key: each.title for each in shown}, bool(scenario.needs(page))
    fixed = fixed or (scenario.data.source == DIGITS and scenario.model.model == "softmax")
    controls.choice(
        "Model",
        "model",
        titles,
        scenario.model.model,
        disabled=fixed,
        label_visibility="collapsed",
        width="content",
        wrap=False,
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
