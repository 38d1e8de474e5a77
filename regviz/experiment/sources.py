"""Data settings → rows."""

from typing import Any

import numpy as np

from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.core.problem.data import Dataset
from regviz.core.problem.simulation import simulate
from regviz.experiment.selection import Selection
from regviz.scenario import Scenario
from regviz.scenario.course import Course
from regviz.scenario.settings import DIGITS, DataSettings, ModelSettings, Point
from regviz.tables import digits

MISSING = (
    "This view needs the file that it was made from. A link never contains the file, and the "
    "server forgets it after a reload, a restart or a long break."
)


def rows(data: DataSettings, model: str, course: Course) -> Dataset:
    """The rows that these settings stand for. An upload has none without its file."""
    if data.source == "simulated":
        return simulated(data, model)
    if data.source == "drawn":
        return _drawn(data.points, FAMILIES[model].kind)
    if data.source == DIGITS:
        return digits.load()
    if data.source == "upload":
        raise InputError(
            f"{MISSING} Upload the file on the “Your data” page, or choose other data there."
        )
    return Selection.of_set(course.tables[data.source], data).data


def _drawn(points: tuple[Point, ...], kind: Kind) -> Dataset:
    if len(points) < 2:
        raise InputError("A fit needs at least two points. Draw them on the “Your data” page.")
    table = np.array(points)
    if kind is Kind.NUMBER:
        return Dataset(table[:, 0], table[:, 1])
    return Dataset(table[:, :2], table[:, 2].astype(int), target_name="The drawing")


def simulated(data: DataSettings, model: str) -> Dataset:
    """The simulated rows that these settings stand for."""
    scenario, noise = Scenario(data, ModelSettings(model)), dict[str, Any]()
    if scenario.family.adds_noise:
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
