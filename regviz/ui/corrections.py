"""Show how a table was read, with a control for each thing that had to be worked out."""

from collections.abc import Callable
from dataclasses import dataclass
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
from regviz.visit import tables

UNSAID, NONE = {"": "Work it out"}, {"": "None"}
MARKS = UNSAID | {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ORDERS = UNSAID | {True: "Day first: 31/12", False: "Month first: 12/31"}
WIDTH = 160  # of a menu: two fit across a phone
MOST_LINES = 100  # that are listed as left out


@dataclass(frozen=True)
class Form:
    """Widgets that correct one attempt. `prefix` parts their keys from another's."""

    attempt: Attempt
    prefix: str

    def change(self, **settings: Any) -> None:
        """Read the table again."""
        tables.correct(session.visit(), self.attempt, **settings)

    def menu(
        self,
        label: str,
        key: str,
        titles: dict[Any, str],
        value: Any,
        apply: Callable[[Any], None] | None = None,
    ) -> None:
        """A drop-down list, in which "" stands for None."""

        def chosen(new: Any) -> None:
            self.change(**{key: None if new == "" else new})

        shown, key_of_widget = "" if value is None else value, f"{self.prefix}file_{key}"
        controls.menu(
            label, key_of_widget, titles, None, shown, on_change=apply or chosen, width=WIDTH
        )

    def several(
        self, label: str, key: str, values: list[str], apply: Callable[[Any], None], **more: Any
    ) -> None:
        """A list that can be added to."""
        st.multiselect(label, **controls.bound(f"{self.prefix}{key}", values, apply), **more)


def show(attempt: Attempt, prefix: str = "") -> None:
    """The preview and the controls."""
    form, chosen, said = Form(attempt, prefix), attempt.selection, attempt.settings
    if chosen:
        st.html(preview(chosen.table))
    with st.container(horizontal=True, gap="xsmall"):
        if attempt.file:
            _of_the_file(form)
            form.menu("Decimal mark", "decimal", MARKS, said.decimal)
            form.menu("Dates", "dayfirst", ORDERS, said.dayfirst)
    if chosen:
        with st.container(horizontal=True, gap="xsmall"):
            _of_a_column(form, chosen)
            names = {name: name for name in chosen.table.columns}
            form.menu("Counts of cases", "counts", NONE | names, said.counts)
            form.menu("Trials of the target", "trials", NONE | names, said.trials)
            _split(form, chosen)
        _lists(form, chosen)


def _of_the_file(form: Form) -> None:
    attempt, said = form.attempt, form.attempt.settings
    found = attempt.selection.table.reading if attempt.selection else None
    if len(attempt.sheets) > 1:
        sheet = said.sheet or (found and found.sheet)
        titles = (UNSAID if sheet not in attempt.sheets else {}) | {s: s for s in attempt.sheets}
        form.menu("Sheet", "sheet", titles, sheet if sheet in titles else None)
    if not attempt.sheets:
        separator = said.separator or (found and found.separator)
        form.menu("Separator", "separator", UNSAID | SEPARATORS, separator)
        form.menu("Letters", "encoding", UNSAID | CODE_PAGES, said.encoding)
    controls.number(
        "Header line (0 for none)",
        f"{form.prefix}header",
        0,
        10_000,
        value=((found and found.header) or 0) if said.header is None else said.header,
        width=WIDTH,
        on_change=lambda line: form.change(header=line),
    )


def _of_a_column(form: Form, chosen: Selection) -> None:
    table, said = chosen.table, form.attempt.settings
    name = st.selectbox("Column", table.columns, key=f"{form.prefix}file_column", width=WIDTH)

    def declare(kind: str) -> None:
        lists = {"categorical": kinds.CATEGORY, "numeric": kinds.NUMBER}
        form.change(
            **{
                key: (
                    *(each for each in getattr(said, key) if each != name),
                    *[name] * (kind == its),
                )
                for key, its in lists.items()
            }
        )

    def rebase(level: str) -> None:
        levels = baselines_of(said, table.columns) | {name: level}
        form.change(baseline=tuple(f"{column}:{first}" for column, first in levels.items()))

    titles = {kind: kind for kind in (kinds.NUMBER, kinds.CATEGORY, kinds.DATE)}
    form.menu("Read it as", "kind", titles, kinds.kind(table, name), declare)
    if levels := chosen.levels.get(name):
        form.menu("Baseline", "baseline", {each: each for each in levels}, levels[0], rebase)


def _split(form: Form, chosen: Selection) -> None:
    table, (column, value) = chosen.table, chosen.split or ("", "")

    def by(name: str) -> None:
        last = splitting.values(table, name)[-1:] if name else []
        form.change(split=f"{name}:{last[0]}"[:1000] if last else None)

    names = {"": "Chance"} | {name: name for name in (*table.columns, column) if name}
    form.menu("Hold out rows by", "split", names, column, by)
    if column in table.columns:
        known = {each: each for each in (*splitting.values(table, column)[-200:], value)}
        form.menu(
            "Its value", "split_value", known, value, lambda v: form.change(split=f"{column}:{v}")
        )


def _lists(form: Form, chosen: Selection) -> None:
    table = chosen.table
    form.several(
        "Missing values",
        "missing",
        [mark for mark, taken in chosen.marks.items() if taken],
        lambda marks: form.change(
            missing=tuple(tidy(mark)[:200] for mark in marks if mark.strip())
        ),
        options=list(chosen.marks),
        accept_new_options=True,
        max_selections=100,
        placeholder="Type a text or a code, such as -999",
        help="Besides empty cells, and marks such as NA among numbers.",
    )
    form.several(
        "Other columns that count a class",
        "targets",
        list(chosen.targets[1:]),
        lambda names: form.change(target=(chosen.targets[0], *names)),
        options=[name for name in table.columns if name != chosen.targets[0]],
        max_selections=MAX_CLASSES - 1,
        placeholder="None",
        help="If the target counts the cases of one class, such as yes, these count the others.",
    )
    if len(skipped := list(map(str, layout.skipped(table)))) > MOST_LINES:
        return

    def skip(lines: list[str]) -> None:
        typed = (line.strip() for line in lines)
        numbers = {int(line) for line in typed if line.isdecimal() and len(line) < 7}
        form.change(skip=tuple(sorted(numbers - {0})))

    some = (*table.lines[:SHOWN_ROWS], table.lines[-1], *(line.number for line in table.doubtful))
    form.several(
        "Lines left out under the header",
        "skipped",
        skipped,
        skip,
        options=sorted({*skipped, *map(str, some)}, key=int),
        accept_new_options=True,
        placeholder="None. Choose a line, or type its number.",
    )
