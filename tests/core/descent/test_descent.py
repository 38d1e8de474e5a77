"""Trajectories, batches and the verdict on a run."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import regviz
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.models import FAMILIES


def design(data):
    return np.c_[np.ones(len(data.y)), data.X]


def top_curvature(data):
    return np.linalg.norm(design(data), 2) ** 2 / len(data.y)


def safe_rate(run):
    return float(re.search(r"below (\S+)\.", " ".join(run.notes))[1])


@pytest.mark.parametrize("standardize", [False, True])
def test_losses_are_the_objective_along_the_path(model, standardize, sample):
    data, settings = sample(model, offset=0.5), {"l2": 0.1, "l1": 0.02, "standardize": standardize}
    start = data.true_weights + 1
    run = regviz.descend(data, model, "gd", 0.1, 20, start, **settings)
    assert run.weights.shape == (21, *start.shape)
    assert_allclose(run.weights[0], start, atol=1e-14)
    assert_allclose(run.losses, regviz.loss(data, model, run.weights, **settings))
    assert run.status == "step_limit"
    assert not run.weights.flags.writeable


@pytest.mark.parametrize("size", [1, 4])
def test_batches_deal_out_every_row_and_each_step_uses_its_own(size, sample):
    data, per_pass = sample("linear", 10), -(-10 // size)
    run = regviz.descend(data, "linear", "gd", 0.05, 2 * per_pass, batch_size=size)
    passes = np.concatenate(run.batches[:-1]).reshape(2, 10)
    assert_array_equal(np.sort(passes), [range(10)] * 2)
    assert (passes[0] != passes[1]).any()
    w, X = np.zeros(3), design(data)
    for rows, reached in zip(run.batches, run.weights[1:], strict=False):
        w = w - 0.05 * (X[rows] @ w - data.y[rows]) @ X[rows] / len(rows)
        assert_allclose(reached[0], w)


def test_the_seed_decides_the_batches_and_a_batch_of_all_rows_is_plain_descent(sample):
    def path(**settings):
        return regviz.descend(sample("logistic"), "logistic", steps=5, **settings).weights

    assert_array_equal(path(batch_size=8), path(batch_size=8))
    assert (path(batch_size=8, seed=1) != path(batch_size=8)).any()
    assert_array_equal(path(batch_size=150), path())


@pytest.mark.parametrize(("optimizer", "limit"), [("gd", 2), ("momentum", 3.8)])
def test_linear_descent_diverges_just_above_its_limit_while_still_finite(optimizer, limit, sample):
    data = sample("linear")
    rate = limit / top_curvature(data)
    run = regviz.descend(data, "linear", optimizer, 1.01 * rate, 30)
    assert (run.status, len(run.losses)) == ("diverged", 31)
    assert 0.99 * rate <= safe_rate(run) <= rate
    assert regviz.descend(data, "linear", optimizer, 0.98 * rate, 800).status == "converged"
    assert regviz.descend(data, "linear", optimizer, safe_rate(run), 300).status != "diverged"


@pytest.mark.parametrize("rate", [30, 1e6, 1e300])
@pytest.mark.parametrize("l1", [0, 0.01])
def test_an_overshooting_penalty_diverges_with_finite_numbers(model, rate, l1, sample):
    data = sample(model)
    run = regviz.descend(data, model, "gd", rate, 100, l2=0.1, l1=l1)
    assert run.status == "diverged"
    assert np.isfinite(run.losses).all()
    assert np.isfinite(run.weights).all()
    if np.isfinite(FAMILIES[model].max_curvature):  # or else no rate is sure to be safe
        calm = regviz.descend(data, model, "gd", safe_rate(run), 50, l2=0.1, l1=l1)
        assert (np.diff(calm.losses) <= 1e-14).all()


@pytest.mark.parametrize("model", ["logistic", "softmax", "huber"])
def test_a_bounded_gradient_bounces_and_does_not_diverge(model, sample):
    run = regviz.descend(sample(model), model, "gd", 100, 200)
    assert run.status == "step_limit"
    calm = regviz.descend(sample(model), model, "gd", safe_rate(run), 100)
    assert (np.diff(calm.losses) <= 1e-14).all()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("model", ["logistic", "probit", "softmax"])
@pytest.mark.parametrize("x", [[-2, -1, 1, 2], [-2, 0, 0, 2]])
def test_a_run_never_converges_without_an_optimum(x, model, optimizer):
    run = regviz.descend(regviz.Dataset(x, [0, 0, 1, 1]), model, optimizer, 1.0, 100)
    assert run.status == "step_limit"
    assert "no minimum" in run.notes[0]


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("noise", [0.001, 1])
def test_a_stable_stochastic_run_is_never_called_diverged(model, optimizer, noise, sample):
    # Starting at the optimum, the batches' jitter can only raise the loss.
    data = sample(model, 40, noise=noise)
    start = regviz.fit(data, model).weights
    for seed, steps in enumerate([2, 40]):
        run = regviz.descend(data, model, optimizer, 0.02, steps, start, batch_size=1, seed=seed)
        assert run.status != "diverged"


def test_one_row_descent_can_diverge_at_a_rate_that_suits_the_full_batch(sample):
    data = sample("linear")
    rate = 1.8 / top_curvature(data)
    run = regviz.descend(data, "linear", "gd", rate, 200, batch_size=1)
    assert run.status == "diverged"
    assert "small batch" in run.notes[0]
    assert len(run.batches) == len(run.losses)
    assert regviz.descend(data, "linear", "gd", rate, 200).status == "converged"


def test_a_stochastic_run_with_a_bounded_gradient_is_not_called_diverged(sample):
    data = sample("logistic")
    for seed in range(10):
        run = regviz.descend(data, "logistic", "gd", 1000, 40, batch_size=1, seed=seed)
        assert run.status == "step_limit"


@pytest.mark.parametrize("batch_size", [None, 20])
def test_probit_diverges_while_still_finite_because_its_gradient_has_no_limit(batch_size, sample):
    data = sample("probit")
    run = regviz.descend(data, "probit", "gd", 100, 20, batch_size=batch_size)
    assert run.status == "diverged"
    assert run.losses[-1] > 1e6
