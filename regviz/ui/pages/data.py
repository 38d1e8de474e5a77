"""What does my own table give?"""

from operator import attrgetter

import streamlit as st

from regviz.exports import sheets
from regviz.ui import choosing, controls, session, staging, tabs


def downloads() -> None:
    """They follow the stage, on which drawing can make or spoil the fit."""
    with st.container(horizontal=True):
        for label, make, needs, about in (
            (
                "data",
                sheets.data_csv,
                "rows",
                "Every data point, as a CSV file. Categories become indicator columns.",
            ),
            (
                "weights",
                sheets.weights_csv,
                "problem",
                "The fitted weights with their standard errors, as a CSV file.",
            ),
            (
                "trajectory",
                sheets.trajectory_csv,
                "problem",
                (
                    "The weights at each step of the run on the “Gradient descent” page, as a CSV "
                    "file."
                ),
            ),
        ):
            controls.download(
                f"Download the {label}", f"regviz-{label}.csv", make, about, attrgetter(needs)
            )


state = session.visit()
tabs.show(choosing.source)
if not state.scenario.display.lesson:
    choosing.show()
if state.scenario.data.source != "upload" or state.upload is not None:
    is_report = state.scenario.tab_key("data") == "report" and not state.scenario.display.lesson
    staging.show(downloads if is_report else None)
