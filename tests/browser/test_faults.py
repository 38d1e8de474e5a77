"""Visitors side by side, and a server that is slow to answer."""

from playwright.sync_api import expect


def test_two_visitors_keep_their_own_settings(tab, phone):
    tab.open()
    phone.open()
    loss = phone.loss
    tab.drag("Start", 60, 0)
    phone.click("Step forward")
    phone.click("Reset")
    assert (phone.loss, phone.query) == (loss, {})
    assert tab.loss != loss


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
