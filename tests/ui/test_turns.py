"""Runs start a few at a time: the presenter's first, then votes, and otherwise in order."""

import asyncio
import json
import weakref
from types import SimpleNamespace

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession

from regviz.ui import host, turns
from tests.event_loop import run_coroutine


class Session:
    """Its run begins with any request, and lasts until the test ends it."""

    def __init__(self, name, leads=False):
        self.id, self._scriptrunner, self.connected = name, None, True
        self.session_state = {"visit": SimpleNamespace(seat=SimpleNamespace(leads=leads))}


class Server:
    def __init__(self):
        self.sessions, self.handled = weakref.WeakValueDictionary(), []

    def send(self, session, key):
        self.sessions[session.id], message = session, BackMsg()
        report = json.dumps([{"event": "report", "value": {"changes": {key: "1"}}}])
        message.rerun_script.widget_states.widgets.add(id=key, json_trigger_value=report)
        turns.handle_in_turn(session, message)

    def handle(self, session, message):
        session._scriptrunner = True
        self.handled.append(f"{session.id} {message.rerun_script.widget_states.widgets[0].id}")

    def is_active_session(self, name):
        return self.sessions[name].connected

    async def end_runs_until(self, count):
        async with asyncio.timeout(30):
            while len(self.handled) < count:
                for session in self.sessions.values():
                    session._scriptrunner = None
                await asyncio.sleep(0.001)


@pytest.fixture
def server(monkeypatch):
    made = Server()
    for name, value in {"TURNS": turns.Turns(), "MOST_AT_ONCE": 1, "SLOW": 60}.items():
        monkeypatch.setattr(turns, name, value)
    monkeypatch.setattr(turns, "STREAMLITS_OWN", made.handle)
    monkeypatch.setattr(Runtime, "instance", lambda: made)
    monkeypatch.setattr(turns.departures, "forget_expired", lambda: None)
    return made


def test_the_presenter_goes_first_then_votes_and_each_keeps_her_own_order(server):
    async def busy_moment():
        a, b, c, d, e = (*map(Session, "abcd"), Session("presenter", leads=True))
        for each in ((a, "lr"), (b, "sweep"), (c, "lr"), (d, "lr"), (d, "choice 1"), (e, "next")):
            server.send(*each)
        assert server.handled == ["a lr"]
        await server.end_runs_until(6)

    run_coroutine(busy_moment())
    assert server.handled == ["a lr", "presenter next", "d lr", "d choice 1", "b sweep", "c lr"]


def test_a_visitor_can_move_on_from_her_own_run_while_others_wait(server):
    async def busy_moment():
        a, b = map(Session, "ab")
        for each in ((a, "slow"), (b, "lr"), (a, "other")):
            server.send(*each)

    run_coroutine(busy_moment())
    assert server.handled == ["a slow", "a other"]


def test_the_request_of_a_visitor_who_has_left_is_not_run(server):
    async def busy_moment():
        sessions = [*map(Session, "abc")]
        for each in sessions:
            server.send(each, "lr")
        sessions[1].connected = False
        await server.end_runs_until(2)

    run_coroutine(busy_moment())
    assert server.handled == ["a lr", "c lr"]


def test_a_slow_run_keeps_nobody_waiting_for_long_and_no_session_is_kept(server, monkeypatch):
    monkeypatch.setattr(turns, "SLOW", 0.01)

    async def busy_moment():
        for name in "ab":
            server.send(Session(name), "slow")
        async with asyncio.timeout(30):
            while server.sessions:
                await asyncio.sleep(0.03)

    run_coroutine(busy_moment())
    assert server.handled == ["a slow", "b slow"]


def test_streamlit_still_passes_each_request_through_the_method_that_is_replaced():
    host.tune()
    assert AppSession.handle_backmsg is turns.handle_in_turn
    assert "handle_backmsg" in Runtime.handle_backmsg.__code__.co_names
