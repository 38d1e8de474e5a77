"""The places on the “Your data” page for a file and for pasted cells."""

from secrets import token_hex

import streamlit as st
from streamlit.typing import UploadedFile

from regviz.experiment import sources
from regviz.ui import internals, session
from regviz.visit import tables


def show() -> None:
    """Draw them."""
    visit = session.visit()

    def take(key: str) -> None:
        if isinstance(given := internals.state()[key], str) and given.strip():
            tables.take_file(visit, given, "The text")
        elif isinstance(given, UploadedFile):
            content = given.getvalue()
            given.close()
            internals.forget_uploaded_files()
            del internals.state()["file_key"]
            tables.take_file(visit, content, given.name)

    # Each file gets a new box: one that still showed a file would ignore the same file again.
    file = st.session_state.setdefault("file_key", f"file {token_hex(4)}")
    cells = st.session_state.setdefault("cells_key", f"cells {token_hex(4)}")
    with st.expander("Upload a file, or paste cells", visit.upload is None):
        left, right = st.columns(2)
        about = (
            "A CSV or other text table, or an xlsx, xls or ods workbook. The server keeps the "
            "file in memory only during your visit, and never saves it."
        )
        left.file_uploader("File", help=about, key=file, on_change=take, args=(file,))
        # A form, since a box alone reports nothing when the same cells are given again.
        with right.form("paste", border=False):
            st.text_area(
                "Or paste cells",
                help="Copy the cells from a spreadsheet, with their header.",
                key=cells,
            )
            st.form_submit_button("Read the cells", on_click=take, args=(cells,))
    if visit.awaits_file and not (visit.upload or visit.failed):
        st.warning(sources.MISSING)
