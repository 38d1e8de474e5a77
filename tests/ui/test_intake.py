"""The Data page shows how it read a table, and takes corrections."""

import pytest

from regviz.ui import host
from tests.ui.widgets import named

TYPO = "age,hours,score\n28,1.7,7.1\ntwenty,2.9,12.2\n18,7.4,24.7\n19,5,18\nSum,17.0,62.0\n"


@pytest.fixture
def paste(open_app):
    def given(text):
        app = open_app("data", source="upload")
        app.text_area[0].set_value(text)
        return press(app, "Read the cells")

    return given


def press(app, label):
    return next(each for each in app.button if each.label == host.literal(label)).click().run()


def fitted(app):
    assert not app.exception
    return app.session_state["visit"].experiment().data


def test_a_bad_cell_spoils_only_its_column_and_its_line_can_be_left_out(paste):
    app = paste(TYPO)
    assert (fitted(app).feature_names, len(fitted(app).y)) == (["hours"], 4)
    assert any("left out: a total" in each.proto.body for each in app.get("html"))
    named(app.multiselect, "set_columns").select("age").run()
    assert "line 3 has" in app.error[0].value
    assert fitted(app).feature_names == ["hours"]
    named(app.multiselect, "set_skipped").select("3").run()
    assert (fitted(app).X[:, 1].tolist(), len(app.error)) == ([28, 18, 19], 0)


def test_the_header_the_separator_and_a_columns_kind_can_be_corrected(paste):
    app = paste("5;7\n1;2\n2;4\n1;3\n2;6\n")
    named(app.number_input, "set_header").set_value(1).run()
    assert (fitted(app).target_name, len(fitted(app).y)) == ("7", 4)
    named(app.selectbox, "set_file_kind 5").select("category").run()
    assert fitted(app).feature_names == ["5 = 2"]
    named(app.selectbox, "set_file_separator").select(",").run()
    assert "only one column" in app.error[0].value
    assert not named(app.selectbox, "set_file_separator").select(";").run().error


def test_adding_a_feature_keeps_the_model(paste):
    app = paste("a,b,c,grade\n" + "".join(f"{i / 2},{i * i},{i % 7},{i % 5}\n" for i in range(20)))
    assert app.session_state["visit"].scenario["model"] == "softmax"
    named(app.button_group, "set_model").set_value("linear").run()
    named(app.multiselect, "set_columns").select("c").run()
    assert (app.session_state["visit"].scenario["model"], fitted(app).X.shape[1]) == ("linear", 3)


def test_with_nothing_to_download_the_buttons_are_off(open_app):
    app = open_app("data", source="drawn", model="logistic", points="1:1:0;2:2:0")
    assert [each.proto.disabled for each in app.get("download_button")] == [False, True, True]


def test_a_question_is_answered_by_a_button(paste):
    app = paste("x,y\n" + "".join(f"{i or -999},{i * i % 7}.5\n" for i in range(9)))
    assert "could be a code" in app.error[0].value
    assert len(fitted(press(app, "“-999” means missing")).y) == 8
    assert (app.query_params["missing_in"], len(app.error)) == ("x:-999", 0)
    assert len(fitted(named(app.multiselect, "set_missing x").unselect("-999").run()).y) == 9


def test_counts_are_offered_and_change_the_model_only_when_taken(paste):
    app = paste("race,sex,yes,no\nw,f,42,62\nw,m,48,57\no,f,25,55\no,m,32,62\n")
    assert (len(fitted(app).y), app.session_state["visit"].scenario["model"]) == (4, "linear")
    assert len(fitted(press(app, "“yes” and “no” each count one class")).y) == 383
    assert (app.query_params["target"], app.query_params["model"]) == ("yes,no", "logistic")


def test_threshold_stays_on_a_table_and_asks_for_two_classes(open_app):
    app = open_app("data", source="tips", tab="threshold")
    assert "a target with two classes" in app.warning[0].value
    named(app.selectbox, "set_target").select("smoker").run()
    assert (fitted(app).target_name, len(app.warning)) == ("smoker", 0)
