"""Newton's method for many small problems at once, where each call costs more than its sums."""

from collections.abc import Sequence

import numpy as np

from regviz.core.arrays import Array
from regviz.core.problem.objective import Objective


def optima(objectives: Sequence[Objective], start: Array) -> Array:
    """The optima of unpenalised problems of one family and size. Softmax's first row is held.

    NaN unless the steps shrink to nothing where the loss curves firmly, so that it has one optimum.
    """
    family, (outputs, columns), held = objectives[0].family, start.shape, int(len(start) > 1)
    units = np.array([each.units[:columns] for each in objectives])[:, None]
    X = np.array([each.X for each in objectives]) * units
    y, weights = np.array([each.targets for each in objectives]), start / units
    squares = (X[..., None] * X[..., None, :]).reshape(*X.shape[:2], -1)
    found, left, moving = np.full(weights.shape, np.nan), np.arange(len(X)), outputs - held
    for _ in range(30):
        count, n, scores = len(X), X.shape[1], weights @ X.swapaxes(1, 2)
        slopes = (family.gradient(scores, y) @ X)[:, held:].reshape(count, -1, 1) / n
        bends = family.curvature(np.hstack(list(scores)), np.hstack(list(y)))[held:, held:]
        blocks = bends.reshape(-1, count, n).swapaxes(0, 1) @ squares / n
        blocks = blocks.reshape(count, moving, moving, columns, columns).swapaxes(2, 3)
        hessians = blocks.reshape(count, moving * columns, -1) + 1e-12 * np.eye(moving * columns)
        steps = np.zeros(weights.shape)
        steps[:, held:] = -np.linalg.solve(hessians, slopes).reshape(count, moving, columns)
        sizes = np.abs(steps).max(axis=(1, 2))
        steps *= 8 / np.maximum(sizes, 8)[:, None, None]
        if (doubted := np.flatnonzero(sizes > 0.1)).size:
            losses = family.loss(scores, y).mean(axis=1)
            for _ in range(12):  # halve the long steps that go uphill
                there = (weights + steps)[doubted] @ X[doubted].swapaxes(1, 2)
                doubted = doubted[family.loss(there, y[doubted]).mean(axis=1) > losses[doubted]]
                if not doubted.size:
                    break
                steps[doubted] /= 2
        weights += steps
        if (done := sizes < 1e-7).any():  # the next step would be about the square of this one
            firm = np.flatnonzero(done)[np.linalg.eigvalsh(hessians[done])[:, 0] > 1e-6]
            found[left[firm]] = weights[firm]
            X, y, squares, weights, left = (each[~done] for each in (X, y, squares, weights, left))
            if not left.size:
                break
    return np.asarray(found * units)
