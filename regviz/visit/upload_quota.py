"""The memory that all uploads share. When it is full, results are dropped, then tables refused."""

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
from regviz.experiment.cache import Cache, parts_of

# Community Cloud may give 690 MB. The app takes about 260, and one large read or fit 150 more.
TOTAL_BYTES = 175_000_000
GLIBC = platform.libc_ver()[0] == "glibc"
RESULT_BYTES = 50_000_000  # of one visit
FULL = (
    "The server's memory is full, because it holds the tables of other visitors. Try again in a "
    "few minutes, or use a smaller file or fewer features."
)

_TABLES: WeakKeyDictionary["UploadQuota", int] = WeakKeyDictionary()
_LOCK = threading.Lock()
_AT_WORK: list["UploadQuota"] = []  # the quota whose turn it is, once for each of its threads
_TURN_ENDED = threading.Condition()


class UploadQuota:
    """One visit's part of that memory, which is freed when the visit ends."""

    def __init__(self) -> None:
        self.results = Cache(RESULT_BYTES)
        self.large = False

    def hold(self, *tables: Any) -> None:
        """Make room for these in place of the last, or raise InputError."""
        size = sum(parts_of(tables).values())
        if size > _TABLES.get(self, 0) and size + _bytes_of_others(self) > TOTAL_BYTES:
            release_memory()  # visits that have ended wait for a collection
            if size + _bytes_of_others(self) > TOTAL_BYTES:
                raise InputError(FULL)
        with _LOCK:
            _TABLES[self] = size
        self.large = size > 2_000_000

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A large read or fit takes far more memory than it leaves, so visits take turns."""
        with _TURN_ENDED:
            while _AT_WORK and _AT_WORK[0] is not self:
                _TURN_ENDED.wait(progress.pause())
                progress.checkpoint()
            _AT_WORK.append(self)
        try:
            yield
        finally:
            with _TURN_ENDED:
                _AT_WORK.pop()
                _TURN_ENDED.notify_all()

    @contextmanager
    def working(self) -> Iterator[None]:
        """For work on this visit's table. Other visits' results are dropped until all fits."""
        if not self.large:
            yield
            self._drop_results()
            return
        with self.turn():
            before = self.results.size
            self._drop_results(spare=self.results.limit - before)
            yield
            self._drop_results()
            if self.results.size > before + 5_000_000 or self.results.size < before:
                release_memory()

    def _drop_results(self, spare: int = 0) -> None:
        with _LOCK:
            others = [quota for quota in _TABLES if quota is not self]
            over = (
                spare
                + sum(size + quota.results.size for quota, size in _TABLES.items())
                - TOTAL_BYTES
            )
        quotas = sorted(others, key=lambda quota: -quota.results.size)
        for quota in quotas:
            before = quota.results.size
            quota.results.shrink(before - over)
            over -= before - quota.results.size


def _bytes_of_others(quota: UploadQuota) -> int:
    with _LOCK:
        return sum(size for other, size in _TABLES.items() if other is not quota)


def release_memory() -> None:
    """Return freed memory to the system, which glibc does only when asked."""
    gc.collect()
    if GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
