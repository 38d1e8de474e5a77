"""Chromium, with probe.js in every page."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Error, Page, sync_playwright

from benchmarks.report import Failure
from benchmarks.servers import HERE, Server
from tests.browser.programs import chromes, found

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium or Chrome, or else Playwright's own."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=found(chromes()), args=FLAGS)
            yield browser
            browser.close()
        except Error as error:
            raise Failure(error.message.splitlines()[0]) from error


@contextmanager
def cold_page(browser: Browser) -> Iterator[Page]:
    """A page with empty caches, tall enough to paint every chart."""
    with browser.new_context(viewport={"width": 1440, "height": 1100}) as context:
        context.add_init_script(path=HERE / "probe.js")
        yield context.new_page()


def visit(page: Page, server: Server, link: str, charts: int = 3) -> float:
    """Open a link, let it come to rest, and return the seconds until its charts were painted."""
    page.goto(server.url + link, wait_until="commit")
    wait: float = page.evaluate("(charts) => probe.opened(charts)", charts)
    page.evaluate("probe.quiet()")
    return wait / 1000


def pixels(page: Page) -> list[bytes]:
    """Each chart as it is on screen. A blank chart would pass any timing, so it is a failure."""
    screen = Image.open(BytesIO(page.screenshot())).convert("RGB")
    charts = []
    for plot in page.locator(".js-plotly-plot").all():
        box = plot.bounding_box() or dict.fromkeys(("x", "y", "width", "height"), 0.0)
        x, y = box["x"], box["y"]
        chart = screen.crop((x, y, x + box["width"], y + box["height"]))
        rgb = np.asarray(chart)
        middle = rgb[tuple(slice(size // 4, -size // 4) for size in rgb.shape[:2])]
        # Words are gray and at the edges, and the grid is pale.
        if (np.ptp(rgb, axis=-1) > 40).sum() + (middle.max(axis=-1) < 180).sum() < 10:
            raise Failure(f"a chart at {page.url} has nothing in it")
        charts.append(chart.tobytes())
    return charts


@contextmanager
def changing(page: Page) -> Iterator[None]:
    """Check by screenshots that the charts are there, and that the block changes them."""
    before = pixels(page)
    yield
    if pixels(page) == before:
        raise Failure(f"the charts at {page.url} look the same as before")
