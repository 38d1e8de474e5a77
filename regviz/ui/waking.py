"""Rerun a visitor's stage when a poll changes.

Streamlit has no public way to rerun another session. If the private way fails, each browser in a
poll asks on a timer, which is slower. tests/browser/test_polls.py tries both.
"""

import copy
import weakref
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitAPIException

from regviz.ui import internals, session
from regviz.visit.polls import Listener

GATHER_SECONDS = 0.2  # changes within this time cause one run
TIMER_SECONDS = 3


class _Waker:
    """Asks for a run of one session's stage. All but `wake` runs on the server's event loop."""

    def __init__(self, app_session: Any) -> None:
        self.session, self.loop = weakref.ref(app_session), app_session._event_loop
        self.is_due = False

    def wake(self) -> None:
        """Any thread may call this."""
        if not self.is_due:
            self.is_due = True
            self.loop.call_soon_threadsafe(self.loop.call_later, GATHER_SECONDS, self._start_run)

    def _start_run(self) -> None:
        if (app_session := self.session()) is None or _has_ended(app_session):
            return
        if _is_running(app_session):  # a request would cut its run short, or replace its page
            self.loop.call_later(GATHER_SECONDS, self._start_run)
            return
        self.is_due = False
        with suppress(KeyError, StreamlitAPIException):  # its page has no stage
            if app_session.session_state["stage_drawn"]:  # or else it is turning to another page
                _request_for_stage(app_session)()


def _has_ended(app_session: Any) -> bool:
    return bool(app_session._state.name == "SHUTDOWN_REQUESTED")


def _is_running(app_session: Any) -> bool:
    return app_session._scriptrunner is not None


def _request_for_stage(app_session: Any) -> partial[None]:
    """A call that reruns the stage's fragment, as a request from the browser would."""
    request = copy.deepcopy(app_session._client_state)
    request.ClearField("widget_states")
    request.fragment_id = app_session._fragment_storage.resolve_target(session.STAGE_FRAGMENT)[0]
    return partial(app_session.request_rerun, request)


class _ChangeFlag:
    """Takes the place of a waker: it only notes the change, for the timer to find."""

    is_set = False

    def __call__(self) -> None:
        self.is_set = True


def listen(listener: Listener) -> None:
    """Call this at the start of the stage's run, so that no change falls between two runs."""
    if not listener.wake:
        _attach_waker(listener)
    if not listener.wake or isinstance(listener.wake, _ChangeFlag):
        listener.wake = _ChangeFlag()


@internals.fails_softly
def _attach_waker(listener: Listener) -> None:
    if (server := internals.running_server()) is None:
        return
    session_id = internals.run_context().session_id
    app_session = server._session_mgr.get_session_info(session_id).session
    # Each private part is tried now, while the timer can still take over.
    _has_ended(app_session)
    _is_running(app_session)
    _request_for_stage(app_session)
    listener.is_connected = partial(server.is_active_session, session_id)
    listener.wake = _Waker(app_session).wake


def start_timer_if_needed(listener: Listener) -> None:
    """Call this at the end of the stage's run."""
    if isinstance(listener.wake, _ChangeFlag):
        _rerun_if_changed(listener.wake)


@st.fragment(run_every=TIMER_SECONDS)
def _rerun_if_changed(flag: _ChangeFlag) -> None:
    if flag.is_set:
        st.rerun()
