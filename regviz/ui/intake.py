"""Take in a file, show how it was read, and let the user correct that."""

import html
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from regviz import tables
from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.experiment import sources
from regviz.experiment.sources import Choice, Draft
from regviz.scenario.settings import DEFAULT, SHAPED, keys
from regviz.tables import Reading, Table, columns
from regviz.tables.layout import ABOVE, EMPTY
from regviz.tables.table import KINDS, SEPARATORS
from regviz.ui import controls, host, session

MARKS = {"": "Work it out", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ORDERS = {"": "Work it out", True: "Day first: 31/12", False: "Month first: 12/31"}
ENCODINGS = {
    "": "Usual",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
SHOWN_ROWS, SHOWN_COLUMNS = 6, 30
WIDTH = 160  # of a menu: two fit across a phone


def show() -> None:
    """The places for a file and for pasted cells, and what is wrong with the last one given."""

    state = session.visit()

    def take(key: str) -> None:
        if isinstance(given := st.session_state.get(key), str) and given:
            _read(Draft.of(given, "The text"))
        elif isinstance(given, UploadedFile):
            draft, state.files = Draft.of(given.getvalue(), given.name), state.files + 1
            host.forget_upload(given)
            _read(draft)

    # A box that still showed a file from before a break would ignore the same file again.
    file, cells = f"file {state.token} {state.files}", f"cells {state.token}"
    with st.expander("Upload a file, or paste cells", state.upload is None):
        left, right = st.columns(2)
        about = (
            "Text in columns, xlsx, xls or ods. It stays in this visit's memory and nowhere else."
        )
        left.file_uploader("File", help=about, key=file, on_change=take, args=(file,))
        about = "Copy cells from a spreadsheet, paste them, then press Ctrl+Enter."
        right.text_area("Or paste cells", help=about, key=cells, on_change=take, args=(cells,))
    if state.awaited and not state.draft:
        st.warning(sources.MISSING)
    if state.draft and state.draft.complaint:
        older = " The fit below is still that of your last choice." if state.upload else ""
        st.error(host.literal(state.draft.complaint + older))


def corrections() -> None:
    """The preview, and a control for each thing that had to be worked out."""
    if (draft := session.visit().draft) is None:
        return
    with st.expander("How the file was read", expanded=bool(draft.complaint)):
        table = draft.choice.table if draft.choice else None
        found = table.reading if table else draft.reading
        if table:
            st.html(preview(table))
        with st.container(horizontal=True, gap="xsmall"):
            if table and len(table.sheets) > 1:
                _menu("Sheet", "sheet", {each: each for each in table.sheets}, found.sheet)
            if not (table and table.sheets):
                _menu("Separator", "separator", {"": "Work it out"} | SEPARATORS, found.separator)
                _menu("Letters", "encoding", ENCODINGS, found.encoding)
            controls.number(
                "Header line (0 for none)",
                "header",
                0,
                10_000,
                value=found.header or 0,
                width=WIDTH,
                on_change=lambda line: _correct(header=line),
            )
            _menu("Decimal mark", "decimal", MARKS, found.decimal)
            _menu("Dates", "dayfirst", ORDERS, found.dayfirst)
        if draft.choice:
            _of_columns(draft.choice)


def _menu(label: str, key: str, titles: dict[Any, str], value: Any, apply: Any = None) -> None:
    def chosen(new: Any) -> None:
        (apply or _correct)(**{key: None if new == "" else new})

    shown = "" if value is None else value
    controls.menu(label, f"file_{key}", titles, None, shown, on_change=chosen, width=WIDTH)


def _of_columns(choice: Choice) -> None:
    table, names = choice.table, {name: name for name in choice.table.columns}

    def tally(**changes: Any) -> None:
        features = tuple(name for name in choice.features if name not in changes.values())
        use(replace(choice, features=features, **changes))

    def skip(lines: list[Any]) -> None:
        _correct(skipped=frozenset(int(line) for line in lines if str(line).strip().isdecimal()))

    with st.container(horizontal=True, gap="xsmall"):
        name = st.selectbox("Column", table.columns, width=WIDTH)
        _menu(
            "Read it as",
            "kind",
            {kind: kind for kind in KINDS},
            columns.kind(table, name),
            lambda kind: _correct(kinds=tuple((dict(table.reading.kinds) | {name: kind}).items())),
        )
        _menu("Counts of cases", "counts", {"": "None"} | names, choice.counts, tally)
        _menu("Trials of the target", "trials", {"": "None"} | names, choice.trials, tally)
    skipped = [str(line.number) for line in table.left_out if line.reason not in (ABOVE, EMPTY)]
    if len(skipped) <= 100:
        st.multiselect(
            "Lines left out under the header",
            sorted({*skipped, *map(str, table.lines[:SHOWN_ROWS]), str(table.lines[-1])}, key=int),
            accept_new_options=True,
            placeholder="None. Choose a line, or type its number.",
            **controls.bound("skipped", skipped, skip),
        )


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
            f"<i>left out: {line.reason}</i></td></tr>"
        )
    header = table.reading.header or 0
    place = f"{header}: header" if header else "no header"
    kinds = cells("td", (columns.kind(table, name) for name in names))
    rows[header] = (
        f"<tr><th>{place}</th>{cells('th', names)}</tr><tr "
        f'class="rv-kinds"><td>kind</td>{kinds}</tr>'
    )
    body = "".join(row for _, row in sorted(rows.items()))
    caption = (
        f"{html.escape(table.name)}: {table.row_count:,} rows and {len(table.columns):,} columns"
    )
    return (
        '<div class="rv-preview" '
        f'tabindex="0"><table><caption>{caption}</caption>{body}</table></div>'
    )


def _correct(**changes: Any) -> None:
    if (draft := session.visit().draft) is not None:
        reading = replace(draft.reading, **changes)
        if changes.keys() & {"sheet", "separator", "header"}:  # other lines and columns
            reading = replace(reading, skipped=None, kinds=())
        if "sheet" in changes:
            reading = Reading(sheet=reading.sheet, decimal=reading.decimal)
        _read(replace(draft, reading=reading))


def _read(draft: Draft) -> None:
    with session.visit().share.turn():
        _reread(draft)
        if len(draft.packed) > 200_000:
            host.give_back()


def _reread(draft: Draft) -> None:
    """Columns that she chose stay, while the table has them."""
    state, before = session.visit(), draft.choice
    state.edited = True
    try:
        table = draft.table()
    except InputError as error:
        _keep(replace(draft, choice=None, complaint=str(error)))
        return
    if before and before.table.columns == table.columns:
        kept = tuple(
            name for name in before.features if dict(draft.reading.kinds).get(name) != "index"
        )
        use(
            replace(before, table=table, features=kept or tables.suggest(table).features),
            draft=draft,
        )
    else:
        use(Choice(table, *tables.suggest(table)), fresh=True, draft=draft)


def _keep(draft: Draft) -> bool:
    """Hold the draft, and the last upload if this one cannot replace it, if there is room."""
    state = session.visit()
    try:
        state.share.hold(draft, state.upload if draft.complaint else None)
    except InputError as error:
        state.draft = replace(state.draft or Draft.of(b"", draft.name), complaint=str(error))
        return False
    state.draft = draft
    return True


def use(choice: Choice, fresh: bool = False, draft: Draft | None = None) -> None:
    """Switch to these columns if they can be fitted. Otherwise what was there stays."""
    state, last = session.visit(), session.visit().upload
    draft, state.edited = draft or state.draft, True
    assert draft is not None

    def aim(each: Choice) -> object:
        return each.target, each.trials, columns.kind(each.table, each.target)

    try:
        model = model_for(choice, fresh or last is None or aim(last) != aim(choice))
    except InputError as error:
        _keep(replace(draft, choice=choice, complaint=str(error)))
        return
    if not _keep(replace(draft, choice=choice, complaint="")):
        return
    # The first file may be the one that a link was waiting for, whose settings should stay.
    stale = {} if last is None else {key: DEFAULT[key] for key in (*keys(SHAPED), "sample")}
    state.keep(choice)
    session.change(model=model, **stale)


def model_for(choice: Choice, new_target: bool) -> str:
    """Her model, unless a new target is of another kind. Raises InputError if it cannot fit."""
    hers = session.visit().scenario.family
    usual = FAMILIES[tables.suggest_model(choice.table, choice.target, choice.trials)]
    model = usual.key if new_target and usual.kind is not hers.kind else hers.key
    Problem.of(choice.data, model)
    return model
