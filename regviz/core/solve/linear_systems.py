"""Solve H x = b, where H is a positive semidefinite Hessian."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from regviz.core.arrays import Array
from regviz.core.lazy import lazy

Operator = Callable[[Array], Array]

MIN_PIVOT = 1e-4  # below this, Cholesky has lost too many of the flattest direction's digits
MIN_ROOT = 1e-12  # the same for QR, which adds this much in every direction
# Beyond so many weights, or rows × weights, QR would take too long.
MAX_ROOT_SIZE, MAX_ROOT_CELLS = 210, 200_000


@dataclass(frozen=True, eq=False)
class Hessian:
    """H as a matrix and, where that is affordable, a way to make a root R, with H = Rᵀ R.

    Forming H squares R's condition number. Where that loses a direction, R is used.
    """

    matrix: Array
    make_root: Callable[[], Array] | None = None

    def __add__(self, other: "Hessian") -> "Hessian":
        if self.make_root is None or other.make_root is None:
            return Hessian(self.matrix + other.matrix)
        return Hessian(self.matrix + other.matrix, lambda: np.vstack([self.root, other.root]))

    @classmethod
    def of_rows(cls, rows: Array, outputs: int = 1) -> "Hessian":
        """Rᵀ R, in each output's own block."""
        return cls(
            _repeat_on_diagonal(rows.T @ rows, outputs), lambda: _repeat_on_diagonal(rows, outputs)
        )

    @lazy
    def root(self) -> Array:
        """R."""
        assert self.make_root is not None
        return self.make_root()

    @property
    def uses_root(self) -> bool:
        """Whether the matrix has proved too inexact."""
        return "root" in vars(self)

    def times(self, x: Array) -> Array:
        """H x."""
        flat = x.ravel()
        product = self.root @ flat @ self.root if self.uses_root else self.matrix @ flat
        return np.asarray(product.reshape(x.shape))

    def inverse(self) -> Operator:
        """b → H⁻¹ b for each row of b. A flat direction gets the least curvature that shows."""
        diagonal = self.matrix.diagonal()
        unit = 1 / np.sqrt(np.maximum(diagonal, max(1e-60 * diagonal.max(), 1e-200)))
        factor = _cholesky(self.matrix * unit * unit[:, None])
        if factor.diagonal().min() < MIN_PIVOT and self.make_root and len(unit) <= MAX_ROOT_SIZE:
            rows = np.vstack([self.root * unit, MIN_ROOT * np.eye(len(unit))])
            # With the largest rows first, the small ones keep their digits.
            factor = np.asarray(np.linalg.qr(rows[np.argsort(-np.abs(rows).max(axis=1))], mode="r"))

        def solve(b: Array) -> Array:
            x = lapack.dpotrs(factor, (b.reshape(-1, len(unit)) * unit).T)[0]
            return np.asarray(x.T * unit).reshape(b.shape)

        return solve


def _repeat_on_diagonal(block: Array, count: int) -> Array:
    """So many copies of the block, along a diagonal."""
    result = np.zeros((count, len(block), count, block.shape[1]))
    np.einsum("kakb->kab", result)[...] = block
    return result.reshape(count * len(block), count * block.shape[1])


def triangle(rows: Array) -> Array:
    """No more rows than columns, with the same Rᵀ R."""
    return np.asarray(np.linalg.qr(rows, mode="r")) if len(rows) > rows.shape[1] else rows


def _cholesky(matrix: Array) -> Array:
    """The upper factor of a matrix whose diagonal is 1, with the least addition that works."""
    added = 1e-15
    while True:
        matrix.flat[:: len(matrix) + 1] = 1 + added
        try:
            return np.asarray(np.linalg.cholesky(matrix).T)
        except np.linalg.LinAlgError:
            if (added := 30 * added) > 1e3 * len(matrix):
                raise
