"""Fits and what they report, against statsmodels, scikit-learn and SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import regviz
from regviz.core.problem import Problem

PENALTIES = [(0.1, 0.0), (0.0, 0.03), (0.0, 0.09), (0.05, 0.05)]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("model", ["linear", "logistic", "probit"])
def test_matches_statsmodels(model, standardize, sample):
    data = sample(model, offset=0.5, stretch=3, noise=3)
    X = sm.add_constant(data.X)
    if model == "linear":
        oracle = sm.OLS(data.y, X).fit()
    else:
        oracle = {"logistic": sm.Logit, "probit": sm.Probit}[model](data.y, X).fit(disp=0)
    best = regviz.fit(data, model, standardize=standardize)
    assert (best.status, best.notes) == ("optimum", [])
    assert_allclose(best.weights[0], oracle.params, rtol=1e-9)
    assert_allclose(best.standard_errors[0], oracle.bse, rtol=1e-9)
    assert_allclose(best.intervals[0], oracle.conf_int(), rtol=1e-8)
    assert_allclose(best.log_likelihood, oracle.llf, rtol=1e-12)
    assert_allclose(best.predict(data.X), oracle.predict(X), rtol=1e-9)
    if model == "linear":
        assert_allclose([best.r_squared, best.residual_sd**2], [oracle.rsquared, oracle.scale])
        assert_allclose(best.residuals, oracle.resid)
    else:
        assert_array_equal(best.confusion, oracle.pred_table())


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("reference", [None, 0, 1, 2])
def test_softmax_matches_statsmodels_pinned_and_centred(reference, standardize, sample):
    data = sample("softmax", offset=0.5)
    oracle = sm.MNLogit(data.y, sm.add_constant(data.X)).fit(disp=0)
    # Each form is a linear map of the weights that statsmodels pins to class 0.
    form = (np.eye(3) - (1 / 3 if reference is None else np.eye(3)[reference]))[:, 1:]
    wide = np.kron(form, np.eye(3))
    errors = np.sqrt(np.diag(wide @ oracle.cov_params() @ wide.T)).reshape(3, 3)
    best = regviz.fit(data, "softmax", reference=reference, standardize=standardize)
    assert best.status == "optimum"
    assert_allclose(best.weights, form @ oracle.params.T, rtol=1e-9)
    assert_allclose(best.standard_errors, errors, rtol=1e-9)
    assert_allclose(best.intervals[..., 1] - best.weights, stats.norm.ppf(0.975) * errors)
    assert_allclose(best.log_likelihood, oracle.llf, rtol=1e-12)
    assert_allclose(best.predict(data.X), oracle.predict(), rtol=1e-9)
    assert_array_equal(best.confusion, confusion_matrix(data.y, oracle.predict().argmax(axis=1)))
    assert best.accuracy == np.mean(data.y == oracle.predict().argmax(axis=1))


@pytest.mark.parametrize(("l2", "l1"), PENALTIES)
@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
def test_penalised_fits_match_scikit_learn(model, l2, l1, sample):
    data, total = sample(model, 80, correlation=0.5), l1 + l2
    exact = {"l1_ratio": l1 / total, "tol": 1e-11, "max_iter": 20_000, "random_state": 0}
    if model != "linear":
        # scikit-learn 1.10 replaces C with its inverse, and Python 3.11 gets 1.9.
        newer = "alpha" in LogisticRegression().get_params()
        strength = {"alpha": 80 * total} if newer else {"C": 1 / (80 * total)}
        oracle = LogisticRegression(solver="saga", **strength, **exact)
    else:
        oracle = ElasticNet(total, **exact) if l1 else Ridge(80 * l2)
    oracle.fit(data.X, data.y)
    expected = np.column_stack([oracle.intercept_, np.atleast_2d(oracle.coef_)])
    best = regviz.fit(data, model, l2=l2, l1=l1)
    assert (best.status, best.standard_errors) == ("optimum", None)
    assert_allclose(best.weights, expected, atol=1e-6)
    assert_array_equal(best.weights == 0, expected == 0)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("l2", "l1"), PENALTIES)
def test_no_nearby_weights_beat_a_penalised_fit(model, l2, l1, intercept, sample):
    data, settings = sample(model, 61), {"l2": l2, "l1": l1, "penalize_intercept": intercept}
    best = regviz.fit(data, model, **settings)
    rng, shape = np.random.default_rng(0), (300, *best.weights.shape)
    nudges = rng.normal(size=shape) * (rng.random(shape) < 0.6) * 1e-5
    assert regviz.loss(data, model, best.weights + nudges, **settings).min() > best.loss - 1e-11


def test_degree_adds_products_in_the_order_of_scikit_learn(model, sample):
    data, products = sample(model, 201, noise=3), PolynomialFeatures(3, include_bias=False)
    wide = regviz.Dataset(products.fit_transform(data.X), data.y)
    best, expected = regviz.fit(data, model, degree=3), regviz.fit(wide, model)
    assert_allclose(best.weights, expected.weights, atol=1e-9)
    assert_allclose(best.predict(data.X), expected.predict(wide.X), atol=1e-9)
    assert best.names[:6] == ["intercept", "x₁", "x₂", "x₁²", "x₁·x₂", "x₂²"]


def test_standardize_penalises_the_standardized_features(model, sample):
    data, scaler = sample(model, 61, offset=0.5, stretch=4, noise=3), StandardScaler()
    scaled = regviz.Dataset(scaler.fit_transform(data.X), data.y)
    best, expected = regviz.fit(data, model, 0.2, standardize=True), regviz.fit(scaled, model, 0.2)
    assert_allclose(best.weights[:, 1:] * scaler.scale_, expected.weights[:, 1:], atol=1e-8)
    assert_allclose(best.predict(data.X), expected.predict(scaled.X), atol=1e-8)
    assert_allclose(regviz.loss(data, model, best.weights, 0.2, standardize=True), expected.loss)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("model", ["linear", "logistic", "softmax", "probit", "huber"])
def test_penalised_fits_are_stationary_in_any_units(model, unit, sample):
    data = sample(model)
    data = regviz.Dataset(data.X * [1, unit], data.y)
    objective = Problem.of(data, model, l2=0.01).objective
    slope = objective.gradient(regviz.fit(data, model, l2=0.01).weights)
    assert np.abs(slope / [1, 1, unit]).max() < 1e-10


def test_a_heavy_l1_penalty_leaves_the_log_odds_of_the_classes(sample):
    data = sample("logistic")
    log_odds = np.log(data.y.mean() / (1 - data.y.mean()))
    assert_allclose(regviz.fit(data, "logistic", l1=1).weights, [[log_odds, 0, 0]])


def test_a_perfect_linear_fit_has_no_likelihood():
    best = regviz.fit(regviz.Dataset([0.1, 0.2, 0.3, 0.7], [1.3, 1.6, 1.9, 3.1]), "linear")
    assert_allclose(best.weights, [[1, 3]])
    assert best.log_likelihood is None
    assert "perfect" in best.notes[0]


@pytest.mark.parametrize("reference", [None, 2])
def test_many_weights_under_l2_end_where_the_gradient_vanishes(reference):
    draws = np.random.default_rng(0)
    X = draws.normal(size=(400, 14))
    y = (X[:, :5] + draws.gumbel(size=(400, 5))).argmax(axis=1)
    weights = regviz.fit(regviz.Dataset(X, y), "softmax", l2=1e-3, reference=reference).weights
    odds = np.exp(weights[:, 0] + X @ weights[:, 1:].T)
    errors = odds / odds.sum(axis=1, keepdims=True) - np.eye(5)[y]
    gradient = np.c_[errors.mean(axis=0), errors.T @ X / 400 + 1e-3 * weights[:, 1:]]
    assert np.abs(gradient[np.arange(5) != reference]).max() < 1e-12
