"""What the Hessian's eigenvalues say, and what textbook Newton makes of zero ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest cannot be told from zero, because of rounding.
ZERO = 1e-13


def eigenvalues(objective: Objective, weights: Array) -> Array:
    """The eigenvalues of the Hessian over the weights that can move, smallest first."""
    return np.asarray(np.linalg.eigvalsh(objective.hessian(weights)))


def count_flat_directions(objective: Objective) -> int:
    """How many eigenvalues of softmax's Hessian are exactly zero, at any weights.

    A direction is flat if L2 does not act on it and it changes no difference between two classes'
    scores. That depends on the rank of X alone. A threshold on the eigenvalues would also count
    those that are only small, because of a feature's units or nearly separable classes.
    """
    X = objective.X[:, objective.l2 * objective.penalized == 0]
    if not X.size:
        return 0
    sizes, classes = np.abs(X).max(axis=0), objective.shape[0]
    X /= np.where(sizes > 0, sizes, 1)  # it is a copy already
    rank = int(np.linalg.matrix_rank(X))
    free_classes = classes if objective.redundant else classes - 1
    return int(free_classes * X.shape[1] - (classes - 1) * rank)


def condition(objective: Objective, weights: Array) -> float:
    """Steepest over gentlest curvature, which sets how slowly gradient descent goes.

    Softmax's level directions do not count, since descent never has to move along them.
    """
    level = objective.redundant * int(np.sum(objective.l2 * objective.penalized == 0))
    values = eigenvalues(objective, weights)[level:]
    return float(values[-1] / values[0]) if values[0] > 1e-16 * values[-1] > 0 else np.inf


def textbook(hessian: Array, gradient: Array) -> Array:
    """H⁻¹ g, whether or not H has an inverse."""
    return np.asarray(np.linalg.solve(hessian, gradient))


def pseudo_inverse(hessian: Array, gradient: Array) -> Array:
    """H⁺ g: the shortest solution, which has no part along the zero eigenvalues."""
    return np.asarray(np.linalg.pinv(hessian, ZERO, hermitian=True) @ gradient)


@dataclass(frozen=True, eq=False)
class NewtonRun:
    """Undamped Newton steps. Entry t of each array is the state after t steps."""

    losses: Array  # without any penalty
    objectives: Array  # with it
    conditions: Array  # of the matrix that the step really inverts
    drifts: Array  # how far the weights have slid along the valley
    failure: str  # why it stopped early, if it did

    @property
    def first_rise(self) -> int | None:
        """The first step that raises the objective by enough to show, if one does."""
        rises = np.flatnonzero(np.diff(self.objectives) > 1e-3 * self.objectives[0])
        return int(rises[0]) + 1 if rises.size else None


def full_newton(
    objective: Objective, start: Array, steps: int, solve: Callable[[Array, Array], Array]
) -> NewtonRun:
    """w ← w − solve(H, g), with no safeguard. With a singular H, rounding decides the outcome."""
    weights = redundancy.align(objective, start, start).copy()
    rows, failure = [], ""
    with np.errstate(all="ignore"):
        for step in range(steps + 1):
            hessian, gradient = objective.hessian(weights), objective.gradient(weights)
            sizes = np.abs(np.linalg.eigvalsh(hessian))
            if solve is pseudo_inverse:
                sizes = sizes[sizes >= ZERO * sizes.max()]
            slid = redundancy.mean_row(weights - start) * objective.redundant
            ratio = sizes.max() / sizes.min() if sizes.min() > 0 else np.inf
            loss = objective.loss(weights)
            rows.append((loss, loss + objective.penalty(weights), ratio, np.linalg.norm(slid)))
            if step == steps:
                break
            try:
                weights.reshape(-1)[objective.free] -= solve(
                    hessian, gradient.ravel()[objective.free]
                )
            except np.linalg.LinAlgError:
                failure = f"step {step + 1} found that the Hessian has no inverse"
                break
            if not np.abs(weights).max() < 1e100:
                failure = f"step {step + 1} made the weights too large to compute with"
                break
    losses, objectives, conditions, drifts = np.array(rows).T
    return NewtonRun(losses, objectives, conditions, drifts, failure)
