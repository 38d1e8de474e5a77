"""What the Hessian's eigenvalues say, and what textbook Newton makes of zero ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective

# An eigenvalue this far below the largest is a zero that rounding has disturbed.
ZERO = 1e-13


def eigenvalues(objective: Objective, weights: Array) -> Array:
    """The eigenvalues of the Hessian over the weights that can move, smallest first."""
    return np.asarray(np.linalg.eigvalsh(objective.hessian(weights)))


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
    conditions: Array  # of the matrix that the step really inverts
    drifts: Array  # how far the weights have slid along the valley
    failure: str  # why it stopped early, if it did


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
            rows.append((float(objective.loss(weights)), ratio, float(np.linalg.norm(slid))))
            if step == steps:
                break
            try:
                weights.reshape(-1)[objective.free] -= solve(
                    hessian, gradient.ravel()[objective.free]
                )
            except np.linalg.LinAlgError as error:
                failure = f"step {step + 1} raised LinAlgError: {error}"
                break
            if not np.abs(weights).max() < 1e100:
                failure = f"step {step + 1} overflowed"
                break
    losses, conditions, drifts = np.array(rows).T
    return NewtonRun(losses, conditions, drifts, failure)
