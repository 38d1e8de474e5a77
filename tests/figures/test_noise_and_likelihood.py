"""What the Noise and Likelihood pages say is true of their state."""

import numpy as np
import pytest
from scipy import special, stats

from regviz.figures import look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.views import scene_of
from tests.figures.reading import claim, mark, marks, panel, readout, readouts, shown
from tests.opening import open_link


def test_the_likelihoods_peak_does_not_move_with_the_prior():
    best = open_link("?model=softmax").fit.weights[0, 1:]
    for l2 in (0, 0.331):
        _, scene = shown(f"likelihood?model=softmax&l2={l2}&tab=prior")
        (peak,) = marks(panel(scene, "posterior"), "likelihood's peak")
        assert [*peak.x, *peak.y] == pytest.approx(best)


def test_weights_over_the_noise_level_are_called_that():
    _, scene = shown("noise?tab=repeats&model=logistic&noise=2")
    assert marks(panel(scene, "cloud"), "true weights ÷ noise level")
    assert readouts(shown("noise?tab=scale&model=logistic&noise=0")[1])["true w₁ / c"] == "∞"


@pytest.mark.parametrize("tab", ["probe", "scale", "repeats", "making"])
def test_the_true_model_has_the_classes_that_a_sample_lacks(tab):
    seen, scene = shown(f"noise?tab={tab}&model=softmax&classes=6&n=10&features=1&seed=3")
    assert len(seen.fit.classes) == 4
    curves = marks(panel(scene, "data"), "true model")
    truth = seen.data.true_weights
    expected = special.softmax(truth[:, :1] + truth[:, 1:] * np.asarray(curves[0].x), axis=0)
    assert np.array([np.ravel(each.y) for each in curves]) == pytest.approx(expected)


def test_the_row_slider_shows_the_rows_own_number_and_skips_held_out_ones():
    seen, scene = shown("likelihood?tab=derivation&holdout=0.3&row=20")
    (slider,) = scene.controls
    assert scene.panels[0].title.startswith(f"Row {slider.value}:")
    assert [
        scene.actions["row"](seen.scenario, str(slider.value + by))["row"] for by in (-1, 1)
    ] == [19, 21]
    assert slider.high == seen.data.row_numbers[-1]


def test_a_click_picks_a_row_that_is_drawn():
    seen, scene = shown("likelihood?tab=point&n=2000")
    drawn = next(each for each in panel(scene, "data").marks if each.kind == "points")
    picked = scene.actions["row_at"](seen.scenario, f"{seen.data.X[1, 0]},{seen.data.y[1]}")["row"]
    assert seen.data.X[picked - 1, 0] in drawn.x


@claim(r"P\(y = 1\) = P\((c?ε) ≥ −z\)(?:, where the noise level is c = ([\d.]+\d|\d))?\.$")
def test_the_probes_formula_gives_its_area(seen, scene, left, c):
    noise = stats.norm if seen.scenario.errors.key == "gaussian" else stats.logistic
    factor = float(c) if "c" in left else 1
    z = scene.panels[0].handles[0].y
    assert noise.sf(-z / factor) == pytest.approx(
        readout(scene, "shaded area = P(y = 1)"), abs=1e-3
    )


@claim(r"^The design matrix X$")
def test_the_label_column_holds_the_labels(seen, scene):
    board = scene.panels[-1]
    for row in board.rows:
        (i,) = np.flatnonzero(seen.data.row_numbers == int(row[0].split()[0]))
        shown, label = row[board.columns.index("label")], seen.data.y[i]
        assert shown == str(label) if seen.problem.classes else shown == look.number(label, 2)


@claim(r"^What the fit recovers$")
def test_the_curve_is_the_fit_beside_it(seen, scene):
    line = mark(scene.panels[0], "model")
    if seen.scenario.model.model == "linear" and line.kind == "line":
        slope = (np.diff(line.y[0]) / np.diff(line.x))[0]
        assert readout(scene, "fitted w₁") == pytest.approx(slope, abs=0.006)


@claim(r"^Likelihood: a peak$")
def test_your_model_is_on_the_star_only_if_it_is_the_best(seen, scene):
    star, custom = (mark(scene.panels[1], label) for label in ("optimum", "your model"))
    hand = ManualModel.of(seen)
    nudged = np.reshape(scene.actions["hand_at"](seen.scenario, "1,2")["hand"], -1)
    others = np.delete(np.c_[nudged, hand.weights.ravel()], hand.axes, axis=0)
    assert others[:, 0] == pytest.approx(others[:, 1])
    assert (custom.x[0], custom.y[0]) == pytest.approx(hand.weights.ravel()[list(hand.axes)])
    if star:
        nudged[list(hand.axes)] = star.x[0], star.y[0]
        there = hand.experiment.objective.loss(nudged.reshape(hand.weights.shape))
        assert there == pytest.approx(hand.experiment.solution.value)


@claim(r"^likeliest along this line$")
def test_the_priors_dot_is_at_the_curves_peak(seen, scene):
    curves = scene.panels[0]
    curve, (at,) = mark(curves, "likelihood"), mark(curves, "likeliest along this line").x
    assert np.interp(at, curve.x, curve.y) > 0.99


def test_every_class_has_handles_that_move_its_own_curve():
    seen = open_link("likelihood?model=softmax&features=1&classes=4")
    scene = scene_of("likelihood", seen)
    handles = scene.panels[0].handles
    assert len({handle.x for handle in handles}) == 8
    for place, handle in enumerate(handles):
        weights = np.reshape(scene.actions[handle.key](seen.scenario, "0.4")["hand"], (4, 2))
        assert special.softmax(weights @ [1, handle.x])[place // 2] == pytest.approx(0.4, abs=1e-3)
