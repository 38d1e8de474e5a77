"""The small tables in tests/cases, each of which trips up a naive regression."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz

FOLDER = Path(__file__).parents[2] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))["cases"]


def load(name, features=None):
    case = CASES[name]
    data = regviz.read_table(FOLDER / case["file"], case["target"], features or case["features"])
    return data, case["expect"]


def assert_reports(best, expect):
    assert best.status == "optimum"
    assert_allclose(best.weights[0], expect["coefficients"], rtol=1e-9)
    if "standard_errors" in expect:
        assert_allclose(best.standard_errors[0], expect["standard_errors"], rtol=1e-9)
    if "residual_sd" in expect:
        assert_allclose(best.residual_sd, expect["residual_sd"], rtol=1e-9)
    if "mean_log_loss" in expect:
        assert_allclose(-best.log_likelihood / best.confusion.sum(), expect["mean_log_loss"])


def test_log_zero_loss():
    data, expect = load("log_zero_loss")
    assert_reports(regviz.fit(data, "logistic"), expect)
    at = expect["loss_at"]
    assert_allclose(regviz.loss(data, "logistic", at["coefficients"]), at["mean_log_loss"])


def test_complete_separation():
    data, expect = load("complete_separation")
    best = regviz.fit(data, "logistic")
    assert best.status == "no_optimum"
    assert all(word in best.notes[0] for word in ("perfectly separable by x", "grow", "penalty"))
    assert_reports(regviz.fit(data, "logistic", l2=0.1), expect["with_l2"])


def test_collinear_columns():
    data, expect = load("collinear_columns")
    best = regviz.fit(data, "linear")
    assert best.status == "not_unique"
    assert all(word in best.notes[0] for word in ("north and south", "intercept", "not unique"))
    assert_allclose(best.predict(data.X), expect["fitted"])
    fewer, _ = load("collinear_columns", ["size", "north"])
    assert_reports(regviz.fit(fewer, "linear"), expect["without_south"])


def test_unscaled_diverges():
    data, expect = load("unscaled_diverges")
    run = regviz.descend(data, "linear", learning_rate=0.01)
    assert run.status == "diverged"
    assert np.isfinite(run.losses).all()
    assert all(word in run.notes[0] for word in ("too large", "scale", "6.85e-07"))
    assert_reports(regviz.fit(data, "linear"), expect["optimum"])
    cured = regviz.descend(data, "linear", standardize=True)
    assert_allclose(cured.weights[-1, 0], expect["optimum"]["coefficients"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("one_class", "y has only one class, yes"),
        ("id_as_label", "record_id has 24 distinct values in 24 rows.*identifier"),
    ],
)
def test_refusals(name, cause):
    with pytest.raises(regviz.InputError, match=cause):
        regviz.fit(load(name)[0], CASES[name]["model"])


def test_mean_vs_sum_lambda():
    data, expect = load("mean_vs_sum_lambda")
    assert_reports(regviz.fit(data, "linear", l2=0.5), expect)
    assert_reports(regviz.fit(data.rows(np.arange(5)), "linear", l2=0.5), expect)
    run = regviz.descend(data, "linear", "gd", 0.1, 1200, l2=0.5)
    assert_allclose(run.weights[-1, 0], expect["coefficients"])


def test_fewer_rows_than_features():
    data, expect = load("fewer_rows_than_features")
    best = regviz.fit(data, "linear")
    assert (best.status, best.standard_errors) == ("not_unique", None)
    assert "3 rows cannot determine 5 parameters" in best.notes[0]
    assert_allclose(best.predict(data.X), expect["fitted"])
    assert_reports(regviz.fit(data, "linear", l2=0.1), expect["with_l2"])


def test_binary_softmax_factor_2():
    data, expect = load("binary_softmax_factor_2")
    assert_reports(regviz.fit(data, "logistic", l2=0.2), expect["logistic"])
    both = expect["softmax_both_vectors_penalised_class1_minus_class0"]["coefficients"]
    assert_allclose(np.diff(regviz.fit(data, "softmax", l2=0.2).weights, axis=0)[0], both)
    pinned = regviz.fit(data, "softmax", l2=0.2, reference=0).weights
    assert_allclose(pinned, [[0, 0], expect["logistic"]["coefficients"]])


@pytest.mark.parametrize("reference", ["low", "mid", "top"])
@pytest.mark.parametrize(("key", "l2"), [("unpenalised", 0), ("l2_0.5_pinned_reference", 0.5)])
def test_reference_class(key, l2, reference):
    data, expect = load("reference_class")
    best, wanted = regviz.fit(data, "softmax", l2=l2, reference=reference), expect[key][reference]
    assert_allclose(best.weights, [wanted["coefficients"].get(k, [0, 0]) for k in best.classes])
    assert_allclose(best.predict([[7]])[0], wanted["probabilities_at_x_7"])


def test_symmetric_penalty():
    data, expect = load("reference_class")
    shares = regviz.fit(data, "softmax", l2=0.5).predict([[7]])[0]
    assert_allclose(shares, expect["l2_0.5_symmetric_probabilities_at_x_7"])


def test_l1_exact_zero():
    data, expect = load("l1_exact_zero")
    assert_reports(regviz.fit(data, "linear", l1=0.5), expect)
    assert_allclose(regviz.descend(data, "linear", l1=0.5).weights[-1, 0], expect["coefficients"])


def test_missing_values():
    data, expect = load("missing_values")
    assert sorted({*range(1, 10)} - {*data.row_numbers}) == expect["dropped_data_rows_1_based"]
    assert data.notes[0].startswith(
        "4 rows were dropped for missing or non-finite values in x and y"
    )
    assert_reports(regviz.fit(data, "linear"), expect)


def test_semicolon_decimal_comma():
    data, expect = load("semicolon_decimal_comma")
    assert_reports(regviz.fit(data, "linear"), expect)
