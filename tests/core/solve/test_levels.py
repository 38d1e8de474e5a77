"""Whether an optimum exists, against an exact rule for one feature."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import regviz

SCALES = [(90, 20, 0), (2005, 10, 0), (0, 1, 6), (3e5, 8e4, -2)]  # mean, spread and decimals


def least_degree_that_separates(x, y, model):
    """A root at each value whose score must stay, and one at each further change of sign."""
    means = pd.Series(y).groupby(np.asarray(x)).mean().to_numpy()
    held = means > 0 if model == "poisson" else (means > 0) & (means < 1)
    signs = (np.sign(means - 0.5) * (-1.0) ** np.cumsum(held))[~held]
    return np.inf if held.all() else held.sum() + np.count_nonzero(np.diff(signs))


def houses(seed, rare, count):
    draws, (mean, spread, decimals) = np.random.default_rng(seed), SCALES[seed % 4]
    area = draws.normal(mean, spread, 200).round(decimals)
    town = np.r_[[rare] * count, draws.choice(["Bath", "Leeds", "York"], 200 - count)]
    sold = (draws.random(200) < expit((area - mean) / spread / 2)).astype(int)
    return pd.DataFrame({"area": area, "town": town}), sold


@pytest.mark.parametrize("model", ["logistic", "probit", "softmax", "poisson"])
@pytest.mark.parametrize("rare", ["Alnwick", "Wells"])
def test_a_rare_level_that_separates_is_found_and_named(model, rare):
    verdicts = set()
    for seed in range(16):
        count, degree = [3, 12, 6, 12, 20][seed % 5], [2, 6, 8][seed % 3]
        X, y = houses(seed, rare, count)
        best = regviz.fit(regviz.Dataset(X, y), model, degree=degree, standardize=seed > 7)
        separates = least_degree_that_separates(X.area[:count], y[:count], model) < degree
        assert (best.status == "no_optimum") == separates, seed
        assert not separates or f"town = {rare}" in best.notes[0]
        assert not separates or "Bath" not in best.notes[0]
        verdicts.add(separates)
    assert verdicts == {False, True}


def test_a_level_with_no_counts_is_named_at_degree_one():
    X, y = houses(0, "Alnwick", 3)
    y[:3] = 0
    best = regviz.fit(regviz.Dataset(X, y, target_name="visits"), "poisson")
    assert best.notes[0].startswith(
        "In the training data, visits is 0 at every data point with town = Alnwick. So"
    )


def test_counts_have_no_optimum_exactly_when_a_curve_can_lower_only_zeros():
    verdicts = []
    for seed in range(60):
        draws, (mean, spread, decimals) = np.random.default_rng(seed), SCALES[seed % 4]
        x, degree = draws.normal(mean, spread, 40).round(decimals), 1 + seed % 8
        y = draws.poisson(np.exp(3 * (x - mean) / spread - 3))
        if y.any():
            best = regviz.fit(regviz.Dataset(x, y), "poisson", degree=degree)
            verdicts.append(least_degree_that_separates(x, y, "poisson") <= degree)
            assert (best.status == "no_optimum") == verdicts[-1], seed
    assert set(verdicts) == {False, True}


def test_an_empty_product_of_levels_is_not_called_a_column_to_drop():
    X = pd.DataFrame({"day": ["Fri", "Fri", "Sat"] * 5, "time": ["dinner", "lunch", "dinner"] * 5})
    (note,) = regviz.fit(regviz.Dataset(X, np.arange(15.0)), "linear", degree=2).notes
    assert note.startswith("day = Sat·time = lunch is constant")
    assert "A lower degree, or an L2 (ridge) penalty, would" in note


def test_a_column_of_zeros_and_ones_is_named_as_a_category_is():
    athlete, grades = np.r_[np.zeros(12), 1, 1, 1], [*"ABC" * 4, *"AAA"]
    (note,) = regviz.fit(regviz.Dataset(athlete, grades, feature_names=["fit"]), "softmax").notes
    assert "by fit = 1 (quasi-separation): no training point with fit = 1 has class B or C." in note


@pytest.mark.parametrize("seed", [10, 13])
def test_an_outliers_powers_do_not_make_mixed_classes_separable(seed):
    draws = np.random.default_rng(seed)
    income = np.exp(draws.normal(3.5, 1, 200)).round(1)
    owns = np.log(income) - 3.5 + 0.7 * draws.logistic(size=200) > 0
    assert least_degree_that_separates(income, owns, "logistic") > 30
    best = regviz.fit(regviz.Dataset(income, owns), "logistic", degree=10, standardize=True)
    assert best.status != "no_optimum"
