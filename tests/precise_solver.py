"""An independent solver: damped Newton on the raw powers, in 120-digit arithmetic.

It shares no code with regviz. Each |e| is √(e² + μ²), with μ lowered tenfold at a time.
"""

from decimal import Decimal, localcontext
from itertools import combinations_with_replacement

import mpmath
import numpy as np

decimals = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
exp, log, sqrt = (np.vectorize(f, otypes=[object]) for f in (Decimal.exp, Decimal.ln, Decimal.sqrt))


def lowest_objective(X, y, model, degree=1, standardize=False, **penalties):
    """The least value of regviz's objective. Classes count from 0."""
    with localcontext(prec=120), mpmath.workdps(40):
        rows = decimals(X)
        terms = [
            term
            for power in range(degree + 1)
            for term in combinations_with_replacement(range(X.shape[1]), power)
            if not _repeats_indicator(X, term)
        ]
        A = np.array([[np.prod([Decimal(1), *row[list(t)]]) for t in terms] for row in rows])
        if standardize:
            A[:, 1:] -= A[:, 1:].sum(axis=0) / len(A)
            A[:, 1:] /= sqrt((A[:, 1:] ** 2).sum(axis=0) / len(A))
        targets = np.eye(y.max() + 1)[y] if model == "softmax" else y[:, None]
        return float(_minimum(A, decimals(targets), model, **penalties))


def _repeats_indicator(X, term):
    """Whether it multiplies two columns of 0s and 1s. All such columns stand for one category."""
    return sum(set(X[:, j]) == {0, 1} for j in term) > 1


def _minimum(A, y, model, l2=0.0, l1=0.0, penalize_intercept=False, reference=None):
    (n, columns), outputs, l2, l1 = A.shape, y.shape[1], Decimal(l2), Decimal(l1)
    charged = np.array([int(penalize_intercept)] + [1] * (columns - 1), dtype=object)
    free = np.ones((outputs, columns), dtype=bool)
    if reference is not None:
        free[reference] = False
    elif outputs > 1:  # hold one class wherever a shift changes nothing
        free[0] = (charged > 0) & bool(l1 or l2)

    def objective(W, mu):
        size = sqrt((l1 * W) ** 2 + mu**2) - mu
        return _loss(model, A @ W.T, y, mu)[0].sum() / n + (charged * (l2 / 2 * W**2 + size)).sum()

    W = decimals(np.zeros(free.shape))
    mu = objective(W, Decimal(0))
    while True:
        for _ in range(300):
            _, slopes, curvatures = _loss(model, A @ W.T, y, mu)
            root, value = sqrt((l1 * W) ** 2 + mu**2), objective(W, mu)
            gradient = slopes.T @ A / n + charged * (l2 * W + l1**2 * W / root)
            blocks = [[(A.T * each) @ A / n for each in row] for row in curvatures]
            hessian = np.block(blocks) + np.diag(
                (charged * (l2 + (l1 * mu) ** 2 / root**3)).ravel()
            )
            step = 0 * W
            step[free] = -_solve(hessian[free.ravel()][:, free.ravel()], gradient[free])
            gain = -(gradient * step).sum()
            if gain < min(mu / (10 * n), value / 10**4):
                break
            while objective(W + step, mu) > value - gain / 10:
                step, gain = step / 2, gain / 2
            W = W + step
        else:
            raise RuntimeError("The precise solver did not converge.")
        if mu < max(value / 10**11, Decimal("1e-40")):
            return objective(W, Decimal(0))
        mu /= 10 if l1 or model in ("laplace", "huber") else 1000


def _loss(model, z, y, mu):
    """Each row's loss, its slopes `(n, outputs)`, and its curvatures `(outputs, outputs, n)`."""
    e = z - y
    if model == "linear":
        return e**2 / 2, e, [[1 + 0 * e[:, 0]]]
    if model in ("laplace", "huber"):
        root = sqrt(e**2 + mu**2)
        slope, curvature = (e / root, mu**2 / root**3) if mu else (0 * e, 0 * e)
        if model == "laplace":
            return root - mu, slope, [curvature.T]
        inside, pull, extra = (
            abs(e) <= 1,
            np.clip(e, -1, 1),
            min(mu, 1) / (1 + max(y.max(), -y.min())) ** 2,
        )
        return (
            pull * (e - pull / Decimal(2)) + extra * e**2 / 2,
            pull + extra * e,
            [(inside + extra).T],
        )
    if model == "probit":
        sign = 2 * y - 1
        loss, hazard = np.vectorize(_probit, otypes=[object, object])(sign * z)
        return loss, -sign * hazard, [(hazard * (hazard + sign * z)).T]
    if model == "logistic":
        loss, slopes, curvatures = _loss("softmax", np.c_[0 * z, z], np.c_[1 - y, y], mu)
        return loss, slopes[:, 1:], [curvatures[1][1:]]
    z = z - z.max(axis=1, keepdims=True)
    with localcontext(prec=50):
        odds = exp(np.maximum(+z, Decimal(-2000)))
        logs = log(odds.sum(axis=1))
    p, own = odds / odds.sum(axis=1, keepdims=True), np.eye(z.shape[1], dtype=int)
    curvatures = [
        [pk * (int(same) - pl) for pl, same in zip(p.T, row, strict=True)]
        for pk, row in zip(p.T, own, strict=True)
    ]
    return logs - (z * y).sum(axis=1), p - y, curvatures


def _probit(margin):
    m = mpmath.mpf(str(min(max(margin, -(10**6)), 40)))
    below = mpmath.ncdf(m)
    return Decimal(str(-mpmath.log(below))), Decimal(str(mpmath.npdf(m) / below))


def _solve(matrix, vector):
    """Gaussian elimination. The matrix is positive semidefinite, so it needs no pivoting."""
    both = np.c_[matrix + np.diag(matrix.diagonal() / 10**100 + Decimal("1e-900")), vector]
    for j in range(len(both)):
        both[j + 1 :, j:] -= np.outer(both[j + 1 :, j] / both[j, j], both[j, j:])
    x = both[:, -1]
    for j in reversed(range(len(both))):
        x[j] = (x[j] - (both[j, j + 1 : -1] * x[j + 1 :]).sum()) / both[j, j]
    return x
