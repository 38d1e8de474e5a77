"""What every page has: the bar, the sidebar and the address."""

from pathlib import Path

import streamlit as st

from regviz.scenario import course_folder, links
from regviz.scenario.pages import TITLES
from regviz.ui import host, session, share_dialog, sidebar
from regviz.visit import Visit, tables

HERE = Path(__file__).parent


def main(home: Path) -> None:
    """Run the app once. `home` is the folder of app.py."""
    host.tune()
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(course_folder.load(home), session.SHARED_CACHE)
    visit, st.session_state["page_drawn"] = session.visit(), False
    st.set_page_config("regviz", "📉", layout="wide")
    pages = {
        path: st.Page(HERE / "pages" / f"{title.lower()}.py", title=title, default=not path)
        for path, title in TITLES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    clicked = visit.edited
    visit.arrive(page.url_path, st.query_params.to_dict(), host.moved_in_history())
    tables.follow_address(visit)
    scenario = visit.scenario
    if (
        scenario.display.lesson
        and (there := visit.course.lessons[scenario.display.lesson].page) != page.url_path
    ):
        host.go(there, links.query_string(scenario), replace=not clicked)
    if visit.finished:
        visit.finished = False
        host.go("lessons", "", replace=False)
    st.html(host.STYLES)
    host.watch()
    if not scenario.display.present and page.url_path != "lessons":
        sidebar.show()
    with st.container(key="bar", horizontal=True):
        with st.container(key="pages", horizontal=True, gap=None):
            st.html('<h1 class="rv-name">regviz</h1>', width="content")
            for each in pages.values():
                st.page_link(each)
        share_dialog.buttons()
    with st.container(key="notices"):
        for notice in visit.notices:
            st.warning(host.literal(notice))
    page.run()
    session.write_address()
    st.session_state["page_drawn"] = True  # so this run was not cut short
