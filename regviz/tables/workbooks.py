"""A workbook's sheet → a grid of cells. calamine reads them."""

import io
import xml.etree.ElementTree as ET
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing
from regviz.tables import archives
from regviz.tables.archives import Span
from regviz.tables.grid import FORMATS, MAX_COLUMNS, Grid, check_size

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Workbook:
    """An xlsx, xls or ods file. The limits apply to the filled cells of the sheet that is read."""

    def __init__(self, content: bytes, name: str) -> None:
        import python_calamine as calamine

        self.content, self.name = content, name
        with self._readable():
            if content.startswith(b"PK"):
                archives.check_shared_parts(content, name)
            self._book = calamine.load_workbook(io.BytesIO(content))
        seen = calamine.SheetVisibleEnum.Visible
        self.sheets = tuple(
            each.name for each in self._book.sheets_metadata if each.visible == seen
        )

    def grid(self, title: str) -> Grid:
        """The filled rows of a sheet. A merged cell's value is in each cell that it spans."""
        import python_calamine as calamine

        if title not in self._book.sheet_names:
            raise InputError(
                f"{self.name} has no sheet called “{title}”. Its sheets are {listing(self.sheets)}."
            )
        name = f"The sheet “{title}”" if len(self.sheets) > 1 else self.name
        with self._readable():
            zipped = self.content.startswith(b"PK")
            closed = archives.closed_up(self.content, title, name) if zipped else None
            book = calamine.load_workbook(io.BytesIO(closed.content)) if closed else self._book
            sheet = book.get_sheet_by_name(title)
            cells, rows, columns = _filled(sheet, name)
            if closed:
                rows, columns = closed.rows[rows], closed.columns[columns]
            spans = sheet.merged_cell_ranges
            if spans is None and zipped:
                spans = archives.merged_in_ods(self.content, title)
        _spread(cells, rows, columns, spans or [])
        if columns.max(initial=0) < MAX_COLUMNS:  # so that "column 3" is the sheet's third
            check_size(name, len(rows), width := int(columns.max(initial=0)) + 1)
            padded = np.full((len(rows), width), "", dtype=object)
            padded[:, columns], cells = cells, padded
        return Grid.of(cells.T, rows + 1, sheet=title, sheets=self.sheets)

    @contextmanager
    def _readable(self) -> Iterator[None]:
        import python_calamine as calamine

        zips = zipfile.BadZipFile, zlib.error, ET.ParseError
        try:
            yield
        except (calamine.CalamineError, *zips, OSError, RuntimeError, KeyError) as error:
            raise InputError(
                f"{self.name} cannot be opened as a workbook. It may be damaged, have a password, "
                f"or be a zip archive or a document. Save the table as {FORMATS}."
            ) from error


def _filled(sheet: Any, name: str) -> tuple[NDArray[Any], Indices, Indices]:
    """The cells of the rows and the columns that hold something, and the places of those."""
    found: dict[int, list[str]] = {}
    used: set[int] = set()
    for place, row in enumerate(sheet.iter_rows() if sheet.start else ()):
        if row.count("") < len(row) and any(cells := list(map(_text, row))):
            while not cells[-1]:
                cells.pop()
            found[place] = cells
            if len(used) < len(cells) or len(used) <= max(used):
                used.update(j for j, cell in enumerate(cells) if cell)
            check_size(name, len(found), len(used))
    columns = sorted(used)
    grid = np.full((len(found), len(columns)), "", dtype=object)
    for at, cells in enumerate(found.values()):
        kept = (
            cells if len(columns) > columns[-1] else [cells[j] for j in columns if j < len(cells)]
        )
        grid[at, : len(kept)] = kept
    first = sheet.start[1] if sheet.start else 0
    return grid, np.array(list(found), np.intp), first + np.array(columns, np.intp)


def _text(value: Any) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    # With a fourth decimal, nothing can take the point of 1.234 for a thousands mark.
    return f"{text}0" if text[-4:-3] == "." else text


def _spread(cells: NDArray[Any], rows: Indices, columns: Indices, spans: list[Span]) -> None:
    """Copy each merged cell's value to the rest of it. A title, alone in its row, stays single."""
    alone = (cells != "").sum(axis=1) == 1
    for (top, left), (bottom, right) in spans:
        i, below = np.searchsorted(rows, [top, bottom + 1])
        j, beyond = np.searchsorted(columns, [left, right + 1])
        if i < below and j < beyond and (rows[i], columns[j]) == (top, left):
            cells[i:below, j : j + 1 if alone[i] else beyond] = cells[i, j]
