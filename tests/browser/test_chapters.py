"""Reading and practicing a chapter, in the app. See also test_published.py."""

import pytest
from playwright.sync_api import expect

from regviz.exercises import EXERCISES
from regviz.quiz import moodle
from regviz.quiz.homework import Homework
from regviz.scenario import links
from tests.browser.chapter_page import answer, figure, shown_variant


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
