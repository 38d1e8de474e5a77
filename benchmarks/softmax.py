"""Hard softmax fits, against scikit-learn's quickest solver that reaches their objective."""

import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.ndimage import affine_transform
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

import regviz
from benchmarks.report import Failure, Options, Row, medians, peak_memory, size, within
from regviz.core.arrays import Array

SOLVERS = ("newton-cholesky", "newton-cg", "lbfgs")
SAME = 1e-6  # of the objective


def grades(rows: int) -> tuple[Array, Array]:
    """The mean of two marks, plus a little noise, in ten bands."""
    draws = np.random.default_rng(0)
    marks = draws.normal(65, 12, (rows, 2))
    return marks, np.digitize(marks.mean(axis=1) + draws.normal(0, 0.5, rows), range(45, 90, 5))


def images(rows: int, pixels: int) -> tuple[Array, Array]:
    """Ten faint templates under noise that neighbouring pixels share."""
    draws = np.random.default_rng(0)
    labels = draws.integers(10, size=rows)
    noise = draws.normal(size=(rows, pixels))
    noise += np.roll(noise, 1, axis=1) + np.roll(noise, 2, axis=1)
    return np.clip(0.3 * draws.random((10, pixels))[labels] + 0.2 * noise, 0, 1), labels


def digits() -> tuple[Array, Array]:
    pixels, labels = load_digits(return_X_y=True)
    return pixels / 16, labels


def enlarged_digits(rows: int) -> tuple[Array, Array]:
    """The digits at MNIST's size, 28 × 28, each slanted and moved at random."""
    draws, (small, labels) = np.random.default_rng(0), digits()
    chosen, large = draws.integers(len(labels), size=rows), np.empty((rows, 28, 28))
    for image, source in zip(large, small[chosen].reshape(-1, 8, 8), strict=True):
        slant = (np.eye(2) + draws.normal(0, 0.1, (2, 2))) / 2.5
        offset = draws.normal(3.5, 0.4, 2) - slant @ [13.5, 13.5]
        affine_transform(source, slant, offset, output=image, order=1, mode="grid-constant")
    return large.reshape(rows, -1), labels[chosen]


def ours(X: Array, y: Array, l2: float) -> float:
    fit = regviz.fit(regviz.Dataset(X, y), "softmax", l2=l2)
    if fit.status != "optimum":
        raise Failure(f"the fit ended as {fit.status}")
    return fit.loss


def theirs(X: Array, y: Array, l2: float, solver: str, tolerance: float) -> LogisticRegression:
    """On centered features, which changes no objective and helps its solvers."""
    strength = 1 / (l2 * len(y)) if l2 else np.inf
    model = LogisticRegression(C=strength, solver=solver, tol=tolerance, max_iter=1000)
    with warnings.catch_warnings(action="ignore"):  # that it has not converged, which is checked
        return model.fit(X - X.mean(axis=0), y)


def quickest(X: Array, y: Array, l2: float, objective: float) -> tuple[str, float]:
    """The solver, at the loosest tolerance that reaches the objective."""
    times = {}
    for solver in SOLVERS[X.shape[1] > 100 :]:  # a dense Hessian would take minutes
        for tolerance in 10.0 ** -np.arange(3, 9):
            start = time.perf_counter()
            model = theirs(X, y, l2, solver, tolerance)
            took = time.perf_counter() - start
            loss = log_loss(y, model.predict_proba(X - X.mean(axis=0)))
            if loss + l2 / 2 * np.sum(model.coef_**2) <= objective * (1 + SAME):
                times[solver, tolerance] = took
                break
            if took > min(times.values(), default=np.inf):
                break
    if not times:
        raise Failure("no solver of scikit-learn reached the objective")
    return min(times, key=times.__getitem__)


def run(options: Options) -> Iterator[Row]:
    cases = {
        "ten ordered grades": (*grades(options.count(60_000, 6000)), 0.0, 1),
        "the digits": (*digits(), 1e-3, 1),
        "enlarged digits": (*enlarged_digits(options.count(10_000, 500)), 1e-3, 1),
        "noisy templates": (*images(options.count(10_000, 500), 784), 1e-3, 1),
    }
    with threadpool_limits(1):  # as in the server
        for name, (X, y, l2, target) in cases.items():
            solver, tolerance = quickest(X, y, l2, ours(X, y, l2))
            calls = partial(ours, X, y, l2), partial(theirs, X, y, l2, solver, tolerance)
            what = f"Softmax on {name}, {len(y):,} × {X.shape[1]}, against {solver}"
            yield within(
                what, *medians(options.count(3 if X.size > 200_000 else 9, 1), *calls), target
            )
    X, y = enlarged_digits(options.count(60_000, 5000))
    what = f"Memory that softmax on {len(y):,} × 784 takes, against the data's"
    yield within(what, peak_memory(partial(ours, X, y, 1e-3)), X.nbytes, 3, size)
