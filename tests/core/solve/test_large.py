"""The short cuts for many rows or many weights lead to the same fits."""

import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve import interior_point, newton
from regviz.core.solve.linear_systems import Hessian
from regviz.core.solve.loss_hessian import loss_hessian

RANDOM = np.random.RandomState(0)
DATA = regviz.simulate("softmax", RANDOM.normal(size=(6, 3)), n=4000)


def scikit_learn(X, y, l2, solver="newton-cholesky"):
    strength = 1 / (l2 * len(y)) if l2 else np.inf
    return LogisticRegression(C=strength, solver=solver, tol=1e-11).fit(X, y)


@pytest.mark.parametrize("n", [200, 4000])
@pytest.mark.parametrize("size", [0.1, 30])
@pytest.mark.parametrize(
    ("model", "reference"), [("softmax", None), ("softmax", 2), ("probit", None)]
)
def test_the_hessian_by_pairs_of_classes_is_the_objectives(model, reference, size, n):
    labels = DATA.y if model == "softmax" else DATA.y > 2
    data, degree = regviz.Dataset(DATA.X[:n], labels[:n]), 5 if model == "softmax" else 10
    loss = Problem.of(data, model, degree=degree, standardize=True, reference=reference).objective
    weights = size * np.random.RandomState(1).normal(size=loss.shape)
    ours, exact = loss_hessian(loss, weights, loss.scores(weights)), loss.hessian(weights)
    np.testing.assert_allclose(ours.matrix, exact, atol=1e-12 * exact.max())
    if n == 200:  # only a small problem has a root
        np.testing.assert_allclose(ours.root.T @ ours.root, exact, atol=1e-12 * exact.max())


@pytest.mark.parametrize("l2", [0, 1e-3])
def test_a_fit_of_many_powers_is_that_of_scikit_learn(l2):
    objective = Problem.of(DATA, "softmax", degree=5, standardize=True).objective
    fit = regviz.fit(DATA, "softmax", degree=5, standardize=True, l2=l2)
    theirs = scikit_learn(objective.X[:, 1:], DATA.y, l2).predict_proba(objective.X[:, 1:])
    assert fit.status == "optimum"
    assert fit.predict(DATA.X) == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize(("features", "n"), [(64, 900), (784, 400)])
def test_as_many_features_as_an_image_has_need_no_hessian(features, n, monkeypatch):
    monkeypatch.delattr(newton, "loss_hessian")
    draws = np.random.default_rng(0)
    y = draws.integers(10, size=n)
    X = np.clip(0.2 * draws.random((10, features))[y] + draws.normal(0, 0.3, (n, features)), 0, 1)
    fit = regviz.fit(regviz.Dataset(X, y), "softmax", l2=1e-3)
    assert fit.status == "optimum"
    assert fit.weights[:, 1:] == pytest.approx(
        scikit_learn(X, y, 1e-3, "newton-cg").coef_, abs=1e-5
    )


def test_sixty_thousand_ordered_grades_have_an_optimum():
    draws = np.random.default_rng(0)
    marks = draws.normal(65, 12, (60_000, 2))
    grades = np.digitize(marks.mean(axis=1) + draws.normal(0, 0.5, 60_000), np.arange(45, 90, 5))
    fit = regviz.fit(regviz.Dataset(marks, grades), "softmax")
    errors = fit.predict(marks) - np.eye(10)[grades]
    assert fit.status == "optimum"
    assert np.abs(errors.T @ np.c_[np.ones(60_000), marks - 65]).max() < 1e-5


def images(n, features, signal=0.2):
    draws = np.random.default_rng(0)
    y = draws.integers(10, size=n)
    return signal * draws.random((10, features))[y] + draws.normal(0, 0.3, (n, features)), y


@pytest.mark.parametrize("settings", [{"reference": 3}, {"penalize_intercept": True}, {}])
@pytest.mark.parametrize("offset", [0, 5000])
def test_the_gradient_is_zero_at_a_fit_of_many_weights(settings, offset):
    X, y = images(600, 210)
    data = regviz.Dataset(X + offset * (np.arange(210) == 5), y)
    fit = regviz.fit(data, "softmax", l2=0.01, **settings)
    objective = Problem.of(data, "softmax", l2=0.01, **settings).objective
    assert fit.status == "optimum"
    assert np.abs(objective.gradient(fit.weights) * objective.units[:211]).max() < 1e-6


def test_a_thousand_features_take_at_most_three_times_their_memory():
    X, y = images(10_000, 1000)
    tracemalloc.start()
    status = regviz.fit(regviz.Dataset(X, y), "softmax", l2=1e-3).status
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == "optimum"
    assert peak < 3 * X.nbytes


def test_with_no_penalty_many_weights_are_checked_without_a_hessian(monkeypatch):
    monkeypatch.delattr(Objective, "hessian")
    X, y = images(4000, 205, signal=0.03)
    fit = regviz.fit(regviz.Dataset(X, y), "softmax")
    assert (fit.status, fit.standard_errors) == ("optimum", None)
    assert fit.notes[0].startswith("Standard errors are not computed")
    theirs = scikit_learn(X, y, 0, "newton-cg")
    assert fit.predict(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)

    X[:, 0], X[:, 1] = 0, X[:, 1].clip(0) * (y != 4)  # a blank pixel, and one that no 4 touches
    fit = regviz.fit(regviz.Dataset(X, y), "softmax")
    assert fit.status == "no_optimum"
    assert "x₂" in fit.notes[0]
    assert "x₁ is constant" in fit.notes[1]

    X[:, 1] += X[:, 2]  # the same separation, along no one column
    assert regviz.fit(regviz.Dataset(X, y), "softmax").status == "not_converged"
    assert "complete" in regviz.fit(regviz.Dataset(*images(300, 205)), "softmax").notes[0]


def test_what_needs_too_large_a_hessian_is_refused():
    data = regviz.Dataset(*images(50, 205))
    with pytest.raises(regviz.InputError, match=r"2,060 weights, but the limit .*L1.* is 2,000"):
        regviz.fit(data, "softmax", l1=0.1)
    with pytest.raises(regviz.InputError, match="Hessian of all 2,060 weights"):
        regviz.descend(data, "softmax", "newton")


def test_a_minimum_over_kinks_ends_once_rounding_stops_its_gains(monkeypatch):
    steps = []

    def stalling(kinks, step, length, real=interior_point.Kinks.advance):
        steps.append(length)
        if len(steps) <= 5:
            real(kinks, step, length)
        else:
            kinks.sizes *= 1.01

    monkeypatch.setattr(interior_point.Kinks, "advance", stalling)
    kinks = interior_point.Kinks(np.eye(2), np.zeros((1, 2)), 1.0)
    gradient = np.array([[-3.0, 0.5]])
    found = interior_point.minimize(Hessian(np.eye(2)), gradient, kinks, lambda _: 0.0, 1.0)
    assert found.x == pytest.approx(np.array([[2.0, 0.0]]), abs=1e-9)  # soft thresholding
    assert len(steps) < 20
