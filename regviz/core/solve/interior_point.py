"""Minimise a quadratic plus absolute values, by Mehrotra's primal-dual interior-point method.

The absolute values, or *kinks*, are those of the Laplace and Huber losses and of the L1 penalty.
Each |e| has a slope s between −1 and 1. With e = above − below, both positive, the optimum has
above × (1 − s) = 0 and below × (1 + s) = 0. The method takes Newton steps that keep these four
factors positive while the products shrink together. Where many points are equally good it ends in
the middle of them, so only the terms that are zero at every optimum are zero there.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from regviz.core import progress
from regviz.core.arrays import Array, Mask, tiles
from regviz.core.solve.linear_systems import MAX_ROOT_CELLS, Hessian, Operator, triangle

MAX_STEPS = 100
MAX_STALLED = 8  # steps in a row that get no nearer, after which rounding has set the limit
NEARBY = 1e-4  # a term's distance from its kink, as a fraction of a usual term
SIDES = np.array([-1.0, 1.0])[:, None, None]  # how s enters 1 − s and 1 + s


class Step(NamedTuple):
    """The changes that one Newton step makes."""

    x: Array
    sizes: Array
    multipliers: Array


class Kinks:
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
        # s and the multipliers, 1 − s and 1 + s, are each kept, so that any of them can be tiny.
        self.multipliers = product / self.sizes
        self.slopes = e / (product + np.hypot(product, e))

    def value(self, x: Array) -> float:
        """The sum of the terms."""
        sizes = np.abs(self.at_zero + x @ self.rows.T)
        within = np.minimum(sizes, self.width)
        return float((sizes - within + within**2 / (2 * self.width + 1e-300)).sum())

    def linearize(self, x: Array) -> Hessian:
        """Prepare the steps from x. Returns the curvature that the terms add to them."""
        self.e = self.at_zero + x @ self.rows.T
        self.ratios = self.sizes / self.multipliers
        self.curvatures = 1 / (self.width + self.ratios[0] + self.ratios[1])
        (outputs, columns), roots = x.shape, np.sqrt(self.curvatures)
        blocks = np.zeros((outputs, columns, outputs, columns))
        for tile in tiles(len(self.rows), columns):
            for output, root in enumerate(roots):
                scaled = self.rows[tile].T * root[tile]
                blocks[output, :, output] += scaled @ scaled.T

        def make_root() -> Array:
            return np.asarray(block_diag(*(triangle(self.rows * root[:, None]) for root in roots)))

        small = self.rows.size < MAX_ROOT_CELLS
        return Hessian(blocks.reshape(x.size, -1), make_root if small else None)

    def newton_step(self, solve: Operator, gradient: Array, products: Array | float) -> Step:
        """The step that aims at these products, where the quadratic has this gradient."""
        aims = products / self.multipliers
        drift = self.curvatures * (self.e - self.width * self.slopes - aims[0] + aims[1])
        move = -solve(gradient + (self.slopes + drift) @ self.rows)
        multipliers = SIDES * (drift + self.curvatures * (move @ self.rows.T))
        return Step(move, aims - self.sizes - self.ratios * multipliers, multipliers)

    def longest_length(self, step: Step, fraction: float = 1.0) -> float:
        """The part of a step, at most all, that takes some factor this far toward 0."""
        falls = -(step.sizes / self.sizes).min(), -(step.multipliers / self.multipliers).min()
        return float(fraction / max(fraction, *falls))

    def advance(self, step: Step, length: float) -> None:
        """Take this part of a step."""
        self.sizes += length * step.sizes
        self.multipliers += length * step.multipliers
        self.slopes += length * step.multipliers[1]


class Minimum(NamedTuple):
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

    x, excesses = np.zeros(gradient.shape), []
    # Each step shrinks the errors of the other conditions by its length. `unmet` is what is left.
    gap = unmet = first_gap = float(np.vdot(kinks.sizes, kinks.multipliers))
    for turn in range(MAX_STEPS + 1):
        progress.report(1 - 0.95**turn)
        solve = (kinks.linearize(x) + hessian).inverse()
        gradient_here = gradient + hessian.times(x)
        predictor = kinks.newton_step(solve, gradient_here, 0.0)
        excess = max(gap, unmet)  # about how far the objective is above its lowest
        if unmet < 0.001 * first_gap:  # until then, the gap may have to rise
            excesses.append(excess)
        stalled = len(excesses) > MAX_STALLED and excess >= excesses[-MAX_STALLED]
        spoiled = not 0 < gap < 1e9 * first_gap
        if excess <= max(enough(x), 1e-130) or stalled or spoiled or turn == MAX_STEPS:
            break

        # The better the predictor would do, the smaller the products that the corrector aims at.
        length = kinks.longest_length(predictor)
        sizes = kinks.sizes + length * predictor.sizes
        predicted_gap = float(np.vdot(sizes, kinks.multipliers + length * predictor.multipliers))
        centering = min(1.0, max(predicted_gap / gap, 0.05)) ** 3
        # Mehrotra's second-order term is scaled by that length. At full size, the steps can cycle.
        aims = centering * gap / sizes.size - length * predictor.sizes * predictor.multipliers
        corrector = kinks.newton_step(solve, gradient_here, aims)
        length = kinks.longest_length(corrector, 1 - min(0.01, centering))
        kinks.advance(corrector, length)
        x, unmet = x + length * corrector.x, (1 - length) * unmet
        gap = float(np.vdot(kinks.sizes, kinks.multipliers))

    # The predictor aims at products of zero, so it takes the terms that belong on a kink onto it.
    # It only halves one whose slope there is ±1. Far from the minimum, it can cross other kinks.
    if value(x + predictor.x) <= value(x) + excess:
        x = x + predictor.x
    size += np.abs(x[:, 1:]).max(initial=0)
    return _identify_kinks(kinks, x, predictor, gradient + hessian.times(x), size)


def _identify_kinks(kinks: Kinks, x: Array, last: Step, gradient: Array, size: float) -> Minimum:
    """Find the terms that the last step puts on their kinks, and the slope of every term."""
    before, unsaturated = np.abs(kinks.e), np.abs(kinks.slopes) < 0.999
    usual = size * np.maximum(kinks.rows.max(axis=1), -kinks.rows.min(axis=1))
    # Among equally good points, rounding decides that step. So it judges only the terms nearby.
    nearby = np.abs(before - kinks.width) < NEARBY * usual
    landed = np.abs(kinks.e + nearby * (last.x @ kinks.rows.T))
    rounding = 1e-10 * usual * unsaturated
    on_kink = landed <= np.maximum(0.6 * before + rounding, (1 + 1e-5) * kinks.width)

    # On a kink, a slope's change is a tiny number times a huge one, and so is inexact. There the
    # slopes are set to balance the rest of the gradient.
    inexact = (on_kink | unsaturated) & (kinks.width == 0)
    slopes = np.clip(kinks.slopes + last.multipliers[1] * ~inexact, -1, 1)
    for own, some, left in zip(slopes, inexact, gradient + slopes @ kinks.rows, strict=True):
        room = 1 - np.abs(own[some]) + 1e-9
        own[some] -= room * np.linalg.lstsq(kinks.rows[some].T * room, left, rcond=1e-13)[0]
    return Minimum(x, slopes, on_kink)
