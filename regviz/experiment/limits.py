"""Refuse a request that passes a limit, at once, and offer settings that do not."""

from collections.abc import Callable, Sequence

from regviz.core.checks import MAX_APP_FEATURES, Refusal, plural
from regviz.core.problem.data import Dataset
from regviz.core.problem.design import column_count, highest_degree
from regviz.experiment import budget
from regviz.experiment.rows import Rows
from regviz.scenario import Scenario

ROUND_COUNTS: list[int] = [digit * 10**power for power in range(2, 5) for digit in (1, 2, 5)]


def check_columns(data: Dataset, degree: int) -> None:
    """The limit on the columns of the design."""
    if (count := column_count(data, degree)) > MAX_APP_FEATURES and degree > 1:
        highest = highest_degree(data)
        raise Refusal(
            f"{plural(data.X.shape[1], 'feature')} at degree {degree} make {count:,} columns, and "
            f"the limit is {MAX_APP_FEATURES}. Choose fewer features, or a lower degree.",
            {f"Use degree {highest}": {"degree": highest}},
        )


def check_fits(
    scenario: Scenario,
    rows: Rows,
    fits: Sequence[Scenario],
    work_of: Callable[[Scenario], float],
    memory_of: Callable[[Scenario], int],
    free_memory: int,
) -> None:
    """The ceilings on the work and the memory of the fits that one view needs."""

    def excess(some: Sequence[Scenario]) -> float:
        return max(
            sum(map(work_of, some)) / budget.CEILING, max(map(memory_of, some)) / free_memory
        )

    if excess(fits) <= 1:
        return
    count = sample_size(rows, excess(fits))
    offers = {f"Fit a random sample of {count:,} data points": {"sample": count}}
    for degree in range(scenario.model.degree - 1, 0, -1):
        if excess([each.set(degree=degree) for each in fits]) <= 1:
            offers[f"Use degree {degree}"] = {"degree": degree}
            break
    what = "This fit" if len(fits) == 1 else f"These {len(fits)} fits"
    cause = _cause(sum(map(work_of, fits)), max(map(memory_of, fits)), free_memory)
    raise Refusal(
        f"{what} of {len(rows.fitted.y):,} data points {cause} Choose a random sample of the "
        f"data{', a lower degree' if len(offers) > 1 else ''} or fewer features. You can also use "
        "regviz.fit in Python, which has no such limit.",
        offers,
    )


def _cause(work: float, memory: int, free_memory: int) -> str:
    if work > budget.CEILING:
        return (
            f"may take {work / budget.SECOND + 0.5:,.0f} seconds, and the app's limit is "
            f"{budget.CEILING / budget.SECOND:.0f} seconds."
        )
    needs = f"may need {memory / 1e6 + 0.5:,.0f} MB of memory"
    if memory > budget.MEMORY:
        return f"{needs}, and the app's limit is {budget.MEMORY / 1e6:.0f} MB."
    return (
        f"{needs}. Only {free_memory // 10**6} MB is free now, because the server also holds the "
        "tables that visitors have uploaded."
    )


def sample_size(rows: Rows, excess: float) -> int:
    """A round number of rows within a ceiling, if the rows in use need `excess` times as much."""
    used = len(rows.fitted.y) + (len(rows.held_out.y) if rows.held_out else 0)
    most = 0.9 * used / excess
    return max((count for count in ROUND_COUNTS if count <= most), default=ROUND_COUNTS[0])
