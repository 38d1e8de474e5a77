"""The loss on a grid of weights, against one NumPy broadcast."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import regviz
from benchmarks.report import Failure, Options, Row, medians, peak_memory, size, sooner, within
from regviz.core.arrays import Array

SIDE, ROWS = 80, 2000
TRUTH = {
    "logistic": [[0.3, 2, -1]],
    "softmax": [[0, 1.6, 1.1], [0, -1.8, 0.8], [0, 0.2, -2]],
}


def broadcast(data: regviz.Dataset, weights: Array) -> Array:
    """The plain formula, holding every score at once."""
    X, y = np.c_[np.ones(len(data.y)), data.X], data.y.astype(int)
    scores = (weights.reshape(-1, 3) @ X.T).reshape(*weights.shape[:-1], -1)
    if weights.shape[-2] == 1:
        return (np.logaddexp(0, scores) - y * scores).mean(axis=(-2, -1))
    return (np.logaddexp.reduce(scores, axis=-2) - scores[..., y, np.arange(len(y))]).mean(axis=-1)


def run(options: Options) -> Iterator[Row]:
    for model, truth in TRUTH.items():
        weights = np.tile(np.array(truth), (SIDE, SIDE, 1, 1))
        axis = np.linspace(-4, 4, SIDE)
        weights[..., -1, 1], weights[..., -1, 2] = np.meshgrid(axis, axis)
        data = regviz.simulate(model, truth, ROWS)
        ours, plain = partial(regviz.loss, data, model, weights), partial(broadcast, data, weights)
        if not np.allclose(ours(), plain(), rtol=1e-10, atol=0):
            raise Failure(f"the {model} losses differ from the plain formula's")

        name = f"{model}, {SIDE} × {SIDE}"
        times = medians(options.count(9, 1), ours, plain)
        yield sooner(f"Loss grid, {name}, {ROWS:,} rows", *times, 6)
        memory = peak_memory(ours)
        yield within(f"Loss grid's memory, {name}", memory, peak_memory(plain), None, size)
        # Memory that grew with grid × rows would be ten times as much.
        larger = regviz.simulate(model, truth, 10 * ROWS)
        more = peak_memory(partial(regviz.loss, larger, model, weights))
        what = f"Loss grid's memory, {name}, {10 * ROWS:,} rows against {ROWS:,}"
        yield within(what, more, memory, 3, size)
