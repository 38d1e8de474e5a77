"""Merged cells, and the limits on a sheet and on the process that reads it."""

import io
import sys
import zipfile
from datetime import time, timedelta
from pathlib import Path

import openpyxl
import psutil
import pytest
from odf import table
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P

import regviz
from regviz import InputError, tables
from regviz.tables import workbooks
from tests.tables.test_reading import workbook

FAR = Path(__file__).with_name("far")  # each has about 30 rows and one far cell
ROWS = [["x", "y"], [1, 2], [2, 5], [4, 6]]


def with_cells(cells):
    book = openpyxl.load_workbook(io.BytesIO(workbook(ROWS)))
    for place, value in cells.items():
        book.active[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


ZONES = [["zone", "x", "y"], ["a", 1, 3.5], [None, 2, 1], [None, 4, 9], ["b", 1, 4], [None, 3, 7]]


def zones_in_ods():
    book, sheet = OpenDocumentSpreadsheet(), table.Table(name="zones")
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    sheet.lastChild.addElement(table.TableCell())
    for values in ZONES:
        sheet.addElement(row := table.TableRow())
        row.addElement(table.TableCell(numbercolumnsrepeated=2))
        for value in values:
            if value is None:
                row.addElement(table.CoveredTableCell())
                continue
            down = {"a": 3, "b": 2}.get(value, 1)
            row.addElement(cell := table.TableCell(valuetype="string", numberrowsspanned=down))
            cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("make", [zones_in_ods, lambda: workbook(ZONES, merged=["A2:A4", "A5:A6"])])
def test_a_merged_label_is_in_each_of_its_rows(make):
    assert regviz.read_table(make(), "y").X.tolist() == [[0, 1], [0, 2], [0, 4], [1, 1], [1, 3]]


def test_a_merged_heading_tells_repeated_names_apart_and_a_merged_title_is_no_heading():
    rows = [
        ["Marks"],
        ["name", "Before", None, "After"],
        [None, "weight", "pulse", "weight", "pulse"],
        *([f"p{i}", 60 + i, 70 + i * i, 58 + i, 75 - i] for i in range(6)),
        ["Measured in May"],
    ]
    book = workbook(rows, merged=["A1:E1", "A2:A3", "B2:C2", "D2:E2", "A10:E10"])
    read = tables.load(book, "book")
    assert read.columns == ("name", "Before weight", "Before pulse", "After weight", "After pulse")
    assert read.row_count == 6


@pytest.mark.parametrize("place", ["A200000", "XFD1"])
def test_a_far_space_is_no_cell(place):
    assert regviz.read_table(with_cells({place: " "}), "y").y.tolist() == [2, 5, 6]


def test_far_lines_keep_their_numbers():
    read = tables.load(with_cells({"A200000": 7, "B200000": 8}), "book")
    assert read.lines.tolist() == [2, 3, 4, 200_000]


def test_a_limit_is_of_the_chosen_sheet():
    book = workbook([[f"c{j}" for j in range(1200)], list(range(1200))], ROWS)
    assert regviz.read_table(book, "y").y.tolist() == [2, 5, 6]
    for options in ({"target": "c1"}, {"target": "y", "sheet": "Sheet"}):
        with pytest.raises(InputError, match="“Sheet” has 1,200 columns"):
            regviz.read_table(book, **options)


def test_scattered_cells_are_refused():
    book = openpyxl.Workbook()
    for place in range(1, 2500):
        book.active.cell(place, place, 1)
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="MB of memory"):
        regviz.read_table(file.getvalue(), "y")


@pytest.mark.parametrize("file", ["stray.xls", "strayZ.ods", "xfar.xlsx"])
def test_a_tiny_workbook_that_asks_for_gigabytes_is_refused(file):
    with pytest.raises(InputError, match=f"{file} needs more .* 10[01] MB .* far from the table"):
        tables.load((FAR / file).read_bytes(), file)


@pytest.mark.parametrize("part", ["xl/worksheets/sheet1.xml", "xl/styles.xml"])
def test_a_workbook_that_unpacks_to_too_much_is_refused(part, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_MEMORY_BYTES", 40_000_000)
    with (
        zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as book,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as padded,
    ):
        for name in book.namelist():
            padding = b" " * 100_000_000 * (name == part)
            padded.writestr(name, book.read(name).replace(b">", b">" + padding, 1))
    with pytest.raises(InputError, match="limit of 40 MB"):
        regviz.read_table(file.getvalue(), "y")


def test_a_slow_workbook_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CPU_SECONDS", 0)
    with pytest.raises(InputError, match="or 0 seconds"):
        regviz.read_table(with_cells({"B200000": 8}), "y")


def test_no_process_outlives_a_reading():
    before = set(psutil.Process().children())
    regviz.read_table(workbook(ROWS), "y")
    with pytest.raises(InputError, match="no sheet called"):
        regviz.read_table(workbook(ROWS), "y", sheet="Other")
    assert set(psutil.Process().children()) <= before


def test_a_system_that_cannot_start_the_reader_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(InputError, match="save the table as CSV"):
        regviz.read_table(workbook(ROWS), "y")


def test_times_and_durations_are_hours():
    cells = [time(9, 30), timedelta(hours=30, seconds=36), time(0, 45)]
    book = workbook([["x", "y"], *([cell, i * i] for i, cell in enumerate(cells))])
    assert regviz.read_table(book, "y").X[:, 0] == pytest.approx([9.5, 30.01, 0.75])
