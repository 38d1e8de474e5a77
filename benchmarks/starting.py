"""Starting from nothing: `import regviz`, and a new server until its first chart."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import chromium, cold_page
from benchmarks.report import Options, Row, medians, within
from benchmarks.servers import BASELINE, HERE, REGVIZ, serve


def import_in_new_process(module: str) -> None:
    subprocess.run([sys.executable, "-c", f"import {module}"], cwd=HERE.parent, check=True)


def cold_start(browser: Browser, script: Path) -> float:
    """Seconds from the command that starts the server until a chart is painted."""
    with cold_page(browser) as page:
        start = time.perf_counter()
        with serve(script) as server:
            page.goto(server.url, wait_until="commit")
            page.evaluate("probe.opened(1)")
            return time.perf_counter() - start


def run(options: Options) -> Iterator[Row]:
    count = options.count(5, 1)
    imports = (partial(import_in_new_process, name) for name in ("regviz", "statsmodels.api"))
    yield within("`import regviz`, against statsmodels", *medians(count, *imports), 1)
    with chromium() as browser:
        times = [(cold_start(browser, REGVIZ), cold_start(browser, BASELINE)) for _ in range(count)]
    what = "From starting the server to the first chart, against the baseline"
    yield within(what, *map(median, zip(*times, strict=True)), None)
