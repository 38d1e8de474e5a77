"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import csv
import io
import random
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz import InputError, tables

CLEAN = "Größe,cost,passed\n1.5,1200,yes\n2.25,-980,no\n3,15000.5,yes\n0.5,700,no\n"
X, Y = [[1.5, 1200], [2.25, -980], [3, 15000.5], [0.5, 700]], ["yes", "no", "yes", "no"]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, target="passed", features=("Größe", "cost"), **options):
    content = content.encode() if isinstance(content, str) else content
    return regviz.read_table(content, target, features, **options)


def workbook(*sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


ROWS = [["Größe", "cost", "passed"], *([*x, y] for x, y in zip(X, Y, strict=True))]


def spreadsheet(engine):
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(
        file := io.BytesIO(), index=False, engine=engine
    )
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "Windows-1252": EUROPEAN.encode("cp1252"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": f"Marks, autumn 2025\n\n{EUROPEAN}",
    "padded title": f"Marks,,\n,,\n{CLEAN}",
    "export details": f"Source,Lab 2\nRows,4\n{CLEAN}",
    "separator line": f"sep=;\n{EUROPEAN}",
    "group names": f"Inputs,,Outcome\n{CLEAN}",
    "units": CLEAN.replace("passed\n", "passed\n(m),(€),\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "totals and a footnote": f"{CLEAN}Total,15920.5,\n\nSource: the registry\n",
    "header repeated": CLEAN.replace("3,", "Größe,cost,passed\n3,"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "spaces around quotes": CLEAN.replace("1200", ' "1200" '),
    "letter case": CLEAN.replace("cost", "COST")
    .replace("5,yes", "5,Yes")
    .replace("700,no", "700,NO"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("15000.5", '"15,000.5"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("15000", "15.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "both marks, typed by hand": EUROPEAN.replace("1,5", "1.5"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-980", "(980)"),
    "currency": CLEAN.replace("1200", "$1200").replace("-980", "-$980"),
    "accountants' currency": CLEAN.replace("-980", " $(980.00)").replace("700", "$   700.00 "),
    "aligned with spaces": "".join(
        "  ".join(f"{c:>9}" for c in line.split(",")) + "\n" for line in CLEAN.split()
    ),
    "single spaces": CLEAN.replace(",", " "),
    "spaces and tabs": CLEAN.replace(",", "\t").replace("\t1", "   1").replace("\t7", " 7"),
    "a subheading": CLEAN.replace("3,15", "Second term\n3,15"),
    "a label in wide letters throughout": CLEAN.replace("no", "ｎｏ"),
    "bars": CLEAN.replace(",", "|"),
    "comments": f"# bench 3, run 2, Monday\n{CLEAN}".replace("3,15", "# again, later\n3,15"),
    "header after a hash": f"# made by hand\n# {CLEAN}".replace(",", " "),
    "a full stop and wide letters": CLEAN.replace("5,yes", "5,yes.").replace("700,no", "700,ｎｏ"),
    "workbook with a codebook": workbook([["Variable", "Least"], ["Größe", 0], ["cost", 1]], ROWS),
    "ods": spreadsheet("odf"),
    "workbook": workbook(ROWS),
    "workbook with a cover and a title": workbook([["Read me"]], [["Marks"], [], *ROWS]),
    "numbers stored as text": workbook([[str(cell) for cell in row] for row in ROWS]),
}


@pytest.mark.parametrize("form", SAME)
def test_gives_the_clean_result(form):
    data = read(SAME[form])
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize("form", SAME)
def test_the_header_is_found_without_knowing_the_target(form):
    table = tables.load(SAME[form], "marks")
    assert [name.lower() for name in table.columns] == ["größe", "cost", "passed"]
    assert table.row_count == 4


REFUSED = {
    "is empty": b"",
    "no rows under it": "x,y\n",
    "only one column": "x\n1\n3\n",
    "control character on line 3": "x,y,z\n1,2,a\n2,3,\x19\n",
    "binary file": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "damaged": workbook(ROWS)[:-99],
    "No line looks like a header": "Iris\n\n1,setosa\n3,setosa\n5,virginica\n",
    "in the ARFF format": "% Iris\n@RELATION iris\n@ATTRIBUTE x REAL\n@DATA\n1,2\n",
    "in the JSON format": '[{"x": 1, "y": 2}]',
    "Line 2 has a quotation mark with no": 'x,y\n1,"a\n2,b\n3,"a\n4,b\n',
    "Line 2 has 3 cells, but the header has 2": "x,y\n1,5,3\n2,5,4\n",
    "“01/02/2024” on line 2, which is ambiguous": "x,y\n01/02/2024,1\n03/02/2024,2\n",
    "holds dates, but line 4 has “2024-02-30”": "x,y\n2024-01-01,1\n2024-01-09,2\n2024-02-30,3\n",
    "line 2 has “ill”": "name,x,y\nAnn,ill,sick\nBo,1,2\nCy,2,4\nDi,3,5\n",
    "Line 2 has 4 cells, but the header has 2": "x,y\n1,5,3,2\n2,5,4,9\n",
    "Line 3 has a quotation mark with no": 'x,y\n1,a\n2,"b\n3,a\n4,b\n',
    "line 3 has “about 2”": "x,y\n1,1\nabout 2,2\n3,3\n",
    "line 4 has “2021_03”": "x,y\n1,1\n2,2\n2021_03,3\n",
    "“1.200” on line 2, which is ambiguous": "x;y\n1.200;1\n980;2\n",
    "“1,200” on line 2, which is ambiguous": 'x,y\n"1,200",1\n980,2\n',
    "have a % sign": "x,y\n12%,1\n15,2\n",
    "in kg, but line 4 has “700 g”": "x,y\n1 kg,1\n2 kg,2\n700 g,3\n4 kg,4\n",
    "no column called “x”. Its columns are a and y": "a,y\n1,2\n",
    "Every row has a missing value in x": "x,y\n,1\nn/a,2\n",
    "beyond ±1e": "x,y\n1e200,1\n2,2\n",
    "limit of 10 MB": b"x,y\n" + b"1.23456789,2\n" * 900_000,
    "limit of 100,000 rows": b"x,y\n" + b"1,2\n" * 100_001,
    "limit is 1,000": "x,y" + "".join(f",c{j}" for j in range(999)) + "\n1,2\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_names_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause], "y", ["x"])


def test_the_limit_on_rows_is_inclusive():
    assert len(read(b"x,y\n" + b"1,2\n" * 100_000, "y", ["x"]).y) == 100_000


@pytest.mark.parametrize(("decimal", "first"), [(".", 1.2), (",", 1200)])
def test_the_decimal_mark_can_be_declared(decimal, first):
    assert read("x;y\n1.200;1\n980;2\n", "y", ["x"], decimal=decimal).X[0, 0] == first


def test_other_columns_settle_the_decimal_mark():
    assert read("x;y\n1.200;0,5\n980;2\n", "y", ["x"]).X[0, 0] == 1200
    assert read("x;y\n1.200;0.5\n980;2\n", "y", ["x"]).X[0, 0] == 1.2


def test_a_workbooks_numbers_are_never_in_doubt():
    assert read(workbook([["x", "y"], [1.234, 1], [980, 2]]), "y", ["x"], decimal=",").X[0] == 1.234


def test_percentages_are_what_the_spreadsheet_holds():
    assert_allclose(read("x,y\n12%,1\n0.5 %,2\n", "y", ["x"]).X[:, 0], [0.12, 0.005])


def test_another_encoding_can_be_declared():
    content = "часы;сдал\n1;да\n2;нет\n".encode("cp1251")
    with pytest.raises(InputError, match="encoding"):
        read(content, "сдал", None)
    assert "with the encoding Windows-1252" in tables.load(content, "marks").notes[0]
    assert read(content, "сдал", None, encoding="cp1251").y.tolist() == ["да", "нет"]


def labels(*cells):
    return read("x,y\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells)), "y", ["x"])


@pytest.mark.parametrize(
    "pair",
    [
        ("None", "Mild"),
        ("NA", "EU"),
        ("null", "wild"),
        ("-", "+"),
        ("A", "a"),
        ("1", "3+"),
        ("Total", "Partial"),
        ("good", "average"),
        ("TRUE", "FALSE"),
    ],
)
def test_a_fair_label_is_kept(pair):
    assert labels(*pair * 3).y.tolist() == list(pair * 3)


def test_letter_case_never_changes_which_class_is_modelled():
    data = labels("Yes", "no", "Yes", "no", "YES ", "No")
    assert regviz.fit(data, "logistic").classes == ["no", "yes"]


def test_text_features_become_indicators():
    data = read("sex,y\nf,1\nM,2\nm,3\nf,4\nm,5\n", "y", None)
    assert (data.feature_names, data.X[:, 0].tolist()) == (["sex = m"], [0, 1, 1, 0, 1])


def test_paths_and_open_files(tmp_path):
    (path := tmp_path / "marks.CSV").write_text(CLEAN, encoding="utf-8")
    for source in (path, str(path), io.StringIO(CLEAN), io.BytesIO(CLEAN.encode())):
        assert regviz.read_table(source, "passed").X.tolist() == X
    with pytest.raises(InputError, match="cannot be opened"):
        regviz.read_table(tmp_path / "absent.csv", "passed")


def test_downloads_hold_no_formulas_and_read_back_whole():
    names, y = ["=SUM(A1)", "@x", "-y"], ["+a", "'=b", "+a", "'=b"]
    content = tables.to_csv(names, [[*x, label] for x, label in zip(X, y, strict=True)])
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert all(cell.startswith("'") for cell in [*header, *(row[2] for row in rows)])
    data = read(content, "-y", None)
    assert (data.feature_names, data.X.tolist(), data.y.tolist()) == (names[:2], X, y)


def series(row):
    """Thirty rows, with a count, a long key, noise, a trend in the count, and two labels."""
    draw = random.Random(0)
    keys = draw.sample(range(100_000, 999_999), 30)
    values = (
        {"i": i, "key": keys[i], "noise": round(draw.gauss(9, 2), 2), "trend": i + draw.random()}
        for i in range(30)
    )
    labels = ({"half": i // 15, "sex": draw.choice("fm")} for i in range(30))
    return "".join(row.format(**a, **b) + "\n" for a, b in zip(values, labels, strict=True))


TITANIC = "PassengerId,Survived,Pclass,Name,Sex,Age,Fare,Cabin,Embarked\n" + "".join(
    f"{i},{i % 2},{1 + i % 3},P "
    f"{i},{'fm'[i % 2]},{20 + i * 7 % 40},{7.5 * i},{'' if i % 5 else i},{'SCQ'[i % 3]}\n"
    for i in range(1, 30)
)


@pytest.mark.parametrize(
    ("text", "target", "features", "model"),
    [
        (CLEAN, "passed", ["Größe", "cost"], "logistic"),
        (TITANIC, "Survived", ["Age", "Fare"], "logistic"),
        (
            "admit,gre,rank\n0,380,3\n1,660,3\n1,800,1\n0,520,4\n",
            "admit",
            ["gre", "rank"],
            "logistic",
        ),
        ("x,z,extra\n1,2,\n2,5,\n4,6,\n5,9,7\n7,1,8\n", "z", ["x"], "linear"),
        ("id,y,name,x\n1,2.5,a,4\n2,3,b,5\n3,1,c,7\n", "y", ["x"], "linear"),
        ("week,temp,y\n" + series("{i},{noise},{trend}"), "y", ["week", "temp"], "linear"),
        ("pupil,temp,y\n" + series("{i},{trend},{noise}"), "y", ["temp"], "linear"),
        ("pupil,temp,y\n" + series("{key},{trend},{noise}"), "y", ["temp"], "linear"),
        ("pupil,temp,y\n" + series("{i},{noise},{half}"), "y", ["temp"], "logistic"),
        ("id,sex,y\n" + series("{i},{sex},{trend}"), "y", ["sex"], "linear"),
        ("P,N,yield\n0,40,21\n10,120,36\n20,80,30\n30,60,29\n", "yield", ["P", "N"], "linear"),
        ("x,grade\n" + "".join(f"{i},{i % 3}\n" for i in range(12)), "grade", ["x"], "softmax"),
    ],
)
def test_suggestions(text, target, features, model):
    table = tables.load(text, "table")
    assert tables.suggest(table) == (target, tuple(features))
    assert tables.suggest_model(table, target) == model


@pytest.mark.parametrize(("key", "rows"), [("penguins", 342), ("tips", 244), ("iris", 150)])
def test_real_sets(key, rows):
    real = tables.SETS[key]
    data = tables.to_dataset(real.table, real.target, real.features)
    assert len(data.y) == rows
    assert (
        regviz.fit(data, tables.suggest_model(real.table, real.target), l2=0.01).status == "optimum"
    )
    assert "species_id" not in real.table.columns


ODD = [
    "",
    "NA",
    "inf",
    "1e308",
    "1e-300",
    "1,5",
    "1.234",
    "a",
    "B",
    '"',
    "=1",
    "<b>",
    "\0",
    "é",
    "(",
    "%",
    "-",
    "Total",
    "\n",
    "1e",
    ".",
    "٣",
]


@pytest.mark.parametrize("seed", range(8))
def test_any_table_gives_finite_numbers_a_cause_or_a_refusal(seed):
    draw, fitted = random.Random(seed), 0
    for _ in range(40):
        mess, width = draw.choice([0, 0.03, 0.5]), draw.randint(1, 4)
        pools = [
            draw.choice(
                [["0", "1"], ["a", "b", "c"], ["7"], [f"{draw.gauss(0, 9):.2f}" for _ in range(9)]]
            )
            for _ in range(width)
        ]
        rows = [list("yabc"[:width])]
        rows += [
            [draw.choice(ODD if draw.random() < mess else pool) for pool in pools]
            for _ in range(draw.choice([0, 1, 2, 5, 30]))
        ]
        content = "\n".join(
            draw.choice(",;\t").join(row) if mess > 0.1 else ";".join(row) for row in rows
        ).encode(draw.choice(["utf-8", "utf-16", "cp1252"]), "replace")
        try:
            table = tables.load(content, "table")
            target = tables.suggest(table).target
            best = regviz.fit(tables.to_dataset(table, target), tables.suggest_model(table, target))
        except InputError:
            continue
        fitted += 1
        assert np.isfinite(best.weights).all()
        assert best.standard_errors is None or np.isfinite(best.standard_errors).all()
        assert best.status == "optimum" or best.notes
    assert fitted > 3
