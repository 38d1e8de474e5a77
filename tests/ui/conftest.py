import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from regviz.ui.sidebar import FOLDED

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def open_app(monkeypatch):
    """Run the app without a browser, on a page and with a link's settings."""
    # Streamlit leaves app.py as the main module, which any process that is spawned would then run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

    def start(page="descend", **query):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        app.query_params.update({key: str(value) for key, value in query.items()})
        for title in FOLDED.values():
            app.session_state[f"open_{title}"] = True
        if page != "descend":
            app.switch_page(f"regviz/ui/pages/{page}.py")
        app.run()
        assert not app.exception
        return app

    return start
