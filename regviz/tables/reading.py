"""Read a table from a file or from pasted cells, within the limits."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from regviz.core import checks
from regviz.core.checks import InputError
from regviz.core.problem.data import Dataset
from regviz.tables import files, guess, layout
from regviz.tables.choice import to_dataset
from regviz.tables.numerals import MARKS
from regviz.tables.table import MAX_BYTES, MAX_ROWS, Cells, Reading, Table, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | DataFrame"
UNSAID = Reading()


def read_table(
    source: Source,
    target: str,
    features: Sequence[str] | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    categorical: Sequence[str] = (),
    counts: str | None = None,
    trials: str | None = None,
    dayfirst: bool | None = None,
) -> Dataset:
    """Read delimited text or a workbook, from a path, an open file or bytes; or a DataFrame.

    `features` are all the other columns by default, but for a saved row index. Text, and the
    numbers in `categorical`, become indicator columns, and dates become days. `notes` counts
    every line that is left out.

    `header` is a line's number, or False for none. `separator` is one character; a space stands
    for any run of them. `decimal`, "." or ",", settles 1,234, and `dayfirst` settles 01/02/2024.
    `encoding` is for text that is neither Unicode nor Windows-1252. A row stands for `counts`
    cases, and with `trials` the target counts successes out of that column.
    """
    if header is not None and header is not False:
        header = checks.whole(header, "header, a line's number,", 1)
    sheet = None if sheet is None else str(sheet)
    reading = Reading(encoding, sheet, separator, header, None, decimal, dayfirst)
    if hasattr(source, "iloc"):
        table = _framed(source, reading)
    else:
        content, name = _content(source)
        table = load(content, name, reading, str(target))
    coded = [categorical] if isinstance(categorical, str) else categorical
    kinds = tuple((table.find(name), "category") for name in coded)
    table = replace(table, reading=replace(table.reading, kinds=table.reading.kinds + kinds))
    chosen = [features] if isinstance(features, str) else features
    return to_dataset(table, target, chosen, counts, trials)


def _content(source: Any) -> tuple[bytes | str, str]:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                return file.read(MAX_BYTES + 1), Path(source).name
        except (OSError, ValueError) as error:
            raise InputError(f"The file cannot be opened: {error}.") from error
    if isinstance(source, bytes):
        return source, "The file"
    if hasattr(source, "read"):
        return source.read(MAX_BYTES + 1), "The file"
    raise InputError(
        "read_table takes a path, an open file, bytes or a DataFrame. For arrays, use Dataset."
    )


def _framed(frame: Any, reading: Reading) -> Table:
    """A DataFrame, whose rows are all data."""
    name = "The DataFrame"
    if frame.ndim != 2 or frame.shape[1] < 2 or not len(frame):
        raise InputError(f"{name} needs some rows, a target and a feature.")
    if len(frame) > MAX_ROWS:
        raise files.too_long(name)
    names = layout.distinct([tidy(str(label)) for label in frame.columns])
    cells, kinds = [], []
    for j, (_, column) in enumerate(frame.items()):
        values = column.dt.total_seconds() / 86_400 if column.dtype.kind == "m" else column
        text = np.array([str(value).strip() for value in values.tolist()], dtype=object)
        cells.append(Cells.of(np.where(column.isna(), "", text)))
        if column.dtype == "category":
            kinds.append((names[j], "category"))
    reading = replace(reading, separator=",", header=None, kinds=tuple(kinds))
    return Table(name, names, tuple(cells), np.arange(1, len(frame) + 1), reading)


def load(
    content: bytes | str, name: str, reading: Reading = UNSAID, target: str | None = None
) -> Table:
    """The table in a file's content. Its format is told from the content, not from `name`."""
    if reading.decimal not in (None, *MARKS):
        raise InputError(f'decimal must be "." or ",", not {reading.decimal!r}.')
    if reading.separator in (r"\s+", "whitespace"):
        reading = replace(reading, separator=" ")
    if reading.separator is not None and not re.fullmatch(
        r"[\t !#-/:-@|~]", str(reading.separator)
    ):
        raise InputError(f'separator must be one mark, such as ";", not {reading.separator!r}.')
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Keep the columns that you "
            f"need, and at most {MAX_ROWS:,} rows."
        )
    if isinstance(content, bytes) and content.startswith(files.WORKBOOKS):
        return _best_sheet(content, name, reading, target)
    if reading.sheet is not None:
        raise InputError(f"{name} is text, so it has no sheets.")
    files.refuse_others(
        content if isinstance(content, bytes) else content[:20_000].encode(errors="replace"), name
    )
    text = files.decoded(content, name, reading.encoding) if isinstance(content, bytes) else content
    return layout.arranged(files.text_grid(text, name, reading.separator), name, reading, target)


def _best_sheet(content: bytes, name: str, reading: Reading, target: str | None) -> Table:
    """The first that holds data, and has the target."""
    tables, errors = [], []
    for grid in files.sheet_grids(content, name, reading.sheet):
        try:
            table = layout.arranged(grid, name, reading, target)
        except InputError as error:  # such as a cover
            errors.append(error)
            continue
        named = target is None or tidy(target).casefold() in map(str.casefold, table.columns)
        tables.append((named, not guess.is_codebook(table), table))
        if all(tables[-1][:2]):
            break
    if not tables:
        raise errors[0] if errors else InputError(f"{name} has no visible sheet.")
    return max(tables, key=lambda each: each[:2])[2]
