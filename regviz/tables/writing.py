"""CSV that a spreadsheet opens as it is meant: in UTF-8, and with text that stays text."""

import csv
import io
import re
from collections.abc import Iterable

from regviz.core.columns.table import FORMULA


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Floats keep every digit. Text that could start a formula gets an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell
