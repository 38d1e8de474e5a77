"""What every page has: the navigation, the sidebar and the address."""

import gc
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.responses import FileResponse
from threadpoolctl import threadpool_limits

from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from regviz.ui import session, share, sidebar, text

HERE = Path(__file__).parent
PAGES = {
    "descend": "Descend",
    "noise": "Noise",
    "likelihood": "Likelihood",
    "redundancy": "Redundancy",
    "data": "Data",
    "lessons": "Lessons",
}


def main() -> None:
    """Run the app once."""
    _tune()
    st.set_page_config("regviz", "📉", layout="wide")
    pages = [
        st.Page(
            HERE / "pages" / f"{path}_page.py",
            title=title,
            url_path=path,
            default=path == "descend",
        )
        for path, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    session.arrive(page.url_path)
    scenario = session.visit().scenario
    if scenario.view.lesson and (home := LESSONS[scenario.view.lesson].page) != page.url_path:
        st.switch_page(
            next(each for each in pages if each.url_path == home),
            query_params=links.write(scenario),
        )
    st.html(HERE / "shell.css")
    if not scenario.view.present and page.url_path != "lessons":
        sidebar.show()
    share.buttons()
    with st.container(key="notices"):
        for notice in session.visit().notices:
            st.warning(text.literal(notice))
    page.run()
    session.write_address()
    session.visit().complete = True


@cache
def _tune() -> None:
    # Idle BLAS threads burn CPU on small matrices, and each visitor has a thread already.
    threadpool_limits(1)
    # The modules stay for good, and a full collection would stop every visitor to walk them.
    gc.freeze()
    # Each chunk of Streamlit's own scripts and fonts is a trip to a worker thread.
    FileResponse.chunk_size = 2**19
