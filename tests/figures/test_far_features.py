"""High powers of a year are centred first, but not under a penalty. No view mixes the two."""

import numpy as np
import pytest

import regviz
from regviz.experiment import LIGHT_L2, Experiment
from regviz.figures.views import scene_of
from regviz.scenario import links

YEARS = np.repeat(np.arange(1990.0, 2030), 5)
ERAS = np.digitize(YEARS, [2000, 2015])
BLURRED = np.digitize(YEARS + np.random.default_rng(0).normal(0, 9, len(YEARS)), [2000, 2015])


def opened(link, labels):
    page, query = links.split(f"{link}&source=upload&model=softmax&degree=5")
    return Experiment(links.read(query, page)[0], upload=regviz.Dataset(YEARS[:, None], labels))


@pytest.mark.parametrize("standardize", [0, 1])
def test_the_fit_that_stands_in_for_no_optimum_is_the_lightly_penalised_one(standardize):
    seen = opened(f"redundancy?standardize={standardize}", ERAS)
    light = regviz.fit(seen.data, "softmax", degree=5, standardize=True, l2=LIGHT_L2)
    shown = seen.family.mean(seen.objective.scores(seen.shown_weights))
    assert not seen.has_optimum
    assert pytest.approx(light.predict(YEARS[:, None]), abs=1e-8) == shown.T


def test_priors_dot_is_at_the_peak_of_the_likelihoods_curve():
    scene = scene_of("likelihood", opened("likelihood?tab=prior&l2=0.01", BLURRED))
    drawn = {mark.label: mark for mark in scene.panels[0].marks}
    curve, (at,) = drawn["likelihood"], drawn["highest likelihood on this curve"].x
    assert np.interp(at, curve.x, curve.y) > 0.99
