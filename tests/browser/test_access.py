"""For everyone in the room. axe comes from `npm ci` in .ci/, which .ci/run does."""

import os

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.server import ROOT

AXE = ROOT / ".ci/node_modules/axe-core/axe.min.js"
VIEWS = [
    "?model=softmax&lr=50&holdout=0.2",
    "noise?model=logistic",
    "likelihood?tab=derivation",
    "redundancy?lesson=shift&reveal=1",
    "data?source=drawn&model=logistic",
]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_the_stage(tab, scheme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run `npm ci` in .ci/ to get axe.")
    tab.page.emulate_media(color_scheme=scheme)
    for link in VIEWS:
        tab.open(link)
        tab.page.add_script_tag(path=AXE)
        found = tab.page.evaluate("axe.run('[data-stage]')")
        assert found["passes"]
        serious = [
            each for each in found["violations"] if each["impact"] in ("serious", "critical")
        ]
        assert [(link, each["id"], each["nodes"][0]["html"]) for each in serious] == []


def test_a_swipe_over_a_chart_scrolls_the_page(phone):
    phone.open()
    spot = phone.spot("surface", 0.8, 0.7)
    main = phone.page.get_by_test_id("stMain")
    before = main.evaluate("main => main.scrollTop")
    phone.swipe(spot, np.add(spot, (0, -150)))
    assert main.evaluate("main => main.scrollTop") > before + 50
    assert phone.query == {}


@pytest.mark.parametrize("classes", [3, 6])
def test_a_board_with_a_number_for_each_class_fits_a_phone(phone, classes):
    phone.open(f"noise?model=softmax&classes={classes}&step=3")
    board = phone.stage.get_by_role("group", name="How the data is generated")
    assert board.evaluate("board => board.scrollWidth - board.clientWidth") == 0


def test_with_reduced_motion_play_moves_in_a_few_jumps_and_never_by_itself(tab):
    tab.page.emulate_media(reduced_motion="reduce")
    tab.open("?play=1")
    tab.page.wait_for_timeout(600)
    assert tab.step == 0
    tab.stage.evaluate(
        """root => new MutationObserver(() => (window.shown ??= new Set()).add(root.dataset.step))
            .observe(root, { attributeFilter: ["data-step"] })"""
    )
    tab.choose("Speed", "4×")
    tab.button("Play").click()
    tab.wait_for_step(200)
    assert tab.page.evaluate("shown.size") <= 6


def test_a_screen_reader_gets_the_current_numbers_and_a_keyboard_gets_a_definition(tab):
    tab.open("?model=logistic")
    assert (tab.page.title(), tab.page.locator("h1").count()) == ("Gradient descent · regviz", 1)
    tab.click("Step forward")
    loss = f"loss {tab.experiment.run.losses[1]:.4f}"
    expect(tab.page.locator(".rv-announcement")).to_contain_text(f"step 1 / 200: {loss}")
    assert loss in tab.panel("surface").locator(".rv-plot").get_attribute("aria-label")
    tab.stage.locator(".rv-term", has_text="cross-entropy").focus()
    expect(tab.stage.get_by_role("tooltip")).to_contain_text("minus the logarithm")
    tab.press("Escape")
    expect(tab.stage.get_by_role("tooltip")).to_be_hidden()
