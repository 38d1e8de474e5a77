"""A row is left out if its label and its numbers agree. If only one suggests it, that is asked."""

import numpy as np
import pytest

import regviz
from regviz import InputError, tables
from tests.tables.test_evidence import FOLDER


def line(label, numbers, decimals=1):
    return ",".join([label, *(f"{number:.{decimals}f}" for number in numbers)])


def total(block, label):
    return [line(label.format("Total"), block.sum(axis=0))]


def mean_and_sd(block, label):
    return [
        line(label.format("Mean"), block.mean(axis=0), 2),
        line("SD", block.std(axis=0, ddof=1), 2),
    ]


def described(block, label):
    order = (line(each.__name__, each(block, axis=0), 2) for each in (np.min, np.median, np.max))
    return [line("count", [len(block)] * 2, 0), *order, *mean_and_sd(block, label)]


def laid_out(values, summary, label, place):
    rows = [line(f"firm {i}", row) for i, row in enumerate(values)]
    if place in ("top", "bottom"):
        return summary(values, label) + rows if place == "top" else rows + summary(values, label)
    lines = []
    for group in np.array_split(np.arange(len(values)), 3):
        own, extra = [rows[i] for i in group], summary(values[group], label)
        lines += own + extra if place == "under groups" else extra + own
    return lines + (total(values, label) if summary is total else [])


@pytest.mark.parametrize("label", ["{}", "North {}:"])
@pytest.mark.parametrize("place", ["top", "bottom", "under groups", "over groups"])
@pytest.mark.parametrize("summary", [total, mean_and_sd, described])
def test_summaries_are_left_out(summary, place, label):
    for seed in range(5):
        values = np.random.default_rng(seed).normal([20, 300], [6, 50], (14, 2)).round(1)
        text = "\n".join(["name,x,y", *laid_out(values, summary, label, place)])
        data = regviz.read_table(text.encode(), "y", "x")
        assert np.c_[data.X, data.y].tolist() == values.tolist(), text
        assert "summary" in data.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        "Ann,3,40\nMin,3,40\nEd,4,44\nMax,4,44",
        "Up,3,40\nMean Girls,5,52\nTotal Recall,4,44\nHeat,6,61",
        "poor,1,20\naverage,2,31\ngood,3,39\npoor,1,22\naverage,2,33\ngood,3,45",
        "a,1,2\nb,2,4\nc,3,6",
        "a,0,0\nb,1,2\nc,2,4\nd,3,6",
        "a,0,0\nb,10,250\nc,20,500\nd,30,750\ne,40,1000",
        "a,0.1,0.25\nb,0.2,0.5\nc,0.3,0.75\nd,0.4,1\ne,0.5,1.25",
        "\n".join(f"n,{2**power},{round(1.7 * 2**power)}" for power in range(12)),
        "a,1.5,2.5\nb,2.5,3.1\nc,0.5,1.7\nChina,90.1,77.7",
        "a,-1,3.1\nb,1,7.2\nc,-1,2.8\nd,1,6.9\ncentre,0,5.1",
    ],
)
def test_rows_that_only_look_like_summaries_stay(rows):
    assert len(regviz.read_table(f"name,x,y\n{rows}".encode(), "y", "x").y) == rows.count("\n") + 1


def test_ordinary_tables_lose_no_row_and_are_seldom_questioned():
    random, asked = np.random.default_rng(0), 0
    for _ in range(200):
        n = random.choice([5, 10, 40])
        columns = [
            random.integers(0, 2, n),
            random.integers(1, 6, n),
            random.lognormal(3, 1.3, n).round(),
            random.normal(size=n).round(1),
            np.arange(n) * 5,
        ]
        values = np.column_stack([columns[j] for j in random.choice(5, 2, replace=False)])
        table = tables.load("\n".join(["name,x,y", *(line("a", row) for row in values)]), "table")
        assert table.row_count == n
        asked += bool(table.doubtful)
    assert asked <= 2


def test_a_total_that_is_out_of_date_is_a_question():
    text = b"zone,x,y\nE,3,46\nE,5,51\nW,8,55\nW,6,50\nW,2,48\nAll,21,230\n"
    with pytest.raises(InputError, match=r"line 7.*skip=\[7\] .* or skip=\[\]"):
        regviz.read_table(text, "y", "x")
    assert [len(regviz.read_table(text, "y", "x", skip=skip).y) for skip in (7, [])] == [5, 6]


def test_a_sum_of_all_the_totals_hides_none_of_them():
    text = (FOLDER / "excel_subtotals.csv").read_bytes() + b"Total,204,1865.1\n"
    table = tables.load(text, "sales")
    assert sorted(line.number for line in table.left_out + table.doubtful) == [6, 11, 16, 17, 18]


def test_a_subtotal_that_is_out_of_date_is_a_question():
    text = (FOLDER / "excel_subtotals.csv").read_bytes().replace(b"East,3,46.0", b"East,4,49.0")
    with pytest.raises(InputError, match=r"skip=\[6, 11, 16, 17\]"):
        regviz.read_table(text, "sales")


SHOPS = ["A,12,95", "B,25,88", "C,31,70", "D,47,63", "E,53,55", "F,68,41", "G,74,30", "H,89,16"]


def shops(lines):
    return regviz.read_table("\n".join(["shop,x,y", *lines]).encode(), "y", "x")


@pytest.mark.parametrize(
    ("lines", "asked"),
    [
        ([*SHOPS[:3], "Total,6,61", *SHOPS[3:]], "5"),
        ([*SHOPS, ",399,458"], "10"),
        (["Yhteensä,399,458", *SHOPS], "2"),
        ([*SHOPS, "Keskiarvo,49.88,57.25", "Hajonta,26.37,27.50"], "10, 11"),
        ([*SHOPS[:4], ",115,316", *SHOPS[4:], ",284,142"], "6, 11"),
        ([*SHOPS, "North total,115,316", "South total,284,142"], "10, 11"),
    ],
)
def test_a_label_alone_or_numbers_alone_are_a_question(lines, asked):
    with pytest.raises(InputError, match=rf"skip=\[{asked}\] .* or skip=\[\]"):
        shops(lines)


@pytest.mark.parametrize(
    "lines",
    [
        [*SHOPS[:4], "All,399,458", *SHOPS[4:]],
        [*SHOPS, "合計,399,458"],
    ],
)
def test_a_total_that_is_sorted_or_in_another_language(lines):
    assert shops(lines).y.tolist() == shops(SHOPS).y.tolist()


@pytest.mark.parametrize("stale", ["All,310,442", "All,399,448"])
def test_a_total_that_misses_a_row_is_a_question(stale):
    with pytest.raises(InputError, match="line 10"):
        shops([*SHOPS, stale])


def test_rows_that_repeat_are_not_their_own_means():
    values = np.random.default_rng(0).normal(size=(40, 5)).repeat(4, axis=0)
    table = tables.load("\n".join(["g,a,b,c,d,e", *(line("p", row, 3) for row in values)]), "panel")
    assert (table.row_count, table.doubtful) == (160, ())
