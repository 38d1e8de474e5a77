"""The bar at the top of every page."""

import streamlit as st
from streamlit.navigation.page import Page

from regviz.ui import session, share_dialog

NAME = '<span class="rv-name">regviz</span>'


def show(pages: dict[str, Page], open_page: str) -> None:
    """The name, the pages and the buttons. A narrow window has the pages in a menu."""
    with st.container(key="bar", horizontal=True, vertical_alignment="center"):
        st.html(NAME, width="content")
        if session.visit().follows:  # a slip onto a page's link would leave the poll
            return
        with st.container(key="pages", horizontal=True, gap=None):
            for path, page in pages.items():
                if path == open_page:
                    st.container(key="open_page", width="content").page_link(page)
                else:
                    st.page_link(page)
        # With a key for each page, the menu is closed when the page has turned.
        with st.popover(pages[open_page].title, type="tertiary", key=f"menu_{open_page}"):
            for page in pages.values():
                st.page_link(page, width="stretch")
        share_dialog.buttons()
