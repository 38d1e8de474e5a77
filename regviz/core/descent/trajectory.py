"""A descent is computed once and kept, so that stepping back is an index."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from regviz.core.arrays import Array, Indices
from regviz.core.checks import plural
from regviz.core.problem import Problem

if TYPE_CHECKING:
    from pandas import DataFrame

Status = Literal["converged", "step_limit", "diverged"]


@dataclass(frozen=True)
class Recipe:
    """What made a trajectory."""

    problem: Problem
    optimizer: str
    rate: float
    batch: int  # 0 is all the rows
    own_gradient: bool


@dataclass(frozen=True, eq=False, repr=False)
class Trajectory:
    """Every step of one descent. Entry t of each array is the state after t steps."""

    weights: Array  # (steps + 1, outputs, d + 1), in the data's own units
    losses: Array  # the objective at each; always finite
    status: Status
    notes: list[str]
    working_weights: Array  # the same weights on the columns that were descended
    gradients: Array  # what the optimizer saw there: the batch's gradient
    moves: Array  # the change of working weights that it made of that
    batches: list[Indices] | None  # the rows of each step; None for the full batch
    _recipe: Recipe | None = None

    def __repr__(self) -> str:
        steps, ending = plural(len(self.losses) - 1, "step"), self.status.replace("_", " ")
        name = self._recipe.problem.objective.name if self._recipe else "loss"
        last = self.summary().iloc[-1:, 1:].T.set_axis(["last step"], axis=1)
        lines = [
            f"A descent of {steps}: {ending}",
            f"The {name} goes from {self.losses[0]:.4g} to {self.losses[-1]:.4g}.",
            last.to_string(max_rows=12, float_format="{:.4g}".format),
        ]
        return "\n".join([*lines, *self.notes])

    def summary(self) -> "DataFrame":
        """A row for each step: the objective, and the weights."""
        from pandas import DataFrame

        names = self._recipe.problem.weight_names if self._recipe else None
        table = DataFrame(self.weights.reshape(len(self.losses), -1), columns=names)
        table.insert(0, "loss", self.losses, allow_duplicates=True)
        return table.rename_axis("step")
