"""The app in a frame, as Community Cloud has it, and behind the manual's proxy."""

import re
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from regviz.scenario import links
from tests.browser.programs import needed
from tests.browser.server import HOST, ROOT, free_port, running, serving
from tests.browser.tab import SETTLED, Tab

CLOUDS_FLAGS = [
    "--server.baseUrlPath=~/+",
    "--client.showErrorDetails=false",
    "--browser.gatherUsageStats=true",
    "--server.runOnSave=true",
    "--runner.fastReruns=true",
]


@pytest.fixture(scope="module")
def cloud(browser):
    with serving(*CLOUDS_FLAGS, f"--client.allowedOrigins=http://{HOST}:*") as address:
        yield address


@contextmanager
def framed(browser, address, link, width=1366):
    """The outer page, and the app's frame once it has drawn."""
    with browser.new_context(
        viewport={"width": width, "height": 800}, has_touch=width < 500
    ) as context:
        outer = Path(__file__).with_name("frame.html")
        context.route(lambda url: "/~/+" not in url, lambda route: route.fulfill(path=outer))
        # With usage statistics on, Streamlit's page calls home. Nothing may leave this machine.
        context.route(lambda url: not url.startswith(address), lambda route: route.fulfill(json={}))
        page = context.new_page()
        page.goto(f"{address}/{link}")
        yield page, page.frame_locator("iframe")


def settle(page, path):
    expect(page).to_have_url(re.compile(path))
    page.frames[1].wait_for_function(SETTLED)


@pytest.mark.parametrize("embed", ["", "&embed=true"])
def test_the_hosts_address_keeps_the_scenario_across_pages(browser, cloud, embed):
    with framed(browser, cloud, f"?model=logistic&n=30{embed}") as (page, app):
        settle(page, "n=30")
        app.get_by_role("link", name="Likelihood").click()
        expect(app.locator("h1")).to_contain_text("most likely")
        settle(page, r"/likelihood\?.*n=30")
        assert links.split(page.url)[1] == links.split(f"?model=logistic&n=30{embed}")[1]
        page.reload()
        expect(app.get_by_role("radio", name="Logistic")).to_be_checked()

        app.get_by_role("link", name="Learn", exact=True).click()
        app.get_by_role("link", name="move together").click()
        settle(page, r"/redundancy\?.*lesson=shift")
        assert ("embed=true" in page.url) == bool(embed)
        app.get_by_role("button", name="Share", exact=True).click()
        expect(app.get_by_role("dialog").locator("code")).to_contain_text(f"{cloud}/redundancy?")


@pytest.mark.parametrize("width", [1366, 1024, 390])
def test_nothing_covers_the_hosts_buttons(browser, cloud, width):
    with framed(browser, cloud, "", width) as (page, app):
        theirs = app.get_by_test_id("stToolbarActionButton")
        expect(theirs).to_have_count(3)
        settle(page, "/")
        ours = app.locator(
            ":is(.st-key-corner, [class*=st-key-set_model]) button:visible, .st-key-pages:visible"
        )
        for a, b in product(
            *([each.bounding_box() for each in found.all()] for found in (ours, theirs))
        ):
            sides = (("x", "width"), ("y", "height"))
            assert any(
                a[at] + a[size] <= b[at] + 1 or b[at] + b[size] <= a[at] + 1 for at, size in sides
            ), (a, b)


def test_the_manuals_caddyfile_serves_two_processes_and_outlives_one(browser, tmp_path):
    caddy = needed("caddy")
    with ExitStack() as stack:
        processes = {}
        for _ in range(2):
            own = stack.enter_context(ExitStack())
            processes[
                urlsplit(
                    own.enter_context(serving(STREAMLIT_SERVER_COOKIE_SECRET="one for all"))
                ).netloc
            ] = own
        port, manual = free_port(), (ROOT / "docs/deployment.md").read_text("utf-8")
        site = re.search(r"(?s)regviz\.example\.edu (\{.*?\n\})\n```", manual)[1]
        site = site.replace("127.0.0.1:8501 127.0.0.1:8502", " ".join(processes))
        site = site.replace("lb_policy", "header_down X-Process {upstream_hostport}\nlb_policy")
        (file := tmp_path / "Caddyfile").write_text(
            f"{{\nadmin off\ndefault_bind {HOST}\n}}\nhttp://{HOST}:{port} {site}\n"
        )
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        address = stack.enter_context(running([caddy, "run", "--config", file], port, **homes))

        tab = Tab(stack.enter_context(browser.new_context()).new_page(), address)
        used = set()
        tab.page.on("response", lambda response: used.add(response.headers.get("x-process")))
        tab.page.goto(f"{address}/data?source=upload")
        tab.upload("hours,mark\n1,2\n2,5\n3,4\n4,8\n")
        tab.settle()
        assert b"4,8" in tab.download(
            tab.page.get_by_role("button", name="Download the data")
        ).replace(b".0", b"")
        tab.open("?model=logistic&n=30")
        (mine,) = used - {None}

        with tab.page.expect_websocket():
            processes[mine].close()
        tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        tab.errors.clear()
        tab.drag("Start", 40, 20)
        assert tab.query.keys() == {"model", "n", "start"}
        assert used - {None} == processes.keys()
