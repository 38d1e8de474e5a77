"""The objective over a plane through weight space."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.analysis import lattice
from regviz.core.arrays import Array, freeze, tiles
from regviz.core.models.family import LogSumExp
from regviz.core.problem.objective import Objective

ASPECT = 1.5  # a window's width over its height


@dataclass(frozen=True)
class Window:
    """A rectangle with the same scale on both axes, so that right angles look right."""

    x: float
    y: float
    reach: float  # half its height
    core: float | None = None  # a smaller reach, within which a grid must be fine

    @classmethod
    def around(cls, center: Array, points: Array) -> "Window":
        """The window about `center` that holds these `(count, 2)` points with room to spare."""
        reach = 1.35 * float(np.abs((points - center) / [ASPECT, 1]).max())
        return cls(float(center[0]), float(center[1]), float(f"{reach:.2g}") or 1.0)

    @classmethod
    def framing(cls, points: Array) -> "Window":
        """The window whose middle square these `(count, 2)` points nearly fill."""
        (x, y), reach = (points.min(0) + points.max(0)) / 2, 0.8 * float(np.ptp(points, 0).max())
        return cls(float(x), float(y), float(f"{reach:.2g}") or 1.0)

    def holding(self, points: Array) -> "Window":
        """This window, grown in steps only if some of the points lie outside."""
        needed = float(np.abs((points - [self.x, self.y]) / [ASPECT, 1]).max()) / self.reach
        if needed <= 1.01:
            return self
        return replace(
            self, reach=self.reach * 1.25 ** np.ceil(np.log(1.1 * needed) / np.log(1.25))
        )

    @property
    def ranges(self) -> Array:
        """`[[left, right], [bottom, top]]`."""
        reaches = np.outer([ASPECT, 1], [-self.reach, self.reach])
        return np.asarray(reaches + np.array([[self.x], [self.y]]))


@dataclass(frozen=True, eq=False)
class Surface:
    """`values[j, i]` is the objective at `x[i]`, `y[j]`."""

    x: Array
    y: Array
    values: Array


@dataclass(frozen=True)
class Plane:
    """The weights origin + x × across + y × up. Flat tuples, so that it can key a cache."""

    origin: tuple[float, ...]
    across: tuple[float, ...]
    up: tuple[float, ...]

    @classmethod
    def through(cls, held: Array, across: Array, up: Array) -> "Plane":
        """The plane through `held`, along two orthogonal directions."""
        origin = held.ravel().copy()
        for direction in (across.ravel(), up.ravel()):
            origin -= direction * (origin @ direction) / (direction @ direction)
        return cls(*(tuple(part.ravel().tolist()) for part in (origin, across, up)))

    @classmethod
    def of_weights(cls, held: Array, across: int, up: int) -> "Plane":
        """The plane in which two of the flattened weights vary and the rest stay as `held`."""
        places = np.arange(held.size)
        return cls.through(held, 1.0 * (places == across), 1.0 * (places == up))

    def project(self, weights: Array) -> Array:
        """`(..., outputs, d + 1)` → the `(..., 2)` coordinates of the nearest points."""
        axes = np.array([self.across, self.up])
        flat = weights.reshape(*weights.shape[:-2], -1)
        return np.asarray(flat @ (axes.T / (axes**2).sum(axis=1)))

    def weights(self, points: Array, shape: tuple[int, int]) -> Array:
        """`(..., 2)` coordinates → `(..., outputs, d + 1)`."""
        flat = self.origin + points @ np.array([self.across, self.up])
        return np.asarray(flat.reshape(*points.shape[:-1], *shape))


def values(objective: Objective, weights: Array) -> Array:
    """`objective.value(weights)`, made faster for a grid: `(I, J, outputs, d + 1)` weights."""
    family, X, y = objective.family, objective.X, objective.targets
    if weights.ndim != 4 or not weights.size:
        return objective.value(weights)
    if family.quadratic:
        # [X y] = Q R, and Q keeps lengths: so R's few rows have the same sum of squares.
        R = np.zeros((0, X.shape[1] + 1))
        for rows in tiles(len(X), 8):  # all at once would take three copies of X
            R = np.asarray(np.linalg.qr(np.vstack([R, np.c_[X[rows], y.T[rows]]]), mode="r"))
        few = replace(objective, X=R[:, :-1], targets=R[:, -1:].T)
        losses = few.loss(weights) * (len(R) / len(X))
    elif isinstance(family, LogSumExp):
        losses = lattice.mean_losses(
            weights, lambda axis, rows: family.leads(axis @ X[rows].T, y[:, rows]), len(X)
        )
        left = np.isnan(losses)
        losses[left] = objective.loss(weights[left])
    else:
        losses = objective.loss(weights)
    return losses + objective.penalty(weights) if objective.has_penalty else losses


def surface(objective: Objective, plane: Plane, window: Window, rows: int) -> Surface:
    """The objective on a grid of `rows` rows over the window."""
    (left, right), (bottom, top) = window.ranges
    x, y = np.linspace(left, right, int(rows * ASPECT) | 1), np.linspace(bottom, top, rows | 1)
    if window.core and window.core < window.reach:
        crowding = np.arcsinh(2 * window.reach / window.core)
        x, y = (
            line.mean()
            + np.sinh(crowding * np.linspace(-1, 1, len(line))) * half / np.sinh(crowding)
            for line, half in ((x, ASPECT * window.reach), (y, window.reach))
        )
    grid = plane.weights(np.stack(np.meshgrid(x, y), axis=-1), objective.shape)
    with np.errstate(over="ignore"):
        heights = values(objective, grid)
    freeze(x, y, heights)
    return Surface(x, y, heights)


@np.errstate(over="ignore", invalid="ignore")  # a trial step may overflow the loss
def lowest(objective: Objective, start: Array, places: tuple[int, ...]) -> Array:
    """The best weights that differ from `start` only at a few places among the flattened ones."""
    from scipy.optimize import minimize

    moves = np.eye(start.size)[list(places)].reshape(-1, *start.shape)
    # A unit of each move changes the scores by about as much as they now spread.
    units = np.maximum(np.abs(objective.scores(moves)).mean(axis=(1, 2)), 1e-100)
    moves *= (objective.scores(start).std() + objective.targets.std()) / units[:, None, None]
    simplex = np.r_[np.zeros((1, len(moves))), np.eye(len(moves)) / 4]
    found = minimize(
        lambda by: objective.value(start + np.tensordot(by, moves, 1)),
        simplex[0],
        method="Nelder-Mead",
        options={"initial_simplex": simplex, "maxfev": 150, "xatol": 1e-5, "fatol": np.inf},
    )
    return np.asarray(start + np.tensordot(found.x, moves, 1))
