"""Data settings → rows."""

from typing import Any

import numpy as np

from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind, Latent
from regviz.core.problem.data import Dataset
from regviz.core.problem.simulation import simulate
from regviz.core.streams import Stream, stream
from regviz.experiment.selection import Selection
from regviz.scenario.settings import DataSettings, ModelSettings, Point, Scenario

MISSING = (
    "This view needs the file that it was made from. A link never holds one, and the server "
    "forgets it after a reload, a restart or a long break."
)


def rows(data: DataSettings, model: str) -> Dataset:
    """The rows that these settings stand for. An upload has none without its file."""
    if data.source == "simulated":
        return simulated(data, model)
    if data.source == "drawn":
        return _drawn(data.points, FAMILIES[model].kind)
    if data.source == "upload":
        raise InputError(f"{MISSING} Upload it on the Data page, or choose other data there.")
    return Selection.of_set(data).data


def _drawn(points: tuple[Point, ...], kind: Kind) -> Dataset:
    if len(points) < 2:
        raise InputError("Draw at least two points on the Data page.")
    table = np.array(points)
    if kind is Kind.NUMBER:
        return Dataset(table[:, 0], table[:, 1])
    return Dataset(table[:, :2], table[:, 2].astype(int), target_name="The drawing")


def sampled(data: Dataset, count: int) -> Dataset:
    """So many of the rows, chosen at random but always alike."""
    return data.rows(np.sort(stream(0, Stream.HOLDOUT, 1).permutation(len(data.y))[:count]))


def simulated(data: DataSettings, model: str) -> Dataset:
    """The simulated rows that these settings stand for."""
    scenario, noise = Scenario(data, ModelSettings(model)), dict[str, Any]()
    if isinstance(scenario.family, Latent):
        noise = {"noise": data.noise, "errors": data.errors, "outliers": data.outliers}
    return simulate(
        model,
        scenario.true_weights,
        data.n,
        data.seed,
        labels=data.labels,
        correlation=data.correlation,
        stretch=data.stretch,
        **noise,
    )


def split(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset | None]:
    """The rows to fit, and the share of them that is held out to test the fit."""
    count = min(round(share * len(data.y)), len(data.y) - 2)
    if count < 1:
        return data, None
    order = stream(seed, Stream.HOLDOUT).permutation(len(data.y))
    return data.rows(np.sort(order[count:])), data.rows(np.sort(order[:count]))
