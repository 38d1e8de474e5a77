"""What a column means is decided from its cells. Where they cannot say, the user is asked."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import regviz
from regviz import InputError, tables
from regviz.core.checks import Refusal
from regviz.tables import frequencies

FOLDER = Path(__file__).parent / "misread"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))
MARIJUANA = b"""race,gender,yes,no
white,female,420,620
white,male,483,579
other,female,25,55
other,male,32,62
"""


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_case_gives_its_fit_at_once_or_by_the_first_offer(case):
    def read(**answer):
        return regviz.read_table(FOLDER / case["file"], **case["read_table"], **answer)

    try:
        data, asked = read(), None
    except Refusal as refusal:
        first_argument = str(refusal).split("In read_table, use ")[1].split(" (")[0]
        data, asked = read(**eval(f"dict({first_argument})")), str(refusal)
    assert asked is None or all(word in asked for word in case["or_a_refusal_that_names"])
    best = regviz.fit(data, case["model"])
    assert dict(zip(best.names, best.weights[0], strict=True)) == pytest.approx(case["weights"])
    assert len(data.y) == case["rows"]


def column(cells, other=(), **options):
    """Read these cells as the feature x. `other` cells begin an unused column of numbers."""
    others = [*other, *(f"{i}.25" for i in range(len(cells)))]
    rows = (f"{cell};{others[i]};{i * i % 17}.5\n" for i, cell in enumerate(cells))
    return regviz.read_table(f"x;other;y\n{''.join(rows)}".encode(), "y", "x", **options)


@pytest.mark.parametrize(
    ("mark", "among_numbers", "outcome"),
    [
        ("?", False, "missing"),
        ("-", False, "missing"),
        ("n/a", False, "missing"),
        ("#N/A", False, "missing"),
        ("NA", True, "missing"),
        ("NULL", True, "missing"),
        ("NA", False, "asked"),
        ("-999", False, "asked"),
        ("NAN", False, "asked"),
        ("NaN", False, "missing"),
        ("None", True, "label"),
        ("None", False, "label"),
    ],
)
def test_a_mark_among_labels(mark, among_numbers, outcome):
    cells, other = ["CA", "NY"] * 5 + [mark] * 2, [mark] * among_numbers
    if outcome == "asked":
        with pytest.raises(InputError, match=f"“{mark}”.*missing="):
            column(cells, other)
    else:
        assert len(column(cells, other).y) == (10 if outcome == "missing" else 12)
    assert len(column(cells, other, missing=[mark]).y) == 10
    assert len(column(cells, other, missing=[]).y) == 12


def test_the_commonest_label_is_never_missing_unasked():
    cells = ["NA"] * 8 + ["gravel", "paved"] * 2
    with pytest.raises(InputError, match="“NA” in 8 of 12 rows"):
        column(cells, ["NA"])
    assert column(cells, ["NA"], missing=[]).feature_names == ["x = NA", "x = paved"]


def test_an_answer_is_about_its_own_column():
    text = "a,b,y\n" + "".join(f"{i or -999},{'fm?'[(i > 4) + (i > 8)]},{i}.5\n" for i in range(10))
    with pytest.raises(Refusal, match=r"missing={'a': \['-999'\]} .* or missing={'a': \[\]}"):
        regviz.read_table(text.encode(), "y")
    rows = [
        regviz.read_table(text.encode(), "y", missing=m).y
        for m in ({"A": -999}, {"a": []}, {"a": [], "y": 2.5})
    ]
    assert [len(each) for each in rows] == [8, 9, 8]
    with pytest.raises(InputError, match="no column called “c”"):
        regviz.read_table(text.encode(), "y", missing={"c": 1})


@pytest.mark.parametrize("word", ["none", "Nil", "absent"])
def test_a_word_that_could_mean_zero_is_a_question(word):
    for missing in (None, [-999]):
        with pytest.raises(Refusal, match="could mean 0"):
            column(["1", "2", word] * 3, missing=missing)
    assert len(column(["1", "2", word] * 3, missing={"x": word}).y) == 6


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1:10", "1:20", "1:40"], [70 / 60, 80 / 60, 100 / 60]),
        (["1A", "2A", "3A"], [1, 2, 3]),
        (["7/10", "9/10", "4/10"], [7, 9, 4]),
        (["BIO 101", "BIO 102", "BIO 210"], [101, 102, 210]),
        (["40-", "50-", "60-"], [-40, -50, -60]),
    ],
    ids=str,
)
def test_a_number_that_could_be_a_label_is_a_question(cells, numbers):
    with pytest.raises(Refusal, match=r"line 2.*numeric=\['x'\] .* or categorical=\['x'\]"):
        column(cells * 3)
    assert column(cells * 3, numeric="x").X[:3, 0] == pytest.approx(numbers)
    assert len(column(cells * 3, categorical="x").feature_names) == 2


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["RR", "Rr", "rr", "wild"], 4),
        (["AaBb", "AABB", "aabb"], 3),
        (["Yes", "yes", "YES", "No", "NO"], 2),
        (["New York", "NEW YORK", "new york", "Rome"], 2),
        (["M", "m", "F"], 2),
    ],
    ids=str,
)
def test_letter_case_that_is_plain(cells, labels):
    assert len(column(cells * 3).feature_names) == labels - 1


@pytest.mark.parametrize("pair", [["CO", "Co"], ["Mg", "mg"], ["type Ab", "type aB"]], ids=str)
def test_letter_case_that_could_matter_is_a_question(pair):
    cells = [*pair, "other"] * 3
    with pytest.raises(Refusal, match=r"ignore_case=\['x'\] .* or categorical=\['x'\]"):
        column(cells)
    assert len(column(cells, ignore_case="x").feature_names) == 1
    assert len(column(cells, categorical="x").feature_names) == 2


def test_a_baseline_of_the_target_chooses_the_class_that_every_report_names():
    text = b"age,outcome\n30,lived\n40,died\n50,lived\n60,died\n70,died\n"
    usual, other = (
        regviz.fit(regviz.read_table(text, "outcome", baseline=first), "logistic")
        for first in (None, {"outcome": "lived"})
    )
    assert other.weights == pytest.approx(-usual.weights)
    assert other.weights[0, 1] > 0
    assert all("outcome = died" in str(each) for each in (other, other.summary()))
    with pytest.raises(InputError, match="values are died and lived"):
        regviz.read_table(text, "outcome", baseline={"outcome": "ill"})


def test_to_lose_most_rows_is_a_question():
    cells = ["", "", "", "", "1", "2", "4"]
    with pytest.raises(InputError, match=r"Only 3 of the 7 rows .* missing={'x': \[\]}"):
        column(cells)
    assert len(column(cells, missing=[]).y) == 3


@pytest.mark.parametrize(
    ("usual", "code", "asked"),
    [
        (range(20, 60, 4), "-999", True),
        (range(20, 60, 4), "-999.0", True),
        (range(20, 60, 4), "999", True),
        (range(20, 60, 4), "999.9", True),
        (range(20, 60, 4), "-1", True),
        (range(20_000, 90_000, 7000), "-99", True),
        ([0, 1] * 5, "9", True),
        (range(100, 900, 80), "999", False),
        (range(50, 95, 5), "99", False),
        (range(-1200, 500, 150), "-999", False),
        ([0, 1, 2] * 3, "-1", False),
        ([1, 10] * 4, "1000", False),
    ],
)
def test_a_code_lies_apart_and_a_true_value_does_not(usual, code, asked):
    cells = [*map(str, usual), code, code]
    if asked:
        with pytest.raises(InputError, match="could be a code"):
            column(cells)
    assert column(cells, missing=[] if asked else None).X[-1] == float(code)
    assert len(column(cells, missing=float(code)).y) == len(cells) - 2


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["3 kg", "5kg", "0", "7,5 kg"], [3, 5, 0, 7.5]),
        (["-2°C", "14°C", "3°C"], [-2, 14, 3]),
        (["USD 30", "USD 45.50", "USD 70"], [30, 45.5, 70]),
        (["1 year", "2 years", "5 years"], [1, 2, 5]),
        (["9:30", "10:15", "0:45"], [9.5, 10.25, 0.75]),
        (["12:30 AM", "1:00 pm", "12:00 PM"], [0.5, 13, 12]),
        (["1:00:36", "0:30:00", "25:00:00"], [1.01, 0.5, 25]),
    ],
)
def test_units_and_times_are_numbers(cells, numbers):
    assert column(cells * 2).X[:, 0] == pytest.approx(numbers * 2)


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3", "unknown"],
        ["1", "2", "3+"],
        ["3 kg", "4 kg", "500 g"],
        ["3 kg", "4 kg", "5"],
        ["59:30", "58:10", "1:02:10"],
        ["EUR 3.50", "EUR 4.00", "USD 20"],
    ],
    ids=str,
)
def test_numbers_are_a_category_only_if_asked(cells):
    with pytest.raises(InputError, match=r"holds numbers.*categorical=\['x'\]"):
        column(cells * 3)
    assert len(column(cells * 3, categorical="x").feature_names) == len(cells) - 1


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["18-25", "26-40", "41+"],
        ["Q1", "Q2", "Q3"],
        ["1 bad", "2 ok", "3 fine"],
    ],
    ids=str,
)
def test_labels_with_digits_stay_labels(cells):
    assert len(column(cells * 3).feature_names) == 2


@pytest.mark.parametrize(
    ("cells", "full"),
    [
        (["20240131", "20240201", "20240301"], ["2024-01-31", "2024-02-01", "2024-03-01"]),
        (["8012024", "31012024", "01032024"], ["2024-01-08", "2024-01-31", "2024-03-01"]),
        (["2020Q1", "2020 q2", "Q4 2021"], ["2020-01-01", "2020-04-01", "2021-10-01"]),
        (["2020M01", "2020 Mar", "2021-W02"], ["2020-01-01", "2020-03-01", "2021-01-11"]),
        (
            ["202401081200", "202401090000", "202402010600"],
            ["2024-01-08 12:00", "2024-01-09", "2024-02-01 06:00"],
        ),
        (["13.3.55", "1.1.70", "1.1.03"], ["1955-03-13", "1970-01-01", "2003-01-01"]),
        (["14-Mar-65", "1-Jan-72", "2-Feb-68"], ["1965-03-14", "1972-01-01", "1968-02-02"]),
        (["12/31/99", "1/1/00", "3/1/00"], ["1999-12-31", "2000-01-01", "2000-03-01"]),
    ],
)
def test_short_dates(cells, full):
    assert column(cells).variables == column(full).variables
    assert column(cells).X.tolist() == column(full).X.tolist()


def test_numbers_like_dates_can_be_declared_and_centuries_in_doubt_are_refused():
    assert column(["20240131", "20240201", "20240301"], numeric="x").X[0] == 20240131
    assert column(["20240131", "20245201", "20249301"]).X[0] == 20240131
    with pytest.raises(InputError, match="years with four digits"):
        column([f"13.1.{year:02}" for year in (40, 55, 70, 99, 5, 20)])


def test_a_baseline_can_be_chosen():
    assert column(["a", "b", "c"] * 2, baseline={"x": "B"}).feature_names == ["x = a", "x = c"]
    with pytest.raises(InputError, match="values are a, b and c"):
        column(["a", "b", "c"] * 2, baseline={"x": "d"})


def test_a_frequency_table_is_a_question():
    file = FOLDER / "course_frequency_table.csv"
    for features in (None, ["dept"]):
        with pytest.raises(InputError, match=r"counts='n' .* or counts=False"):
            regviz.read_table(file, "admitted", features)
    best = regviz.fit(regviz.read_table(file, "admitted", counts="n"), "logistic")
    assert best.weights[0] == pytest.approx(np.log([3, 1 / 3, 1 / 21]))
    assert len(regviz.read_table(file, "admitted", counts=False).y) == 6
    assert len(regviz.read_table(file, "admitted", ["dept", "n"]).y) == 6


def test_several_columns_of_counts_are_the_target():
    best = regviz.fit(regviz.read_table(MARIJUANA, ["yes", "no"]), "logistic")
    assert best.weights[0] == pytest.approx([-0.8303, 0.4437, 0.2026], abs=5e-5)
    three = regviz.read_table(b"g,a,b,c\nu,1,2,4\nv,3,3,3\n", ["c", "a", "b"])
    weights = regviz.fit(three, "softmax", reference="a").weights
    assert weights[:, 0] == pytest.approx([0, math.log(2), math.log(4)])


@pytest.mark.parametrize(
    ("content", "target", "offer"),
    [
        (MARIJUANA, "yes", {"target": ("yes", "no"), "columns": ("race", "gender")}),
        (b"dose,a,b\n1,20,2\n2,20,9\n4,18,15\n", "b", {"trials": "a", "columns": ("dose",)}),
        (
            b"a,b,c\nu,p,5\nu,q,9\nv,p,2\nv,q,30\n",
            "c",
            {"counts": "c", "target": "b", "columns": ("a",)},
        ),
    ],
)
def test_counts_are_offered_whatever_their_names(content, target, offer):
    assert offer in frequencies.offers(tables.load(content, "table"), target).values()


def test_a_frequency_table_may_lack_a_combination():
    text = b"edu,smokes,n\nlo,yes,30\nlo,no,70\nmid,yes,20\nmid,no,85\nhi,no,12\n"
    with pytest.raises(InputError, match="counts='n'"):
        regviz.read_table(text, "smokes", "edu")


def test_ordinary_whole_numbers_are_not_offered_as_counts():
    text = "hours,age,score\n2,19,55\n5,21,70\n3,20,61\n8,25,88\n6,19,74\n1,22,50\n"
    assert frequencies.offers(tables.load(text, "table"), "score") == {}


def test_predict_reads_dates_as_the_data_has_them():
    best = regviz.fit(column(["31/01/2024", "15/02/2024", "20/03/2024"]), "linear")
    assert best.predict([["01/02/2024"]]) == pytest.approx(best.predict([[1]]))
