"""The error distributions against scipy.stats."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from regviz.core.models.noise import NOISES, Huber

SCIPY = {
    "gaussian": stats.norm,
    "logistic": stats.logistic,
    "gumbel": stats.gumbel_r,
    "laplace": stats.laplace,
    "student": stats.t(2),
}
ERRORS = np.linspace(-5, 5, 41)


@pytest.mark.parametrize("key", SCIPY)
def test_matches_scipy(key):
    noise, oracle = NOISES[key], SCIPY[key]
    assert_allclose(noise.log_density(ERRORS), oracle.logpdf(ERRORS), rtol=1e-12)
    assert_allclose(noise.cdf(ERRORS), oracle.cdf(ERRORS), rtol=1e-12)
    assert_allclose(noise.density(ERRORS, 2.5), oracle.pdf(ERRORS / 2.5) / 2.5, rtol=1e-12)


@pytest.mark.parametrize("delta", [0.3, 1.0, 2.5])
def test_huber_is_the_normalised_exponential_of_its_loss(delta):
    def area(end):
        kinks = [kink for kink in (-delta, delta) if kink < end]
        shape = lambda e: np.exp(-special.huber(delta, e))  # noqa: E731
        return integrate.quad(shape, -200, end, points=kinks or None)[0]

    noise, total, ends = Huber(delta), area(200), np.array([-4, -0.2, 0.7, 3])
    assert_allclose(noise.density(ERRORS), np.exp(-special.huber(delta, ERRORS)) / total)
    assert_allclose(noise.cdf(ends), [area(end) / total for end in ends])


@pytest.mark.parametrize("key", NOISES)
def test_quantile_inverts_the_cdf(key):
    shares = np.r_[1e-6, np.linspace(0.01, 0.99, 99), 1 - 1e-6]
    assert_allclose(NOISES[key].cdf(NOISES[key].quantile(shares)), shares, rtol=1e-9)
    assert np.isfinite(NOISES[key].quantile(np.array([2.0**-53, 1 - 2.0**-53]))).all()


def test_the_difference_of_two_gumbels_is_logistic():
    first, second = NOISES["gumbel"].sample(np.random.RandomState(0), (2, 5000))
    assert stats.kstest(first - second, stats.logistic.cdf).pvalue > 0.01
