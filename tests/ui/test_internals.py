"""The private parts of Streamlit are as regviz expects, and the app works if they are not."""

import weakref
from types import SimpleNamespace
from typing import get_type_hints

from streamlit.runtime import Runtime
from streamlit.runtime.caching.ttl_cache import TTLCache
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from regviz.ui import internals
from regviz.visit import Visit, tables


def test_a_table_is_freed_once_its_visitor_can_no_longer_come_back(monkeypatch):
    storage, clock = MemorySessionStorage(), SimpleNamespace(now=0)
    assert isinstance(storage._cache, TTLCache)
    storage._cache = TTLCache(128, ttl=120, timer=lambda: clock.now)
    runtime = SimpleNamespace(_session_mgr=WebsocketSessionManager(storage, None, None, None))
    loop = SimpleNamespace(call_soon_threadsafe=lambda call, *args: call(*args))
    assert "eventloop" in get_type_hints(get_type_hints(Runtime._get_async_objs)["return"])
    runtime._get_async_objs = lambda: SimpleNamespace(eventloop=loop)
    monkeypatch.setattr(internals, "running_server", lambda: runtime)

    visit = Visit()
    tables.take_file(visit, "x,y\n1,2.1\n2,3.9\n3,6.2\n", "The text")
    session = SimpleNamespace(id="gone", session_state={"visit": visit})
    session.session_state["cycle"], quota = session, weakref.ref(visit.quota)
    storage.save(SessionInfo(None, session))
    del visit, session

    clock.now = 119
    internals.forget_expired_visits()
    assert storage.get("gone").session.session_state["visit"].upload
    clock.now = 121
    internals.forget_expired_visits()
    assert quota() is None


def upload_and_edit(open_app):
    app = open_app("data", source="upload")
    app.text_area[0].set_value("x,y\n1,2.1\n2,3.9\n3,6.2\n")
    next(each for each in app.button if each.label == "Read the cells").click().run()
    assert not app.exception
    assert app.session_state["visit"].upload
    app = open_app()
    next(each for each in app.button if each.label == "New labels").click().run()
    assert not app.exception
    return app.session_state["visit"].scenario


def test_the_app_works_and_warns_once_if_the_private_parts_change(open_app, monkeypatch, caplog):
    internals._warn_once.cache_clear()
    expected = upload_and_edit(open_app)
    assert "goes on without it" not in caplog.text
    monkeypatch.setattr(internals, "run_context", object)
    monkeypatch.setattr(internals, "running_server", object)
    assert upload_and_edit(open_app) == expected
    assert caplog.text.count("moved_in_history raised AttributeError") == 1
