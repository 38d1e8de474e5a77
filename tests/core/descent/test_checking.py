"""Gradients as students write them, each with one slip."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import regviz
from regviz.core.models import FAMILIES

TRUTHS = {"softmax": [[0, 1, 0], [1, 0, 1], [0, -1, -1]]}


def data(model, stretch=1, offset=0):
    rows = regviz.simulate(model, TRUTHS.get(model, [0.5, 2, -1]), n=60)
    return regviz.Dataset(rows.X * [1, stretch] + offset, rows.y)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def logistic(w, X, y):
    return X.T @ (sigmoid(X @ w) - y) / len(y)


def softmax(W, X, y, axis=1):
    return (special.softmax(X @ W.T, axis) - np.eye(len(W))[y]).T @ X / len(y)


def naive_softmax(W, X, y):
    odds = np.exp(X @ W.T)
    return (odds / odds.sum(axis=1, keepdims=True) - np.eye(len(W))[y]).T @ X / len(y)


def probit(w, X, y):
    s, z = 2 * y - 1, X @ w
    return X.T @ (-s * np.exp(stats.norm.logpdf(z) - stats.norm.logcdf(s * z))) / len(y)


def spoils_its_arguments(w, X, y):
    result = logistic(w, X, y)
    w[:], X[:], y[:] = 0, 0, 0
    return result


RIGHT = {
    "linear": lambda w, X, y: X.T @ (X @ w - y) / len(y),
    "logistic": logistic,
    "softmax": softmax,
    "laplace": lambda w, X, y: X.T @ np.sign(X @ w - y) / len(y),
    "huber": lambda w, X, y: X.T @ np.clip(X @ w - y, -1, 1) / len(y),
    "probit": probit,
}
SLIPS = [
    ("logistic", lambda w, X, y: -logistic(w, X, y), ["sign is reversed"]),
    ("logistic", lambda w, X, y: len(y) * logistic(w, X, y), ["sum over"]),
    ("logistic", lambda w, X, y: X.T @ (y - sigmoid(X @ w)), ["sign is reversed", "sum over"]),
    ("logistic", RIGHT["linear"], ["sigmoid is missing"]),
    ("logistic", lambda w, X, y: X.T @ (X @ w - y), ["sigmoid is missing", "sum over"]),
    ("logistic", lambda w, X, y: logistic(w, X, y)[1:], ["intercept is missing"]),
    ("logistic", lambda w, X, y: logistic(w, X, y) * [0, 1, 1], ["gradient for the intercept"]),
    ("logistic", lambda w, X, y: logistic(w * [0, 1, 1], X, y), ["missing from the scores"]),
    ("logistic", lambda w, X, y: logistic(-w, X, y), ["wrong sign"]),
    (
        "logistic",
        lambda w, X, y: logistic(w, np.c_[np.ones(len(X)), X], y),
        ["raised ValueError", "given weights", "intercept of its own"],
    ),
    ("logistic", lambda w, X, y: logistic(w, X, y)[:, None], ["transposed"]),
    ("logistic", lambda w, X, y: X * (sigmoid(X @ w) - y)[:, None], ["mean over the data"]),
    ("logistic", lambda w, X, y: -X.T @ (y / (1 + np.exp(y * (X @ w)))) / len(y), ["coded ±1"]),
    ("logistic", lambda w, X, y: logistic(w, X, 2 * y - 1), ["labels as ±1"]),
    (
        "logistic",
        lambda w, X, y: X.T @ ((e := np.exp(X @ w)) / (1 + e) - y) / len(y),
        ["overflows"],
    ),
    (
        "logistic",
        lambda w, X, y: X.T @ ([1 / (1 + math.exp(-z)) for z in X @ w] - y) / len(y),
        ["overflows"],
    ),
    ("logistic", lambda w, X, y: logistic(w, X, y[:, None]), ["Keep both arrays flat"]),
    ("logistic", lambda w, X, y: None, ["returns nothing"]),
    ("logistic", lambda w, X, y: (0.7, logistic(w, X, y)), ["only the gradient"]),
    ("logistic", lambda w, X, y: w, ["none of the common"]),
    ("linear", lambda w, X, y: 2 * RIGHT["linear"](w, X, y), ["2 times the true"]),
    ("softmax", naive_softmax, ["overflows"]),
    ("softmax", lambda W, X, y: softmax(W, X, y).T, ["transposed"]),
    ("softmax", lambda W, X, y: softmax(W.T, X, y).T, ["transposed"]),
    ("softmax", lambda W, X, y: softmax(W, X, y, axis=0), ["over the classes"]),
    ("softmax", lambda W, X, y: (X @ W.T - np.eye(3)[y]).T @ X / len(y), ["softmax is missing"]),
]


def test_a_right_gradient_passes_and_takes_the_same_steps(model):
    rows = data(model)
    family = FAMILIES[model]
    right = RIGHT.get(
        model, lambda w, X, y: family.gradient((X @ w)[None], y[None])[0] @ X / len(y)
    )
    report = regviz.check_gradient(right, rows, model)
    assert (report.ok, report.notes) == (True, [])
    for more in ({}, {"l2": 0.1, "batch_size": 7, "standardize": True}, {"l1": 0.05, "degree": 2}):
        ours = regviz.descend(rows, model, learning_rate=0.05, steps=20, **more)
        custom = regviz.descend(rows, model, learning_rate=0.05, steps=20, gradient=right, **more)
        assert_allclose(custom.weights, ours.weights, atol=1e-12)
        assert (custom.status, custom.notes) == (ours.status, ours.notes)


@pytest.mark.parametrize("units", [{}, {"stretch": 1000, "offset": 50}])
@pytest.mark.parametrize(("model", "mine", "named"), SLIPS)
def test_each_slip_is_named_and_no_other(model, mine, named, units):
    report = regviz.check_gradient(mine, data(model, **units), model)
    notes = [note for note in report.notes if not note.startswith("At weights")]
    assert not report.ok
    assert len(notes) == len(named)
    assert all(words in note for words, note in zip(named, notes, strict=True)), notes


def test_a_students_function_cannot_spoil_the_data():
    assert regviz.check_gradient(spoils_its_arguments, data("logistic"), "logistic").ok


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
def test_a_reversed_sign_climbs_the_true_loss(model):
    rows = data(model)
    run = regviz.descend(rows, model, steps=2000, gradient=lambda *given: -RIGHT[model](*given))
    assert_allclose(run.losses, regviz.loss(rows, model, run.weights))
    assert (np.diff(run.losses) > 0).all()
    assert run.status == "diverged"
    assert "not that of the loss" in run.notes[0]
    assert "rate" not in " ".join(run.notes)


def test_descent_refuses_a_gradient_of_another_shape():
    with pytest.raises(regviz.InputError, match=r"shape \(2,\).*intercept"):
        regviz.descend(data("linear"), "linear", gradient=lambda w, X, y: w[1:])
