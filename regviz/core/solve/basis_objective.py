"""The function that the solvers minimise: a problem's objective, in the coordinates of a basis."""

from dataclasses import dataclass

import numpy as np

from regviz.core.arrays import Array, Mask
from regviz.core.lazy import lazy
from regviz.core.problem.objective import Objective
from regviz.core.solve.linear_systems import Hessian


@dataclass(frozen=True, eq=False)
class BasisObjective:
    """mean loss + ½ ‖v ridgeᵀ‖² + ‖v lassoᵀ‖₁, of the coordinates v, `(outputs, rank)`."""

    loss: Objective  # without a penalty
    ridge: Array  # √l2 × each penalised weight, as a row over the coordinates. No rows if l2 is 0.
    lasso: Array  # the same for l1

    @property
    def has_penalty(self) -> bool:
        """Whether anything is added to the mean loss."""
        return len(self.ridge) + len(self.lasso) > 0

    @lazy
    def moving(self) -> Mask:
        """The outputs that are not held at zero."""
        return self.loss.free[:: self.loss.shape[1]]

    @lazy
    def ridge_hessian(self) -> Hessian:
        """L2's, over the coordinates that can move."""
        return Hessian.of_rows(self.ridge, int(self.moving.sum()))

    def value(self, coordinates: Array) -> float:
        """The objective."""
        return float(self.loss.loss(coordinates)) + penalty(coordinates, self.ridge, self.lasso)

    def complete_hessian(self, hessian: Hessian) -> Hessian:
        """The loss's Hessian plus L2's, and curvature along softmax's shifts that no step takes.

        A shift of every class changes no loss, and L2 is least with none. L1 picks a shift of its
        own in all but a free intercept, so there the curvature only keeps rounding from wandering.
        """
        if len(self.ridge):
            hessian += self.ridge_hessian
        if not self.loss.redundant:
            return hessian
        outputs, columns = self.loss.shape
        added = hessian.matrix.diagonal().reshape(outputs, columns).mean(axis=0) / outputs
        if len(self.lasso):
            added[int(not self.loss.penalize_intercept) :] *= 1e-20
        matrix = np.tile(np.diag(added), (outputs, outputs))
        return hessian + Hessian(matrix, lambda: np.tile(np.diag(np.sqrt(added)), outputs))


def penalty(coordinates: Array, ridge: Array, lasso: Array) -> float:
    """The L2 penalty plus the L1 penalty."""
    squares = np.square(coordinates @ ridge.T).sum()
    return float(squares / 2 + np.abs(coordinates @ lasso.T).sum())


def usual_size(coordinates: Array, targets: Array) -> float:
    """What a coordinate is negligible beside. The first is left out: it holds any offset."""
    return float(np.abs(coordinates[:, 1:]).max(initial=0) + np.std(targets))
