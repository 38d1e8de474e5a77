"""Work that a visitor waits for: it shows its progress, and ends when nobody waits any more.

The work has a thread of its own, so the script stays free to hear that the visitor has moved on.
"Working…" is in host.css, where it costs a run nothing.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

import streamlit as st

from regviz.core import progress
from regviz.ui import internals

T = TypeVar("T")
BAR_AFTER = 0.7  # seconds
GRACE = 0.2  # seconds for which abandoned work goes on, since the next run often wants the same


class Job(Generic[T]):
    """Work that has been started in another thread."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.outcome, self.fraction, self._deadline = Future[T](), 0.0, math.inf
        threading.Thread(target=self._run, args=(work,), name="regviz work", daemon=True).start()

    def abandon(self) -> None:
        """Stop it soon, apart from any result in the cache that someone else is waiting for."""
        self._deadline = time.monotonic() + GRACE

    def _run(self, work: Callable[[], T]) -> None:
        try:
            with progress.listening(self._hear):
                self.outcome.set_result(work())
        except Exception as error:  # noqa: BLE001 - it is raised again for whoever waits
            self.outcome.set_exception(error)

    def _hear(self, fraction: float | None) -> None:
        if fraction is not None:
            self.fraction = fraction
        if time.monotonic() > self._deadline:
            raise progress.StoppedError


def result_of(work: Callable[[], T]) -> T:
    """`work()`, which must not call Streamlit."""
    place, started, job, shown = st.empty(), time.monotonic(), Job(work), None
    try:
        while not wait([job.outcome], progress.pause()).done:
            internals.end_run_if_outdated()
            if time.monotonic() - started > BAR_AFTER and shown != int(100 * job.fraction):
                place.progress(shown := int(100 * job.fraction))
    finally:
        job.abandon()
    if shown is not None:
        place.empty()
    return job.outcome.result()
