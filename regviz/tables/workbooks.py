"""A workbook's sheet → a grid of cells. A child process reads them, within limits."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core.arrays import Indices
from regviz.core.checks import InputError, listing
from regviz.tables import workbook_process
from regviz.tables.grid import FORMATS, MAX_COLUMNS, Grid, TooLargeError, check_size
from regviz.tables.workbook_process import Span

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BASE_MEMORY_BYTES = 100_000_000
MAX_MEMORY_BYTES = 300_000_000
MAX_CPU_SECONDS = 30
_ONE_AT_A_TIME = threading.Lock()  # so that the limit on memory holds for all visitors together


@contextmanager
def open_workbook(content: bytes, name: str) -> Iterator["Workbook"]:
    """Open an xlsx, xls or ods file, in a process that ends with the `with` block."""
    with _ONE_AT_A_TIME:
        process = _start_process(_memory_limit(content), name)
        try:
            yield Workbook(process, content, name)
        finally:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, which may be broken
                pass
            process.wait()


def _memory_limit(content: bytes) -> int:
    """A small file holds few cells, so it gets less of the memory that a class may need."""
    return min(BASE_MEMORY_BYTES + 200 * len(content), MAX_MEMORY_BYTES)


def _start_process(max_bytes: int, name: str) -> subprocess.Popen[bytes]:
    """`multiprocessing` would run the user's script again, or copy a server that has threads."""
    limits = str(max_bytes), str(MAX_CPU_SECONDS)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", workbook_process.__file__, *limits],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A notebook may have added the folder of its packages to the path.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))},
        )
    except OSError as error:
        raise InputError(
            f"{name} cannot be read, because the program that reads workbooks did not start: "
            f"{error.strerror}. Try again, or save the table as CSV."
        ) from error


class Workbook:
    """An open workbook. `sheets` are the titles of its visible sheets."""

    def __init__(self, process: subprocess.Popen[bytes], content: bytes, name: str) -> None:
        self._process, self._max_bytes, self.name = process, _memory_limit(content), name
        self._is_visible: dict[str, bool] = self._ask(content, name)
        self.sheets = tuple(title for title, visible in self._is_visible.items() if visible)

    def grid(self, title: str) -> Grid:
        """The filled rows of a sheet. A merged cell's value is in each cell that it spans."""
        if title not in self._is_visible:
            raise InputError(
                f"{self.name} has no sheet called “{title}”. Its sheets are {listing(self.sheets)}."
            )
        name = f"The sheet “{title}”" if len(self.sheets) > 1 else self.name
        found, first_column, spans = self._ask(title, name)
        cells, rows, columns = _filled(found, first_column, name)
        del found
        _spread(cells, rows, columns, spans)
        if columns.max(initial=0) < MAX_COLUMNS:  # so that "column 3" is the sheet's third
            check_size(name, len(rows), width := int(columns.max(initial=0)) + 1)
            padded = np.full((len(rows), width), "", dtype=object)
            padded[:, columns], cells = cells, padded
        return Grid.of(cells.T, rows + 1, sheet=title, sheets=self.sheets)

    def _ask(self, request: bytes | str, name: str) -> Any:
        """The process's reply. If the process ends instead, its exit status gives the cause."""
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        if self._process.returncode in (workbook_process.UNREADABLE, None):
            raise InputError(
                f"{self.name} cannot be opened as a workbook. It may be damaged, have a password, "
                f"or be a zip archive or a document. Save the table as {FORMATS}."
            )
        # Any other status is a limit: the process's own, or the system's refusal of memory.
        raise TooLargeError(
            f"{name} needs more than the limit of {self._max_bytes // 10**6} MB of memory or "
            f"{MAX_CPU_SECONDS} seconds to read. A single filled cell far from the table can cause "
            "this. Copy only the table into a new workbook, and use that file."
        )


def _filled(
    found: dict[int, list[str]], first_column: int, name: str
) -> tuple[NDArray[Any], Indices, Indices]:
    """The cells of the rows and the columns that hold something, and the places of those."""
    used: set[int] = set()
    for cells in found.values():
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
    return grid, np.array(list(found), np.intp), first_column + np.array(columns, np.intp)


def _spread(cells: NDArray[Any], rows: Indices, columns: Indices, spans: list[Span]) -> None:
    """Copy each merged cell's value to the rest of it. A title, alone in its row, stays single."""
    alone = (cells != "").sum(axis=1) == 1
    for (top, left), (bottom, right) in spans:
        i, below = np.searchsorted(rows, [top, bottom + 1])
        j, beyond = np.searchsorted(columns, [left, right + 1])
        if i < below and j < beyond and (rows[i], columns[j]) == (top, left):
            cells[i:below, j : j + 1 if alone[i] else beyond] = cells[i, j]
