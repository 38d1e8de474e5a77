"""Decide whether the classes are separable, in which case no optimum exists.

A *margin* is a row's own score less its score for another class. A direction separates when it
lowers no margin and raises some: the loss then falls along it for ever. Neither large weights nor a
small gradient settles that. Counts are alike: those of 0 may fall, and the others must stay.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Array, Indices, tiles
from regviz.core.models.family import Kind
from regviz.core.problem.objective import Objective

FIRM_CURVATURE = 1e-6  # no separating direction curves this much once Newton's method has ended
FIRM_GRADIENT = 1e-4  # and no margin whose gradient is this large rises along one
MAX_ROUNDS = 100


class UndecidedError(Exception):
    """The search for a separating direction ended with no answer."""


def margins(scores: Array, targets: Array) -> Array:
    """`(outputs, n)`. With several outputs, a row's margin over its own class is 0."""
    if len(targets) == 1:
        return (2 * targets - 1) * scores
    return np.asarray(np.einsum("ki,ki->i", scores, targets) - scores)


def splits_all_rows(scores: Array, targets: Array) -> bool:
    """Whether these scores put every row in its own class."""
    each = margins(scores, targets)
    return bool((each if len(targets) == 1 else each + targets).min() > 1e-9)


def find_direction(loss: Objective, weights: Array) -> Array | None:
    """A separating direction, if there is one, given the weights at which Newton's method ended.

    The loss has no penalty, no redundancy, and orthogonal columns of mean square 1.
    """
    if loss.family.kind is Kind.NUMBER:  # counts of 0 are like a class, and the others must stay
        held = loss.targets[0] > loss.family.mean_range[0]
        loss = replace(loss, targets=np.zeros(loss.targets.shape))
        rows, _, signs = _margin_places(loss.targets)
    elif np.linalg.eigvalsh(loss.hessian(weights))[0] > FIRM_CURVATURE:
        return None
    else:
        rows, other, signs = _margin_places(loss.targets)
        slopes = loss.family.gradient(loss.scores(weights), loss.targets)
        held = np.abs(slopes)[other, rows] > FIRM_GRADIENT
    neutral = _find_neutral_directions(loss, rows[held], signs[:, held])
    return _find_separating_mix(loss, neutral) if len(neutral) else None


def is_ruled_out(loss: Objective, scores: Array, spans: Callable[[Indices], bool]) -> bool:
    """A proof that the optimum near these scores exists. False proves nothing.

    Two classes cannot part if the rows with a firm margin between them span every direction.
    """
    if loss.family.kind is Kind.NUMBER:
        return spans(np.flatnonzero(loss.targets[0] > loss.family.mean_range[0]))
    if len(scores) == 1:
        return spans(
            np.flatnonzero(np.abs(loss.family.gradient(scores, loss.targets)) > FIRM_GRADIENT)
        )
    own, groups = loss.targets > 0, np.arange(len(scores))
    firm = loss.family.mean(scores) > FIRM_GRADIENT
    for k, other in zip(*np.triu_indices(len(scores), 1), strict=True):
        rows = np.flatnonzero(own[k] & firm[other] | own[other] & firm[k])
        if groups[k] != groups[other] and spans(rows):
            groups[groups == groups[other]] = groups[k]
    return len(set(groups)) == 1


def span_widely(X: Array, whitening: Array, rows: Indices) -> bool:
    """Whether these rows reach well into every direction. It takes no copy of them."""
    if len(rows) < whitening.shape[1]:
        return False
    gram = sum((part := X[rows[tile]]).T @ part for tile in tiles(len(rows), 32))
    values = np.linalg.eigvalsh(whitening.T @ gram @ whitening)
    return bool(values[0] > 1e-4 * values[-1])  # a row on the edge of a split spans too little


def _margin_places(targets: Array) -> tuple[Indices, Indices, Array]:
    """Each margin's row and output, and `(outputs, margins)`: how that row's scores enter it."""
    if len(targets) == 1:
        return np.arange(targets.size), np.zeros(targets.size, np.intp), 2 * targets - 1
    other, rows = np.nonzero(targets == 0)
    signs = targets.astype(np.int8)[:, rows]  # as floats, ten classes would take 720 bytes a row
    return rows, other, signs - (np.arange(len(targets))[:, None] == other)


def _find_neutral_directions(loss: Objective, rows: Indices, signs: Array) -> Array:
    """Orthonormal directions, `(count, outputs, columns)`, that leave these margins as they are."""
    outputs, columns = loss.shape
    gram = np.zeros((outputs, columns, outputs, columns))
    for k, other in zip(*np.triu_indices(outputs, int(outputs > 1)), strict=True):
        between = rows[signs[k] * signs[other] != 0]
        block = sum((X := loss.X[between[tile]]).T @ X for tile in tiles(len(between), columns))
        gram[k, :, k] += block
        if other != k:
            gram[other, :, other] += block
            gram[k, :, other] = gram[other, :, k] = -block
    values, vectors = np.linalg.eigh(gram.reshape(loss.free.size, -1)[loss.free][:, loss.free])
    flat = vectors[:, values <= 1e-9 * values[-1]]
    directions = np.zeros((flat.shape[1], loss.free.size))
    directions[:, loss.free] = flat.T
    if not len(directions):
        return directions.reshape(0, outputs, columns)
    # Those sums square the changes, and so hide any below 10⁻⁵. Among these few, look closer.
    fine = np.zeros((len(directions), len(directions)))
    for tile in tiles(len(rows), loss.free.size // 8):
        own = signs[:, tile].T[:, :, None] * loss.X[rows[tile], None]
        changes = own.reshape(len(own), -1) @ directions.T
        fine += changes.T @ changes
    closer, mixes = np.linalg.eigh(fine)
    return np.asarray(mixes.T[closer <= 1e-18 * values[-1]] @ directions).reshape(
        -1, outputs, columns
    )


def _find_separating_mix(loss: Objective, directions: Array) -> Array | None:
    """A mix of these directions that separates, if there is one.

    It is the nearest such mix to a target, by non-negative least squares on the margins that have
    been seen to fall. The target is the sum of all the margins' own directions, whose nearest
    separating mix is zero only if there is no other.
    """
    from scipy.optimize import nnls  # slow to import, and rarely needed

    rows, other, signs = _margin_places(loss.targets)
    flat = directions.reshape(len(directions), -1)
    lengths = np.sqrt(np.einsum("ij,ij->i", loss.X, loss.X))[rows]
    totals = np.array([np.bincount(rows, sign / lengths, len(loss.X)) for sign in signs])
    target = flat @ (totals @ loss.X).ravel()
    scale, mix, held = np.linalg.norm(target), target, np.zeros((0, len(flat)))
    for _ in range(MAX_ROUNDS):
        progress.checkpoint()
        if not (size := np.linalg.norm(mix)) > 1e-10 * scale:
            return None
        direction = (mix / size @ flat).reshape(loss.shape)
        changes = margins(loss.scores(direction), loss.targets)[other, rows] / lengths
        if not (fallen := np.flatnonzero(changes < -1e-11)).size:
            return direction if changes.max() > 1e-8 else None
        worst = fallen[np.argsort(changes[fallen])[: 50 + 2 * len(flat)]]
        own = signs[:, worst].T[:, :, None] * loss.X[rows[worst], None]
        held = np.vstack([held, own.reshape(len(worst), -1) / lengths[worst, None] @ flat.T])
        try:
            amounts = nnls(held.T, -target)[0]
        except RuntimeError:  # it ran out of steps
            break
        mix, held = target + amounts @ held, held[amounts > 0]
    raise UndecidedError
