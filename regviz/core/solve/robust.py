"""The optima of the Laplace and Huber losses, which are sums of kinks."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.models.huber import Huber
from regviz.core.solve import interior_point
from regviz.core.solve.basis_objective import BasisObjective
from regviz.core.solve.linear_systems import Hessian
from regviz.core.solve.result import RESOLUTION, Result


def minimize(objective: BasisObjective) -> Result:
    """Solve n times the objective: a kink for each row, and one for each weight under L1."""
    loss, lasso = objective.loss, objective.lasso
    X, y, n = loss.X, loss.targets[0], len(loss.X)
    delta = loss.family.delta if isinstance(loss.family, Huber) else 0.0
    steepest = delta or 1.0  # of the loss's slopes

    # Start from the median, so that an offset in the labels costs no digits.
    start = np.zeros(loss.shape)
    if not (loss.penalize_intercept and objective.has_penalty):
        start[0, 0] = np.median(y) / X[0, 0]
    errors = start[0, 0] * X[:, 0] - y
    losses = loss.family.loss(errors[None], np.zeros((1, n)))
    terms = interior_point.Kinks(
        np.vstack([steepest * X, n * lasso]) if len(lasso) or steepest != 1 else X,
        np.r_[steepest * errors, np.zeros(len(lasso))][None],
        float(losses.mean()),
        np.r_[np.full(n, delta**2), np.zeros(len(lasso))],
    )
    hessian = Hessian.of_rows(np.sqrt(n) * objective.ridge)
    # The tolerance goes by a typical row, since one huge label would dominate a mean.
    typical = n * (float(np.median(losses)) or float(losses.mean()))

    def enough(x: Array) -> float:
        if not delta:
            return RESOLUTION * typical
        now = terms.value(x) + float(np.vdot(x, hessian.times(x)))  # squares can fall much further
        return RESOLUTION * min(typical, now + RESOLUTION * typical)

    size = float(np.median(np.abs(errors)) or np.mean(np.abs(errors)))
    found = interior_point.minimize(hessian, 0 * start, terms, enough, size)
    return Result(
        start + found.x,
        finished=True,
        zeros=found.on_kink[:, n:] if len(lasso) else None,
        lasso_slopes=found.slopes[:, n:],
        loss_slopes=steepest * found.slopes[:, :n],
        held_rows=found.on_kink[0, :n],
    )
