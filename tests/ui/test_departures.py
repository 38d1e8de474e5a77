"""A visitor's table outlasts a short break in the connection, and no more."""

import weakref
from types import SimpleNamespace

from streamlit.runtime import Runtime
from streamlit.runtime.caching.ttl_cache import TTLCache
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from regviz.ui import departures
from regviz.visit import Visit, tables


def test_a_table_is_freed_once_its_visitor_can_no_longer_come_back(monkeypatch):
    storage, clock = MemorySessionStorage(), SimpleNamespace(now=0)
    assert isinstance(storage._cache, TTLCache)
    storage._cache = TTLCache(128, ttl=120, timer=lambda: clock.now)
    runtime = SimpleNamespace(_session_mgr=WebsocketSessionManager(storage, None, None, None))
    monkeypatch.setattr(Runtime, "instance", lambda: runtime)

    visit = Visit()
    tables.take_file(visit, "x,y\n1,2.1\n2,3.9\n3,6.2\n", "The text")
    session = SimpleNamespace(id="gone", session_state={"visit": visit})
    session.session_state["cycle"], quota = session, weakref.ref(visit.quota)
    storage.save(SessionInfo(None, session))
    del visit, session

    clock.now = 119
    departures.forget_expired()
    assert storage.get("gone").session.session_state["visit"].upload
    clock.now = 121
    departures.forget_expired()
    assert quota() is None
