"""What every page has: the navigation, the sidebar and the address."""

from functools import cache
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from regviz.ui import session, sidebar, text

HERE = Path(__file__).parent
PAGES = {
    "descend": "Descend",
    "noise": "Noise",
    "likelihood": "Likelihood",
    "redundancy": "Redundancy",
}


def main() -> None:
    """Run the app once."""
    _tune()
    st.set_page_config("regviz", "📉", layout="wide")
    pages = [
        st.Page(
            HERE / "pages" / f"{path}.py", title=title, url_path=path, default=path == "descend"
        )
        for path, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    session.arrive(page.url_path)
    st.html(HERE / "shell.css")
    sidebar.show()
    with st.container(key="notices"):
        for notice in session.visit().notices:
            st.warning(text.literal(notice))
    page.run()
    session.write_address()


@cache
def _tune() -> None:
    """Idle BLAS threads burn CPU on small matrices, and each visitor has a thread already."""
    threadpool_limits(1)
