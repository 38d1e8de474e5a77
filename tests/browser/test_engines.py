"""A short tour in Firefox and in WebKit, which is Safari's engine. Selenium drives them."""

import io
import os
import subprocess
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.support.ui import WebDriverWait

import regviz
from regviz.scenario.pages import TITLES
from tests.browser.programs import needed
from tests.browser.server import ROOT
from tests.browser.tab import PATIENCE, SETTLED, STAGE
from tests.opening import open_link

WATCH = """window.errors = [];
for (const name of ["error", "unhandledrejection"])
  addEventListener(name, (event) => errors.push(String(event.message ?? event.reason)));"""


def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = needed("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder))
    driver = needed("geckodriver", ROOT / ".ci/gecko/bin/geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def webkit(stack):
    driver, command = (
        needed("WebKitWebDriver"),
        [needed("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"],
    )
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(driver, env=environment)
    )


@pytest.fixture(params=["firefox", "webkit"])
def engine(request, tmp_path):
    with ExitStack() as stack:
        driver = stack.enter_context(
            firefox(tmp_path) if request.param == "firefox" else webkit(stack)
        )
        driver.set_window_size(1366, 900)
        yield Tour(driver)


class Tour:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def until(self, expression):
        return WebDriverWait(self.driver, PATIENCE, 0.1).until(
            lambda _: self.run(f"return {expression}"), expression
        )

    def find(self, selector):
        return self.until(f"document.querySelector({selector!r})")

    def click(self, tag, words):
        self.until(
            f"[...document.querySelectorAll({tag!r})].find((each) => "
            f"each.innerText.trim().endsWith({words!r}))"
        ).click()

    def settle(self):
        self.until(f"({SETTLED})()")
        assert self.run("return [...errors, ...document.querySelectorAll('.stException')]") == []

    def changed_loss(self, before):
        self.until(f"{STAGE}.dataset.loss !== {before!r}")
        self.until(f"{STAGE}.parentNode.regviz.sweeps.loaded?.final ?? true")
        self.settle()
        return self.run(f"return {STAGE}.dataset.loss")

    def drag(self, name, right, down):
        before, handle = self.driver.current_url, self.find(f"[data-stage] [aria-label='{name}']")
        first = self.run(f"return {STAGE}.dataset.loss")
        webdriver.ActionChains(self.driver).click_and_hold(handle).move_by_offset(
            right, down
        ).perform()
        self.changed_loss(first)  # while the pointer is still down
        webdriver.ActionChains(self.driver).release().perform()
        self.until(f"location.href !== {before!r}")
        self.settle()
        return float(self.run(f"return {STAGE}.dataset.loss"))

    def colored(self):
        """How many pixels of the first chart are not gray."""
        picture = Image.open(io.BytesIO(self.find(".rv-frame").screenshot_as_png)).convert("RGB")
        return (np.ptp(np.asarray(picture), axis=-1) > 20).sum()

    def see_marks(self, title):
        """On a busy machine WebKit's screenshot may be of a frame from before they were drawn."""
        WebDriverWait(self.driver, PATIENCE, 0.1).until(
            lambda _: self.colored() > 200, f"{title} shows no marks"
        )


# Selenium's WebKit driver uses a deprecated argument of Selenium's.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
def test_the_tour(engine, server, tmp_path):
    engine.driver.get(f"{server}/?model=logistic")
    engine.run(WATCH)
    engine.settle()
    engine.click("button", "Play")
    engine.until(f"Number({STAGE}.dataset.step) > 10")
    engine.click("button", "Pause")
    engine.until("location.search.includes('step')")
    for name, right, down in (("Start", 40, 20), ("Learning rate", -30, 0)):
        shown, seen = engine.drag(name, right, down), open_link(engine.driver.current_url)
        assert shown == pytest.approx(seen.run.losses[seen.scenario.display.step])
    assert engine.run(f"return {STAGE}.parentNode.regviz.sweeps.loaded.values.length") > 25

    for page, title in TITLES.items():
        engine.run(f"delete {STAGE}?.dataset.scenes")
        engine.click(".st-key-pages a", title)
        if page == "lessons":
            engine.find(".rv-card img")
            continue
        engine.settle()
        engine.see_marks(title)

    # WebKit's test browser would ask where to save a file, so there the file is only fetched.
    if not (saves := engine.driver.name == "firefox"):
        engine.run(
            "HTMLAnchorElement.prototype.click = async function () { window.saved = await "
            "(await fetch(this.href)).text(); }"
        )
    engine.run("document.querySelector('.stDownloadButton').scrollIntoView({ block: 'center' })")
    engine.click("button", "Download the data")
    file = tmp_path / "regviz-data.csv"
    content = (
        WebDriverWait(engine.driver, PATIENCE).until(lambda _: file.exists() and file.read_bytes())
        if saves
        else engine.until("window.saved").encode()
    )
    assert np.array_equal(regviz.read_table(content, "y").X, seen.data.X)

    engine.driver.get(f"{server}/data?model=logistic&tab=predict")
    engine.until(
        "[...document.fonts].some((font) => font.family.includes('regviz-maths') && "
        "font.status === 'loaded')"
    )
    over, under = (engine.find(f"math mfrac > :nth-child({i})").rect for i in (1, 2))
    assert over["y"] + over["height"] <= under["y"] + 1
    assert under["width"] > 4 * over["width"] > 0
