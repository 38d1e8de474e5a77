"""A new case: one value for each column as the user knows it, and the controls that set them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis.geometry import Viewport
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem.data import Dataset
from regviz.core.problem.terms import Factor, no_log
from regviz.core.problem.variables import DAY, Variable
from regviz.experiment import Experiment
from regviz.figures.scene import Action, Control
from regviz.scenario import Scenario, links
from regviz.scenario.forms import ONE, Several

MOST_DAYS = 3_000_000  # so that a date's year has four digits or so


@dataclass(frozen=True, eq=False)
class Case:
    """A category's value is the place of its level, and a date's is its days since the earliest."""

    data: Dataset  # the inputs, before any terms
    values: Array
    notes: list[str]

    @classmethod
    def of(cls, experiment: Experiment) -> "Case":
        """The scenario's case or, by default, the median or commonest value of each column."""
        inputs, factors = (
            experiment.data.inputs,
            [f for t in experiment.data.terms for f in t.factors],
        )
        usual = experiment.cache(_usual, inputs)
        values, notes = experiment.array_setting("case", usual)
        values = values.copy()
        for place, variable in enumerate(inputs.variables):
            if variable.is_indicator:
                values[place] = np.clip(round(values[place]), 0, len(variable.levels or "01") - 1)
            elif values[place] <= 0 and Factor(variable.name, log=True) in factors:
                cause = f"was given as {values[place]:g}, so {usual[place]:g} is used"
                values[place], notes = usual[place], [*notes, no_log(variable.name, cause)]
            elif variable.origin is not None:
                values[place] = np.clip(values[place], -MOST_DAYS, MOST_DAYS)
        return cls(inputs, values, notes)

    @property
    def row(self) -> Array:
        """The case as a row of inputs, with indicators for its categories."""
        return np.concatenate(
            [
                np.eye(len(each.levels))[int(value), -len(each.features) :]
                if each.levels
                else [value]
                for each, value in zip(self.data.variables, self.values, strict=True)
            ]
        )

    def controls(self) -> tuple[list[Control], dict[str, Action]]:
        """A field or a menu for each value."""
        controls, actions = [], dict[str, Action]()
        for place, (variable, value) in enumerate(
            zip(self.data.variables, self.values, strict=True)
        ):
            key, name, about = f"case_{place}", variable.name, "A feature of the new data point."
            if variable.is_indicator:
                options = [(str(k), level) for k, level in enumerate(variable.levels or "01")]
                controls.append(Control("menu", key, name, about, str(int(value)), options=options))
            elif variable.origin is not None:
                controls.append(Control("date", key, name, about, _written(variable, value)))
            else:
                controls.append(
                    Control("number", key, name, about, value, low=ONE.low, high=ONE.high)
                )
            actions[key] = partial(self._typed, place)
        return controls, actions

    def _typed(self, place: int, now: Scenario, text: str) -> Mapping[str, Any]:
        origin = self.data.variables[place].origin
        return self._with(
            now, {place: ONE.read(text) if origin is None else (np.datetime64(text) - origin) / DAY}
        )

    def dragged(self, viewport: Viewport, now: Scenario, text: str) -> Mapping[str, Any]:
        """The settings once the case is at a point of the chart, which may be in another panel."""
        point = np.resize(Several(ONE, 2).read(text), len(viewport.shown))
        row, owners, changes = viewport.inputs_at(point[None])[0], _owners(self.data), {}
        drawn = [*viewport.shown, *(viewport.panels.columns if viewport.panels else ())]
        for place in np.unique(owners[drawn]).tolist():
            variable, values = self.data.variables[place], row[owners == place]
            if variable.levels:
                changes[place] = float(values @ np.arange(1, len(values) + 1))
            elif variable.origin is not None:
                changes[place] = round(values[0])
            else:  # to what a pixel can tell apart
                size = np.ptp(viewport.ranges, axis=1).min()
                changes[place] = round(values[0], 3 - int(np.log10(size) // 1))
        return self._with(now, changes)

    def _with(self, now: Scenario, changes: dict[int, float]) -> Mapping[str, Any]:
        values, _ = links.shaped("case", now.display.case, self.values)
        return {"case": tuple(float(changes.get(place, each)) for place, each in enumerate(values))}

    def outside(self, experiment: Experiment) -> str:
        """A warning, if the case lies outside the range of the fitted rows."""
        (low, high), center, whitening, farthest = experiment.cache(_extent, self.data)
        row, owners = self.row, _owners(self.data)
        causes = [
            f"no training data point has {self.data.feature_names[j]}"
            if variable.levels
            else f"{variable.name} ranges only from {_written(variable, low[j])} "
            f"to {_written(variable, high[j])}"
            for j in np.flatnonzero((row < low) | (row > high))
            for variable in [self.data.variables[owners[j]]]
        ]
        if not causes and np.linalg.norm((row - center) @ whitening) > 1.000001 * farthest:
            causes = ["each value is in range, but no data point is near this combination"]
        if not causes:
            return ""
        return (
            f"The new data point lies outside the training data: {listing(causes, 3)}. The "
            "prediction is an extrapolation, so it may be wrong."
        )


def carried(
    case: Sequence[float], old: Sequence[Variable], new: Sequence[Variable]
) -> tuple[float, ...] | None:
    """The same case, if the table still has the same columns. Their levels' order may differ."""
    forms = [[(v.name, v.origin, set(v.levels)) for v in each] for each in (old, new)]
    if forms[0] != forms[1] or len(case) != len(old):
        return None
    return tuple(
        float(now.levels.index(was.levels[np.clip(round(value), 0, len(was.levels) - 1)]))
        if was.levels
        else value
        for value, was, now in zip(case, old, new, strict=True)
    )


def _written(variable: Variable, value: float) -> str:
    if variable.origin is None:
        return f"{value:.5g}".replace("-", "−")
    return str((variable.origin + round(value * 86_400) * np.timedelta64(1, "s")).astype("M8[D]"))


def _owners(data: Dataset) -> Any:
    """The place of each feature's variable."""
    counts = [len(each.features) for each in data.variables]
    return np.repeat(np.arange(len(counts)), counts)


def _usual(data: Dataset) -> Array:
    """The commonest level of each category, and a round median of each number."""
    owners, values = _owners(data), []
    for place, variable in enumerate(data.variables):
        X = data.X[:, owners == place]
        if variable.levels:
            values.append(float(np.r_[len(X) - X.sum(), X.sum(axis=0)].argmax()))
        else:
            middle, spread = np.quantile(X, 0.5, method="lower"), np.ptp(X)
            values.append((spread and round(middle, 2 - int(np.log10(spread) // 1))) or middle)
    return np.clip(values, ONE.low, ONE.high)


def _extent(data: Dataset) -> tuple[Array, Array, Array, float]:
    """The features' ranges, and how far from their middle any row is, by Mahalanobis's measure."""
    center, spread = data.X.mean(axis=0), data.X.std(axis=0)
    unit = np.divide(1, spread, out=0 * spread, where=spread > 0)
    Z = (data.X - center) * unit
    variances, axes = np.linalg.eigh(Z.T @ Z / len(Z))
    axes = axes / np.sqrt(np.maximum(variances, 1e-4))
    farthest = float(np.linalg.norm(Z @ axes, axis=1).max())
    return (
        np.array([data.X.min(axis=0), data.X.max(axis=0)]),
        center,
        unit[:, None] * axes,
        farthest,
    )
