import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit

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
    (x,) = tab.experiment.scenario.display.probe
    assert tab.number("P(y = 1)") == pytest.approx(expit(0.5 + 2 * x), abs=6e-4)


def test_a_model_dragged_by_hand_is_scored_by_the_core(tab, model):
    tab.open(f"likelihood?model={model}")
    tab.drag("Slopes of class 0" if model == "softmax" else "Left handle", 25, -30)
    seen = tab.experiment
    weights = np.reshape(seen.scenario.display.hand, seen.objective.shape)
    assert tab.number("loss") == pytest.approx(regviz.loss(seen.data, model, weights), abs=1e-3)
    tab.click("Go to the maximum")
    assert tab.number("log-likelihood") == pytest.approx(seen.fit.log_likelihood, abs=0.06)


def test_the_sd_changes_the_peaks_height_and_not_its_place(tab):
    def stars():
        paths = [tab.path("likelihood", "maximum likelihood"), tab.path("loss", "minimum")]
        return [[float(at) for at in path[1:].partition("m")[0].split()] for path in paths]

    tab.open("likelihood?tab=peak")
    height, before = tab.text("likelihood"), stars()
    tab.slide("Assumed noise, σ", 0.7)
    assert tab.text("likelihood") != height
    assert stars() == before


def test_play_does_not_scroll_the_chart_away(phone):
    phone.open("noise?model=softmax")
    top = phone.panel("making").bounding_box()["y"]
    for _ in range(3):
        phone.click("Step forward")
    assert phone.panel("making").bounding_box()["y"] == top
