"""A progress bar for long work. "Working…" is in host.css, where it costs a run nothing."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

PATIENCE = 0.5  # seconds


@contextmanager
def progress() -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share that is done."""
    started, place = time.monotonic(), st.empty()

    def late() -> bool:
        return time.monotonic() - started > PATIENCE

    def report(share: float) -> None:
        if late():
            place.progress(share)

    try:
        yield report
    finally:
        if late():
            place.empty()
