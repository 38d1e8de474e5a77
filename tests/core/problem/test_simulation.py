"""The simulator draws what the models assume."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import regviz
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES


def errors_of(data):
    truth = data.true_weights
    return data.y_star.reshape(len(data.y), -1) - truth[:, 0] - data.X @ truth[:, 1:].T


def test_errors_follow_the_models_own_noise(noisy_model, sample):
    errors = errors_of(sample(noisy_model, 4000, noise=2.0)).ravel() / 2
    assert stats.kstest(errors, FAMILIES[noisy_model].noise.cdf).pvalue > 0.01


@pytest.mark.parametrize("key", NOISES)
def test_errors_follow_the_noise_that_is_named(key, sample):
    errors = errors_of(sample("linear", 4000, errors=key)).ravel()
    assert stats.kstest(errors, NOISES[key].cdf).pvalue > 0.01


def test_labels_come_from_the_hidden_values(noisy_model, sample):
    data = sample(noisy_model)
    rule = {
        "NUMBER": lambda hidden: hidden,
        "TWO_CLASSES": lambda hidden: hidden >= 0,
        "MANY_CLASSES": lambda hidden: hidden.argmax(axis=1),
    }[FAMILIES[noisy_model].kind.name]
    assert_array_equal(data.y, rule(data.y_star))


@pytest.mark.parametrize(
    ("model", "weights", "shares"),
    [
        ("logistic", [0.8, 0], special.expit([-0.8, 0.8])),
        ("probit", [0.8, 0], stats.norm.cdf([-0.8, 0.8])),
        ("softmax", [[1, 0], [0, 0], [-0.5, 0]], special.softmax([1, 0, -0.5])),
    ],
)
def test_label_frequencies(model, weights, shares):
    counts = np.bincount(regviz.simulate(model, weights, n=20_000).y)
    assert stats.chisquare(counts, 20_000 * shares).pvalue > 0.01


def test_new_labels_keep_the_features_and_a_new_seed_does_not(model, sample):
    data, relabelled = sample(model), sample(model, labels=1)
    assert_array_equal(sample(model).y, data.y)
    assert_array_equal(relabelled.X, data.X)
    assert (relabelled.y != data.y).any()
    assert (sample(model, seed=1).X != data.X).all()


def test_more_noise_scatters_the_same_points_and_more_rows_extend_them(noisy_model, sample):
    data, noisy = sample(noisy_model), sample(noisy_model, noise=3.0)
    assert_array_equal(noisy.X, data.X)
    assert_allclose(errors_of(noisy), 3 * errors_of(data), atol=1e-13)
    assert_allclose(sample(noisy_model, 300).y_star[:150], data.y_star, atol=1e-13)


def test_feature_settings_and_outliers(sample):
    X = sample("linear", 20_000, correlation=0.7, offset=3, stretch=10).X
    assert_allclose([*X.mean(0), *X.std(0), np.corrcoef(X.T)[0, 1]], [3, 30, 1, 10, 0.7], rtol=0.02)
    ratio = errors_of(sample("linear", 5000, outliers=0.2)) / errors_of(sample("linear", 5000))
    assert set(ratio.round(6).ravel()) == {1, 10}
    assert stats.binomtest(int((ratio > 5).sum()), 5000, 0.2).pvalue > 0.01


def test_a_large_sample_recovers_the_true_weights(model, sample):
    data = sample(model, 8000)
    best, truth = regviz.fit(data, model), data.true_weights
    truth = truth - truth.mean(axis=0) if len(truth) > 1 else truth
    assert best.standard_errors.max() < 0.05
    assert (np.abs(best.weights - truth) < 3.5 * best.standard_errors).all()


def test_logistic_noise_of_scale_two_halves_the_fitted_weights(sample):
    data = sample("logistic", 20_000, noise=2.0)
    assert_allclose(regviz.fit(data, "logistic").weights, data.true_weights / 2, atol=0.06)


def test_a_class_that_does_not_occur_is_named_and_left_out():
    data = regviz.simulate("softmax", [[0, 1], [-50, 0], [0, -1]], n=50)
    assert "class 1" in data.notes[0]
    assert regviz.fit(data, "softmax").classes == [0, 2]
