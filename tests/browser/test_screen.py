"""What is in view at a glance, and what a finger can reach."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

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
def test_a_phone_shows_the_name_the_heading_a_chart_and_play(phone, link):
    phone.open(link)
    heading, chart = phone.page.locator("h1"), phone.stage.locator(".rv-frame").first
    for each in (phone.page.locator(".rv-name"), heading, chart, phone.button("Play")):
        whole(each)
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
    assert len(across) > 0
    assert all(each["height"] < 25 for each in across)  # none is turned


def test_on_a_phone_the_note_on_a_diverged_run_stays_in_view(phone):
    phone.open("?lr=5")
    for panel in ("data", "loss"):
        phone.panel(panel).scroll_into_view_if_needed()
        whole(phone.stage.locator(".rv-alert", has_text="The run diverged"))


@pytest.mark.parametrize("link", ["?lesson=cliff", "?lesson=cliff&model=linear&lr=5"])
def test_on_a_phone_a_lessons_slider_is_in_reach_from_the_start(phone, link):
    phone.open(link)
    rate, play = phone.slider("Learning rate"), phone.button("Play")
    for each in (rate, play):
        whole(each)


def test_on_a_phone_a_shift_shows_the_weights_and_the_predictions_together(phone):
    phone.open("redundancy")
    first, second, *_ = phone.stage.locator(".rv-frame").all()
    first.evaluate("frame => frame.scrollIntoView()")
    phone.page.get_by_test_id("stMain").evaluate("main => main.scrollBy(0, -100)")
    whole(first)
    whole(second)


@pytest.mark.parametrize("link", ["likelihood", "data"])
def test_at_double_zoom_nothing_is_wider_than_the_window(tab, link):
    tab.page.set_viewport_size({"width": 683, "height": 384})
    tab.open(link)
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 683
    tab.turn_to("Gradient descent")
    whole(tab.button("Play"))


@pytest.mark.parametrize("link", ["", "?model=softmax", "?race=adam:0.1:0:"])
def test_a_laptop_shows_two_charts_and_the_player(tab, link):
    tab.open(link)
    for part in (tab.button("Play"), tab.panel("loss" if "race" in link else "data")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(tab.panel("surface").locator(".rv-frame")).to_be_in_viewport(ratio=0.99)


def test_an_example_plays_at_once_and_a_returning_browser_fetches_no_charts(tab):
    tab.open()
    tab.reload()
    sizes = tab.page.evaluate(
        "performance.getEntriesByType('resource')"
        ".filter((file) => /(js|css).gz$/.test(file.name)).map((file) => file.transferSize)"
    )
    assert sizes == [0, 0, 0]
    tab.button("Decision boundary").click()
    tab.wait_past_step(1)
    expect(tab.panel("data").locator("[data-label='decision boundary']")).to_be_visible()
    tab.click("Pause")
    assert (tab.query["model"], "play" in tab.query) == ("logistic", False)
    tab.button("Redundancy").click()
    expect(tab.slider("Shift ψ")).to_be_visible()
    tab.page.get_by_role("link", name="Gradient descent").click()
    tab.page.get_by_role("button", name="More models").click()
    with tab.redrawing():
        tab.page.get_by_role("menuitem", name="Poisson").click()
    expect(tab.page.get_by_role("radio", name="Poisson")).to_be_checked()


def test_present_fills_the_screen_at_once_and_legends_grow(tab):
    def legend():
        entry = tab.stage.locator(".rv-legend li").first
        return entry.evaluate("entry => parseFloat(getComputedStyle(entry).fontSize)")

    tab.open()
    before = legend()
    with tab.redrawing():
        tab.button("Present").click()
    assert tab.stage.bounding_box()["width"] > 1290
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
    tab.slide("Start: first weight", 0.95)
    assert tab.experiment.run.weights[0, 0, 0] > 1.5


def test_escape_closes_a_charts_menu(tab):
    tab.open("?model=softmax")
    tab.panel("surface").get_by_label("Chart options").click()
    tab.choose("Horizontal axis", "w₀ (intercept) of class 0")
    tab.press("Escape")
    assert tab.query["across"] == "0"
    expect(tab.panel("surface").get_by_role("button", name="Zoom in")).to_be_hidden()


def test_the_data_page_saves_itself(tab):
    tab.open("data?source=tips")
    tab.button("Share").click()
    saved = tab.download(tab.page.get_by_role("button", name="Save as a web page")).decode()
    scene = json.loads(saved.partition('id="scene">')[2].partition("</script>")[0])["scene"]
    assert "weights" in [panel["key"] for panel in scene["panels"]]
