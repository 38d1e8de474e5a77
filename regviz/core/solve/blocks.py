"""A classifier's large Hessian, kept from one Newton step to the next.

Each of its blocks sums x xᵀ over the rows, times a share: the row's curvature, or for softmax's
classes k and l, −pₖ pₗ. A fit takes many steps when a few far rows hold it back, and meanwhile most
shares hardly change, or are too small to count.
"""

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array, tiles
from regviz.core.models.family import Binary, LogSumExp
from regviz.core.problem.objective import Objective


def worth_keeping(objective: Objective) -> bool:
    """Whether the Hessian costs much more than finding the shares that have changed."""
    (outputs, columns), family = objective.shape, objective.family
    size, known = outputs * columns, isinstance(family, Binary if outputs == 1 else LogSumExp)
    return known and columns >= 3 * outputs and size > 40 and len(objective.X) * size**2 > 1e7


class Blocks:
    """The sum for each pair of classes, and the share with which each row stands in it."""

    def __init__(self, objective: Objective) -> None:
        outputs, columns = objective.shape
        self.objective, self.X = objective, np.ascontiguousarray(objective.X)
        self.pairs = np.triu_indices(max(outputs, 2), 1)
        self.sums = np.zeros((len(self.pairs[0]), columns, columns))
        self.shares = np.zeros((len(self.sums), len(self.X)))
        sizes = np.einsum("ij,ij,j->i", self.X, self.X, objective.units[:columns] ** 2)
        self.least = 1e-20 / (1e-20 + sizes)

    def hessian(self, weights: Array, slack: float) -> Array:
        """The objective's own, to within a share `slack` of the curvature in every direction."""
        objective, (first, second) = self.objective, self.pairs
        (outputs, columns), scores = objective.shape, objective.scores(weights)
        ridge = np.diag(objective.l2 * objective.penalized)
        effort.spend(1.5 * self.shares.size + 5000 * len(self.sums) + weights.size**2)
        if outputs == 1:
            self._update(0, objective.family.curvature(scores, objective.targets)[0, 0], slack)
            return np.asarray(self.sums[0] / len(self.X) + ridge)
        p = objective.family.mean(scores)
        p[p < 1e-100] = 0  # their products would be subnormal, which is slow
        for pair, (a, b) in enumerate(zip(first, second, strict=True)):
            self._update(pair, p[a] * p[b], slack)
        blocks, own = np.zeros((outputs, columns, outputs, columns)), np.arange(outputs)
        blocks[first, :, second] = blocks[second, :, first] = self.sums / -len(self.X)
        blocks[own, :, own] = ridge - blocks.sum(axis=2)
        if (row := objective.reference) is not None:
            blocks = np.delete(np.delete(blocks, row, axis=0), row, axis=2)
        return blocks.reshape(len(blocks) * columns, -1)

    def _update(self, pair: int, now: Array, slack: float) -> None:
        """Correct a sum by the rows that have changed. If most have, add it up anew."""
        total, was, counts = self.sums[pair], self.shares[pair], now > self.least
        rows = np.flatnonzero(np.abs(now - was) > slack * now + self.least)
        if anew := 2 * len(rows) > np.count_nonzero(counts):
            rows, total[:], was[:] = np.flatnonzero(counts), 0, 0
        effort.spend(len(rows) * len(total) * (0.4 + len(total) / (250 if anew else 125)))
        for tile in tiles(len(rows), len(total)):
            X = self.X.take(some := rows[tile], axis=0)
            if anew:  # a matrix times its own transpose takes half the work
                X *= np.sqrt(now[some, None])
                total += X.T @ X
            else:
                total += (X.T * (now[some] - was[some])) @ X
        was[rows] = now[rows]
