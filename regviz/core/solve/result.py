"""What each method returns, before its answer has been checked."""

from dataclasses import dataclass

from regviz.core.arrays import Array, Mask

RESOLUTION = 1e-13  # a method ends once it can gain no more than this fraction of the objective


@dataclass(frozen=True, eq=False)
class Result:
    """Where a method ended, and the slopes that it claims wherever the objective has a kink."""

    coordinates: Array
    finished: bool  # False if it ran out of steps, or could not go on
    zeros: Mask | None = None  # under L1: the penalised weights that are on their kinks
    lasso_slopes: Array | None = None  # under L1: of each penalised weight's absolute value
    loss_slopes: Array | None = None  # of each row's loss, for Laplace and Huber
    held_rows: Mask | None = None  # for those losses: the rows that are not on a straight piece
    centered_weights: Array | None = None  # least squares gives these in place of coordinates
