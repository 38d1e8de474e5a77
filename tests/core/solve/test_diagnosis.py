"""When there is no single optimum, the fit says so and names the cause."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import regviz
from tests.opening import open_link


def separation_by_programme(X, y):
    """Count the margins that one direction can lift to 1 while it lowers none."""
    count, rows = y.max() + 1, np.c_[np.ones(len(y)), X]
    unit = np.eye(count)
    A = np.array(
        [
            np.outer(unit[own] - unit[k], x).ravel()
            for x, own in zip(rows, y, strict=True)
            for k in range(count)
            if k != own
        ]
    )
    m, d = A.shape
    bounds = [(None, None)] * d + [(0, 1)] * m
    result = linprog(
        np.r_[np.zeros(d), -np.ones(m)], np.c_[-A, np.eye(m)], np.zeros(m), bounds=bounds
    )
    return {0: "none", m: "complete"}.get(round(-result.fun), "quasi")


@pytest.mark.parametrize(("model", "count"), [("logistic", 2), ("probit", 2), ("softmax", 3)])
def test_separation_agrees_with_a_linear_programme(model, count):
    rng, seen = np.random.default_rng(len(model)), Counter()
    for table in range(70):
        n, d = rng.integers(7, 22), rng.integers(1, 4)
        X = rng.integers(-1, 2, (n, d)) if table % 2 else rng.normal(size=(n, d))
        hidden = 2 * X @ rng.normal(size=(d, count)) + rng.gumbel(size=(n, count))
        y = np.unique(hidden.argmax(axis=1), return_inverse=True)[1]
        if not y.any():
            continue
        expected = separation_by_programme(X, y)
        seen[expected] += 1
        best = regviz.fit(regviz.Dataset(X * 10.0 ** rng.integers(-6, 7, d), y), model)
        assert (best.status == "no_optimum") == (expected != "none"), table
        assert expected == "none" or f"({expected}" in best.notes[0], table
    assert min(seen[kind] for kind in ("none", "quasi", "complete")) >= 5


def test_the_separating_column_and_class_are_named():
    X = np.c_[[1, 2, 1, 2, 1, 2, 2, 1, 1], [0, 1, 0.5, 5, 6, 7, 6, 5, 7]]
    data = regviz.Dataset(X, list("aaabbbccc"), feature_names=["sepal", "petal"])
    best = regviz.fit(data, "softmax")
    assert (best.status, best.standard_errors) == ("no_optimum", None)
    assert "Class a is separable from the other classes by petal" in best.notes[0]
    assert_allclose(best.predict(X)[:3, 0], 1, atol=1e-6)
    assert regviz.fit(data, "softmax", l2=0.01).status == "optimum"


@pytest.mark.parametrize("model", ["logistic", "probit", "softmax"])
@pytest.mark.parametrize("overlap", [1e-2, 1e-6])
def test_large_weights_are_no_false_alarm(model, overlap):
    x = np.array([-3, -2, -1, overlap, -overlap, 1, 2, 3]) / 1000
    best = regviz.fit(regviz.Dataset(x, [0, 0, 0, 0, 1, 1, 1, 1]), model)
    assert best.status == "optimum"
    assert best.weights[-1, 1] > 1000


@pytest.mark.parametrize("units", [(1e-12, 1e12), (1e-60, 1), (1e60, 1e60)])
def test_units_change_only_the_weights(model, units, sample):
    data = sample(model, 61)
    plain, best = regviz.fit(data, model), regviz.fit(regviz.Dataset(data.X * units, data.y), model)
    assert (best.status, best.notes) == ("optimum", [])
    assert_allclose(best.weights * [1, *units], plain.weights, rtol=1e-8)
    assert_allclose(best.standard_errors * [1, *units], plain.standard_errors, rtol=1e-8)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (lambda X: np.full(len(X), 0.1), "c is constant"),
        (lambda X: np.zeros(len(X)), "c is constant"),
        (lambda X: 1000 * X[:, 1], "b and c are collinear"),
        (lambda X: 1.8 * X[:, 0] + 32, "a and c are collinear"),
        (lambda X: 0.1 * X[:, 0] + 1e5, "a and c are collinear"),
        (lambda X: X[:, 0] - X[:, 1] / 3, "a, b and c are collinear"),
    ],
)
def test_a_dependent_column_is_named(model, extra, cause, standardize, sample):
    data = sample(model, 61)
    wide = regviz.Dataset(np.c_[data.X, extra(data.X)], data.y, feature_names="abc")
    best = regviz.fit(wide, model, standardize=standardize)
    assert (best.status, best.standard_errors) == ("not_unique", None)
    assert best.notes[0].startswith(cause)
    assert_allclose(best.predict(wide.X), regviz.fit(data, model).predict(data.X), atol=1e-8)


def test_l2_cures_twin_columns_and_l1_does_not(model, sample):
    data = sample(model, 61)
    twins = regviz.Dataset(data.X[:, [0, 1, 0]], data.y)
    ridge = regviz.fit(twins, model, l2=0.1)
    assert ridge.status == "optimum"
    assert_allclose(ridge.weights[:, 1], ridge.weights[:, 3], atol=1e-5)
    assert regviz.fit(twins, model, l1=0.01).status == "not_unique"


@pytest.mark.parametrize("model", ["linear", "laplace", "huber"])
def test_fewer_rows_than_weights(model):
    X, y = np.random.default_rng(0).normal(size=(3, 5)), [4, 9, 5]
    best = regviz.fit(regviz.Dataset(X, y), model)
    assert (best.status, best.standard_errors) == ("not_unique", None)
    assert "3 rows cannot determine 6" in best.notes[0]
    assert_allclose(best.predict(X), y)


@pytest.mark.parametrize("model", ["logistic", "probit", "softmax"])
@pytest.mark.parametrize("rare", ["none", "mixed", "one class"])
def test_many_rows_get_the_verdict_and_the_weights_of_the_table_that_they_repeat(model, rare):
    """A rare column that a sample of the rows misses must not mislead the solver."""
    draws, count = np.random.default_rng(0), 3 if model == "softmax" else 2
    X, y = draws.normal(size=(1600, 2)), draws.integers(count, size=1600)
    X[:, 0] += y
    if rare != "none":
        X[:, 1] = np.isin(np.arange(1600), [1, 2, 3])
        y[1:4] = np.arange(3) % count if rare == "mixed" else 1
    few = regviz.fit(regviz.Dataset(X, y), model)
    many = regviz.fit(regviz.Dataset(np.tile(X, (16, 1)), np.tile(y, 16)), model)
    assert many.status == few.status == ("no_optimum" if rare == "one class" else "optimum")
    if many.status == "optimum":
        assert_allclose(many.weights, few.weights, atol=1e-8)


@pytest.mark.parametrize(
    "link",
    [
        "model=logistic&features=2&n=1000&noise=0.1&seed=118&degree=5",
        "model=softmax&features=1&classes=6&n=300&noise=0.3&seed=151&degree=8",
        "model=logistic&features=2&n=300&noise=0.3&seed=131&degree=5",
    ],
)
def test_classes_that_nearly_separate_reach_weights_where_the_gradient_is_zero(link):
    """Most of Newton's steps for these are cut short by a row that nears a boundary."""
    experiment = open_link(f"data?{link}")
    objective, solution = experiment.objective, experiment.solution
    errors = objective.family.mean(solution.weights @ objective.X.T) - objective.targets
    assert np.abs(errors @ np.linalg.qr(objective.X)[0]).max() < 1e-8
    assert (solution.status, solution.notes) == ("optimum", [])


@pytest.mark.parametrize("model", ["logistic", "probit", "softmax"])
@pytest.mark.parametrize("rare", ["aden", "bath", "cork"])
@pytest.mark.parametrize("others", [1, 2])
def test_a_rare_level_that_separates_is_named_even_as_the_baseline(model, rare, others):
    draws, count = np.random.default_rng(0), 3 if model == "softmax" else 2
    common = [town for town in ("aden", "bath", "cork") if town != rare][:others]
    frame = pd.DataFrame({"x": draws.normal(size=90), "town": draws.choice(common, 90)})
    y = draws.integers(count, size=90)
    frame.loc[:2, "town"], y[:3] = rare, 1
    best = regviz.fit(regviz.Dataset(frame, y), model)
    assert best.status == "no_optimum"
    assert f"separable by town = {rare} (quasi" in best.notes[0]
    assert f"no training point with town = {rare} has class 0" in best.notes[0]
    assert not any(town in best.notes[0] for town in common)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("first", [-1, 2007])
def test_too_few_values_for_the_degree_are_named_as_the_cause(first, standardize):
    draws = np.random.default_rng(0)
    X = np.column_stack([first + np.arange(90) % 3, draws.normal(size=90)])
    data = regviz.Dataset(X, draws.normal(size=90), feature_names=["year", "x"])
    assert regviz.fit(data, "linear", degree=2, standardize=standardize).status == "optimum"
    best = regviz.fit(data, "linear", degree=5, standardize=standardize)
    (note,) = best.notes
    assert best.status == "not_unique"
    assert note.startswith("year has only 3 different values, so its powers above 2 add nothing.")


def test_an_indicator_has_no_powers_to_blame():
    flag, x = np.arange(30) % 2, np.arange(30.0)
    data = regviz.Dataset(np.c_[flag, 1 - flag, x], x % 7, feature_names="abx")
    notes = " ".join(regviz.fit(data, "linear", degree=2).notes)
    assert "a and b are collinear" in notes
    assert "powers" not in notes


def test_a_cause_that_holds_only_of_a_centered_feature_says_so():
    year = np.arange(2000.0, 2021)
    data = regviz.Dataset(year[:, None], np.abs(year - 2010) < 5, feature_names=["year"])
    assert "separable by (centered year)² (" in regviz.fit(data, "logistic", degree=2).notes[0]
    data = regviz.Dataset(np.c_[year, (year - 2010) ** 2], year % 7, feature_names=["year", "gap"])
    notes = regviz.fit(data, "linear", degree=2).notes
    assert notes[0].startswith("gap and (centered year)² are collinear")
