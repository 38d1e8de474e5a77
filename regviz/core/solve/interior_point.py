"""Mehrotra's primal-dual interior-point method, for a quadratic plus terms that have sharp corners.

Each such term has pairs of positive numbers, a *size* and a *multiplier*, whose products are zero
at the optimum. The method takes Newton steps on the conditions for an optimum, and keeps all those
numbers positive while their products shrink together. So it sees every corner before it gets there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array
from regviz.core.solve.linear_systems import Hessian, Operator

Changes = tuple[Array, Array]  # of a term's sizes, and of its multipliers
MOST_CORRECTIONS = 3  # of one step. Each costs far less than a new Hessian.


class Terms(ABC):
    """Like terms of x, which is `(outputs, columns)`."""

    sizes: Array
    multipliers: Array
    weight: Array | float = 1.0  # their products are kept at this multiple of the others'
    separate_lengths = False  # whether sizes and multipliers take different parts of a step

    @abstractmethod
    def linearize(self, x: Array) -> Hessian:
        """Prepare a step from x. Returns these terms' curvature."""

    @abstractmethod
    def pull(self, products: Array | float) -> Array:
        """Their gradient in the Newton step that aims at these products."""

    @abstractmethod
    def changes(self, move: Array) -> Changes:
        """What that step does to them, if it moves x so."""

    def advance(self, sizes: Array, multipliers: Array) -> None:
        """Make these changes."""
        self.sizes, self.multipliers = self.sizes + sizes, self.multipliers + multipliers


class Iterate(NamedTuple):
    """A point on the way, and the step from it that aims straight at the optimum."""

    x: Array
    excess: float  # about how far the objective is above its lowest
    move: Array
    changes: list[Changes]


def iterates(
    hessian: Hessian | None, gradient: Array, terms: Sequence[Terms], steps: int
) -> Iterator[Iterate]:
    """The way from x = 0 to the minimum of ½ x·H x + g·x + the terms, for at most so many steps."""
    x, first_gap, unmet = np.zeros(gradient.shape), 0.0, 1.0
    # `unmet` is what is left of the other conditions' errors, which shrink with each step's length.
    count = sum(float(np.broadcast_to(each.weight, each.sizes.shape).sum()) for each in terms)
    for turn in range(steps + 1):
        progress.report(1 - 0.95**turn)
        gap = sum(float(np.vdot(each.sizes, each.multipliers)) for each in terms)
        if turn and not 0 < gap < 1e9 * first_gap:  # rounding has spoiled the iteration
            return
        first_gap = first_gap or gap
        first, *others = [each.linearize(x) for each in terms] + ([hessian] if hessian else [])
        solve = sum(others, first).inverse()
        pull = gradient + hessian.times(x) if hessian else gradient
        move, changes = _step(solve, pull, terms, [0.0] * len(terms))
        yield Iterate(x, max(gap, unmet * first_gap), move, changes)
        if turn == steps:
            return

        # The better that step would do, the smaller the products that the real one aims at.
        primal, dual = _longest(terms, changes)
        hoped = sum(
            float(np.vdot(each.sizes + primal * sizes, each.multipliers + dual * multipliers))
            for each, (sizes, multipliers) in zip(terms, changes, strict=True)
        )
        centering = min(1.0, max(hoped / gap, 0.05)) ** 3
        trust = min(1.0, primal / 0.03, dual / 0.03)  # in what a very short step says of the rest
        aims = [
            each.weight * centering * gap / count - trust * sizes * multipliers
            for each, (sizes, multipliers) in zip(terms, changes, strict=True)
        ]
        move, changes = _lengthened(solve, pull, terms, aims, centering * gap / count)
        primal, dual = _longest(terms, changes, 1 - min(0.01, centering))
        x, unmet = x + primal * move, (1 - min(primal, dual)) * unmet
        for each, (sizes, multipliers) in zip(terms, changes, strict=True):
            each.advance(primal * sizes, dual * multipliers)
            del sizes, multipliers  # or they would stay in memory through the next step


def _step(
    solve: Operator, pull: Array, terms: Sequence[Terms], aims: Sequence[Array | float]
) -> tuple[Array, list[Changes]]:
    move = -solve(sum((each.pull(aim) for each, aim in zip(terms, aims, strict=True)), pull))
    return move, [each.changes(move) for each in terms]


def _lengthened(
    solve: Operator, pull: Array, terms: Sequence[Terms], aims: list[Array], product: float
) -> tuple[Array, list[Changes]]:
    """The step with these aims, after Gondzio's corrections for the few pairs that cut it short.

    Each tries a longer step, and aims every product that would stray back to near `product`.
    """
    move, changes = _step(solve, pull, terms, aims)
    lengths = _longest(terms, changes)
    for _ in range(MOST_CORRECTIONS):
        if min(lengths) > 0.8:
            break
        primal, dual = (min(1.0, length + 0.3) for length in lengths)
        for i, (each, (sizes, multipliers)) in enumerate(zip(terms, changes, strict=True)):
            reached = (each.sizes + primal * sizes) * (each.multipliers + dual * multipliers)
            low, high = each.weight * product / 10, each.weight * product * 10
            aims[i] = aims[i] + np.maximum(reached.clip(low, high) - reached, -high)
        corrected = _step(solve, pull, terms, aims)
        longer = _longest(terms, corrected[1])
        if sum(longer) < 1.01 * sum(lengths):
            break
        (move, changes), lengths = corrected, longer
    return move, changes


def _longest(
    terms: Sequence[Terms], changes: Sequence[Changes], fraction: float = 1.0
) -> tuple[float, float]:
    """The parts of a step that take some size, and some multiplier, this far toward 0."""
    primal = dual = fraction
    for each, (sizes, multipliers) in zip(terms, changes, strict=True):
        primal = max(primal, -float((sizes / each.sizes).min()))
        dual = max(dual, -float((multipliers / each.multipliers).min()))
    if not any(each.separate_lengths for each in terms):
        primal = dual = max(primal, dual)
    return fraction / primal, fraction / dual
