"""A model that regviz has never heard of goes through all of it."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

import regviz
from regviz.core.models import FAMILIES
from regviz.exports.script import script
from regviz.figures.views import scene_of
from regviz.scenario.pages import PAGES
from tests.notation import evaluate

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/poisson.py"


@pytest.fixture(autouse=True)
def family():
    runpy.run_path(EXAMPLE)
    yield FAMILIES["poisson"]
    del FAMILIES["poisson"]


@pytest.fixture
def data(family):
    return regviz.simulate("poisson", [0.5, 0.8, -0.4], n=2000)


def test_it_is_one_short_file_that_regviz_never_names():
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 100
    sources = [path for path in (ROOT / "regviz").rglob("*.*") if path.suffix != ".pyc"]
    assert [path for path in sources if b"poisson" in path.read_bytes().lower()] == []


def test_simulate_draws_counts_whose_mean_and_variance_are_the_models(data):
    mean = np.exp(0.5 + data.X @ [0.8, -0.4])
    standard = (data.y - mean) / np.sqrt(mean)
    assert (data.y.dtype.kind, data.y_star) == ("i", None)
    assert [standard.mean(), standard.var()] == pytest.approx([0, 1], abs=0.1)


def test_fit_and_descend_agree_with_statsmodels(data):
    oracle = sm.GLM(data.y, sm.add_constant(data.X), sm.families.Poisson()).fit(tol=1e-13)
    best = regviz.fit(data, "poisson")
    assert best.status == "optimum"
    assert_allclose(best.weights[0], oracle.params, rtol=1e-9)
    assert_allclose(best.standard_errors[0], oracle.bse, rtol=1e-6)
    assert_allclose(best.log_likelihood, oracle.llf)
    assert_allclose(best.residuals, oracle.resid_response, atol=1e-7)
    assert_allclose(best.predict(data.X), oracle.fittedvalues)
    for optimizer in ("gd", "newton"):
        run = regviz.descend(data, "poisson", optimizer, 0.1, 400)
        assert run.status == "converged"
        assert_allclose(run.weights[-1, 0], oracle.params, rtol=1e-6)


def test_its_formulas_are_true(family):
    z, y = np.array([[-1.0, 0.3, 2.0]]), np.array([[1.0, 4.0, 2.0]])
    assert_allclose(evaluate(family.loss_formula, {"z": z[0], "y": y[0]}), family.loss(z, y))
    assert_allclose(evaluate(family.mean_formula, {"z": z}), family.mean(z))


def test_a_group_with_no_counts_has_no_optimum():
    best = regviz.fit(regviz.Dataset([0, 0, 0, 1, 1], [2, 3, 1, 0, 0]), "poisson")
    assert (best.status, best.standard_errors) == ("no_optimum", None)
    assert "weights of x grow" in best.notes[0]


def test_what_it_cannot_take_is_refused():
    with pytest.raises(regviz.InputError, match="must hold counts"):
        regviz.fit(regviz.Dataset([1, 2, 3], [1, 2.5, 3]), "poisson")
    with pytest.raises(regviz.InputError, match="adds no noise"):
        regviz.simulate("poisson", [0, 1], noise=2)


@pytest.mark.parametrize("more", ["", "optimizer=newton&l2=0.1", "features=2&batch=8&lr=0.02"])
def test_the_script_reproduces_the_run(more):
    seen, names = regviz.from_link(f"model=poisson&steps=30&{more}"), {}
    exec(script(seen), names)
    assert_allclose(names["weights"], seen.run.weights[-1], rtol=1e-6)


def test_descend_draws_the_curve_in_the_app():
    app = AppTest.from_file(EXAMPLE, default_timeout=120)
    app.query_params["model"] = "poisson"
    stage = app.run().get("bidi_component")[-1]
    assert not app.exception
    assert not app.warning
    assert "exp(z) − y z" in json.dumps(json.loads(stage.proto.bytes), ensure_ascii=False)

    seen = regviz.from_link("model=poisson")
    (curve,) = (mark for mark in scene_of("", seen.task).panels[0].marks if mark.label == "model")
    (intercept, slope), x = seen.run.weights[-1, 0], curve.x
    assert len(x) > 20
    assert_allclose(curve.y[-1], np.exp(intercept + slope * x))


@pytest.mark.parametrize("more", ["", "features=2", "lr=10"])
def test_every_view_draws_it_or_says_why_not(more):
    refusals = {}
    for page, tabs in PAGES.items():
        for tab in tabs:
            try:
                scene_of(page, regviz.from_link(f"{page}?model=poisson&tab={tab}&{more}").task)
            except regviz.InputError as error:
                refusals[tab] = str(error)
    assert set(PAGES["noise"]) <= refusals.keys()
    assert not {"descend", "report"} & refusals.keys()
    assert all("Poisson regression adds none" in message for message in refusals.values())
