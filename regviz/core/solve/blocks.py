"""A large softmax Hessian, kept from one Newton step to the next.

Class k's block with class l is −Σ pₖ pₗ x xᵀ. A fit takes many steps when a few far rows hold it
back, and meanwhile most terms of these sums hardly change, or are too small to count.
"""

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array, tiles
from regviz.core.models.family import LogSumExp
from regviz.core.problem.objective import Objective


def worth_keeping(objective: Objective) -> bool:
    """Whether the Hessian costs much more than finding the terms that have changed."""
    outputs, columns = objective.shape
    large = columns >= 10 and len(objective.X) * (outputs * columns) ** 2 > 4e7
    return large and outputs > 2 and isinstance(objective.family, LogSumExp)


class Blocks:
    """The sum for each pair of classes, and the pₖ pₗ with which each row stands in it."""

    def __init__(self, objective: Objective) -> None:
        outputs, columns = objective.shape
        self.objective, self.X = objective, np.ascontiguousarray(objective.X)
        self.pairs = np.triu_indices(outputs, 1)
        self.sums = np.zeros((len(self.pairs[0]), columns, columns))
        self.shares = np.zeros((len(self.sums), len(self.X)))
        self.least = 1e-20 / (1e-20 + self.X**2 @ objective.units[:columns] ** 2)

    def hessian(self, weights: Array, slack: float) -> Array:
        """The objective's own, to within a share `slack` of the curvature in every direction."""
        objective, (first, second) = self.objective, self.pairs
        outputs, columns = objective.shape
        p = objective.family.mean(objective.scores(weights))
        p[p < 1e-100] = 0  # their products would be subnormal, which is slow
        effort.spend(1.5 * self.shares.size + 5000 * len(self.sums) + weights.size**2)
        for pair, (a, b) in enumerate(zip(first, second, strict=True)):
            total, was, now = self.sums[pair], self.shares[pair], p[a] * p[b]
            counts = now > self.least
            rows = np.flatnonzero(np.abs(now - was) > slack * now + self.least)
            if anew := 2 * len(rows) > np.count_nonzero(counts):
                rows, total[:], was[:] = np.flatnonzero(counts), 0, 0
            effort.spend(len(rows) * columns * (0.4 + columns / (250 if anew else 125)))
            for tile in tiles(len(rows), columns):
                X = self.X.take(some := rows[tile], axis=0)
                if anew:  # a matrix times its own transpose takes half the work
                    X *= np.sqrt(now[some, None])
                    total += X.T @ X
                else:
                    total += (X.T * (now[some] - was[some])) @ X
            was[rows] = now[rows]
        blocks, own = np.zeros((outputs, columns, outputs, columns)), np.arange(outputs)
        blocks[first, :, second] = blocks[second, :, first] = self.sums / -len(self.X)
        blocks[own, :, own] = np.diag(objective.l2 * objective.penalized) - blocks.sum(axis=2)
        if (row := objective.reference) is not None:
            blocks = np.delete(np.delete(blocks, row, axis=0), row, axis=2)
        return blocks.reshape(len(blocks) * columns, -1)
