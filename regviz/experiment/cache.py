"""A cache of pipeline stages that is bounded in bytes, since their sizes differ so widely."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, is_dataclass
from typing import Any, TypeVar, cast

import numpy as np

from regviz.core import progress
from regviz.core.problem.data import Dataset

OVERHEAD = 20_000  # bytes: a generous guess at an entry's Python objects
T = TypeVar("T")
Parts = dict[int, int]  # the size of each large object, by its id


@dataclass
class _Making:
    """A result that one visitor's thread is working out, and that others may be waiting for."""

    maker: progress.Listener
    ended: threading.Event = field(default_factory=threading.Event)
    waiting: set[int] = field(default_factory=set)  # the other threads
    fraction: float | None = None

    def hear(self, fraction: float | None) -> None:
        """Pass progress on. The work may be stopped only if no other thread waits for it."""
        if fraction is not None:
            self.fraction = fraction
        try:
            self.maker(fraction)
        except progress.StoppedError:
            if not self.waiting:
                raise

    def wait(self) -> None:
        """Until it is made or given up. The waiting can be stopped too."""
        self.waiting.add(threading.get_ident())
        try:
            while not self.ended.wait(progress.pause()):
                progress.report(self.fraction)
        finally:
            self.waiting.remove(threading.get_ident())


class Cache:
    """`cache(function, *arguments)` is `function(*arguments)`, least recently used out first.

    Visitors who ask for the same thing at once wait for the first of them.
    """

    def __init__(self, limit: int = 64_000_000) -> None:
        self.limit = limit
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, Parts]] = OrderedDict()
        self._holders: Counter[int] = Counter()  # entries share arrays, which count once
        self._room_for_large: dict[Hashable, int] = {}
        self._making: dict[Hashable, _Making] = {}
        self._lock = threading.Lock()

    def clear(self) -> None:
        """Forget everything."""
        self.shrink(0)

    def shrink(self, size: int, keep: int = 0) -> None:
        """Forget entries until no more than this size is left, or so few of them."""
        with self._lock:
            while self.size > size and len(self._entries) > keep:
                key, (_, dropped) = self._entries.popitem(last=False)
                self._room_for_large.pop(key, None)
                self._holders.subtract(dropped.keys())
                freed = [at for at in dropped if not self._holders[at]]
                self.size -= OVERHEAD + sum(dropped[at] for at in freed)
                for at in freed:
                    del self._holders[at]

    def holds(self, function: Callable[..., Any], *arguments: Hashable) -> bool:
        """Whether the result is here."""
        return (function, arguments) in self._entries

    def __call__(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = (function, arguments)
        while True:
            with self._lock:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                    return cast(T, entry[0])
                if (making := self._making.get(key)) is None:
                    making = self._making[key] = _Making(progress.listener())
                    break
            making.wait()
        try:
            with progress.listening(making.hear):
                return self._keep(key, function(*arguments))
        finally:
            del self._making[key]
            making.ended.set()

    def _keep(self, key: tuple[Any, Any], result: T) -> T:
        parts = parts_of((result, key[1]))
        with self._lock:
            self._entries[key] = result, parts
            self.size += OVERHEAD + sum(size for at, size in parts.items() if not self._holders[at])
            self._holders.update(parts.keys())
            # A fit that is larger than the limit gets room, or it would be made again on each run.
            if (needed := 5 * sum(parts.values()) // 4) > self.limit:
                self._room_for_large[key] = needed
            room = max(self._room_for_large.values(), default=self.limit)
        self.shrink(room, keep=1)
        return result


def parts_of(value: Any) -> Parts:
    """The size of each array and bytes object in a value."""
    found: Parts = {}
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, np.ndarray):
            owner = value.base if isinstance(value.base, np.ndarray) else value
            found[id(owner)] = owner.nbytes + _long_text(owner)
        elif isinstance(value, bytes):
            found[id(value)] = len(value)
        elif isinstance(value, tuple | list):
            waiting += [item for item in value if not isinstance(item, float)]
        elif isinstance(value, Dataset) or is_dataclass(value):
            waiting += vars(value).values()
    return found


def _long_text(array: np.ndarray) -> int:
    """NumPy keeps a string of over 15 bytes outside its array. A sample gives an estimate."""
    if array.dtype.kind != "T" or not array.size:
        return 0
    lengths = np.strings.str_len(array.ravel()[:: 1 + array.size // 200])
    return int(np.mean(lengths * (lengths > 15)) * array.size)
