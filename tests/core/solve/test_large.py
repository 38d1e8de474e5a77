"""The short cuts for many rows or many weights lead to the same fits."""

import tracemalloc

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.solve import interior_point, kinks, newton
from regviz.core.solve.basis import Basis
from regviz.core.solve.curvature_model import CurvatureModel
from regviz.core.solve.linear_systems import Hessian
from regviz.core.solve.loss_hessian import Factors, KeptSums, worth_keeping
from regviz.core.solve.solvers import solve
from regviz.experiment import Experiment
from regviz.scenario import links

RANDOM = np.random.RandomState(0)
DATA = regviz.simulate("softmax", RANDOM.normal(size=(6, 3)), n=4000)


def scikit_learn(X, y, l2, solver="newton-cholesky"):
    strength = 1 / (l2 * len(y)) if l2 else np.inf
    return LogisticRegression(C=strength, solver=solver, tol=1e-11).fit(X, y)


@pytest.mark.parametrize("slack", [0, 0.2])
@pytest.mark.parametrize("reference", [None, 2])
def test_kept_sums_are_within_their_slack_in_every_direction(slack, reference):
    loss = Problem.of(DATA, "softmax", degree=3, standardize=True, reference=reference).objective
    kept, weights, errors = KeptSums(loss), np.zeros(loss.shape), []
    random = np.random.RandomState(1)
    for size in (0.3, 0.01, 0.03, 0.03, 30, 0.01):
        weights = weights + size * random.normal(size=weights.shape)
        exact, ours = (
            loss.hessian(weights),
            kept.hessian(Factors.at(loss, loss.scores(weights)), slack),
        )
        floor = 1e-6 * np.eye(len(exact))
        errors.append(np.abs(eigvalsh(ours.matrix + floor, exact + floor) - 1).max())
    assert slack / 20 <= max(errors) <= slack + 1e-6


@pytest.mark.parametrize("l2", [0, 1e-3])
def test_a_fit_by_kept_sums_is_that_of_scikit_learn(l2):
    objective = Problem.of(DATA, "softmax", degree=5, standardize=True).objective
    assert worth_keeping(objective)
    fit = regviz.fit(DATA, "softmax", degree=5, standardize=True, l2=l2)
    theirs = scikit_learn(objective.X[:, 1:], DATA.y, l2).predict_proba(objective.X[:, 1:])
    assert fit.status == "optimum"
    assert fit.predict(DATA.X) == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize(("features", "n"), [(64, 900), (784, 400)])
def test_as_many_features_as_an_image_has_need_no_hessian(features, n, monkeypatch):
    monkeypatch.delattr(Objective, "hessian")
    monkeypatch.delattr(KeptSums, "hessian")
    draws = np.random.default_rng(0)
    y = draws.integers(10, size=n)
    X = np.clip(0.2 * draws.random((10, features))[y] + draws.normal(0, 0.3, (n, features)), 0, 1)
    fit = regviz.fit(regviz.Dataset(X, y), "softmax", l2=1e-3)
    assert fit.status == "optimum"
    assert fit.weights[:, 1:] == pytest.approx(
        scikit_learn(X, y, 1e-3, "newton-cg").coef_, abs=1e-5
    )


def test_a_high_degree_that_does_not_converge_is_still_no_worse_than_a_line(monkeypatch):
    monkeypatch.setattr("regviz.core.solve.nearly_separable.MAX_STEPS", 3)
    monkeypatch.setattr("regviz.core.solve.newton.FEW_STEPS", 10)
    data = regviz.from_link("model=softmax&classes=6&n=1000&noise=0.2&steps=1").data
    line, curve = (regviz.fit(data, "softmax", degree=degree) for degree in (1, 6))
    assert (line.status, curve.status) == ("optimum", "not_converged")
    assert curve.loss < line.loss


def test_a_start_from_a_like_optimum_with_large_weights_loses_no_optimum():
    link = "model=softmax&classes=6&n=2000&degree=10&noise=0.05&l2=1e-8&standardize=0&seed=1"
    free = Experiment(links.read(links.split(f"?{link}")[1])[0])
    pinned = free.variant(reference="1")
    started = solve(pinned.problem, free.solution)
    assert started.status == pinned.solution.status == "optimum"
    assert started.value == pytest.approx(pinned.solution.value, rel=1e-8)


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

    def stalling(*arguments, real=interior_point.iterates):
        for at in real(*arguments):
            steps.append(at)
            yield at._replace(excess=max(at.excess, 1e-9 * len(steps)))

    monkeypatch.setattr(interior_point, "iterates", stalling)
    terms, pull = kinks.Kinks(np.eye(2), np.zeros((1, 2)), 1.0), np.array([[-3.0, 0.5]])
    found = kinks.minimize(Hessian(np.eye(2)), pull, terms, lambda _: 0.0, 1.0)
    assert found.x == pytest.approx(np.array([[2.0, 0.0]]), abs=1e-9)  # soft thresholding
    assert len(steps) < 20


@pytest.mark.parametrize(("distance", "ends"), [(1e-4, True), (1e-2, False)])
def test_steps_that_creep_end_early_only_if_their_gains_are_rounding(distance, ends, monkeypatch):
    data = regviz.simulate("poisson", [0.5, 0.5])
    objective = Basis.of(Problem.of(data, "poisson")).objective()
    best, steps = newton.minimize(objective).coordinates, []

    def creeping(*arguments, real=CurvatureModel.solve):
        steps.append(real(*arguments) / 1000)
        return steps[-1]

    monkeypatch.setattr(CurvatureModel, "solve", creeping)
    assert newton.minimize(objective, best + distance).finished == ends
    assert len(steps) == (newton.IDLE_STEPS + 1 if ends else newton.MAX_STEPS)
