"""Coordinates in which a problem is well conditioned, with its penalty carried into them.

The powers of a feature such as a year are so alike that no solver can work on their weights. The
scores are better described by orthogonal columns, but the penalty is on the weights themselves. So
each coordinate here is either the weight of an orthogonal column or a penalised weight, whichever
the objective is more sensitive to. docs/maths.md has the method.
"""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.arrays import Array, Mask
from regviz.core.lazy import lazy
from regviz.core.models.family import Regression
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve.basis_objective import BasisObjective, usual_size
from regviz.core.solve.pivoting import pivot_coordinates
from regviz.core.solve.qr import Columns
from regviz.core.solve.result import Result

# A feature is centered before its powers are taken if its offset would cost over four digits.
MAX_CANCELLATION = 1e4
# Up to this condition number, an L2 penalty alone makes the columns good enough.
MAX_RIDGE_CONDITION = 1e6


@dataclass(frozen=True, eq=False)
class Basis:
    """Each matrix has a column for each coordinate."""

    problem: Problem
    centered: Problem  # the same model on centered features, or `problem` itself if none is far off
    columns: Columns | None  # the factor of `centered`'s columns, where one was needed
    to_working: Array  # the problem's own working weights
    to_centered: Array  # `centered`'s weights, from which scores are computed
    to_scores: Array  # weights on those columns that give the fitted rows' scores most exactly

    @classmethod
    def of(cls, problem: Problem) -> "Basis":
        """Without a penalty, the coordinates' columns are orthogonal and have mean square 1."""
        objective = problem.objective
        if (scaled := _scale_for_ridge(objective)) is not None:
            return cls(problem, problem, None, scaled, scaled, scaled)
        centered = problem.centered(MAX_CANCELLATION)
        X, y = centered.objective.X, objective.targets[0]
        columns = Columns.of(X, y, removed=centered.design.removed(problem.data.X, X))
        T = columns.whitening() * np.sqrt(len(X))
        if not objective.has_penalty:
            working = T
            if centered is not problem:
                working = problem.design.working(centered.design.own_units(T.T)).T
            return cls(problem, centered, columns, working, T, T)

        working = on_centered = np.eye(objective.shape[1])
        strengths = _penalty_strength(objective) * objective.penalized[:, None]
        if centered is not problem:
            # First the offsets alone, while the many zeros of the binomial expansion are exact.
            expansion = centered.design.working(problem.design.own_units(working)).T
            sizes = np.abs(X).max(axis=0)[:, None]
            _, working, on_centered = pivot_coordinates(
                sizes * expansion, strengths, working, expansion
            )
        spanned = columns.projections / np.sqrt(len(X))
        scores, working, on_centered = pivot_coordinates(
            spanned @ on_centered, strengths, working, on_centered
        )
        on_scores = on_centered
        if columns.follows:  # where columns cancel, their weights give rounding and not zero
            on_scores = T @ scores
            if centered is not problem:
                on_centered += T @ (scores - spanned @ on_centered)
        return cls(problem, centered, columns, working, on_centered, on_scores)

    @property
    def penalized(self) -> Array:
        """The rows of `to_working` that the penalties act on."""
        return np.asarray(self.to_working[self.problem.objective.penalized > 0])

    @lazy
    def ridge(self) -> Array:
        """As in `BasisObjective`."""
        l2 = self.problem.objective.l2
        return np.asarray(np.sqrt(l2) * self.penalized[: None if l2 else 0])

    @lazy
    def lasso(self) -> Array:
        """As in `BasisObjective`."""
        l1 = self.problem.objective.l1
        return l1 * self.penalized[: None if l1 else 0]

    @lazy
    def objective(self) -> BasisObjective:
        """The problem's objective in these coordinates. It holds a new matrix of the rows."""
        own = self.problem.objective
        # Without a penalty, pinning a class loses nothing.
        reference = 0 if own.redundant and not own.has_penalty else own.reference
        X = (self.to_scores.T @ self.centered.objective.X.T).T
        loss = replace(own, X=X, l2=0.0, l1=0.0, reference=reference)
        return BasisObjective(loss, self.ridge, self.lasso)

    def weights(self, result: Result) -> tuple[Array, Array]:
        """The working weights, with L1's zeros made exact, and the centered weights."""
        if (centered := result.centered_weights) is not None:
            if self.centered is self.problem:
                return centered, centered
            return self.problem.design.working(self.centered.design.own_units(centered)), centered
        coordinates, zeros = result.coordinates, result.zeros
        weights = coordinates @ self.to_working.T
        if zeros is not None:
            size = usual_size(coordinates, self.problem.objective.targets)
            rows = [
                self._make_zeros_exact(*each, size) for each in zip(coordinates, zeros, strict=True)
            ]
            coordinates, weights = np.swapaxes(rows, 0, 1)
        if self.centered is self.problem:
            return weights, weights
        return weights, coordinates @ self.to_centered.T

    def _make_zeros_exact(self, here: Array, zeros: Mask, size: float) -> tuple[Array, Array]:
        """One output's coordinates and working weights, with each zero that costs nothing."""
        rows, X = unit_rows(self.penalized), self.problem.objective.X[:, -len(self.penalized) :]
        single = np.count_nonzero(rows, axis=1) == 1  # these weights are coordinates
        zeros = zeros & (np.abs(rows @ here) <= np.where(single, 1e-10, 1e-12) * size)
        here = here * ~rows[zeros & single].any(axis=0)
        weights = self.to_working @ here
        penalized = weights[-len(rows) :]
        rounding = np.abs(rows @ here) <= 1e-13 * (np.abs(rows) @ np.abs(here))
        harmless = np.abs(penalized) * np.maximum(X.max(axis=0), -X.min(axis=0)) <= 1e-11 * size
        penalized[zeros & (rounding | harmless)] = 0
        return here, weights


def unit_rows(rows: Array) -> Array:
    """Each row over its largest entry."""
    return np.asarray(rows / np.abs(rows).max(axis=1, keepdims=True, initial=1e-300))


def _scale_for_ridge(objective: Objective) -> Array | None:
    """The columns less their means, scaled alike. None unless L2 keeps them well conditioned."""
    if objective.l1 or not objective.l2 or isinstance(objective.family, Laplace | Huber):
        return None
    X, square = objective.X, _penalty_strength(objective) ** 2
    sizes = np.einsum("ij,ij->j", X, X) / len(X)
    if sizes.sum() > MAX_RIDGE_CONDITION * square:
        return None
    shifts, means = np.eye(len(sizes)), X.mean(axis=0)
    if not objective.penalize_intercept:
        shifts[0, 1:], sizes[1:] = -means[1:], np.maximum(sizes - means**2, 0)[1:]
    return np.asarray(shifts / np.sqrt(sizes + square * objective.penalized))


def _penalty_strength(objective: Objective) -> float:
    """A change of 1 in a weight costs about as much as a change of this size in the scores."""
    spread = slope = 1.0
    if isinstance(objective.family, Regression) and np.ptp(y := objective.targets) > 0:
        middle = np.full(y.shape, np.median(y))
        spread = max(float(np.median(np.abs(y - middle))) or float(np.ptp(y)), 1e-100)
        slope = float(objective.family.gradient(np.full((1, 1), spread), np.zeros((1, 1)))[0, 0])
    return min(max(float(np.sqrt(objective.l2 * spread / slope)), objective.l1 / slope), 1e100)
