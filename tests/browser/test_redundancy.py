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

    psi = np.array(tab.experiment.scenario.display.psi)
    assert (psi[-2:] < 0).all()
    assert numbers(tab.table("table"))[:-2] == pytest.approx(weights[:-2] - psi, abs=0.002)
    now = numbers(tab.table("probabilities"))
    assert (now[:, 1] != scores[:, 1]).all()
    assert (now[:, 2:] == scores[:, 2:]).all()
    assert tab.loss == pytest.approx(loss, rel=1e-12)
    assert tab.readout("loss") == readout
    assert np.abs(tab.pixels("data") - regions).mean() < 0.01


def open_tab(tab, title, query=""):
    tab.open(f"redundancy?{query}")
    tab.view(title)


def test_the_valleys_starts_end_apart_with_equal_predictions(tab):
    open_tab(tab, "Many minima")
    tab.drag("Start A", 30, 10)
    tab.slider("Step").press("End")
    tab.settle()
    assert tab.number("largest difference") < 0.02
    assert len({tuple(row[1:]) for row in tab.table("ends")}) > 2
    tab.slide("L2 (ridge) penalty", 0.6)
    assert tab.text("valley").startswith("Objective")
