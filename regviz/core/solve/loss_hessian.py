"""The Hessian of the mean loss, as a sum for each pair of classes.

Each sum is of x xᵀ over the rows, times a factor: for softmax's classes k and l, pₖ pₗ. A model
with one output has one sum, whose factors are the rows' curvatures.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective
from regviz.core.solve.linear_systems import MAX_ROOT_CELLS, Hessian, triangle

NEGLIGIBLE = 1e-24  # a row's factor, as a fraction of the largest
LARGE_WORK = 1e7  # rows × weights², from which it saves time to leave such rows out


def loss_hessian(loss: Objective, weights: Array, scores: Array) -> Hessian:
    """Over the weights that can move. For a small problem, it can also give its square root."""
    (outputs, columns), n = loss.shape, len(loss.X)
    if columns < max(3 * outputs, 40 / outputs) or n * weights.size**2 < LARGE_WORK:
        matrix = loss.hessian(weights)
    elif outputs == 1:
        ((_, _, rows),) = _weighted_rows(loss, scores)
        matrix = rows.T @ rows
    else:
        blocks, own = np.zeros((outputs, columns, outputs, columns)), np.arange(outputs)
        for k, other, rows in _weighted_rows(loss, scores):
            blocks[k, :, other] = blocks[other, :, k] = -(rows.T @ rows)
        blocks[own, :, own] = -blocks.sum(axis=2)
        matrix = blocks.reshape(weights.size, -1)[loss.free][:, loss.free]

    def make_root() -> Array:
        parts = []
        for k, other, rows in _weighted_rows(loss, scores):
            signs = np.eye(outputs)[k] - (np.arange(outputs) == other)
            parts.append(np.kron(signs, triangle(rows))[:, loss.free])
        return np.vstack(parts)

    return Hessian(matrix, make_root if n * weights.size < MAX_ROOT_CELLS else None)


def _weighted_rows(loss: Objective, scores: Array) -> Iterator[tuple[int, int, Array]]:
    """Each pair of classes, and rows R whose Rᵀ R is its sum."""
    if len(scores) == 1:
        pairs = iter([(0, 1, loss.family.curvature(scores, loss.targets)[0, 0])])
    else:
        p = loss.family.mean(scores)
        p[p < 1e-140] = 0  # their products would be subnormal, which is slow
        pairs = ((k, other, p[k] * p[other]) for k, other in combinations(range(len(p)), 2))
    for k, other, factors in pairs:
        progress.checkpoint()
        kept = np.flatnonzero(factors > NEGLIGIBLE * factors.max())
        rows = loss.X.T.take(kept, axis=1)
        rows *= np.sqrt(factors[kept] / len(loss.X))
        yield k, other, rows.T
