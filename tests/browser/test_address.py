import pytest
from playwright.sync_api import expect

OWN = {"own.model": "linear", "own.lr": "0.2"}


def test_a_reload_restores_the_scenario_and_the_paused_step(tab):
    tab.open()
    tab.model("Logistic")
    with tab.redrawing():
        tab.button("New sample").click()
    tab.drag("Start", 40, -30)
    tab.slide("Step", 0.1)
    query, step, loss, path = tab.query, tab.step, tab.loss, tab.path("surface", "this run")
    assert query.keys() == {"model", "features", "seed", "start", "step"}
    tab.reload()
    assert (tab.query, tab.step, tab.loss, tab.path("surface", "this run")) == (
        query,
        step,
        loss,
        path,
    )


def test_back_and_forward_walk_through_the_changes(tab):
    tab.open("?model=logistic&step=5")
    seen = [(tab.query, tab.step, tab.loss)]
    with tab.redrawing():
        tab.button("New sample").click()
    seen.append((tab.query, tab.step, tab.loss))
    tab.click("Step forward")
    seen.append((tab.query, tab.step, tab.loss))
    assert len({loss for *_, loss in seen}) == 3
    for go, place in [("back", 1), ("back", 0), ("forward", 1)]:
        with tab.redrawing():
            tab.page.evaluate(f"history.{go}()")
        assert (tab.query, tab.step, tab.loss) == seen[place]


def test_the_scenario_survives_a_change_of_page(tab):
    tab.open("?n=50&lr=0.2&start=1,-1&step=9")
    query, loss = tab.query, tab.loss
    tab.turn_to("Softmax redundancy")
    assert tab.query == {"model": "softmax", "n": "50"} | OWN
    assert tab.loss == pytest.approx(tab.experiment.solution.value, rel=1e-12)
    tab.turn_to("Gradient descent")
    assert (tab.query, tab.step, tab.loss) == (query, 9, loss)

    # Each change of page is one entry in the history.
    tab.page.evaluate("history.back()")
    expect(tab.slider("Shift ψ")).to_be_visible()
    tab.settle()
    assert tab.query == {"model": "softmax", "n": "50"} | OWN
    tab.page.evaluate("history.back()")
    tab.wait_for_step(9)
    tab.settle()
    assert (tab.query, tab.loss) == (query, loss)

    tab.turn_to("Softmax redundancy")
    with tab.redrawing():
        tab.button("New sample").click()
    assert tab.query == {"model": "softmax", "n": "50", "seed": "2"} | OWN
    tab.reload()
    tab.turn_to("Gradient descent")
    assert tab.query == {"n": "50", "seed": "2", "lr": "0.2"}
