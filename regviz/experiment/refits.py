"""A simulated experiment run again and again."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regviz.core.analysis import repeats
from regviz.core.arrays import Array
from regviz.core.problem.data import Dataset
from regviz.core.streams import MAX_SEED
from regviz.experiment import Experiment, budget
from regviz.experiment.rows import sampled
from regviz.experiment.sources import simulated
from regviz.scenario import Scenario
from regviz.scenario.settings import DataSettings, ModelSettings

CHUNK = 20  # repeats between two reports of progress


@dataclass(frozen=True, eq=False)
class Repetition:
    """Many unpenalised fits, softmax with class 0 pinned, and what theory says of them."""

    fits: Array  # (repeats, outputs, d + 1); NaN for a repeat with no optimum
    center: Array
    covariance: Array  # of the flattened weights
    exact: bool  # whether that theory holds for few rows too
    notes: list[str]

    @classmethod
    def of(cls, experiment: Experiment) -> "Repetition":
        """Draw new labels each time and, if the view says so, new features too."""
        scenario = experiment.scenario
        data, model = scenario.data, scenario.model.model
        fresh = scenario.display.repeat == "sample"
        count, notes = budget.repeats(scenario.family, data.n, scenario.true_shape), []
        if count < budget.REPEATS:
            notes.append(
                f"These fits are slow, so there are {count} samples instead of {budget.REPEATS}."
            )
        firsts = range(0, count, CHUNK)
        parts = experiment.cached_each(
            _chunk, [(data, model, fresh, first, min(count, first + CHUNK)) for first in firsts]
        )
        center = repeats.pinned(
            repeats.learnable(scenario.family, scenario.true_weights, data.noise)
        )
        covariance = experiment.cache(_covariance, data, model, fresh)
        exact = scenario.family.quadratic and not fresh
        return cls(np.concatenate(parts), center, covariance, exact, notes)


def refit(experiment: Experiment, **settings: Any) -> Array:
    """The unpenalised fit to the data with some other settings."""
    scenario = experiment.scenario.set(**settings)
    return np.asarray(experiment.cache(_chunk, scenario.data, scenario.model.model, False, 0, 1)[0])


def _rows(data: DataSettings, model: str) -> Dataset:
    rows = simulated(data, model)
    return rows if data.sample is None else sampled(rows, data.sample)


def _chunk(data: DataSettings, model: str, fresh: bool, first: int, last: int) -> Array:
    key = "seed" if fresh else "labels"
    draws: list[dict[str, Any]] = [
        {key: (getattr(data, key) + i) % (MAX_SEED + 1)} for i in range(first, last)
    ]
    scenario = Scenario(data, ModelSettings(model))
    guess = repeats.learnable(scenario.family, scenario.true_weights, data.noise)
    samples = [_rows(replace(data, **draw), model) for draw in draws]
    return repeats.pinned_fits(samples, scenario.family, guess)


def _covariance(data: DataSettings, model: str, fresh: bool) -> Array:
    scenario = Scenario(data, ModelSettings(model))
    X = (simulated(replace(data, n=repeats.LARGE), model) if fresh else _rows(data, model)).X
    return repeats.predicted_covariance(
        scenario.family, X, scenario.true_weights, data.noise, min(data.n, data.sample or data.n)
    )
