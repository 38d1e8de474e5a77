"""Which lines are data, and what each column is."""

import json
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

import regviz
from regviz import InputError, tables
from tests.tables.test_reading import workbook

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_case_gives_its_fit(case):
    data = regviz.read_table(FOLDER / case["file"], **case["read_table"])
    assert regviz.fit(data, case["model"]).weights[0] == pytest.approx(case["weights"], rel=1e-6)
    assert len(data.y) == case.get("rows", 120)


@pytest.mark.parametrize(
    ("file", "rows"),
    [
        ("blank_corner.csv", 39),
        ("unused_typo.csv", 20),
    ],
)
def test_the_opening_guess_fits_every_row_that_it_can(file, rows):
    table = tables.load((FOLDER / file).read_bytes(), file)
    assert len(tables.to_dataset(table, *tables.suggest(table)).y) == rows


@pytest.mark.parametrize("seed", range(6))
def test_every_line_is_used_or_counted_in_a_note(seed):
    random = Random(seed)
    for _ in range(40):
        mark, named, count = random.choice(",;\t "), random.random() < 0.5, random.randint(8, 70)
        rows = [
            [f"S{i}"] * named + [f"{random.gauss(9, 3):.1f}", str(1000 + i)] for i in range(count)
        ]
        spoilt = random.sample(range(count), random.randint(0, 2))
        for i in spoilt:
            rows[i][named:] = random.choice([["NA", "NA"], ["n/a", "-"], ["?", "7"]])
        header = random.choice([[], [["name"] * named + ["x", "y"]]])
        lines = [mark.join(row) for row in header + rows]
        for extra in random.sample(
            ["# checked, twice", "", *lines[: len(header)]], random.randint(0, 2)
        ):
            lines.insert(random.randint(2, len(lines)), extra)
        lines = [*random.choice([[], ["Marks"], ["# run 3, bench B", ""]]), *lines]

        table = tables.load("\n".join(lines), "marks")
        data = tables.to_dataset(table, table.columns[-1], table.columns[-2:-1])
        assert data.y.tolist() == [1000 + i for i in range(count) if i not in spoilt], lines
        counted = sum(
            int(found[1] or 1)
            for note in data.notes
            if (
                found := re.match(
                    r"(?:(\d+) (?:lines?|rows?)|Line \d+,?) .*(left out|dropped)", note
                )
            )
        )
        empty = sum(line.text == "" for line in table.left_out)
        assert len(header) + len(data.y) + counted - empty == sum(map(bool, lines)), lines


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("Year,2024\n\nname,mark\nAnn,3\nBo,4\nCy,6\n", ("name", "mark"), 3),
        ("Ann,3\nBo,ill\nCy,6\nDi,7\nEd,8\n", ("column 1", "column 2"), 5),
        ("1985,4,299\n1427,3,198\n1380,3,212\n", ("column 1", "column 2", "column 3"), 3),
        (",0,1\n0,1.5,2.5\n1,2.5,3.1\n2,0.5,1\n", ("column 1", "0", "1"), 3),
        ("a,yes\nb,no\na,no\nb,yes\n", ("column 1", "column 2"), 4),
        ("sex,passed\nf,yes\nm,no\nf,no\n", ("sex", "passed"), 3),
        ("x,y,tags\n1,2,red;big\n2,4,blue;small\n3,5,red;small\n", ("x", "y", "tags"), 3),
        ("x,y,note\n1,2\n2,4,ok\n3,5\n4,9,late\n5,9\n6,13\n", ("x", "y", "note"), 6),
        ("Sales, costs; 2020\nBy O'Neil, HR\n\nx;y\n1;2\n2;4\n3;5\n\nNote: a, b\n", ("x", "y"), 3),
        ("1,5;2,5\n2,5;4,25\n3,5;5,5\n", ("column 1", "column 2"), 3),
        ("name\t\tx\ty\nAlexandria\t1\t20\nBo\t\t2\t40\nCy\t\t3\t50\n", ("name", "x", "y"), 3),
        ("a\tb\tc\n1\t\t3\n\t5\t6\n7\t8\t\n", ("a", "b", "c"), 3),
        ("#,x,y\n1,2,3\n2,4,5\n", ("#", "x", "y"), 2),
        ("# of rooms,price\n1,2\n2,4\n", ("# of rooms", "price"), 2),
        ('"wt" "am"\n"Mazda RX4" 2.6 1\n"Fiat" 2.2 0\n', ("column 1", "wt", "am"), 2),
        ("study hours   score\n   1.5       3\n   2.5       4\n", ("study hours", "score"), 2),
        ('x,note,y\n1,"two\nlines",2\n2,b,4\n', ("x", "note", "y"), 2),
    ],
)
def test_the_header(text, columns, rows):
    table = tables.load(text, "table")
    assert (table.columns, table.row_count) == (columns, rows)


def test_what_was_worked_out_can_be_said():
    text = b"10,20\n1,2\n3,5\n"
    assert regviz.read_table(text, "20", header=1).y.tolist() == [2, 5]
    assert regviz.read_table(b"a,b\nc,d\n", "column 2", header=False).y.tolist() == ["b", "d"]
    assert regviz.read_table(b"x, m;y, kg\n1,5;2,5\n3,5;4,5\n", "y, kg", separator=";").X[1] == 3.5
    book = workbook([["x", "y"], [1, 2], [2, 3]], [["x", "y"], [1, 7], [2, 9]])
    assert regviz.read_table(book, "y", sheet="Sheet1").y.tolist() == [7, 9]
    for options, cause in (
        ({"header": 9}, "Line 9"),
        ({"sheet": "a"}, "no sheets"),
        ({"separator": "ab"}, "one character"),
    ):
        with pytest.raises(InputError, match=cause):
            regviz.read_table(text, "20", **options)


@pytest.mark.parametrize(
    ("days", "options"),
    [
        (["2024-03-01", "2024-03-13 12:00"], {}),
        (["1.3.2024", "13.3.2024 12:00"], {}),
        (["3/1/24", "3/13/24 12:00 PM"], {}),
        (["1 March 2024", "13-Mar-2024 12:00"], {}),
        (["2024-03-01T01:00+01:00", "2024-03-13T12:00Z"], {}),
        (["01/02/2024", "02/01/2024 12:00"], {"dayfirst": False}),
    ],
)
def test_repeated_dates_are_days(days, options):
    text = "day;y\n" + "".join(f"{day};{i}\n" for i, day in enumerate(days * 3))
    data = regviz.read_table(text.encode(), "y", **options)
    assert data.X[:2, 0].tolist() == [0, 30.5 if options else 12.5]
    assert "days since the earliest" in data.notes[0]


def test_counts_and_trials_are_the_table_written_out():
    data = regviz.read_table(
        b"x,k,n,times\n1,1,3,2\n2,0,0,1\n3,2,2,1\n", "k", trials="n", counts="times"
    )
    assert np.c_[data.X, data.y].tolist() == [[1, 1]] * 2 + [[1, 0]] * 4 + [[3, 1]] * 2
    assert "a count of 0 (line 3)" in data.notes[-1]
    for row, cause in (
        (b"1,4,3", "k is more than n"),
        (b"1,1,2.5", "line 2 has “2.5”"),
        (b"1,1,1e9", "1 to 100,000"),
    ):
        with pytest.raises(InputError, match=cause):
            regviz.read_table(b"x,k,n\n" + row, "k", trials="n")


def test_the_advice_on_grouped_counts_works():
    with pytest.raises(InputError, match="trials="):
        regviz.fit(regviz.read_table(FOLDER / "grouped.csv", "dead", "dose"), "logistic")
    followed = regviz.read_table(FOLDER / "grouped.csv", "dead", trials="total")
    assert regviz.fit(followed, "logistic").status == "optimum"


@pytest.mark.parametrize("offset", [0, -2005, 1e6, 1e9])
@pytest.mark.parametrize("degree", [1, 3, 5, 8, 10])
def test_an_offset_changes_neither_status_nor_predictions(degree, offset):
    years = regviz.read_table(FOLDER / "years.csv", "value")
    x, X = years.X[:, 0], years.X + offset
    expected = np.polynomial.Chebyshev.fit(x, years.y, degree)(x)
    for standardize in (False, True):
        best = regviz.fit(
            regviz.Dataset(X, years.y), "linear", degree=degree, standardize=standardize
        )
        assert best.status == "optimum"
        assert best.predict(X) == pytest.approx(expected, abs=1e-6)
    labels, low = np.arange(31) % 3 == 0, min(degree, 5)
    near, far = (
        regviz.fit(regviz.Dataset(each, labels), "logistic", degree=low) for each in (x - 2005, X)
    )
    assert far.status == near.status
    assert far.predict(X) == pytest.approx(near.predict(x - 2005), abs=1e-6)


def test_weights_on_centred_features_come_back_in_the_datas_own_units():
    a, b = np.meshgrid(np.arange(1000.0, 1005), np.arange(-503.0, -499))
    y = 7 + 2 * a - 3 * b + a**2 - 4 * a * b + 5 * b**2
    best = regviz.fit(regviz.Dataset(np.c_[a.ravel(), b.ravel()], y.ravel()), "linear", degree=2)
    assert best.weights[0] == pytest.approx([7, 2, -3, 1, -4, 5], rel=1e-3)
