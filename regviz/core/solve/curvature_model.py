"""The Hessian that Newton's method steps by, in whichever form is cheapest for its size."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models.family import LogSumExp
from regviz.core.solve import loss_hessian
from regviz.core.solve.basis_objective import BasisObjective
from regviz.core.solve.linear_systems import Hessian, Operator, conjugate_gradients
from regviz.core.solve.loss_hessian import SLACK, Factors, KeptSums

NEAR = 1e-6  # once a step gains less than this fraction of the objective, steps must be exact
MANY_WEIGHTS = 250  # from here on, conjugate gradients are tried before the Hessian is formed


class CurvatureModel:
    """One fit's Hessian. `closeness` is the last step's gain, as a fraction of the objective."""

    def __init__(self, objective: BasisObjective) -> None:
        self.objective, self.loss = objective, objective.loss
        self.ridge = objective.ridge.T @ objective.ridge
        self.kept: KeptSums | None = None
        self.gram: Array | None = None  # XᵀX / n, while conjugate gradients are in use
        if self.loss.free.size >= MANY_WEIGHTS and not len(objective.lasso):
            self.gram = self.loss.X.T @ self.loss.X / len(self.loss.X)

    def solve(self, here: Array, scores: Array, gradient: Array, closeness: float) -> Array:
        """H⁻¹ g, more exactly as the optimum comes nearer."""
        moving, step = self.objective.moving, np.zeros(here.shape)
        slope, tolerance = gradient[moving], min(0.3, max(closeness, 1e-12) ** 0.25)
        if self.gram is not None:
            # The preconditioner is the Hessian that equal curvature in every row would give.
            times, usual = self._product(scores)
            rough = Hessian(usual * self.gram + self.ridge).inverse()
            most = here.size // 16  # as dear as the Hessian
            step[moving], done = conjugate_gradients(times, rough, slope, tolerance, most)
            if done:
                return step
            self.gram = None
        hessian = self.hessian(here, scores, 1.0)
        solve = hessian.inverse()
        if self.kept and closeness < NEAR and not hessian.uses_rows:
            times = self._product(scores)[0]
            step[moving] = conjugate_gradients(times, solve, slope, tolerance, 8)[0]
        else:
            step[moving] = solve(slope)
        return step

    def hessian(self, here: Array, scores: Array, closeness: float) -> Hessian:
        """Of the loss and L2, over the coordinates that can move."""
        loss = self.loss
        if self.kept is None and loss_hessian.worth_keeping(loss):
            self.kept = KeptSums(loss)
        if self.kept:
            own = self.kept.hessian(Factors.at(loss, scores), SLACK if closeness > NEAR else 0.01)
        else:
            own = loss_hessian.with_rows(loss, loss.hessian(here), lambda: Factors.at(loss, scores))
        return self.objective.completed(own)

    def _product(self, scores: Array) -> tuple[Operator, float]:
        """v → H v without H, and the mean curvature of a row's loss in one score."""
        loss, family, moving = self.loss, self.loss.family, self.objective.moving
        many = len(scores) > 1 and isinstance(family, LogSumExp)
        factors = family.mean(scores) if many else family.curvature(scores, loss.targets)[0]

        def times(v: Array) -> Array:
            change = np.zeros(scores.shape)
            change[moving] = v @ loss.X.T
            if many:  # (diag p − p pᵀ) × the change
                change -= np.einsum("ki,ki->i", factors, change)
            change *= factors
            return np.asarray(change[moving] @ loss.X / len(loss.X) + v @ self.ridge)

        return times, float(np.mean(factors * (1 - factors) if many else factors))
