"""What is in view at a glance, and what a finger can reach."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from regviz.scenario.pages import TITLES

# The visible things to press or type in that are too small, or whose type would make iOS zoom.
AWKWARD = """() => [...document.querySelectorAll(
    ":is(.stMain, header) :is(a, button, summary, select, input:not([type=file]), [role=slider])"
  )].filter((node) => {
    const { width, height } = node.getBoundingClientRect();
    const zooms = node.matches("select, input:not([type=range])")
      && parseFloat(getComputedStyle(node).fontSize) < 16;
    const visible = node.checkVisibility({ visibilityProperty: true });
    return visible && (Math.min(width, height) < 43.5 || zooms);
  }).map((node) => node.outerHTML.slice(0, 150))"""


def whole(locator):
    """It is all on screen, and nothing lies over its corners."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    assert locator.evaluate(
        """(node) => {
          const { left, right, top, bottom } = node.getBoundingClientRect();
          return [[left + 6, top + 6], [right - 6, bottom - 6]]
            .every((at) => node.contains(document.elementFromPoint(...at)));
        }"""
    )


@pytest.mark.parametrize("link", ["", "?model=softmax&lr=90", "noise", "redundancy?tab=valley"])
def test_a_phone_shows_the_name_the_pages_the_model_a_chart_and_play(phone, link):
    phone.open(link)
    expect(phone.page.get_by_role("heading", name="regviz")).to_be_in_viewport(ratio=1)
    pages = phone.page.locator(".st-key-pages a")
    assert pages.all_inner_texts() == list(TITLES.values())
    for each in (*pages.all(), phone.stage.locator(".rv-frame").first, phone.button("Play")):
        whole(each)
    expect(phone.page.get_by_role("radio", name="Softmax")).to_be_in_viewport(ratio=0.99)
    assert phone.page.evaluate(AWKWARD) == []
    for panel in phone.stage.locator(".rv-panel").all():
        panel.scroll_into_view_if_needed()
        whole(phone.button("Play"))


def test_long_tick_labels_stay_clear_of_the_axis_title(phone):
    table = "source=penguins&target=body_mass_g&columns=flipper_length_mm"
    phone.open(f"?{table}&model=linear&standardize=0&lr=1e-5&start=-30000,20000")
    chart = phone.panel("surface")
    chart.scroll_into_view_if_needed()
    expect(chart.locator(".ytitle")).to_be_visible()
    title = chart.locator(".ytitle").bounding_box()
    ticks = [each.bounding_box() for each in chart.locator(".ytick text").all()]
    assert max(each["width"] for each in ticks) > 35
    assert title["x"] + title["width"] <= min(each["x"] for each in ticks)
    across = [each.bounding_box() for each in chart.locator(".xtick text").all()]
    assert len(across) > 1
    assert all(each["height"] < 25 for each in across)  # none is turned


def test_on_a_phone_the_note_on_a_diverged_run_stays_in_view(phone):
    phone.open("?lr=5")
    for panel in ("data", "loss"):
        phone.panel(panel).scroll_into_view_if_needed()
        whole(phone.stage.get_by_text("The run diverged"))


@pytest.mark.parametrize("link", ["?lesson=cliff", "?lesson=cliff&model=linear&lr=5"])
def test_on_a_phone_a_lessons_slider_is_in_reach_from_the_start(phone, link):
    phone.open(link)
    rate, play = phone.slider("Learning rate"), phone.button("Play")
    for each in (rate, play):
        whole(each)
    assert rate.bounding_box()["y"] >= play.bounding_box()["y"] + play.bounding_box()["height"]


def test_on_a_phone_a_lesson_with_no_player_leaves_its_slider_under_the_chart(phone):
    phone.open("?lesson=shift")
    pin, slider = (
        phone.button("Set class 0 to zero").bounding_box(),
        phone.slider("Shift the intercepts, ψ₀"),
    )
    assert slider.bounding_box()["y"] >= pin["y"] + pin["height"]


def test_a_phones_tabs_lie_in_one_row(phone):
    for link in ("likelihood", "redundancy"):
        phone.open(link)
        boxes = [
            each.bounding_box()
            for each in phone.page.locator("[class*=st-key-set_tab] button:visible").all()
        ]
        assert len(boxes) == 5
        assert np.ptp([box["y"] for box in boxes]) < 3
        assert max(box["x"] + box["width"] for box in boxes) <= 390


@pytest.mark.parametrize("link", ["", "?model=softmax", "?lr=5", "?source=penguins&l2=0.01"])
def test_a_laptop_shows_all_of_descend(tab, link):
    tab.open(link)
    for part in (tab.button("Play"), *tab.stage.locator(".rv-panel").all()):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_present_fills_the_screen_at_once_and_legends_grow(tab):
    def legend():
        entry = tab.stage.locator(".rv-legend li").first
        return entry.evaluate("entry => parseFloat(getComputedStyle(entry).fontSize)")

    tab.open()
    before = legend()
    with tab.redrawing():
        tab.button("Present").click()
    assert tab.stage.bounding_box()["width"] > 1300
    assert legend() > 1.15 * before


def test_an_arrow_points_to_a_run_that_has_left_the_chart(tab):
    tab.open("?lr=2.2")
    arrow = tab.panel("surface").locator("[data-pointer='this run']")
    assert not arrow.get_attribute("d")
    tab.slider("Step").press("End")
    expect(arrow).to_be_visible()
    box, chart = arrow.bounding_box(), tab.panel("surface").locator(".rv-layer").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert chart[start] - 3 < box[start] < chart[start] + chart[size] - box[size] + 3


def test_a_diverged_run_leaves_the_bowl_a_bowl_and_its_start_can_be_moved(tab):
    tab.open("?lr=2.2&surface=3d")
    first = tab.pixels("surface")
    tab.slider("Step").press("End")
    tab.settle()
    assert (np.abs(tab.pixels("surface") - first).max(axis=-1) > 20).mean() < 0.04
    tab.slide("Start across", 0.8)
    assert tab.experiment.run.weights[0, 0, 0] > 2


def test_escape_closes_a_charts_menu(tab):
    tab.open("?model=softmax")
    tab.panel("surface").get_by_label("Chart options").click()
    tab.choose("Across", "w₀ (intercept) of class 0")
    tab.press("Escape")
    assert tab.query["across"] == "0"
    expect(tab.panel("surface").get_by_role("button", name="Zoom in")).to_be_hidden()


def test_the_data_page_saves_itself(tab):
    tab.open("data?source=tips")
    tab.button("Share").click()
    saved = tab.download(tab.page.get_by_role("button", name="Save as a web page")).decode()
    scene = json.loads(saved.partition('id="scene">')[2].partition("</script>")[0])["scene"]
    assert "weights" in [panel["key"] for panel in scene["panels"]]
