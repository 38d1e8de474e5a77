"""The built-in lessons as static pages: how long they take to make, their size, and their speed."""

import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.browser import chromium, cold_page, pixels, visit
from benchmarks.interaction import hold, timed, typical
from benchmarks.report import Options, Row, seconds, size, sooner
from benchmarks.servers import HERE, HOST, REGVIZ, Server, serve
from tests.browser.server import free_port, running

# A lesson, its control, and the pixels of each move, which must reach another stop.
MOVES = (
    ("cliff", "Learning rate", (-7, 0)),
    ("sigmoid", "Probe", (20, 0)),
    ("digits", "Strength", (7, 0)),
    ("shift", "Shift ψ", (70, 0)),
    ("surface", "Start", (0, -60)),
)


def time_to_move(page: Page, name: str, move: tuple[int, int]) -> float:
    x, y = hold(page, name)
    places = [(x + move[0] * i, y + move[1] * i) for i in (1, 2, 3, 2, 1, 2, 3, 2, 1, 2)]
    samples = [timed(page, "pointermove", lambda at=at: page.mouse.move(*at)) for at in places]
    page.mouse.up()
    return typical(samples)


def run(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        start, stops = time.perf_counter(), f"--stops={options.count(101, 25)}"
        command = [sys.executable, "-m", "regviz.cli", "publish", folder, stops]
        subprocess.run(command, cwd=HERE.parent, check=True, capture_output=True)
        took = time.perf_counter() - start
        yield Row(
            "Publishing every lesson and chapter", seconds(took), target="< 300 s", met=took < 300
        )
        whole = sum(path.stat().st_size for path in Path(folder).iterdir())
        yield Row("Their size on disk", size(whole), target="≤ 50 MB", met=whole <= 50e6)
        largest = max(
            sum(len(gzip.compress(own.read_bytes())) for own in Path(folder).glob(f"{page.stem}.*"))
            for page in Path(folder).glob("*.html")
            if not page.name.startswith("chapter-")
        )
        yield Row("The largest lesson, gzipped", size(largest), target="≤ 3 MB", met=largest <= 3e6)

        port = free_port()
        command = [sys.executable, "-m", "http.server", str(port), "-b", HOST, "-d", folder]
        with running(command, port), serve(REGVIZ) as app, chromium() as browser:
            files = Server(Path(folder), port, 0)

            def charts(server: Server, link: str) -> tuple[float, float]:
                """When the first chart is painted, and when plotly.js has added the contours."""
                with cold_page(browser) as page:
                    page.goto(server.url + link, wait_until="commit")
                    first, whole = page.evaluate("probe.firstAndWhole()")
                    pixels(page)
                return first / 1000, whole / 1000

            waits = [
                (*charts(files, "/cliff.html"), *charts(app, "/?lesson=cliff"))
                for _ in range(options.count(5, 1))
            ]
            first, whole, apps_first, apps_whole = map(median, zip(*waits, strict=True))
            what = "A published lesson on a cold browser, against the app"
            yield sooner(f"{what}: the first chart", first, apps_first, 2)
            yield sooner(f"{what}: the contours too", whole, apps_whole, None)
            with cold_page(browser) as page:
                for key, name, move in MOVES:
                    visit(page, files, f"/{key}.html", charts=1)
                    page.wait_for_selector("[data-loaded]")
                    wait, frame = (
                        time_to_move(page, name, move),
                        1 / page.evaluate("probe.idleRate()"),
                    )
                    # The next frame begins within one frame's time, and must end within another.
                    met = wait <= 2 * frame
                    yield Row(
                        f"A move in `{key}`", seconds(wait), seconds(frame), "", "next frame", met
                    )
