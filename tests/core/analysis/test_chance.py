"""What the Noise page claims: areas, races, and how fits scatter."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special

from regviz.core.analysis import repeats
from regviz.core.analysis.chance import Errors
from regviz.core.models.noise import NOISES
from regviz.experiment.refits import Repetition
from tests.opening import open_link


@pytest.mark.parametrize("key", NOISES)
def test_the_chance_of_a_one_is_the_area_above_the_cut(key):
    errors, score = Errors(NOISES[key], 0.7, outliers=0.1), 0.4
    area = integrate.quad(lambda e: errors.density(np.array([e]))[0], -score, np.inf, limit=200)[0]
    assert errors.above_cut(np.array([score]))[0] == pytest.approx(area, abs=1e-6)


def test_the_shares_of_wins_settle_on_the_softmax():
    scores = np.array([0.5, -1.0, 1.5, 0.0])
    _, shares = Errors(NOISES["gumbel"], 2.0).race(scores, 40_000, seed=0)
    assert_allclose(shares[-1], special.softmax(scores / 2), atol=0.008)


@pytest.mark.parametrize("repeat", ["labels", "sample"])
def test_the_ellipse_holds_about_95_percent_of_the_fits(model, repeat, monkeypatch):
    monkeypatch.setattr("regviz.experiment.budget.REPEATS_WORK", 10**12)
    n = 400 if model == "laplace" else 1000
    seen = Repetition.of(open_link(f"model={model}&n={n}&noise=1.5&repeat={repeat}"))
    fits = seen.fits.reshape(300, -1)[:, -2:]
    _, inside = repeats.ellipse(seen.center.ravel()[-2:], seen.covariance[-2:, -2:], fits)
    # Three standard errors. Laplace's kink makes it slow to reach its large-sample spread.
    assert inside.mean() == pytest.approx(0.95, abs=0.08 if model == "laplace" else 0.038)


def test_repeats_without_an_optimum_are_the_separable_ones():
    seen = open_link("model=logistic&n=8")
    missing = np.isnan(Repetition.of(seen).fits[:60]).any(axis=(1, 2))
    order = np.argsort(seen.rows.table.X[:, 0])
    changes = [np.count_nonzero(np.diff(seen.variant(labels=i).data.y[order])) for i in range(60)]
    assert missing.tolist() == [count <= 1 for count in changes]
    assert 0 < missing.sum() < 60
