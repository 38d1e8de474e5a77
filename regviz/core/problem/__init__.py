"""From a data set and a choice of model to the objective, with the input checked."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from regviz.core import checks
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.models import FAMILIES
from regviz.core.models.family import Family
from regviz.core.models.labels import Label
from regviz.core.problem.data import Dataset
from regviz.core.problem.design import Design, origins
from regviz.core.problem.objective import Objective


@dataclass(frozen=True, eq=False)
class Problem:
    """An objective, and the names and units that tie it to the data."""

    data: Dataset
    design: Design
    classes: list[Label]
    objective: Objective

    @classmethod
    def of(
        cls,
        data: Dataset,
        model: str,
        *,
        l2: float = 0.0,
        l1: float = 0.0,
        reference: Label | None = None,
        degree: int = 1,
        standardize: bool = False,
        penalize_intercept: bool = False,
        far: float = math.inf,
    ) -> "Problem":
        """Check the settings against the data, and build the objective."""
        if not isinstance(data, Dataset):
            raise InputError("data must be a Dataset. Make one with regviz.Dataset(X, y).")
        family = checks.look_up(FAMILIES, model, "model")
        classes = ordered_classes(data, family)
        design = Design.of(data, degree, standardize, far)
        objective = Objective(
            family,
            design.matrix(data.X),
            family.targets(data.y, classes, data.target_name),
            _strength(l2, "l2"),
            _strength(l1, "l1"),
            _reference_row(reference, family, classes),
            penalize_intercept,
        )
        return cls(data, design, classes, objective)

    @property
    def family(self) -> Family:
        """The model."""
        return self.objective.family

    @property
    def weight_names(self) -> list[str]:
        """One for each of the flattened weights, in the data's own units."""
        owners = [f"{label}: " for label in self.classes] if self.objective.shape[0] > 1 else [""]
        return [owner + name for owner in owners for name in self.design.names]

    def centered(self, far: float) -> "Problem":
        """The same loss, without any penalty, on features that are not `far` from 0."""
        degree = self.design.degree
        if self.design.origin is not None or origins(self.data.X, degree, far) is None:
            return self
        design = Design.of(self.data, degree, False, far)
        loss = replace(self.objective, X=design.matrix(self.data.X), l2=0.0, l1=0.0)
        return replace(self, design=design, objective=loss)

    def weights(self, given: ArrayLike, name: str = "weights") -> Array:
        """Weights as a caller gave them, as `(..., outputs, d + 1)`. One output may be flat."""
        weights, shape = checks.numbers(given, name), self.objective.shape
        if weights.shape[-2:] == shape:
            return weights
        if shape[0] == 1 and weights.shape[-1:] == shape[1:]:
            return weights[..., None, :]
        rows = f"one row for each class ({listing(self.classes)})" if shape[0] > 1 else "one row"
        raise InputError(
            f"{name} must have shape {shape}, not {weights.shape}. Give {rows}, with the "
            "intercept first and then one weight for each feature."
        )

    def scores(self, working: Array, X: Array) -> Array:
        """The scores `(..., outputs, rows)` that working weights give to rows of features."""
        return working @ self.design.matrix(X).T

    def loss_on(self, other: Dataset) -> Objective:
        """The unpenalised objective of other rows, such as held-out ones."""
        targets = self.family.targets(other.y, self.classes, other.target_name)
        X = self.design.matrix(other.X)
        return replace(self.objective, X=X, targets=targets, l2=0.0, l1=0.0)

    def adopt(self, weights: Array) -> Array:
        """Weights shaped like a simulation's true ones, as working weights of this problem."""
        if len(weights) > 1:
            weights = weights[[int(label) for label in self.classes]]
        padded = np.zeros(self.objective.shape)
        padded[:, : weights.shape[1]] = weights
        return self.design.working(padded)


def ordered_classes(data: Dataset, family: Family) -> list[Label]:
    """The classes that occur, in their own order if they have one."""
    classes = family.classes(data.y, data.target_name)
    return sorted(classes, key=data.class_order.index) if data.class_order else classes


def _strength(penalty: float, name: str) -> float:
    strength = checks.number(penalty, name, 0, checks.MAX_MAGNITUDE)
    if 0 < strength < 1 / checks.MAX_MAGNITUDE:
        raise InputError(f"{name} = {strength:g} is too small to compute with. Use 0.")
    return strength


def _reference_row(reference: Label | None, family: Family, classes: list[Label]) -> int | None:
    if reference is None:
        return None
    if 1 in family.outputs:
        raise InputError(
            f"Only softmax has a reference class. Leave out reference for {family.key} regression."
        )
    for row, label in enumerate(classes):
        if np.array_equal(label, reference) or str(label) == str(reference):
            return row
    raise InputError(
        f"The reference class {reference!r} is not in the data. Choose one of the classes "
        f"{listing(classes)}."
    )
