"""Many weights are equally good exactly where a hand calculation says so."""

import numpy as np
import pytest

import regviz


@pytest.mark.parametrize("model", ["laplace", "huber"])
def test_two_groups_are_unique_only_if_both_medians_are(model):
    draws, verdicts = np.random.default_rng(0), set()
    for _ in range(80):
        n = draws.choice([3, 4, 6, 10])
        marks = np.sort(5 * draws.integers(30, 100, (2, n)))  # far apart beside Huber's width
        best = regviz.fit(regviz.Dataset(np.repeat([0, 1], n), marks.ravel()), model)
        tied = bool((marks[:, (n - 1) // 2] != marks[:, n // 2]).any())
        assert best.status == ("not_unique" if tied else "optimum")
        verdicts.add(tied)
    assert verdicts == {False, True}


@pytest.mark.parametrize("model", ["linear", "laplace", "huber", "logistic", "poisson"])
def test_l1_can_split_a_weight_between_two_copies_in_any_way(model):
    for seed, l1 in enumerate([1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1] * 2):
        data = regviz.simulate(model, [0.5, 1.0], seed=seed)
        twice = regviz.Dataset(np.c_[data.X, data.X / 2], data.y)
        assert regviz.fit(twice, model, l1=l1, standardize=True).status == "not_unique"
        assert regviz.fit(twice, model, l1=l1).status == "optimum"  # the larger copy costs less


@pytest.mark.parametrize("model", ["logistic", "probit"])
def test_a_tie_is_found_even_if_one_copy_gets_all_of_the_weight(model):
    for seed in range(12):
        data = regviz.simulate(model, [0.5, 4.0], n=30, seed=seed)
        twice = regviz.Dataset((data.X + 1e5) * [1, 2], data.y)
        best = regviz.fit(twice, model, degree=4, l1=1e-4, standardize=True)
        assert best.status == "not_unique", seed


def test_a_flat_bottom_is_named_beside_collinear_columns():
    male = np.repeat([0, 1], 4)
    data = regviz.Dataset(np.c_[male, 1 - male], [1, 2, 5, 6, 10, 12, 17, 20])
    collinear, flat = regviz.fit(data, "laplace").notes
    assert "collinear" in collinear
    assert "flat at its minimum" in flat


def test_a_constant_column_that_l1_holds_at_zero_is_no_cause():
    x = np.arange(10.0)
    data = regviz.Dataset(np.c_[x, x, 0 * x], x + x % 3, feature_names="abc")
    (note,) = regviz.fit(data, "linear", l1=0.1).notes
    assert note.startswith("a and b are collinear")
