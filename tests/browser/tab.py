"""The app in one browser tab, as a user meets it. It suits any page that has a stage.

Panels are named by their keys; buttons, sliders, handles and marks by their labels.
Whatever talks to the server returns once the answer is drawn and the address is written.
"""

import io
import os
import re
import unicodedata
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from regviz.scenario import links
from tests.opening import open_link

PATIENCE = 90 if os.environ.get("CI") else 30  # seconds; only a failing test waits this long
STAGE = "document.querySelector('[data-stage]')"
# Its complaints while the connection is down, and when its usage statistics go nowhere.
STREAMLIT_SAYS = ("Cannot send rerun backMessage", "Undefined metrics config")
SETTLED = f"""() => {{
  if (document.querySelector('[data-testid=stException]')) return true;
  const root = {STAGE};
  const idle = document.querySelector('[data-test-script-state=notRunning]');
  if (!idle || !root?.dataset.step) return false;
  if (window.regvizFont && ![...document.fonts].some((font) => /regviz/.test(font.family)))
    return false;
  const {{ channel, sweeps, scenes, panels }} = root.parentNode.regviz;
  if (channel.inFlight || sweeps.unpacking || (channel.unsettled && !channel.held)) return false;
  return Number(root.dataset.scenes) === scenes && !panels.some((panel) => panel.refreshing);
}}"""


def as_number(text):
    """Read "−1.5", "86%" or "2.5×10⁻⁷"."""
    plain = unicodedata.normalize("NFKC", text.replace("×10", "e")).replace("−", "-")
    return float(plain.removesuffix("%"))


class Tab:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.stage = page.locator("[data-stage]")
        self.sidebar = page.get_by_test_id("stSidebar")
        self.errors = []
        self.requests = []  # every address asked for
        self.frames = []  # every websocket message, either way
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._on_console)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", self._on_websocket)

    def _on_console(self, message):
        # Below the root, Streamlit finds its base path by asking for addresses that may not exist.
        if message.text.startswith(STREAMLIT_SAYS):
            return
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _on_websocket(self, websocket):
        self.requests.append(websocket.url)
        for event in ("framesent", "framereceived"):
            websocket.on(event, lambda payload: self.frames.append(payload))  # noqa: PLW0108

    def faults(self):
        """JavaScript errors, exceptions on the page, and requests to other hosts."""
        hosts = ("", urlsplit(self.server).netloc)  # blob: and data: addresses have none
        foreign = [url for url in self.requests if urlsplit(url).netloc not in hosts]
        return [*self.errors, *self.page.get_by_test_id("stException").all_inner_texts(), *foreign]

    # Going places

    def open(self, link=""):
        """Open a link such as "?model=logistic" or "redundancy?classes=4"."""
        self.page.goto(f"{self.server}/{link}")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def turn_to(self, title):
        """Go to another page through the navigation bar."""
        summary = self.stage.locator(".rv-summary")
        before = summary.inner_text()
        link = self.page.get_by_role("link", name=title, exact=True)
        if not link.is_visible():  # a phone keeps the pages in a menu
            self.page.locator('[class*="st-key-menu_"] button:visible').click()
        link.click()
        expect(summary).not_to_have_text(before)
        self.settle()

    def view(self, title):
        """Go to another tab of the page, or another model."""
        with self.redrawing():
            self.page.get_by_role("radio", name=title, exact=True).click()

    model = view

    def source(self, title):
        """Choose from the Data page's menu."""
        self.page.locator("[class*=st-key-set_source] input").click()
        self.page.get_by_role("option", name=title, exact=True).click()

    # Waiting

    def settle(self):
        """Wait until every report is answered and drawn."""
        self.page.wait_for_function(SETTLED)
        assert self.faults() == [], self.faults()

    def wait_for_step(self, step):
        expect(self.stage).to_have_attribute("data-step", str(step))

    def wait_past_step(self, step):
        self.page.wait_for_function(f"Number({STAGE}.dataset.step) > {step}")

    @contextmanager
    def redrawing(self):
        """Wait, after the block, for the new scene that it causes. Sidebar widgets need this."""
        self.stage.evaluate("root => delete root.dataset.scenes")
        yield
        self.settle()

    # Reading

    @property
    def step(self):
        return int(self.stage.get_attribute("data-step"))

    @property
    def loss(self):
        return float(self.stage.get_attribute("data-loss"))

    @property
    def url(self):
        return self.page.evaluate("location.href")

    @property
    def query(self):
        return links.split(self.url)[1]

    @property
    def experiment(self):
        """What the core makes of the address."""
        return open_link(self.url)

    @property
    def notes(self):
        """The notes on the stage, and what it says of a run that went wrong."""
        return " ".join(self.stage.locator(".rv-notes, .rv-alert").all_text_contents())

    @property
    def notices(self):
        """Streamlit's warnings, such as those about a bad link."""
        return self.page.get_by_test_id("stAlert").all_inner_texts()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def slider(self, name):
        """A slider or a handle on the stage."""
        return self.stage.get_by_role("slider", name=name, exact=True)

    def panel(self, key):
        return self.stage.locator(f"[data-panel='{key}']")

    def text(self, panel):
        return self.panel(panel).inner_text()

    def table(self, panel):
        """The cells of a board, row by row."""
        rows = self.panel(panel).locator("tbody tr")
        return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.textContent))")

    def number(self, label):
        """A readout's value."""
        return as_number(self.readout(label))

    def readout(self, label):
        readouts = self.stage.locator(".rv-readouts > span")
        return (
            readouts.filter(has_text=re.compile(f"^{re.escape(label)} ")).locator("b").inner_text()
        )

    def mark(self, panel, label):
        return self.panel(panel).locator(f'[data-mark="{label}"]')

    def path(self, panel, label):
        """A mark's SVG path."""
        return self.mark(panel, label).get_attribute("d")

    def paths(self, panel):
        """The SVG path of every mark of a chart, labelled or not."""
        marks = self.panel(panel).locator(".rv-layer path")
        return marks.evaluate_all("marks => marks.map(mark => mark.getAttribute('d'))")

    def layout(self, panel, path):
        """A part of the layout that Plotly drew, such as "xaxis.range"."""
        return self.panel(panel).locator(".rv-plot").evaluate(f"plot => plot._fullLayout.{path}")

    def pixels(self, panel):
        """A chart as it is on screen: `(height, width, 3)`."""
        picture = self.panel(panel).locator(".rv-frame").screenshot()
        return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=int)

    # Acting

    def click(self, name):
        """Click a button on the stage."""
        self.button(name).click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def download(self, button):
        """The content of the file that a button saves."""
        with self.page.expect_download() as saving:
            button.click()
        return saving.value.path().read_bytes()

    def upload(self, content, name="table.csv"):
        """Give the Data page a file."""
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def choose(self, menu, option):
        """Choose from a menu on the stage."""
        self.stage.get_by_role("combobox", name=menu, exact=True).select_option(label=option)

    def chart_menu(self, panel, item):
        """Choose from a chart's ⋯ menu."""
        if not self.panel(panel).locator("details[open]").count():
            self.panel(panel).get_by_label("Chart options").click()
        self.panel(panel).get_by_role("button", name=item, exact=True).click()
        self.settle()

    def spot(self, target, across=0.5, down=0.5):
        """A place on the screen, as shares of a locator's box or of a panel's plot area."""
        if isinstance(target, str):
            target = self.panel(target).locator(".rv-layer")
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        return np.array([box["x"] + across * box["width"], box["y"] + down * box["height"]])

    @contextmanager
    def holding(self, spot):
        """Keep the mouse button down from this spot on. Yields `move(x, y, steps=1)`."""
        self.page.mouse.move(*spot)
        self.page.mouse.down()
        yield self.page.mouse.move
        self.page.mouse.up()
        self.settle()
        expect(self.stage.locator(".rv-axes")).to_have_count(0)  # Plotly has its axes back

    def drag(self, handle, right, down):
        """Drag a handle by so many pixels."""
        spot = self.spot(self.slider(handle))
        with self.holding(spot) as move:
            move(*np.add(spot, (right, down)), steps=4)

    def slide(self, slider, share):
        """Drag a slider from its middle to a share of its length."""
        with self.holding(self.spot(self.slider(slider))) as move:
            move(*self.spot(self.slider(slider), share), steps=4)

    def swipe(self, start, end):
        """Drag a finger between two spots, and wait for the answer."""
        self.touch_and_move(start, end)
        self.settle()

    def touch_and_move(self, start, end):
        screen = self.page.context.new_cdp_session(self.page)
        for i, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
            touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        screen.detach()
