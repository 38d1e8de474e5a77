"""Softmax's freedom to shift every class's weights by one vector."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regviz
from regviz.core.analysis import curvature, pairs, redundancy
from regviz.core.problem import Problem


def classes(count, d, n=120):
    truth = 0.6 * np.random.default_rng([count, d]).normal(size=(count, d + 1))
    return regviz.simulate("softmax", truth, n)


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("d", [1, 2, 4])
def test_a_shift_changes_nothing_and_the_hessian_is_flat_along_it(count, d):
    data, rng = classes(count, d), np.random.default_rng(0)
    objective, w = Problem.of(data, "softmax").objective, data.true_weights
    probabilities = objective.family.mean(objective.scores(w))
    for size in (0.1, 10, 1000):
        moved = redundancy.shift(w, size * rng.normal(size=d + 1))
        assert np.abs(moved - w).max() > size / 100
        assert_allclose(objective.family.mean(objective.scores(moved)), probabilities, rtol=1e-10)
        assert_allclose(objective.value(moved), objective.value(w), rtol=1e-11)
        assert_allclose(objective.gradient(moved).sum(axis=0), 0, atol=1e-14)
        assert_allclose(redundancy.align(objective, moved, w), w, atol=1e-11)
    cures = [{}, {"l2": 0.1}, {"l2": 0.1, "penalize_intercept": True}, {"reference": 1}]
    hessians = [Problem.of(data, "softmax", **cure).objective.hessian(w) for cure in cures]
    assert [(np.linalg.eigvalsh(H) < 1e-12).sum() for H in hessians] == [d + 1, 1, 0, 0]


@pytest.mark.parametrize("count", [3, 4])
@pytest.mark.parametrize(
    ("optimizer", "settings"),
    [
        ("gd", {}),
        ("gd", {"l1": 0.03}),
        ("gd", {"l1": 0.03, "l2": 0.05}),
        ("gd", {"l1": 0.03, "reference": 1}),
        ("momentum", {"l2": 0.1}),
        ("momentum", {"reference": 1}),
        ("adam", {}),
        ("newton", {}),
        ("newton", {"l2": 0.1, "penalize_intercept": True}),
    ],
)
def test_a_run_ends_at_the_nearest_optimum_from_any_start(count, optimizer, settings):
    data = classes(count, 2)
    objective = Problem.of(data, "softmax", **settings).objective
    start = 2 * np.random.default_rng(count).normal(size=objective.shape)
    rate = 0.1 if optimizer == "adam" else 2.0
    run = regviz.descend(data, "softmax", optimizer, rate, 600, start, **settings)
    best, end = regviz.fit(data, "softmax", **settings).weights, run.weights[-1]
    assert run.status == "converged"
    assert_allclose(end, redundancy.nearest_optimum(objective, best, end), atol=1e-6)
    if not settings and optimizer != "adam":
        assert_allclose(end.mean(axis=0), start.mean(axis=0), atol=1e-10)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_each_penalty_picks_its_point_of_the_valley(count):
    data = classes(count, 2)
    assert_allclose(regviz.fit(data, "softmax", l2=0.1).weights.sum(axis=0), 0, atol=1e-12)
    slopes = regviz.fit(data, "softmax", l1=0.01).weights[:, 1:]
    assert slopes.any()
    assert_allclose(np.median(slopes, axis=0), 0, atol=1e-12)


def test_two_class_softmax_is_logistic_at_half_the_penalty():
    data = classes(2, 2)
    both = regviz.fit(data, "softmax", l2=0.2).weights
    assert_allclose(both[1] - both[0], regviz.fit(data, "logistic", l2=0.1).weights[0])


@pytest.mark.parametrize("count", [2, 3, 6])
def test_textbook_newton_meets_a_singular_matrix_and_each_cure_converges(count):
    data = classes(count, 2)

    def run(solve=curvature.textbook, **cure):
        objective = Problem.of(data, "softmax", **cure).objective
        return curvature.full_newton(objective, np.zeros(objective.shape), 10, solve)

    textbook = run()  # rounding decides whether it raises or wanders
    assert textbook.conditions[0] > 1e14
    assert np.isfinite([textbook.losses, textbook.drifts]).all()
    penalty = {"l2": 0.01, "penalize_intercept": True}
    for cured, settings in (
        (run(reference=0), {}),
        (run(curvature.pseudo_inverse), {}),
        (run(**penalty), penalty),
    ):
        best = regviz.fit(data, "softmax", **settings)
        assert cured.losses[-1] == pytest.approx(-best.log_likelihood / len(data.y))
        assert (cured.failure, cured.drifts.max() < 1e-10, cured.conditions.max() < 1e4) == (
            "",
            True,
            True,
        )


def test_pinned_rows_are_log_odds_which_separate_binary_fits_only_approach():
    data = classes(3, 2, n=600)
    joint = regviz.fit(data, "softmax", reference=1)
    p, problem = joint.predict(data.X), Problem.of(data, "softmax")
    assert_allclose(np.log(p / p[:, 1:2]), problem.objective.X @ joint.weights.T, atol=1e-12)
    for k in (0, 2):
        alone, rows = pairs.pair_fit(problem, 1, k, "logistic", 0).weights[0], data.y != 2 - k
        oracle = sm.Logit(data.y[rows] == k, problem.objective.X[rows]).fit(disp=0).params
        assert_allclose(alone, oracle, rtol=1e-7)
        assert 1e-4 < np.abs(alone - joint.weights[k]).max() < 0.15


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_reference_matters_only_under_a_moderate_penalty_with_three_classes_or_more(count):
    data = classes(count, 2)

    def gap(l2):
        fits = [regviz.fit(data, "softmax", l2=l2, reference=k) for k in range(count)]
        assert np.abs(fits[0].weights - fits[1].weights).max() > 1e-5
        return np.ptp([fit.predict(data.X) for fit in fits], axis=0).max()

    assert gap(0) < 1e-9
    if count == 2:
        assert gap(0.1) < 1e-9
    else:
        assert gap(0.1) > 0.03
        assert gap(1000) < 0.001


@pytest.mark.parametrize("l2", [0.0, 0.1])
def test_the_condition_number_leaves_out_just_the_level_directions(l2, sample):
    objective = Problem.of(sample("softmax"), "softmax", l2=l2).objective
    weights = np.random.default_rng(0).normal(size=objective.shape)
    sizes = np.linalg.svd(objective.hessian(weights), compute_uv=False)
    assert curvature.condition(objective, weights) == pytest.approx(
        sizes[0] / sizes[sizes > 1e-10][-1]
    )
