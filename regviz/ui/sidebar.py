"""The settings that all pages share."""

from functools import partial

import streamlit as st

from regviz.core.data import subscript
from regviz.core.families import FAMILIES, Kind
from regviz.core.noise import NOISES
from regviz.core.streams import MAX_SEED
from regviz.scenario import Scenario
from regviz.ui import controls, session

PENALTIES = (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


def show() -> None:
    """Draw the sidebar."""
    scenario = session.visit().scenario
    with st.sidebar:
        _model(scenario)
        with st.expander("Data", expanded=True):
            _data(scenario)
        with st.expander("True weights"):
            _true_weights(scenario)
        with st.expander("Noise in the data"):
            _noise(scenario)
        with st.expander("Descent"):
            _descent()
        with st.expander("Penalty"):
            controls.stops(
                "L2", "l2", PENALTIES, "Adds (L2 / 2) × the sum of the squared slopes to the loss."
            )


def _model(scenario: Scenario) -> None:
    kind = scenario.family.kind
    # The first family of each kind stands for it.
    usual = {family.kind: family for family in reversed(FAMILIES.values())}
    controls.choice(
        "Model",
        "model",
        {usual[each].key: usual[each].title for each in Kind},
        "Predict a number, one of two classes, or one of several.",
        usual[kind].key,
        disabled=scenario.needs(session.visit().page or "") is not None,
    )
    kin = {key: f"{f.noise.title} ({key})" for key, f in FAMILIES.items() if f.kind is kind}
    if len(kin) > 1:
        controls.menu(
            "Noise that the model assumes",
            "assumed",
            kin,
            "It decides the loss. The data stays as it is.",
            scenario.model.model,
            on_change=lambda key: session.change(
                model=key, errors=session.visit().scenario.errors.key
            ),
        )


def _data(scenario: Scenario) -> None:
    data = scenario.data
    with st.container(horizontal=True, gap="xsmall"):
        for label, about, settings in (
            (
                "New labels",
                "Keep X, and draw the noise again.",
                {"labels": (data.labels + 1) % (MAX_SEED + 1)},
            ),
            (
                "New sample",
                "Draw both X and the noise again.",
                {"seed": (data.seed + 1) % (MAX_SEED + 1), "labels": 0},
            ),
        ):
            st.button(label, help=about, on_click=session.change, kwargs=settings, width="stretch")
    features = scenario.true_shape[1] - 1
    controls.choice(
        "Features", "features", {1: "One", 2: "Two"}, "How many columns X has.", features
    )
    if scenario.family.kind is Kind.MANY_CLASSES:
        controls.stops("Classes", "classes", range(2, 7), "How many classes a label can be.")
    sizes = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
    controls.stops("Rows (n)", "n", sizes, "How many rows are drawn.")
    levels = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0)
    controls.stops(
        "Noise level",
        "noise",
        levels,
        "The noise that is added to each score is multiplied by this.",
    )
    st.number_input(
        "Seed", 0, MAX_SEED, help="The same seed gives the same data.", **controls.bound("seed")
    )


def _noise(scenario: Scenario) -> None:
    titles = {key: noise.title for key, noise in NOISES.items()}
    about = "The noise that really makes the labels, whatever the model assumes."
    controls.menu("Distribution", "errors", titles, about, scenario.errors.key)
    about = "The share of rows whose error is ten times as large."
    shares = (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3)
    controls.stops(
        "Outliers", "outliers", shares, about, format_func=lambda share: f"{100 * share:g}%"
    )


def _true_weights(scenario: Scenario) -> None:
    truth = scenario.true_weights

    def set_weight(place: int, value: float) -> None:
        weights = session.visit().scenario.true_weights.ravel().tolist()
        weights[place] = value
        session.change(weights=tuple(weights))

    for k, row in enumerate(truth):
        for j, column in enumerate(st.columns(len(row), gap="xsmall")):
            place, name = k * len(row) + j, f"w{subscript(j)}"
            owner = f" of class {k}" if len(truth) > 1 else ""
            column.number_input(
                f"{name}, {k}" if owner else name,
                -1000.0,
                1000.0,
                step=0.5,
                format="%g",
                help=f"The true {'slope' if j else 'intercept'} {name}{owner}.",
                **controls.bound(f"weight_{place}", float(row[j]), partial(set_weight, place)),
            )


def _descent() -> None:
    controls.stops(
        "Rows in each step",
        "batch",
        (0, 1, 2, 4, 8, 16, 32, 64),
        "All rows give the exact gradient. A mini-batch, or one row, gives a noisy guess of it.",
        format_func=lambda size: str(size or "all"),
    )
    controls.stops(
        "Steps", "steps", (10, 20, 50, 100, 200, 500, 1000, 2000), "How many steps the run takes."
    )
    about = "Put the start back where every weight is 0."
    st.button("Start from zero", help=about, on_click=session.change, kwargs={"start": None})
