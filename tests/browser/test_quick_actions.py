"""Quick actions over a slow connection end where the same actions do when each is awaited."""

import os
from random import Random

import pytest

from tests.browser.tab import Tab

SEEDS = range(int(os.environ.get("REGVIZ_SEEDS", "2")))
DELAYED = """{
  const send = WebSocket.prototype.send;
  const listen = WebSocket.prototype.addEventListener;
  const later = (act) => (window.delay ? setTimeout(act, window.delay) : act());
  // Counted in ticks, not by the clock: a page that is busy drawing may still have a click to send.
  window.quietFor = 0;
  setInterval(() => (window.quietFor += 50), 50);
  const noted = (act) => {
    window.quietFor = 0;
    later(act);
  };
  WebSocket.prototype.send = function (data) {
    noted(() => send.call(this, data));
  };
  WebSocket.prototype.addEventListener = function (type, listener, ...rest) {
    listen.call(this, type, type === "message" ? (event) => noted(() => listener(event)) : listener, ...rest);
  };
}"""  # noqa: E501
QUIET = "window.quietFor > 2 * (window.delay ?? 0) + 400"


def click(name, role="button"):
    return lambda page: page.get_by_role(role, name=name, exact=True).click()


def model(name):
    return click(name, "radio")


def slide(name, key):
    return lambda page: page.get_by_test_id("stSidebar").get_by_role("slider", name=name).press(key)


def choose(menu, option):
    def act(page):
        box = page.get_by_role("combobox", name=menu, exact=True)
        box.scroll_into_view_if_needed()
        page.wait_for_timeout(100)  # a scroll closes an open menu
        box.click()
        page.get_by_role("option", name=option, exact=True).click()

    return act


def in_columns(*actions):
    def act(page):
        click("Columns")(page)
        page.get_by_role("combobox", name="Target", exact=True).wait_for()
        for each in actions:
            each(page)
        click("Columns")(page)

    return act


def more(page):
    page.get_by_test_id("stSidebar").get_by_text("True weights and outliers").click()


def rest(tab):
    tab.page.evaluate("window.quietFor = 0")
    tab.page.wait_for_function(QUIET)
    tab.page.locator("[data-test-script-state=notRunning]").wait_for()
    tab.page.wait_for_function(QUIET)


def outcome(tab: Tab, link, actions, random=None):
    """With `random`, the actions follow each other within a round trip."""
    if not tab.page.evaluate("'quietFor' in window"):
        tab.page.add_init_script(DELAYED)
    tab.open(link)
    tab.page.evaluate(f"window.delay = {200 if random else 0}")
    for act in actions:
        act(tab.page)
        if random:
            tab.page.wait_for_timeout(random.choice([0, 100, 200, 400]))
        else:
            rest(tab)
    rest(tab)
    assert tab.notices == []
    return tab.query


@pytest.mark.parametrize(
    ("link", "actions", "query"),
    [
        ("", [model("Softmax"), click("New labels")], {"model": "softmax", "labels": "1"}),
        (
            "?model=softmax",
            [more, slide("Classes", "ArrowRight"), slide("Classes", "ArrowRight")],
            {"model": "softmax", "classes": "5"},
        ),
        (
            "data?source=penguins&split=year:2009&tab=predict",
            [in_columns(), click("Fit", "radio")],
            {"model": "softmax", "source": "penguins", "split": "year:2009", "tab": "report"},
        ),
        (
            "data?tab=predict",
            [choose("Data", "Tips"), in_columns(), click("Fit", "radio")],
            {"source": "tips", "tab": "report"},
        ),
    ],
)
def test_no_widget_reports_an_edit_that_nobody_made(tab, link, actions, query):
    assert outcome(tab, link, actions, Random(1)) == query


def test_a_target_that_is_chosen_on_threshold_outlasts_a_drag(tab):
    tab.page.goto(f"{tab.server}/data?source=penguins&tab=threshold")
    choose("Target", "sex")(tab.page)
    tab.settle()
    before = tab.query
    tab.stage.get_by_role("slider").first.press("ArrowRight")
    tab.settle()
    assert (tab.query | {"threshold": ""}, tab.notices) == (before | {"threshold": ""}, [])
    assert before["columns"] == "bill_length_mm,bill_depth_mm"
    counted = sum(int(cell) for row in tab.table("confusion") for cell in row[1:])
    assert counted == len(tab.experiment.data.y)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_sidebar_and_the_model_switch(tab, seed):
    random = Random(seed)
    others = [
        click("New labels"),
        click("New sample"),
        slide("Data points", "ArrowRight"),
        slide("Noise scale", "ArrowLeft"),
        more,
    ]
    models = [model(name) for name in random.sample(["Linear", "Logistic", "Softmax"], 3)]
    actions = [each for first in models for each in (first, *random.choices(others, k=2))]
    assert outcome(tab, "", actions, random) == outcome(tab, "", actions)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_columns_and_the_tabs(tab, seed):
    random = Random(seed)
    edits = [
        choose("Target", "body_mass_g"),
        choose("Choose test data by", "year"),
        choose("Add a term", "bill_length_mm^2"),
    ]
    random.shuffle(edits)
    views = [click(name, "radio") for name in random.sample(["Fit", "Predict"], 2)]
    actions = [in_columns(*edits[:2]), views[0], in_columns(edits[2]), views[1]]
    link = "data?source=penguins"
    assert outcome(tab, link, actions, random) == outcome(tab, link, actions)
