"""What does my own table give?"""

import streamlit as st

from regviz.exports import sheets
from regviz.ui import choosing, controls, session, staging, tabs

state = session.visit()
tabs.show("data")
if not state.scenario.view.lesson:
    choosing.show()
if state.scenario.data.source != "upload" or state.upload is not None:
    staging.show("data")
    with st.container(horizontal=True):
        for label, make, about in (
            ("data", sheets.data_csv, "Every row, with text features as indicator columns."),
            ("weights", sheets.weights_csv, "The fit report, at full precision."),
            (
                "trajectory",
                sheets.trajectory_csv,
                "The loss and the weights at each step on Descend.",
            ),
        ):
            controls.download(f"Download the {label}", f"regviz-{label}.csv", make, about)
