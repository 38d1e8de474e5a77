"""Notice columns that look like counts of cases. Only the user makes them so."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.checks import MAX_CLASSES, Refusal, listing
from regviz.core.columns import kinds
from regviz.core.columns.table import Table, quoted

MOST_ROWS, MOST_COLUMNS = 1000, 12  # of a frequency table
MOST_GROUPS = 50  # of a table with successes and failures in columns
Offers = dict[str, dict[str, Any]]  # a label for each choice, and its settings


def _whole_columns(table: Table, most_rows: int) -> list[str]:
    if not (3 <= table.row_count <= most_rows and 3 <= len(table.columns) <= MOST_COLUMNS):
        return []
    return [
        name
        for name in table.columns
        if all(cell.isdecimal() and len(cell) < 10 for cell in table.text(name))
        and max(map(int, table.text(name))) > 1
    ]


def _tell_rows_apart(table: Table, names: Sequence[str]) -> bool:
    return len(set(zip(*map(table.text, names), strict=True))) == table.row_count


def counted_factors(table: Table) -> dict[str, list[str]]:
    """Each column that may count cases, with the factors whose combinations it would count.

    No combination of the factors occurs twice, which would be unlikely in a list of cases.
    """
    found, n = {}, table.row_count
    for name in _whole_columns(table, MOST_ROWS):
        levels = {each: len(table.column(each).words) for each in table.columns if each != name}
        factors = [each for each, count in levels.items() if 1 < count <= 0.7 * n]
        chance = np.prod(1 - np.arange(n) / float(math.prod(levels[each] for each in factors)))
        row_numbers = set(np.diff(list(map(int, table.text(name))))) == {1}
        if (
            len(factors) > 1
            and chance < 0.1
            and not row_numbers
            and _tell_rows_apart(table, factors)
        ):
            found[name] = factors
    return found


def check(table: Table, target: str, features: Sequence[str], by_default: bool) -> None:
    """Raise a Refusal if the rows list each class once for each kind of case, with its count."""
    for name, factors in reversed(counted_factors(table).items()):
        if target not in factors or (name in features and not by_default):
            continue
        others = [each for each in factors if each != target]
        if not _tell_rows_apart(table, others) and set(features) <= {name, *others}:
            raise Refusal.with_arguments(
                f"Each combination of {listing(factors)} has exactly one row. So {name} may say "
                "how many data points each row stands for.",
                f"Does {name} count data points?",
                {
                    f"{quoted(name)} counts data points": {"counts": name},
                    "Each row is one data point": {"counts": ""},
                },
            )


def _is_steady(sizes: NDArray[Any]) -> bool:
    return bool(np.ptp(sizes) <= 0.25 * sizes.max())


def offers(table: Table, target: str) -> Offers:
    """The ways in which a target of whole numbers could be counts."""
    found: Offers = {}
    if list(counted := counted_factors(table)) == [target]:
        factors = counted[target]
        outcome = min(reversed(factors), key=lambda name: len(table.column(name).words))
        others = tuple(name for name in factors if name != outcome)
        found[f"{quoted(target)} counts data points"] = {
            "counts": target,
            "target": outcome,
            "columns": others,
        }
    if target not in (whole := _whole_columns(table, MOST_GROUPS)):
        return found
    names = table.columns
    # Such a table says what each group is, and then gives its counts.
    first = next(
        (j for j in range(1, len(names)) if _tell_rows_apart(table, names[:j])), len(names)
    )
    groups, tallies = names[:first], names[first:]
    if target not in tallies or not 2 <= len(tallies) <= MAX_CLASSES or set(tallies) - set(whole):
        return found
    values = {name: np.array(table.text(name), dtype=int) for name in tallies}
    total = next((n for n in tallies if all((values[n] >= v).all() for v in values.values())), None)
    # Groups are named by words that recur, or are few, or are of much the same size.
    worded = all(kinds.holds(table, name) == kinds.CATEGORY for name in groups)
    named = worded and (len(groups) > 1 or table.row_count <= 6)
    if total and total != target and (named or _is_steady(values[total])):
        label = f"{quoted(target)} counts successes out of {quoted(total)}"
        found[label] = {"trials": total, "columns": groups}
    if total and len(tallies) > 2 and (2 * values[total] == sum(values.values())).all():
        tallies = tuple(name for name in tallies if name != total)
    if not (named or _is_steady(np.sum([values[name] for name in tallies], axis=0))):
        return found
    label = f"{listing(map(quoted, tallies), 3)} each count one class"
    return found | {label: {"target": tallies, "columns": groups}}
