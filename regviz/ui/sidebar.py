"""The sidebar: a widget for each setting that the open view uses."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from regviz.core.checks import InputError
from regviz.core.models import FAMILIES
from regviz.core.problem.data import subscript
from regviz.scenario import Scenario
from regviz.scenario.settings import SETTINGS, TRUE_WEIGHT
from regviz.ui import controls, host, session
from regviz.visit import Visit, tables


def show() -> None:
    """Draw it."""
    visit = session.visit()
    used = visit.scenario.sidebar(visit.page or "")
    used = [key for key in used if key != "model" or len(_like_models(visit.scenario)) > 1]
    with st.sidebar:
        if not (has_data := bool((tab := visit.scenario.tab(visit.page or "")) and tab.uses)):
            st.caption("This view shows one made-up row, so it has no settings here.")
        for title in ("Data", "Model", "Descent"):
            usual, rare = (
                [key for key in used if SETTINGS[key].sidebar == place]
                for place in (title, f"{title}/More")
            )
            if usual or rare or (title == "Data" and has_data):
                _section(visit, title, usual, rare)


def _section(visit: Visit, title: str, usual: list[str], rare: list[str]) -> None:
    # A closed section is not drawn. Each widget costs time on every run, and each kind of
    # widget has scripts that every visitor must fetch: a menu has about twenty.
    section = st.expander(title, title == "Data", key=f"open_{title}", on_change="rerun")
    if not section.open:
        return
    with section:
        if title == "Data" and (source := visit.scenario.data.source) != "simulated":
            st.caption(
                host.literal(f"Source: {visit.course.sources[source]}. The Data page chooses it.")
            )
            st.button(
                "Use simulated data", on_click=tables.choose_source, args=(visit, "simulated")
            )
        _widgets(visit, usual)
        if (
            rare
            and (
                more := st.expander("More", key=f"more_{title}", on_change="rerun", type="compact")
            ).open
        ):
            with more:
                _widgets(visit, rare)


def _widgets(visit: Visit, keys: list[str]) -> None:
    for key in keys:
        if key in OWN_WIDGETS:
            OWN_WIDGETS[key](visit)
        else:
            controls.widget(key)


def _new_data(visit: Visit) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "New labels",
            help="Keep X, and draw the noise again.",
            on_click=lambda: session.edit(labels=visit.next_draw("labels")),
            width="stretch",
        )
        st.button(
            "New sample",
            help="Draw both X and the noise again.",
            on_click=lambda: session.edit(seed=visit.next_draw("seed"), labels=0),
            width="stretch",
        )


def _true_weights(visit: Visit) -> None:
    truth = visit.scenario.true_weights

    def set_weight(k: int, j: int, value: float) -> None:
        weights = visit.scenario.true_weights
        if k < len(weights) and j < weights.shape[1]:
            weights[k, j] = value
            visit.change(weights=tuple(weights.ravel().tolist()))

    for k, j in np.ndindex(truth.shape):
        controls.number(
            f"True w{subscript(j)}" + (f" of class {k}" if len(truth) > 1 else ""),
            f"weight_{k}_{j}",
            (TRUE_WEIGHT.low, TRUE_WEIGHT.high),
            float(truth[k, j]),
            partial(set_weight, k, j),
            step=0.5,
            format="%g",
            help=f"The true {'slope' if j else 'intercept'}.",
        )


def _like_models(now: Scenario) -> dict[str, str]:
    """The models with the same kind of label, and the noise that each assumes."""
    return {key: each.noise_title for key, each in FAMILIES.items() if each.kind is now.family.kind}


def _assumed_noise(visit: Visit) -> None:
    """Simulated data keeps the noise that it has."""
    now, setting = visit.scenario, SETTINGS["model"]

    def assume(model: str) -> None:
        now = visit.scenario
        both_add = now.family.adds_noise and FAMILIES[model].adds_noise
        visit.change(model=model, errors=now.errors.key if both_add else None)

    titles, chosen = _like_models(now), now.model.model
    controls.menu(setting.label, "assumed", titles, chosen, assume, help=setting.help)


def _reference(visit: Visit) -> None:
    setting, chosen = SETTINGS["reference"], visit.scenario.model.reference
    try:
        labels = [str(label) for label in visit.experiment().problem.classes]
    except InputError:  # the page says what is wrong
        return
    controls.menu(
        setting.label,
        "reference",
        {"": "none"} | {label: label for label in labels},
        chosen if chosen in labels else "",
        lambda label: visit.change(reference=label or None),
        help=setting.help,
    )


def _reset_start(_: Visit) -> None:
    about = "Put the start back where every weight is 0."
    st.button("Start from zero", help=about, on_click=session.edit, kwargs={"start": None})


# The settings whose widgets depend on the data, or are buttons.
OWN_WIDGETS: dict[str, Callable[[Visit], None]] = {
    "labels": _new_data,
    "weights": _true_weights,
    "model": _assumed_noise,
    "reference": _reference,
    "start": _reset_start,
}
