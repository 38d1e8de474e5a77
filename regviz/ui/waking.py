"""Rerun another visitor's stage when a poll changes, so that nobody has to ask on a timer.

Streamlit has no public way to do that. tests/browser/test_polls.py fails if this one changes.
"""

import weakref
from contextlib import suppress
from functools import partial

from streamlit.errors import StreamlitAPIException
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession, AppSessionState
from streamlit.runtime.scriptrunner import get_script_run_ctx

from regviz.ui import session, turns
from regviz.visit.polls import Listener

GATHER = 0.2  # seconds for which changes are gathered into one run


class _Waker:
    """All but `wake` runs on the server's event loop."""

    def __init__(self, own: AppSession) -> None:
        self.session, self.loop, self.due = weakref.ref(own), own._event_loop, False

    def wake(self) -> None:
        """From any thread."""
        if not self.due:
            self.due = True
            self.loop.call_soon_threadsafe(self.loop.call_later, GATHER, self._queue)

    def _queue(self) -> None:
        if own := self.session():
            turns.TURNS.ask(own, partial(self._start, own), turns.rank_of(own))

    def _start(self, own: AppSession) -> None:
        if own._state is AppSessionState.SHUTDOWN_REQUESTED:
            return
        if own._scriptrunner:  # a request would cut its run short, or replace its page
            self.loop.call_later(GATHER, self._queue)
            return
        self.due = False
        with suppress(KeyError, StreamlitAPIException):  # its page has no stage
            if not own.session_state["stage_drawn"]:  # the browser is turning to another page
                return
            state = ClientState()
            state.CopyFrom(own._client_state)
            state.ClearField("widget_states")
            state.fragment_id = own._fragment_storage.resolve_target(session.STAGE_FRAGMENT)[0]
            own.request_rerun(state)


def attach(listener: Listener) -> None:
    """Let any thread rerun this session's stage soon, and ask whether its browser is connected."""
    context = get_script_run_ctx()
    if context is None or not Runtime.exists():
        return
    runtime = Runtime.instance()
    if found := runtime._session_mgr.get_session_info(context.session_id):
        listener.wake = _Waker(found.session).wake
        listener.is_connected = partial(runtime.is_active_session, context.session_id)
