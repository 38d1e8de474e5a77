"""A presenter and a class's phones."""

import csv
import io
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from tests.browser.programs import needed
from tests.browser.server import HOST, ROOT, free_port, running, serving
from tests.browser.tab import Tab

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
UNCOVERED = """node => {
  node.scrollIntoView({ block: "center" });
  const { x, y, width, height } = node.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === node;
}"""


@pytest.fixture
def stack():
    with ExitStack() as made:
        yield made


@pytest.fixture
def new_browser(browser, stack):
    def made(address, **kind):
        return Tab(stack.enter_context(browser.new_context(**kind)).new_page(), address)

    return made


def choices(tab):
    return tab.page.get_by_role("radiogroup", name="Your prediction").get_by_role("radio")


def vote(tab, number):
    choices(tab).nth(number - 1).check()
    expect(tab.stage.get_by_text("Your vote is counted.")).to_be_visible()


def counts(presenter):
    return presenter.page.get_by_role("region", name="Class predictions")


def split(presenter):
    return counts(presenter).locator("td b")


def join_screen(presenter):
    return presenter.page.get_by_role("dialog", name="Join the poll")


def ask(presenter, button="Ask the class"):
    presenter.click(button)
    expect(join_screen(presenter)).to_be_visible()
    presenter.press("Escape")
    return presenter.stage.get_by_role("link").get_attribute("href")


def saved_counts(presenter):
    """The digits of each poll's counts."""
    saved, polls = presenter.download(presenter.button("Download counts")), {}
    for row in csv.DictReader(io.StringIO(saved.decode("utf-8-sig"))):
        polls[row["poll"]] = polls.get(row["poll"], "") + row["count"]
    return list(polls.values())


def scanned(tab):
    screen = Image.open(io.BytesIO(tab.page.screenshot()))
    return [each.text for each in zxingcpp.read_barcodes(screen)]


def in_lesson(tab, key):
    expect(tab.page.get_by_role("heading", name=BUILT_IN.lessons[key].title)).to_be_visible()


def test_a_class_does_two_lessons_through_reloads_a_late_arrival_and_a_restart(new_browser):
    with serving() as address:
        presenter = new_browser(address, viewport={"width": 1366, "height": 768})
        first, second, late = (new_browser(address, **PHONE) for _ in range(3))
        presenter.open("?lesson=new-labels&present=1")
        link = ask(presenter)
        first.page.goto(link)
        second.page.goto(presenter.url)  # copied from the projector, with present=1
        for phone, number in ((first, 1), (first, 2), (second, 2)):
            expect(phone.button("Leave the poll")).to_be_visible()
            vote(phone, number)
        assert first.button("New labels").evaluate(UNCOVERED)
        first.click("New labels")
        first.reload()
        expect(choices(first).nth(1)).to_be_checked()
        expect(first.button("Reveal")).to_be_disabled()
        presenter.reload()
        expect(counts(presenter)).to_have_text("2 students have chosen.")

        presenter.press("PageDown")
        expect(split(presenter)).to_have_text(["0", "2", "0"])
        expect(choices(first).first).to_be_disabled()
        ask_again(presenter, first, second)
        vote(first, 3)
        vote(second, 2)
        presenter.press("PageDown")
        expect(split(presenter)).to_have_text(["0", "0", "2", "1", "0", "1"])
        presenter.press("PageDown")
        expect(first.stage.get_by_text("true line each time”. Not right.")).to_be_visible()
        expect(second.stage.get_by_text("”. Right.")).to_be_visible()
        for part in (presenter.stage.locator(".rv-frame").first, counts(presenter)):
            expect(part).to_be_in_viewport(ratio=0.99)

        presenter.page.keyboard.press("PageDown")  # to a lesson on another page
        late.page.goto(f"{address}/lessons")
        late.page.get_by_role("button", name="Join a class poll").click()
        late.page.get_by_role("textbox").fill(links.split(link)[1]["poll"].lower())
        late.button("Join the poll").click()
        for tab in (presenter, first, second, late):
            in_lesson(tab, "gaussian")
        vote(late, 3)
        vote(first, 1)  # the right one, which this lesson shows first
        expect(counts(presenter)).to_have_text("2 students have chosen.")
        expect(first.page.get_by_role("link", name="Noise")).to_have_count(0)
        presenter.click("Show the split")
        presenter.button("Ask again").dispatch_event("click", {"detail": 2})  # of a double click
        presenter.settle()
        expect(split(presenter)).to_have_text(["1", "0", "1"])
        assert saved_counts(presenter) == ["020011101"]
        for tab in (presenter, first, second, late):
            tab.settle()

    after_a_restart(address, presenter, first)


def scroll_past_the_question(phone):
    phone.page.set_viewport_size({"width": 390, "height": 500})
    phone.stage.locator(".rv-panel").last.evaluate("node => node.scrollIntoView()")
    expect(choices(phone).first).not_to_be_in_viewport()


def ask_again(presenter, *phones):
    for phone in phones:
        scroll_past_the_question(phone)
    presenter.press("PageUp")
    expect(split(presenter)).to_have_count(0)
    for phone in phones:
        expect(phone.stage.get_by_text("Choose again")).to_be_visible()
        expect(choices(phone).first).to_be_in_viewport()


def after_a_restart(address, presenter, first):
    scroll_past_the_question(first)
    with serving(port=urlsplit(address).port):
        for tab in (presenter, first):
            expect(tab.page.get_by_text("No poll has the code")).to_be_visible()
            tab.errors.clear()  # the browser reports each failed attempt to connect
            tab.settle()
            expect(tab.button("Close this notice")).to_be_in_viewport()
        presenter.reload()
        assert saved_counts(presenter) == ["020011101"]
        first.click("Close this notice")
        expect(first.page.get_by_test_id("stAlert")).to_have_count(0)
        first.click("Reveal")
        expect(first.stage.get_by_text("”. Right.")).to_be_visible()
        first.page.goto(ask(presenter))
        vote(first, 1)
        expect(counts(presenter)).to_have_text("1 student has chosen.")
        presenter.click("Close the poll")
        expect(first.page.get_by_text("The poll has ended.")).to_be_visible()
        assert saved_counts(presenter) == ["020011101", "001"]


def test_the_join_screen_fills_the_projector_and_a_second_class_starts_fresh(new_browser, server):
    presenter = new_browser(server, viewport={"width": 1366, "height": 768})
    phone, screen = new_browser(server, **PHONE), join_screen(presenter)
    presenter.open("?lesson=new-labels&present=1")
    presenter.click("Ask the class")
    expect(screen).to_contain_text("accepts connections only from this computer")
    assert screen.get_by_role("img").bounding_box()["height"] > 0.9 * 768
    (link,) = scanned(presenter)
    phone.page.goto(link)
    expect(screen).to_contain_text("1 student has joined")
    vote(phone, 2)
    presenter.press("PageDown")
    expect(screen).to_be_hidden()
    expect(counts(presenter)).to_have_text("1 student has chosen.")  # and no split

    presenter.click("Show the join screen")
    presenter.click("Change the address")
    for typed, shown in (
        ("my laptop", "is not an address"),
        ("10.0.0.7:80", "10.0.0.7:80/lessons"),
    ):
        screen.get_by_role("textbox").fill(typed)
        presenter.press("Enter")
        expect(screen).to_contain_text(shown)
    assert scanned(presenter) == [link.replace(server, "http://10.0.0.7:80")]
    presenter.press("Escape")
    presenter.click("Reveal")

    presenter.open("?lesson=new-labels&present=1")
    presenter.click("Ask the class")
    expect(presenter.button("Resume that poll")).to_be_visible()
    assert ask(presenter, "Start a new poll") != link
    expect(counts(presenter)).to_have_text("0 students have chosen.")
    expect(presenter.stage.locator(".rv-answer")).to_be_empty()
    assert saved_counts(presenter) == ["010"]


def test_a_drag_and_a_vote_stay_in_the_lesson_in_which_they_were_made(new_browser, server):
    presenter, student = new_browser(server), new_browser(server)
    presenter.open("?lesson=cliff&present=1")
    student.page.goto(ask(presenter))
    vote(student, 1)
    rate, mouse = student.slider("Learning rate"), student.page.mouse
    rate.hover()
    box = rate.bounding_box()
    mouse.down()
    mouse.move(box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2)
    expect(rate).not_to_have_attribute("aria-valuetext", "0.3")
    choices(student).nth(2).dispatch_event("click")  # which waits for the drag to end
    expect(student.stage.get_by_text("Sending your vote")).to_be_visible()
    presenter.click("Next")
    in_lesson(student, "conditioning")
    mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    mouse.up()
    for tab in (student, presenter):
        tab.settle()
        expect(tab.slider("Learning rate")).to_have_attribute("aria-valuetext", "0.015")
    expect(student.stage.get_by_text("Choose your prediction.")).to_be_visible()
    expect(counts(presenter)).to_have_text("0 students have chosen.")
    rate.click(position={"x": 20, "y": box["height"] / 2})  # the next gesture works
    expect(rate).not_to_have_attribute("aria-valuetext", "0.015")
    presenter.click("Close the poll")


def timers_of(tab):
    """A list that grows with each timer that the server tells this browser to start."""
    timers = []

    def note(frame):
        if (message := ForwardMsg.FromString(frame)).HasField("auto_rerun"):
            timers.append(message.auto_rerun)

    tab.page.on("websocket", lambda socket: socket.on("framereceived", note))
    return timers


# Each private part that regviz uses is then missing, for regviz alone.
CHANGED_STREAMLIT = """
import runpy
from regviz.ui import internals

internals.run_context = internals.running_server = object
runpy.run_path({app!r})
"""


def test_a_poll_uses_a_timer_only_if_streamlits_private_parts_change(new_browser, server, tmp_path):
    (script := tmp_path / "app.py").write_text(CHANGED_STREAMLIT.format(app=str(ROOT / "app.py")))
    with serving(script=script) as changed_server:
        for address in (server, changed_server):
            presenter, student = new_browser(address), new_browser(address)
            timers = timers_of(student)
            presenter.open("?lesson=cliff&present=1")
            student.page.goto(ask(presenter))
            vote(student, 1)
            expect(counts(presenter)).to_have_text("1 student has chosen.")
            presenter.click("Next")
            in_lesson(student, "conditioning")
            assert bool(timers) == (address == changed_server)
            assert student.faults() == presenter.faults() == []
            presenter.click("Close the poll")


def test_the_manuals_caddyfile_sends_a_polls_students_to_its_process(new_browser, stack, tmp_path):
    caddy, port = needed("caddy"), free_port()
    site = re.findall(
        r"(?s)regviz\.example\.edu (\{.*?\n\})\n```",
        (ROOT / "docs/deployment.md").read_text("utf-8"),
    )[1]
    for path, usual in (("a", "127.0.0.1:8501"), ("b", "127.0.0.1:8502")):
        own = stack.enter_context(serving(f"--server.baseUrlPath={path}"))
        site = site.replace(usual, urlsplit(own).netloc)
    (file := tmp_path / "Caddyfile").write_text(
        f"{{\nadmin off\ndefault_bind {HOST}\n}}\nhttp://{HOST}:{port} {site}\n"
    )
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    address = stack.enter_context(running([caddy, "run", "--config", file], port, **homes))
    presenter, student = new_browser(address), new_browser(address, **PHONE)
    presenter.open("b/?lesson=sigmoid&present=1")
    link = ask(presenter)
    assert link.startswith(f"{address}/b/?poll=")
    student.page.goto(link.replace("/b/", "/"))
    expect(student.page.get_by_text("No poll has the code")).to_be_visible()
    student.page.goto(link)
    vote(student, 1)
    expect(counts(presenter)).to_have_text("1 student has chosen.")


def test_a_shared_link_has_the_step_on_screen_and_no_answer_unless_asked(tab):
    tab.open("?lesson=surface&choice=2&reveal=1")
    expect(choices(tab).first).to_be_disabled()
    tab.button("Play").click()
    tab.wait_past_step(3)
    tab.button("Share").click()
    dialog = tab.page.get_by_role("dialog")
    query = links.split(dialog.locator("code").inner_text())[1]
    assert (int(query["step"]), query.keys() & {"choice", "reveal"}) == (tab.step, set())
    dialog.get_by_text("Include my choice").click()
    expect(dialog.locator("code")).to_contain_text("choice=2&reveal=1")
    expect(dialog).to_contain_text("accepts connections only from this computer")
    dialog.get_by_text("Change the address").click()
    dialog.get_by_role("textbox").fill("https://regviz.example.edu/a")
    dialog.get_by_role("button", name="Use this address").click()
    expect(dialog.locator("code")).to_contain_text("https://regviz.example.edu/a/?")
