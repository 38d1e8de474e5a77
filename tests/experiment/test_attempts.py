"""A choice belongs to its columns: it outlasts a corrected file, and reaches no other table."""

import pytest

from regviz.scenario import links
from regviz.visit import tables
from tests.opening import visit_at
from tests.tables.test_reading import workbook

ROWS = [[i % 3, round(i * 7 % 11 / 2, 1), 1 + i * i % 5, "ny"[i % 2]] for i in range(18)]
HEADER = ["zone", "hours, a week", "grade", "passed"]
TEXT = "\n".join(";".join(map(str, row)) for row in [HEADER, *ROWS])
CHOICES = {"target": "grade", "columns": ("hours, a week", "zone"), "categorical": ("zone",)}
CHOSEN = "grade", ["hours, a week", "zone = 1", "zone = 2"], "huber", 0.1


def given(content, visit=None):
    visit = visit or visit_at("data?source=upload")
    tables.take_file(visit, content, "marks")
    return visit


def changed(visit, **changes):
    tables.correct(visit, tables.open_table(visit), **changes)
    return visit


def answered(visit, label):
    tables.correct(visit, visit.failed, **visit.failed.error.offers[label])
    return visit


def chosen(content=TEXT):
    """With other columns than those of the opening guess, another model, and a penalty."""
    visit = given(content)
    assert (visit.scenario["target"], visit.scenario["model"]) == ("passed", "logistic")
    assert changed(visit, **CHOICES).scenario["model"] == "softmax"
    visit.change(model="huber", l2=0.1)
    return visit


def rows(visit):
    assert visit.failed is None
    return visit.experiment().rows.table


def fitted(visit):
    data = rows(visit)
    return data.target_name, data.feature_names, visit.scenario["model"], visit.scenario["l2"]


def test_a_corrected_file_keeps_every_choice_but_line_numbers():
    again = given(f"Marks\n{TEXT}", changed(chosen(), skip=(2,), header=1))
    assert (fitted(again), len(rows(again).y)) == (CHOSEN, 18)


def test_another_table_starts_fresh_and_the_first_comes_back():
    visit = given("zone,grade\n1,2.5\n2,3.5\n4,9\n", chosen())
    assert fitted(visit) == ("grade", ["zone"], "linear", 0)
    assert fitted(given(TEXT, visit)) == CHOSEN


def test_another_source_starts_fresh_and_the_first_comes_back():
    visit = visit_at("data?source=tips&degree=3&l2=0.1")
    tables.choose_source(visit, "iris")
    assert links.write(visit.scenario) == {"model": "softmax", "source": "iris"}
    tables.choose_source(visit, "tips")
    assert links.write(visit.scenario) == {"source": "tips", "degree": "3", "l2": "0.1"}


@pytest.mark.parametrize("header", ["x,y", "a,b"])
@pytest.mark.parametrize(
    ("doubtful", "answer", "plain", "values"),
    [
        (['"1,200"', "980"], "Decimal comma", ["5.947", "2.125"], [5.947, 2.125]),
        (["01/02/2024", "03/02/2024"], "The day is first", ["1/13/2024", "2/1/2024"], [0, 19]),
    ],
)
def test_an_answer_is_reused_only_for_the_same_question(header, doubtful, answer, plain, values):
    def file(header, cells):
        return "\n".join([header, *(f"{cell},{7 * i}" for i, cell in enumerate(cells * 2))])

    visit = answered(given(file("x,y", doubtful)), answer)
    before = rows(visit).X.tolist()
    assert rows(given(file("x,y", doubtful), visit)).X.tolist() == before
    assert answer in visit.notices[0]
    assert doubtful[0].strip('"') in visit.notices[0]
    assert "?" not in visit.notices[0]  # it repeats what was found, and asks nothing
    assert rows(given(file(header, plain), visit)).X[:2, 0].tolist() == values


def test_a_missing_code_belongs_to_its_column():
    text = "a,b,y\n" + "".join(f"{i or 99},{90 + i * 5 % 14},{i % 4}.5\n" for i in range(14))
    visit = answered(changed(given(text), columns=("a", "b")), "“99” means missing")
    assert (len(rows(visit).y), 99 in rows(visit).X[:, 1]) == (13, True)
    assert len(rows(given(text, visit)).y) == 13
    assert rows(given("age,mark\n99,1.5\n97,3\n60,2\n75,4\n", visit)).X[0] == 99


def test_a_baseline_or_a_held_out_value_that_has_gone_is_replaced_with_a_note():
    visit = changed(chosen(), baseline=("zone:2",), split="zone:2")
    data = rows(given(TEXT.replace("\n2;", "\n5;"), visit))
    assert data.feature_names[1:] == ["zone = 1", "zone = 5"]
    assert "has no 2. 0 is now the baseline" in data.notes[-1]
    assert "no longer chooses the test data" in visit.notices[0]


def test_a_file_that_is_mended_keeps_the_choice_that_showed_its_fault():
    visit = changed(given(TEXT.replace("\n0;", "\nnil;", 1)), columns=("zone",))
    assert "line 2 has “nil”" in str(visit.failed.error)
    assert rows(given(TEXT, visit)).feature_names == ["zone"]


def test_a_file_that_is_saved_again_as_unicode_loses_its_code_page():
    text = "x;y\n1;да\n2;нет\n3;да\n"
    visit = changed(given(text.encode("cp1251")), encoding="cp1251")
    for encoding in ("cp1251", "utf-8"):
        assert rows(given(text.encode(encoding), visit)).y[0] == "да"


def test_choices_follow_their_columns_when_the_header_moves():
    visit = changed(chosen(), header=0)
    assert visit.failed.settings.target == "column 3"
    assert "line 1 has" in str(visit.failed.error)
    assert fitted(changed(visit, header=1)) == CHOSEN


def test_a_cover_sheet_leaves_the_sheets_and_the_choices():
    visit = changed(chosen(workbook([["Read me"]], [HEADER, *ROWS])), sheet="Sheet")
    assert "only one column" in str(visit.failed.error)
    assert visit.failed.sheets == ("Sheet", "Sheet1")
    assert fitted(changed(visit, sheet="Sheet1")) == CHOSEN


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"skip": (3, 5), "missing": (), "separator": ";"},
        {"missing_in": (("hours, a week", "2"),)},
    ],
)
def test_a_link_and_the_same_file_give_the_same_rows(more):
    shared = changed(chosen(), baseline=("zone:2",), **more)
    link = f"data?{links.query_string(shared.scenario)}"
    opened = given(TEXT, visit_at(link))
    assert (opened.scenario, opened.notices) == (shared.scenario, [])
    assert rows(opened).X.tolist() == rows(shared).X.tolist()
    other = given("a,b\n1,2\n2,5\n4,6", visit_at(link))
    assert "does not have the columns" in other.notices[0]
    assert fitted(given(TEXT, other)) == fitted(shared)
