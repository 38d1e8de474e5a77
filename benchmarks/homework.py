"""Practice in the app and in published pages, and homework from the command line and the app."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import chromium, cold_page
from benchmarks.report import Options, Row, medians, seconds
from benchmarks.servers import HERE, REGVIZ, Server, serve
from regviz.core.checks import plural
from regviz.quiz.homework import MAX_VARIANTS, USUAL_VARIANTS


def command(*arguments: str) -> None:
    line = [sys.executable, "-m", "regviz.cli", *arguments]
    subprocess.run(line, cwd=HERE.parent, check=True, capture_output=True)


def practice(browser: Browser, where: str, address: str, count: int) -> Iterator[Row]:
    with cold_page(browser) as page:
        start = time.perf_counter()
        page.goto(address, wait_until="commit")
        (field := page.get_by_label("Your answer")).wait_for()
        yield Row(f"Practice {where}: the first question", seconds(time.perf_counter() - start))
        waits = []
        for number in range(count):
            field.fill(str(number))
            page.evaluate("probe.arm('keydown', 'reply')")
            page.keyboard.press("Enter")
            waits.append(page.evaluate("probe.result")["total"] / 1000)
        wait, frame = median(waits), 1 / page.evaluate("probe.idleRate()")
    what = f"Practice {where}: the reply to an answer"
    yield Row(what, seconds(wait), seconds(frame), "", "next frame", wait <= 2 * frame)


def download(browser: Browser, app: Server) -> Row:
    with cold_page(browser) as page:
        page.goto(f"{app.url}/lessons")
        for name in ("For lecturers: make homework", "Make the files"):
            page.get_by_role("button", name=name).click()
        (button := page.get_by_role("button", name="For Moodle")).wait_for()
        start = time.perf_counter()
        with page.expect_download() as file:
            button.click()
        file.value.path()  # waits for the last byte
        wait = time.perf_counter() - start
    return Row(f"The app's file for Moodle, {USUAL_VARIANTS} variants", seconds(wait))


def run(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for variants in (1, USUAL_VARIANTS, MAX_VARIANTS):
            quiz = partial(command, "quiz", f"{folder}/quiz", f"--variants={variants}")
            (took,) = medians(options.count(3, 1), quiz)
            target, met = ("< 5 s", took < 5) if variants == USUAL_VARIANTS else ("", None)
            yield Row(
                f"`regviz quiz`, {plural(variants, 'variant')}", seconds(took), "", "", target, met
            )
        (took,) = medians(1, partial(command, "publish", f"{folder}/site", "--track=descent"))
        yield Row("`regviz publish`, one track", seconds(took))
        with serve(REGVIZ) as app, chromium() as browser:
            addresses = {
                "in a published page": Path(folder, "site", "practice-descent.html").as_uri(),
                "in the app": f"{app.url}/lessons?practice=descent",
            }
            yield download(browser, app)
            for where, address in addresses.items():
                yield from practice(browser, where, address, options.count(9, 2))
