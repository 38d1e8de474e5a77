"""The counts and the lines in the reader's messages, on tables that are counted by hand."""

import pytest

import regviz


def table(missing):
    """Ten rows under a header, with no x in the given ones. Row 1 is on line 2."""
    rows = (f"{'' if row in missing else row * row},{row % 4}.5" for row in range(1, 11))
    return "\n".join(["x,y", *rows]).encode()


def test_the_question_about_missing_values_counts_the_complete_rows_and_the_others():
    with pytest.raises(regviz.InputError) as refusal:
        regviz.read_table(table(missing=range(1, 8)), "y")
    assert "Only 3 of the 10 rows have every value, because x is missing in 7 rows." in str(
        refusal.value
    )


def test_the_note_on_dropped_rows_counts_them_and_gives_their_lines():
    data = regviz.read_table(table(missing=[2, 7]), "y")
    assert data.notes == [
        "2 rows were dropped for missing or non-finite values in x (lines 3 and 8)."
    ]
    assert data.row_numbers.tolist() == [1, 3, 4, 5, 6, 8, 9, 10]
