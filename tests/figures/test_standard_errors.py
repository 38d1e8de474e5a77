"""Each model's standard errors and intervals, on screen and in the download."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.robust.norms import HuberT

import regviz
from regviz.exports import sheets
from regviz.lessons.facts import FACTS
from tests.browser.tab import as_number
from tests.figures.reading import panel, shown


def from_statsmodels(fitted):
    return np.column_stack([fitted.params, fitted.bse, fitted.conf_int()])


def with_intervals(weights, covariance, distribution=stats.norm):
    errors = np.sqrt(np.diag(covariance))
    return np.column_stack(
        [weights, errors, *(weights + np.outer(distribution.interval(0.95), errors))]
    )


def laplace(y, X):
    """Of 81 residuals, the fit makes 3 zero. The next 19, which is 78^(2/3), give the density."""
    weights = sm.QuantReg(y, X).fit(p_tol=1e-10).params
    density = 19 / 79 / (2 * np.sort(np.abs(y - X @ weights))[3 + 18])
    return with_intervals(weights, np.linalg.inv(X.T @ X) / (2 * density) ** 2, stats.t(78))


def huber(y, X):
    """statsmodels multiplies the sandwich by a factor for small samples, which regviz omits."""
    fitted = sm.RLM(y, X, HuberT(1)).fit(start_scale=1, update_scale=False, conv="coefs", tol=1e-12)
    inside = np.abs(fitted.resid) <= 1
    factor = 1 + X.shape[1] / len(y) * inside.var() / inside.mean() ** 2
    return with_intervals(fitted.params, fitted.bcov_scaled / factor**2, stats.t(78))


def softmax(y, X):
    """The weights are shifted so that each sums to zero over the three classes."""
    fitted = sm.MNLogit(y, X).fit(disp=0)
    shift = np.kron((np.eye(3) - 1 / 3)[:, 1:], np.eye(X.shape[1]))
    return with_intervals(shift @ fitted.params.T.ravel(), shift @ fitted.cov_params() @ shift.T)


# Each gives a row for each weight: its estimate, its standard error and the ends of its interval.
ORACLES = {
    "linear": lambda y, X: from_statsmodels(sm.OLS(y, X).fit()),
    "logistic": lambda y, X: from_statsmodels(sm.Logit(y, X).fit(disp=0)),
    "probit": lambda y, X: from_statsmodels(sm.Probit(y, X).fit(disp=0)),
    "poisson": lambda y, X: from_statsmodels(sm.Poisson(y, X).fit(disp=0)),
    "softmax": softmax,
    "laplace": laplace,
    "huber": huber,
}


def test_the_table_the_download_and_a_lesson_give_the_oracles_numbers(model):
    seen, scene = shown(f"data?model={model}&features=2&n=81&noise=1.5&stretch=2&standardize=1")
    expected = ORACLES[model](seen.data.y, sm.add_constant(seen.data.X))

    board = panel(scene, "weights")
    table = pd.DataFrame(board.rows, columns=board.columns).set_index("weight")
    numbers = table[["estimate", "standard error", "95% from", "to"]].map(as_number)
    assert_allclose(numbers, expected, rtol=6e-4)  # the screen has four digits

    saved = pd.read_csv(io.BytesIO(sheets.weights_csv(seen)), index_col="weight")
    assert_allclose(saved[["estimate", "standard_error", "low_95", "high_95"]], expected, rtol=1e-5)

    owners = ["class 0: ", "class 1: ", "class 2: "] if model == "softmax" else [""]
    names = [owner + name for owner in owners for name in ("intercept", "x₁", "x₂")]
    assert list(table.index) == list(saved.index) == names
    in_lesson = [FACTS[name](seen) for name in ("slope", "slope_error")]
    assert_allclose(in_lesson, expected[-2, :2], rtol=1e-5)


def test_overdispersed_counts_have_the_intervals_of_quasi_poisson_regression():
    random = np.random.RandomState(0)
    x = random.normal(size=60)
    y = random.poisson(np.exp(1 + 0.5 * x) * random.exponential(size=60))
    oracle = sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit(scale="X2", use_t=True)
    fit = regviz.fit(regviz.Dataset(x, y), "poisson")
    assert_allclose(fit.summary(), from_statsmodels(oracle), rtol=1e-4)


@pytest.mark.parametrize("sd", [0.01, 3, 100, 50_000])
def test_hubers_standard_error_follows_large_sample_theory_in_any_units(sd):
    """With wide noise, the only residuals within δ = 1 are those that the line passes through."""
    random, noise = np.random.RandomState(0), stats.norm(0, sd)
    x = random.normal(size=400)
    inside = noise.cdf(1) - noise.cdf(-1)
    squares = 1 - inside + inside * stats.truncnorm(-1 / sd, 1 / sd, scale=sd).var()
    expected = np.sqrt(squares / inside**2 / (len(x) * x.var()))
    samples = (regviz.Dataset(x, 2 * x + noise.rvs(len(x), random)) for _ in range(8))
    errors = [regviz.fit(data, "huber").standard_errors[0, 1] for data in samples]
    assert np.mean(errors) == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("noise", [stats.norm(0, 700), stats.laplace(0, 0.01), stats.cauchy()])
def test_laplaces_standard_error_follows_large_sample_theory_for_any_noise(noise):
    random = np.random.RandomState(0)
    x = random.normal(size=400)
    expected = 1 / (2 * noise.pdf(0)) / np.sqrt(len(x) * x.var())
    samples = (regviz.Dataset(x, 2 * x + noise.rvs(len(x), random)) for _ in range(8))
    errors = [regviz.fit(data, "laplace").standard_errors[0, 1] for data in samples]
    assert np.mean(errors) == pytest.approx(expected, rel=0.15)


def test_rounded_labels_do_not_make_laplaces_standard_error_zero():
    x = np.arange(60) % 10
    y = 2 * x + np.repeat([0, 0, 0, 0, -1, 1], 10)
    assert regviz.fit(regviz.Dataset(x, y), "laplace").standard_errors.min() > 0.01
