"""The settings that all pages share."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from regviz.core.checks import MAX_DEGREE, InputError
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind, Latent
from regviz.core.models.noise import NOISES
from regviz.core.problem.data import subscript
from regviz.core.streams import MAX_SEED
from regviz.figures.controls import ABOUT
from regviz.scenario.settings import SOURCES, Scenario
from regviz.ui import controls, host, session

PENALTIES = (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
Draw = Callable[[Scenario], None]


def show() -> None:
    """Draw the sidebar."""
    with st.sidebar:
        _section("Data", _data, _rare_data)
        _section("Model", _model, _rare_model)
        _section("Descent", _descent, _rare_descent)


def _section(title: str, usual: Draw, rare: Draw) -> None:
    # A closed section is not drawn. Each widget costs time on every run, and each kind of
    # widget has scripts that every visitor must fetch: a menu has about twenty.
    section = st.expander(title, title == "Data", key=f"open_{title}", on_change="rerun")
    if section.open:
        with section:
            usual(session.visit().scenario)
            more = st.expander("More", key=f"more_{title}", on_change="rerun", type="compact")
            if more.open:
                with more:
                    rare(session.visit().scenario)


def _assume(model: str) -> None:
    now = session.visit().scenario
    session.change(model=model, errors=now.errors.key if isinstance(now.family, Latent) else None)


def _data(scenario: Scenario) -> None:
    data = scenario.data
    if data.source != "simulated":
        st.caption(host.literal(f"Source: {SOURCES[data.source]}. The Data page chooses it."))
        st.button(
            "Use simulated data",
            help="Go back to data with a known truth.",
            on_click=session.change,
            kwargs={"source": "simulated"},
        )
        return
    with st.container(horizontal=True, gap="xsmall"):
        for label, about, settings in (
            (
                "New labels",
                "Keep X, and draw the noise again.",
                {"labels": _next},
            ),
            (
                "New sample",
                "Draw both X and the noise again.",
                {"seed": _next, "labels": 0},
            ),
        ):
            st.button(label, help=about, on_click=session.edit, kwargs=settings, width="stretch")
    features = scenario.true_shape[1] - 1
    controls.choice(
        "Features", "features", {1: "One", 2: "Two"}, "How many columns X has.", features
    )
    if scenario.family.kind is Kind.MANY_CLASSES:
        controls.stops("Classes", "classes", range(2, 7), "How many classes a label can be.")
    sizes = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
    controls.stops("Rows (n)", "n", sizes, "How many rows are drawn.")
    if not isinstance(scenario.family, Latent):
        return
    levels = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0)
    controls.stops(
        "Noise level",
        "noise",
        levels,
        "The noise that is added to each score is multiplied by this.",
    )


def _next(seed: int) -> int:
    """The first draw of the data that is not on screen."""
    state = session.visit()
    tab = state.scenario.tab(state.page or "")
    return (seed + (tab.draws if tab else 1)) % (MAX_SEED + 1)


def _rare_data(scenario: Scenario) -> None:
    about = "This share of the rows is not fitted, and gives the test loss."
    controls.stops(
        "Held-out rows", "holdout", (0.0, 0.1, 0.2, 0.3, 0.5), about, format_func=_percent
    )
    if scenario.data.source != "simulated":
        return
    if isinstance(scenario.family, Latent):
        _noise(scenario)
    if scenario.true_shape[1] > 2:
        about = "How closely the two features move together. It makes the valley narrow."
        controls.stops(
            "Correlation", "correlation", (-0.9, -0.5, 0.0, 0.5, 0.8, 0.9, 0.95, 0.99), about
        )
    about = "The last feature is multiplied by this, as if it were measured in smaller units."
    stretches = (1.0, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0)
    controls.stops("Bad scaling", "stretch", stretches, about, format_func=lambda by: f"×{by:g}")
    controls.number("Seed", "seed", 0, MAX_SEED, help="The same seed gives the same data.")
    _true_weights(scenario)


def _noise(scenario: Scenario) -> None:
    titles = {key: noise.title for key, noise in NOISES.items()}
    about = "The noise that really makes the labels, whatever the model assumes."
    controls.menu("Noise in the data", "errors", titles, about, scenario.errors.key)
    about = "The share of rows whose noise is ten times as large."
    shares = (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3)
    controls.stops("Outliers", "outliers", shares, about, format_func=_percent)


def _true_weights(scenario: Scenario) -> None:
    truth = scenario.true_weights

    def set_weight(place: int, value: float) -> None:
        weights = session.visit().scenario.true_weights.ravel().tolist()
        weights[place] = value
        session.change(weights=tuple(weights))

    for place, (k, j) in enumerate(np.ndindex(truth.shape)):
        controls.number(
            f"True w{subscript(j)}" + (f" of class {k}" if len(truth) > 1 else ""),
            f"weight_{place}",
            -1000.0,
            1000.0,
            step=0.5,
            format="%g",
            help=f"The true {'slope' if j else 'intercept'}.",
            value=float(truth[k, j]),
            on_change=partial(set_weight, place),
        )


def _model(_: Scenario) -> None:
    about = "Adds every product of features up to this degree, so that the fit can curve."
    controls.stops("Degree", "degree", range(1, MAX_DEGREE + 1), about)
    for key in ("l2", "l1"):
        controls.stops(f"{key.upper()} penalty", key, PENALTIES, ABOUT[key])


def _rare_model(scenario: Scenario) -> None:
    kin = {
        key: family.noise.title if isinstance(family, Latent) else family.title
        for key, family in FAMILIES.items()
        if family.kind is scenario.family.kind
    }
    if len(kin) > 1:
        controls.choice(
            "Noise that the model assumes",
            "assumed",
            kin,
            "It decides the loss. Gaussian noise makes a two-class model probit. The data stays.",
            scenario.model.model,
            on_change=_assume,
        )
    controls.toggle("Penalise the intercepts", "penalize_intercept", ABOUT["penalize_intercept"])
    if scenario.family.kind is Kind.MANY_CLASSES and not session.staged("reference"):
        try:
            labels = [str(label) for label in session.experiment().problem.classes]
        except InputError:  # the page says what is wrong
            return
        controls.menu(
            "Reference class",
            "reference",
            {"": "none"} | {label: label for label in labels},
            ABOUT["reference"],
            scenario.model.reference if scenario.model.reference in labels else "",
            on_change=lambda label: session.change(reference=label or None),
        )


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _descent(_: Scenario) -> None:
    titles = {key: optimizer.title for key, optimizer in OPTIMIZERS.items()}
    controls.menu("Optimizer", "optimizer", titles, "The rule that turns the gradient into a step.")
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


def _rare_descent(scenario: Scenario) -> None:
    about = "Descend on features that are shifted to mean 0 and scaled to standard deviation 1."
    controls.toggle("Standardize", "standardize", about, scenario.standardize)
    about = "Put the start back where every weight is 0."
    st.button("Start from zero", help=about, on_click=session.edit, kwargs={"start": None})
