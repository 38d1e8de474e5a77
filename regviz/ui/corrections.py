"""Show how a table was read, with a control for each thing that had to be worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from regviz.core.checks import MAX_CLASSES
from regviz.core.columns import kinds
from regviz.core.columns.table import tidy
from regviz.experiment.attempts import Attempt
from regviz.experiment.selection import Selection, baselines_of
from regviz.tables import layout, splitting
from regviz.tables.delimited import CODE_PAGES, SEPARATORS
from regviz.ui import controls, session
from regviz.ui.preview import SHOWN_ROWS, preview
from regviz.visit import Visit, tables

AUTOMATIC, NONE = {"": "Automatic"}, {"": "None"}
MARKS = AUTOMATIC | {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ORDERS = AUTOMATIC | {True: "Day first: 31/12", False: "Month first: 12/31"}
WIDTH = 160  # of a menu: two fit across a phone
MOST_LINES = 100  # that are listed as left out

Edit = Callable[[Selection, Any], dict[str, Any]]  # the settings that a widget's new value changes


@dataclass(frozen=True)
class Form:
    """Widgets that correct a table. An edit applies to the table as it is when the edit arrives."""

    find: Callable[[Visit], Attempt | None]
    prefix: str = ""  # parts its widgets' names from those of another form

    @property
    def selection(self) -> Selection | None:
        """The table and its chosen columns, if there is one."""
        attempt = self.find(session.visit())
        return attempt.selection if attempt else None

    def change(self, **settings: Any) -> None:
        """Read the table again."""
        tables.correct(session.visit(), self.find(session.visit()), **settings)

    def apply(self, edit: Edit, value: Any) -> None:
        """Make an edit, unless its table has gone."""
        if chosen := self.selection:
            self.change(**edit(chosen, value))

    def menu(
        self, label: str, key: str, titles: dict[Any, str], value: Any, edit: Edit | None = None
    ) -> None:
        """A drop-down list, in which "" stands for None."""

        def set_value(new: Any) -> None:
            self.change(**{key: None if new == "" else new})

        apply = partial(self.apply, edit) if edit else set_value
        shown = "" if value is None else value
        controls.menu(label, f"{self.prefix}file_{key}", titles, shown, apply, width=WIDTH)

    def several(
        self,
        label: str,
        key: str,
        options: Iterable[str],
        read: Callable[[Selection], Iterable[str]],
        edit: Edit,
        **more: Any,
    ) -> None:
        """A list that can be added to."""

        def values() -> Iterable[str]:
            return read(chosen) if (chosen := self.selection) else ()

        controls.several(
            label, self.prefix + key, options, values, partial(self.apply, edit), **more
        )


def show(form: Form, attempt: Attempt) -> None:
    """The preview and the controls."""
    chosen, requested = attempt.selection, attempt.settings
    if chosen:
        st.html(preview(chosen.table))
    with st.container(horizontal=True, gap="xsmall"):
        if attempt.file:
            _of_the_file(form, attempt)
            form.menu("Decimal mark", "decimal", MARKS, requested.decimal)
            form.menu("Date order", "dayfirst", ORDERS, requested.dayfirst)
    if chosen:
        with st.container(horizontal=True, gap="xsmall"):
            _of_a_column(form, chosen)
        with st.container(horizontal=True, gap="xsmall"):
            names = {name: name for name in chosen.table.columns}
            form.menu("Count of data points", "counts", NONE | names, requested.counts)
            form.menu("Number of trials", "trials", NONE | names, requested.trials)
            _split(form, chosen)
        _lists(form, chosen)


def _of_the_file(form: Form, attempt: Attempt) -> None:
    requested, found = (
        attempt.settings,
        attempt.selection.table.reading if attempt.selection else None,
    )
    if len(attempt.sheets) > 1:
        sheet = requested.sheet or (found and found.sheet)
        titles = (AUTOMATIC if sheet not in attempt.sheets else {}) | {s: s for s in attempt.sheets}
        form.menu("Sheet", "sheet", titles, sheet if sheet in titles else None)
    if not attempt.sheets:
        separator = requested.separator or (found and found.separator)
        form.menu("Separator", "separator", AUTOMATIC | SEPARATORS, separator)
        form.menu("Text encoding", "encoding", AUTOMATIC | CODE_PAGES, requested.encoding)
    controls.number(
        "Header line (0 for none)",
        f"{form.prefix}header",
        (0, 10_000),
        ((found and found.header) or 0) if requested.header is None else requested.header,
        lambda line: form.change(header=line),
        width=WIDTH,
    )


def _of_a_column(form: Form, chosen: Selection) -> None:
    """Each of these widgets has its column in its name, so an edit cannot reach another column."""
    table = chosen.table
    name = st.selectbox("Column", table.columns, key=f"{form.prefix}file_column", width=WIDTH)
    titles = {kind: kind for kind in (kinds.NUMBER, kinds.CATEGORY, kinds.DATE)}
    form.menu(
        "Read it as", f"kind {name}", titles, kinds.kind(table, name), partial(_declare, name)
    )
    if levels := chosen.levels.get(name):
        titles = {each: each for each in levels}
        form.menu("Baseline", f"baseline {name}", titles, levels[0], partial(_set_baseline, name))
    form.several(
        "Missing values in this column",
        f"missing {name}",
        chosen.marks(name),
        lambda now: [mark for mark, taken in now.marks(name).items() if taken],
        partial(_set_missing, name),
        accept_new_options=True,
        max_selections=100,
        placeholder="Type a code, such as -999",
        help="The texts or codes that stand for a missing value. An empty cell is always missing. "
        "So is a text such as NA in a column of numbers.",
        width=2 * WIDTH,
    )


def _declare(name: str, chosen: Selection, kind: str) -> dict[str, Any]:
    changes = {}
    for key, its_kind in (("categorical", kinds.CATEGORY), ("numeric", kinds.NUMBER)):
        others = tuple(each for each in getattr(chosen.settings, key) if each != name)
        changes[key] = (*others, name) if kind == its_kind else others
    return changes


def _set_baseline(name: str, chosen: Selection, level: str) -> dict[str, Any]:
    levels = baselines_of(chosen.settings, chosen.table.columns) | {name: level}
    return {"baseline": tuple(f"{column}:{first}" for column, first in levels.items())}


def _set_missing(name: str, chosen: Selection, marks: Iterable[str]) -> dict[str, Any]:
    listed = [tidy(mark)[:200] for mark in marks if mark.strip()]
    return {"missing_in": chosen.table.reading.missing_in_with({name: listed})}


def _split(form: Form, chosen: Selection) -> None:
    table, (column, value) = chosen.table, chosen.split or ("", "")
    names = {"": "Random choice"} | {name: name for name in (*table.columns, column) if name}
    form.menu("Choose test data by", "split", names, column, _split_by)
    if column in table.columns:
        known = {each: each for each in (*splitting.values(table, column)[-200:], value)}
        form.menu(
            "Value in the test data",
            f"split {column}",
            known,
            value,
            lambda _, v: {"split": f"{column}:{v}"},
        )


def _split_by(chosen: Selection, name: str) -> dict[str, Any]:
    last = splitting.values(chosen.table, name)[-1:] if name in chosen.table.columns else []
    return {"split": f"{name}:{last[0]}"[:1000] if last else None}


def _lists(form: Form, chosen: Selection) -> None:
    table = chosen.table
    form.several(
        "Other columns that count a class",
        "targets",
        [name for name in table.columns if name != chosen.targets[0]],
        lambda now: now.targets[1:],
        lambda now, names: {"target": tuple(dict.fromkeys((now.targets[0], *names)))},
        max_selections=MAX_CLASSES - 1,
        placeholder="None",
        help="Use this if the table has one column of counts for each class. The target counts one "
        "class, such as yes, and these columns count the other classes.",
    )
    if len(skipped := layout.skipped(table)) > MOST_LINES:
        return
    some = (*table.lines[:SHOWN_ROWS], table.lines[-1], *(line.number for line in table.doubtful))
    form.several(
        "Lines left out under the header",
        "skipped",
        map(str, sorted({*skipped, *some})),
        lambda now: map(str, layout.skipped(now.table)),
        _skip,
        accept_new_options=True,
        placeholder="None. Choose a line, or type its number.",
    )


def _skip(_: Selection, lines: Iterable[str]) -> dict[str, Any]:
    typed = (line.strip() for line in lines)
    return {"skip": tuple(sorted({int(n) for n in typed if n.isdecimal() and len(n) < 7} - {0}))}
