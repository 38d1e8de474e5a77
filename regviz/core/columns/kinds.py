"""Whether a column holds numbers, dates or a category."""

from collections import Counter

from regviz.core.columns import dates, measures, numerals
from regviz.core.columns.table import SAMPLE, Table

NUMBER, DATE, CATEGORY = "number", "date", "category"


def kind(table: Table, name: str) -> str:
    """As the user says, or else as the cells show."""
    return CATEGORY if name in table.reading.categorical else holds(table, name)


def holds(table: Table, name: str) -> str:
    """What the cells are. A few words among numbers leave them numbers, to be asked about."""
    if name in table.reading.numeric:
        return NUMBER
    if (typed := table.typed(name)) is not None:
        if typed.dtype.kind == "M":
            return DATE
        if not (typed[:SAMPLE] > 180_000).any():  # too small for a date such as 202401
            return NUMBER

    def filled(cells: list[str]) -> list[str]:
        marks = table.reading.missing_for(name) or ()
        return [cell for cell in cells if not numerals.may_be_gap(cell) and cell not in marks]

    counts = Counter(
        filled(table.sample(name)) or filled(table.column(name).words.tolist())[:SAMPLE]
    )
    words = {cell for cell in counts if numerals.value(cell, ".") is None}
    dated = sum(counts[cell] for cell in words if dates.is_date(cell))
    if 2 * dated > counts.total() or dates.are_compact(counts):
        return DATE
    words -= measures.among(words)
    numbers, wordy = len(counts) - len(words), sum(counts[cell] for cell in words)
    mostly_numbers = numbers >= len(words) or 2 * wordy < counts.total()
    return NUMBER if not words or (numbers > 1 and mostly_numbers) else CATEGORY
