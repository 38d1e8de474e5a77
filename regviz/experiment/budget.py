"""Bounds on the work of one request, so that no visitor stalls a shared server.

They count operations and not seconds, so a link gives the same picture on every machine.
What they cut is part of what a link shows: they may be raised only with a new link key.
"""

import math

from regviz.core.descent.optimizers import Optimizer
from regviz.core.models.family import Family, Kind
from regviz.core.problem.objective import Objective

# In the units of core/effort.py: about ten nanoseconds.
RUN_WORK = 15_000_000
GRID_WORK = 15_000_000
REPEATS_WORK = 130_000_000
REPEATS = 300
# These are counted as the work is done.
FIT_WORK = 70_000_000  # of a table that is not built in
SWEEP_WORK = 100_000_000
VALIDATION_WORK = 60_000_000


def steps(objective: Objective, wanted: int, optimizer: Optimizer, runs: int = 1) -> int:
    """How many of the wanted steps may be taken, by each of several runs."""
    work = objective.pass_work
    if optimizer.uses_hessian:  # with its eigenvalues and a line search
        size = math.prod(objective.shape)
        work = work * (4 + size // 2) + size**3 // 40
        if work * runs * 50 <= RUN_WORK:  # it stops by then, and later steps cost nothing
            return wanted
    return min(wanted, max(5, RUN_WORK // (work * runs)))


def grid(objective: Objective) -> int:
    """The number of rows of a surface's grid, which is half as wide again."""
    return int(min(41, max(9, math.sqrt(GRID_WORK / 1.5 / objective.pass_work))))


def repeats(family: Family, n: int, shape: tuple[int, int]) -> int:
    """How many times a simulated experiment of this size is fitted again."""
    passes = 5 if family.quadratic else 40 if family.kind is not Kind.NUMBER else 100
    work = passes * (n + 2500) * (1 + shape[0]) // 2 + 150_000
    return int(min(REPEATS, max(10, REPEATS_WORK // work)))


def rows(family: Family, outputs: int, columns: int) -> int:
    """How many of a table's rows may be fitted."""
    if family.kind is Kind.NUMBER and not family.quadratic:  # a linear programme, or many solves
        return 150_000 // (columns + 10)
    return min(300_000 // outputs, 2_000_000_000 // (outputs * columns) ** 2)


def validated_rows(objective: Objective, growth: int) -> int:
    """How many rows are cross-validated, if the columns may grow by this factor."""
    size = math.prod(objective.shape) * growth
    return max(300, (40_000 if objective.family.quadratic else 10_000) // (1 + size // 3))
