"""The promises of `import regviz`: shapes, labels, grids and messages."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp

import regviz
from regviz import Dataset, descend, fit, loss, simulate

BINARY = simulate("logistic", [0.5, 2.0, -1.0], n=200)
THREE = simulate("softmax", [[0, 1], [0.5, 0], [0, -1]], n=90)


def test_loss_on_a_grid_matches_a_naive_broadcast():
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(30, 20, 3))
    z = grid[..., :1] + grid[..., 1:] @ BINARY.X.T
    penalty = (0.15 * grid[..., 1:] ** 2 + 0.1 * np.abs(grid[..., 1:])).sum(axis=-1)
    naive = (np.log1p(np.exp(z)) - BINARY.y * z).mean(axis=-1) + penalty
    assert_allclose(loss(BINARY, "logistic", grid[..., None, :], 0.3, 0.1), naive, rtol=1e-13)
    assert_allclose(loss(BINARY, "logistic", grid, 0.3, 0.1), naive, rtol=1e-13)
    assert_allclose(loss(BINARY, "linear", grid), ((z - BINARY.y) ** 2).mean(-1) / 2, rtol=1e-13)

    grid = rng.normal(size=(30, 20, 3, 2))
    z = grid[..., :1] + grid[..., 1:] @ THREE.X.T
    naive = (logsumexp(z, axis=-2) - z[..., THREE.y, np.arange(90)]).mean(axis=-1)
    assert_allclose(loss(THREE, "softmax", grid), naive, rtol=1e-13)


def test_one_set_of_weights_gives_one_number():
    value = loss(BINARY, "logistic", [0, 0, 0])
    assert isinstance(value, float)
    assert value == pytest.approx(np.log(2))


def test_memory_does_not_grow_with_grid_times_rows():
    data, grid = simulate("logistic", [0, 1], n=4000), np.ones((50, 50, 1, 2))
    tracemalloc.start()
    try:
        loss(data, "logistic", grid)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2e6  # all the scores at once would take 80 MB


@pytest.mark.parametrize(
    "classes", [["no", "yes"], [-1, 1], [2, 10], ["2", "10"], [False, True], [0.5, 1.5]]
)
def test_classes_are_sorted_and_logistic_models_the_second(classes):
    best = fit(Dataset(BINARY.X, [classes[label] for label in BINARY.y]), "logistic")
    assert best.classes == classes
    assert_array_equal(best.weights, fit(BINARY, "logistic").weights)


def test_prediction_shapes():
    assert fit(BINARY, "logistic").predict(BINARY.X).shape == (200,)
    assert fit(BINARY, "logistic").predict([1, 2]).shape == (1,)
    assert fit(THREE, "softmax").predict([1, 2]).shape == (2, 3)


def test_a_dataset_is_a_frozen_copy():
    X = np.ones((2, 1))
    data = Dataset(X, [1, 2])
    X[0] = 5
    assert data.X[0, 0] == 1
    assert not data.X.flags.writeable


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(BINARY, "logit"), "no model called 'logit'.*logistic"),
        (lambda: fit(BINARY.X, "linear"), r"regviz.Dataset\(X, y\)"),
        (lambda: fit(BINARY, "linear", l2=-1), "l2 must be .* from 0"),
        (lambda: fit(BINARY, "linear", l1=np.nan), "l1 must be a finite"),
        (lambda: fit(BINARY, "linear", l2=10**400), "l2 must be a finite"),
        (lambda: fit(BINARY, "linear", l2=1e-300), "too small.*Use 0"),
        (lambda: fit(BINARY, "linear", degree=0), "degree must be a whole number from 1"),
        (lambda: fit(simulate("linear", [1] * 6), "linear", degree=10), "lower degree"),
        (lambda: fit(BINARY, "logistic", reference=0), "Only softmax"),
        (lambda: fit(THREE, "softmax", reference=7), "classes 0, 1 and 2"),
        (lambda: fit(THREE, "softmax", reference=np.arange(2)), "classes 0, 1 and 2"),
        (lambda: fit(THREE, "logistic"), "Use softmax.*If y counts successes"),
        (lambda: fit(Dataset([1, 2], ["a", "b"]), "linear"), "text such as 'a'"),
        (lambda: fit(BINARY, "linear").predict([[1, 2, 3]]), "needs 2 columns"),
        (lambda: fit(BINARY, "linear", degree=4).predict([[1e99, 1]]), "too large"),
        (lambda: descend(BINARY, "linear", "sgd"), "no optimizer called 'sgd'.*gd"),
        (lambda: descend(BINARY, "linear", learning_rate=0), "above 0"),
        (lambda: descend(BINARY, "linear", learning_rate="fast"), "learning_rate must be"),
        (
            lambda: descend(Dataset(np.eye(100, 50), np.arange(100) % 10), "softmax", steps=10**6),
            "510 weights would exceed the limit of 20,000,000 numbers. Take at most 39,215 steps",
        ),
        (lambda: descend(BINARY, "linear", steps=10**6, batch_size=50), "and 50 data points would"),
        (lambda: descend(BINARY, "linear", steps=2.5), "steps must be a whole"),
        (lambda: descend(BINARY, "linear", batch_size=0), "batch_size must be"),
        (lambda: descend(BINARY, "linear", batch_size=5, seed=-1), "seed must be"),
        (lambda: descend(BINARY, "linear", start=[0, 0]), r"shape \(1, 3\).*intercept"),
        (lambda: descend(BINARY, "linear", start=np.ones((2, 3))), "one set of weights"),
        (lambda: loss(THREE, "softmax", [0, 0]), "one row for each class"),
        (lambda: loss(BINARY, "linear", [0, np.inf, 0]), "infinite"),
        (lambda: Dataset([1, 2], [1]), "2 rows but y has 1"),
        (lambda: Dataset([], []), "no rows"),
        (lambda: Dataset([[1, 2], [3]], [1, 2]), "equal length"),
        (lambda: Dataset([1, np.nan], [1, 2]), "X has missing"),
        (lambda: Dataset([1, 2], [1, None]), "y has .*missing"),
        (lambda: Dataset([1, 2], ["a", np.nan]), "y has missing"),
        (lambda: Dataset([1, 2], [[1, 2], [3, 4]]), "one label for each row"),
        (lambda: Dataset([1e200, 2], [1, 2]), "larger units"),
        (lambda: simulate("softmax", [0, 1]), "one row for each"),
        (lambda: simulate("linear", [0, 1], n=0), "n must be"),
        (lambda: simulate("linear", [0, 1], noise=-1), "noise must be"),
        (lambda: simulate("linear", [0, 1], errors="pink"), "no noise called"),
    ],
)
def test_bad_input_says_what_to_change(call, message):
    with pytest.raises(regviz.InputError, match=message) as raised:
        call()
    assert isinstance(raised.value, ValueError)
