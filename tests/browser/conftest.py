"""One app server and one Chromium for each test process."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.programs import chromes, needed
from tests.browser.server import serving
from tests.browser.tab import PATIENCE, Tab

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
    "--renderer-process-limit=1",  # no spare processes, which run at a low priority
]


@pytest.fixture(scope="session")
def browser():
    path = needed(*chromes())
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    """The app's address. It asks for the browser so as not to start without one."""
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def profile(browser):
    """Tabs share one profile, whose cache spares each of them loading Streamlit anew."""
    return browser.new_context(viewport={"width": 1366, "height": 768})


@pytest.fixture
def tab(profile, server):
    """A laptop's tab. A JavaScript error, an exception or a foreign request fails the test."""
    yield from watched(Tab(profile.new_page(), server))


@pytest.fixture
def phone(browser, server):
    """The same, 390 px wide and with a touch screen."""
    size = {"width": 390, "height": 844}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        yield from watched(Tab(context.new_page(), server))


def watched(tab):
    yield tab
    try:
        faults = tab.faults()
    finally:
        tab.page.close()
    assert faults == []


@pytest.fixture(params=["linear", "logistic", "softmax"])
def model(request):
    """One model of each kind, since a browser is slow and the stage knows no regression."""
    return request.param
