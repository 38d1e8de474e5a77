"""Servers that restart, visitors side by side, and hosts that differ from a laptop."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.server import serving
from tests.browser.tab import Tab


def test_play_outlives_the_server_and_the_view_outlives_a_restart(browser):
    with browser.new_context() as context:
        with serving() as address:
            tab = Tab(context.new_page(), address)
            tab.open("?model=logistic&steps=2000")
            tab.drag("Start", 40, 20)
            tab.button("Play").click()
        tab.wait_past_step(tab.step + 30)
        with serving(port=urlsplit(address).port):
            tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
            tab.wait_past_step(tab.step + 30)
            tab.errors.clear()  # the browser reports each failed attempt to connect
            tab.click("Pause")
            before = tab.step, tab.loss, tab.query
            assert tab.loss == pytest.approx(tab.experiment.run.losses[tab.step])
            assert "start" in tab.query
            tab.reload()
            assert (tab.step, tab.loss, tab.query) == before


def test_a_drag_during_a_dropped_connection_arrives_afterwards(tab):
    tab.page.add_init_script(
        """const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (x) { send.call((window.socket = this), x); };"""
    )
    tab.open("?steps=2000")
    tab.button("Play").click()
    tab.page.evaluate("socket.close()")
    tab.drag("Start", 40, 20)
    tab.wait_past_step(tab.step + 5)
    tab.click("Pause")
    assert "start" in tab.query
    assert tab.loss == pytest.approx(tab.experiment.run.losses[tab.step])


def test_two_visitors_keep_their_own_settings(tab, phone):
    tab.open()
    phone.open()
    loss = phone.loss
    tab.drag("Start", 60, 0)
    phone.click("Step forward")
    phone.click("Reset")
    assert (phone.loss, phone.query) == (loss, {})
    assert tab.loss != loss


def test_under_a_base_path_with_community_clouds_settings(browser):
    flags = [
        "--server.baseUrlPath=~/+",
        "--client.showErrorDetails=false",
        "--browser.gatherUsageStats=true",
        "--server.runOnSave=true",
        "--runner.fastReruns=true",
    ]
    with serving(*flags) as address, browser.new_context() as context:
        # With usage statistics on, Streamlit's page calls home. Nothing may leave this machine.
        context.route(lambda url: not url.startswith(address), lambda route: route.fulfill(json={}))
        tab = Tab(context.new_page(), f"{address}/~/+")
        tab.faults = lambda: [error for error in tab.errors if address in error]
        tab.open("?lesson=shift")
        tab.drag("Shift ψ", 30, 0)
        tab.button("Share").click()
        link = tab.page.get_by_role("dialog").locator("code").inner_text()
        assert link.startswith(f"{address}/redundancy?")
        assert "psi=" in link


def test_changes_in_quick_succession_leave_the_sidebar_and_the_stage_agreeing(tab):
    tab.open("?n=10000&steps=2000")
    with tab.redrawing():
        tab.page.get_by_role("radio", name="Softmax").click()
        for _ in range(3):
            tab.button("New labels").dispatch_event("click")
    tab.page.wait_for_url("**labels=**")
    tab.settle()
    expect(tab.sidebar.get_by_text("Classes", exact=True)).to_be_visible()
    expect(tab.stage.locator(".rv-readouts").first).to_contain_text("accuracy")


def test_a_slow_run_says_that_it_is_working_and_then_stops_saying_so(tab):
    tab.open()
    app = tab.page.locator(".stApp")
    shown = "getComputedStyle(document.querySelector('.stApp'), '::after').visibility === 'visible'"
    assert not tab.page.evaluate(shown)
    # No run is sure to be slow on every machine, so this holds Streamlit's own mark of one.
    app.evaluate("app => (app.dataset.testScriptState = 'running')")
    tab.page.wait_for_function(shown)
    app.evaluate("app => (app.dataset.testScriptState = 'notRunning')")
    assert not tab.page.evaluate(shown)
