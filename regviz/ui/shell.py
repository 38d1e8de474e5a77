"""What every page has: the bar, the sidebar and the address."""

from pathlib import Path

import streamlit as st

from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from regviz.scenario.pages import TITLES
from regviz.ui import host, session, share, sidebar

HERE = Path(__file__).parent


def main() -> None:
    """Run the app once."""
    host.tune()
    st.set_page_config("regviz", "📉", layout="wide")
    pages = {
        path: st.Page(HERE / "pages" / f"{title.lower()}.py", title=title, default=not path)
        for path, title in TITLES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    session.arrive(page.url_path)
    scenario = session.visit().scenario
    if scenario.view.lesson and (home := LESSONS[scenario.view.lesson].page) != page.url_path:
        st.switch_page(pages[home], query_params=links.write(scenario))
    st.html(host.STYLES)
    if not scenario.view.present and page.url_path != "lessons":
        sidebar.show()
    with st.container(key="bar", horizontal=True):
        with st.container(key="pages", horizontal=True, gap=None):
            st.html('<h1 class="rv-name">regviz</h1>', width="content")
            for each in pages.values():
                st.page_link(each)
        share.buttons()
    with st.container(key="notices"):
        for notice in session.visit().notices:
            st.warning(host.literal(notice))
    page.run()
    session.write_address()
    session.visit().complete = True
