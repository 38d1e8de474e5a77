"""Data settings → rows."""

from regviz.core.data import Dataset
from regviz.core.simulation import simulate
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
    )
