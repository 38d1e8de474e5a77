"""Rerun another visitor's stage when a poll changes, so that nobody has to ask on a timer.

Streamlit has no public way to do that. tests/browser/test_polls.py fails if this one changes.
"""

import asyncio
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from streamlit.errors import StreamlitAPIException
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession, AppSessionState
from streamlit.runtime.scriptrunner import get_script_run_ctx

from regviz.ui import session

GATHER = 0.2  # seconds for which changes are gathered into one run
LOOK = 0.002  # seconds between looks at the runs that were started
MOST_AT_ONCE = 3  # runs. Hundreds of threads that contend would take twice the CPU.
SLOW = 0.1  # seconds, after which a run no longer holds up the others


class _Waker:
    """All but `wake` runs on the server's event loop."""

    waiting: ClassVar[deque["_Waker"]] = deque()
    running: ClassVar[list[tuple[AppSession, float]]] = []
    looking: ClassVar[bool] = False

    def __init__(self, own: AppSession) -> None:
        self.session, self.loop, self.due = weakref.ref(own), own._event_loop, False

    def wake(self) -> None:
        """From any thread."""
        if not self.due:
            self.due = True
            self.loop.call_soon_threadsafe(self.loop.call_later, GATHER, self._queue)

    def _queue(self) -> None:
        self.waiting.append(self)
        if not _Waker.looking:
            _Waker._start_some(self.loop)

    @classmethod
    def _start_some(cls, loop: asyncio.AbstractEventLoop) -> None:
        now = loop.time()
        cls.running[:] = [
            (each, t) for each, t in cls.running if each._scriptrunner and now < t + SLOW
        ]
        while cls.waiting and len(cls.running) < MOST_AT_ONCE:
            cls.waiting.popleft()._start()
        cls.looking = bool(cls.waiting or cls.running)
        if cls.looking:
            loop.call_later(LOOK, cls._start_some, loop)

    def _start(self) -> None:
        own = self.session()
        if own is None or own._state is AppSessionState.SHUTDOWN_REQUESTED:
            return
        if own._scriptrunner:  # a request would cut its run short, or replace its page
            self.loop.call_later(GATHER, self._queue)
            return
        self.due = False
        if not own.session_state["stage_drawn"]:  # the browser is turning to another page
            return
        with suppress(StreamlitAPIException):  # its page has no stage
            state = ClientState()
            state.CopyFrom(own._client_state)
            state.ClearField("widget_states")
            state.fragment_id = own._fragment_storage.resolve_target(session.STAGE_FRAGMENT)[0]
            own.request_rerun(state)
            self.running.append((own, self.loop.time()))


def waker() -> Callable[[], None] | None:
    """A function that any thread can call, to rerun this session's stage soon."""
    context = get_script_run_ctx()
    if context is None or not Runtime.exists():
        return None
    found = Runtime.instance()._session_mgr.get_session_info(context.session_id)
    return _Waker(found.session).wake if found else None
