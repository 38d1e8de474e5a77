"""Visitors' runs take turns, so that a busy server still answers the presenter and counts votes.

Streamlit starts a thread for each request at once. Hundreds that contend take up to twice the CPU,
and all end late together. It has no public way to hold a request back, so tests/ui/test_turns.py
fails if this one changes. Everything here runs on its event loop.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession

from regviz.ui import departures

MOST_AT_ONCE = 2  # runs
SLOW = 0.1  # seconds, after which a run no longer holds up the others
LOOK = 0.002  # seconds between looks at the runs, while any wait
STREAMLITS_OWN = AppSession.handle_backmsg


class Rank(IntEnum):
    """The lowest goes first."""

    PRESENTER = 0  # of a poll. The whole room waits for that screen.
    VOTE = 1
    OTHER = 2


@dataclass
class _Turn:
    rank: Rank
    requests: list[Callable[[], None]] = field(default_factory=list)


class Turns:
    """The sessions that wait, in the order in which they came, and those that were let through."""

    def __init__(self) -> None:
        self._waiting: dict[AppSession, _Turn] = {}
        self._started: dict[AppSession, float] = {}
        self._next_look: asyncio.TimerHandle | None = None

    def ask(self, session: AppSession, request: Callable[[], None], rank: Rank) -> None:
        """Call `request` in the session's turn, after its earlier ones.

        A session that is running has its turn already, and the request may end that run.
        """
        if session._scriptrunner and session not in self._waiting:
            request()
            return
        turn = self._waiting.setdefault(session, _Turn(rank))
        turn.rank = min(turn.rank, rank)
        turn.requests.append(request)
        self._start_some()

    def _start_some(self) -> None:
        loop = asyncio.get_running_loop()
        now = loop.time()
        self._started = {
            each: at for each, at in self._started.items() if each._scriptrunner and now < at + SLOW
        }
        while self._waiting and len(self._started) < MOST_AT_ONCE:
            session = min(self._waiting, key=lambda each: self._waiting[each].rank)
            self._started[session] = now
            for request in self._waiting.pop(session).requests:
                request()
        if self._next_look:
            self._next_look.cancel()
        # The last look forgets the sessions, which may hold large tables.
        pause = LOOK if self._waiting else SLOW
        self._next_look = loop.call_later(pause, self._start_some) if self._started else None


TURNS = Turns()


def rank_of(session: AppSession, message: BackMsg | None = None) -> Rank:
    """Of a request from this session's browser or, with no message, of one from a poll."""
    try:
        seat = session.session_state["visit"].seat
    except KeyError:  # before its first run
        return Rank.OTHER
    if seat and seat.leads:
        return Rank.PRESENTER
    return Rank.VOTE if seat and message and holds_vote(message) else Rank.OTHER


def holds_vote(message: BackMsg) -> bool:
    """Whether this request has a report from the stage, with a choice among its changes."""
    widgets = message.rerun_script.widget_states.widgets
    return any('"choice' in each.json_trigger_value for each in widgets)


def handle_in_turn(session: AppSession, message: BackMsg) -> None:
    """In place of `AppSession.handle_backmsg`."""

    def request() -> None:
        if Runtime.instance().is_active_session(session.id):  # or else the visitor has left
            STREAMLITS_OWN(session, message)

    if message.HasField("rerun_script"):
        departures.forget_expired()
        TURNS.ask(session, request, rank_of(session, message))
    else:
        STREAMLITS_OWN(session, message)
