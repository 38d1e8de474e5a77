"""Take in a file or a correction. Only one that can be fitted replaces what is there."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from regviz.core.checks import InputError
from regviz.experiment import attempts, sources
from regviz.experiment.attempts import Attempt, File
from regviz.experiment.selection import of_a_table
from regviz.ui import host, session


def show() -> None:
    """The places for a file and for pasted cells."""
    state = session.visit()

    def take(key: str) -> None:
        if isinstance(given := st.session_state.get(key), str) and given.strip():
            _take(given, "The text")
        elif isinstance(given, UploadedFile):
            content, state.files = given.getvalue(), state.files + 1
            host.forget_upload(given)
            _take(content, given.name)

    # A box that still showed a file from before a break would ignore the same file again.
    file, cells = f"file {state.token} {state.files}", f"cells {state.token}"
    with st.expander("Upload a file, or paste cells", state.upload is None):
        left, right = st.columns(2)
        about = (
            "Text in columns, xlsx, xls or ods. It stays in this visit's memory and nowhere else."
        )
        left.file_uploader("File", help=about, key=file, on_change=take, args=(file,))
        # A form, since a box alone reports nothing when the same cells are given again.
        with right.form("paste", border=False):
            st.text_area("Or paste cells", help="Copy them from a spreadsheet.", key=cells)
            st.form_submit_button("Read the cells", on_click=take, args=(cells,))
    if state.awaited and not (state.upload or state.failed):
        st.warning(sources.MISSING)


def _take(content: bytes | str, name: str) -> None:
    state = session.visit()
    scenario, last = state.scenario, state.upload
    try:
        file = File.of(content, name)
    except InputError as error:
        _fail_without_file(name, error)
        return
    _attempt(lambda: attempts.of_file(file, scenario.data, scenario.model.model, last))


def correct(before: Attempt, **changes: Any) -> None:
    """Read the same table with other settings."""
    model = session.visit().scenario.model.model
    if before.file is None:
        _keep(attempts.corrected(before, model, **changes))
    else:
        _attempt(lambda: attempts.corrected(before, model, **changes))


def dismiss() -> None:
    """Forget the attempt that failed."""
    state = session.visit()
    state.failed, state.edited = None, True
    state.share.hold(state.upload)


def follow_address() -> None:
    """Make the upload and the scenario agree, after Back or a link has changed the scenario."""
    state = session.visit()
    if (upload := state.upload) is None or state.scenario.data.source != "upload":
        return
    if (asked := of_a_table(state.scenario.data)) == of_a_table(upload.settings):
        return
    if asked["target"]:
        with state.share.turn():
            found = attempts.corrected(
                replace(upload, suggested=None), state.scenario["model"], **asked
            )
        if not found.error and of_a_table(found.settings) == asked:
            _keep(found)
    assert state.upload
    if (kept := of_a_table(state.upload.settings)) != asked:  # the address is of another file
        session.change(model=state.upload.model, **kept)
        state.turned = True  # so the address is mended in place, and Back can go on


def _attempt(read: Callable[[], Attempt]) -> None:
    with session.visit().share.turn():
        _keep(attempt := read())
        large = attempt.file is not None and len(attempt.file.packed) > 200_000
        del attempt
        if large:
            host.give_back()


def _keep(attempt: Attempt) -> None:
    state, last = session.visit(), session.visit().upload
    state.edited = True
    if attempt.file:
        try:
            state.share.hold(attempt, last if attempt.error else None)
        except InputError as error:
            _fail_without_file(attempt.file.name, error)
            return
    if attempt.error:
        state.failed = attempt
        return
    settings, state.failed = of_a_table(attempt.settings), None
    if attempt.file:
        state.upload = attempt
        state.share.results.clear()
        if last is None:  # it may be the file that a link was waiting for, whose settings stay
            state.scenario = state.scenario.set(**settings)
        elif last.file is not attempt.file:
            settings["sample"] = None
    session.change(model=attempt.model, **settings)
    state.notices = list(attempt.notices)


def _fail_without_file(name: str, error: InputError) -> None:
    """For a file that there is no room to keep."""
    state = session.visit()
    empty, model = File(name), state.scenario.model.model
    state.failed = Attempt(empty, attempts.UNSAID, model, error=attempts.refusal(error))
    state.edited = True
