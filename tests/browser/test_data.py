import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

import regviz
from tests.browser.tab import PATIENCE, Tab, as_number
from tests.tables.test_reading import workbook

MARKS = "Marks\n\nhours;secret\n1,5;no\n2;kept\n2,5;no\n4;kept\n5,5;kept\n;no\n"


def with_upload(tab, content=MARKS):
    tab.page.goto(f"{tab.server}/data?source=upload")
    tab.upload(content)
    tab.settle()


def test_an_upload_is_fitted_and_drives_other_pages(tab):
    with_upload(tab)
    best = regviz.fit(regviz.read_table(MARKS.encode(), "secret"), "logistic")
    assert [as_number(row[1]) for row in tab.table("weights")] == pytest.approx(
        best.weights[0], rel=1e-3
    )
    assert "1 row was dropped" in tab.notes
    assert tab.query == {
        "model": "logistic",
        "source": "upload",
        "target": "secret",
        "columns": "hours",
    }
    assert b"5.5,kept" in tab.download(tab.page.get_by_role("button", name="Download the data"))
    tab.turn_to("Gradient descent")
    assert "hours" in tab.text("data")
    expect(tab.page.get_by_role("radio", name="Logistic")).to_be_checked()


def choose(tab, menu, option):
    """A list closes when the page scrolls, as it may to show the menu, so it is opened anew."""
    box = tab.page.get_by_role("combobox", name=re.compile(f"{menu}$"))
    item = tab.page.get_by_role("option", name=option, exact=True)
    for _ in range(PATIENCE):
        box.click()
        with suppress(PlaywrightTimeoutError):
            return item.click(timeout=1500)
        box.press("Escape")
    raise AssertionError(f"{menu} has no {option}")


def paste(tab, text):
    box = tab.page.get_by_role("textbox", name="Or paste cells")
    box.fill(text)
    box.press("Control+Enter")


def expect_choices(tab, rows):
    """Those that the test below makes."""
    expect(tab.stage).to_contain_text(f"fitted to {rows} data points")
    tab.settle()
    assert tab.query == {"source": "upload", "target": "grade", "columns": "hours"}
    expect(tab.page.get_by_role("combobox", name=re.compile("Target$"))).to_have_value("grade")


def test_choices_outlast_refusals_corrections_and_other_sources_and_travel_in_the_link(tab):
    def table(rows):
        return [
            ["hours", "grade", "passed"],
            *([i * 7 % 11 / 2, i % 4, "ny"[i % 3 > 0]] for i in range(rows)),
        ]

    def text(rows):
        return "\n".join("\t".join(map(str, row)) for row in table(rows))

    alert = tab.page.get_by_test_id("stAlert")
    with_upload(tab, workbook([["Read me"]], table(14)))
    choose(tab, "Target", "grade")
    expect(tab.page.get_by_role("radio", name="Softmax")).to_be_checked()
    tab.model("Linear")
    expect_choices(tab, 14)

    tab.page.get_by_text("How the file was read").click()
    choose(tab, "Sheet", "Sheet")
    expect(alert).to_contain_text("only one column")
    choose(tab, "Sheet", "Sheet1")
    expect(alert).to_have_count(0)

    tab.page.get_by_text("Upload a file, or paste cells").click()
    paste(tab, text(15))
    expect_choices(tab, 15)
    tab.upload('[{"x": 1}]', "other.json")
    expect(alert).to_contain_text("JSON")
    expect_choices(tab, 15)
    expect(tab.page.locator(".rv-preview")).to_contain_text("15 rows")
    paste(tab, text(15))
    expect(alert).to_have_count(0)

    tab.upload("x" * 10_000_001)
    cause = tab.page.get_by_test_id("stFileChip").get_by_role("alert")
    expect(cause).to_contain_text("10.0MB or smaller")
    assert cause.bounding_box()["width"] > 100

    for title in ("Iris", "Your table"):
        with tab.redrawing():
            tab.source(title)
    expect_choices(tab, 15)

    student = Tab(tab.page.context.new_page(), tab.server)
    student.page.goto(tab.url)
    expect(student.page.get_by_test_id("stAlert")).to_contain_text("needs the file")
    student.upload(text(15))
    expect_choices(student, 15)
    student.page.close()


def test_names_and_labels_stay_text(tab):
    name, label = "<img src=x> **$a$** :smile:", "<b>[a](b)</b>"
    with_upload(
        tab, f"{name},y\n" + "".join(f"{i},{label if i % 3 else 'z'}\n" for i in range(9)) + ",z"
    )
    expect(tab.panel("data").locator(".xtitle")).to_have_text(name)
    expect(tab.panel("data").locator(".rv-legend")).to_contain_text(label)
    tab.upload(f"{name},y\n1,2\n2,3\n<i>$b$</i>,4\n", "other.csv")
    alert = tab.page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("holds numbers")
    assert name in alert.inner_text().replace("\u2060", "")
    assert not tab.page.get_by_test_id("stMain").locator("img:not([alt*=QR]), .katex").count()


def test_a_real_set_brings_its_model_and_its_credit(tab):
    tab.open("data")
    with tab.redrawing():
        tab.source("Penguins")
    assert tab.query == {"model": "softmax", "source": "penguins"}
    assert tab.number("training accuracy") == pytest.approx(
        100 * tab.experiment.fit.accuracy, abs=0.06
    )
    tab.page.get_by_role("button", name="Columns").click()
    expect(tab.page.get_by_text("Kristen Gorman")).to_be_visible()


def test_points_are_drawn_dragged_erased_and_undone(tab):
    def points():
        tab.settle()
        assert tab.loss == pytest.approx(tab.experiment.fit.loss)
        return tab.experiment.scenario.data.points

    tab.open("data?source=drawn&model=logistic")
    first = points()
    tab.choose("A click", "adds class 1")
    tab.settle()
    tab.page.mouse.click(*tab.spot("data", 0.1, 0.9))
    added = points()
    assert added[:-1] == first
    assert added[-1] == pytest.approx((-4, -4, 1), abs=0.1)
    spot = tab.spot(tab.slider("Point 11"))
    with tab.holding(spot) as move:
        for right in (20, 40):  # a slow drag is still one change
            move(spot[0] + right, spot[1])
            tab.page.wait_for_timeout(500)
    moved = points()
    assert moved[-1][0] > -3.5
    tab.choose("A click", "erases")
    tab.settle()
    tab.page.mouse.click(*tab.spot("data", 0.2, 0.7))
    assert points() == moved[1:]
    for earlier in (moved, added, first):
        tab.click("Undo")
        assert points() == earlier


def test_a_case_is_typed_and_dragged_and_a_setting_is_clicked(tab):
    tab.open("data?model=logistic&tab=predict")
    field = tab.stage.get_by_role("spinbutton", name="x")
    field.fill("9")
    tab.press("Enter")
    assert tab.query["case"] == "9"
    assert "outside the training data" in tab.notes
    tab.drag("New data point", -330, 0)
    x = float(field.input_value())
    assert tab.number("probability of class 1") == pytest.approx(
        tab.experiment.fit.predict([x])[0], abs=1e-3
    )
    assert x < 3

    tab.view("Threshold")
    before = (
        tab.path("data", "decision boundary"),
        tab.path("roc", "this threshold"),
        tab.table("confusion"),
    )
    tab.slide("Threshold", 0.15)
    after = (
        tab.path("data", "decision boundary"),
        tab.path("roc", "this threshold"),
        tab.table("confusion"),
    )
    assert all(a != b for a, b in zip(before, after, strict=True))

    tab.view("Overfitting")
    tab.click("L1 penalty")
    tab.page.mouse.click(*tab.spot("losses", 0.97))
    tab.settle()
    assert tab.readout("exactly zero") == "1 of 1"
    assert not tab.experiment.fit.weights[0, 1]
