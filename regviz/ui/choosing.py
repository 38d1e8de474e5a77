"""The Data page's controls: where the rows come from, and which columns are used."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from regviz import tables
from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.experiment import sources
from regviz.experiment.sources import Choice
from regviz.scenario.course import COURSE, FILE
from regviz.scenario.settings import DEFAULT, SHAPED, SOURCES, keys
from regviz.ui import controls, host, session

MARKS = {"": "Work it out", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ENCODINGS = {
    "": "Unicode or Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def show() -> None:
    """Draw the controls, and any complaint about the last thing that was tried."""
    state = session.visit()
    source = state.scenario.data.source
    titles = {key: host.literal(title) for key, title in SOURCES.items()}
    controls.choice("Data", "source", titles, None, on_change=_choose, label_visibility="collapsed")
    for mistake in COURSE.mistakes:
        if not mistake.startswith(FILE):
            st.warning(host.literal(mistake))
    if source == "upload":
        _intake(opened=state.upload is None)
    place = st.container()  # always there, or the stage below would be built anew
    if complaint := st.session_state.pop("complaint", None):
        place.error(host.literal(complaint))
    try:
        choice = sources.choice(state.scenario.data) if source in tables.SETS else state.upload
    except InputError:  # a link's columns; the stage says what is wrong with them
        choice = sources.choice(DEFAULT.set(source=source).data)
    if choice is not None and source not in ("simulated", "drawn"):
        _columns(choice)


def _choose(source: str) -> None:
    session.change(source=source, target=None, columns=None)
    upload = session.visit().upload
    choice = sources.choice(session.visit().scenario.data) if source in tables.SETS else upload
    if source == "drawn":
        classes = {point[2] for point in session.visit().scenario.data.points}
        session.change(model="softmax" if len(classes) > 2 else "logistic")
    elif choice is not None and source != "simulated":
        session.change(model=tables.suggest_model(choice.table, choice.target))
        if source in COURSE.sources:  # so that links do not rest on a guess
            session.change(target=choice.target, columns=choice.features)


def _intake(opened: bool) -> None:
    def read(key: str) -> None:
        st.session_state["intake"] = key
        if given := st.session_state.get(key):
            content, name = (given.getvalue(), given.name) if key == "file" else (given, "The text")
            options = {each: st.session_state.get(each) or None for each in ("decimal", "encoding")}
            _attempt(lambda: _suggested(tables.load(content, name, **options)))

    with st.expander("Upload a file, or paste cells", opened):
        left, right = st.columns(2)
        about = (
            "CSV, TSV or xlsx, with a header row. It stays in this visit's memory and nowhere else."
        )
        left.file_uploader("File", help=about, key="file", on_change=read, args=("file",))
        about = (
            "Copy cells with their header from a spreadsheet, paste them, then press Ctrl+Enter."
        )
        right.text_area("Or paste cells", help=about, key="cells", on_change=read, args=("cells",))
        for place, key, label, titles, about in (
            (left, "encoding", "Letters", ENCODINGS, "Only needed if the names look garbled."),
            (right, "decimal", "Decimal mark", MARKS, "Only needed for numbers such as 1,234."),
        ):
            place.selectbox(
                label,
                list(titles),
                format_func=titles.__getitem__,
                help=about,
                key=key,
                on_change=lambda: read(st.session_state.get("intake", "file")),
            )


def _suggested(table: tables.Table) -> Choice:
    target, features = tables.suggest(table)
    return Choice(table, target, tuple(features))


def _columns(choice: Choice) -> None:
    table, scenario = choice.table, session.visit().scenario

    def pick(target: str, features: Sequence[str]) -> None:
        if target != choice.target:
            features = [name for name in features if name != target] or [choice.target]
        _attempt(partial(Choice, table, target, tuple(features)))

    uploaded = scenario.data.source == "upload"
    folded = st.expander("Columns" if uploaded else "Columns and credit", uploaded)
    left, right = folded.columns([1, 2])
    with left:
        titles = {name: name for name in table.columns}
        controls.menu(
            "Target",
            "target",
            titles,
            "The column to predict.",
            choice.target,
            on_change=lambda name: pick(name, choice.features),
        )
    right.multiselect(
        "Features",
        [name for name in table.columns if name != choice.target],
        help="The columns to predict it from. Text becomes one indicator column for each value "
        "but the first.",
        **controls.bound("columns", list(choice.features), partial(pick, choice.target)),
    )
    suggested = FAMILIES[tables.suggest_model(table, choice.target)].title.lower()
    preview = folded.expander(
        f"Preview of {table.row_count:,} rows. Suggested model: {suggested}",
        key="preview",
        on_change="rerun",
    )
    if preview.open:
        preview.dataframe([dict(zip(table.columns, row, strict=True)) for row in table.preview()])
    if scenario.data.source in tables.SETS:
        folded.caption(host.literal(tables.SETS[scenario.data.source].credit))


def _attempt(make: Callable[[], Choice]) -> None:
    """Switch to these columns if they can be fitted. Otherwise what was there stays."""
    state = session.visit()
    try:
        choice = make()
        model = tables.suggest_model(choice.table, choice.target)
        if FAMILIES[model].kind is state.scenario.family.kind:
            model = state.scenario.model.model
        Problem.of(choice.data, model)
    except InputError as error:
        st.session_state["complaint"], state.edited = str(error), True
        return
    if state.scenario.data.source != "upload":
        session.change(model=model, target=choice.target, columns=choice.features)
        return
    # The first file may be the one that a link was waiting for, whose settings should stay.
    fresh = {} if state.upload is None else {key: DEFAULT[key] for key in keys(SHAPED)}
    state.keep(choice)
    session.change(model=model, **fresh)
