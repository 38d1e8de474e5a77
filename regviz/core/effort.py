"""Count the operations that a computation takes, and stop it at a limit.

How many steps a solver needs cannot be told beforehand. The unit is one score put through a loss:
about ten nanoseconds. Unlike seconds, the count is the same on every machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass


class ExhaustedError(Exception):
    """The allowance is spent."""


@dataclass
class Allowance:
    """What a block may still spend."""

    left: float


_CURRENT: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def spend(work: float) -> None:
    """Call this before doing so much work. Outside `at_most` it does nothing."""
    if (allowance := _CURRENT.get()) is not None:
        allowance.left -= work
        if allowance.left < 0:
            raise ExhaustedError


def expect(work: float) -> None:
    """Stop now, and waste nothing, if so much work would be too much."""
    if (allowance := _CURRENT.get()) is not None and allowance.left < work:
        raise ExhaustedError


@contextmanager
def at_most(work: float) -> Iterator[None]:
    """Leave the block, quietly, once it has spent so much. An outer block then pays for it."""
    token = _CURRENT.set(allowance := Allowance(work))
    try:
        with suppress(ExhaustedError):
            yield
    finally:
        _CURRENT.reset(token)
    spend(work - max(allowance.left, 0))
