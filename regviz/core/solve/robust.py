"""The exact optima of the Laplace and Huber losses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from regviz.core import effort
from regviz.core.arrays import Array
from regviz.core.models.huber import Huber
from regviz.core.problem.objective import Objective
from regviz.core.solve import newton
from regviz.core.solve.qr import Columns

MANY_ROWS = 800
FEW_WEIGHTS = 6


def laplace(objective: Objective) -> tuple[Array, bool]:
    """The optimum of the Laplace loss, and whether it is the only one.

    The solvers work to a share of the largest error, so a wild label would drown the rest.
    Only its side of the fit matters: bring it nearer, and solve again.
    """
    y = objective.targets
    spread = np.median(np.abs(y - np.median(y)))
    for _ in range(20):
        if objective.l2:
            weights = penalized_deviations(objective)
            unique = intercept_is_unique(objective, weights)
        else:
            weights, unique = least_deviations(objective)
        fitted = objective.scores(weights)
        errors = np.abs(objective.targets - fitted)
        reach = 1000 * (spread + np.median(errors))
        if spread == 0 or errors.max() <= 10 * reach:
            break
        objective = replace(objective, targets=np.clip(y, fitted - reach, fitted + reach))
    return weights, unique


def least_deviations(objective: Objective) -> tuple[Array, bool]:
    """The weights that minimise Σ |error| + n l1 ‖w‖₁, and whether they alone do.

    Solves the dual programme, max y·u subject to Xᵀu = 0 and |u| ≤ 1, whose multipliers are
    the weights. L1 is one more row for each penalised weight, with label zero.
    """
    X, y = objective.X, objective.targets[0]
    if objective.l1:
        X = np.vstack([X, np.diag(len(X) * objective.l1 * objective.penalized)])
        y = np.r_[y, np.zeros(X.shape[1])]
    # The solver's tolerances are absolute, so give it residuals and columns of size 1.
    rough = Columns.of(X, y).least_squares(X, y)
    y, sizes = y - X @ rough, np.abs(X).max(axis=0)
    X, unit = X / np.where(sizes > 0, sizes, 1.0), float(np.abs(y).mean())
    if unit <= 1e-14 * np.abs(objective.targets).max():
        return rough[None], True
    signs, change = _corner(X, y / unit) or _dual(X, y / unit)
    weights = rough + change * unit / np.where(sizes > 0, sizes, 1.0)
    if objective.l1:
        at_zero = np.abs(weights) * sizes <= 1e-9 * unit
        weights[at_zero & (objective.penalized > 0)] = 0.0

    # Every optimum passes through the rows with |u| < 1, and keeps the others on their side.
    through, touching = np.abs(signs) < 1 - 1e-7, np.abs(y / unit - X @ change) < 1e-9
    return weights[None], _pinned_down(X[through], (X * signs[:, None])[touching & ~through])


def _corner(X: Array, y: Array) -> tuple[Array, Array] | None:
    """What `_dual` gives, ten times as quickly, where no ties leave a doubt. Otherwise None.

    Fit exactly as many rows as there are weights. While one of them has |u| > 1, let go of it, and
    turn the fit to the row at which the loss stops falling: a weighted median.
    """
    through = np.argsort(np.abs(y))[: X.shape[1]]
    for _ in range(10 * X.shape[1] if X.shape[1] <= min(FEW_WEIGHTS, len(X)) else 0):
        effort.spend(15_000 + 5 * len(X))
        if np.linalg.cond(X[through]) > 1e5:
            break
        inverse = np.linalg.inv(X[through])
        errors = y - X @ (weights := inverse @ y[through])
        if np.count_nonzero(np.abs(errors) < 1e-8) != len(through):
            break
        signs = np.sign(errors)
        signs[through] = 0
        signs[through] = u = -signs @ X @ inverse
        if np.abs(u).max() < 1 - 1e-6:
            return signs, weights
        rates = X @ inverse[:, (loose := np.abs(u).argmax())]
        order = np.argsort(errors / np.where(rates == 0, 1, rates))
        pulls = np.cumsum(np.abs(rates[order]))
        through[loose] = order[np.searchsorted(pulls, pulls[-1] / 2)]
    return None


def _dual(X: Array, y: Array) -> tuple[Array, Array]:
    """The programme's u and its multipliers.

    Of many rows, those far from a rough fit keep their side, and need not be in the programme.
    """
    from scipy.optimize import linprog  # slow to import, and rarely needed

    n, errors = len(X), y
    count = n if n < MANY_ROWS else int(3 * np.sqrt(X.size))
    for _ in range(6 if count < n else 0):  # least squares, weighted toward the nearer rows
        roots = 1 / np.sqrt(np.abs(errors) + 0.01)
        errors = y - X @ np.linalg.lstsq(X * roots[:, None], y * roots)[0]
    ranks = np.argsort(np.argsort(np.abs(errors) / (1e-9 + np.linalg.norm(X, axis=1))))
    while True:
        near, signs = ranks < count, np.where(errors < 0, -1.0, 1.0)
        effort.spend(400_000 + near.sum() * (1500 + 250 * X.shape[1]))
        rest = signs[~near] @ X[~near]
        result = linprog(-y[near], A_eq=X[near].T, b_eq=-rest, bounds=(-1, 1), method="highs-ipm")
        if result.success or near.all():
            signs[near], change = result.x, -result.eqlin.marginals
            if ((y - X @ change) * signs >= 0)[~near].all():
                return signs, change
        count *= 3


def huber(
    objective: Objective, delta: float, finish: Callable[[Array, float], Array | None] | None = None
) -> Array:
    """The optimum of the objective with Huber's loss in place of its own.

    Newton sees no curvature in rows beyond ±δ. So begin with a δ that takes in every row,
    which is least squares, and tighten it in stages, until `finish` sees where they will end.
    """
    weights = np.zeros(objective.shape)
    width = max(delta, float(np.abs(objective.targets).max()))
    rounding = 1e-15 * float(np.median(np.abs(objective.targets)))  # no finer δ can be seen
    while True:
        # The loss is δ |error| far out; the penalties keep in proportion to it.
        share = width / delta
        stage = replace(
            objective, family=Huber(width), l2=objective.l2 * share, l1=objective.l1 * share
        )
        weights, _ = newton.minimize(stage, weights)
        if width <= max(delta, rounding):
            return weights
        if finish and (end := finish(weights, width)) is not None:
            return end
        worst = float(np.abs(objective.scores(weights) - objective.targets).max())
        width = max(delta, min(width, worst) / 4)


def penalized_deviations(objective: Objective) -> Array:
    """Laplace with L2, which no linear programme covers: huber(e) / δ → |e| as δ → 0."""
    middle = 0.0 if objective.penalize_intercept else np.median(objective.targets)
    y = objective.targets - middle
    delta = 1e-11 * (float(np.abs(y).max()) or 1.0)
    smooth = replace(objective, targets=y, l2=objective.l2 * delta, l1=objective.l1 * delta)
    weights = huber(smooth, delta, partial(_through, replace(objective, targets=y)))
    weights[:, 0] += middle
    return weights


def _through(objective: Objective, near: Array, width: float) -> Array | None:
    """The Laplace optimum with L2, if it passes through just the rows that are within `width`.

    The slope of each such row is unknown, and so is each weight: as many as there are equations.
    """
    X, y, n = objective.X, objective.targets[0], len(objective.X)
    errors, used = X @ near[0] - y, (near[0] != 0) | (objective.l1 * objective.penalized == 0)
    inside = np.abs(errors) < width
    if not 0 < (count := int(inside.sum())) <= used.sum():
        return None
    slopes, l1 = np.where(inside, 0, np.sign(errors)), n * objective.l1 * objective.penalized
    A, ridge = X[inside][:, used], np.diag(n * objective.l2 * objective.penalized[used])
    system = np.block([[ridge, A.T], [A, np.zeros((count, count))]])
    if np.linalg.cond(system) > 1e8:
        return None
    found = np.linalg.solve(system, np.r_[-(slopes @ X + l1 * np.sign(near[0]))[used], y[inside]])
    weights = np.zeros(X.shape[1])
    weights[used], slopes[inside] = found[:-count], found[-count:]
    holds = (
        np.abs(slopes[inside]).max() < 1 - 1e-6
        and ((X @ weights - y) * slopes > 0)[~inside].all()
        and (l1 * weights * near[0] >= 0).all()
        and (np.abs(slopes @ X) <= l1)[~used].all()
    )
    return weights[None] if holds else None


def intercept_is_unique(objective: Objective, weights: Array) -> bool:
    """Under Laplace with L2 the slopes are unique, and a free intercept is a median."""
    errors = np.sort((objective.targets - objective.scores(weights))[0])
    middle = errors[len(errors) // 2] - errors[(len(errors) - 1) // 2]
    blur = 1e-10 * np.ptp(objective.targets) + 1e-14 * np.abs(objective.targets).max()
    return objective.penalize_intercept or bool(middle <= blur)


def huber_is_unique(objective: Objective, weights: Array, delta: float) -> bool:
    """Whether the rows within ±δ hold the weights in place."""
    errors = (objective.targets - objective.scores(weights))[0]
    edge = np.abs(np.abs(errors) - delta) <= 1e-9 * delta
    inside = (np.abs(errors) < delta) & ~edge
    loose = objective.X[:, objective.penalized * objective.has_penalty == 0]
    if not loose.size:  # a penalty holds every weight
        return True
    return _pinned_down(loose[inside], loose[edge] * np.sign(errors[edge, None]))


def _pinned_down(fixed: Array, one_sided: Array) -> bool:
    """Whether v = 0 is the only solution of `fixed` v = 0 and `one_sided` v ≤ 0."""
    from scipy.optimize import linprog

    if len(fixed) and not Columns.of(fixed).follows:
        return True
    both = np.vstack([fixed, one_sided])
    if not len(both) or Columns.of(both).follows:
        return False
    sizes = np.abs(both).max(axis=0)  # the solver's tolerances are absolute
    fixed, one_sided = fixed / sizes, one_sided / sizes
    effort.spend(200_000)
    slack = linprog(
        one_sided.sum(axis=0),
        A_ub=one_sided,
        b_ub=np.zeros(len(one_sided)),
        A_eq=fixed,
        b_eq=np.zeros(len(fixed)),
        bounds=(-1, 1),
    )
    return bool(slack.fun > -1e-7)
