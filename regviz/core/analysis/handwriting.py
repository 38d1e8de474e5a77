"""Strokes of a pen as an image, prepared as the handwritten digits were.

Their makers scaled each digit to the height of a 32 × 32 bitmap, centered it, and counted the inked
points in each block of 4 × 4. A linear model is sensitive to slant, so a drawing is also sheared
upright, which is called deskewing.
"""

from collections.abc import Sequence

import numpy as np

from regviz.core.arrays import Array

SIDE, BLOCK = 32, 4
WIDTHS = 14, 16  # of the pen's path, in the set's digits other than 1
INK = 310  # points that an average digit of the set covers
RADII = 2.2, 4.8  # of the pen
# Across for each unit up. With none, many 7s are read as 3s. With more, 4s and 6s suffer.
TARGET_SLANT = 0.04
MAX_SHEAR = 0.6


def prepared(strokes: Sequence[Array]) -> Array:
    """`(8, 8)` from 0 to 1, for strokes of `(points, 2)` with y upward."""
    if not strokes:
        return np.zeros((SIDE // BLOCK,) * 2)
    strokes = deskew(strokes)
    points = np.concatenate(strokes)
    middle, (width, height) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    up = (SIDE - 5) / max(height, width / 4, 1e-9)
    # A narrow mark, such as a 1, stays narrow.
    across = up if width * up < 8 else np.clip(width * up, *WIDTHS) / width
    away = distances([(each - middle) * [across, up] + SIDE / 2 for each in strokes], SIDE)
    radius = np.clip(np.sort(away, axis=None)[INK], *RADII)
    return np.asarray((away <= radius).reshape(-1, BLOCK, SIDE // BLOCK, BLOCK).mean(axis=(1, 3)))


def deskew(strokes: Sequence[Array]) -> list[Array]:
    """Shear the strokes so that the least-squares slope of x on y is `TARGET_SLANT`."""
    starts = np.concatenate([each[:-1] for each in strokes])
    moves = np.concatenate([np.diff(each, axis=0) for each in strokes])
    if not moves[:, 1].any():
        return list(strokes)
    # Two Gauss points on each segment give the exact second moments of the ink along it.
    points = np.concatenate([starts + (0.5 + side / 12**0.5) * moves for side in (-1, 1)])
    covariance = np.cov(points.T, aweights=np.tile(np.hypot(*moves.T), 2), bias=True)
    shear = np.clip(TARGET_SLANT - covariance[0, 1] / covariance[1, 1], -MAX_SHEAR, MAX_SHEAR)
    return [each @ np.array([[1, 0], [shear, 1]]) for each in strokes]


def distances(strokes: Sequence[Array], side: int) -> Array:
    """From the middle of each unit square of a grid, top row first, to the nearest stroke."""
    starts = np.concatenate(strokes) @ [1, 1j]
    moves = np.concatenate([np.diff(each @ [1, 1j], append=each[-1] @ [1, 1j]) for each in strokes])
    ticks = np.arange(side) + 0.5
    offsets = (ticks + 1j * ticks[::-1, None])[..., None] - starts
    along = np.clip((offsets * moves.conj()).real / (np.abs(moves) ** 2 + 1e-12), 0, 1)
    return np.asarray(np.abs(offsets - along * moves).min(axis=-1))
