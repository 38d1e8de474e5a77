"""Lessons, the presenter view, sharing and exports."""

import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from tests.browser.tab import Tab


def test_next_walks_through_every_lesson_on_a_phone(phone):
    phone.page.goto(f"{phone.server}/lessons")
    phone.page.get_by_role("button", name="The fit is not the truth").click()
    banner = phone.page.get_by_role("region", name="Lesson")
    for number, (key, lesson) in enumerate(LESSONS.items(), 1):
        expect(banner).to_contain_text(f"{number}. {lesson.title}")
        phone.settle()
        assert links.split(phone.url)[0] == lesson.page
        assert phone.query["lesson"] == key
        phone.click("Reveal")
        expect(banner).to_contain_text(lesson.answer[:12])
        assert phone.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
        if number < len(LESSONS):
            phone.button("Next").click()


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
    expected = np.array(list(segno.make(link, error="l", micro=False).matrix_iter(border=4)))
    tab.page.wait_for_timeout(400)  # the dialog fades in
    picture = Image.open(io.BytesIO(code.screenshot())).convert("L")
    assert picture.width > 450
    assert np.array_equal(
        np.array(picture.resize(expected.shape, Image.Resampling.NEAREST)) < 128, expected
    )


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
