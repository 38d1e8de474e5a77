"""Each public function on a small and a large table. fit.py and reading.py have the largest."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd
from scipy.special import expit

import regviz
from benchmarks import fit, reading
from benchmarks.report import Failure, Options, Row, medians, seconds, within
from regviz.core.arrays import Array

STEPS, LEARNING_RATE = 500, 0.1


def gradient(weights: Array, X: Array, y: Array) -> Array:
    return np.asarray(X.T @ (expit(X @ weights) - y) / len(y))


def descend_by_hand(data: regviz.Dataset) -> float:
    """The loop that a student would write, with the loss at each step. Returns the last loss."""
    X, y = np.c_[np.ones(len(data.y)), data.X], data.y
    weights, losses = np.zeros(X.shape[1]), []
    for _ in range(STEPS + 1):
        scores = X @ weights
        losses.append(np.mean(np.logaddexp(0, scores) - y * scores))
        weights = weights - LEARNING_RATE * X.T @ (expit(scores) - y) / len(y)
    return float(losses[-1])


def calls_on(rows: int, count: int) -> Iterator[Row]:
    data = regviz.simulate("logistic", [[0.3, 1.5, -1, 0.5]], rows)
    descend = partial(regviz.descend, data, "logistic", "gd", LEARNING_RATE, steps=STEPS)
    by_hand, run = partial(descend_by_hand, data), descend()
    if not np.isclose(run.losses[-1], by_hand(), rtol=0.02):
        raise Failure("descend and the plain loop end at different losses")
    what = f"`descend`, {rows:,} rows and {STEPS} steps, against a NumPy loop"
    yield within(what, *medians(count, descend, by_hand), None)
    calls = {
        "check_gradient": partial(regviz.check_gradient, gradient, data, "logistic"),
        "show": lambda: regviz.show(run)._repr_html_(),
        "from_link": lambda: regviz.from_link(f"?model=logistic&n={min(rows, 10_000)}").fit,
    }
    for name, call in calls.items():
        shown = min(rows, 10_000) if name == "from_link" else rows
        yield Row(f"`{name}`, {shown:,} rows", seconds(*medians(count, call)))


def run(options: Options) -> Iterator[Row]:
    for model in fit.OUTPUTS:
        X, y = fit.table(model, 200, features=3)
        calls = (partial(each, model, X, y) for each in (fit.ours, fit.theirs))
        what = f"Fit, {model}, 200 × 3, against statsmodels"
        yield within(what, *medians(options.count(51, 3), *calls), 1)
    file = reading.content(200, 4)
    calls = partial(regviz.read_table, file, "c0"), lambda: pd.read_csv(BytesIO(file))
    yield within("Read 200 × 4, against pandas", *medians(options.count(51, 3), *calls), None)
    for rows in (200, options.count(50_000, 2000)):
        yield from calls_on(rows, options.count(5, 1))
