"""Links of format 1 were made when the limit was 50 columns, and indicators were squared."""

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

import regviz
from regviz.figures.arrangement import arranged
from regviz.figures.views import scene_of
from tests.notation import spoken
from tests.opening import open_link


def test_a_degree_that_the_table_cannot_have_opens_at_the_highest_that_it_can():
    columns = "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"
    seen = regviz.from_link(f"/data?source=penguins&columns={columns}&degree=9&l2=0.1")
    assert seen.fit.names[-1] == "body_mass_g⁴"
    assert "“degree” must be at most 4" in seen.notes[0]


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


@pytest.mark.parametrize(
    ("link", "model", "words"),
    [
        ("likelihood?tab=peak", "linear", "Likelihood | Loss"),
        (
            "likelihood?tab=point&model=softmax&row=7",
            "softmax",
            "Data point 7: label and prediction",
        ),
        ("likelihood?tab=signs", "logistic", "Note the plus sign"),
        ("likelihood?tab=squares", "linear", "squared error"),
        ("likelihood?tab=entropy", "logistic", "The loss of one data point"),
        ("redundancy?tab=overflow&lift=1000", "softmax", "∞ / ∞"),
        ("redundancy?tab=picks", "softmax", "lowest where their median is 0"),
        ("redundancy?tab=newton", "softmax", "Drift of Newton's method"),
        ("redundancy?tab=binary", "softmax", "Each equation is a logistic regression"),
    ],
)
def test_a_merged_tab_opens_its_idea_in_the_first_row_of_panels(link, model, words):
    seen = open_link(link)
    first = arranged(scene_of(link.partition("?")[0], seen), seen.scenario).panels[:2]
    shown = [each.title for each in first]
    for each in first:
        shown += [mark.label for mark in getattr(each, "marks", ())] + [spoken(each.caption)]
        shown += map(spoken, [*getattr(each, "lines", ()), *getattr(each, "rows", ())])
    assert words in " | ".join(shown)
    assert (seen.scenario.model.model, regviz.from_link(link).notes) == (model, [])
