"""Free the uploads of visitors who have left.

Streamlit keeps a disconnected session for two minutes, in case its browser comes back. But it
removes an expired one only at the next disconnection, and has no public way to do so sooner.
tests/ui/test_departures.py fails if this one changes.
"""

from typing import Any

from streamlit.runtime import Runtime

from regviz.visit.upload_quota import release_memory


def forget_expired() -> None:
    """Call it on the server's event loop, which owns the sessions."""
    manager: Any = Runtime.instance()._session_mgr
    with manager._storage_lock:
        states = [
            info.session.session_state for _, info in manager._session_storage._cache.expire()
        ]
    if any("visit" in state and state["visit"].upload for state in states):
        states.clear()
        release_memory()
