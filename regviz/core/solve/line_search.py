"""Choose the length of a step of Newton's method.

Where classes nearly separate, a row far inside its own class has no curvature, so a step can carry
it to the wrong side. The objective is then lowest just as that row nears the boundary. Bisection
stops there, and the next step allows for the row. Halving the step would take many steps to arrive.
"""

from typing import NamedTuple

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array
from regviz.core.models.family import Kind
from regviz.core.problem.objective import Objective
from regviz.core.solve.basis_objective import penalty

MAX_LENGTH = 4.0  # times Newton's own step
MAX_TRIALS = 60
FLAT_ENOUGH = 0.2  # the slope at which the search ends, as a fraction of the first slope


class Line(NamedTuple):
    """The objective along a step. Its value and its slope need no product by X."""

    loss: Objective  # only its family and targets are used
    ridge: Array  # this and `lasso` are as in `BasisObjective`
    lasso: Array
    start: Array
    step: Array
    scores: Array  # at the start
    change: Array  # of the scores, in a whole step

    def value(self, length: float) -> float:
        """The objective after a step of this length."""
        loss = self.loss.family.mean_loss(self.scores + length * self.change, self.loss.targets)
        return float(loss) + penalty(self.start + length * self.step, self.ridge, self.lasso)

    def slope(self, length: float) -> float:
        """The derivative of `value`."""
        slopes = self.loss.family.gradient(self.scores + length * self.change, self.loss.targets)
        there = self.start + length * self.step
        penalties = there @ self.ridge.T @ self.ridge + np.sign(there @ self.lasso.T) @ self.lasso
        loss = np.vdot(slopes, self.change) / len(self.loss.X)
        return float(loss + np.vdot(penalties, self.step))

    @np.errstate(over="ignore", invalid="ignore")
    def search(self, value: float, gain: float, length: float) -> tuple[float, float]:
        """A length near the best, starting from this one, and the objective there.

        The objective starts at `value`, with the slope −`gain`.
        """
        if not gain > 0:
            return 0.0, value
        reached = self.value(length)
        # At its lowest, a parabola has fallen by half of what its tangent has.
        if 0.3 < (value - reached) / (length * gain) < 0.55:
            return length, reached
        low, high, trial = 0.0, np.inf, length
        for _ in range(MAX_TRIALS):
            progress.checkpoint()
            if (slope := self.slope(trial)) <= 0:
                low = trial
                if slope > -FLAT_ENOUGH * gain or trial >= MAX_LENGTH:
                    break
            else:
                high = trial
            trial = min(2 * trial, (low + high) / 2)
        return low, reached if low == length else self.value(low)

    def may_hide_descent(self, negligible: float) -> bool:
        """Whether the objective may still fall by over `negligible`, although this step cannot.

        An outlier's high powers give it a large curvature even when its loss is tiny. While each
        step moves it further into its own class, that curvature hides the other rows' way down.
        """
        family, y = self.loss.family, self.loss.targets
        if family.kind is Kind.NUMBER:
            return False
        before = np.abs(family.gradient(self.scores, y))
        fading = np.abs(family.gradient(self.scores + self.change, y)) < before / 2
        return bool(before[fading].sum() / y.shape[1] * np.abs(self.scores).max() > negligible)
