"""How long work says how far it has got, and how it is stopped.

Work calls `report` or `checkpoint` every few milliseconds. Both call the current listener, which
stops the work by raising `StoppedError`. Outside `listening` they do nothing.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float | None], None]  # hears the fraction that is done, or None for no news

SHORTEST_PAUSE = 0.05  # seconds
MOST_LOOKS = 400  # in a second, by all the threads that wait

_LISTENER: ContextVar[Listener] = ContextVar("listener", default=lambda fraction: None)


class StoppedError(Exception):
    """Nobody is waiting for the work any more."""


def report(fraction: float | None) -> None:
    """This fraction of the work is done."""
    _LISTENER.get()(fraction)


def checkpoint() -> None:
    """The work may be stopped here."""
    _LISTENER.get()(None)


def pause() -> float:
    """The seconds between the checkpoints of work that waits for other work.

    Hundreds of threads that each looked often would starve the one that they wait for.
    """
    return max(SHORTEST_PAUSE, threading.active_count() / MOST_LOOKS)


def listener() -> Listener:
    """The current listener."""
    return _LISTENER.get()


@contextmanager
def listening(new: Listener) -> Iterator[None]:
    """Send the block's reports to this listener."""
    token = _LISTENER.set(new)
    try:
        yield
    finally:
        _LISTENER.reset(token)


def part(start: float, end: float) -> AbstractContextManager[None]:
    """A block whose own progress, from 0 to 1, is this stretch of the whole."""
    outer = listener()
    return listening(lambda done: outer(None if done is None else start + done * (end - start)))


def unmeasured() -> AbstractContextManager[None]:
    """A block that may be stopped, and whose own progress says nothing of the whole's."""
    outer = listener()
    return listening(lambda _: outer(None))


def in_turn(work: Callable[..., T], cases: Sequence[tuple[object, ...]]) -> list[T]:
    """`work(*case)` for each case, as equal parts of the whole."""
    results = []
    for place, case in enumerate(cases):
        with part(place / len(cases), (place + 1) / len(cases)):
            report(0.0)
            results.append(work(*case))
    return results
