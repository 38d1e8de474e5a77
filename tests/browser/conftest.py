"""One app server and one Chromium for each test process."""

import pytest
from playwright.sync_api import expect, sync_playwright

from regviz.stage import assets
from tests.browser.programs import chromes, needed
from tests.browser.server import serving
from tests.browser.tab import PATIENCE, Tab

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
    "--renderer-process-limit=1",  # no spare processes, which run at a low priority
    "--disable-gpu-compositing",  # an emulated GPU is slower than none
    "--process-per-site",  # tabs then share their compiled scripts
    # A tab closes too soon to gain from optimized code, and the next tab needs the same bytecode.
    "--js-flags=--max-opt=1 --no-flush-bytecode",
]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# Chromium reuses a compiled script only at the same address, and the app gives plotly.js a new
# blob address in each tab. This gives it the address of the first tab's copy.
REUSE_PLOTLY = """(address, size) => {
  if (!address.startsWith(`blob:${location.origin}/`)) return;
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => (blob.size === size ? address : create(blob));
}"""


@pytest.fixture(scope="session")
def browser():
    path = needed(*chromes(prefer_headless_shell=True))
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


def warm_profile(browser, server, device):
    """A profile whose first tab stays open, so that later tabs compile no script again.

    That halves the time to open a link. Each of those tabs is still a new page and a new visit.
    """
    context = browser.new_context(**device)
    first = Tab(context.new_page(), server)
    first.open()
    address = first.page.locator("script[src^='blob:']").get_attribute("src")
    context.add_init_script(f"({REUSE_PLOTLY})({address!r}, {len(assets.plotly())})")
    return context


@pytest.fixture(scope="session")
def profile(browser, server):
    return warm_profile(browser, server, LAPTOP)


@pytest.fixture(scope="session")
def phone_profile(browser, server):
    return warm_profile(browser, server, PHONE)


@pytest.fixture
def tab(profile, server):
    """A laptop's tab. A JavaScript error, an exception or a foreign request fails the test."""
    yield from watched_tab(profile, server)


@pytest.fixture
def phone(phone_profile, server):
    """The same, 390 px wide and with a touch screen."""
    yield from watched_tab(phone_profile, server)


def watched_tab(context, server):
    tab = Tab(context.new_page(), server)
    yield tab
    try:
        faults = tab.faults()
    finally:
        first, *others = context.pages
        for page in others:
            page.close()
        first.evaluate("localStorage.clear()")
    assert faults == []


@pytest.fixture(params=["linear", "logistic", "softmax"])
def model(request):
    """One model of each kind, since a browser is slow and the stage knows no regression."""
    return request.param
