"""Where Streamlit keeps a visit, and how the visit's address reaches the browser."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from regviz.experiment.cache import Cache
from regviz.scenario.settings import STAGE_ONLY, keys
from regviz.ui import host, internals
from regviz.visit import Visit
from regviz.visit.polls import Polls

SHARED_CACHE = Cache()
POLLS = Polls()
STAGE_FRAGMENT = "view"


def visit() -> Visit:
    """This browser tab's visit, which `shell.main` begins."""
    state: Visit = internals.state()["visit"]
    return state


def edit(**settings: Any) -> None:
    """Change settings from a widget's callback. If only the stage can differ, only it reruns."""
    state = visit()
    rest_stays = internals.state()["page_drawn"] and state.page != "data" and not state.notices
    state.change(**settings)
    if rest_stays and settings.keys() <= set(keys(STAGE_ONLY)):
        st.rerun(STAGE_FRAGMENT)


def write_address() -> None:
    """Make the address describe the screen. Each write is an entry in the browser's history."""
    state = visit()
    if (query := state.new_address()) is not None:
        if state.turned:  # a second entry for the new page would make Back stay on it
            host.replace_query(urlencode(query, safe=",:;"))
        else:
            st.query_params.from_dict(query)
    state.turned = False
