"""What the Noise and Likelihood pages say is true of their state."""

import re

import numpy as np
import pytest
from scipy import special, stats

from regviz.figures import look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.views import scene_of
from tests.figures.reading import claim, mark, marks, panel, readout, readouts, shown, words
from tests.notation import evaluate
from tests.opening import open_link


def test_the_likelihoods_peak_does_not_move_with_the_prior():
    best = open_link("?model=softmax").fit.weights[0, 1:]
    for l2 in (0, 0.331):
        _, scene = shown(f"likelihood?model=softmax&l2={l2}&tab=prior")
        (peak,) = marks(panel(scene, "posterior"), "maximum likelihood")
        assert [*peak.x, *peak.y] == pytest.approx(best)


def test_weights_over_the_noise_level_are_called_that():
    _, scene = shown("noise?tab=repeats&model=logistic&noise=2")
    assert any("true weights ÷" in each.label for each in panel(scene, "cloud").marks)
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
    assert scene.panels[0].title.startswith(f"Data point {slider.value}:")
    assert [
        scene.actions["row"](seen.scenario, str(slider.value + by))["row"] for by in (-1, 1)
    ] == [19, 21]
    assert slider.high == seen.data.row_numbers[-1]


def test_a_click_picks_a_row_that_is_drawn():
    seen, scene = shown("likelihood?tab=point&n=2000")
    drawn = next(each for each in panel(scene, "data").marks if each.kind == "points")
    picked = scene.actions["row_at"](seen.scenario, f"{seen.data.X[1, 0]},{seen.data.y[1]}")["row"]
    assert seen.data.X[picked - 1, 0] in drawn.x


@claim(r"P\(y = 1\) = P\(ε ≥ −z\)\. Here ε is (Gaussian|Logistic)(?:.* = ([\d.]*\d))?")
def test_the_probes_formula_gives_its_area(seen, scene, name, scale):
    noise, factor = stats.norm if name == "Gaussian" else stats.logistic, float(scale or 1)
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


@claim(r"^The fitted slope$")
def test_the_curve_is_the_fit_beside_it(seen, scene):
    line = mark(scene.panels[0], "model")
    if seen.scenario.model.model == "linear" and line.kind == "line":
        slope = (np.diff(line.y[0]) / np.diff(line.x))[0]
        assert readout(scene, "fitted w₁") == pytest.approx(slope, abs=0.006)


@claim(r"^Likelihood$")
def test_your_model_is_on_the_star_only_if_it_is_the_best(seen, scene):
    star, custom = (mark(scene.panels[1], label) for label in ("maximum likelihood", "your model"))
    hand = ManualModel.of(seen)
    nudged = np.reshape(scene.actions["hand_at"](seen.scenario, "1,2")["hand"], -1)
    others = np.delete(np.c_[nudged, hand.weights.ravel()], hand.axes, axis=0)
    assert others[:, 0] == pytest.approx(others[:, 1])
    assert (custom.x[0], custom.y[0]) == pytest.approx(hand.weights.ravel()[list(hand.axes)])
    if star:
        nudged[list(hand.axes)] = star.x[0], star.y[0]
        nudged_loss = hand.experiment.objective.loss(nudged.reshape(hand.weights.shape))
        assert nudged_loss == pytest.approx(hand.experiment.solution.value)


@claim(r"^highest likelihood on this curve$")
def test_the_priors_dot_is_at_the_curves_peak(seen, scene):
    curves = scene.panels[0]
    curve, (at,) = mark(curves, "likelihood"), mark(curves, "highest likelihood on this curve").x
    assert np.interp(at, curve.x, curve.y) > 0.99


def test_every_class_has_handles_that_move_its_own_curve():
    seen = open_link("likelihood?model=softmax&features=1&classes=4")
    scene = scene_of("likelihood", seen)
    handles = scene.panels[0].handles
    assert len({handle.x for handle in handles}) == 8
    for place, handle in enumerate(handles):
        weights = np.reshape(scene.actions[handle.key](seen.scenario, "0.4")["hand"], (4, 2))
        assert special.softmax(weights @ [1, handle.x])[place // 2] == pytest.approx(0.4, abs=1e-3)


def test_new_labels_redraws_the_noise_at_the_softmax_probe():
    def draws(labels):
        race = panel(shown(f"noise?tab=probe&model=softmax&labels={labels}")[1], "race")
        return next(each.x for each in race.marks if each.head)

    assert np.array_equal(draws(0), draws(0))
    assert abs(np.corrcoef(draws(0), draws(1))[0, 1]) < 0.15


@pytest.mark.parametrize("noise", [1, 2.5])
def test_the_softmax_probes_table_can_be_checked_by_hand(noise):
    _, scene = shown(f"noise?tab=probe&model=softmax&classes=4&probe=0.5,-1&noise={noise}")
    table = np.array([[evaluate(cell) for cell in row] for row in panel(scene, "softmax").rows])
    weights, (scores, powers, probabilities) = table[:, 1:4], table[:, 4:].T
    assert len(table) == 4
    assert scores == pytest.approx(weights @ [1, 0.5, -1], abs=0.01)
    assert powers == pytest.approx(np.exp(scores / noise), rel=0.01, abs=0.001)
    assert probabilities == pytest.approx(powers / powers.sum(), abs=0.001)


def test_every_class_has_its_weights_on_screen():
    _, scene = shown("likelihood?model=softmax&features=1&hand=1,2,3,4,5,6")
    weights = [readouts(scene)[f"your weights for class {k}"] for k in range(3)]
    assert weights == ["(1.00, 2.00)", "(3.00, 4.00)", "(5.00, 6.00)"]


@pytest.mark.parametrize("query", ["", "n=5000", "noise=0.1", "model=logistic", "model=softmax"])
def test_the_likelihood_has_a_shape_across_its_chart(query):
    (trace,) = panel(shown(f"likelihood?{query}")[1], "likelihood").figure["data"]
    levels = trace["contours"]
    shades = np.floor((trace["z"] - levels["start"]) / levels["size"])
    areas = np.outer(np.gradient(trace["y"]), np.gradient(trace["x"]))
    assert max(areas[shades == each].sum() for each in np.unique(shades)) < 0.6 * areas.sum()


def test_the_likelihoods_surface_is_that_of_gaussian_noise():
    seen, scene = shown("likelihood?surface=3d&sd=2")
    (trace,) = panel(scene, "likelihood").figure["data"]
    scores = trace["x"][3] + trace["y"][7] * seen.data.X[:, 0]
    assert trace["z"][7, 3] == pytest.approx(stats.norm.logpdf(seen.data.y, scores, 2).sum())


def test_a_wider_assumed_noise_widens_the_bright_part_of_the_likelihood():
    charts = [panel(shown(f"likelihood?sd={sd}")[1], "likelihood") for sd in (0.5, 2)]
    narrow, wide = (chart.figure["data"][0]["z"] for chart in charts)
    assert wide.mean() > narrow.mean() + 0.1
    assert wide.argmax() == narrow.argmax()


def test_the_squared_errors_gradient_is_worked_with_its_own_numbers():
    text = words(shown("likelihood?tab=entropy&squares=1&score=-3")[1])
    found = re.search(r"With p = (\S+) and y = (\d), this is (\S+)\.", text)
    p, y, gradient = map(evaluate, found.groups())
    assert p == pytest.approx(special.expit(-3), abs=1e-3)
    assert gradient == pytest.approx((p - y) * p * (1 - p), abs=1e-3)


def test_a_number_on_a_contour_is_the_likelihood_there():
    seen, scene = shown("likelihood?sd=1")
    labels = [each for each in panel(scene, "likelihood").marks if each.kind == "label"]
    assert labels
    for each in labels:
        log = stats.norm.logpdf(seen.data.y, each.x[0] + each.y[0] * seen.data.X[:, 0]).sum()
        assert np.log(evaluate(each.text)) == pytest.approx(log, abs=0.05)


def test_an_ellipse_with_no_width_still_has_axes():
    _, scene = shown("noise?tab=repeats&model=probit&n=20&stretch=1000&weights=-0.6,-1000")
    low, high = panel(scene, "cloud").figure["layout"]["yaxis"]["range"]
    assert low < -1000 < high
