"""Read a table from a file or from pasted cells, within the limits."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from regviz.core.checks import InputError
from regviz.core.problem.data import Dataset
from regviz.tables import files, layout
from regviz.tables.choice import to_dataset
from regviz.tables.numerals import MARKS
from regviz.tables.table import MAX_BYTES, MAX_ROWS, Table

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def read_table(
    source: Source,
    target: str,
    features: Sequence[str] | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read CSV, TSV or xlsx from a path, an open file or bytes.

    `features` are all the other columns by default, and text becomes indicator columns.
    Rows with a missing value are left out, and `notes` says so. `decimal`, "." or ",",
    settles numbers such as 1,234. `encoding` is for text that is neither Unicode nor
    Windows-1252.
    """
    name = "The file"
    if isinstance(source, str | os.PathLike):
        name = Path(source).name
        try:
            with Path(source).expanduser().open("rb") as file:
                content: bytes | str = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"The file cannot be opened: {error}.") from error
    elif isinstance(source, bytes):
        content = source
    elif hasattr(source, "read"):
        content = source.read(MAX_BYTES + 1)
    else:
        raise InputError("read_table takes a path, an open file or bytes. For arrays, use Dataset.")
    table = load(content, name, decimal=decimal, encoding=encoding, target=target)
    return to_dataset(table, target, [features] if isinstance(features, str) else features)


def load(
    content: bytes | str,
    name: str,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    target: str | None = None,
) -> Table:
    """The table in a file's content. Its format is told from the content, not from `name`."""
    if decimal not in (None, *MARKS):
        raise InputError(f'decimal must be "." or ",", not {decimal!r}.')
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {MAX_BYTES >> 20} MB. Keep the columns that you "
            f"need, and at most {MAX_ROWS:,} rows."
        )
    notes: list[str] = []
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        lines, delimiter = files.sheet_lines(content, name, notes), ""
    else:
        text = files.decoded(content, name, encoding) if isinstance(content, bytes) else content
        text = text.replace("\0", "")  # fixed-width exports pad with it
        delimiter = files.delimiter_of(text)
        lines = files.text_lines(text, delimiter)
    table = layout.arranged(lines, name, delimiter, target)
    return replace(table, decimal=decimal, notes=(*notes, *table.notes))
