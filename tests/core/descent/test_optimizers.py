"""Steps worked by hand, and what each optimizer can and cannot do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.problem import Problem

# The gradient is (w₀ + w₁ − 3, w₀ + 2 w₁ − 5): (−3, −5) at zero, and zero at (1, 2).
LINE = regviz.Dataset([0, 2], [1, 5])


def adams_second_move(first, second):
    mean = (0.09 * first + 0.1 * second) / 0.19
    return -0.1 * mean / np.sqrt((0.000999 * first**2 + 0.001 * second**2) / 0.001999)


BY_HAND = {
    "gd": [[0.3, 0.5], [0.52, 0.87]],
    "momentum": [[0.3, 0.5], [0.79, 1.32]],
    "adam": [[0.1, 0.1], [0.1 + adams_second_move(-3, -2.8), 0.1 + adams_second_move(-5, -4.7)]],
    "newton": [[1, 2], [1, 2]],
}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_two_steps_by_hand(optimizer):
    run = regviz.descend(LINE, "linear", optimizer, 0.1, 2)
    assert_allclose(run.weights[1:, 0], BY_HAND[optimizer], rtol=1e-7)
    assert_allclose(run.gradients[0], [[-3, -5]])
    assert_allclose(run.moves[:-1], np.diff(run.weights, axis=0))
    assert run.losses[0] == 6.5


@pytest.mark.parametrize(("l1", "slope"), [(2, 0.3), (6, 0)])
def test_a_proximal_step_by_hand(l1, slope):
    assert_allclose(regviz.descend(LINE, "linear", "gd", 0.1, 1, l1=l1).weights[1], [[0.3, slope]])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("model", ["linear", "logistic", "softmax", "huber", "probit"])
def test_every_optimizer_reaches_the_fit(model, optimizer, sample):
    """At some rate. One that divides by the gradient's size keeps jittering, by about the rate."""
    data = sample(model, 60)
    best = regviz.fit(data, model, 0.05).loss
    runs = (regviz.descend(data, model, optimizer, rate, 400, l2=0.05) for rate in (1, 0.05, 0.005))
    assert any(run.losses[-1] == pytest.approx(best, rel=1e-4) for run in runs)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
def test_these_converge(optimizer, sample):
    rate = {"adam": 0.05}.get(optimizer, 1.0)
    run = regviz.descend(sample("softmax", 60), "softmax", optimizer, rate, 400, l2=0.05)
    assert run.status == "converged"


@pytest.mark.parametrize("l2", [0, 0.1])
@pytest.mark.parametrize("size", [0, 3, 100])
@pytest.mark.parametrize("model", ["linear", "logistic", "softmax", "huber", "probit"])
def test_newton_never_climbs_even_with_a_singular_hessian(model, size, l2, sample):
    data = sample(model, 60, noise=2)
    data = regviz.Dataset(np.c_[data.X, data.X.sum(axis=1), np.zeros(60)], data.y)
    best = regviz.fit(data, model, l2)
    start = size * np.random.default_rng(size).normal(size=best.weights.shape)
    run = regviz.descend(data, model, "newton", steps=60, start=start, l2=l2)
    assert (np.diff(run.losses) <= 1e-14 * run.losses[1:]).all()
    assert run.status == "converged"
    assert_allclose(run.losses[-1], best.loss, rtol=1e-9)


@pytest.mark.parametrize(
    ("model", "optimizer", "settings", "cause"),
    [
        ("laplace", "newton", {}, "no curvature"),
        ("linear", "newton", {"batch_size": 1}, "full batch"),
        *[("linear", key, {"l1": 0.1}, "L1") for key in OPTIMIZERS if key != "gd"],
    ],
)
def test_an_optimizer_that_does_not_suit_says_so(model, optimizer, settings, cause):
    with pytest.raises(regviz.InputError, match=cause):
        regviz.descend(LINE, model, optimizer, **settings)


@pytest.mark.parametrize("key", [key for key, o in OPTIMIZERS.items() if np.isfinite(o.stability)])
def test_steps_on_a_parabola_shrink_below_the_stated_limit_and_grow_above_it(key):
    method, ends = OPTIMIZERS[key], []
    parabola = Problem.of(regviz.Dataset([-1.0, 1.0], [0.0, 0.0]), "linear").objective  # ½ ‖w‖²
    for share in (0.98, 1.02):
        w = np.ones((1, 2))
        state = method.start(w)
        for _ in range(300):
            w, state = method.step(parabola, w, w, state, share * method.stability)
        ends.append(np.abs(w).max())
    assert ends[0] < 0.01
    assert ends[1] > 100
