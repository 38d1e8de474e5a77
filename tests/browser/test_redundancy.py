import numpy as np
import pytest
from playwright.sync_api import expect


def numbers(table):
    return np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in table])


@pytest.mark.parametrize("link", ["redundancy", "redundancy?features=1&classes=4"])
def test_dragging_psi_moves_the_weights_and_no_prediction(tab, link):
    tab.open(link)
    loss, readout, regions = tab.loss, tab.readout("loss"), tab.pixels("data")
    weights, scores = numbers(tab.table("table")), numbers(tab.table("probabilities"))
    assert loss == pytest.approx(tab.experiment.solution.value, rel=1e-12)

    before = tab.panel("table").text_content()
    ring = tab.spot(tab.slider("Shift ψ"))
    with tab.holding(ring) as move:
        move(*np.add(ring, (70, -50)), steps=3)
        expect(tab.panel("table")).not_to_have_text(before)

    psi = np.array(tab.experiment.scenario.view.psi)
    assert (psi[-2:] < 0).all()
    assert numbers(tab.table("table"))[:-2] == pytest.approx(weights[:-2] - psi, abs=0.002)
    now = numbers(tab.table("probabilities"))
    assert (now[:, 0] != scores[:, 0]).all()
    assert (now[:, 1:] == scores[:, 1:]).all()
    assert tab.loss == pytest.approx(loss, rel=1e-12)
    assert tab.readout("loss") == readout
    assert np.abs(tab.pixels("data") - regions).mean() < 0.01


def test_the_buttons_and_the_slider_choose_psi(tab):
    tab.open("redundancy")
    loss = tab.loss
    tab.click("Pin class 1")
    assert numbers(tab.table("table"))[1].tolist() == [0, 0, 0]
    tab.click("Sum to zero")
    assert numbers(tab.table("table"))[-2].tolist() == [0, 0, 0]
    tab.slide("ψ₀ (intercept)", 0.8)
    tab.drag("Shift ψ", -40, 0)
    *_, total, psi = numbers(tab.table("table"))
    assert psi[0] > 2
    assert psi[1] > 0
    assert total == pytest.approx(-3 * psi, abs=0.003)
    assert tab.loss == pytest.approx(loss, rel=1e-12)


def open_tab(tab, title, query=""):
    tab.open(f"redundancy?{query}")
    tab.view(title)


def test_the_valleys_starts_end_apart_with_equal_predictions(tab):
    open_tab(tab, "Valley")
    tab.drag("Start A", 30, 10)
    tab.slider("Step").press("End")
    tab.settle()
    assert tab.number("largest gap in probability") < 0.02
    assert len({tuple(row[1:]) for row in tab.table("ends")}) > 2
    trough = tab.pixels("valley")
    tab.slide("L2 penalty", 0.6)
    assert np.abs(tab.pixels("valley") - trough).mean() > 2


def test_the_hessians_zeros_go_with_a_penalty(tab):
    open_tab(tab, "Hessian")
    assert tab.readout("zeros").startswith("3")
    tab.slide("L2 penalty", 0.6)
    assert tab.readout("zeros").startswith("1")
    tab.stage.get_by_role("group", name="Intercepts").get_by_role("button").last.click()
    tab.settle()
    assert tab.readout("zeros").startswith("0")


def test_the_references_come_apart_under_a_penalty(tab):
    open_tab(tab, "Reference")
    tab.choose("Reference", "class 2")
    expect(tab.panel("odds")).to_contain_text("against class 2")
    assert tab.number("largest gap in probability") < 1e-9
    tab.slide("L2 penalty", 0.6)
    assert tab.number("largest gap in probability") > 0.05
    assert tab.path("data", "class 0 pinned") != tab.path("data", "class 1 pinned")
