"""The Data page's controls: where the rows come from, and which columns are used."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from regviz.core.models import FAMILIES
from regviz.experiment import attempts
from regviz.experiment.attempts import Attempt
from regviz.experiment.selection import Selection
from regviz.scenario.course_folder import FILE
from regviz.tables import frequencies
from regviz.ui import controls, corrections, host, session, upload_form
from regviz.visit import tables


def source() -> None:
    """Draw the menu of sources and, for a built-in or course table, its columns behind a button."""
    visit = session.visit()
    key, choose = visit.scenario.data.source, partial(tables.choose_source, visit)
    controls.menu(
        "Data",
        "source",
        visit.course.sources,
        None,
        on_change=choose,
        label_visibility="collapsed",
        width=140,
    )
    if key in visit.course.tables:
        with st.popover("Columns"):
            if not _unsuited():
                _columns(_shown_set())
            corrections.show(_shown_set())
            st.caption(host.literal(visit.course.tables[key].credit))


def show() -> None:
    """Draw an upload's controls, and any complaint about the last thing that was tried."""
    state = session.visit()
    source, failed = state.scenario.data.source, _failed()
    # What comes and goes in a container does not move the stage, which would be rebuilt.
    with st.container():
        for mistake in state.course.mistakes:
            if not mistake.startswith(FILE):
                st.warning(host.literal(mistake))
        if source == "upload":
            upload_form.show()
            _upload(state.upload, failed)
        elif source in state.course.tables:
            _set(failed)


def _failed() -> Attempt | None:
    state = session.visit()
    failed = state.failed
    return failed if failed and failed.settings.source == state.scenario.data.source else None


def _shown_set() -> Attempt:
    visit = session.visit()
    settings, model = visit.scenario.data, visit.scenario.model.model
    return _failed() or attempts.of_set(visit.course, settings, model, visit.shared_cache)


def _unsuited() -> bool:
    """Whether the open view needs another kind of target."""
    scenario = session.visit().scenario
    needed = scenario.needs("data")
    return needed is not None and FAMILIES[needed].kind is not scenario.family.kind


def _upload(good: Attempt | None, failed: Attempt | None) -> None:
    """A refused file has controls of its own, apart from those of the table that is fitted."""
    other = failed if good and failed and failed.file is not good.file else None
    with st.container():
        if failed:
            _complaint(failed, good is not None)
        if other and other.file and other.file.packed:
            with st.expander(host.literal(f"Read {other.file.name} another way")):
                _columns(other, "other_", ("Column to predict", "Columns to use"))
                corrections.show(other, "other_")
    if (shown := good if other else failed or good) and shown.file and shown.file.packed:
        _columns(shown)
        with st.container(gap="xxsmall"):
            _counts(shown)
        # A failure opens it, and the correction that follows must not close it.
        if shown.error and not shown.error.offers:
            st.session_state["correcting"] = True
        with st.expander("How the file was read", expanded="correcting" in st.session_state):
            corrections.show(shown)


def _set(failed: Attempt | None) -> None:
    if failed:
        _complaint(failed, True)
    if _unsuited():  # the stage asks for another target
        _columns(_shown_set())
    _counts(_shown_set())


def _complaint(failed: Attempt, has_fit: bool) -> None:
    assert failed.error
    older = " The fit below is still that of your last choice." if has_fit else ""
    st.error(host.literal(f"{failed.error}{older}"))
    with st.container(horizontal=True):
        controls.offers(
            failed.error.offers, partial(tables.correct, session.visit(), failed), "failed"
        )
        if has_fit:
            st.button("Keep my last choice", on_click=partial(tables.dismiss, session.visit()))


def _columns(
    attempt: Attempt, prefix: str = "", labels: tuple[str, str] = ("Target", "Features")
) -> None:
    if (chosen := attempt.selection) is None:
        return
    change, names = partial(tables.correct, session.visit(), attempt), chosen.table.columns
    left, right, last = st.columns([3, 6, 3], gap="xsmall")
    with left:
        target = chosen.settings.target or ""
        controls.menu(
            labels[0],
            f"{prefix}target",
            {name: name for name in names} | {target: " or ".join(chosen.targets)},
            "The column to predict.",
            target,
            on_change=lambda name: change(target=name),
        )
    right.multiselect(
        labels[1],
        list(dict.fromkeys([*(n for n in names if n not in chosen.targets), *chosen.features])),
        help="The columns to predict it from. A category becomes one indicator column for each "
        "value but the first.",
        **controls.bound(
            f"{prefix}columns", list(chosen.features), lambda new: change(columns=tuple(new))
        ),
    )
    with last:
        _add_term(chosen, f"{prefix}term", change)


def _add_term(chosen: Selection, key: str, change: Callable[..., None]) -> None:
    def add() -> None:
        term, st.session_state[key] = st.session_state[key], None
        if term and term.strip():
            change(columns=(*chosen.features, term.strip()[:500]))

    st.selectbox(
        "Add a term",
        chosen.new_terms,
        None,
        key=key,
        help="A product a:b, a power a^2 or a logarithm log(a). Choose one, or type it.",
        on_change=add,
        placeholder="a:b, a^2, log(a)",
        accept_new_options=True,
    )


def _counts(attempt: Attempt) -> None:
    """Offer the choice, where the target looks like counts."""
    chosen, said = attempt.selection, attempt.settings
    if chosen is None or len(chosen.targets) > 1 or said.counts is not None or said.trials:
        return
    if ways := frequencies.offers(chosen.table, chosen.targets[0]):
        st.markdown("Is this a table of counts?")
        with st.container(horizontal=True, gap="xsmall"):
            ways["Each row is one case"] = {"counts": ""}
            controls.offers(ways, partial(tables.correct, session.visit(), attempt), "counts")
