import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from regviz.core.analysis import likelihood
from regviz.core.problem import Problem
from regviz.figures import look


def test_squared_errors_slope_matches_finite_differences():
    z = np.linspace(-6, 6, 25)
    above, below = ((special.expit(z + h) - 1) ** 2 / 2 for h in (1e-5, -1e-5))
    assert_allclose(likelihood.squared_error(z, 1.0)[1], (above - below) / 2e-5, atol=1e-9)


def test_likelihood_times_prior_is_the_penalised_objective(model, sample):
    objective = Problem.of(sample(model), model, l2=0.2, l1=0.1).objective
    weights, scale = np.random.default_rng(0).normal(size=(9, *objective.shape)), 1.0
    if likelihood.has_scale(objective):
        scale = 1.7
    posterior = likelihood.log_likelihood(objective, weights, scale) + likelihood.log_prior(
        objective, weights, scale
    )
    assert (
        np.ptp(posterior + likelihood.sharpness(objective, scale) * objective.value(weights)) < 1e-8
    )


def test_the_l2_prior_is_gaussian(sample):
    objective = Problem.of(sample("logistic"), "logistic", l2=0.2).objective
    prior = stats.norm(0, (0.2 * len(objective.X)) ** -0.5)
    expected = (prior.logpdf([0.3, -0.4]) - prior.logpdf(0)).sum()
    assert likelihood.log_prior(objective, np.array([[9.0, 0.3, -0.4]])) == pytest.approx(expected)


def test_a_likelihood_too_small_for_a_float_is_still_written():
    assert look.from_log(np.log(2.5) - 5000 * np.log(10)) == "2.5×10⁻⁵⁰⁰⁰"
