"""What was chosen of a table outlasts a new file, a correction and a failure."""

from dataclasses import replace

import pytest

from regviz.experiment import attempts
from regviz.experiment.attempts import UNSAID, File
from regviz.scenario import DEFAULT, links
from tests.opening import visit_at
from tests.tables.test_reading import workbook

ROWS = [[i % 3, round(i * 7 % 11 / 2, 1), 1 + i * i % 5, "ny"[i % 2]] for i in range(18)]
HEADER = ["zone", "hours, a week", "grade", "passed"]
TEXT = "\n".join(";".join(map(str, row)) for row in [HEADER, *ROWS])
CHOICES = {"target": "grade", "columns": ("hours, a week", "zone"), "categorical": ("zone",)}
FEATURES = ["hours, a week", "zone = 1", "zone = 2"]


def given(content, before=None):
    settings, model = (before.settings, before.model) if before else (UNSAID, "linear")
    return attempts.of_file(File.of(content, "marks"), settings, model, before)


def changed(before, **changes):
    return attempts.corrected(before, before.model, **changes)


def chosen(content=TEXT):
    """With other columns than those of the opening guess, and another model than theirs."""
    first = given(content)
    assert (first.settings.target, first.model) == ("passed", "logistic")
    second = changed(first, **CHOICES)
    assert second.model == "softmax"
    return replace(second, model="huber")


def fitted(attempt):
    assert attempt.error is None
    data = attempt.selection.data
    return data.target_name, data.feature_names, attempt.model


def test_a_corrected_file_keeps_every_choice_but_line_numbers():
    again = given(f"Marks\n{TEXT}", changed(chosen(), skip=(2,), header=1))
    assert fitted(again) == ("grade", FEATURES, "huber")
    assert len(again.selection.data.y) == 18


def test_another_table_starts_afresh_and_the_first_comes_back():
    other = given("a,b\n1,2.5\n2,3.5\n4,9\n", chosen())
    assert fitted(other)[:2] == ("b", ["a"])
    assert other.settings.categorical == ()
    assert fitted(given(TEXT, other))[:2] == ("grade", FEATURES)


def test_choices_follow_their_columns_when_the_header_moves():
    headless = changed(chosen(), header=0)
    assert headless.settings.target == "column 3"
    assert "line 1 has" in str(headless.error)
    assert fitted(changed(headless, header=1)) == ("grade", FEATURES, "huber")


def test_a_cover_sheet_leaves_the_sheets_and_the_choices():
    cover = changed(chosen(workbook([["Read me"]], [HEADER, *ROWS])), sheet="Sheet")
    assert ("only one column" in str(cover.error), cover.sheets) == (True, ("Sheet", "Sheet1"))
    assert fitted(changed(cover, sheet="Sheet1")) == ("grade", FEATURES, "huber")


@pytest.mark.parametrize("more", [{}, {"skip": (3, 5), "missing": (), "separator": ";"}])
def test_a_link_and_the_same_file_give_the_same_rows(more):
    shared = changed(chosen(), baseline=("zone:2",), **more)
    link = links.query_string(replace(DEFAULT.set(model="huber"), data=shared.settings))
    visit = visit_at(f"data?{link}")
    scenario, notices = visit.scenario, visit.notices
    opened = attempts.of_file(File.of(TEXT, "marks"), scenario.data, scenario["model"], None)
    assert (fitted(opened), notices) == (fitted(shared), [])
    assert opened.selection.data.X.tolist() == shared.selection.data.X.tolist()
    other = attempts.of_file(File.of("a,b\n1,2\n2,5\n4,6", "other"), scenario.data, "huber", None)
    assert "lacks the link's columns" in other.notices[0]
    assert fitted(given(TEXT, other)) == fitted(shared)


def test_what_is_missing_is_asked_again_of_a_new_column():
    text = "a,b,c,y\n" + "".join(
        f"{i or -999},{i * 0.7 % 3:.2f},{'fm?'[i % 2 + (i == 5)]},{i % 4}.5\n" for i in range(14)
    )
    asked = given(text)
    answered = changed(asked, **asked.error.offers["“-999” means missing"])
    assert len(answered.selection.data.y) == 13
    wider = changed(answered, columns=("a", "c"))
    assert wider.error.offers["“?” means missing"] == {"missing": ("-999", "?")}
    assert "-9999" in str(given(text.replace("\n7,", "\n-9999,"), answered).error)
