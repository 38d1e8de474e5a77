"""What regviz needs of Streamlit that has no public interface.

Each function fails softly: if Streamlit changes, the app goes on without it, and the server's log
says so once. tests/ui/test_internals.py and the browser tests fail in that case.
"""

import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from regviz.visit.upload_quota import release_memory

P = ParamSpec("P")
T = TypeVar("T")


def fails_softly(function: Callable[P, T]) -> Callable[P, T | None]:
    """Return None in place of an error. Streamlit's signals to stop or rerun still pass."""

    @wraps(function)
    def guarded(*args: P.args, **keywords: P.kwargs) -> T | None:
        try:
            return function(*args, **keywords)
        except Exception as error:  # noqa: BLE001 - a changed library may raise anything
            _warn_once(function.__name__, type(error).__name__)
            return None

    return guarded


@cache
def _warn_once(function: str, error: str) -> None:
    logging.getLogger("regviz").warning(
        "%s raised %s with this version of Streamlit, so regviz goes on without it.",
        function,
        error,
        exc_info=True,
    )


def run_context() -> Any:
    """Streamlit's record of this run of the script."""
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx(suppress_warning=True)


def running_server() -> Any:
    """Streamlit's `Runtime`, or None if the script runs with no server, as in a test."""
    from streamlit.runtime import Runtime

    return Runtime.instance() if Runtime.exists() else None


def state() -> Any:
    """The session's state, for callbacks.

    `st.session_state` ends the run whenever a newer request waits. In a callback, that would lose
    the visitor's edit.
    """
    found = _state_that_never_ends_a_run()
    return st.session_state if found is None else found


@fails_softly
def _state_that_never_ends_a_run() -> Any:
    context = run_context()
    return context and context.session_state._state


@fails_softly
def moved_in_history() -> bool:
    """Whether Back or Forward started this run. `st.query_params` does not say."""
    return bool(run_context().is_history_navigation)


@fails_softly
def end_run_if_outdated() -> None:
    """End this run if the visitor has left, or has asked for another.

    Streamlit notices only when the script calls it, and lets a fragment's request wait for the
    run's end. A rerun of our own is merged with that request.
    """
    if (context := run_context()) and (requests := context.script_requests):
        context.yield_check()
        if requests._state.name == "RERUN":
            st.rerun(scope="fragment" if context.fragment_ids_this_run else "app")


@fails_softly
def forget_uploaded_files() -> None:
    """Streamlit keeps an uploaded file until the visit ends, even one that was refused."""
    context = run_context()
    context.uploaded_file_mgr.remove_session_files(context.session_id)


@fails_softly
def forget_expired_visits() -> None:
    """Free the tables of visitors who have left.

    Streamlit keeps a disconnected session for two minutes, in case its browser comes back. But it
    removes an expired one only at the next disconnection.
    """
    if server := running_server():
        loop = server._get_async_objs().eventloop  # it owns the sessions
        loop.call_soon_threadsafe(_remove_expired_sessions, server)


@fails_softly
def _remove_expired_sessions(server: Any) -> None:
    manager = server._session_mgr
    with manager._storage_lock:
        states = [
            info.session.session_state for _, info in manager._session_storage._cache.expire()
        ]
    if any("visit" in each and each["visit"].upload for each in states):
        states.clear()
        release_memory()
