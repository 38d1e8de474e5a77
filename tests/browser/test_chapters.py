"""Reading and practicing a chapter, in the app and from published files."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from regviz.exercises import EXERCISES, practice_variants
from regviz.quiz import moodle
from regviz.quiz.homework import Homework
from regviz.scenario import links
from tests.browser.server import ROOT
from tests.browser.tab import Tab

HEIGHT = "document.querySelector('article').offsetHeight"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("chapters")
    command = ["-m", "regviz.cli", "publish", path, "--track", "loss", "--stops", "5"]
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True, capture_output=True)
    return path


def figure(page, number):
    found = page.locator("article > figure").nth(number - 1)
    found.scroll_into_view_if_needed()
    found.locator("[data-loaded]").wait_for()
    return found


def test_figures_in_the_app_move_alone_and_link_to_their_state(tab):
    page = tab.page
    tab.open("?model=logistic")
    address = page.get_by_role("link", name="Read why").evaluate("link => link.href")
    assert links.split(address.partition("#")[0])[1] == {"chapter": "descent"}
    page.goto(f"{tab.server}/lessons?chapter=descent#gradient")
    expect(page.get_by_role("heading", name="The gradient", exact=True)).to_be_in_viewport()

    played, other = figure(page, 2), figure(page, 3)
    played.get_by_role("button", name="Step forward").click()
    page.keyboard.press("ArrowRight")
    expect(played.locator("[data-stage]")).to_have_attribute("data-step", "2")
    expect(other.locator("[data-stage]")).to_have_attribute("data-step", "0")

    rate = figure(page, 4)  # the keyboard is the page's again, so Space scrolls
    expect(played.locator(":focus")).to_have_count(0)
    page.keyboard.press("Space")
    expect(played.get_by_role("button", name="Play")).to_be_attached()

    loss = rate.locator("[data-stage]").get_attribute("data-loss")
    rate.get_by_role("slider", name="Learning rate").press("Home")
    expect(rate.locator("[data-stage]")).not_to_have_attribute("data-loss", loss)
    loss = float(rate.locator("[data-stage]").get_attribute("data-loss"))
    link = rate.get_by_role("link", name="Open in the app")
    link.focus()
    tab.open(link.evaluate("link => link.href").removeprefix(f"{tab.server}/"))
    assert tab.loss == pytest.approx(loss, rel=1e-9)


def test_on_a_phone_nothing_shifts_or_widens_the_page_and_a_finger_scrolls(phone, folder):
    page = phone.page
    page.goto((folder / "chapter-loss.html").as_uri())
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


def test_a_check_is_answered_in_place_and_paper_gets_every_figure(profile, folder):
    tab = Tab(profile.new_page(), "file://")
    tab.page.goto((folder / "chapter-loss.html").as_uri())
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


def test_without_scripts_a_chapter_can_be_read_and_a_lesson_says_what_to_do(browser, folder):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((folder / "chapter-loss.html").as_uri())
        expect(page.get_by_role("heading", name="From noise to loss")).to_be_visible()
        expect(page.locator(".rv-equation math").first).to_be_visible()
        assert "needs scripts" in page.locator("figure").first.inner_text()
        page.goto((folder / "sigmoid.html").as_uri())
        assert "needs scripts" in page.locator("main").inner_text()


def shown_variant(page, key):
    """The practice variant whose question is on screen."""
    place = page.evaluate(
        """() => {
          const shown = document.querySelector(".rv-practice h2 + div");
          const { exercises } = JSON.parse(document.getElementById("practice-data").textContent);
          const drawn = (innerHTML) => Object.assign(document.createElement("p"), { innerHTML });
          const places = exercises.map(({ variants }) =>
            variants.findIndex((one) => drawn(one.question).textContent === shown.textContent));
          return Math.max(...places);
        }"""
    )
    return practice_variants(EXERCISES[key])[place]


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.get_by_role("button", name="Check", exact=True).click()
    return expect(page.locator(".rv-reply"))


def test_published_practice_names_a_mistake_and_remembers_what_was_solved(phone, folder):
    page = phone.page
    page.goto((folder / "chapter-loss.html").as_uri())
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


def test_the_app_has_practice_and_the_same_homework_as_the_command(tab):
    page = tab.page
    page.goto(f"{tab.server}/lessons")
    page.locator("[data-practice=softmax]").click()
    page.get_by_label("Your answer").wait_for()
    answer(page, f"{shown_variant(page, 'softmax').answer:.3f}").to_have_text("That is right.")
    assert tab.query["practice"] == "softmax"

    page.get_by_role("link", name="Learn", exact=True).click()
    page.get_by_role("button", name="make homework").click()
    page.get_by_role("spinbutton").fill("31")
    page.get_by_role("button", name="Make the files").click()
    seed = page.get_by_role("dialog").locator("code").inner_text()
    content = tab.download(page.get_by_role("button", name="For Moodle"))
    assert content == moodle.write(Homework.draw(EXERCISES, 31, int(seed)))
    assert seed.encode() in tab.download(page.get_by_role("button", name="Answers to print"))
    assert seed not in tab.url
