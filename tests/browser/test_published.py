"""The published folder, from files and with no server."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from regviz.figures.scene import Live, Math, Only
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from regviz.visit import Visit
from tests.browser.chapter_page import answer, figure, shown_variant
from tests.browser.server import HOST, ROOT, free_port, running
from tests.browser.tab import STAGE, Tab
from tests.notation import spoken
from tests.opening import scene_shown

HEIGHT = "document.querySelector('article').offsetHeight"
# What each lesson's instruction asks for: a button, a slider or ring and its place, or a menu.
MOVES = {
    "new-labels": ["New labels", "500 points"],
    "gaussian": [("Your model", 0.95, 0.05), ("Assumed noise, σ", 0.9)],
    "outlier": [("Outlier", 0.95, 0.95)],
    "sigmoid": [("Probe", 0.95, 0.5)],
    "cross-entropy": [("p", 0.03)],
    "squares": [("Score", 0.02, 0.5)],
    "surface": [("Start", 0.05, 0.05)],
    "gradient": [("Start", 0.95, 0.95), "Uncorrelated"],
    "cliff": [("Learning rate", 0.97)],
    "conditioning": ["Standardize"],
    "one-row": [("Learning rate", 0.1), "Batch of 16"],
    "one-rule": ["Softmax"],
    "separable": [("Noise scale", 0.5), "Add an L2 penalty"],
    "softmax": [("Score of class 2", 0.5, 0.02), "2 classes"],
    "shift": [("Shift ψ", 0.95, 0.95), "Set class 1 to zero"],
    "digits": [("Strength", 0.95), {"Reference class": "3"}],
    "overflow": [("Add to every score", 0.99), "Subtract the largest score"],
    "reference": [{"Reference class": "class 2"}, ("L2 (ridge) penalty", 0.95)],
    "singular": ["New labels", {"Reference class": "class 0"}],
    "overfitting": [("Polynomial degree", 0.99), "Add an L2 penalty"],
    "complexity": [("Setting", 0.9, 0.5)],
    "threshold": [("Threshold", 0.02)],
}


class Published(Tab):
    def settle(self):
        self.page.wait_for_function(
            f"""() => {{
              const root = {STAGE};
              if (!root?.dataset.step || !("loaded" in root.dataset)) return false;
              const {{ channel, scenes }} = root.parentNode.regviz;
              if (channel.inFlight || channel.unsettled) return false;
              return Number(root.dataset.scenes) === scenes;
            }}"""
        )
        assert self.faults() == []

    @property
    def link(self):
        return self.stage.get_attribute("data-link")

    def do(self, move):
        match move:
            case str():
                self.click(move)
            case (name, share):
                self.slide(name, share)
            case (name, across, down):
                ring = self.slider(name).first
                with self.holding(self.spot(ring)) as drag:
                    drag(
                        *self.spot(ring.locator("xpath=../../*[@class='rv-layer']"), across, down),
                        steps=4,
                    )
            case dict():
                self.choose(*next(iter(move.items())))
                self.settle()


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "a course"
    command = [sys.executable, "-m", "regviz.cli", "publish", folder, "--stops", "3"]
    subprocess.run(command, cwd=ROOT, check=True, env=os.environ | {"REGVIZ_COURSE": ""})
    return folder


@contextmanager
def opened(browser, **kind):
    with browser.new_context(offline=True, **kind) as context:
        yield Published(context.new_page(), "")


def words(text, step):
    """The pieces of a text that are no formulas, as they read at this step."""
    for part in text if isinstance(text, list | tuple) else [text]:
        if isinstance(part, Only):
            yield from words(part.text, step) if part.steps[min(step, len(part.steps) - 1)] else ()
        elif not isinstance(part, Math):
            yield spoken(part, step) if isinstance(part, Live) else part


def assert_as_in_the_app(tab, key, choice):
    (visit := Visit()).arrive(BUILT_IN.lessons[key].page, links.split(f"?{tab.link}&reveal=1")[1])
    scene = scene_shown(visit)
    assert scene.banner.answered
    expected_parts = [
        each
        for text in (*scene.banner.replies[choice], *scene.banner.answer)
        for each in words(text, tab.step)
    ]
    assert re.search(
        ".*".join(map(re.escape, expected_parts)), tab.stage.locator(".rv-answer").text_content()
    ), key
    readouts = ["".join(words(each.value, tab.step)) for each in scene.readouts]
    assert sorted(tab.stage.locator(".rv-readouts b").all_inner_texts()) == sorted(readouts), key
    if scene.losses is not None:
        assert tab.loss == pytest.approx(
            scene.losses[min(tab.step, len(scene.losses) - 1)], rel=1e-9
        )


@pytest.mark.parametrize("track", BUILT_IN.tracks)
def test_every_lesson_is_done_as_worded_and_gives_the_apps_numbers(browser, site, track):
    keys = BUILT_IN.track(track)
    with opened(browser, viewport={"width": 1366, "height": 900}) as tab:
        tab.page.goto((site / "index.html").as_uri())
        tab.page.get_by_role("link", name=BUILT_IN.lessons[keys[0]].title).click()
        for key in keys:
            expect(tab.page).to_have_title(BUILT_IN.lessons[key].title)
            tab.settle()
            expect(tab.button("Reveal")).to_be_disabled()
            tab.page.get_by_role("radiogroup", name="Your prediction").locator(
                "[value='2']"
            ).check()
            tab.settle()
            for move in MOVES[key]:
                before = tab.link
                tab.do(move)
                assert tab.link != before, (key, move)
            if tab.button("Play").is_visible():
                tab.click("Reset")
                tab.button("Play").click()
                tab.wait_past_step(0)
                tab.click("Step forward")
            tab.click("Reveal")
            assert_as_in_the_app(tab, key, 2)
            tab.button("Finish" if key == keys[-1] else "Next").click()
        expect(tab.page.get_by_text(f"{len(keys)} of {len(keys)} finished")).to_have_count(1)
        expect(tab.page.get_by_role("link", name="finished")).to_have_count(len(keys))


@pytest.mark.parametrize("key", ["cliff", "softmax"])
def test_charts_are_drawn_before_plotly_has_loaded_where_it_will_draw_them(browser, site, key):
    def seen(ticks):
        tab.page.goto((site / f"{key}.html").as_uri())
        tab.settle()
        boxes = [each.bounding_box() for each in tab.stage.locator(".rv-layer").all()]
        texts = tab.stage.locator(".rv-frame").first.locator(ticks).all_text_contents()
        return [side for box in boxes for side in box.values()], set(texts) - {""}

    with opened(browser, viewport={"width": 1366, "height": 900}) as tab:
        boxes, texts = seen(".rv-plot text:not(:has(tspan)), tspan")
        tab.page.route("**/regviz-plotly.js", lambda route: route.fulfill(body=""))
        early_boxes, early_texts = seen(".rv-axes text")
    assert early_boxes == pytest.approx(boxes, abs=0.5)
    assert early_texts == texts
    assert len(texts) > 8


def test_a_finger_and_the_arrow_keys_move_from_stop_to_stop(browser, site):
    with opened(
        browser, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True
    ) as tab:
        tab.page.goto((site / "outlier.html").as_uri())
        tab.settle()
        ring = tab.spot(tab.slider("Outlier"))
        tab.swipe(ring, tab.spot("outlier", 0.06, 0.94))
        corner = links.split(tab.link)[1]["outlier"].split(",")
        for axis, key in enumerate(("ArrowRight", "ArrowUp")):
            tab.slider("Outlier").press(key)
            tab.settle()
            assert (
                float(
                    tab.slider("Outlier")
                    .get_attribute("aria-valuetext")
                    .replace("−", "-")
                    .split(",")[axis]
                )
                > float(corner[axis]) + 1
            )
        tab.page.goto((site / "threshold.html").as_uri())
        tab.settle()
        tab.slider("Threshold").press("ArrowRight")
        tab.settle()
        assert "threshold=0.99" in tab.link


def test_it_works_under_any_path_in_a_sandboxed_frame(browser, site):
    port, frame = (
        free_port(),
        '<iframe sandbox="allow-scripts" width=1200 height=900 src="{}"></iframe>',
    )
    (site.parent / "host.html").write_text(
        '<link rel="icon" href="data:,">' + frame.format("a%20course/index.html")
    )
    command = [sys.executable, "-m", "http.server", str(port), "-b", HOST, "-d", str(site.parent)]
    with running(command, port) as address, browser.new_context() as context:
        tab = Tab(context.new_page(), address)
        tab.page.goto(f"{address}/host.html")
        inside = tab.page.frame_locator("iframe")
        inside.get_by_role("link", name=BUILT_IN.lessons["shift"].title).click()
        inside.get_by_role("radio").last.check()
        inside.get_by_role("button", name="Reveal").click()
        expect(inside.get_by_text("”. Right.")).to_be_visible()
        inside.get_by_role("button", name="Next").click()
        expect(inside.get_by_role("heading", name=BUILT_IN.lessons["digits"].title)).to_be_visible()
        assert tab.faults() == []


def test_a_lesson_saved_after_reveal_starts_afresh_and_works(tab, browser, tmp_path):
    tab.open("?lesson=overfitting&choice=1&reveal=1")
    tab.button("Share").click()
    with tab.page.expect_download() as saving:
        tab.page.get_by_role("button", name="Save as a web page").click()
    saving.value.save_as(path := tmp_path / saving.value.suggested_filename)
    assert path.name == "overfitting.html"
    with opened(browser) as saved:
        saved.page.goto(path.as_uri())
        saved.settle()
        assert saved.page.title() == BUILT_IN.lessons["overfitting"].title
        assert saved.stage.locator(".rv-banner button").all_inner_texts() == ["Reveal"]
        assert not saved.stage.locator("input:checked, .rv-answer p").count()
        saved.slide("Polynomial degree", 0.9)
        saved.slide("Noise scale", 0.8)  # a setting of the sidebar
        assert float(links.split(saved.link)[1]["noise"]) > 3
        saved.page.get_by_role("radio").last.check()
        saved.click("Reveal")
        assert_as_in_the_app(saved, "overfitting", 3)


def test_on_a_phone_nothing_shifts_or_widens_a_chapter_and_a_finger_scrolls(phone, site):
    page = phone.page
    page.goto((site / "chapter-loss.html").as_uri())
    figure(page, 1)
    page.evaluate("document.fonts.ready")
    page.locator(".rv-fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    height = page.evaluate(HEIGHT)
    for number in range(2, 8):
        last = figure(page, number)
        expect(last.locator(".rv-layer path").first).to_be_attached()
    assert page.evaluate(HEIGHT) == height
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    start, before = phone.spot(last.locator(".rv-layer").last, 0.9, 0.1), page.evaluate("scrollY")
    phone.touch_and_move(start, (start[0], start[1] + 150))
    page.wait_for_function(f"scrollY < {before - 100}")


def test_a_check_is_answered_in_place_and_paper_gets_every_figure(profile, site):
    tab = Tab(profile.new_page(), "file://")
    tab.page.goto((site / "chapter-loss.html").as_uri())
    tab.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.page.locator("figure:has(.rv-layer path)")).to_have_count(7)
    expect(tab.page.locator(".rv-fold:not([open])")).to_have_count(0)
    tab.page.evaluate("dispatchEvent(new Event('afterprint'))")

    check = tab.page.get_by_role("complementary", name="Check your understanding")
    check.get_by_role("radio", name="About 3 times as large").check()
    check.get_by_role("button", name="Reveal").click()
    expect(check.locator(".rv-answer")).to_contain_text("6.9")  # −log 0.001
    assert tab.faults() == []
    tab.page.close()


def test_without_scripts_a_chapter_can_be_read_and_a_lesson_says_what_to_do(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "chapter-loss.html").as_uri())
        expect(page.get_by_role("heading", name="From noise to loss")).to_be_visible()
        expect(page.locator(".rv-equation math").first).to_be_visible()
        assert "needs scripts" in page.locator("figure").first.inner_text()
        page.goto((site / "sigmoid.html").as_uri())
        assert "needs scripts" in page.locator("main").inner_text()


def test_published_practice_names_a_mistake_and_remembers_what_was_solved(phone, site):
    page = phone.page
    page.goto((site / "chapter-loss.html").as_uri())
    page.get_by_role("link", name="Practice this chapter").click()
    page.get_by_label("Your answer").wait_for()
    first = shown_variant(page, "log-likelihood")
    answer(page, "one").to_contain_text("Type one decimal number")
    answer(page, f"{-first.answer:.3f}").to_contain_text("The sign is wrong")
    page.get_by_text("Worked solution").click()
    expect(page.locator(".rv-fold table")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    answer(page, f"{first.answer:.3f}").to_contain_text("solve it with other numbers")

    page.get_by_role("button", name="Try other numbers").click()
    typed = f"{shown_variant(page, 'log-likelihood').answer:.3f}"
    answer(page, typed.replace("-", "−").replace(".", ",")).to_have_text("That is right.")
    page.get_by_role("link", name="regviz").click()
    expect(page.get_by_role("link", name="Practice · 1 of 4")).to_be_visible()
