"""Losses as functions of the scores, against finite differences, SciPy and mpmath."""

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.core.models.logistic import Logistic
from regviz.core.models.noise import RandomDraws
from regviz.core.models.probit import Probit
from regviz.core.models.softmax import Softmax


def draw(family, n=40):
    rng = np.random.default_rng(0)
    if family.kind is Kind.MANY_CLASSES:
        return 3 * rng.normal(size=(4, n)), np.eye(4)[:, rng.integers(4, size=n)]
    labels, _ = family.sample(rng.normal(size=(1, n)), RandomDraws(0, 0))
    return 3 * rng.normal(size=(1, n)), 1.0 * labels[None]


def test_derivatives_match_finite_differences(model):
    family, h = FAMILIES[model], 1e-5
    z, y = draw(family)
    for k, step in enumerate(h * np.eye(len(z))[:, :, None]):
        slope = (family.loss(z + step, y) - family.loss(z - step, y)) / (2 * h)
        bend = (family.gradient(z + step, y) - family.gradient(z - step, y)) / (2 * h)
        assert_allclose(family.gradient(z, y)[k], slope, atol=1e-8)
        assert_allclose(family.curvature(z, y)[k], bend, atol=1e-8)


@pytest.mark.parametrize("plain", [Logistic(), Softmax(), Probit()], ids=lambda plain: plain.key)
def test_the_precise_forms_give_the_plain_formulas_numbers(plain):
    precise, (z, y) = FAMILIES[plain.key], draw(plain)
    assert type(precise) is not type(plain)
    assert_allclose(precise.mean(z), plain.mean(z), rtol=1e-13)
    for name in ("loss", "gradient", "curvature", "mean_loss"):
        ours, textbook = (getattr(each, name)(z.copy(), y) for each in (precise, plain))
        assert_allclose(ours, textbook, rtol=1e-10, atol=1e-15)


def test_curvature_is_convex_and_reaches_its_bound(model):
    family = FAMILIES[model]
    values = np.linalg.eigvalsh(family.curvature(*draw(family, 5000)).T)
    assert values.min() > -1e-15
    assert values.max() <= family.max_curvature
    assert values.max() > 0.98 * family.max_curvature or np.isinf(family.max_curvature)


@pytest.mark.parametrize("size", [1e-3, 1, 1000])
def test_tuned_mean_loss_is_the_mean_of_the_plain_loss(model, size):
    family = FAMILIES[model]
    z, y = draw(family)
    size = size if family.straight or family.bounded_slope else min(size, 10)
    stack = size * z * np.linspace(-1, 1, 6).reshape(2, 3, 1, 1)
    assert_allclose(family.mean_loss(stack.copy(), y), family.loss(stack, y).mean(-1), rtol=1e-13)


@pytest.mark.parametrize("model", ["logistic", "softmax"])
def test_mean_loss_keeps_its_digits_when_every_row_is_far_on_the_right_side(model):
    family = FAMILIES[model]
    _, y = draw(family)
    z = 30 * (2 * y - 1)
    assert_allclose(family.mean_loss(z.copy(), y), family.loss(z, y).mean(), rtol=1e-13)


EXACT = {
    "linear": lambda z, y: (z - y) ** 2 / 2,
    "logistic": lambda z, y: mp.log1p(mp.exp((1 - 2 * y) * z)),
    "laplace": lambda z, y: abs(z - y),
    "huber": lambda z, y: abs(z - y) - mp.mpf(1) / 2,
    "probit": lambda z, y: -mp.log(mp.ncdf((2 * y - 1) * z)),
}


@pytest.mark.parametrize("model", EXACT)
@pytest.mark.parametrize("score", [-1000, -101, -99, -12, 12, 99, 101, 1000])
@pytest.mark.parametrize("label", [0, 1])
def test_extreme_scores_are_exact(model, score, label):
    family, z, y = FAMILIES[model], np.full((1, 1), float(score)), np.full((1, 1), float(label))
    with mp.workdps(80):
        exact = [float(d) for d in mp.diffs(lambda t: EXACT[model](t, label), mp.mpf(score), 2)]
    assert_allclose(family.loss(z, y), exact[0], rtol=1e-13)
    assert_allclose(family.gradient(z, y), exact[1], rtol=1e-13)
    assert_allclose(family.curvature(z, y), exact[2], rtol=1e-11, atol=1e-70)


@pytest.mark.parametrize("z", [(1000, -1000, 0), (1000, 999, -1000), (-1000, -1000, -950)])
@pytest.mark.parametrize("label", range(3))
def test_extreme_softmax_scores_are_exact(z, label):
    family, scores, y = FAMILIES["softmax"], np.array([z], float).T, np.eye(3)[:, [label]]
    with mp.workdps(400):
        p = [mp.exp(score) / mp.fsum(map(mp.exp, z)) for score in z]
        loss, slope = float(-mp.log(p[label])), [float(p[k] - (k == label)) for k in range(3)]
        bend = [[float(p[k] * ((j == k) - p[j])) for j in range(3)] for k in range(3)]
    assert_allclose(family.loss(scores, y), loss, rtol=1e-14)
    assert_allclose(family.gradient(scores, y)[:, 0], slope, rtol=1e-14)
    assert_allclose(family.curvature(scores, y)[..., 0], bend, rtol=1e-14)


LOG_LIKELIHOODS = {
    "linear": lambda z, y: stats.norm.logpdf(y[0], z[0], 1.7),
    "laplace": lambda z, y: stats.laplace.logpdf(y[0], z[0], 1.7),
    "logistic": lambda z, y: stats.bernoulli.logpmf(y[0], special.expit(z[0])),
    "probit": lambda z, y: np.where(y[0], stats.norm.logcdf(z[0]), stats.norm.logsf(z[0])),
    "poisson": lambda z, y: stats.poisson.logpmf(y[0], np.exp(z[0])),
    "softmax": lambda z, y: stats.multinomial.logpmf(y.T, 1, special.softmax(z, axis=0).T),
}


@pytest.mark.parametrize("model", LOG_LIKELIHOODS)
def test_log_likelihood_matches_scipy(model):
    z, y = draw(FAMILIES[model])
    expected = LOG_LIKELIHOODS[model](z, y)
    assert_allclose(FAMILIES[model].log_likelihood(z, y, 1.7), expected, rtol=1e-9)


def test_the_loss_is_the_negative_log_likelihood_less_a_constant(model):
    family = FAMILIES[model]
    z, y = draw(family)
    assert (
        np.ptp(
            family.loss(z, y)
            + family.log_likelihood(z, y)
            - family.loss(0 * z, y)
            - family.log_likelihood(0 * z, y)
        )
        < 1e-11
    )


def test_score_for_is_the_inverse_of_the_mean(model):
    family, z = FAMILIES[model], np.linspace(-3, 3, 7)[None]
    scores = np.vstack([z, 0 * z]) if family.kind is Kind.MANY_CLASSES else z
    assert_allclose(family.score_for(family.mean(scores))[0], z[0], atol=1e-12)
