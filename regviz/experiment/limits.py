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


def check_work(
    scenario: Scenario, rows: Rows, fits: Sequence[Scenario], work_of: Callable[[Scenario], float]
) -> None:
    """The ceiling on the work of the fits that one view needs."""
    if (work := sum(map(work_of, fits))) <= budget.CEILING:
        return
    count = sample_size(rows, work)
    offers = {f"Fit a random sample of {count:,} data points": {"sample": count}}
    for degree in range(scenario.model.degree - 1, 0, -1):
        if sum(work_of(each.set(degree=degree)) for each in fits) <= budget.CEILING:
            offers[f"Use degree {degree}"] = {"degree": degree}
            break
    what = "This fit" if len(fits) == 1 else f"These {len(fits)} fits"
    raise Refusal(
        f"{what} of {len(rows.fitted.y):,} data points may take {work / budget.SECOND + 0.5:,.0f} "
        f"seconds, and the app's limit is {budget.CEILING / budget.SECOND:.0f} seconds. Choose a "
        f"random sample of the data{', a lower degree' if len(offers) > 1 else ''} or fewer "
        "features. You can also use regviz.fit in Python, which has no such limit.",
        offers,
    )


def sample_size(rows: Rows, work: float) -> int:
    """A round number of rows on which so much work would be within the ceiling."""
    used = len(rows.fitted.y) + (len(rows.held_out.y) if rows.held_out else 0)
    most = 0.9 * used * budget.CEILING / work
    return max((count for count in ROUND_COUNTS if count <= most), default=ROUND_COUNTS[0])
