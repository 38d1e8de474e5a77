"""Array types, and the tiles into which large computations are divided."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core import progress

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# 256 kB of floats: a tile and its temporaries stay in the processor's cache.
TILE_CELLS = 32_768


def tiles(count: int, cells_each: int) -> Iterator[slice]:
    """Divide `count` items of `cells_each` floats into slices that fit the cache.

    The work may be stopped between any two.
    """
    size = max(1, TILE_CELLS // max(1, cells_each))
    for start in range(0, count, size):
        progress.checkpoint()
        yield slice(start, start + size)


def freeze(*arrays: NDArray[Any] | None) -> None:
    """Make arrays read-only, so that cached results can be shared."""
    for array in arrays:
        if array is not None:
            array.flags.writeable = False


def exp_in_place(z: Array) -> Array:
    """exp(z). A large array gets 0 below −650, since underflow is up to 100 times as slow."""
    if z.size < 1000 or not z.min() < -650:
        return np.exp(z, out=z)
    counts = z >= -650
    np.exp(np.maximum(z, -650, out=z), out=z)
    return np.multiply(z, counts, out=z)
