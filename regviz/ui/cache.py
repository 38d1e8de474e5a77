"""A cache of pipeline stages that is bounded in bytes, since their sizes differ so widely."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from regviz.core.problem.data import Dataset

OVERHEAD = 20_000  # bytes: a generous guess at an entry's Python objects


class Cache:
    """`cache(function, *arguments)` is `function(*arguments)`, least recently used out first."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, dict[int, int]]] = OrderedDict()
        self._holders: Counter[int] = Counter()  # entries share arrays, which count once
        self._lock = threading.Lock()

    def clear(self) -> None:
        """Forget everything."""
        with self._lock:
            self._entries.clear()
            self._holders.clear()
            self.size = 0

    def __call__(self, function: Callable[..., Any], *arguments: Hashable) -> Any:
        key = (function, arguments)
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        result, arrays = function(*arguments), dict[int, int]()
        _find_arrays((result, arguments), arrays)
        with self._lock:
            if key in self._entries:  # another visitor got there first
                return self._entries[key][0]
            self._entries[key] = result, arrays
            self.size += OVERHEAD + sum(
                size for at, size in arrays.items() if not self._holders[at]
            )
            self._holders.update(arrays.keys())
            while self.size > self.limit and len(self._entries) > 1:
                _, (_, dropped) = self._entries.popitem(last=False)
                self.size -= OVERHEAD
                for at, size in dropped.items():
                    self._holders[at] -= 1
                    if not self._holders[at]:
                        del self._holders[at]
                        self.size -= size
        return result


def _find_arrays(value: Any, found: dict[int, int]) -> None:
    if isinstance(value, np.ndarray):
        owner = value.base if isinstance(value.base, np.ndarray) else value
        found[id(owner)] = owner.nbytes
    elif isinstance(value, tuple | list):
        for item in value:
            if not isinstance(item, float):
                _find_arrays(item, found)
    elif isinstance(value, Dataset) or is_dataclass(value):
        _find_arrays(list(vars(value).values()), found)
