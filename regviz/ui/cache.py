"""A cache of pipeline stages that is bounded in bytes, since their sizes differ so widely."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from regviz.core.problem.data import Dataset

OVERHEAD = 20_000  # bytes: a generous guess at an entry's Python objects
Parts = dict[int, int]  # the size of each large object, by its id


class Cache:
    """`cache(function, *arguments)` is `function(*arguments)`, least recently used out first.

    Visitors who ask for the same thing at once wait for the first of them.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, Parts]] = OrderedDict()
        self._holders: Counter[int] = Counter()  # entries share arrays, which count once
        self._making: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def clear(self) -> None:
        """Forget everything."""
        self.shrink(0)

    def shrink(self, size: int, keep: int = 0) -> None:
        """Forget entries until no more than this size is left, or so few of them."""
        with self._lock:
            while self.size > size and len(self._entries) > keep:
                _, (_, dropped) = self._entries.popitem(last=False)
                self._holders.subtract(dropped.keys())
                freed = [at for at in dropped if not self._holders[at]]
                self.size -= OVERHEAD + sum(dropped[at] for at in freed)
                for at in freed:
                    del self._holders[at]

    def holds(self, function: Callable[..., Any], *arguments: Hashable) -> bool:
        """Whether the result is here."""
        return (function, arguments) in self._entries

    def __call__(self, function: Callable[..., Any], *arguments: Hashable) -> Any:
        key = (function, arguments)
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                return entry[0]
            turn = self._making.setdefault(key, threading.Lock())
        try:
            with turn:
                entry = self._entries.get(key)
                return entry[0] if entry else self._keep(key, function(*arguments))
        finally:
            self._making.pop(key, None)

    def _keep(self, key: tuple[Any, Any], result: Any) -> Any:
        parts = parts_of((result, key[1]))
        with self._lock:
            if key in self._entries:
                return self._entries[key][0]
            self._entries[key] = result, parts
            self.size += OVERHEAD + sum(size for at, size in parts.items() if not self._holders[at])
            self._holders.update(parts.keys())
        self.shrink(self.limit, keep=1)
        return result


def parts_of(value: Any) -> Parts:
    """The arrays and the bytes in it."""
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
