"""The one test that weights must pass to be called an optimum.

A convex objective is least where the gradients of the rows and of the penalty cancel. They are
added up along each direction of a well-conditioned basis, so none can hide behind a larger one.
"""

import numpy as np
from scipy.linalg import blas

from regviz.core.arrays import Array
from regviz.core.solve.basis import Basis
from regviz.core.solve.result import RESOLUTION, Result

TOLERANCE = 1e-5  # what may be left of the gradients, as a fraction of their size
ROUNDING = 1e-14  # of a sum, as a fraction of its terms
ON_KINK = 1e-7  # how far a score may be from a kink, as a fraction of the labels' spread
MAX_SCORE_ERROR = 1e-3  # from rounding, as a fraction of the labels' spread
MAX_KEPT_CONDITION = 1e10
LASSO_GAP = 1e-9  # what L1's claimed slopes may miss of it, as a fraction of the objective


def is_optimum(basis: Basis, result: Result, centered: Array, value: float) -> bool:
    """Whether a solver's result is an optimum. Its objective is `value`.

    The rows' gradients are worked out anew from `centered`, the weights that predictions will use.
    At a kink the slope may be anything between those on its two sides, so the method's is taken.
    """
    objective, coordinates = basis.centered.objective, result.coordinates
    family, X, y = objective.family, objective.X, objective.targets
    column_sizes = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    cancellation = column_sizes @ np.abs(basis.to_scores)  # in the column of each coordinate
    terms = float((np.abs(centered) @ column_sizes + np.abs(coordinates) @ cancellation).max())

    if _is_too_inexact(basis, terms):
        return False

    scores = objective.scores(centered)
    slopes = family.gradient(scores, y)
    if result.loss_slopes is not None:
        deviations = np.abs(y - np.median(y))
        near = 100 * ROUNDING * terms + ON_KINK * (np.median(deviations) or np.mean(deviations))
        sides = (family.gradient(scores + shift, y) for shift in (-near, near))
        slopes = np.clip(result.loss_slopes, *sides)
    size = _root_mean_square(slopes)
    if basis.problem.classes:  # a row's curvature is about as large as its slope
        size *= 1 + ROUNDING / TOLERANCE * terms
    else:  # the slopes of a perfect fit are all rounding
        blur = ROUNDING / TOLERANCE * terms
        size += _root_mean_square(
            family.gradient(scores + blur, y) - family.gradient(scores - blur, y)
        )
    allowed = size * (TOLERANCE + ROUNDING * cancellation)
    left = slopes @ X @ basis.to_scores / len(X)

    penalties = [(basis.ridge, coordinates @ basis.ridge.T)]
    if len(basis.lasso):
        charges = coordinates @ basis.lasso.T
        claimed = (
            np.sign(charges) if result.lasso_slopes is None else result.lasso_slopes.clip(-1, 1)
        )
        rounding = ROUNDING * (np.abs(coordinates) @ np.abs(basis.lasso).T).sum()
        rounding += size * (RESOLUTION * np.std(y) + 1e-16 * np.abs(y).max())
        if (np.abs(charges) - claimed * charges).sum() > LASSO_GAP * value + rounding:
            return False
        penalties.append((basis.lasso, claimed))
    for rows, term_slopes in penalties:
        left += term_slopes @ rows
        allowed += TOLERANCE * np.abs(term_slopes).max(axis=0) @ np.abs(rows)
    moving = basis.problem.objective.free[:: X.shape[1]]
    return bool((np.abs(left[moving]) <= allowed).all())


def _is_too_inexact(basis: Basis, terms: float) -> bool:
    """Whether rounding is so large that any weights would pass."""
    y, columns = basis.problem.objective.targets, basis.columns
    if 1e-16 * terms > MAX_SCORE_ERROR * np.std(y) + 1e-12 * np.abs(y).max():
        return True
    # Powers fade into dependence by degrees. If some were left out as dependent while others that
    # were kept nearly are, those left out may have had more to give.
    if columns is None or not columns.follows or len(columns.kept) == y.shape[1]:
        return False
    if np.linalg.cond(columns.R / np.linalg.norm(columns.R, axis=0)) < MAX_KEPT_CONDITION:
        return False
    sizes = np.abs(columns.projections).max(axis=0) / np.sqrt(y.shape[1])
    return bool(
        (sizes @ np.abs(basis.to_centered)).max() > MAX_KEPT_CONDITION / 100
    )  # no penalty bars it


def _root_mean_square(values: Array) -> float:
    """By BLAS's norm, in which the squares of tiny values do not underflow."""
    return float(blas.dnrm2(values.ravel()) / np.sqrt(values.shape[-1]))
