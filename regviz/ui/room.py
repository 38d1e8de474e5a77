"""The memory that all uploads share. Results make way first, and then a table is refused."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from regviz.core import progress
from regviz.core.checks import InputError
from regviz.ui import host
from regviz.ui.cache import Cache, parts_of

# Community Cloud may give 690 MB. The app takes about 260, and one large read or fit 150 more.
ROOM = 175_000_000
RESULTS = 50_000_000  # of one visit
FULL = (
    "The server's memory is full of other visitors' tables just now. Try again in a few minutes, "
    "or with a smaller file or fewer features."
)

_TABLES: WeakKeyDictionary["Share", int] = WeakKeyDictionary()
_LOCK = threading.Lock()
_AT_WORK: list["Share"] = []  # the share whose turn it is, once for each of its threads
_TURN_ENDED = threading.Condition()


class Share:
    """One visit's part of the room, which it gives up by ending."""

    def __init__(self) -> None:
        self.results = Cache(RESULTS)
        self.large = False

    def hold(self, *tables: Any) -> None:
        """Make room for these in place of the last, or raise InputError."""
        size = sum(parts_of(tables).values())
        if size > _TABLES.get(self, 0) and size + _others(self) > ROOM:
            host.give_back()  # visits that have ended wait for a collection
            if size + _others(self) > ROOM:
                raise InputError(FULL)
        with _LOCK:
            _TABLES[self] = size
        self.large = size > 2_000_000

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A large read or fit takes far more memory than it leaves, so visits take turns."""
        with _TURN_ENDED:
            while _AT_WORK and _AT_WORK[0] is not self:
                _TURN_ENDED.wait(progress.POLL)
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
            self._tidy()
            return
        with self.turn():
            before = self.results.size
            self._tidy(spare=self.results.limit - before)
            yield
            self._tidy()
            if self.results.size > before + 5_000_000 or self.results.size < before:
                host.give_back()

    def _tidy(self, spare: int = 0) -> None:
        with _LOCK:
            others = [share for share in _TABLES if share is not self]
            over = spare + sum(size + share.results.size for share, size in _TABLES.items()) - ROOM
        shares = sorted(others, key=lambda share: -share.results.size)
        for share in shares:
            before = share.results.size
            share.results.shrink(before - over)
            over -= before - share.results.size


def _others(share: Share) -> int:
    with _LOCK:
        return sum(size for other, size in _TABLES.items() if other is not share)
