"""Separate random streams, so that changing one thing leaves the others as they were.

Links promise the same data in every release. `RandomState` is the generator whose
streams NumPy has frozen, and the numbers below must never change.
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from regviz.core import checks
from regviz.core.arrays import Indices

MAX_SEED = 2**32 - 1


class Stream(IntEnum):
    """What the random numbers are for."""

    FEATURES = 0
    NOISE = 1
    OUTLIERS = 2
    BATCHES = 3
    HOLDOUT = 4
    STARTS = 5
    PROBE = 7
    FOLDS = 8


class _Blank(ISeedSequence):
    """A generator that is about to be seeded needs no entropy, which is slow to gather."""

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return [0] * n_words


def stream(seed: int, purpose: Stream, index: int = 0) -> np.random.RandomState:
    """The `index`-th stream for this purpose."""
    bits = np.random.MT19937(_Blank())  # type: ignore[arg-type]  # any ISeedSequence will do
    source = np.random.RandomState(bits)
    source.seed([checks.whole(seed, "seed", 0, MAX_SEED), int(purpose), index])
    return source


def random_rows(n: int, count: int, seed: int = 0) -> Indices:
    """So many of n rows, in their order: the rows to hold out, to sample or to draw."""
    if count >= n:
        return np.arange(n)
    return np.sort(stream(seed, Stream.HOLDOUT).permutation(n)[:count])
