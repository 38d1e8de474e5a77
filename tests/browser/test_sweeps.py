"""A drag along one dimension plays in the browser, and shows the core's numbers."""

import numpy as np
import pytest

from tests.browser.tab import STAGE

WORKING_SIGN = "getComputedStyle(document.querySelector('.stApp'), '::after').display"
LOADED = f"{STAGE}.parentNode.regviz.sweeps.loaded?.final"


def count_messages(tab):
    tab.page.add_init_script(
        """window.sent = 0;
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) { sent += 1; send.call(this, data); };"""
    )


def screen(tab):
    """The words, and every mark's path. Those show the axes, whose ticks a drag draws itself."""
    marks = tab.stage.locator(".rv-layer path").evaluate_all(
        "marks => marks.map((mark) => mark.getAttribute('d') ?? '')"
    )
    words = tab.stage.evaluate(
        """(root) => {
          const copy = root.cloneNode(true);
          copy.querySelectorAll(".rv-axes, .rv-plot, [hidden]").forEach((node) => node.remove());
          return copy.textContent;
        }"""
    )
    return words, marks


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("?lesson=cliff&choice=2", "Learning rate"),
        ("?model=softmax&step=37", "Learning rate"),
        ("noise?tab=probe&model=logistic", "Probe"),
        ("redundancy?model=softmax", "Shift the intercepts, ψ₀"),
        ("data?tab=threshold", "Threshold"),
    ],
)
def test_a_long_drag_sends_three_messages_and_rests_on_what_it_showed(tab, link, name):
    count_messages(tab)
    tab.open(link)
    before, start, seen = tab.page.evaluate("sent"), tab.spot(tab.slider(name)), set()
    with tab.holding(start) as move:
        tab.page.wait_for_function(LOADED)
        for right in np.r_[0:45:3, 45:-40:-3].tolist():
            move(start[0] + right, start[1])
            seen.add(repr(screen(tab)))
        tab.settle()
        swept = screen(tab)
        assert tab.page.evaluate(WORKING_SIGN) == "none"
    assert len(seen) > 10
    assert tab.page.evaluate("sent") - before <= 3
    assert screen(tab) == swept
    assert tab.page.evaluate(WORKING_SIGN) != "none"
    with_ticks = tab.stage.inner_text()
    tab.reload()
    assert (screen(tab), tab.stage.inner_text()) == (swept, with_ticks)


def test_one_arrow_key_fetches_the_sweep_and_the_next_ones_need_no_server(tab):
    count_messages(tab)
    tab.open("?step=20")
    tab.slider("Learning rate").press("ArrowLeft")
    tab.page.wait_for_function(LOADED)
    tab.settle()
    before, loss = tab.page.evaluate("sent"), tab.loss
    for _ in range(4):
        tab.page.keyboard.press("ArrowLeft")
    shown = screen(tab)
    assert tab.loss > loss
    tab.settle()
    assert tab.page.evaluate("sent") - before < 4
    assert screen(tab) == shown


def test_a_sweep_is_dropped_when_anything_else_changes(tab):
    tab.open("?step=20")
    for _ in range(2):
        start = tab.spot(tab.slider("Learning rate"))
        with tab.holding(start) as move:
            tab.settle()
            move(start[0] + 10, start[1])
            tab.settle()
            loss = tab.loss
        assert loss == pytest.approx(tab.experiment.run.losses[20], rel=1e-12)
        with tab.redrawing():
            tab.button("New labels").click()


def test_a_finger_drags_a_slider_and_one_too_costly_to_sweep_still_follows(phone):
    phone.open("?model=logistic&n=5000&steps=2000&step=3")
    slider, before = phone.slider("Learning rate"), phone.loss
    with phone.holding(phone.spot(slider)) as move:
        move(*phone.spot(slider, 0.2))
        phone.page.wait_for_function(f"Number({STAGE}.dataset.loss) !== {before}")
    phone.open("?lesson=cliff")
    slider.evaluate("slider => slider.scrollIntoView({ block: 'center' })")
    phone.swipe(phone.spot(slider, 0.6), phone.spot(slider, 0.95))
    assert float(phone.query["lr"]) > 3
    assert "diverged" in phone.notes


def test_every_step_is_drawn_again_once_a_handle_is_let_go(tab):
    def boundaries():
        tab.button("Reset").click()
        seen = []
        for step in range(1, 9):
            tab.button("Step forward").click()
            tab.wait_for_step(step)
            seen.append(tab.mark("data", "decision boundary").get_attribute("d"))
        return seen

    tab.open("?model=softmax")
    tab.drag("Start", 30, 20)
    dragged = boundaries()
    assert len(set(dragged)) == 8
    tab.reload()
    assert boundaries() == dragged
