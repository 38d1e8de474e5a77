"""The chapters: how soon their text appears, what reading one costs, and a class that reads."""

import asyncio
import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium, cold_page, visit
from benchmarks.load import Tally, arrive, leave
from benchmarks.report import Options, Row, seconds, size, within
from benchmarks.servers import HERE, HOST, REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor
from regviz.scenario.course import BUILT_IN
from tests.browser.server import free_port, running

MEMORY_TARGET = 450e6
TEXT_PAINTED = """() => new Promise((resolve) => new PerformanceObserver((entries) => {
  for (const entry of entries.getEntriesByName("first-contentful-paint")) resolve(entry.startTime);
}).observe({ type: "paint", buffered: true }))"""


def read_to_the_end(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_selector("article")
    for block in page.locator("[data-block]").all():
        block.scroll_into_view_if_needed()
        block.locator("[data-loaded]").wait_for()


def slowest_move(page: Page) -> float:
    """The median time from an arrow key to its paint, for the slowest slider or ring."""
    times = []
    for control in page.locator("figure :is(.rv-handle, .rv-slider input)").all():
        control.scroll_into_view_if_needed()
        control.focus()
        page.evaluate("probe.quiet()")
        samples = []
        is_vertical = control.get_attribute("aria-orientation") == "vertical"
        for key in (("ArrowUp", "ArrowDown") if is_vertical else ("ArrowRight", "ArrowLeft")) * 5:
            page.evaluate("probe.arm('keydown', 'figure')")
            page.keyboard.press(key)
            samples.append(page.evaluate("probe.result")["total"] / 1000)
        times.append(median(samples))
    return max(times)


def published(options: Options, browser: Browser, app: Server) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        tracks = [f"--track={name}" for name in BUILT_IN.chapters]
        command = [sys.executable, "-m", "regviz.cli", "publish", folder, *tracks]
        subprocess.run(command, cwd=HERE.parent, check=True, capture_output=True)
        port = free_port()
        command = [sys.executable, "-m", "http.server", str(port), "-b", HOST, "-d", folder]
        with running(command, port) as address:
            texts, charts = [], []
            for _ in range(options.count(5, 1)):
                with cold_page(browser) as page:
                    page.goto(f"{address}/chapter-descent.html", wait_until="commit")
                    texts.append(page.evaluate(TEXT_PAINTED) / 1000)
                with cold_page(browser) as page:
                    charts.append(visit(page, app, "/", charts=1))
            what = "A published chapter's text, against the app's first chart"
            yield within(what, median(texts), median(charts), 0.25)
            for name in BUILT_IN.chapters:
                with cold_page(browser) as page:
                    urls: list[str] = []
                    page.on("request", lambda request, urls=urls: urls.append(request.url))
                    read_to_the_end(page, f"{address}/chapter-{name}.html")
                    wait, frame = slowest_move(page), 1 / page.evaluate("probe.idleRate()")
                files = [url.rpartition("/")[2] for url in urls if url.startswith(address)]
                sent = sum(len(gzip.compress(Path(folder, each).read_bytes())) for each in files)
                yield Row(f"All of `{name}`, gzipped", size(sent), "", "", "≤ 6 MB", sent <= 6e6)
                what, met = f"The slowest move in `{name}`", wait <= 2 * frame
                yield Row(what, seconds(wait), seconds(frame), "", "next frame", met)


def files_of_a_reader(browser: Browser, app: Server, link: str) -> Files:
    """Read the chapter in Chromium, which also has the app make every figure's states."""
    urls: list[str] = []
    with cold_page(browser) as page:
        page.on("request", lambda request: urls.append(request.url))
        page.on("websocket", lambda _: urls.append("websocket"))
        read_to_the_end(page, app.url + link)
    # Streamlit looks for its base path at addresses that do not exist.
    return Files.split([url for url in urls if "/lessons/_stcore/" not in url], app)


def run(options: Options) -> Iterator[Row]:
    links = [f"/lessons?chapter={name}" for name in BUILT_IN.chapters]
    with serve(REGVIZ) as app:
        with chromium() as browser:
            yield from published(options, browser, app)
            for reader in ("first", "second"):  # the app makes a chapter's files for the first
                with cold_page(browser) as page:
                    start = time.perf_counter()
                    page.goto(app.url + links[0], wait_until="commit")
                    page.wait_for_selector("article")
                    wait = time.perf_counter() - start
                yield Row(f"A chapter's text in the app, for its {reader} reader", seconds(wait))
            files = {link: files_of_a_reader(browser, app, link) for link in links}
        chosen = [links[i % len(links)] for i in range(options.count(100, 10))]
        readers, tally = [Visitor(app, files[link], link) for link in chosen], Tally()

        async def read() -> None:
            await arrive(readers, tally)
            await leave(readers)

        asyncio.run(read())
        what, peak = f"{len(readers)} read in the app", app.memory(peak=True)
        yield Row(f"{what}: errors", tally.summary, "", "", "none", not tally.errors)
        target = f"≤ {size(MEMORY_TARGET)}"
        yield Row(f"{what}: peak memory", size(peak), "", "", target, peak <= MEMORY_TARGET)
