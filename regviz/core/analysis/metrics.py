"""A model's accuracy, and the rows with the largest gradients."""

from dataclasses import dataclass

import numpy as np

from regviz.core.arrays import Array, Indices, tiles
from regviz.core.models.labels import predicted_classes, true_classes
from regviz.core.problem.objective import Objective


def accuracy(objective: Objective, path: Array) -> Array:
    """The fraction of rows classed rightly by each of `(steps, outputs, d + 1)` weights."""
    truth, result = true_classes(objective.targets), np.empty(len(path))
    for tile in tiles(len(path), objective.targets.size):
        result[tile] = (predicted_classes(objective.scores(path[tile])) == truth).mean(axis=-1)
    return result


@dataclass(frozen=True, eq=False)
class Pulls:
    """The rows with the largest gradients for one weight. Each array is `(steps, rows shown)`.

    A short batch leaves row −1 and NaN in the places that it cannot fill.
    """

    rows: Indices
    predictions: Array
    labels: Array
    slopes: Array  # ∂loss/∂score
    features: Array
    mean: Array  # (steps,): slope × feature, averaged over the whole batch


def hardest_pulls(
    objective: Objective,
    path: Array,
    weight: tuple[int, int],
    batches: list[Indices] | None = None,
    count: int = 3,
) -> Pulls:
    """Rank the rows of each step's batch by |∂loss/∂score × feature| for one weight."""
    output, column = weight
    family, x = objective.family, objective.X[:, column]
    rows, mean = np.full((len(path), count), -1, dtype=np.intp), np.empty(len(path))
    for tile in tiles(len(path), objective.targets.size):
        pulls = family.gradient(objective.scores(path[tile]), objective.targets)[:, output] * x
        sizes, steps = np.abs(pulls), np.arange(len(pulls))
        if batches is None:
            mean[tile] = pulls.mean(axis=1)
        for place, batch in enumerate(batches[tile] if batches else ()):
            mean[tile.start + place] = pulls[place, batch].mean()
            sizes[place] = -1.0
            sizes[place, batch] = np.abs(pulls[place, batch])
        for rank in range(count):
            hardest = sizes.argmax(axis=1)
            rows[tile, rank] = np.where(sizes[steps, hardest] >= 0, hardest, -1)
            sizes[steps, hardest] = -1.0
    scores = path @ objective.X[rows].transpose(0, 2, 1)
    targets = objective.targets[:, rows].transpose(1, 0, 2)
    blank = np.where(rows < 0, np.nan, 0.0)
    return Pulls(
        rows,
        family.mean(scores)[:, output] + blank,
        targets[:, output] + blank,
        family.gradient(scores, targets)[:, output] + blank,
        x[rows] + blank,
        mean,
    )


def worst_rows(objective: Objective, weights: Array, count: int) -> tuple[Indices, Array]:
    """The rows whose own class softmax finds least probable, and `(classes, count)` chances."""
    chances = objective.family.mean(objective.scores(weights))
    rows = np.argsort((chances * objective.targets).sum(axis=0), kind="stable")[:count]
    return rows, chances[:, rows]
