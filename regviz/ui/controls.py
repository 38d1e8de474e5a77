"""Streamlit widgets that each show one setting, and change it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.ui import host, session


def bound(
    key: str, value: Any = None, on_change: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """The arguments that tie a widget to a setting. The scenario, not the widget, is in charge.

    `value` is shown in place of the setting's own, and `on_change` replaces setting it.
    """
    name = f"set_{key}"
    value = session.visit().scenario[key] if value is None else value
    # On another page the browser has a new widget, which is told only of a value that is set.
    if session.visit().turned or name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    apply = on_change or (lambda new: session.edit(**{key: new}))

    def changed() -> None:
        if st.session_state[name] is not None:  # a box that was emptied gets its value back
            apply(st.session_state[name])

    return {"key": name, "on_change": changed}


def number(label: str, key: str, low: float, high: float, **more: Any) -> None:
    """A box for a number. With a default of its own, an emptied box would jump to that."""
    binding = bound(key, more.pop("value", None), more.pop("on_change", None))
    st.number_input(label, low, high, None, **binding, **more)


def stops(label: str, key: str, values: Sequence[float], about: str, **more: Any) -> None:
    """A slider over round values, and over whatever other value a link has set."""
    if session.staged(key):
        return
    options = sorted({*values, session.visit().scenario[key]})
    more = {"format_func": lambda value: f"{value:,g}"} | more
    st.select_slider(label, options, help=about, **bound(key), **more)


def choice(
    label: str,
    key: str,
    titles: Mapping[Any, str],
    about: str | None,
    value: Any = None,
    **more: Any,
) -> None:
    """A row of buttons, of which one is chosen."""
    st.segmented_control(
        label,
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        help=about,
        **bound(key, value, more.pop("on_change", None)),
        **{"width": "stretch", **more},
    )


def toggle(label: str, key: str, about: str, value: bool | None = None) -> None:
    """A switch."""
    if not session.staged(key):
        st.toggle(label, help=about, **bound(key, value))


def offers(ways: Mapping[str, Mapping[str, Any]], take: Callable[..., None], key: str) -> None:
    """A button for each label, which takes its settings."""
    for label, settings in ways.items():
        st.button(
            host.literal(label), f"{key} {label}", on_click=take, kwargs=dict(settings), wrap=True
        )


def download(
    label: str, name: str, make: Callable[[Experiment], bytes], about: str, needs: str = "problem"
) -> None:
    """A file that is made on request, if the experiment has the part that it `needs`."""
    state, off = session.visit(), False
    try:
        with state.working():
            getattr(state.experiment(), needs)
    except InputError as error:
        about, off = host.literal(f"There is nothing to download. {error}"), True

    def made() -> bytes:
        with state.working():
            return make(state.experiment())

    st.download_button(
        label,
        made,
        name,
        help=about,
        on_click="ignore",
        icon=":material/download:",
        disabled=off,
    )


def menu(
    label: str,
    key: str,
    titles: Mapping[Any, str],
    about: str | None,
    value: Any = None,
    **more: Any,
) -> None:
    """A drop-down list."""
    binding = bound(key, value, more.pop("on_change", None))
    st.selectbox(label, list(titles), format_func=titles.__getitem__, help=about, **binding, **more)
