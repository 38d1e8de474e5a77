"""Links of format 1 were made when the limit was 50 columns, and indicators were squared."""

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

import regviz


def test_a_degree_that_the_table_cannot_have_opens_at_the_highest_that_it_can():
    columns = "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
    seen = regviz.from_link(f"/data?source=penguins&columns={columns}&degree=9&l2=0.1")
    assert (seen.scenario.model.degree, seen.fit.names[-1]) == (3, "body_mass_g³")
    assert "“degree” must be at most 3" in seen.notes[0]


@pytest.mark.parametrize(
    ("link", "degree_then"),
    [("features=2&degree=10", 8), ("source=tips&columns=total_bill,day,sex&degree=2", 2)],
)
def test_a_start_on_the_old_columns_is_the_same_model(link, degree_then):
    link += "&standardize=0&steps=1&lr=1e-12"
    data = regviz.from_link(link).data
    columns = PolynomialFeatures(degree_then).fit_transform(data.X)
    start = np.random.default_rng(0).integers(-9, 10, columns.shape[1]) / 100
    seen = regviz.from_link(f"{link}&start={','.join(map(str, start))}")
    assert seen.notes == []
    assert seen.run.losses[0] == pytest.approx(np.mean((columns @ start - data.y) ** 2) / 2)
