"""Lessons, the presenter view, sharing and exports."""

import io
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from tests.browser.tab import Tab


def front_door(tab, key=None):
    tab.page.goto(f"{tab.server}/lessons")
    if key:
        tab.page.get_by_role("link", name=BUILT_IN.lessons[key].title).click()
        assert_in_lesson(tab, key)


def assert_in_lesson(tab, key):
    expect(tab.page.get_by_role("heading", name=BUILT_IN.lessons[key].title)).to_be_visible()
    tab.settle()
    assert (links.split(tab.url)[0], tab.query["lesson"]) == (BUILT_IN.lessons[key].page, key)


@pytest.mark.parametrize("name", ["loss", "descent", "softmax", "after"])
def test_a_student_walks_a_track_on_a_phone_and_finds_it_finished(phone, name):
    keys = BUILT_IN.track(name)
    front_door(phone, keys[0])
    for key in keys:
        assert_in_lesson(phone, key)
        choices = phone.page.get_by_role("radiogroup", name="Your prediction")
        choices.locator(f"[value='{BUILT_IN.lessons[key].right}']").tap()
        expect(phone.button("Reveal")).to_be_in_viewport(ratio=1)
        if (play := phone.button("Play")).is_visible():
            play.click(trial=True)  # Reveal does not cover it
            assert play.bounding_box()["y"] + 40 < phone.button("Reveal").bounding_box()["y"]
        phone.click("Reveal")
        expect(phone.stage.get_by_text("”. Right.")).to_be_in_viewport()
        assert phone.query["choice"] == str(BUILT_IN.lessons[key].right)
        assert phone.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
        phone.button("Finish" if key == keys[-1] else "Next").click()
    expect(phone.page.get_by_role("link", name=re.compile("finished$"))).to_have_count(len(keys))


def test_back_leaves_a_lesson(tab):
    front_door(tab, "new-labels")
    tab.stage.get_by_role("radio").first.check()
    tab.click("Reveal")
    tab.button("Next").click()
    assert_in_lesson(tab, "gaussian")
    tab.page.evaluate("history.back()")
    assert_in_lesson(tab, "new-labels")
    tab.page.evaluate("history.back()")
    expect(
        tab.page.get_by_role("heading", name="Where do loss functions come from?")
    ).to_be_visible()
    assert links.split(tab.url) == ("lessons", {})
    tab.open("?lesson=sigmoid")
    tab.page.go_back()
    expect(
        tab.page.get_by_role("heading", name="Where do loss functions come from?")
    ).to_be_visible()


def test_space_plays_after_next_and_a_clicker_drives_the_presenter_view(tab):
    tab.open("?lesson=surface&present=1")
    tab.button("Next").press("Enter")
    assert_in_lesson(tab, "gradient")
    tab.page.keyboard.press("Space")
    tab.wait_past_step(2)
    tab.press("Space", "PageDown")
    assert (tab.query["lesson"], tab.query["reveal"]) == ("gradient", "1")
    tab.page.keyboard.press("PageDown")
    assert_in_lesson(tab, "cliff")
    tab.settle()
    tab.stage.get_by_role("combobox", name="Left chart").focus()  # a menu must not take the clicker
    tab.page.keyboard.press("PageUp")
    assert_in_lesson(tab, "gradient")
    tab.button("Share").click()
    dialog = tab.page.get_by_role("dialog")
    assert "present" not in dialog.locator("code").inner_text()
    dialog.get_by_role("button", name="Make this a lesson").click()
    expect(dialog.locator("code").last).to_contain_text("correlation=0.9")


def test_a_formula_is_typeset_in_its_font_and_its_terms_light_their_marks(tab):
    tab.open("likelihood?tab=derivation&model=logistic")
    expect(tab.panel("derivation")).to_contain_text("Change the sign: the cross-entropy")
    tab.page.wait_for_function(
        "[...document.fonts].some((f) => f.family.includes('regviz') && f.status === 'loaded')"
    )
    before = tab.pixels("distributions")
    tab.panel("derivation").locator("math [data-term=y]").first.hover()
    lit = tab.stage.locator(".rv-layer .rv-lit")
    assert {each.get_attribute("data-mark") for each in lit.all()} == {"label"}
    assert np.abs(tab.pixels("distributions") - before).mean() > 2
    tab.button("Share").click()
    saved = tab.download(tab.page.get_by_role("button", name="Save as a web page"))
    assert b"font-family: regviz-maths; src: url(data:" in saved


def test_a_lessons_link_opens_its_page_and_its_buttons_reach_the_sidebar(tab):
    tab.open("?lesson=sigmoid")
    assert links.split(tab.url)[0] == "noise"
    tab.open("?lesson=one-rule")
    tab.click("Softmax")
    expect(tab.sidebar.get_by_text("Classes")).to_be_visible()
    tab.click("Close")
    assert "lesson" not in tab.query
    assert tab.query["model"] == "softmax"


def test_the_presenter_view_fills_a_frame_on_another_page(tab):
    tab.page.goto(f"{tab.server}/_stcore/health")
    address = f"{tab.server}/?present=1&embed=true&step=7"
    tab.page.set_content(
        f'<iframe src="{address}" width=1280 height=720 style="border:0"></iframe>'
    )
    frame = tab.page.frame_locator("iframe")
    stage = frame.locator("[data-stage]")
    expect(stage).to_have_attribute("data-step", "7")
    frame.get_by_role("button", name="Step forward").click()
    expect(stage).to_have_attribute("data-step", "8")
    assert not frame.get_by_test_id("stSidebar").count()
    box = frame.locator(".rv-screen").bounding_box()
    assert box["width"] > 1200
    assert 690 < box["y"] + box["height"] < 730


@pytest.mark.parametrize("link", ["?model=softmax", "?model=softmax&present=1"])
def test_axis_titles_stand_clear_of_the_charts_edge(tab, link):
    tab.open(link)
    gaps = tab.stage.locator(".xtitle").evaluate_all(
        """titles => titles.map(title => title.ownerSVGElement.getBoundingClientRect().bottom
            - title.getBoundingClientRect().bottom)"""
    )
    assert min(gaps) >= 1


def test_share_gives_the_link_to_this_view_and_its_code(tab):
    tab.open("redundancy?classes=4")
    tab.drag("Shift ψ", 30, 30)
    tab.button("Share").click()
    dialog = tab.page.get_by_role("dialog")
    link = dialog.locator("code").inner_text()
    assert links.split(link) == links.split(tab.url)
    assert link.startswith(tab.server)
    assert "psi=" in link
    code = dialog.get_by_role("img", name="QR code")
    code.evaluate("image => image.decode()")
    screen = Image.open(io.BytesIO(tab.page.screenshot(animations="disabled")))  # it fades in
    assert code.bounding_box()["width"] > 450
    assert [each.text for each in zxingcpp.read_barcodes(screen)] == [link]


def test_a_saved_page_plays_with_no_network(tab, browser, tmp_path):
    tab.open("?model=softmax&step=5")
    losses, picture = tab.experiment.run.losses, tab.paths("data")
    tab.button("Share").click()
    assert b"def descend" in tab.download(tab.page.get_by_role("button", name="Take it home"))
    content = tab.download(tab.page.get_by_role("button", name="Save as a web page"))
    (path := tmp_path / "run.html").write_bytes(content)
    with browser.new_context(offline=True) as context:
        saved = Tab(context.new_page(), "")
        saved.page.goto(path.as_uri())
        saved.wait_for_step(5)
        assert len(saved.paths("data")) == len(picture)
        saved.button("Play").click()
        saved.wait_past_step(8)
        saved.slider("Step").press("End")
        saved.wait_for_step(200)
        assert saved.loss == pytest.approx(losses[200], rel=1e-12)
        assert saved.pixels("surface").std() > 10
        assert saved.faults() == []


@pytest.mark.parametrize("surface", ["contours", "3d"])
def test_a_saved_chart_is_the_one_on_screen(tab, surface):
    tab.open(f"?step=12&surface={surface}")
    screen, panel = tab.pixels("surface"), tab.panel("surface")
    panel.get_by_label("Chart options").click()
    png, svg = (
        tab.download(panel.get_by_role("button", name=f"Save as {kind}")) for kind in ("PNG", "SVG")
    )
    saved = np.array(Image.open(io.BytesIO(png)).convert("RGB").reduce(2), dtype=int)
    assert np.abs(saved[30 : 30 + len(screen) - 2, :480] - screen[:-2, :480]).mean() < 8
    accent = np.abs(saved[30 : len(screen)] - [0x69, 0x29, 0xC4]).sum(axis=-1) < 90
    assert accent.sum() > 30  # the path, which Plotly does not draw in two dimensions
    assert "Loss surface" in "".join(ET.fromstring(svg).itertext())
