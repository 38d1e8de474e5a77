"""Streamlit widgets that each show one setting, and change it."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import streamlit as st

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.scenario.forms import Flag, Number, Whole
from regviz.scenario.settings import SETTINGS
from regviz.ui import host, session


def bound(
    key: str, value: Any = None, on_change: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """The arguments that tie a widget to a setting. The widget shows the scenario's value.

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


def widget(key: str) -> None:
    """The widget that a setting's description calls for."""
    setting, value = SETTINGS[key], session.visit().scenario.effective(key)
    label, about, form = setting.label, setting.help, setting.form
    if isinstance(form, Flag):
        st.toggle(label, help=about, **bound(key, value))
    elif setting.options and len(setting.options) == 2:
        choice(label, key, setting.options, value, help=about)
    elif setting.options:
        menu(label, key, setting.options, about, value)
    elif setting.stops:
        stops = sorted({*setting.stops, value})  # a link may have set a value between them
        st.select_slider(label, stops, format_func="{:,g}".format, help=about, **bound(key, value))
    else:
        assert isinstance(form, Whole | Number)
        number(label, key, form.low, form.high, help=about)


def choice(label: str, key: str, titles: Mapping[Any, str], value: Any = None, **more: Any) -> None:
    """A row of buttons, of which one is chosen."""
    more = {"width": "stretch", "required": True, **bound(key, value), **more}
    st.segmented_control(label, list(titles), format_func=titles.__getitem__, **more)


def offers(ways: Mapping[str, Mapping[str, Any]], take: Callable[..., None], key: str) -> None:
    """A button for each label, which takes its settings."""
    for label, settings in ways.items():
        st.button(
            host.literal(label), f"{key} {label}", on_click=take, kwargs=dict(settings), wrap=True
        )


def download(
    label: str,
    name: str,
    make: Callable[[Experiment], bytes],
    about: str,
    needs: Callable[[Experiment], object] = attrgetter("problem"),
) -> None:
    """A file that is made on request, if the experiment has the part that it `needs`."""
    state, off = session.visit(), False
    try:
        with state.working():
            needs(state.experiment())
    except InputError as error:
        about, off = host.literal(f"There is nothing to download. {error}"), True

    def made() -> bytes:
        with state.working():
            return make(state.experiment())

    st.download_button(
        label, made, name, help=about, on_click="ignore", icon=":material/download:", disabled=off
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
