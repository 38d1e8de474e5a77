"""A large fit, diagnosis and standard errors included, against statsmodels."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm

import regviz
from benchmarks.report import Failure, Options, Row, medians, peak_memory, size, within
from regviz.core.arrays import Array

FEATURES = 20
OUTPUTS = {"linear": 1, "logistic": 1, "softmax": 3}


def table(model: str, rows: int, features: int = FEATURES) -> tuple[Array, Array]:
    weights = np.random.default_rng(0).normal(0, 0.3, (OUTPUTS[model], features + 1))
    data = regviz.simulate(model, weights, rows)
    return data.X, data.y


def ours(model: str, X: Array, y: Array) -> float:
    """From arrays to the log-likelihood, as for `theirs`."""
    result = regviz.fit(regviz.Dataset(X, y), model)
    if result.standard_errors is None or result.log_likelihood is None:
        raise Failure(f"the {model} fit ended as {result.status}")
    return result.log_likelihood


def theirs(model: str, X: Array, y: Array) -> float:
    X = np.c_[np.ones(len(y)), X]
    if model == "linear":
        result = sm.OLS(y, X).fit()
    else:
        result = (sm.Logit if model == "logistic" else sm.MNLogit)(y, X).fit(disp=False)
    _ = result.bse  # statsmodels works these out only on request
    return float(result.llf)


def run(options: Options) -> Iterator[Row]:
    rows = options.count(100_000, 10_000)
    for model in OUTPUTS:
        X, y = table(model, rows)
        small, reference = partial(ours, model, X, y), partial(theirs, model, X, y)
        if not np.isclose(small(), reference(), rtol=1e-8):
            raise Failure(f"the {model} log-likelihood differs from statsmodels'")
        times = medians(options.count(5, 2), small, reference)
        yield within(f"Fit, {model}, {rows:,} × {FEATURES}, against statsmodels", *times, 1)

        large = partial(ours, model, *table(model, 10 * rows))
        what = f"{model}, {10 * rows:,} rows against {rows:,}"
        yield within(f"Fit's time, {what}", *medians(options.count(3, 1), large, small), 12)
        yield within(f"Fit's memory, {what}", peak_memory(large), peak_memory(small), 12, size)
