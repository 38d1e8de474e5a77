"""The memory that uploaded tables, their results and all large work share.

When it is full, results are dropped and work waits. Only then is a table or a fit refused.
"""

import ctypes
import gc
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from regviz.core import progress
from regviz.core.checks import InputError
from regviz.experiment import budget
from regviz.experiment.cache import Cache, parts_of

# Community Cloud may give 690 MB, and the app with a class of 300 takes up to 400.
TOTAL_BYTES = 280_000_000
TABLE_BYTES = 175_000_000  # of that total
SMALL_BYTES = 5_000_000  # work that takes less never waits
GLIBC = platform.libc_ver()[0] == "glibc"
RESULT_BYTES = 50_000_000  # of one visit
FULL = (
    "The server's memory is full, because it holds the tables of other visitors. Try again in a "
    "few minutes, or use a smaller file or fewer features."
)

_TABLES: WeakKeyDictionary["UploadQuota", int] = WeakKeyDictionary()
_LOCK = threading.Lock()
_AT_WORK: list[tuple["UploadQuota", int]] = []  # each thread's quota, and the bytes of its work
_WORK_ENDED = threading.Condition()


class UploadQuota:
    """One visit's part of that memory, which is freed when the visit ends."""

    def __init__(self) -> None:
        self.results = Cache(RESULT_BYTES)
        self._last_size = 0

    def hold(self, *tables: Any) -> None:
        """Make room for these in place of the last, or raise InputError."""
        size = sum(parts_of(tables).values())
        if size > _TABLES.get(self, 0) and size + _bytes_of_others(self) > TABLE_BYTES:
            release_memory()  # visits that have ended wait for a collection
            if size + _bytes_of_others(self) > TABLE_BYTES:
                raise InputError(FULL)
        with _LOCK:
            _TABLES[self] = size

    @contextmanager
    def working(self, size: int) -> Iterator[None]:
        """For a read or a fit that takes about so many bytes at its peak.

        It waits until that much is free, unless it is small. Results are dropped to make room.
        """
        if size < SMALL_BYTES:
            yield
            self._drop_results()
            return
        with _WORK_ENDED:
            while (others := _bytes_at_work(without=self)) and others + size > _bytes_for_work():
                _WORK_ENDED.wait(progress.pause())
                progress.checkpoint()
            _AT_WORK.append((self, size))
        try:
            # Work of the last one's size is likely to be the same fit, whose results are needed.
            if self._drop_results(own_too=size != self._last_size):
                release_memory()
            self._last_size, before = size, self.results.size
            yield
            if abs(self.results.size - before) > 5_000_000:
                release_memory()
        finally:
            with _WORK_ENDED:
                _AT_WORK.remove((self, size))
                _WORK_ENDED.notify_all()

    def _drop_results(self, own_too: bool = False) -> bool:
        """Drop results, the largest first, until all fits. Returns whether any was dropped."""
        with _LOCK:
            quotas = list(_TABLES)
        at_work = {quota for quota, _ in _AT_WORK} | {self}
        idle = sorted(set(quotas) - at_work, key=lambda quota: -quota.results.size)
        if own_too:
            idle.append(self)
        kept = sum(quota.results.size for quota in idle)
        over = kept + _bytes_at_work() - _bytes_for_work()
        for quota in idle:
            before = quota.results.size
            quota.results.shrink(before - over)
            over -= before - quota.results.size
        return sum(quota.results.size for quota in idle) < kept


def free_memory() -> int:
    """The bytes that one fit may take, once others have ended and their results are dropped."""
    return min(budget.MEMORY, _bytes_for_work())


def _bytes_for_work() -> int:
    with _LOCK:
        return TOTAL_BYTES - sum(_TABLES.values())


def _bytes_at_work(without: UploadQuota | None = None) -> int:
    """A visit's threads share one fit through its cache, so only the largest of them counts."""
    largest = dict(sorted(_AT_WORK, key=lambda entry: entry[1]))
    return sum(size for quota, size in largest.items() if quota is not without)


def _bytes_of_others(quota: UploadQuota) -> int:
    with _LOCK:
        return sum(size for other, size in _TABLES.items() if other is not quota)


def release_memory() -> None:
    """Return freed memory to the system, which glibc does only when asked."""
    gc.collect()
    if GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
