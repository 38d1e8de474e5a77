"""The controls of the “Your data” page: where the rows come from, and which columns are used."""

from functools import partial

import streamlit as st

from regviz.core.models import FAMILIES
from regviz.experiment.attempts import Attempt
from regviz.scenario.course_folder import FILE
from regviz.tables import frequencies
from regviz.ui import controls, corrections, host, notes_for_author, session, upload_form
from regviz.ui.corrections import Form
from regviz.visit import tables

OPEN, FAILED = Form(tables.open_table), Form(tables.failure)
REFUSED = Form(tables.refused_file, "other_")


def source() -> None:
    """Draw the menu of sources and, for a built-in or course table, its columns behind a button."""
    visit = session.visit()
    key, choose = visit.scenario.data.source, partial(tables.choose_source, visit)
    controls.menu(
        "Data", "source", visit.course.sources, key, choose, label_visibility="collapsed", width=140
    )
    if key in visit.course.tables and (attempt := tables.open_table(visit)):
        with st.popover("Columns"):
            if not _unsuited():
                _columns(OPEN)
            corrections.show(OPEN, attempt)
            st.caption(host.literal(visit.course.tables[key].credit))


def show() -> None:
    """Draw an upload's controls, and any complaint about the last thing that was tried."""
    state = session.visit()
    source, failed = state.scenario.data.source, tables.failure(state)
    # What comes and goes in a container does not move the stage, which would be rebuilt.
    with st.container():
        notes_for_author.show([told for name, told in state.course.unread.items() if name != FILE])
        if source == "upload":
            upload_form.show()
            _upload(failed)
        elif source in state.course.tables:
            if failed:
                _complaint(failed, True)
            if _unsuited():  # the stage asks for another target
                _columns(OPEN)
            _counts()


def _unsuited() -> bool:
    """Whether the open view needs another kind of target."""
    scenario = session.visit().scenario
    needed = scenario.needs("data")
    return needed is not None and FAMILIES[needed].kind is not scenario.family.kind


def _upload(failed: Attempt | None) -> None:
    """A refused file has controls of its own, apart from those of the table that is fitted."""
    visit = session.visit()
    with st.container():
        if failed:
            _complaint(failed, visit.upload is not None)
        if (other := tables.refused_file(visit)) and other.file and other.file.packed:
            with st.expander(host.literal(f"Read {other.file.name} another way")):
                _columns(REFUSED, ("Column to predict", "Columns to use"))
                corrections.show(REFUSED, other)
    if (shown := tables.open_table(visit)) and shown.file and shown.file.packed:
        _columns(OPEN)
        with st.container(gap="xxsmall"):
            _counts()
        # A failure opens it, and the correction that follows must not close it.
        if shown.error and not shown.error.offers:
            st.session_state["correcting"] = True
        with st.expander("How the file was read", expanded="correcting" in st.session_state):
            corrections.show(OPEN, shown)


def _complaint(failed: Attempt, has_fit: bool) -> None:
    assert failed.error
    older = " The fit below still uses your last choice." if has_fit else ""
    st.error(host.literal(f"{failed.error}{older}"))
    with st.container(horizontal=True):
        controls.offers(failed.error.offers, FAILED.change, "failed")
        if has_fit:
            st.button("Keep my last choice", on_click=partial(tables.dismiss, session.visit()))


def _columns(form: Form, labels: tuple[str, str] = ("Target", "Features")) -> None:
    if (chosen := form.selection) is None:
        return
    names, target = chosen.table.columns, chosen.settings.target or ""
    left, right, last = st.columns([3, 6, 3], gap="xsmall")
    with left:
        controls.menu(
            labels[0],
            f"{form.prefix}target",
            {name: name for name in names} | {target: " or ".join(chosen.targets)},
            target,
            lambda name: form.change(target=name),
            help="The column to predict.",
        )
    with right:
        form.several(
            labels[1],
            "columns",
            [name for name in names if name not in chosen.targets],
            lambda now: now.features,
            lambda _, features: {"columns": features},
            help="The columns that the model uses to predict the target. A category becomes one "
            "indicator (0 or 1) column for each of its values except the first, which is the "
            "baseline.",
        )
    with last:
        controls.menu(
            "Add a term",
            f"{form.prefix}term",
            {term: term for term in chosen.new_terms},
            None,
            partial(
                form.apply,
                lambda now, term: {"columns": (*now.features, *filter(None, [term.strip()[:500]]))},
            ),
            help="A term is a new feature made from columns: a product a:b, a power a^2 or a "
            "logarithm log(a). Choose a term, or type one.",
            placeholder="a:b, a^2, log(a)",
            accept_new_options=True,
        )


def _counts() -> None:
    """Offer the choice, where the target looks like counts."""
    chosen = OPEN.selection
    if chosen is None or len(chosen.targets) > 1:
        return
    unanswered = chosen.settings.counts is None and not chosen.settings.trials
    if unanswered and (ways := frequencies.offers(chosen.table, chosen.targets[0])):
        st.markdown("This table may hold counts. Does each row stand for several data points?")
        with st.container(horizontal=True, gap="xsmall"):
            controls.offers(
                ways | {"Each row is one data point": {"counts": ""}}, OPEN.change, "counts"
            )
