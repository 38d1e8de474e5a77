"""From an input event to the first frame painted with the changed charts. Times are medians."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import changing, chromium, cold_page, pixels, visit
from benchmarks.report import Failure, Options, Row, seconds, sooner, within
from benchmarks.servers import BASELINE, ECHO, REGVIZ, Server, serve

MODELS = ("linear", "logistic", "softmax")
# Late in a long run the data chart hardly moves, and early on the path is short: so both.
PLAYS = ("", "&n=2000", "&n=2000&steps=2000")
# A link, the accessible name of a handle or slider, and how many times sooner than the baseline.
SWEPT = (
    *((f"/?model={model}&step=20", "Learning rate", 15) for model in MODELS),
    ("/noise?tab=probe&model=logistic", "Probe", 15),
    ("/redundancy", "Shift the intercepts, ψ₀", 15),
    ("/data?tab=threshold", "Threshold", 15),
    ("/likelihood", "Left handle", None),
)
DRAGS = (
    *((f"/?model={model}", "Start", 4) for model in MODELS),
    ("/redundancy", "Shift ψ", 4),
    ("/noise?tab=probe&model=softmax", "Probe", 4),
    ("/likelihood?tab=outlier", "Outlier", 4),
)
DELAY = 100  # milliseconds, added to each round trip

# Milliseconds: the `total`, and the round `trip` from the request until the page has taken in the
# last of the reply. A busy page lengthens that too.
Sample = dict[str, float]


def timed(page: Page, event: str, act: Callable[[], None], effect: str = "scene") -> Sample:
    page.evaluate("([event, effect]) => probe.arm(event, effect)", [event, effect])
    # The last call ended with a frame. A person's input comes at any moment between two.
    time.sleep(random.random() / 60)
    act()
    sample: Sample = page.evaluate("probe.result")
    page.evaluate("probe.quiet()")
    return sample


def typical(samples: Sequence[Sample], part: str = "total") -> float:
    """The median in seconds, without the first sample, which warms the page up."""
    return median(sample[part] for sample in samples[1:]) / 1000


def steps(page: Page, count: int) -> Iterator[Sample]:
    page.locator("input[aria-label=Step]").focus()
    press = partial(page.keyboard.press, "ArrowRight")
    press()  # the baseline has no line at step 0
    page.wait_for_selector(".js-line, .rv-layer path", state="attached")
    page.evaluate("probe.quiet()")
    with changing(page):
        yield from (timed(page, "keydown", press, "step") for _ in range(count))


def row(
    page: Page,
    baseline: Server,
    count: int,
    what: str,
    samples: Iterator[Sample],
    target: float | None,
) -> Row:
    """Each sample is followed by a step of the baseline, since a shared machine's speed drifts."""
    visit(page, baseline, "/")
    ours, theirs = zip(*zip(samples, steps(page, count), strict=True), strict=True)
    if trip := typical(ours, "trip"):
        what += f" (round trip {seconds(trip)})"
    return sooner(what, typical(ours), typical(theirs), target)


def hold(page: Page, name: str) -> tuple[float, float]:
    handle = page.locator("[data-stage]").get_by_role("slider", name=name, exact=True)
    handle.scroll_into_view_if_needed()
    if not (box := handle.bounding_box()):
        raise Failure(f"{name} is not on screen")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y


def drags(page: Page, name: str, count: int, effect: str = "scene") -> Iterator[Sample]:
    """The pointer stays down, and never returns to a place that the server may have cached."""
    x, y = hold(page, name)
    page.evaluate("probe.quiet()")
    right, down = {"Left handle": (0, -6), "Probe": (-9, 1)}.get(name, (-4, 1))
    still = name.endswith("ψ₀")
    with nullcontext() if still else changing(page):
        effect = "words" if still else effect
        moves = [partial(page.mouse.move, x + right * i, y + down * i) for i in range(1, count + 1)]
        yield from (timed(page, "pointermove", move, effect) for move in moves)
    page.mouse.up()


def arrow_keys(page: Page, name: str, count: int) -> Iterator[Sample]:
    """Once the focus, or else a first press, has fetched the sweep."""
    page.locator("[data-stage]").get_by_role("slider", name=name, exact=True).focus()
    press = partial(page.keyboard.press, "ArrowLeft")
    press()
    page.wait_for_function("probe.hasFineSweep()")
    with changing(page):
        yield from (timed(page, "keydown", press) for _ in range(count))


def long_drag(page: Page, link: str, name: str) -> Iterator[Row]:
    """To and fro for five seconds, from the moment of reaching for the control."""
    before, start, first = page.evaluate("probe.sent()"), time.perf_counter(), math.inf
    x, y = hold(page, name)
    while (spent := time.perf_counter() - start) < 5:
        page.mouse.move(x + 50 * math.sin(3 * spent), y + 20 * math.sin(3 * spent))
        if math.isinf(first) and page.evaluate("probe.sweeping()"):
            first = time.perf_counter() - start
    page.mouse.up()
    page.evaluate("probe.quiet()")
    sent = page.evaluate("probe.sent()") - before
    what = f"A long drag of {name}, `{link}` (it first follows after {seconds(first)})"
    yield Row(what, f"{sent} messages", target="≤ 4", met=sent <= 4 and math.isfinite(first))


def ring(page: Page, name: str, count: int) -> Row:
    """The handle itself, whatever the server is doing."""
    frame = 1 / page.evaluate("probe.idleRate()")
    wait = typical(list(drags(page, name, count, "ring")))
    return within(f"The {name} ring, with {DELAY} ms added, against one frame", wait, frame, 1)


def echoes(page: Page, server: Server, count: int) -> Iterator[Sample]:
    page.goto(server.url)
    page.wait_for_selector("[data-echo]")
    page.evaluate("probe.quiet()")
    moves = [partial(page.mouse.move, 100 + 4 * i, 300) for i in range(count)]
    yield from (timed(page, "pointermove", move, "echo") for move in moves)


def sidebar(page: Page, control: str, count: int) -> Iterator[Sample]:
    """New labels and Steps take turns, so that the server has cached neither."""
    bar = page.get_by_test_id("stSidebar")
    slider = bar.locator("input[aria-label=Steps]")
    bar.get_by_text("Optimizer and batch size", exact=True).click()
    page.evaluate("probe.quiet()")
    with changing(page):
        for i in range(count):
            data = timed(page, "click", bar.get_by_role("button", name="New labels").click)
            slider.focus()
            press = partial(page.keyboard.press, "ArrowLeft" if i % 2 else "ArrowRight")
            descent = timed(page, "keydown", press)
            yield descent if control == "Steps" else data


def play(page: Page, link: str, duration: float) -> Row:
    """Play at top speed for this many milliseconds, from the start again if the run ends."""
    speed = page.get_by_label("Speed", exact=True)
    speed.select_option(index=speed.locator("option").count() - 1)
    idle = page.evaluate("probe.idleRate()")
    plays: list[Sample] = []
    with changing(page):
        for _ in range(20):
            plays.append(page.evaluate("(longest) => probe.play(longest)", duration))
            page.evaluate("probe.quiet()")
            if sum(each["time"] for each in plays) >= duration:
                break
            page.get_by_role("button", name="Reset", exact=True).click()
            page.evaluate("probe.quiet()")
    frames, spent, sent = (sum(each[key] for each in plays) for key in ("frames", "time", "bytes"))
    rate = 1000 * frames / spent
    return Row(
        f"Play at top speed, `{link}`",
        f"{rate:.1f} frames/s, {sent:,} bytes",
        f"{idle:.1f} frames/s",
        f"{rate / idle:.0%}",
        "≥ 90%, no traffic",
        rate >= 0.9 * idle and not sent,
    )


def first_chart(browser: Browser, server: Server, link: str) -> float:
    with cold_page(browser) as page:
        wait = visit(page, server, link)
        pixels(page)
    return wait


def first_chart_again(browser: Browser, server: Server, link: str) -> tuple[float, int]:
    """On a second visit: the wait for one chart, and the bytes of the stage that are fetched."""
    with cold_page(browser) as page:
        visit(page, server, link)
        page.goto("about:blank")
        wait = visit(page, server, link, charts=1)
        pixels(page)
        return wait, page.evaluate("probe.fetchedOfStage()")


def run(options: Options) -> Iterator[Row]:
    count = 1 + options.count(9, 2)
    with serve(REGVIZ) as ours, serve(BASELINE) as theirs, chromium() as browser:
        with cold_page(browser) as page, cold_page(browser) as other:
            against = partial(row, other, theirs, count)
            with serve(ECHO, "--runner.postScriptGC=false") as empty:
                what = f"A drag in an empty app, in Chromium {browser.version}"
                yield against(what, echoes(page, empty, count), None)
            for model in MODELS:
                visit(page, ours, f"/?model={model}")
                yield against(f"Step to paint, {model}", steps(page, count), 15)
                for seed, (control, target) in enumerate([("Steps", 2), ("New labels", 1)]):
                    visit(page, ours, f"/?model={model}&seed={seed}")
                    samples = sidebar(page, control, count)
                    yield against(f"Sidebar, {control}, {model}", samples, target)
            for link, name, target in SWEPT[: len(MODELS)]:
                visit(page, ours, link)
                yield against(f"Arrow key, {name}, `{link}`", arrow_keys(page, name, count), target)
            for link, name, target in SWEPT:
                visit(page, ours, link, charts=1)
                yield from long_drag(page, link, name)
                for delay in (0, DELAY) if target else (0,):
                    visit(page, ours, link, charts=1)
                    page.evaluate("(delay) => (probe.delay = delay)", delay)
                    what = f"Drag {name}, `{link}`, {delay} ms added"
                    yield against(what, drags(page, name, count), target)
            visit(page, ours, "/")
            page.evaluate("(delay) => (probe.delay = delay)", DELAY)
            yield ring(page, "Start", count)
            for link, name, target in DRAGS:
                visit(page, ours, link, charts=1)
                yield against(f"Drag {name}, `{link}`", drags(page, name, count), target)
            for link in (f"/?model={model}{more}" for model in MODELS for more in PLAYS):
                visit(page, ours, link)
                yield play(page, link, options.count(8000 if "steps" in link else 3000, 600))

        waits = [
            (first_chart(browser, ours, "/?model=logistic"), first_chart(browser, theirs, "/"))
            for _ in range(options.count(5, 1))
        ]
        yield within("First charts on a cold browser", *map(median, zip(*waits, strict=True)), 1.12)
        returns = [
            (
                *first_chart_again(browser, ours, "/?model=logistic"),
                first_chart_again(browser, theirs, "/")[0],
            )
            for _ in range(options.count(5, 1))
        ]
        wait, fetched, their_wait = map(median, zip(*returns, strict=True))
        yield within("The first chart on a returning browser", wait, their_wait, 0.5)
        yield Row("Of the stage, it fetches", f"{fetched:.0f} bytes", target="0", met=not fetched)
