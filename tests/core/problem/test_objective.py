"""The objective's value, gradient and Hessian."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regviz.core.models import FAMILIES
from regviz.core.problem import Problem

SETTINGS = [{}, {"l2": 0.3}, {"l2": 0.3, "penalize_intercept": True}]
CASES = [(model, settings) for model in FAMILIES for settings in SETTINGS]
CASES += [("softmax", settings | {"reference": 1}) for settings in SETTINGS]


@pytest.mark.parametrize(("model", "settings"), CASES)
def test_derivatives_match_finite_differences(model, settings, sample):
    objective, h = Problem.of(sample(model, 40), model, **settings).objective, 1e-5
    w = np.random.default_rng(1).normal(size=objective.shape)
    steps = h * np.eye(w.size)[objective.free].reshape(-1, *w.shape)
    slope = (objective.value(w + steps) - objective.value(w - steps)) / (2 * h)
    bend = [(objective.gradient(w + s) - objective.gradient(w - s)).ravel() for s in steps]
    assert_allclose(objective.gradient(w).ravel()[objective.free], slope, atol=1e-8)
    assert not objective.gradient(w).ravel()[~objective.free].any()
    assert_allclose(objective.hessian(w), np.array(bend)[:, objective.free] / (2 * h), atol=1e-8)
    assert np.linalg.eigvalsh(objective.hessian(w))[-1] <= objective.max_curvature * (1 + 1e-12)


def test_a_hessian_summed_over_tiles_is_the_textbook_one(sample):
    objective = Problem.of(sample("softmax", 12_000), "softmax").objective
    w, X = np.random.default_rng(2).normal(size=(3, 3)), objective.X
    p = np.exp(X @ w.T) / np.exp(X @ w.T).sum(axis=1, keepdims=True)
    bend = p[:, :, None] * (np.eye(3) - p[:, None, :])
    expected = np.einsum("nkl,ni,nj->kilj", bend, X, X).reshape(9, 9) / len(X)
    assert_allclose(objective.hessian(w), expected, atol=1e-13)


@pytest.mark.parametrize(("intercept", "expected"), [(False, 1.3 + 2.5), (True, 3.8 + 5.0)])
def test_penalty_by_hand(intercept, expected, sample):
    problem = Problem.of(sample("linear"), "linear", l2=0.2, l1=0.5, penalize_intercept=intercept)
    assert problem.objective.penalty(np.array([[5.0, -2.0, 3.0]])) == pytest.approx(expected)
