"""What every page has: the navigation, the sidebar and the address."""

from pathlib import Path

import streamlit as st

from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from regviz.ui import host, session, share, sidebar

HERE = Path(__file__).parent
TITLES = {
    "descend": "Descend",
    "noise": "Noise",
    "likelihood": "Likelihood",
    "redundancy": "Redundancy",
    "data": "Data",
    "lessons": "Lessons",
}


def main() -> None:
    """Run the app once."""
    host.tune()
    st.set_page_config("regviz", "📉", layout="wide")
    pages = [
        st.Page(
            HERE / "pages" / f"{path}.py",
            title=title,
            url_path=path,
            default=path == "descend",
        )
        for path, title in TITLES.items()
    ]
    page = st.navigation(pages, position="top")
    session.arrive(page.url_path)
    scenario = session.visit().scenario
    if scenario.view.lesson and (home := LESSONS[scenario.view.lesson].page) != page.url_path:
        st.switch_page(
            next(each for each in pages if each.url_path == home),
            query_params=links.write(scenario),
        )
    st.html(host.STYLES)
    if not scenario.view.present and page.url_path != "lessons":
        sidebar.show()
    share.buttons()
    with st.container(key="notices"):
        for notice in session.visit().notices:
            st.warning(host.literal(notice))
    page.run()
    session.write_address()
    session.visit().complete = True
