"""The page comes back by itself from a restart, a dropped connection or a long time offline."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.server import serving
from tests.browser.tab import Tab

TABLE = "hours,mark\n1,2\n2,5\n3,4\n4,8\n5,7\n"
NOTE_DIALOG = """void new MutationObserver(() => {
  window.dialogOpened ||= Boolean(document.querySelector("[role=dialog]"));
}).observe(document.body, { childList: true, subtree: true })"""


def test_three_tabs_outlive_a_restart(browser):
    size = {"width": 390, "height": 844}
    with (
        browser.new_context() as laptop,
        browser.new_context(viewport=size, has_touch=True) as phone,
    ):
        with serving() as address:
            idle, table, drawing = (
                Tab(each.new_page(), address) for each in (laptop, laptop, phone)
            )
            idle.open("?model=logistic&steps=2000")
            drawing.open("data?source=drawn&model=logistic")
            drawing.page.evaluate(NOTE_DIALOG)
            _, (x, y, label), *rest = drawing.experiment.scenario.data.points
            table.page.goto(f"{address}/data?source=upload")
            table.upload(TABLE)
            table.settle()
            idle.choose("Speed", "0.25×")  # so that it plays through the whole break
            idle.button("Play").click()

        notice = drawing.page.get_by_text("Offline.")
        expect(notice).to_be_in_viewport(ratio=1)
        drawing.page.wait_for_function("window.dialogOpened")  # Streamlit's, which the app closes
        expect(drawing.page.get_by_role("dialog")).to_have_count(0)
        for across in (0.1, 0.9):
            drawing.page.touchscreen.tap(*drawing.spot("data", across, 0.9))
            drawing.choose("A click", "adds class 1")
        drawing.choose("A click", "erases")
        drawing.page.touchscreen.tap(*drawing.spot(drawing.slider("Point 1")))
        drawing.slider("Point 2").press("Shift+ArrowUp")
        expect(drawing.stage.locator(".rv-tap")).to_have_count(3)
        idle.wait_past_step(min(idle.step, 1999))

        with serving(port=urlsplit(address).port):
            for tab in (idle, table, drawing):
                tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
                tab.errors.clear()  # the browser reports each failed attempt to connect
            expect(drawing.stage.locator(".rv-tap")).to_have_count(0)
            drawing.settle()
            assert np.array(drawing.experiment.scenario.data.points) == pytest.approx(
                np.array([(x, y + 1, label), *rest, (-4, -4, 0), (4, -4, 1)]), abs=0.1
            )
            expect(notice).to_have_count(0)

            idle.choose("Speed", "16×")
            idle.wait_for_step(2000)  # so nothing has paused it
            idle.settle()
            idle.drag("Start", 40, 20)
            assert "start" in idle.query
            assert idle.loss == pytest.approx(idle.experiment.run.losses[idle.step])

            expect(table.page.get_by_text("the server forgets it")).to_be_visible()
            expect(table.stage).to_have_count(0)
            table.upload(TABLE)
            table.settle()
            assert table.readout("training data points") == "5"


@pytest.mark.parametrize("session_kept", [True, False])
def test_a_drag_during_a_dropped_connection_arrives_afterwards(tab, session_kept):
    """After two minutes offline, Streamlit starts a new session, as it does when sent no id."""
    tab.page.add_init_script(
        f"""window.WebSocket = class extends WebSocket {{
          constructor(address, protocols) {{
            super(address, protocols.slice(0, {3 if session_kept else 2}));
            window.socket = this;
          }}
        }};"""
    )
    tab.open("?steps=2000")
    tab.button("Play").click()
    tab.page.evaluate("socket.close()")
    tab.drag("Start", 40, 20)
    tab.wait_past_step(tab.step + 5)
    tab.click("Pause")
    assert "start" in tab.query
    assert tab.loss == pytest.approx(tab.experiment.run.losses[tab.step])


SLOW_LINE = """window.WebSocket = class extends WebSocket {
  addEventListener(type, hear) {
    super.addEventListener(type, (event) => (window.late?.push(() => hear(event)) ?? hear(event)));
  }
};"""
WAKE = "[...document.querySelectorAll('div')].find((each) => each.regvizWatch).regvizWatch.wake()"


def ends_a_run(frame):
    message = ForwardMsg.FromString(frame)
    is_restart = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return message.HasField("script_finished") and not is_restart


def test_a_run_asked_for_under_an_earlier_address_undoes_nothing_but_back_does(tab):
    """On a slow line, a message leaves before the answer that would have changed its address."""
    tab.page.add_init_script(SLOW_LINE)
    with tab.page.expect_websocket() as socket:
        tab.open("data?source=drawn&model=logistic")
    tab.page.evaluate("window.late = []")
    with socket.value.expect_event("framereceived", ends_a_run):
        tab.page.mouse.click(*tab.spot("data", 0.1, 0.9))
    with socket.value.expect_event("framereceived", ends_a_run):
        tab.page.evaluate(WAKE)
    tab.page.evaluate("late.forEach((hear) => hear()); late = null")
    tab.page.wait_for_timeout(500)  # time for the second answer to undo the first, if it does
    tab.settle()
    expect(tab.panel("data")).to_contain_text("Your 11 points")
    assert len(tab.experiment.data.y) == 11
    while "points" in tab.query:
        tab.page.go_back()
    expect(tab.panel("data")).to_contain_text("Your 10 points")
