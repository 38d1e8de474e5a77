"""Absolute values in the interior-point method: the Laplace and Huber losses, and the L1 penalty.

Each |e| has a slope s between −1 and 1. With e = above − below, both positive, the optimum has
above × (1 − s) = 0 and below × (1 + s) = 0. Where many points are equally good the method ends in
the middle of them, so only the terms that are zero at every optimum are zero there.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from regviz.core.arrays import Array, Mask, tiles
from regviz.core.solve import interior_point
from regviz.core.solve.interior_point import Changes, Terms
from regviz.core.solve.linear_systems import MAX_ROOT_CELLS, Hessian, triangle

MAX_STEPS = 100
MAX_STALLED = 8  # steps in a row that get no nearer, after which rounding has set the limit
NEARBY = 1e-4  # a term's distance from its kink, as a fraction of a usual term
SIDES = np.array([-1.0, 1.0])[:, None, None]  # how s enters 1 − s and 1 + s


class Kinks(Terms):
    """The terms |e|, where e = `at_zero` + x `rows`ᵀ. At the start every product is `product`.

    A term with a `width` is Huber's instead: e² / (2 width) up to that width, and then straight.
    """

    def __init__(
        self, rows: Array, at_zero: Array, product: float, width: Array | float = 0.0
    ) -> None:
        self.rows, self.at_zero, self.width = rows, at_zero, width
        product, e = max(product, 1e-140), at_zero - np.clip(at_zero, -width, width)
        smaller = product * (1 + product / (np.hypot(product, e) + np.abs(e))) / 2
        self.sizes = smaller + np.maximum(-SIDES * e, 0)  # above and below
        # s, 1 − s and 1 + s are each kept, so that any of them can be tiny.
        self.multipliers = product / self.sizes
        self.slopes = e / (product + np.hypot(product, e))

    def value(self, x: Array) -> float:
        """The sum of the terms."""
        sizes = np.abs(self.at_zero + x @ self.rows.T)
        within = np.minimum(sizes, self.width)
        return float((sizes - within + within**2 / (2 * self.width + 1e-300)).sum())

    def advance(self, sizes: Array, multipliers: Array) -> None:
        super().advance(sizes, multipliers)
        self.slopes = self.slopes + multipliers[1]

    def linearize(self, x: Array) -> Hessian:
        self.e = self.at_zero + x @ self.rows.T
        self.ratios = self.sizes / self.multipliers
        self.stiffness = 1 / (self.width + self.ratios[0] + self.ratios[1])
        (outputs, columns), roots = x.shape, np.sqrt(self.stiffness)
        blocks = np.zeros((outputs, columns, outputs, columns))
        for tile in tiles(len(self.rows), columns):
            for output, root in enumerate(roots):
                scaled = self.rows[tile].T * root[tile]
                blocks[output, :, output] += scaled @ scaled.T

        def rows() -> Array:
            return np.asarray(block_diag(*(triangle(self.rows * root[:, None]) for root in roots)))

        return Hessian(
            blocks.reshape(x.size, -1), rows if self.rows.size < MAX_ROOT_CELLS else None
        )

    def pull(self, products: Array | float) -> Array:
        self.aims = products / self.multipliers
        unexplained = self.e - self.width * self.slopes - self.aims[0] + self.aims[1]
        self.drift = self.stiffness * unexplained
        return np.asarray((self.slopes + self.drift) @ self.rows)

    def changes(self, move: Array) -> Changes:
        multipliers = SIDES * (self.drift + self.stiffness * (move @ self.rows.T))
        return self.aims - self.sizes - self.ratios * multipliers, multipliers


@dataclass(frozen=True, eq=False)
class Minimum:
    """Of a quadratic plus kinks."""

    x: Array
    slopes: Array  # of each term
    on_kink: Mask  # the terms that are zero, or within their width


def minimize(
    hessian: Hessian, gradient: Array, kinks: Kinks, enough: Callable[[Array], float], size: float
) -> Minimum:
    """Minimise ½ x·H x + g·x + the kinks, until it is within `enough(x)` of its lowest.

    `size` is that of the coordinates which x is added to.
    """

    def value(x: Array) -> float:
        return float(np.vdot(gradient + hessian.times(x) / 2, x)) + kinks.value(x)

    excesses = []
    for at in interior_point.iterates(hessian, gradient, [kinks], MAX_STEPS):
        excesses.append(at.excess)
        stalled = min(excesses[-MAX_STALLED:]) > min(excesses)
        if stalled or at.excess <= max(enough(at.x), 1e-130):
            break
    # The last step aims at products of zero, so it takes the terms that belong on a kink onto it.
    # It only halves one whose slope there is ±1. Far from the minimum, it can cross other kinks.
    x = at.x + at.move if value(at.x + at.move) <= value(at.x) + at.excess else at.x
    before, unsaturated = np.abs(kinks.e), np.abs(kinks.slopes) < 0.999
    largest = np.maximum(kinks.rows.max(axis=1), -kinks.rows.min(axis=1))
    usual = (size + np.abs(x[:, 1:]).max(initial=0)) * largest
    # Among equally good points, rounding decides that step. So it judges only the terms nearby.
    nearby = np.abs(before - kinks.width) < NEARBY * usual
    landed = np.abs(kinks.e + nearby * (at.move @ kinks.rows.T))
    rounding = 1e-10 * usual * unsaturated
    on_kink = landed <= np.maximum(0.6 * before + rounding, (1 + 1e-5) * kinks.width)

    # On a kink, a slope's change is a tiny number times a huge one, and so is inexact. There the
    # slopes are set to balance the other pulls.
    loose = (on_kink | unsaturated) & (kinks.width == 0)
    slopes = np.clip(kinks.slopes + at.changes[0][1][1] * ~loose, -1, 1)
    pulls = gradient + hessian.times(x) + slopes @ kinks.rows
    for own, some, left in zip(slopes, loose, pulls, strict=True):
        room = 1 - np.abs(own[some]) + 1e-9
        own[some] -= room * np.linalg.lstsq(kinks.rows[some].T * room, left, rcond=1e-13)[0]
    return Minimum(x, slopes, on_kink)
