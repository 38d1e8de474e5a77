"""Poisson regression against statsmodels. The tests that run over every model do the rest."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import regviz
from regviz.core.models.poisson import quantile


@pytest.fixture
def data():
    return regviz.simulate("poisson", [0.5, 0.8, -0.4], n=2000)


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


def test_a_group_with_no_counts_has_no_optimum():
    best = regviz.fit(regviz.Dataset([0, 0, 0, 1, 1], [2, 3, 1, 0, 0]), "poisson")
    assert (best.status, best.standard_errors) == ("no_optimum", None)
    assert "y is 0 at every data point with x = 1" in best.notes[0]


def test_what_it_cannot_take_is_refused():
    with pytest.raises(regviz.InputError, match="must hold counts"):
        regviz.fit(regviz.Dataset([1, 2, 3], [1, 2.5, 3]), "poisson")
    with pytest.raises(regviz.InputError, match="adds no noise"):
        regviz.simulate("poisson", [0, 1], noise=2)


def test_the_quantiles_are_scipys():
    draws = np.random.RandomState(0)
    fractions, means = draws.random_sample(5000), np.exp(draws.uniform(-12, 14, 5000))
    fractions[:50], fractions[50:100] = 1e-9, 1 - 1e-9
    assert np.array_equal(quantile(fractions, means), stats.poisson.ppf(fractions, means))
