"""The sidebar: the examples, and a widget for each setting that the open view uses."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from regviz.core.checks import InputError
from regviz.core.problem.data import subscript
from regviz.experiment.rows import classes
from regviz.lessons.examples import EXAMPLES, picture
from regviz.scenario.settings import SETTINGS, TRUE_WEIGHT
from regviz.ui import controls, host, session
from regviz.visit import Visit, tables

DATA_ORDER = ("errors", "noise", "n", "features", "classes", "labels")
FOLDED = {
    "Data/More": "True weights and outliers",
    "Model": "Regularization and degree",
    "Descent": "Optimizer and batch size",
}


def show() -> None:
    """Draw it."""
    visit = session.visit()
    used = [key for key in visit.scenario.sidebar(visit.page or "") if key != "model"]
    tab, source = visit.scenario.tab(visit.page or ""), visit.scenario.data.source
    with st.sidebar:
        if not visit.scenario.display.lesson:
            _examples(visit)
        if not (tab and tab.uses):
            st.caption("This view shows a single invented data point, so it has no settings here.")
        elif source == "simulated":
            st.header("Generate data", anchor=False)
            _widgets(visit, [key for key in DATA_ORDER if key in used])
        else:
            st.header("Data", anchor=False)
            name = visit.course.sources[source]
            st.caption(host.literal(f"The source is “{name}”. You can change it under Your data."))
            st.button(
                "Use simulated data", on_click=tables.choose_source, args=(visit, "simulated")
            )
        for place, title in FOLDED.items():
            keys = [key for key in used if SETTINGS[key].sidebar == place]
            _folded(visit, "Test data" if keys == ["holdout"] else title, keys)


def _examples(visit: Visit) -> None:
    st.header("Start from an example", anchor=False)
    with st.container(key="examples"):
        for key, example in EXAMPLES.items():
            is_open = example.is_open(visit.page or "", visit.scenario)
            st.button(
                example.title,
                key=f"example_{key}",
                on_click=visit.open_example,
                args=(example,),
                type="primary" if is_open else "secondary",
                width="stretch",
            )


def add_thumbnails() -> None:
    """Put each example's picture on its button. This is last, as it is slow at first."""
    rules = (
        f".st-key-example_{key} button::before "
        f'{{ background-image: url("{picture(each.link, each.panel, each.step, 1.8)}"); }}'
        for key, each in EXAMPLES.items()
    )
    st.html(f"<style>{''.join(rules)}</style>")


def _folded(visit: Visit, title: str, keys: list[str]) -> None:
    # A closed section is not drawn, since each widget costs time on every run.
    if keys:
        section = st.expander(title, key=f"open_{title}", on_change="rerun", type="compact")
        if section.open:
            with section:
                _widgets(visit, keys)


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
            help="Keep the features, and generate new noise.",
            on_click=lambda: session.edit(labels=visit.next_draw("labels")),
            width="stretch",
        )
        st.button(
            "New sample",
            help="Generate new features and new noise.",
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


def _reference(visit: Visit) -> None:
    setting, chosen = SETTINGS["reference"], visit.scenario.model.reference
    try:
        experiment, model = visit.experiment(), visit.scenario.model.model
        labels = [str(label) for label in experiment.cache(classes, experiment.data, model)]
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
    about = "Start gradient descent with every weight at 0."
    st.button("Start from zero", help=about, on_click=session.edit, kwargs={"start": None})


# The settings whose widgets depend on the data, or are buttons.
OWN_WIDGETS: dict[str, Callable[[Visit], None]] = {
    "labels": _new_data,
    "weights": _true_weights,
    "reference": _reference,
    "start": _reset_start,
}
