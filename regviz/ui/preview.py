"""The first rows of a table, as they were read."""

import html
from typing import Any

from regviz.core.columns.kinds import kind
from regviz.tables import Table
from regviz.tables.guess import is_saved_index

SHOWN_ROWS, SHOWN_COLUMNS = 6, 30


def preview(table: Table) -> str:
    """HTML: each column's kind, the header, the first rows, and the lines that were left out."""
    names, width = table.columns[:SHOWN_COLUMNS], min(len(table.columns), SHOWN_COLUMNS)

    def cells(tag: str, texts: Any) -> str:
        return "".join(f"<{tag}>{html.escape(text[:40])}</{tag}>" for text in texts)

    first = zip(*(table.text(name, slice(SHOWN_ROWS)) for name in names), strict=True)
    rows = {
        int(line): f"<tr><td>{line}</td>{cells('td', row)}</tr>"
        for line, row in zip(table.lines, first, strict=False)
    }
    for line in [each for each in table.left_out if each.text][:12]:
        rows[line.number] = (
            f'<tr><td>{line.number}</td><td colspan="{width}"><s>{html.escape(line.text)}</s> '
            f"<i>left out: {line.reason.value}</i></td></tr>"
        )
    header = table.reading.header or 0
    place = f"{header}: header" if header else "no header"
    found = ("index" if is_saved_index(table, name) else kind(table, name) for name in names)
    kinds = cells("td", found)
    rows[header] = (
        f"<tr><th>{place}</th>{cells('th', names)}</tr><tr "
        f'class="rv-kinds"><td>read as</td>{kinds}</tr>'
    )
    body = "".join(row for _, row in sorted(rows.items()))
    caption = (
        f"{html.escape(table.name)}: {table.row_count:,} rows and {len(table.columns):,} columns"
    )
    return (
        '<div class="rv-preview" '
        f'tabindex="0"><table><caption>{caption}</caption>{body}</table></div>'
    )
