"""The QR factor of the design matrix: which columns are independent, and least squares."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from regviz.core import progress
from regviz.core.arrays import TILE_CELLS, Array, tiles

# Columns of unit length are dependent when some mix of them is shorter than this.
DEPENDENT = 1e-13


@dataclass(frozen=True, eq=False)
class Columns:
    """The independent columns of X, earliest first, and how the others depend on them.

    `X[:, kept] * scale = Q R`. The scales are powers of two, which round nothing.
    """

    kept: list[int]
    follows: dict[int, list[int]]  # each other column: the kept ones of which it is a mix
    scale: Array
    R: Array
    projected: Array  # Qᵀ y
    projections: Array  # Qᵀ X, with the dependent columns too

    @classmethod
    def of(cls, X: Array, y: Array | None = None, removed: Array | None = None) -> "Columns":
        """Factor X, and carry y along for `least_squares`.

        `removed` is what centering took from each column, when the first is the intercept's.
        Dependence is judged with it put back, since the data was rounded at that size.
        """
        n, count = X.shape
        scale = np.ldexp(1.0, -np.frexp(np.maximum(X.max(axis=0), -X.min(axis=0)))[1])
        R = np.zeros((count + 1, count + 1))
        # The R factor of [R; more rows] is that of all so far. A tile has more rows than R.
        for rows in tiles(n, min(count + 1, TILE_CELLS // (3 * count))):
            part = X[rows]
            stack = np.zeros((count + 1 + len(part), count + 1), order="F")
            stack[: count + 1], stack[count + 1 :, :count] = R, part * scale
            if y is not None:
                stack[count + 1 :, count] = y[rows]
            R = np.asarray(np.linalg.qr(stack, mode="r"))

        unit = R[:, :count].copy()
        if removed is not None:
            unit += np.outer(R[:, 0] / scale[0], removed * scale)
        lengths = np.linalg.norm(unit, axis=0)
        unit /= np.where(lengths > 0, lengths, 1.0)
        kept, follows = list(range(count)), {}
        if not _are_independent(unit):
            kept = _find_independent_columns(unit, n)
            others = sorted(set(range(count)) - set(kept))
            factor = np.asarray(np.linalg.qr(unit[:, [*kept, *others]], mode="r"))
            for place, j in enumerate(others, len(kept)):
                earlier = int(np.searchsorted(kept, j))
                mix = solve_triangular(factor[:earlier, :earlier], factor[:earlier, place])
                follows[j] = [kept[i] for i in np.flatnonzero(np.abs(mix) > 1e-7)]
            R = np.asarray(np.linalg.qr(R[:, [*kept, count, *follows]], mode="r"))
        rank, places = len(kept), np.argsort([*kept, count, *follows])[:count]
        return cls(
            kept, follows, scale[kept], R[:rank, :rank], R[:rank, rank], R[:rank, places] / scale
        )

    def whitening(self) -> Array:
        """T, `(d + 1, rank)`, such that X T has orthonormal columns. T Tᵀ is (XᵀX)⁻¹."""
        T = np.zeros((len(self.kept) + len(self.follows), len(self.kept)))
        # The same back substitution as SciPy's, whose own BLAS threads would fight with NumPy's.
        T[self.kept] = self.scale[:, None] * np.linalg.inv(self.R)
        return T

    def least_squares(self, X: Array, y: Array) -> Array:
        """The w that minimises ‖X w − y‖, with zeros for the dependent columns.

        XᵀX is never formed. A small or ill-conditioned fit is refined, with the slope
        Xᵀ(y − X w) in extra precision, which wins back the digits that QR lost.
        """
        w = solve_triangular(self.R, self.projected)
        if X.size <= 20_000 or np.linalg.cond(self.R) > 1e3:
            scaled = X[:, self.kept]
            halves = _split(np.multiply(scaled, self.scale, out=scaled), len(X), out=scaled)
            for _ in range(2):
                half = solve_triangular(self.R, _slope(*halves, y, w), trans="T")
                w = w + solve_triangular(self.R, half)
        weights = np.zeros(X.shape[1])
        weights[self.kept] = w * self.scale
        return weights


def _find_independent_columns(unit: Array, most: int) -> list[int]:
    """The columns that are independent of earlier ones.

    Gram-Schmidt finds those that plainly are not. Only if the rest are still dependent does each
    get a test of its own, which costs far more.
    """
    kept: list[int] = []
    spanned = np.zeros((0, len(unit)))
    for j, column in enumerate(unit.T):
        progress.checkpoint()
        rest = column - spanned @ column @ spanned
        rest -= spanned @ rest @ spanned
        if len(kept) < most and (length := np.linalg.norm(rest)) > DEPENDENT:
            kept, spanned = [*kept, j], np.vstack([spanned, rest / length])
    if _are_independent(unit[:, kept]):
        return kept
    kept = []
    for j in range(unit.shape[1]):
        if len(kept) < most and _are_independent(unit[:, [*kept, j]]):
            kept.append(j)
    return kept


def _are_independent(unit: Array) -> bool:
    singular = np.linalg.svd(unit, compute_uv=False)
    return bool(singular[-1] > DEPENDENT * singular[0])


def _split(values: Array, terms: int, out: Array | None = None) -> tuple[Array, Array]:
    """values = head + tail. Heads have so few bits that `terms` products of two add up exactly."""
    bits = (53 - terms.bit_length()) // 2
    exponent = np.frexp(max(values.max(), -values.min()))[1] - bits
    head = np.ldexp(values, -exponent)
    np.ldexp(np.rint(head, out=head), exponent, out=head)  # in place, since X may be large
    return head, np.subtract(values, head, out=out)


def _slope(X_head: Array, X_tail: Array, y: Array, w: Array) -> Array:
    """Xᵀ(y − X w), where nearly everything cancels. Only the small tails suffer rounding."""
    w_head, w_tail = _split(w, len(y))
    fitted = X_head @ w_head
    rough = y - fitted
    lost = (y - (rough - (rough - y))) - (fitted + (rough - y))  # what that subtraction rounded off
    rest = lost - (X_head @ w_tail + X_tail @ w)
    head = _split(rough + rest, len(y))[0]
    tail = (rough - head) + rest
    return np.asarray(head @ X_head + (tail @ X_head + (head + tail) @ X_tail))
