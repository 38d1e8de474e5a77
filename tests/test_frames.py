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
        (later.assign(town="z"), "values are a, b and c"),
    ):
        with pytest.raises(InputError, match=cause):
            best.predict(other)


def test_rows_are_matched_by_index(frame):
    data = Dataset(frame[["hours"]], frame["mark"].sort_values())
    assert (data.y.tolist(), data.target_name, data.notes) == (frame["mark"].tolist(), "mark", [])
    named = frame["mark"].rename(index=str)
    assert "paired in order" in Dataset(frame[["hours"]], named).notes[0]
    columns = {"hours": frame["hours"].sort_values(), "mark": frame["mark"]}
    assert Dataset(columns, frame["mark"][::-1]).X[:, 1].tolist() == data.y.tolist()


def test_indexes_that_only_overlap_are_refused(frame):
    with pytest.raises(InputError, match="overlap only in part"):
        Dataset(frame[["hours"]][:-1], frame["mark"][1:])


COLUMNS = {
    "coded": (pd.Categorical([3, 1, 10] * 4), ["x = 3", "x = 10"]),
    "ordered": (
        pd.Categorical(["mid", "low", "high"] * 4, ["none", "low", "mid", "high"], ordered=True),
        ["x = mid", "x = high"],
    ),
    "ordered numbers": (pd.Categorical([1, 2, 3] * 4, [3, 1, 2], True), ["x = 1", "x = 2"]),
    "declared": (pd.Categorical(["NA", "EU", "AS"] * 4), ["x = EU", "x = NA"]),
    "booleans": ([True, False, True] * 4, ["x"]),
    "spellings": (["Yes", "no", "yes"] * 4, ["x = yes"]),
    "money": (["$1,200.50", "$3", "($4)"] * 4, ["x"]),
    "units": (["3 kg", "4 kg", "5.5 kg"] * 4, ["x"]),
    "dates as text": (["2024-01-08", "2024-02-01", "2024-03-01"] * 4, ["x"]),
    "dates as numbers": ([20240108, 20240201, 20240301] * 4, ["x"]),
    "durations": (pd.to_timedelta([12, 24, 48] * 4, "h"), ["x"]),
    "nullable": (pd.array([1, 2, 4] * 4, "Int64"), ["x"]),
}


@pytest.mark.parametrize(("column", "names"), COLUMNS.values(), ids=COLUMNS)
def test_dataset_read_table_and_predict_read_a_column_alike(column, names):
    frame = pd.DataFrame({"x": column, "y": np.arange(12) % 3 + np.arange(12) / 9})
    made, read = Dataset(frame[["x"]], frame["y"]), regviz.read_table(frame, "y")
    assert made.feature_names == read.feature_names == names
    assert (made.X.tolist(), made.notes) == (read.X.tolist(), read.notes)
    best = regviz.fit(made, "linear")
    assert best.predict(frame[1:2]) == pytest.approx(best.predict(made.X[1:2]))


@pytest.mark.parametrize(
    "column", [[1, 2, "unknown"] * 4, [3, 5, -999] * 4, ["a", "b", "NA"] * 4], ids=str
)
def test_they_ask_alike(column):
    frame = pd.DataFrame({"x": column, "y": np.arange(12.0)})
    for make in (lambda: Dataset(frame[["x"]], frame["y"]), lambda: regviz.read_table(frame, "y")):
        with pytest.raises(InputError, match=rf"missing={{'x': \['{column[2]}'\]}}"):
            make()
    assert len(regviz.read_table(frame, "y", missing=column[2]).y) == 8


@pytest.mark.parametrize("model", ["logistic", "softmax"])
def test_an_ordered_target_keeps_its_order(frame, model):
    high = frame["hours"] + frame["mark"] > 0
    frame["level"] = pd.Categorical(np.where(high, "high", "low"), ["low", "high"], ordered=True)
    slope = smf.logit("high ~ hours", frame.assign(high=1 * high)).fit(disp=0).params["hours"]
    for data in (
        Dataset(frame[["hours"]], frame["level"]),
        regviz.read_table(frame, "level", "hours").rows(np.arange(30)),
    ):
        best = regviz.fit(data, model, reference="low" if model == "softmax" else None)
        assert (best.classes, best.weights[-1, 1]) == (["low", "high"], pytest.approx(slope))


def test_a_printed_fit_shows_the_notes_of_its_data(frame):
    frame.loc[3, "hours"] = np.nan
    assert "1 row was dropped" in str(regviz.fit(regviz.read_table(frame, "mark"), "linear"))


def test_predict_takes_dates_and_no_serial_number(frame):
    best = regviz.fit(Dataset(frame[["day"]], frame["mark"]), "linear")
    expected = best.weights[0] @ [1, 45]
    for day in ("2024-04-15", "15 April 2024", 20240415, pd.Timestamp("2024-04-15")):
        assert best.predict({"day": [day]}) == pytest.approx([expected])
    for serial in ({"day": [45397]}, [45397], {"day": ["45397"]}):
        with pytest.raises(InputError, match="45397 is not a date"):
            best.predict(serial)


def test_predict_refuses_another_unit():
    best = regviz.fit(regviz.read_table(b"x,y\n1 kg,2\n2 kg,5\n4 kg,6\n", "y"), "linear")
    with pytest.raises(InputError, match="in g here, but the training data had numbers in kg"):
        best.predict({"x": ["500 g"]})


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
