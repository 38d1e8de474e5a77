"""Which products a degree adds."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

import regviz
from regviz.core.problem.design import Design, column_count

FRAME = pd.DataFrame(
    {"x": np.arange(12.0), "town": list("abc") * 4, "smokes": [0, 1] * 6, "z": np.arange(12) % 5}
)


def test_an_indicator_is_not_squared_or_multiplied_by_another_of_its_category():
    data = regviz.Dataset(FRAME[["x", "town", "smokes"]], FRAME["z"])
    products = "x² x·b x·c x·smokes b·smokes c·smokes"
    names = [name.replace("town = ", "") for name in Design.of(data, 2).names]
    assert names == ["intercept", "x", "b", "c", "smokes", *products.split()]


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_the_columns_are_counted_without_being_made(degree):
    data = regviz.Dataset(FRAME, np.arange(12))
    assert column_count(data, degree) == len(Design.of(data, degree).terms) - 1


def test_some_rows_have_the_same_columns_as_all():
    data = regviz.Dataset(FRAME, np.arange(12))
    assert Design.of(data.rows(np.array([0, 10, 6])), 2).names == Design.of(data, 2).names


def test_a_text_feature_leaves_degree_two_unique():
    data = regviz.read_table(Path(__file__).parents[2] / "cases" / "square_of_indicator.csv", "pay")
    best = regviz.fit(data, "linear", degree=2)
    assert best.names == ["intercept", "age", "sex = m", "age²", "age·sex = m"]
    expected = [9.51948893, 1.03195128, 1.38040007, -0.0104897709, 0.0150130872]
    assert best.weights[0] == pytest.approx(expected, rel=1e-8)
    assert (best.status, best.standard_errors.shape) == ("optimum", (1, 5))


def test_a_column_made_from_a_centered_feature_is_named_for_it():
    year, x = np.arange(2000.0, 2012), np.arange(12.0) % 5 - 2
    data = regviz.Dataset(pd.DataFrame({"year": year, "x": x}), np.arange(12))
    design = Design.of(data, 2, standardize=True, far=1e4)
    columns = dict(zip(design.columns, design.matrix(data.X).T, strict=True))
    centered = year - year.mean()
    by_hand = {"(centered year)²": centered**2, "(centered year)·x": centered * x, "x²": x**2}
    for name, values in by_hand.items():
        assert columns[f"standardized {name}"] == pytest.approx(zscore(values))
    assert design.names[3] == "year²"  # of weights in the data's own units
