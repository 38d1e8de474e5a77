"""The Laplace and Huber optima against SciPy's general solvers."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn.linear_model import QuantileRegressor

import regviz


def primal_deviations(X, y, l1=0.0):
    """Errors and weights, each split into a positive and a negative part."""
    n, d = X.shape
    costs = np.tile(np.r_[0, np.full(d - 1, l1), np.full(n, 1 / n)], 2)
    A = np.hstack([X, np.eye(n)])
    result = optimize.linprog(costs, A_eq=np.hstack([A, -A]), b_eq=y)
    return result.x[:d] - result.x[n + d : n + 2 * d], result.fun


@pytest.mark.parametrize("unit", [1, 1e5])
@pytest.mark.parametrize("l1", [0, 0.05, 0.4])
def test_laplace_matches_the_primal_programme(l1, unit, sample):
    data = sample("laplace", 81, outliers=0.1)
    weights, value = primal_deviations(sm.add_constant(data.X), data.y, l1)
    best = regviz.fit(regviz.Dataset(data.X, data.y * unit), "laplace", l1=l1)
    assert best.status == "optimum"
    assert_allclose(best.weights[0] / unit, weights, rtol=1e-8)
    assert_allclose(best.loss / unit, value, rtol=1e-10)


def test_laplace_likelihood_uses_the_mean_deviation(sample):
    data = sample("laplace", 81)
    best, X = regviz.fit(data, "laplace"), sm.add_constant(data.X)
    b = np.abs(data.y - X @ best.weights[0]).mean()
    assert_allclose(best.log_likelihood, stats.laplace.logpdf(data.y, X @ best.weights[0], b).sum())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("l2", "l1"), [(1e-4, 0), (0.1, 0), (3, 0), (0.1, 0.1)])
def test_laplace_with_l2_has_a_zero_subgradient(l2, l1, seed, sample):
    data = sample("laplace", 41, seed)
    w, X = regviz.fit(data, "laplace", l2=l2, l1=l1).weights[0], sm.add_constant(data.X)
    kinks, rows = np.r_[X @ w - data.y, w[1:]], np.vstack([X / 41, l1 * np.eye(3)[1:]])
    at = np.abs(kinks) < 1e-8  # here the slope of |·| may be anything from −1 to 1
    fixed = np.sign(kinks[~at]) @ rows[~at] + l2 * w * [0, 1, 1]
    assert optimize.lsq_linear(rows[at].T, -fixed, (-1, 1), method="bvls").cost < 1e-16


@pytest.mark.parametrize("offset", [0, 300_000])
def test_huber_matches_scipy(offset, sample):
    data = sample("huber", outliers=0.1)
    X = sm.add_constant(data.X)
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
    oracle = optimize.least_squares(
        lambda w: X @ w - data.y, np.zeros(3), lambda w: X, loss="huber", **tight
    )
    best = regviz.fit(regviz.Dataset(data.X, data.y + offset), "huber")
    assert_allclose(best.weights[0] - [offset, 0, 0], oracle.x, atol=1e-7)
    assert_allclose(best.loss, special.huber(1, oracle.fun).mean(), rtol=1e-9)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (1e-6, 0), (0.1, 0), (0, 0.05), (1e-6, 0.05)])
@pytest.mark.parametrize("unit", [1, 1e5])
def test_huber_meets_the_optimality_conditions(unit, l2, l1, seed, sample):
    data = sample("huber", 61, seed)
    X, y = sm.add_constant(data.X), (data.y + 3) * unit
    best = regviz.fit(regviz.Dataset(data.X, y), "huber", l2=l2, l1=l1)
    w, penalized = best.weights[0], np.array([0, 1, 1])
    slope = np.clip(X @ w - y, -1, 1) @ X / 61 + (l2 * w + l1 * np.sign(w)) * penalized
    assert best.status == "optimum"
    assert (np.abs(slope) <= l1 * (w == 0) + 1e-9).all()


@pytest.mark.parametrize("model", ["laplace", "huber"])
def test_a_flat_bottom_is_not_unique(model):
    flat = regviz.fit(regviz.Dataset([0, 0, 1, 1], [0, 10, 0, 10]), model)
    assert flat.status == "not_unique"
    assert "flat" in flat.notes[0]
    pointed = regviz.fit(regviz.Dataset([0, 0, 0, 1, 1, 1], [0, 4, 10, 0, 6, 10]), model)
    assert pointed.status == "optimum"
    assert_allclose(pointed.weights, [[4, 2]])


@pytest.mark.parametrize("model", ["laplace", "huber"])
def test_a_penalty_does_not_choose_between_two_middle_values(model):
    even, odd = regviz.Dataset(range(4), [0, 10, 10, 0]), regviz.Dataset(range(3), [0, 10, 0])
    assert regviz.fit(even, model, l2=1).status == "not_unique"
    assert regviz.fit(even, model, l2=1, penalize_intercept=True).status == "optimum"
    assert regviz.fit(odd, model, l2=1).status == "optimum"


@pytest.mark.parametrize("wild", [1e6, 1e12])
@pytest.mark.parametrize(("model", "l2"), [("laplace", 0), ("laplace", 0.1), ("huber", 0)])
def test_an_outlier_pulls_no_harder_from_further_away(model, l2, wild, sample):
    data = sample(model, 61)
    near, far = (regviz.Dataset(data.X, np.r_[first, data.y[1:]]) for first in (100, wild))
    expected, best = regviz.fit(near, model, l2), regviz.fit(far, model, l2)
    assert best.status == "optimum"
    assert_allclose(best.weights, expected.weights, atol=1e-6)


@pytest.mark.parametrize("model", ["laplace", "huber"])
def test_under_l2_only_the_intercept_is_called_not_unique(model):
    best = regviz.fit(regviz.Dataset([1, 2, 3, 4], [0, 10, 30, 40]), model, l2=100)
    assert best.status == "not_unique"
    assert "the intercept is not unique" in best.notes[0]
    assert " x " not in best.notes[0]


def test_many_rows_give_the_median_regression_of_scikit_learn():
    data = regviz.simulate("laplace", [1, 2, -1], n=2001, errors="student", outliers=0.1)
    for l1 in (0, 0.3):
        oracle = QuantileRegressor(alpha=l1 / 2).fit(data.X, data.y)
        best = regviz.fit(data, "laplace", l1=l1)
        assert best.weights[0] == pytest.approx([oracle.intercept_, *oracle.coef_], abs=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_laplace_is_the_best_line_through_any_two_rows(seed):
    random = np.random.RandomState(seed)
    x, y = np.round(random.normal(size=(2, 8 + seed)), 1 if seed % 2 else 9)  # with ties, or none
    slopes = [
        (i, (y[i] - y[j]) / (x[i] - x[j])) for i in range(len(x)) for j in range(i) if x[i] != x[j]
    ]
    least = min(np.abs(y - y[i] - slope * (x - x[i])).mean() for i, slope in slopes)
    intercept, slope = regviz.fit(regviz.Dataset(x, y), "laplace").weights.ravel()
    assert np.abs(y - intercept - slope * x).mean() == pytest.approx(least, rel=1e-9)
