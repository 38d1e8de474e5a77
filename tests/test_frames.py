"""DataFrames in and out."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regviz
from regviz import Dataset, InputError


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(random.permutation(30), "D")
    columns = {"hours": random.normal(size=30), "town": list("abc") * 10, "day": days}
    return pd.DataFrame(columns | {"mark": random.normal(size=30)})


@pytest.mark.parametrize(
    "make",
    [lambda f: Dataset(f.drop(columns="mark"), f["mark"]), lambda f: regviz.read_table(f, "mark")],
)
def test_a_frame_is_fitted_summarized_and_predicted_as_statsmodels_does(frame, make):
    plain = frame.assign(day=(frame["day"] - frame["day"].min()).dt.days)
    oracle, best = (
        smf.ols("mark ~ hours + town + day", plain).fit(),
        regviz.fit(make(frame), "linear"),
    )
    summary = best.summary().loc[["intercept", "town = b", "town = c", "hours", "day"]]
    assert summary.to_numpy() == pytest.approx(np.c_[oracle.params, oracle.bse, oracle.conf_int()])
    later = frame.iloc[5:7, ::-1]
    assert best.predict(later) == pytest.approx(oracle.fittedvalues[5:7].to_numpy())
    assert best.predict(frame.iloc[5]) == pytest.approx(oracle.fittedvalues[5])
    assert best.predict(make(frame).to_frame()) == pytest.approx(oracle.fittedvalues.to_numpy())
    for other, cause in (
        (later.drop(columns="hours"), "no column called hours"),
        (later.assign(town="z"), "had only a, b and c"),
    ):
        with pytest.raises(InputError, match=cause):
            best.predict(other)


def test_rows_are_matched_by_index(frame):
    data = Dataset(frame[["hours"]], frame["mark"].sort_values())
    assert (data.y.tolist(), data.target_name, data.notes) == (frame["mark"].tolist(), "mark", [])
    assert "paired in order" in Dataset(frame[["hours"]][:-1], frame["mark"][1:]).notes[0]


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
def test_a_slope_is_for_one_day_whatever_the_unit(unit):
    days = np.array(["2024-03-01", "2024-03-03", "2024-03-07"], f"datetime64[{unit}]")
    assert regviz.fit(Dataset(days, [1, 2, 4]), "linear").weights[0] == pytest.approx([1, 0.5])


@pytest.mark.parametrize(
    "gappy",
    [
        np.ma.masked_equal([1.0, -999, 3], -999),
        np.array(["2024-03-01", "NaT", "2024-03-07"], "datetime64[ns]"),
        pd.Series([1, None, 3], dtype="Int64"),
    ],
)
def test_a_missing_value_is_never_fitted(gappy):
    for X, y in ((gappy, [1, 2, 3]), ([1, 2, 3], gappy)):
        with pytest.raises(InputError, match="missing"):
            Dataset(X, y)


def test_a_run_is_a_frame_of_steps(frame):
    run = regviz.descend(Dataset(frame[["hours"]], frame["mark"]), "linear", steps=3)
    assert run.summary().loc[2].to_dict() == dict(
        zip(["loss", "intercept", "hours"], [run.losses[2], *run.weights[2, 0]], strict=True)
    )
