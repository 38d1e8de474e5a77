"""The logistic or softmax loss on a grid of weights, with no exp or log for each cell and row.

A row's loss is log Σₖ exp(dₖ), where dₖ is class k's score less that of the row's own class. On a
grid, dₖ = aₖ + bₖ with one term for each axis. So the sum is a product of two small tables of
exponentials, and the logs of many rows add up to the log of one product.
`Family.loss` is the plain formula, and tests this.
"""

import math
from collections.abc import Callable

import numpy as np

from regviz.core.arrays import Array, tiles

LARGEST = 700  # exp of this fits a float
CELLS = 100_000  # the factors of one round of products, so that memory stays small
# Below this, adding the own class's 1 rounds too much of the loss away.
SMALLEST = 1e-4


def mean_losses(weights: Array, leads: Callable[[Array, slice], Array], n: int) -> Array:
    """`(I, J, outputs, d + 1)` weights → `(I, J)` losses, with NaN where this way does not serve.

    `leads(weights, rows)` gives d, as `(..., classes, rows)`.
    """
    down, across = weights[:, 0], weights[0] - weights[0, 0]
    total = np.zeros(weights.shape[:2])
    rounding = 8 * np.finfo(float).eps * np.abs(weights).max(axis=(0, 1))
    if not (np.abs(weights - down[:, None] - across) <= rounding).all():
        return total + np.nan
    for rows in tiles(n, 2 * sum(total.shape) * weights.shape[2]):
        a, b = leads(down, rows), leads(across, rows)
        reach = np.abs(a).max() + np.abs(b).max() + math.log(a.shape[1])
        if not reach < LARGEST:
            return total + np.nan
        left = np.exp(a.transpose(2, 0, 1), order="C")
        right = np.exp(b.transpose(2, 1, 0), order="C")
        size = max(1, min(CELLS // total.size, int(LARGEST // reach)))
        for first in range(0, len(left), size):
            group = slice(first, first + size)
            total += np.log((left[group] @ right[group]).prod(axis=0))
    return np.where(total > SMALLEST * n, total / n, np.nan)
