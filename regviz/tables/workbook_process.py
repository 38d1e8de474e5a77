"""The child process in which calamine reads a workbook. `workbooks.py` runs this file.

calamine makes room for every cell up to the farthest, so a tiny file can ask for gigabytes. This
process ends itself when it passes a limit. It imports nothing from regviz, so it starts quickly.

Requests and replies are pickled. The file's content is answered by the titles of its sheets, and
each title by the cells of that sheet.
"""

import io
import os
import pickle
import sys
import threading
import time
import xml.etree.ElementTree as ET
import zipfile
from datetime import timedelta
from typing import Any

Span = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, as (row, column) from 0

UNREADABLE = 1  # Python's exit status after any exception
OVER_LIMIT = 9
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def main(max_bytes: int, max_seconds: int) -> None:
    """Answer requests until the parent ends this process."""
    import psutil
    import python_calamine as calamine

    watched = psutil.Process(), max_bytes, max_seconds
    threading.Thread(target=_exit_at_limit, args=watched, daemon=True).start()
    content, visible = pickle.load(sys.stdin.buffer), calamine.SheetVisibleEnum.Visible
    try:
        book = calamine.load_workbook(io.BytesIO(content))
        _reply({each.name: each.visible == visible for each in book.sheets_metadata})
        while True:
            _reply(_read_sheet(book, content, pickle.load(sys.stdin.buffer)))
    except calamine.CalamineError as error:  # it has a limit too, of 100 million cells
        sys.exit(OVER_LIMIT if "limit exceeded" in str(error) else UNREADABLE)


def _exit_at_limit(process: Any, max_bytes: int, max_seconds: int) -> None:
    """Watch the memory and the CPU time. `setrlimit` could cap the memory only on Linux."""
    while process.memory_info().rss < max_bytes and time.process_time() < max_seconds:
        time.sleep(0.005)
    os._exit(OVER_LIMIT)


def _reply(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _read_sheet(
    book: Any, content: bytes, title: str
) -> tuple[dict[int, list[str]], int, list[Span]]:
    """The filled rows by their places, the column in which they start, and the merged cells."""
    sheet, rows = book.get_sheet_by_name(title), {}
    for place, row in enumerate(sheet.iter_rows() if sheet.start else ()):
        if row.count("") < len(row) and any(cells := list(map(_text, row))):
            while not cells[-1]:
                cells.pop()
            rows[place] = list(map(sys.intern, cells))  # so that equal cells share their memory
    spans = sheet.merged_cell_ranges
    if spans is None and content.startswith(b"PK"):
        spans = _merged_in_ods(content, title)
    return rows, sheet.start[1] if sheet.start else 0, spans or []


def _text(value: Any) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    # With a fourth decimal, nothing can take the point of 1.234 for a thousands mark.
    return f"{text}0" if text[-4:-3] == "." else text


def _merged_in_ods(content: bytes, title: str) -> list[Span]:
    """The merged cells of a sheet, which calamine gives only for the other formats."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        text = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    spans: list[Span] = []
    if b"-spanned" not in text:
        return spans

    def count(element: ET.Element, what: str) -> int:
        written = element.get(f"{ODS}number-{what}", "")
        return int(written) if written.isdecimal() else 1

    row, wanted = 0, False
    for event, element in ET.iterparse(io.BytesIO(text), ("start", "end")):
        if (event, element.tag) == ("start", f"{ODS}table"):
            row, wanted = 0, element.get(f"{ODS}name") == title
        elif (event, element.tag) == ("end", f"{ODS}table-row"):
            column = 0
            for cell in element if wanted else ():
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if down * across > 1:
                    spans.append(((row, column), (row + down - 1, column + across - 1)))
                column += count(cell, "columns-repeated")
            row += count(element, "rows-repeated")
            element.clear()
    return spans


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
