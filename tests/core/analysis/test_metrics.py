"""Accuracy along a path and the hardest pulls, against plain loops."""

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import regviz
from regviz.core.analysis import metrics
from regviz.core.problem import Problem


@pytest.mark.parametrize("model", ["logistic", "softmax"])
def test_accuracy_along_a_path(model, sample):
    data = sample(model)
    objective, path = Problem.of(data, model).objective, regviz.descend(data, model).weights
    scores = path @ objective.X.T
    guesses = scores.argmax(axis=1) if model == "softmax" else scores[:, 0] >= 0
    assert_allclose(metrics.accuracy(objective, path), (guesses == data.y).mean(axis=1))


@pytest.mark.parametrize("batch_size", [None, 2, 8])
def test_the_pulls_average_to_the_gradient_and_the_hardest_come_first(model, batch_size, sample):
    data = sample(model, 30)
    objective = Problem.of(data, model).objective
    run = regviz.descend(data, model, "gd", 0.1, 6, batch_size=batch_size)
    pulls = metrics.hardest_pulls(objective, run.weights, (0, 1), run.batches)
    assert_allclose(pulls.mean, run.gradients[:, 0, 1], atol=1e-14)
    for t, w in enumerate(run.weights):
        each = objective.family.gradient(w @ objective.X.T, objective.targets)[0] * data.X[:, 0]
        rows = sorted(run.batches[t] if batch_size else range(30), key=lambda i: -abs(each[i]))[:3]
        assert_array_equal(pulls.rows[t], [*rows, -1][:3])
        assert_allclose((pulls.slopes * pulls.features)[t, : len(rows)], each[rows])
