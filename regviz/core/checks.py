"""The limits on input, and the checks that turn bad input into a clear message."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from regviz.core.arrays import Array

MAX_FEATURES = 1024  # after expansion: a 32 × 32 image
MAX_APP_FEATURES = 100  # the same in the app, which a class shares
MAX_LEVELS = 101  # of a category
MAX_HESSIAN = 2000  # weights. Beyond it, no Hessian is formed.
MAX_CLASSES = 10
MAX_DEGREE = 10
# Sums of squares of numbers up to this size still fit in a float.
MAX_MAGNITUDE = 1e100

T = TypeVar("T")


class InputError(ValueError):
    """Input that regviz cannot use. The message names the cause and what to do."""


def cause_of(error: Exception) -> str:
    """What to tell an author whose entry raised this error."""
    if isinstance(error, ValueError | OSError):
        return str(error)
    return f"regviz could not use it ({type(error).__name__}: {error})."


class Refusal(InputError):  # noqa: N818 - the input need not be wrong
    """The user must choose how to go on. `offers` holds a label for each way, and its settings."""

    def __init__(
        self,
        message: str,
        offers: Mapping[str, Mapping[str, Any]] | None = None,
        for_stored_links: str | None = None,
    ) -> None:
        super().__init__(message)
        self.offers = offers or {}
        # The label of the offer that a link takes if it was stored before this was a question.
        self.for_stored_links = for_stored_links
        self.question = message  # the message for someone who sees the offers as buttons
        self.finding = message  # the part of it that says what was found, and asks nothing

    @classmethod
    def with_arguments(
        cls,
        finding: str,
        question: str,
        offers: Mapping[str, Mapping[str, Any]],
        for_stored_links: str | None = None,
    ) -> "Refusal":
        """A question about a table. Its message ends with the offers, as `read_table` arguments."""

        def argument(key: str, value: Any) -> str:
            if key == "missing_in":
                lists = {name: [m for n, m in value if n == name and m] for name, _ in value}
                return f"missing={lists!r}"
            shown = list(value) if isinstance(value, tuple) else False if value == "" else value
            return f"{'features' if key == 'columns' else key}={shown!r}"

        ways = ", or ".join(
            f"{', '.join(argument(*item) for item in settings.items())} ({label})"
            for label, settings in offers.items()
        )
        refusal = cls(f"{finding} {question} In read_table, use {ways}.", offers, for_stored_links)
        refusal.question, refusal.finding = f"{finding} {question}", finding
        return refusal


def listing(names: Iterable[object], most: int = 12) -> str:
    """Join names as a sentence would: "a, b and c"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plural(count: int, noun: str) -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def look_up(registry: Mapping[str, T], key: object, what: str) -> T:
    """The registry's entry for `key`."""
    if not isinstance(key, str) or key not in registry:
        raise InputError(f"There is no {what} called {key!r}. The choices are {listing(registry)}.")
    return registry[key]


def number(value: object, name: str, low: float = 0, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    with suppress(OverflowError):  # an int can be too large for a float
        if isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high:
            return float(value)
    raise InputError(f"{name} must be a finite number{_span(low, high)}, not {value!r}.")


def whole(value: object, name: str, low: int = 0, high: float = math.inf) -> int:
    """A whole number from `low` to `high`."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number{_span(low, high)}, not {value!r}.")
    return int(value)


def numbers(values: ArrayLike, name: str) -> Array:
    """A new array of finite floats."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers")
        if np.asarray(values).dtype.kind in "Mm":
            raise TypeError("dates")
        array = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers, in rows of equal length.") from error
    largest = max(array.max(initial=0), -array.min(initial=0))
    if not math.isfinite(largest) or np.ma.is_masked(values):
        raise InputError(f"{name} has missing or infinite values. Remove the rows that have them.")
    if largest > MAX_MAGNITUDE:
        raise InputError(
            f"{name} has values beyond ±{MAX_MAGNITUDE:g}, which are too large to compute with. "
            f"Measure {name} in larger units."
        )
    return array


def _span(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low:,} to {high:,}"
    return f" of at least {low:,}" if low > -math.inf else ""
