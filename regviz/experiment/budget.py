"""The bounds on a request's work and memory: estimates from its sizes, made before it is begun.

Work is in units of about ten nanoseconds of the benchmark's machine. Unlike a clock, an estimate
gives every machine the same picture. A fit past `CEILING` or `MEMORY` is refused, and never
reduced. The other bounds only set how finely something is drawn.
"""

import math

from regviz.core.descent.optimizers import Optimizer
from regviz.core.models.family import Family, Kind, Regression
from regviz.core.problem.objective import Objective
from regviz.scenario import Scenario

SECOND = 100_000_000
CEILING = 30 * SECOND  # of all the fits that one view needs
MEMORY = 240_000_000  # bytes, at the peak of one fit
RUN_WORK = 15_000_000
GRID_WORK = 15_000_000
REPEATS_WORK = 130_000_000
REPEATS = 300
SWEEP_WORK = 100_000_000
CURVE_WORK = 200_000_000  # of Complexity, until every setting is asked for
CALL = 15_000  # a solver's step costs this much, however small its arrays


def fit(scenario: Scenario, n: int, outputs: int, columns: int) -> float:
    """The work of one fit. The number of steps is a guess, because it depends on the labels.

    Classes that nearly separate can take several times as much, up to Newton's limit on steps.
    """
    family, model, size = scenario.family, scenario.model, outputs * columns
    factoring = 10 * CALL + n * columns * (4 + columns / 20)
    algebra = CALL + size**3 / 1500 + (3 * size**2 if model.l1 and outputs > 1 else 0)
    if isinstance(family, Regression):
        if family.quadratic:
            return factoring + (30 * algebra if model.l1 else 0)
        return factoring + 18 * (1.5 * algebra + n * (12 + columns * (0.4 + columns / 250)))
    steps, each_row = 7.0, outputs * (3 + columns / 20) + size**2 / (450 if outputs > 1 else 150)
    penalty = max(model.l2, model.l1)
    if model.degree > 2 and not (scenario.standardize and penalty >= 1e-3):
        # High powers that no penalty holds let classes nearly separate, which takes more steps and
        # dearer ones. A few rows without a penalty separate at once.
        steps += model.degree * (4 if n < 1000 else 6)
        each_row += 2 * outputs**2 + 6
        algebra += size**2 * (2 if penalty or n > 200 else 0)
    elif model.degree > 1:
        steps += model.degree
    return factoring + steps * (algebra * (8 if model.l1 else 1.5) + n * each_row)


def memory(scenario: Scenario, n: int, outputs: int, columns: int, designs: int) -> int:
    """The bytes at the peak of one fit, if its labels lead the solver its dearest way.

    `designs` is the number of design matrices that are held throughout.
    """
    family = scenario.family
    # The solver has the columns in its own basis. Beside them it holds a scratch copy, and arrays
    # with one number for each row: about 10 for each class, or 45 in the interior-point method.
    if family.quadratic:
        scratch = columns + 15
    elif isinstance(family, Regression):
        scratch = (2 if scenario.model.l1 else 1) * columns + 45
    else:
        classes = max(outputs, 2)
        scratch = max(columns + 10 * classes, 14 * classes)  # the second, to search for separation
    hessians = 8 * (outputs * columns) ** 2
    return 8 * (n * ((designs + 1) * columns + scratch) + hessians)


def steps(
    objective: Objective, wanted: int, optimizer: Optimizer, runs: int = 1, fewest: int = 5
) -> int:
    """How many of the wanted steps may be taken, by each of several runs."""
    work, allowed = objective.pass_work, RUN_WORK
    if optimizer.uses_hessian:  # with its eigenvalues and a line search
        size = math.prod(objective.shape)
        work = work * (4 + size // 2) + size**3 // 40
        if work * runs * 50 <= RUN_WORK:  # it nearly always stops by then, and later steps are free
            allowed *= 4
    return min(wanted, max(fewest, allowed // (work * runs)))


def grid(objective: Objective) -> int:
    """The number of rows of a surface's grid, which is half as wide again."""
    return int(min(41, max(9, math.sqrt(GRID_WORK / 1.5 / objective.pass_work))))


def repeats(family: Family, n: int, shape: tuple[int, int]) -> int:
    """How many times a simulated experiment of this size is fitted again."""
    passes = 5 if family.quadratic else 40 if family.kind is not Kind.NUMBER else 100
    work = passes * (n + 2500) * (1 + shape[0]) // 2 + 150_000
    return int(min(REPEATS, max(10, REPEATS_WORK // work)))
