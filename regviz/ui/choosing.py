"""The Data page's controls: where the rows come from, and which columns are used."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from regviz import tables
from regviz.core.checks import InputError
from regviz.experiment import sources
from regviz.experiment.sources import Choice
from regviz.scenario.course import COURSE, FILE
from regviz.scenario.settings import DEFAULT, SOURCES
from regviz.ui import controls, host, intake, session


def show() -> None:
    """Draw the controls, and any complaint about the last thing that was tried."""
    state = session.visit()
    source = state.scenario.data.source
    titles = {key: host.literal(title) for key, title in SOURCES.items()}
    controls.choice("Data", "source", titles, None, on_change=_choose, label_visibility="collapsed")
    with (
        st.container()
    ):  # what comes and goes in it does not move the stage, which would be rebuilt
        for mistake in COURSE.mistakes:
            if not mistake.startswith(FILE):
                st.warning(host.literal(mistake))
        if source == "upload":
            intake.show()
            if state.draft and state.draft.choice:
                _columns(state.draft.choice)
            intake.corrections()
        elif source in tables.SETS:
            if complaint := st.session_state.pop("complaint", None):
                st.error(host.literal(complaint))
            try:
                choice = sources.choice(state.scenario.data)
            except InputError:  # a link's columns; the stage says what is wrong with them
                choice = sources.choice(DEFAULT.set(source=source).data)
            with st.expander("Columns and credit"):
                _columns(choice)
                st.html(intake.preview(choice.table))
                st.caption(host.literal(tables.SETS[source].credit))


def _choose(source: str) -> None:
    session.change(source=source, target=None, columns=None)
    upload = session.visit().upload
    choice = sources.choice(session.visit().scenario.data) if source in tables.SETS else upload
    if source == "drawn":
        classes = {point[2] for point in session.visit().scenario.data.points}
        session.change(model="softmax" if len(classes) > 2 else "logistic", tab=None)
    elif choice is not None and source != "simulated":
        session.change(model=tables.suggest_model(choice.table, choice.target, choice.trials))
        if source in COURSE.sources:  # so that links do not rest on a guess
            session.change(target=choice.target, columns=choice.features)


def _columns(choice: Choice) -> None:
    def pick(target: str, features: Sequence[str]) -> None:
        picked = replace(choice, features=tuple(features))
        if target != choice.target:
            others = tuple(name for name in features if name != target) or (choice.target,)
            counts = choice.counts if choice.counts != target else None
            picked = Choice(choice.table, target, others, counts)
        if session.visit().scenario.data.source == "upload":
            intake.use(picked)
            return
        try:
            model = intake.model_for(picked, target != choice.target)
        except InputError as error:
            st.session_state["complaint"], session.visit().edited = str(error), True
        else:
            session.change(model=model, target=target, columns=picked.features)

    names, (left, right) = choice.table.columns, st.columns([1, 2], gap="xsmall")
    with left:
        controls.menu(
            "Target",
            "target",
            {name: name for name in names},
            "The column to predict.",
            choice.target,
            on_change=lambda name: pick(name, choice.features),
        )
    right.multiselect(
        "Features",
        [name for name in names if name != choice.target],
        help="The columns to predict it from. A category becomes one indicator column for each "
        "value but the first.",
        **controls.bound("columns", list(choice.features), partial(pick, choice.target)),
    )
