"""What every page has: the bar, the sidebar and the address."""

from pathlib import Path

import streamlit as st

from regviz.scenario import course, links
from regviz.scenario.curriculum import LESSONS
from regviz.scenario.pages import TITLES
from regviz.ui import host, intake, session, share, sidebar

HERE = Path(__file__).parent


def main(home: Path | None = None) -> None:
    """Run the app once. `home` is the folder of app.py."""
    host.tune()
    if course.install(home):
        session.SHARED.clear()
    st.set_page_config("regviz", "📉", layout="wide")
    pages = {
        path: st.Page(HERE / "pages" / f"{title.lower()}.py", title=title, default=not path)
        for path, title in TITLES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    clicked = session.visit().edited
    session.arrive(page.url_path)
    intake.follow_address()
    scenario = session.visit().scenario
    if scenario.view.lesson and (there := LESSONS[scenario.view.lesson].page) != page.url_path:
        host.go(there, links.query_string(scenario), replace=not clicked)
    if session.visit().finished:
        session.visit().finished = False
        host.go("lessons", "", replace=False)
    st.html(host.STYLES)
    host.watch()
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
