"""A descent is computed once and kept, so that stepping back is an index."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from regviz.core.arrays import Array, Indices
from regviz.core.problem import Problem

if TYPE_CHECKING:
    from pandas import DataFrame

Status = Literal["converged", "step_limit", "diverged"]


@dataclass(frozen=True, eq=False)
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
    _problem: Problem | None = field(default=None, repr=False)

    def summary(self) -> "DataFrame":
        """A row for each step: the objective, and the weights."""
        from pandas import DataFrame

        names = self._problem.weight_names if self._problem else None
        table = DataFrame(self.weights.reshape(len(self.losses), -1), columns=names)
        table.insert(0, "loss", self.losses, allow_duplicates=True)
        return table.rename_axis("step")
