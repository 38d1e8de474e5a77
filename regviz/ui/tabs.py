"""A page's views as tabs. Only the open one is computed."""

import streamlit as st

from regviz.scenario import links
from regviz.scenario.pages import PAGES, chosen
from regviz.ui import controls, host, session, staging


def show(page: str) -> None:
    """Draw the page's tabs, and the stage of the one that is open."""
    tabs, asked = PAGES[page], session.visit().scenario.view.tab
    key = chosen(page, asked)
    if asked not in (None, key):
        st.warning(host.literal(links.notice("tab", f"one of {', '.join(tabs)}")))
    if len(tabs) > 1 and not session.visit().scenario.view.lesson:
        keys = {tab.title: each for each, tab in tabs.items()}
        binding = controls.bound(
            f"tab_{page}", tabs[key].title, lambda title: session.turn(page, keys[title], 0)
        )
        # Not st.tabs: the browser renders that anew several times for each move of a drag.
        st.pills("View", list(keys), required=True, label_visibility="collapsed", **binding)
    staging.show(page)
