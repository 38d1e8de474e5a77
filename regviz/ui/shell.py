"""What every page has: the bar, the sidebar and the address."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from regviz.lessons.chapter import read_chapter
from regviz.lessons.checking import checked
from regviz.publish import practice
from regviz.scenario import course_folder
from regviz.scenario.pages import TITLES
from regviz.ui import host, internals, navigation, session, sidebar, staging
from regviz.visit import Visit, lecture, tables

HERE = Path(__file__).parent


def main(home: Path) -> None:
    """Run the app once. `home` is the folder of app.py."""
    host.tune()
    internals.forget_expired_visits()
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(
            checked(course_folder.load(home)), session.SHARED_CACHE, polls=session.POLLS
        )
    visit, st.session_state["page_drawn"] = session.visit(), False
    st.session_state["stage_drawn"] = False
    st.set_page_config(page_icon="📉", layout="wide", initial_sidebar_state=288)
    pages = {
        path: st.Page(HERE / "pages" / f"{path or 'descend'}.py", title=title, default=not path)
        for path, title in TITLES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    clicked = visit.edited
    visit.arrive(page.url_path, st.query_params.to_dict(), bool(internals.moved_in_history()))
    tables.follow_address(visit)
    visit.opened_at = host.page_address().rstrip("/").removesuffix(page.url_path).rstrip("/") + "/"
    visit.listens_on = st.get_option("server.address") or ""
    lecture.keep_in_step(visit)
    scenario, visit.needs_full_rerun = visit.scenario, False
    if (
        scenario.display.lesson
        and not visit.follows
        and (there := visit.course.lessons[scenario.display.lesson].page) != page.url_path
    ):
        host.go(there, urlencode(visit.query(), safe=",:;"), replace=not clicked)
    if visit.finished:
        visit.finished = False
        host.go("lessons", "", replace=False)
    destination, visit.destination = visit.destination, None
    if destination is not None and destination != page.url_path:
        host.go(destination, urlencode(visit.query(), safe=",:;"), replace=False)
    st.set_page_config(f"{_title(visit)} · regviz")
    st.html(host.STYLES)
    host.watch()
    has_sidebar = not (scenario.display.present or visit.follows) and page.url_path != "lessons"
    if has_sidebar:
        sidebar.show()
    navigation.show(pages, page.url_path)
    with st.container(key="notices"):
        if visit.poll_notice:
            _show_poll_notice(visit)
        for notice in visit.notices:
            st.warning(host.literal(notice))
    if visit.follows:  # the stage alone, so that the next lesson needs no other page
        staging.show()
    else:
        page.run()
    session.write_address()
    if has_sidebar:
        sidebar.add_thumbnails()
    st.session_state["page_drawn"] = True  # so this run was not cut short


def _show_poll_notice(visit: Visit) -> None:
    def close() -> None:
        visit.poll_notice = ""

    with st.container(horizontal=True, vertical_alignment="center", key="poll_notice"):
        st.warning(host.literal(visit.poll_notice))
        st.button("Close this notice", on_click=close)


def _title(visit: Visit) -> str:
    """For the browser's tab and history."""
    lesson, chapter = visit.scenario.display.lesson, visit.scenario.display.chapter
    if chapter and visit.page == "lessons":
        return read_chapter(visit.course, chapter).title
    if (practised := visit.scenario.display.practice) and visit.page == "lessons":
        return practice.title_of(practised)
    return visit.course.lessons[lesson].title if lesson else TITLES[visit.page or ""]
