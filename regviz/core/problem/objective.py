"""The function that descent minimises. It alone brings in X, the average and the penalty."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.arrays import Array, Indices, Mask, tiles
from regviz.core.lazy import lazy
from regviz.core.models.family import Family, LogSumExp


@dataclass(frozen=True, eq=False)
class Objective:
    """mean loss + (l2 / 2) ‖W‖² + l1 ‖W‖₁.

    The penalties spare the intercepts unless `penalize_intercept`. The row `reference`,
    if there is one, is held at zero.
    """

    family: Family
    X: Array
    targets: Array
    l2: float = 0.0
    l1: float = 0.0
    reference: int | None = None
    penalize_intercept: bool = False

    @lazy
    def shape(self) -> tuple[int, int]:
        """The shape of the weights."""
        return len(self.targets), self.X.shape[1]

    @property
    def has_penalty(self) -> bool:
        """Whether anything is added to the mean loss."""
        return self.l2 > 0 or self.l1 > 0

    @property
    def name(self) -> str:
        """The word on screen for `value`: "loss" or "objective"."""
        return "objective" if self.has_penalty else "loss"

    @property
    def redundant(self) -> bool:
        """Whether every class has its own weights, so that a common shift changes no loss."""
        return len(self.targets) > 1 and self.reference is None

    @lazy
    def penalized(self) -> Array:
        """1 for each column that the penalties act on, else 0."""
        return np.array([float(self.penalize_intercept)] + [1.0] * (self.shape[1] - 1))

    @lazy
    def level(self) -> Array:
        """1 for each column along which a common shift leaves the objective level, else 0."""
        if not self.redundant:
            return np.zeros(self.shape[1])
        return 1 - self.penalized if self.has_penalty else np.ones(self.shape[1])

    @lazy
    def free(self) -> Mask:
        """Which of the flattened weights may move."""
        outputs, columns = self.shape
        return np.repeat([row != self.reference for row in range(outputs)], columns)

    @lazy
    def units(self) -> Array:
        """For each `free` weight, the change that moves the scores by about 1."""
        sizes = np.einsum("ij,ij->j", self.X, self.X) / len(self.X)
        sizes = np.sqrt(sizes + self.l2 * self.penalized)
        return 1 / np.resize(np.where(sizes > 0, sizes, 1.0), self.free.sum())

    @lazy
    def pass_work(self) -> int:
        """The work of one pass over the rows."""
        return self.targets.size * (1 + self.shape[1] // 16)

    def rows(self, chosen: Indices | slice) -> "Objective":
        """The same objective on some of the rows: a mini-batch."""
        return replace(self, X=self.X[chosen], targets=self.targets[:, chosen])

    def scores(self, weights: Array) -> Array:
        """`(..., outputs, d + 1)` → `(..., outputs, n)`."""
        flat = weights.reshape(-1, weights.shape[-1]) @ self.X.T
        return flat.reshape(*weights.shape[:-1], len(self.X))

    def loss(self, weights: Array) -> Array:
        """The mean loss of `(..., outputs, d + 1)` weights → `(...)`."""
        stack = weights.reshape(-1, *self.shape)
        result = np.empty(len(stack))
        for tile in tiles(len(stack), self.targets.size):
            result[tile] = self.family.mean_loss(self.scores(stack[tile]), self.targets)
        return result.reshape(weights.shape[:-2])

    def penalty(self, weights: Array) -> Array:
        """(l2 / 2) ‖W‖² + l1 ‖W‖₁ → `(...)`."""
        sizes = np.abs(weights * self.penalized)
        return np.asarray((sizes * (self.l2 / 2 * sizes + self.l1)).sum(axis=(-2, -1)))

    def value(self, weights: Array) -> Array:
        """The objective → `(...)`."""
        loss = self.loss(weights)
        return loss + self.penalty(weights) if self.has_penalty else loss

    def gradient(self, weights: Array) -> Array:
        """The mean of ∂loss/∂score × feature, plus l2 W. L1 is left to `shrink`."""
        slopes = self.family.gradient(weights @ self.X.T, self.targets)
        return self.completed(slopes @ self.X / len(self.X), weights)

    def completed(self, gradient: Array, weights: Array) -> Array:
        """Turn the mean loss's gradient into the objective's, in place."""
        if self.l2:
            gradient += self.l2 * self.penalized * weights
        if self.reference is not None:
            gradient[..., self.reference, :] = 0
        return gradient

    def hessian(self, weights: Array) -> Array:
        """The mean of ∂²loss/∂score² ⊗ x xᵀ, plus l2, over the `free` flattened weights."""
        outputs, columns = self.shape
        moving = [k for k in range(outputs) if k != self.reference]
        large = outputs > 3 or (outputs > 2 and len(self.X) * weights.size**2 > 1e7)
        if large and isinstance(self.family, LogSumExp):
            blocks = self._softmax_blocks(weights)[moving][:, :, moving]
        else:
            blocks = np.zeros((len(moving), columns, len(moving), columns))
            for rows in tiles(len(self.X), columns):
                X = self.X[rows]
                curvature = self.family.curvature(weights @ X.T, self.targets[:, rows])
                for a, k in enumerate(moving):
                    for b in range(a + 1):
                        blocks[a, :, b] += (X.T * curvature[k, moving[b]]) @ X
        lower, places = blocks.reshape(len(moving) * columns, -1), np.arange(len(moving) * columns)
        hessian = np.where(places[:, None] >= places, lower, lower.T) / len(self.X)
        hessian[places, places] += self.l2 * self.penalized[places % columns]
        return hessian

    def _softmax_blocks(self, weights: Array) -> Array:
        """The same sums as one product: class k's block with class l is −Σ pₖ pₗ x xᵀ.

        A class's blocks add up to zero, which gives its own with no cancellation.
        """
        total = np.zeros((weights.size, weights.size))
        for rows in tiles(len(self.X), weights.size // 8):
            p = self.family.mean(weights @ self.X[rows].T)
            p[p < 1e-100] = 0  # their products would be subnormal, which is slow
            spread = (p[:, None] * self.X[rows].T).reshape(weights.size, -1)
            total -= spread @ spread.T
        blocks, own = total.reshape(*self.shape, *self.shape), np.arange(len(weights))
        blocks[own, :, own] = 0
        blocks[own, :, own] = -blocks.sum(axis=2)
        return blocks

    def shrink(self, weights: Array, rate: float) -> Array:
        """L1's proximal step: move each weight toward zero by rate × l1, and stop there."""
        reach = rate * self.l1 * self.penalized
        return weights - np.clip(weights, -reach, reach)

    @lazy
    def max_curvature(self) -> float:
        """No eigenvalue of the Hessian is larger, anywhere. Exact for a quadratic loss."""
        if np.isinf(self.family.max_curvature):
            return np.inf
        bound = self.family.max_curvature * self.X.T @ self.X / len(self.X)
        return float(np.linalg.eigvalsh(bound + np.diag(self.l2 * self.penalized))[-1])

    @property
    def safe_rate(self) -> float:
        """Below this rate, full-batch gradient descent never raises the objective."""
        return 2 / self.max_curvature
