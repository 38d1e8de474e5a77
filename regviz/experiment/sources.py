"""Data settings → rows."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regviz import tables
from regviz.core.checks import InputError
from regviz.core.lazy import lazy
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind, Latent
from regviz.core.problem.data import Dataset
from regviz.core.problem.simulation import simulate
from regviz.core.streams import Stream, stream
from regviz.scenario.settings import DataSettings, ModelSettings, Point, Scenario

MISSING = (
    "This view needs the file that it was made from. A link never holds one, and the server "
    "forgets it after a reload, a restart or a long break."
)


@dataclass(frozen=True)
class Choice:
    """A table, and the columns of it that are used."""

    table: tables.Table
    target: str
    features: tuple[str, ...]
    counts: str | None = None
    trials: str | None = None

    @lazy
    def data(self) -> Dataset:
        """Those columns, ready to fit."""
        return tables.to_dataset(self.table, self.target, self.features, self.counts, self.trials)


@dataclass(frozen=True)
class Draft:
    """A file and all that has been said about it, whether or not that can be fitted yet."""

    packed: bytes  # compressed, since it is kept only to be read another way
    pasted: bool
    name: str
    reading: tables.Reading = field(default_factory=tables.Reading)
    choice: Choice | None = None
    complaint: str = ""

    @classmethod
    def of(cls, content: bytes | str, name: str) -> "Draft":
        """Of a file's bytes, or of pasted text."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        return cls(zlib.compress(data, 1), isinstance(content, str), name)

    def table(self) -> tables.Table:
        """As it is now said to be read."""
        content = zlib.decompress(self.packed)
        return tables.load(content.decode() if self.pasted else content, self.name, self.reading)


def choice(data: DataSettings) -> Choice:
    """The columns of a real set that these settings name."""
    real = tables.SETS[data.source]
    target = data.target or real.target
    result = Choice(
        real.table, target, data.columns or tuple(name for name in real.features if name != target)
    )
    for name in (target, *result.features):
        if name not in result.table.columns:
            raise InputError(
                f"The link's “{'target' if name == target else 'columns'}” names {name}, which is "
                f"not a column of {real.title}. Choose the columns on the Data page."
            )
    return result


def rows(data: DataSettings, model: str) -> Dataset:
    """The rows that these settings stand for. An upload has none without its file."""
    if data.source == "simulated":
        return simulated(data, model)
    if data.source == "drawn":
        return _drawn(data.points, FAMILIES[model].kind)
    if data.source == "upload":
        raise InputError(f"{MISSING} Upload it on the Data page, or choose other data there.")
    return choice(data).data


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
