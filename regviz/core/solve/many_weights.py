"""Softmax with many weights: Newton's method by conjugate gradients, with no Hessian.

Its time goes in products with X, so they use a compact copy of the rows. Only the last steps'
gradients, which decide where it ends, use X itself.
"""

from functools import partial
from typing import Any

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array, tiles
from regviz.core.solve.basis import Basis
from regviz.core.solve.linear_systems import Operator, conjugate_gradients
from regviz.core.solve.newton import line_search
from regviz.core.solve.optimality import Result
from regviz.core.solve.separation import splits

BLOCK = 50_000  # numbers. BLAS multiplies a block this small without first copying it.
NEAR = 1e-4  # once a step gains less than this fraction of the objective, gradients are exact
LEFT = 1e-11  # and the last step leaves less than this fraction
MOST_PRODUCTS = 200  # for one step
SAMPLE, RANK = 1000, 64  # the rows and the directions of the preconditioner


class CompactRows:
    """The rows in a basis's coordinates, in single precision, as `(blocks, columns, rows)`."""

    def __init__(self, basis: Basis) -> None:
        X, change = basis.centered.objective.X, basis.to_scores
        self.count, columns = len(X), change.shape[1]
        count = -(-len(X) * columns // BLOCK)
        self.size = size = 16 * -(-len(X) // (16 * count))
        self.blocks = np.zeros((-(-len(X) // size), columns, size), np.float32)
        scales, shifts = change.diagonal().copy(), change[0] * (np.arange(columns) > 0)
        for block, first in zip(self.blocks, range(0, len(X), size), strict=True):
            progress.checkpoint()
            rows = X[first : first + size]
            # With no factor of the columns, a basis only shifts and scales each of them.
            block[:, : len(rows)] = (rows @ change if basis.columns else rows * scales + shifts).T

    def scores(self, coordinates: Array) -> Array:
        """`(outputs, columns)` → `(outputs, n)`."""
        products = (coordinates.astype(np.float32) @ self.blocks).transpose(1, 0, 2)
        scores: Any = products.reshape(len(coordinates), -1)[:, : self.count]
        return np.asarray(scores)

    def mean_pull(self, slopes: Array) -> Array:
        """The mean over the rows of slope × row: `(outputs, n)` → `(outputs, columns)`."""
        padded = np.zeros((len(self.blocks) * self.size, len(slopes)), np.float32)
        padded[: self.count] = slopes.T
        stacked, total = padded.reshape(len(self.blocks), self.size, -1), 0.0
        for tile in tiles(len(stacked), self.blocks.shape[1]):
            total += (self.blocks[tile] @ stacked[tile]).sum(axis=0).astype(float)
        return np.asarray(np.transpose(total) / self.count)

    def sample(self, chances: Array) -> Array:
        """`SAMPLE` rows, each as often as its chance says."""
        edges = np.cumsum(chances, dtype=float)
        chosen = np.searchsorted(edges, (np.arange(SAMPLE) + 0.5) / SAMPLE * edges[-1])
        return np.asarray(self.blocks[chosen // self.size, :, chosen % self.size])


class Preconditioner:
    """The Hessian if all classes were alike: a few steep directions, and a diagonal."""

    def __init__(self, rows: CompactRows, ridge: Array) -> None:
        self.rows, self.ridge, self.made_at = rows, ridge, np.inf
        shape = len(ridge), min(RANK, len(ridge) // 3)
        self.directions = np.random.RandomState(0).standard_normal(shape).astype(np.float32)

    def at(self, curvatures: Array) -> Operator:
        """g → about H⁻¹ g, where each row's loss has this curvature in a usual direction."""
        usual = float(curvatures.mean()) + 1e-30
        if usual < self.made_at / 2:
            self._follow(self.rows.sample(curvatures))
            self.made_at = usual
        diagonal = self.rest + self.ridge / usual
        scaled = self.steep / diagonal[:, None]
        inner = np.linalg.inv(np.eye(scaled.shape[1]) + self.steep.T @ scaled)
        return lambda g: (g / diagonal - g @ scaled @ inner @ scaled.T) / usual  # Woodbury's

    def _follow(self, sample: Array) -> None:
        """Nyström's approximation of the sample's mean x xᵀ, after a step of power iteration."""
        Q = self.directions = np.linalg.qr(sample.T @ (sample @ self.directions))[0]
        products = (sample.T @ (sample @ Q)).astype(float) / len(sample)
        values, vectors = np.linalg.eigh(Q.T @ products)
        self.steep = products @ vectors / np.sqrt(np.maximum(values, 1e-5 * values[-1]))
        whole = np.einsum("ij,ij->j", sample, sample) / len(sample)
        self.rest = np.maximum(whole - (self.steep**2).sum(axis=1), 0) + 0.02 * whole.mean()


def minimize(basis: Basis, guess: Array | None, steps: int) -> Result:
    """Step until next to nothing is left to gain or, with no penalty, the classes are split."""
    own, rows, columns = basis.centered.objective, CompactRows(basis), basis.to_scores.shape[1]
    family, y, moving = own.family, own.targets, basis.problem.objective.free[:: own.shape[1], None]
    if basis.columns:
        ridge = basis.ridge.T @ basis.ridge
        stiffness, charged = ridge.diagonal(), partial(np.dot, b=ridge)
    else:
        stiffness = np.square(basis.ridge).sum(axis=0)
        charged = partial(np.multiply, stiffness)

    def value_at(length: float) -> float:
        there = here + length * step
        loss = family.mean_loss(scores + length * change, y)
        return float(loss + np.vdot(there, charged(there)) / 2)

    def times(v: Array) -> Array:
        rises = rows.scores(v)  # (diag p − p pᵀ) × these is the change of the rows' slopes
        rises -= np.einsum("ki,ki->i", rough_p, rises)
        return np.asarray((rows.mean_pull(rises * rough_p) + charged(v)) * moving)

    here, scores = np.zeros((len(y), columns)), np.zeros(y.shape)
    step, change = (here, scores) if guess is None else (guess, rows.scores(guess))
    value, closeness, preconditioner = value_at(0), 1.0, Preconditioner(rows, stiffness)
    if guess is not None and (lower := value_at(1)) < value:
        here, scores, value = guess, change.astype(float), lower
    steepness = 0.0
    for turn in range(steps):
        progress.report(turn / (turn + 4))
        if not len(basis.ridge) and splits(scores, y):
            return Result(here, True)
        if exact := closeness < NEAR:
            scores = own.scores(here @ basis.to_scores.T)
            value = value_at(0)
        p = family.mean(scores)
        pull = (p - y) @ own.X @ basis.to_scores / len(own.X) if exact else rows.mean_pull(p - y)
        gradient, rough_p = (pull + charged(here)) * moving, np.where(p < 1e-12, 0, p).astype("f4")
        rough = preconditioner.at((1 - np.einsum("ki,ki->i", p, p)).clip(0) / (len(p) - 1))
        # What is left to gain falls as the gradient's square does.
        steepness, before = float(np.vdot(gradient, rough(gradient))), steepness
        expected = closeness * steepness / before if before else 1.0
        tolerance = min(0.3, max(closeness**0.25, 0.03, (LEFT / max(2 * expected, LEFT)) ** 0.5))
        step, solved = conjugate_gradients(times, rough, -gradient, tolerance, MOST_PRODUCTS)
        step -= step.mean(axis=0) * own.redundant
        gain = -float(np.vdot(gradient, step))
        if (closeness := abs(gain) / value) * tolerance**2 < LEFT and solved and exact:
            return Result(here + step, True)
        change = rows.scores(step)
        length, value = line_search(value_at, value, gain, 1.0)
        here, scores = here + length * step, scores + length * change
    return Result(here, False)
