"""A Hessian that is kept between steps leads to the same fit."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.core.problem import Problem
from regviz.core.solve.blocks import Blocks, worth_keeping

RANDOM = np.random.RandomState(0)
DATA = regviz.simulate("softmax", RANDOM.normal(size=(6, 3)), n=4000)


@pytest.mark.parametrize("slack", [0, 0.2])
@pytest.mark.parametrize("reference", [None, 2])
def test_it_is_within_its_slack_in_every_direction(slack, reference):
    plain = Problem.of(DATA, "softmax", degree=3, standardize=True).objective
    objective, random = replace(plain, l2=1e-4, reference=reference), np.random.RandomState(1)
    kept, weights, errors = Blocks(objective), np.zeros(objective.shape), []
    for size in (0.3, 0.01, 0.03, 0.03, 30, 0.01):
        weights = weights + size * random.normal(size=weights.shape)
        exact = objective.hessian(weights)
        floor = 1e-7 * np.eye(len(exact))
        ratios = eigvalsh(kept.hessian(weights, slack) + floor, exact + floor)
        errors.append(np.abs(ratios - 1).max())
    assert slack / 20 <= max(errors) <= slack + 1e-6


@pytest.mark.parametrize("l2", [0, 1e-3])
def test_the_fit_is_that_of_scikit_learn(l2):
    objective = Problem.of(DATA, "softmax", degree=5, standardize=True).objective
    assert worth_keeping(objective)
    fit = regviz.fit(DATA, "softmax", degree=5, standardize=True, l2=l2)
    strength = 1 / (l2 * len(DATA.y)) if l2 else np.inf
    theirs = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-12)
    theirs.fit(objective.X[:, 1:], DATA.y)
    assert fit.status == "optimum"
    assert fit.predict(DATA.X) == pytest.approx(theirs.predict_proba(objective.X[:, 1:]), abs=1e-7)
