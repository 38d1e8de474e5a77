import numpy as np
import pytest
from playwright.sync_api import expect

from regviz.figures import descend


def assert_shows(tab, step):
    """The stage is at this step, the address says so, and the loss is the core's."""
    tab.wait_for_step(step)
    tab.settle()
    seen = tab.experiment
    assert seen.scenario.display.step == step
    assert tab.loss == pytest.approx(seen.run.losses[step], rel=1e-12)
    assert float(tab.readout("loss")) == pytest.approx(tab.loss, rel=1e-4, abs=1e-4)


def pictures(tab):
    return [tab.paths(key) for key in ("data", "surface", "loss")] + [tab.table("numbers")]


def shaded(pixels):
    """Where a chart has the contours' blues and greens."""
    red, green, _ = np.moveaxis(pixels, -1, 0)
    return green > red + 4


def test_the_player_moves_every_panel_and_leaves_the_contours(tab, model):
    tab.open(f"?model={model}")
    assert_shows(tab, 0)
    first, contours = pictures(tab), shaded(tab.pixels("surface"))
    assert contours.mean() > 0.3

    tab.button("Step forward").click(click_count=2)
    assert_shows(tab, 2)
    assert all(now != before for now, before in zip(pictures(tab), first, strict=True))
    tab.click("Step back")
    assert_shows(tab, 1)
    tab.slide("Step", 0.75)
    assert 140 < tab.step < 160
    assert_shows(tab, tab.step)

    tab.choose("Speed", "16×")
    tab.button("Play").click()
    assert_shows(tab, 200)
    expect(tab.button("Play")).to_be_visible()
    assert shaded(tab.pixels("surface"))[contours].mean() > 0.9

    tab.click("Reset")
    assert_shows(tab, 0)
    assert pictures(tab) == first


def test_play_needs_no_server_and_follows_the_speed(tab):
    tab.open("?model=logistic&steps=2000&lr=0.01")
    tab.page.wait_for_load_state("networkidle")
    traffic = len(tab.requests), len(tab.frames)
    assert min(traffic) > 0
    tab.button("Play").click()
    tab.wait_past_step(10)
    assert (len(tab.requests), len(tab.frames)) == traffic
    tab.click("Pause")
    paused = tab.step
    assert_shows(tab, paused)

    # A busy machine can only slow play down, so the lower bound holds on any.
    left = descend.scene(tab.experiment).player.pace[paused:].sum()
    tab.choose("Speed", "4×")
    started = tab.page.evaluate("performance.now()")
    tab.button("Play").click()
    tab.wait_for_step(2000)
    seconds = (tab.page.evaluate("performance.now()") - started) / 1000
    assert 0.9 * left / 4 < seconds < left


def test_the_keyboard_works_the_player_and_the_start(tab):
    tab.open("?steps=2000")
    tab.press("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert_shows(tab, 2)
    tab.page.keyboard.press("Space")
    tab.wait_past_step(4)
    tab.press("Space")
    expect(tab.button("Play")).to_be_visible()
    assert_shows(tab, tab.step)

    tab.slider("Step").focus()
    tab.press("End", "ArrowLeft")
    assert_shows(tab, 1999)
    tab.button("Reset").focus()
    tab.press("Space")
    assert_shows(tab, 0)

    tab.slider("Start").focus()
    tab.press("ArrowRight", "ArrowDown")
    across, up = tab.experiment.run.weights[0, 0]
    assert across > 0 > up
    tab.slider("Learning rate").focus()
    tab.press("ArrowRight")
    assert tab.experiment.scenario.rate > 0.05
    assert_shows(tab, 0)


def test_a_finger_works_the_player_and_the_start(phone):
    phone.open("?model=logistic&steps=2000")
    assert phone.spot("surface")[0] == pytest.approx(phone.spot("data")[0], abs=40)  # stacked
    for name, step in [("Step forward", 1), ("Step forward", 2), ("Step back", 1)]:
        phone.button(name).tap()
        assert_shows(phone, step)
    phone.button("Play").tap()
    phone.wait_past_step(3)
    phone.button("Pause").tap()
    phone.swipe(phone.spot(phone.slider("Step"), 0.05), phone.spot(phone.slider("Step"), 0.5))
    assert 900 < phone.step < 1100
    phone.button("Reset").tap()
    assert_shows(phone, 0)

    with phone.redrawing():
        phone.page.touchscreen.tap(*phone.spot("surface", 0.8, 0.3))
    tapped = phone.experiment.run.weights[0, 0]
    assert (tapped > 0.5).all()
    start = phone.spot(phone.slider("Start"))
    phone.swipe(start, np.add(start, (-60, 60)))
    assert (phone.experiment.run.weights[0, 0] < tapped).all()
    assert_shows(phone, 0)


@pytest.mark.parametrize("model", ["linear", "softmax"])  # the whole surface, and a slice of one
def test_the_path_follows_the_start_and_the_rate_while_the_pointer_is_down(tab, model):
    tab.open(f"?model={model}&step=8")
    left, right = tab.layout("surface", "xaxis.range")
    bottom, top = tab.layout("surface", "yaxis.range")
    path = tab.mark("surface", "this run")

    tab.page.mouse.click(*tab.spot("surface", 0.8, 0.25))
    assert_shows(tab, 8)
    seen = tab.experiment
    clicked = [left + 0.8 * (right - left), top - 0.25 * (top - bottom)]
    assert seen.loss_slice.plane.project(seen.run.weights[0]) == pytest.approx(
        clicked, abs=(top - bottom) / 50
    )

    rate = tab.slider("Learning rate")
    for grip, stops in [
        (tab.slider("Start"), [tab.spot("surface", 0.2, 0.2), tab.spot("surface", 0.3, 0.8)]),
        (rate, [tab.spot(rate, 0.3), tab.spot(rate, 0.45)]),
    ]:
        with tab.holding(tab.spot(grip)) as move:
            for stop in stops:
                before = path.get_attribute("d")
                move(*stop)
                expect(path).not_to_have_attribute("d", before)
                tab.settle()
        assert_shows(tab, 8)
    assert {"start", "lr"} <= set(tab.query)
    assert tab.layout("surface", "yaxis.range") == pytest.approx([bottom, top])


def test_rapid_drags_end_on_the_last_value(tab):
    tab.open("?model=softmax&n=500&step=30")
    rate = tab.slider("Learning rate")
    start, end = tab.spot(rate, 0.1), tab.spot(rate, 0.5)
    # A start nearer to the left or right edge would make the chart pan.
    spots = [tab.spot("surface", *at) for at in [(0.25, 0.1), (0.75, 0.2), (0.5, 0.9), (0.3, 0.7)]]
    mouse = tab.page.mouse
    for first, last in [spots[:2], (start, end), spots[2:]]:
        mouse.move(*first)
        mouse.down()
        mouse.move(*last, steps=12)
        mouse.up()
    assert_shows(tab, 30)
    assert tab.spot(tab.slider("Start")) == pytest.approx(spots[-1], abs=2)
    assert tab.query["lr"] == rate.get_attribute("aria-valuetext")
    dragged = pictures(tab)
    tab.reload()
    assert pictures(tab) == dragged


def test_playhead_zoom_and_camera_survive_a_change_of_settings(tab):
    tab.open("?model=logistic&surface=3d&step=12")
    whole = tab.layout("data", "xaxis.range")
    tab.chart_menu("data", "Zoom in")
    zoomed = tab.layout("data", "xaxis.range")
    assert np.ptp(zoomed) < np.ptp(whole)
    usual = tab.layout("surface", "scene.camera.eye")
    middle = tab.spot(tab.panel("surface").locator(".rv-frame"))
    with tab.holding(middle) as move:
        move(*np.add(middle, (80, 20)), steps=4)
    turned = tab.layout("surface", "scene.camera.eye")
    assert turned != pytest.approx(usual, abs=0.1)

    with tab.redrawing():
        tab.button("New labels").click()
    assert tab.query["labels"] == "1"
    assert_shows(tab, 12)
    assert tab.layout("data", "xaxis.range") == zoomed
    assert tab.layout("surface", "scene.camera.eye") == pytest.approx(turned, abs=0.05)

    tab.click("Contours")
    assert shaded(tab.pixels("surface")).mean() > 0.3
    tab.chart_menu("data", "Whole view")
    assert tab.layout("data", "xaxis.range") == whole


def test_a_diverged_run_plays_to_its_end_and_says_why(tab):
    tab.open("?lr=5")
    run = tab.experiment.run
    assert run.status == "diverged"
    tab.choose("Speed", "16×")
    tab.button("Play").click()
    tab.wait_for_step(len(run.losses) - 1)
    assert tab.loss == pytest.approx(run.losses[-1], rel=1e-12)
    assert run.notes[0] in tab.notes
    for word in ("NaN", "Infinity"):
        assert word not in tab.stage.inner_text() + str(pictures(tab))


def test_a_change_of_theme_recolours_the_charts(tab):
    tab.open()
    ink, accent = (
        tab.layout("data", "font.color"),
        tab.mark("data", "model").get_attribute("stroke"),
    )
    assert tab.pixels("data").mean() > 200
    tab.page.get_by_test_id("stMainMenu").click()
    tab.page.get_by_role("menuitemradio", name="Dark").click()
    expect(tab.mark("data", "model")).not_to_have_attribute("stroke", accent)
    tab.press("Escape")
    assert tab.layout("data", "font.color") != ink
    assert tab.pixels("data").mean() < 70


def test_kept_runs_race_under_one_playhead_and_travel_in_the_link(tab):
    tab.open("?optimizer=momentum")
    tab.click("Keep to compare")
    tab.slide("Learning rate", 0.5)
    tab.reload()
    (kept, _), label = tab.experiment.runs.kept[0], "A: Momentum, η = 0.05"
    assert (kept.optimizer, kept.lr) == ("momentum", 0.05)
    assert tab.experiment.scenario["lr"] != 0.05
    before = [tab.path(panel, label) for panel in ("surface", "loss")]
    tab.click("Step forward")
    assert not {tab.path(panel, label) for panel in ("surface", "loss")} & {*before}
    assert tab.number("loss of A") == pytest.approx(
        tab.experiment.runs.kept[0][1].losses[1], abs=1e-4
    )
    tab.click("Keep to compare")
    tab.click("Remove A")
    removed, run_b = tab.experiment.scenario["race"]  # A's place stays empty, so B keeps its letter
    assert (removed, run_b[1]) == (None, tab.experiment.scenario.rate)
