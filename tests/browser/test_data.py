import pytest
from playwright.sync_api import expect

import regviz
from tests.browser.tab import Tab, as_number

MARKS = "Marks\n\nhours;secret\n1,5;no\n2;kept\n2,5;no\n4;kept\n5,5;kept\n;no\n"


def with_upload(tab, content=MARKS):
    tab.page.goto(f"{tab.server}/data?source=upload")
    tab.upload(content)
    tab.settle()


def test_an_upload_is_fitted_drives_other_pages_and_stays_out_of_the_link(tab):
    with_upload(tab)
    best = regviz.fit(regviz.read_table(MARKS.encode(), "secret"), "logistic")
    assert [as_number(row[1]) for row in tab.table("weights")] == pytest.approx(
        best.weights[0], rel=1e-3
    )
    assert "1 row dropped" in tab.notes
    assert tab.query == {"model": "logistic", "source": "upload"}
    assert b"5.5,kept" in tab.download(tab.page.get_by_role("button", name="Download the data"))
    tab.turn_to("Descend")
    assert "hours" in tab.text("data")

    other = Tab(tab.page.context.new_page(), tab.server)
    other.page.goto(tab.url)
    expect(other.page.get_by_test_id("stAlert")).to_contain_text("needs the file")
    assert "hours" not in other.page.content()
    other.page.close()


def test_a_bad_file_gets_a_message_and_the_data_stays(tab):
    with_upload(tab)
    before = tab.table("weights")
    if not tab.page.get_by_label("Or paste cells").first.is_visible():
        tab.page.get_by_text("Upload a file, or paste cells").click()
    box = tab.page.get_by_role("textbox", name="Or paste cells")
    box.fill("x\ty\n1\tyes\n2\tyes")
    box.press("Control+Enter")
    expect(tab.page.get_by_test_id("stAlert")).to_contain_text("only one class")
    tab.settle()
    assert tab.table("weights") == before
    box.fill("size\tprice\n1\t3\n2\t5\n4\t9.5")
    box.press("Control+Enter")
    expect(tab.panel("weights")).to_contain_text("size")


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
    assert not tab.page.get_by_test_id("stMain").locator("img, .katex").count()


def test_a_real_set_brings_its_model_and_its_credit(tab):
    tab.open("data")
    with tab.redrawing():
        tab.page.get_by_role("radio", name="Penguins").click()
    assert tab.query == {"model": "softmax", "source": "penguins"}
    assert tab.number("accuracy") == pytest.approx(100 * tab.experiment.fit.accuracy, abs=0.06)
    tab.page.get_by_text("Columns and credit").click()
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
    assert "outside the data" in tab.notes
    tab.drag("New case", -330, 0)
    x = float(field.input_value())
    assert tab.number("probability of class 1") == pytest.approx(
        tab.experiment.fit.predict([x])[0], abs=1e-3
    )
    assert x < 3

    tab.view("Threshold")
    before = tab.path("data", "boundary"), tab.path("roc", "this cut-off"), tab.table("confusion")
    tab.slide("Cut-off", 0.15)
    after = tab.path("data", "boundary"), tab.path("roc", "this cut-off"), tab.table("confusion")
    assert all(a != b for a, b in zip(before, after, strict=True))

    tab.view("Complexity")
    tab.click("L1 penalty")
    tab.page.mouse.click(*tab.spot("losses", 0.97))
    tab.settle()
    assert tab.readout("weights that are zero") == "1 of 1"
    assert not tab.experiment.fit.weights[0, 1]


def test_data_that_has_no_threshold_opens_on_its_fit(tab):
    tab.open("data?model=logistic&tab=threshold")
    tab.model("Tips")
    assert tab.query == {"source": "tips"}
    assert tab.readout("on the") == "244 fitted rows:"
