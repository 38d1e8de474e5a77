"""The Hessian of the mean loss, as a sum for each pair of classes.

Each sum is of x xᵀ over the rows, times a factor: for softmax's classes k and l, pₖ pₗ. A model
with one output has one sum, whose factors are the rows' curvatures.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regviz.core.arrays import Array, Indices, Mask, tiles
from regviz.core.models.family import LogSumExp
from regviz.core.problem.objective import Objective
from regviz.core.solve.linear_systems import MAX_ROOT_CELLS, Hessian, triangle

SLACK = 0.3  # how far kept sums may be out, until a fit is near its end
NEGLIGIBLE = 1e-14  # a row's part of the Hessian, as a fraction of a usual row's


def pairs(loss: Objective) -> tuple[Indices, Indices]:
    """The first class of each pair, and the second."""
    first, second = np.triu_indices(max(loss.shape[0], 2), 1)
    return first, second


class Factors(NamedTuple):
    """They are made for one pair at a time, since all at once could take much memory."""

    of_pair: Callable[[int, int], Array]
    usual: float  # about their mean

    @classmethod
    def at(cls, loss: Objective, scores: Array) -> "Factors":
        """Those of the loss at these scores."""
        if len(scores) == 1:
            curvatures = loss.family.curvature(scores, loss.targets)[0, 0]
            return cls(lambda *_: curvatures, float(curvatures.mean()))
        p = loss.family.mean(scores)
        p[p < 1e-140] = 0  # their products would be subnormal, which is slow
        return cls(lambda k, other: p[k] * p[other], float(np.mean(1 - p.max(axis=0))) / len(p))


def with_rows(loss: Objective, matrix: Array, factors: Callable[[], Factors]) -> Hessian:
    """The Hessian that is this matrix, able to give its rows if the problem is small."""

    def rows() -> Array:
        parts, of_pair = [], factors().of_pair
        for k, other in zip(*pairs(loss), strict=True):
            each = of_pair(k, other)
            some = np.flatnonzero(each > 1e-40 * each.max())
            R = triangle(loss.X[some] * np.sqrt(each[some, None] / len(loss.X)))
            part = np.zeros((len(R), *loss.shape))
            part[:, k] = R
            if loss.shape[0] > 1:
                part[:, other] = -R
            parts.append(part.reshape(len(R), loss.free.size)[:, loss.free])
        return np.vstack(parts)

    return Hessian(matrix, rows if len(loss.X) * loss.free.size < MAX_ROOT_CELLS else None)


def worth_keeping(loss: Objective) -> bool:
    """Whether the Hessian costs much more than finding the factors that have changed."""
    outputs, columns = loss.shape
    size, known = outputs * columns, outputs == 1 or isinstance(loss.family, LogSumExp)
    return known and columns >= 3 * outputs and size > 40 and len(loss.X) * size**2 > 1e7


class KeptSums:
    """The sums, kept from one step to the next, since most factors hardly change or count."""

    def __init__(self, loss: Objective) -> None:
        count, columns = len(pairs(loss)[0]), loss.shape[1]
        self.loss, self.X = loss, np.asfortranarray(loss.X)  # no copy of a basis's columns
        self.sums = np.zeros((count, columns, columns))
        self.factors = np.zeros((count, len(self.X)))  # with which each row stands in them
        self.squared_lengths = 1e-20 + np.einsum("ij,ij->i", self.X, self.X)

    def hessian(self, factors: Factors, slack: float) -> Hessian:
        """For these factors, to within a fraction `slack` of the curvature in every direction."""
        loss, (first, second) = self.loss, pairs(self.loss)
        least = NEGLIGIBLE * factors.usual / self.squared_lengths
        for pair, now in enumerate(map(factors.of_pair, first, second)):
            changed = np.abs(now - self.factors[pair]) > slack * now + least
            self._update(pair, now, np.flatnonzero(changed), now > least)
        (outputs, columns), means = loss.shape, self.sums / len(self.X)
        if outputs == 1:
            return with_rows(loss, means[0], lambda: factors)
        blocks, own = np.zeros((outputs, columns, outputs, columns)), np.arange(outputs)
        blocks[first, :, second] = blocks[second, :, first] = -means
        blocks[own, :, own] = -blocks.sum(axis=2)
        if (row := loss.reference) is not None:
            blocks = np.delete(np.delete(blocks, row, axis=0), row, axis=2)
        return with_rows(loss, blocks.reshape(len(blocks) * columns, -1), lambda: factors)

    def _update(self, pair: int, now: Array, rows: Indices, counts: Mask) -> None:
        """Correct a sum by the rows that have changed. If most have, add it up anew."""
        total, was = self.sums[pair], self.factors[pair]
        if anew := 2 * len(rows) > np.count_nonzero(counts):
            rows, total[:], was[:] = np.flatnonzero(counts), 0, 0
        for tile in tiles(len(rows), len(total)):
            X = self.X.T.take(some := rows[tile], axis=1).T
            if anew:  # a matrix times its own transpose takes half the work
                X = np.einsum("ij,i->ij", X, np.sqrt(now[some]))
                total += X.T @ X
            else:
                total += (X.T * (now[some] - was[some])) @ X
        was[rows] = now[rows]
