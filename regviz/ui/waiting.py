"""Shows that the server is at work, when that takes long enough to notice."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

PATIENCE = 0.5  # seconds, as for Streamlit's spinner


@contextmanager
def shown() -> Iterator[Callable[[float], None]]:
    """A spinner, and a progress bar for work that reports its share. Both float over the page."""
    started = time.monotonic()
    with st.container(key="waiting"):
        bar = st.empty()

        def report(share: float) -> None:
            if time.monotonic() - started > PATIENCE:
                bar.progress(share)

        with st.spinner("Working…"):
            yield report
        bar.empty()
