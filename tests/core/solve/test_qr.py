"""Least squares to full accuracy, against exact arithmetic."""

import math

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz


def exact_polynomial_fit(x, y, degree):
    with mp.workdps(120):
        X = mp.matrix([[mp.mpf(value) ** p for p in range(degree + 1)] for value in x.tolist()])
        return [float(w) for w in mp.lu_solve(X.T * X, X.T * mp.matrix(y.tolist()))]


@pytest.mark.parametrize("scatter", [0, 1, 100, 1000.1])
def test_a_quintic_under_huge_residuals_keeps_eleven_digits(scatter):
    x = np.arange(21.0)
    # Sixth differences vanish on every quintic, so these residuals barely move the fit.
    sixth = [(-1) ** k * math.comb(6, k) for k in range(7)]
    residuals = np.convolve(np.random.default_rng(0).integers(-999, 999, 15), sixth)
    y = np.polyval(np.ones(6), x) + scatter * residuals
    best = regviz.fit(regviz.Dataset(x, y), "linear", degree=5)
    assert_allclose(best.weights[0], exact_polynomial_fit(x, y, 5), rtol=1e-11)


def test_an_ill_conditioned_polynomial_has_full_rank():
    x = np.arange(-36, -12) / 4  # every power up to the tenth is an exact float
    y = np.sin(x) + np.random.default_rng(0).normal(size=len(x)) / 100
    best = regviz.fit(regviz.Dataset(x, y), "linear", degree=10)
    assert best.status == "optimum"
    assert_allclose(best.weights[0], exact_polynomial_fit(x, y, 10), rtol=1e-9)


@pytest.mark.parametrize("offset", [0, 10**6])
def test_a_table_of_many_tiles(offset):
    rng = np.random.default_rng(0)
    x = rng.integers(-100, 100, 30_000) + float(offset)
    errors = rng.integers(-1000, 1000, 30_000)  # each x has this error and its opposite
    data = regviz.Dataset(np.r_[x, x], np.r_[3 + 2 * x + errors, 3 + 2 * x - errors])
    intercept, slope = regviz.fit(data, "linear").weights[0]
    assert slope == pytest.approx(2, rel=1e-13)
    assert intercept == pytest.approx(3, abs=1e-11 + 2e-13 * offset)  # the slope's error × offset
