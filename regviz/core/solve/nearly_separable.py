"""Logistic and softmax regression by the interior-point method, for classes that nearly separate.

A row far inside its own class has no curvature, so Newton's method does not see it until a step
has carried it to the wrong side. Each step is then shortened by one more such row, for hundreds of
steps. Here each probability p is a multiplier, with log p = score + size − a constant of the row.
At the optimum every size is 0. On the way there, a far row already limits each step.
"""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.solve import interior_point
from regviz.core.solve.basis_objective import BasisObjective
from regviz.core.solve.interior_point import Changes, Terms
from regviz.core.solve.kinks import Kinks
from regviz.core.solve.linear_systems import MAX_ROOT_SIZE, Hessian
from regviz.core.solve.loss_hessian import SLACK, Factors, KeptSums
from regviz.core.solve.separation import leads, splits

MAX_STEPS = 100
MAX_COORDINATE = 1e7  # beyond it, a Hessian that is too large for QR has no digits left
FIRST_PRODUCT = 300.0  # of a usual row. A large one starts far from every limit, and saves steps.
MAX_WIDENED = 1e4  # a first coordinate. Only a start from a like problem's optimum comes near it.
LASSO_WEIGHT = 50.0  # L1's few kinks would otherwise be reached first, and shorten every step


class Probabilities(Terms):
    """The mean loss, and L2's curvature. Logistic is softmax with two classes, the first pinned."""

    separate_lengths = True

    def __init__(self, objective: BasisObjective, start: Array, product: float) -> None:
        loss, y = objective.loss, objective.loss.targets
        self.objective, self.X, self.kept = objective, loss.X, KeptSums(loss)
        self.targets = y if len(y) > 1 else np.vstack([1 - y, y])
        self.moving = objective.moving if len(y) > 1 else np.array([False, True])
        self.start, scores = start, self._scores(start)
        # Outlying rows' scores move most. Larger products keep them from cutting each step short.
        lengths = np.sqrt(self.kept.squared_lengths)
        self.weight = lengths / lengths.mean()
        self.sizes = scores.max(axis=0) - scores + product * self.weight
        self.multipliers = 1 / (len(self.X) * self.sizes * (1 / self.sizes).sum(axis=0))  # p / n

    def linearize(self, x: Array) -> Hessian:
        x = self.start + x
        self.gaps = self._scores(x) - np.log(self.multipliers)
        self.ridge_pull = x @ self.objective.ridge.T @ self.objective.ridge
        self.stiffness = self.multipliers / (1 + self.sizes)
        self.fractions = self.stiffness / self.stiffness.sum(axis=0)
        # A pair of unlikely classes adds next to nothing to their pairs with the likeliest.
        left, right, likely = len(self.X) * self.stiffness, self.fractions, self.fractions > 0.1
        factors = Factors(
            lambda k, other: left[k] * right[other] * (likely[k] | likely[other]),
            float(np.mean(left * (1 - right))),
        )
        return self.objective.completed(self.kept.hessian(factors, SLACK))

    def pull(self, products: Array | float) -> Array:
        self.aims = products / self.multipliers
        self.drift = self._response(self.gaps + self.aims)
        errors = (self.multipliers + self.drift) * (1 - self.targets)
        errors -= self.targets * errors.sum(axis=0)  # the own class's p − 1, with no cancellation
        return np.asarray(errors[self.moving] @ self.X + self.ridge_pull)

    def changes(self, move: Array) -> Changes:
        change = self.drift + self._response(self._scores(move))
        return self.aims - self.sizes * (1 + change / self.multipliers), change

    def _scores(self, x: Array) -> Array:
        scores = np.zeros(self.targets.shape)
        scores[self.moving] = x @ self.X.T
        return scores

    def _response(self, rises: Array) -> Array:
        """How these rises of the scores change the multipliers, whose sum in each row is fixed."""
        return np.asarray(self.stiffness * (rises - np.einsum("ki,ki->i", self.fractions, rises)))


def approach(objective: BasisObjective, near: Array) -> tuple[Array, bool]:
    """The lowest point on the method's way, and whether the way has reached its end.

    Without a penalty, it also ends at a point that splits the classes.
    """
    loss, best = objective.loss, np.zeros(objective.loss.shape)
    # The way passes `near` at about this product, and wider margins in step with larger ones.
    near_product = max(1.0, float(np.median(leads(loss.scores(near)))) / 30)
    room = max(1.0, MAX_WIDENED / np.abs(near).max(initial=1.0))
    product = min(FIRST_PRODUCT, room * near_product)
    start, lowest = product / near_product * near[objective.moving], objective.value(best)
    zero = 0 * start
    terms: list[Terms] = [Probabilities(objective, start, product)]
    if len(objective.lasso):
        lasso_product = LASSO_WEIGHT * product / len(loss.X)
        terms.append(Kinks(objective.lasso, start @ objective.lasso.T, lasso_product))
        terms[-1].weight = LASSO_WEIGHT
    for at in interior_point.iterates(None, zero, terms, MAX_STEPS):
        here = np.zeros(loss.shape)
        here[objective.moving] = start + at.x
        if not objective.has_penalty and splits(loss.scores(here), loss.targets):
            return here, True
        if (value := objective.value(here)) < lowest:
            best, lowest = here, value
        if at.excess < 1e-8 * lowest:
            break
        if zero.size > MAX_ROOT_SIZE and np.abs(here).max() > MAX_COORDINATE:
            return best, False
    return best, at.excess < 1e-2 * lowest
