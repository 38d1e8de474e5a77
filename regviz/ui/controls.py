"""Streamlit widgets that each show one value, and report what the visitor changes it to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import streamlit as st

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.scenario.forms import Flag, Number, Whole
from regviz.scenario.settings import SETTINGS
from regviz.ui import host, internals, session

Apply = Callable[[Any], None]


@dataclass
class _Widget:
    """One widget in the browser, and the value that it is known to have there."""

    number: int  # of the widgets that have had its name
    page: str | None
    value: Any


def bound(name: str, value: Any, apply: Callable[[Any, Any], None]) -> dict[str, Any]:
    """The key and callback of a widget whose default is `value`. An edit calls `apply(old, new)`.

    The browser sends every widget's value with each request. If the server set a value, a request
    that was already on its way would seem to change it back. So the server never sets one: to show
    another value it draws a new widget. The old one can still report a real edit, which may come
    late, so `apply` must read the visit as it is then.
    """
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    page, widget = session.visit().page, widgets.get(name)
    if widget is None or (widget.page, widget.value) != (page, value):
        widget = widgets[name] = _Widget(widget.number + 1 if widget else 0, page, value)
    key = f"set_{name}" + (f"--{widget.number}" if widget.number else "")

    def changed() -> None:
        old, widget.value = widget.value, internals.state()[key]
        if widget.value != old and widget.value is not None:  # an emptied box gets its value back
            if widgets[name] is not widget:  # its replacement must be drawn again
                internals.state()["page_drawn"] = False
            apply(old, widget.value)

    return {"key": key, "on_change": changed}


def _single(name: str, value: Any, apply: Apply | None) -> dict[str, Any]:
    """`bound`, for one value. With no `apply`, the name is that of a setting."""

    def edit(new: Any) -> None:
        if new != session.visit().scenario.effective(name):
            session.edit(**{name: new})

    return bound(name, value, lambda _, new: (apply or edit)(new))


def widget(key: str) -> None:
    """The widget that a setting's description calls for."""
    setting, value = SETTINGS[key], session.visit().scenario.effective(key)
    label, about, form = setting.label, setting.help, setting.form
    if isinstance(form, Flag):
        st.toggle(label, value, help=about, **_single(key, value, None))
    elif setting.options and len(setting.options) == 2:
        choice(label, key, setting.options, value, help=about)
    elif setting.options:
        menu(label, key, setting.options, value, help=about)
    elif setting.stops:
        stops = sorted({*setting.stops, value})  # a link may have set a value between them
        st.select_slider(
            label, stops, value, "{:,g}".format, help=about, **_single(key, value, None)
        )
    else:
        assert isinstance(form, Whole | Number)
        number(label, key, (form.low, form.high), value, help=about)


def number(
    label: str,
    name: str,
    ends: tuple[Any, Any],
    value: Any,
    apply: Apply | None = None,
    **more: Any,
) -> None:
    """A box for a number."""
    low, high = ends
    st.number_input(label, low, high, value, **_single(name, value, apply), **more)


def choice(
    label: str,
    name: str,
    titles: Mapping[Any, str],
    value: Any,
    apply: Apply | None = None,
    **more: Any,
) -> None:
    """A row of buttons, of which one is chosen."""
    more = {"width": "stretch", "required": True, **_single(name, value, apply), **more}
    st.segmented_control(label, list(titles), default=value, format_func=titles.__getitem__, **more)


def menu(
    label: str,
    name: str,
    titles: Mapping[Any, str],
    value: Any,
    apply: Apply | None = None,
    **more: Any,
) -> None:
    """A drop-down list."""
    place = list(titles).index(value) if value in titles else None
    st.selectbox(
        label,
        list(titles),
        place,
        lambda each: titles.get(each, each),
        **_single(name, value, apply),
        **more,
    )


def several(
    label: str,
    name: str,
    options: Iterable[str],
    read: Callable[[], Iterable[str]],
    apply: Callable[[tuple[str, ...]], None],
    **more: Any,
) -> None:
    """A list. What the visitor adds or removes is applied to the list that `read` gives then."""

    def edit(old: list[str], new: list[str]) -> None:
        kept = (each for each in read() if each in new or each not in old)
        apply(tuple(dict.fromkeys([*kept, *(each for each in new if each not in old)])))

    values = list(read())
    choices = list(dict.fromkeys([*options, *values]))
    st.multiselect(label, choices, values, **bound(name, values, edit), **more)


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
