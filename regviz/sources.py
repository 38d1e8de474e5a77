"""Data settings → rows."""

import numpy as np

from regviz.core.data import Dataset
from regviz.core.simulation import simulate
from regviz.core.streams import Stream, stream
from regviz.scenario import DataSettings, ModelSettings, Scenario


def simulated(data: DataSettings, model: str) -> Dataset:
    """The simulated rows that these settings stand for."""
    return simulate(
        model,
        Scenario(data, ModelSettings(model)).true_weights,
        data.n,
        data.seed,
        noise=data.noise,
        labels=data.labels,
        errors=data.errors,
        outliers=data.outliers,
        correlation=data.correlation,
        stretch=data.stretch,
    )


def split(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset | None]:
    """The rows to fit, and the share of them that is held out to test the fit."""
    count = min(round(share * len(data.y)), len(data.y) - 2)
    if count < 1:
        return data, None
    order = stream(seed, Stream.HOLDOUT).permutation(len(data.y))
    return data.rows(np.sort(order[count:])), data.rows(np.sort(order[:count]))
