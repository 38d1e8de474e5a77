import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit, softmax

import regviz


def test_making_labels_plays_in_stages(tab):
    tab.open("noise?model=logistic")
    pictures = [tab.pixels("making")]
    for _ in range(3):
        tab.click("Step forward")
        pictures.append(tab.pixels("making"))
    assert len({picture.tobytes() for picture in pictures}) == 4


def test_the_probes_area_follows_the_sigmoid_during_the_drag(tab):
    tab.open("noise?model=logistic&tab=probe")
    before, ring = (
        tab.stage.locator(".rv-readouts").first.text_content(),
        tab.spot(tab.slider("Probe")),
    )
    with tab.holding(ring) as move:
        move(*np.add(ring, (-60, 0)), steps=3)
        expect(tab.stage.locator(".rv-readouts").first).not_to_have_text(before)
    (x,) = tab.experiment.scenario.view.probe
    assert tab.number("shaded area = P(y = 1)") == pytest.approx(expit(0.5 + 2 * x), abs=6e-4)


def test_the_race_of_classes_settles_on_the_softmax(tab):
    tab.open("noise?model=softmax&tab=probe")
    tab.drag("Probe", 30, 20)
    tab.slider("Step").press("End")
    tab.settle()
    scenario = tab.experiment.scenario
    expected = softmax(scenario.true_weights @ [1, *scenario.view.probe])
    shares = [float(tab.readout(f"class {k} wins").partition("%")[0]) / 100 for k in range(3)]
    assert shares == pytest.approx(expected, abs=0.05)


def test_the_fit_recovers_the_weight_over_the_scale(tab):
    tab.open("noise?model=logistic&tab=scale&n=2000")
    tab.slide("Noise scale c", 0.7)
    scale = float(tab.query["noise"])
    assert abs(scale - 1) > 0.3
    assert tab.number("fitted w₁") == pytest.approx(2 / scale, rel=0.2)


def test_a_model_dragged_by_hand_is_scored_by_the_core(tab, model):
    tab.open(f"likelihood?model={model}")
    tab.drag("Slopes of class 0" if model == "softmax" else "Left handle", 25, -30)
    seen = tab.experiment
    weights = np.reshape(seen.scenario.view.hand, seen.objective.shape)
    assert tab.number("loss") == pytest.approx(regviz.loss(seen.data, model, weights), abs=1e-3)
    tab.click("Go to the best")
    assert tab.number("log-likelihood") == pytest.approx(seen.fit.log_likelihood, abs=0.06)


def test_the_sd_changes_the_peaks_height_and_not_its_place(tab):
    def stars():
        paths = [tab.path(panel, "optimum") for panel in ("likelihood", "loss")]
        return [[float(at) for at in path[1:].partition("m")[0].split()] for path in paths]

    tab.open("likelihood?tab=peak")
    height, before = tab.text("likelihood"), stars()
    tab.slide("Noise sd", 0.7)
    assert tab.text("likelihood") != height
    assert stars() == before
    assert before[0] == pytest.approx(before[1], abs=1)


def test_only_least_squares_chases_the_outlier_until_it_has_leverage(tab):
    def slopes():
        return np.array([tab.number(f"{name} slope") for name in ("Gaussian", "Laplace", "Huber")])

    tab.open("likelihood?tab=outlier")
    before = slopes()
    tab.drag("Outlier", 0, -20)
    squares, *robust = np.abs(slopes() - before)
    assert squares > 0.2
    assert max(robust) < 0.02
    tab.drag("Outlier", 900, 20)
    assert (slopes() < 0.5).all()


def test_play_does_not_scroll_the_chart_away(phone):
    phone.open("noise?model=softmax")
    top = phone.panel("making").bounding_box()["y"]
    for _ in range(3):
        phone.click("Step forward")
    assert phone.panel("making").bounding_box()["y"] == top
