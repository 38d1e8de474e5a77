"""Find the rows that summarise other rows, such as totals and means, from their numbers alone."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from regviz.core.arrays import Array, Indices
from regviz.core.columns.table import Table
from regviz.tables.evidence import Numbers

SURE = 13.0  # bits of evidence at which rows are left out
DOUBTFUL = 9.0  # and at which the user is asked
UNUSUAL = 5.0  # for a row whose labels, gaps or decimals are unlike the others'
COMPLETE = 4.0  # for subtotals that leave no rows over, and against those that do
MOST_AT_AN_END = 10  # rows
MOST_BEFORE_A_TOTAL = 4  # rows of other statistics, between a group and its sum or mean


def find(table: Table) -> tuple[list[int], list[int]]:
    """The places of the rows that are surely summaries, and of those that may be."""
    if (cells := Numbers.of(table)) is None:
        return [], []
    rows = np.flatnonzero(cells.filled.any(axis=1))
    with warnings.catch_warnings(action="ignore"):  # a column may have no number in some rows
        outer, _ = _at_both_ends(cells, rows)  # such a total may have summed the subtotals too
        rows = rows[~np.isin(rows, outer)]
        outer += _total_of_the_rest(cells, rows)
        rows = rows[~np.isin(rows, outer)]
        # A grand total may stand at the other end from the subtotals, so one row may be passed.
        orders = rows, rows[1:], rows[::-1], rows[-2::-1]
        bits, subtotals, rest = max(
            (_between_groups(cells, order) for order in orders), key=lambda found: found[0]
        )
        subtotals = subtotals if bits >= DOUBTFUL else []
        sure, doubtful = _at_both_ends(cells, rows[~np.isin(rows, subtotals)])
        if bits >= SURE and np.isin(rest, sure).all():
            sure += subtotals
        else:  # such as when some rows after the last subtotal have none
            rows = rows[~np.isin(rows, sure)]
            stale = max(_among_unusual(cells, rows), _among_unusual(cells, rows[::-1]), key=len)
            doubtful += subtotals + stale
    return sorted(outer + sure), sorted(set(doubtful))


def _at_both_ends(cells: Numbers, rows: Indices) -> tuple[list[int], list[int]]:
    """The sure summaries, and the doubtful ones."""
    sure, doubtful = list[int](), list[int]()
    for direction in (1, -1):
        certain, found = _at_the_end(cells, rows[::direction])
        (sure if certain else doubtful).extend(found)
        rows = rows[~np.isin(rows, found)]
    return sure, doubtful


def _total_of_the_rest(cells: Numbers, rows: Indices) -> list[int]:
    """The sum of all the other rows, wherever sorting may have put it."""
    if len(rows) < 5:
        return []
    values = np.nan_to_num(cells.values[rows])
    place = np.bincount(np.abs(values).argmax(axis=0)).argmax()  # it is the largest
    others = np.delete(values, place, axis=0)
    bits, far = cells.as_total(rows[place], others.sum(0), len(others), np.abs(others).max(axis=0))
    return [int(rows[place])] if far and bits >= SURE else []


def _among_unusual(cells: Numbers, order: Indices) -> list[int]:
    """The unusual rows, if most are subtotals. The others may be out of date."""
    ends = np.flatnonzero(cells.unusual[order])
    if not 2 <= len(ends) <= 1000:
        return []
    bits = []
    for start, end in zip([0, *(ends[:-1] + 1)], ends, strict=True):
        if len(block := cells.values[order[start:end]]) > 1:
            sums, counts = np.nansum(block, axis=0), (~np.isnan(block)).sum(axis=0)
            bits.append(cells.as_total(order[end], sums, counts, np.fmax.reduce(np.abs(block)))[0])
    matched = [each for each in bits if each > 0]
    return order[ends].tolist() if 2 * len(matched) >= len(bits) and sum(matched) >= SURE else []


def _statistics(block: Array) -> Array:
    """`(statistics, columns)`: what is written beside a total or a mean."""
    count = (~np.isnan(block)).sum(axis=0)
    squares = np.nansum((block - np.nansum(block, axis=0) / count) ** 2, axis=0)
    variances = squares / np.array([count, count - 1])
    ordered, columns = np.sort(block, axis=0), np.arange(block.shape[1])
    places = np.linspace(0, 1, 5)[:, None] * np.maximum(count - 1, 0)
    low, high = (ordered[f(places).astype(int), columns] for f in (np.floor, np.ceil))
    quartiles = low + (high - low) * (places % 1)
    spreads = np.sqrt([*variances, variances[1] / count])
    return np.vstack([count, variances, spreads, quartiles, quartiles[-1] - quartiles[0]])


def _as_statistics(cells: Numbers, rows: Any, block: Indices) -> Array:
    values = cells.values[block]
    matched = cells.matches(rows, _statistics(values)[:, None])
    # Where rows are sorted or repeated, the next one is often the same as its neighbour.
    telling = (cells.values[rows] != values[-1]) & (np.fmax.reduce(values) > np.fmin.reduce(values))
    return np.asarray(cells.evidence(rows, matched, telling=telling).max(axis=0))


def _at_the_end(cells: Numbers, order: Indices) -> tuple[bool, list[int]]:
    """Whether it is certain that the last rows summarise the rest, and which may."""
    best, found, certain = DOUBTFUL, list[int](), False
    most = min(MOST_AT_AN_END, len(order) - 3)
    head = cells.values[order[: len(order) - most]]
    sums, counts = np.nansum(head, axis=0), (~np.isnan(head)).sum(axis=0)
    largest = np.fmax.reduce(np.abs(head), initial=0)
    for count in range(most, 0, -1):
        tail, unusual = order[-count:], cells.unusual[order[-count:]]
        bits = cells.as_total(tail, sums, counts, largest)[0]
        if len(parts := tail[bits < 0]) > 1 and _share_out(cells, parts, sums, largest):
            bits[bits < 0] = DOUBTFUL
        if (totalled := bits.max() >= 3) or (unusual.all() and cells.filled[tail].sum() > 1):
            bits = np.maximum(bits, _as_statistics(cells, tail, order[:-count]))
            known = bits >= 0
            # A row that matches nothing, such as a slope, goes with the summaries above it.
            total = np.where(
                known, bits + UNUSUAL * unusual / count, np.where(unusual, 3, -3)
            ).sum()
            total -= 3 * (count - totalled)  # since each row has many statistics to choose from
            if known[0] and total >= best - 3 * bool(found):  # fewer rows are the safer choice
                best, found, certain = total, tail.tolist(), total >= SURE and all(known | unusual)
        if not found and count == 1 and _is_near_total(cells, tail[0], sums, largest):
            found = tail.tolist()
        first = cells.values[tail[0]]
        sums, counts = sums + np.nan_to_num(first), counts + cells.filled[tail[0]]
        largest = np.fmax(largest, np.abs(first))
    return certain, found


def _share_out(cells: Numbers, rows: Indices, sums: Array, largest: Array) -> bool:
    """Whether these rows add up to the sums, as subtotals that are gathered in one place do."""
    values, digits = cells.values[rows], np.nanmax(cells.last_digit[rows], axis=0)
    exact = np.abs(values.sum(axis=0) - sums) <= 0.5001 * digits
    bits = np.log2(np.maximum(np.abs(sums) / digits, 1))[exact].sum()
    larger = (np.abs(values).mean(axis=0) > 1.5 * largest)[exact].all()
    return bool(2 * exact.sum() > len(exact) and larger and bits >= SURE)


def _is_near_total(cells: Numbers, row: int, sums: Array, largest: Array) -> bool:
    """Such as a total that was worked out before some rows were changed."""
    values = cells.values[row]
    beyond, slack = (2, 1.1) if cells.unusual[row] else (2.5, 0.5)
    near = (np.abs(values) > beyond * largest) & (np.abs(np.log2(values / sums)) <= slack)
    near &= ~cells.foreseen[row]
    enough = near.sum() > 1 or (cells.unusual[row] and len(near) == 1)
    return bool(enough and 2 * near.sum() > cells.filled[row].sum())


def _between_groups(cells: Numbers, order: Indices) -> tuple[float, list[int], Indices]:
    """Rows that summarise the group before them: their bits, those rows, and the rows left over."""
    total, found, start, usual, leads = 0.0, list[int](), 0, 0, range(MOST_BEFORE_A_TOTAL + 1)
    groups: list[Array] = []  # the sums and the counts of each
    while total > -DOUBTFUL:
        candidates = filter(None, (_first_total(cells, order[start:], lead) for lead in leads))
        if (first := max(candidates, default=None)) is None:
            break
        end, leads, before = start + first.size, range(first.lead, first.lead + 1), total
        block, total, start = order[start:end], total + first.bits, end + first.lead + 1
        groups.append(np.array([np.nansum(cells.values[block], 0), cells.filled[block].sum(0)]))
        while start < len(order):
            expected = start - end < usual  # the first group's summary had so many rows
            if (bits := _further_summary(cells, order[start], block, groups, expected)) < 0:
                break
            total, start = total + bits, start + 1
        usual = usual or start - end
        found += order[end:start].tolist()
        if len(block) > 0.75 * len(order):  # a total of nearly all is no evidence for other totals
            total = before
    if len(groups) == 1 and len(order) - start <= 1:  # that is a summary at the end
        return 0.0, [], order
    complete = len(groups) > 1 and len(order) - start <= 1
    return total + (COMPLETE if complete else -COMPLETE), found, order[start:]


class Total(NamedTuple):
    """A row that may be the sum or the mean of the first rows."""

    promise: float  # its bits, with those of a standard deviation after it
    bits: float
    size: int  # of the group
    lead: int  # how many other statistics stand between the group and this row


def _first_total(cells: Numbers, order: Indices, lead: int) -> Total | None:
    """The first clear one, or the likeliest. Short groups are tried first, to save time."""
    best = None
    for size in (64, 1024, 16_384, len(order)) if cells.stands_out and not lead else (64, 1024):
        if not len(rows := order[1 + lead : size]):
            break
        before = order[: len(rows)]
        values, counts = np.nan_to_num(cells.values[before]), cells.filled[before].cumsum(axis=0)
        sums, largest = values.cumsum(axis=0), np.maximum.accumulate(np.abs(values))
        bits, far = cells.as_total(rows, sums, counts, largest)
        # Some row or other will be near the mean of those before it.
        chances = np.where(far, 0, 2 * np.log2(np.arange(len(rows)) + 2))
        bits += 3 * cells.unusual[rows] - 2 - chances
        if lead or not cells.unusual[rows[0]]:
            bits[0] = -np.inf  # a row that is entered twice is no total
        # A mean is likelier if the next row is the standard deviation.
        means = np.flatnonzero(np.isfinite(bits[:-1]))
        squares = (values**2).cumsum(axis=0)[means] - sums[means] ** 2 / counts[means]
        deviates = cells.matches(rows[means + 1], np.sqrt(squares / (counts[means] - 1)))
        promise = bits.copy()
        promise[means] += np.maximum(cells.evidence(rows[means + 1], deviates), 0)
        end, more = int(np.minimum(promise, np.inf if lead else DOUBTFUL).argmax()) + 1, 0.0
        if lead and promise[end - 1] > -np.inf:
            more = (_as_statistics(cells, order[end : end + lead], order[:end]) - 3).sum() - 3
        if promise[end - 1] + more >= (2 if size > 64 or lead else -4):
            best = Total(promise[end - 1] + more, bits[end - 1] + more, end, lead)
        if promise[end - 1] + more >= 2 or size >= len(order):
            break
    return best


def _further_summary(
    cells: Numbers, row: int, block: Indices, groups: list[Array], expected: bool
) -> float:
    """The bits for the row after a summary being another, of the group or of several. Or −1."""
    sums, counts = np.cumsum(groups[:-51:-1], axis=0).transpose(1, 0, 2)
    bits, far = cells.as_total(row, sums, counts, np.abs(sums[0]) / 2)
    of_several = bits[1:][far[1:]].max(initial=-np.inf)
    of_one = bits[0] if len(block) > 1 else -np.inf
    if len(block) > 1 and (expected or len(groups) == 1 or cells.unusual[row]):
        of_one = max(of_one, _as_statistics(cells, [row], block)[0])
    if expected and of_one >= 0:
        return float(of_one)
    # Only the first group shows which statistics there are, and the last may be followed by more.
    of_one = max(of_one - (5 if len(groups) == 1 else 12), bits[1:].max(initial=-np.inf) - 10)
    return float(max(of_several - 3, of_one + 3 * cells.unusual[row], -1))
