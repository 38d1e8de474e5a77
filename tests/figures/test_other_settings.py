"""What the views show with other noise, features, units, penalties and optimizers."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.exercises import EXERCISES, practice_variants
from regviz.experiment import Experiment
from regviz.figures.data import meaning
from tests.browser.tab import as_number
from tests.figures.reading import marks, panel, shown
from tests.notation import spoken
from tests.opening import open_link

VIEWS = ["?", "data?", "data?tab=complexity&", "noise?tab=scale&"]


@pytest.mark.parametrize("view", VIEWS)
def test_the_true_curve_follows_the_noise_of_the_data(view):
    _, scene = shown(f"{view}model=probit&errors=logistic&noise=2&outliers=0.1&weights=1,3&n=40")
    (curve,) = marks(panel(scene, "data"), "true model")
    z = 1 + 3 * np.asarray(curve.x)
    expected = 0.9 * stats.logistic(scale=2).cdf(z) + 0.1 * stats.logistic(scale=20).cdf(z)
    assert curve.y == pytest.approx(expected)


@pytest.mark.parametrize(
    ("noise", "distribution"), [("gumbel", stats.gumbel_r), ("gaussian", stats.norm)]
)
def test_both_classes_are_equally_likely_on_the_true_decision_boundary(noise, distribution):
    _, scene = shown(f"?model=logistic&features=2&errors={noise}&noise=2&weights=1,3,-2")
    (line,) = marks(panel(scene, "data"), "true decision boundary")
    z = 1 + 3 * np.ravel(line.x) - 2 * np.ravel(line.y)
    assert np.isfinite(z).sum() >= 2
    assert distribution(scale=2).sf(-z[np.isfinite(z)]) == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize("tab", ["making", "probe", "repeats"])
def test_the_true_curves_of_softmax_follow_the_noise_of_the_data(tab, monkeypatch):
    monkeypatch.setattr("regviz.experiment.budget.REPEATS", 3)
    seen, scene = shown(f"noise?tab={tab}&model=softmax&features=1&errors=gaussian&outliers=0.2")
    curves, truth = marks(panel(scene, "data"), "true model"), seen.data.true_weights
    random = np.random.default_rng(0)
    noise = random.normal(size=(40_000, 3)) * random.choice([1, 10], (40_000, 1), p=[0.8, 0.2])
    for place in (10, 60, 100):
        winners = (truth @ [1, curves[0].x[place]] + noise).argmax(axis=1)
        expected = np.bincount(winners) / len(winners)
        assert [each.y[place] for each in curves] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("reference", ["", "&reference=Adelie"])
def test_the_caption_says_how_to_get_an_odds_ratio_from_the_table_of_weights(reference):
    _, scene = shown(f"data?source=penguins{reference}")
    board = panel(scene, "meaning")
    table = {name: as_number(value) for name, value, *_ in panel(scene, "weights").rows}
    weight = table["Chinstrap: bill_length_mm"]
    if "minus the weight of the class that it is compared with" in spoken(board.caption):
        weight -= table["Adelie: bill_length_mm"]
    factor = re.search(r"by 1 multiplies the odds by (\S+) for Chinstrap", board.lines[0])[1]
    assert float(factor) == pytest.approx(np.exp(weight), rel=0.01)


def test_a_rare_zero_or_one_feature_changes_by_one():
    x, y = np.r_[np.zeros(38), 1, 1], np.r_[np.tile([1.0, 3.0], 19), 6, 8]
    upload = regviz.Dataset(x, y, feature_names=["smoker"])
    seen = Experiment(open_link("data").scenario.set(source="upload"), upload=upload)
    assert meaning.board(seen).lines[0] == "Increasing smoker by 1 raises the predicted y by 5.00."


@pytest.mark.parametrize("pairs", [0, 1])
def test_the_fits_to_two_classes_penalize_the_intercept_when_asked(pairs):
    link = "redundancy?tab=reference&model=softmax&classes=2&weights=0,0,0,2,1,-1&l2=0.3"
    seen, scene = shown(f"{link}&penalize_intercept=1&pairs={pairs}")
    oracle = LogisticRegression(C=1 / (0.3 * 100), fit_intercept=False, tol=1e-8)
    expected = oracle.fit(np.c_[np.ones(100), seen.data.X], seen.data.y).coef_[0]
    name, *cells = panel(scene, "two").rows[2]
    assert name == "logistic, L2 = 0.3"
    assert list(map(as_number, cells)) == pytest.approx(expected, abs=1e-4)
    assert f"= {expected[0]:.2f} " in panel(scene, "odds").lines[0]


IN_GRAMS = "source=penguins&columns=body_mass_g&standardize=0"


def test_the_log_odds_can_be_computed_from_their_equation_in_large_units():
    seen, scene = shown(f"redundancy?tab=reference&{IN_GRAMS}")
    line = panel(scene, "odds").lines[1].replace("−", "-")
    intercept, slope = map(float, re.search(r"= (\S+) \+ (\S+) body_mass_g", line).groups())
    adelie, _, gentoo = seen.fit.predict([[5000]])[0]
    assert intercept + slope * 5000 == pytest.approx(np.log(gentoo / adelie), abs=0.05)


def test_the_terms_of_a_score_add_up_in_large_units():
    _, scene = shown(f"likelihood?tab=derivation&{IN_GRAMS}")
    text = spoken(panel(scene, "derivation").lines[1], 1).replace("−", "-")
    sums = re.findall(r"= (\S+) × 1 ([-+]) (\S+) × (\S+) = (\S+)\.", text)
    assert len(sums) == 3
    for intercept, sign, slope, feature, score in sums:
        total = float(intercept) + float(sign + slope) * float(feature)
        assert total == pytest.approx(float(score), abs=0.05)


def test_the_square_of_a_tiny_gradient_does_not_join_its_exponent():
    seen, scene = shown("?optimizer=adam&lr=0.3&steps=300")
    line = spoken(panel(scene, "numbers").lines[3], 300)
    squared = re.search(r"0\.001 × \((\S+×10⁻\S+)\)² =", line)[1]
    assert as_number(squared) == pytest.approx(abs(seen.run.gradients[300, 0, 1]), rel=0.05)


def test_shrink_does_what_its_caption_says():
    board = panel(shown("?l1=0.5&lr=0.2")[1], "numbers")
    _, intercept, slope = (spoken(line, 1).replace("−", "-") for line in board.lines)
    assert "shrink" not in intercept
    reach = float(re.search(r"toward 0 by (\S+),", spoken(board.caption))[1])
    found = re.search(r"shrink\((\S+) - (\S+) × (\S+)\) = (\S+)", slope)
    weight, rate, gradient, result = map(float, found.groups())
    assert weight - rate * gradient - reach == pytest.approx(result, abs=0.002)


@pytest.mark.parametrize("key", ["linear-step", "logistic-step"])
def test_the_link_of_an_exercise_shows_the_table_for_the_weight_that_it_asks_for(key):
    question = practice_variants(EXERCISES[key])[0]
    board = panel(shown(question.link)[1], "numbers")
    assert "gradients for w₁" in spoken(board.caption)
    name, *_, result = spoken(board.lines[-1]).split()
    assert (name, as_number(result)) == ("w₁", pytest.approx(question.answer, abs=0.001))
