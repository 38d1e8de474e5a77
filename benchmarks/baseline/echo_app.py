"""The least that a drag can take in Streamlit: one component, alone, that gets its value back."""

import streamlit as st

SCRIPT = """
export default function ({ data, parentElement: parent, setTriggerValue }) {
  parent.textContent = parent.dataset.echo = data.x;
  window.onpointerrawupdate = (event) => setTriggerValue("x", event.clientX);
}
"""


@st.fragment
def echo() -> None:
    component = st.components.v2.component("echo", js=SCRIPT, isolate_styles=False)
    x = st.session_state.get("echo", {}).get("x")
    component(key="echo", data={"x": x or 0}, on_x_change=lambda: None)


echo()
