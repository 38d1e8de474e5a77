"""Read a table from a file or from pasted cells, within the limits."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias

from regviz.core import checks
from regviz.core.checks import InputError
from regviz.core.columns import frames
from regviz.core.columns.numerals import MARKS
from regviz.core.columns.table import Reading, Table, tidy
from regviz.core.problem.data import Dataset
from regviz.core.problem.variables import level
from regviz.tables import delimited, grid, guess, layout, workbooks
from regviz.tables.choice import to_dataset
from regviz.tables.grid import MAX_BYTES, MAX_ROWS

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | DataFrame"
Marks: TypeAlias = str | float | Sequence[str | float]
AUTOMATIC = Reading()


def read_table(
    source: Source,
    target: str | Sequence[str],
    features: Sequence[str] | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    categorical: Sequence[str] = (),
    counts: str | Literal[False] | None = None,
    trials: str | None = None,
    dayfirst: bool | None = None,
    missing: Marks | Mapping[str, Marks] | None = None,
    baseline: Mapping[str, object] | None = None,
    numeric: Sequence[str] = (),
    skip: Sequence[int] | None = None,
    ignore_case: Sequence[str] = (),
) -> Dataset:
    """Read delimited text or a workbook, from a path, an open file or bytes; or a DataFrame.

    `features` are all the other columns by default, but for a saved row index. Each is a column,
    or a term: `a:b`, `log(a)` or `a^2`. Text, and the numbers in `categorical`, become indicator
    columns, for each level but the `baseline`. Dates become days, unless they are `numeric`.
    `notes` counts every line that is left out.

    `header` is a line's number, or False for none, and `skip` lists the lines under it that are not
    data. `separator` is one character; a space stands for any run of them. `decimal`, "." or ",",
    settles 1,234, and `dayfirst` settles 01/02/2024. `missing` lists the texts and codes that mean
    "no value": in every column or, as a dict, in each column that it names. In the columns of
    `ignore_case`, labels that differ only in letter case are one.

    A row stands for `counts` cases, or with False for one. With `trials` the target counts
    successes out of that column. Each of several targets counts the cases of its class.
    """
    if header is not None and header is not False:
        header = checks.whole(header, "header, a line's number,", 1)
    if not isinstance(baseline, Mapping | None):
        raise InputError('baseline must map columns to levels, such as {"ses": "low"}.')
    by_column = missing if isinstance(missing, Mapping) else {}
    reading = Reading(
        encoding,
        None if sheet is None else str(sheet),
        separator,
        header,
        None if skip is None else tuple(checks.whole(n, "A line in skip", 1) for n in _many(skip)),
        decimal,
        dayfirst,
        None if missing is None or missing is by_column else _marks(missing),
        AUTOMATIC.missing_in_with({name: _marks(each) for name, each in by_column.items()}),
        tuple(_many(categorical)),
        tuple(_many(numeric)),
        tuple(_many(ignore_case)),
    )
    if not (targets := _many(target)):
        raise InputError("No target was given. Name the column to predict.")
    if hasattr(source, "iloc"):
        table = _framed(source, reading)
    else:
        content, name = _content(source)
        grid.check_bytes(name, len(content))
        table = load(content, name, reading, str(targets[0]))
    chosen = None if features is None else _many(features)
    return to_dataset(table, targets, chosen, "" if counts is False else counts, trials, baseline)


def _many(given: Any) -> list[Any]:
    """One item, or several, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _marks(given: Any) -> tuple[str, ...]:
    return tuple(tidy(level(mark)) for mark in _many(given))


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
    name = "The DataFrame"
    if frame.ndim != 2 or frame.shape[1] < 2 or not len(frame):
        raise InputError(f"{name} needs at least one row, a target column and a feature column.")
    if len(frame) > MAX_ROWS:
        raise grid.too_long(name)
    if reading.skip:
        raise InputError(
            "A DataFrame has no lines to skip. Remove those rows from the DataFrame instead."
        )
    table = frames.table_of(frame)
    return with_reading(
        table, replace(reading, categorical=reading.categorical + table.reading.categorical)
    )


def with_reading(table: Table, reading: Reading) -> Table:
    """The same cells, with what this says of how its columns are read."""
    if reading.decimal not in (None, *MARKS):
        raise InputError(f'decimal must be "." or ",", not {reading.decimal!r}.')
    combined = replace(
        table.reading,
        decimal=reading.decimal,
        dayfirst=reading.dayfirst,
        missing=reading.missing,
        missing_in=tuple((table.find(name), mark) for name, mark in reading.missing_in),
        categorical=tuple(map(table.find, reading.categorical)),
        numeric=tuple(map(table.find, reading.numeric)),
        ignore_case=tuple(map(table.find, reading.ignore_case)),
    )
    return replace(table, reading=combined)


def load(
    content: bytes | str, name: str, reading: Reading = AUTOMATIC, target: str | None = None
) -> Table:
    """The table in a file's content. Its format is told from the content, not from `name`."""
    lines = replace(layout_of(reading), separator=_separator(reading.separator))
    if isinstance(content, bytes) and content.startswith(workbooks.SIGNATURES):
        with workbooks.open_workbook(content, name) as book:
            return with_reading(_best_sheet(book, lines, target), reading)
    if reading.sheet is not None:
        raise InputError(f"{name} is text, so it has no sheets. Do not choose a sheet.")
    opening = content[:20_000]
    delimited.refuse_others(
        opening if isinstance(opening, bytes) else opening.encode(errors="replace"), name
    )
    notes = []
    if isinstance(content, bytes):
        content, encoding = delimited.decoded(content, name, reading.encoding)
        if not (reading.encoding or content.isascii() or encoding.lower().startswith("utf")):
            lines = replace(lines, encoding=encoding)
            notes = [
                f"{name} is not in Unicode, so it was read with the encoding {encoding}. If its "
                "letters look wrong, the file has another encoding. A copy saved as UTF-8 would "
                "be read correctly."
            ]
    cells = delimited.text_grid(content, name, lines.separator)
    table = layout.arranged(cells, name, lines, target)
    return with_reading(replace(table, notes=(*table.notes, *notes)), reading)


def layout_of(reading: Reading) -> Reading:
    """The part of a reading that decides which cells a table has."""
    return Reading(reading.encoding, reading.sheet, reading.separator, reading.header, reading.skip)


def _separator(given: str | None) -> str | None:
    if given in (r"\s+", "whitespace"):
        return " "
    if given is not None and not re.fullmatch(r"[\t !#-/:-@|~]", str(given)):
        raise InputError(f'separator must be one character, such as ";", not {given!r}.')
    return given


def sheets_of(content: bytes | str) -> tuple[str, ...]:
    """The visible sheets of a workbook that can be opened. Any other file has none."""
    with suppress(InputError):
        if isinstance(content, bytes) and content.startswith(workbooks.SIGNATURES):
            with workbooks.open_workbook(content, "") as book:
                return book.sheets
    return ()


def _best_sheet(book: workbooks.Workbook, reading: Reading, target: str | None) -> Table:
    """The first that holds data, and has the target."""
    name, tables, errors = book.name, [], []
    for title in [reading.sheet] if reading.sheet else book.sheets:
        try:
            table = layout.arranged(book.grid(title), name, reading, target)
        except InputError as error:  # such as a cover
            errors.append(error)
            continue
        named = target is None or tidy(target).casefold() in map(str.casefold, table.columns)
        tables.append((named, not guess.is_codebook(table), table))
        if all(tables[-1][:2]):
            break
    best = max(tables, key=lambda each: each[:2], default=None)
    too_large = [error for error in errors if isinstance(error, grid.TooLargeError)]
    if best is None or (too_large and not all(best[:2])):
        raise (
            too_large
            or errors
            or [InputError(f"{name} has no visible sheet. Unhide the sheet with the data.")]
        )[0]
    return best[2]
