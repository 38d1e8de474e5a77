"""Choose well-conditioned coordinates from among a problem's scores and its weights."""

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array


def pivot_coordinates(
    scores: Array, strengths: Array, working: Array, centered: Array
) -> tuple[Array, Array, Array]:
    """Change coordinates, so that each one is a row of `scores` or of `strengths × working`.

    This is Gauss-Jordan elimination on the columns, with complete pivoting, which stays accurate
    however the rows and columns are scaled. Returns the three matrices in the new coordinates.
    """
    rank, count = scores.shape
    stack = np.vstack([scores, working, centered])
    importance = np.vstack([np.ones((rank, 1)), strengths])
    waiting, rounding = np.ones(count), 1e-14 * np.abs(scores).max(axis=0)
    for turn in range(count):
        progress.checkpoint()
        sizes = np.abs(stack[: len(importance)]) * importance * waiting
        free_intercept = turn == 0 and strengths[0, 0] == 0
        i, j = (0, 0) if free_intercept else divmod(int(sizes.argmax()), count)
        pivot, row = stack[:, j] / stack[i, j], stack[i].copy()
        stack -= np.outer(pivot, row)
        stack[:, j], waiting[j] = pivot / importance[i], 0
        if rank < count:  # what is left of a column that repeats others is rounding
            rounding = np.maximum(rounding, rounding[j] * np.abs(row / row[j]))
            stack[:rank, (waiting > 0) & (np.abs(stack[:rank]).max(axis=0) < rounding)] = 0
    return stack[:rank], stack[rank : len(importance)], stack[len(importance) :]
