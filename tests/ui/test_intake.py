"""The Data page shows how it read a table, and takes corrections."""

import pytest

TYPO = "age,hours,score\n28,1.7,7.1\ntwenty,2.9,12.2\n18,7.4,24.7\n19,5,18\nTotal,17,62\n"


@pytest.fixture
def paste(open_app):
    def given(text):
        app = open_app("data", source="upload")
        return app.text_area[0].set_value(text).run()

    return given


def fitted(app):
    assert not app.exception
    return app.session_state["visit"].experiment().data


def test_a_bad_cell_spoils_only_its_column_and_its_line_can_be_left_out(paste):
    app = paste(TYPO)
    assert (fitted(app).feature_names, len(fitted(app).y)) == (["hours"], 4)
    assert any("left out: totals" in each.proto.body for each in app.get("html"))
    app.multiselect(key="set_columns").select("age").run()
    assert "line 3 has" in app.error[0].value
    assert fitted(app).feature_names == ["hours"]
    app.multiselect(key="set_skipped").select("3").run()
    assert (fitted(app).X[:, 1].tolist(), len(app.error)) == ([28, 18, 19], 0)


def test_the_header_the_separator_and_a_columns_kind_can_be_corrected(paste):
    app = paste("5;7\n1;2\n2;4\n1;3\n2;6\n")
    app.number_input(key="set_header").set_value(1).run()
    assert (fitted(app).target_name, len(fitted(app).y)) == ("7", 4)
    app.selectbox(key="set_file_kind").select("category").run()
    assert fitted(app).feature_names == ["5 = 2"]
    app.selectbox(key="set_file_separator").select(",").run()
    assert "only one column" in app.error[0].value
    assert not app.selectbox(key="set_file_separator").select(";").run().error


def test_adding_a_feature_keeps_her_model(paste):
    app = paste("a,b,c,grade\n" + "".join(f"{i / 2},{i * i},{i % 7},{i % 5}\n" for i in range(20)))
    assert app.session_state["visit"].scenario["model"] == "softmax"
    app.button_group(key="set_model").set_value("linear").run()
    app.multiselect(key="set_columns").select("c").run()
    assert (app.session_state["visit"].scenario["model"], fitted(app).X.shape[1]) == ("linear", 3)


def test_with_nothing_to_download_the_buttons_are_off(open_app):
    app = open_app("data", source="drawn", model="logistic", points="1:1:0;2:2:0")
    assert [each.proto.disabled for each in app.get("download_button")] == [False, True, True]
