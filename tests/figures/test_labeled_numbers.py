"""A number or a curve is what its label says, on data where the usual mix-ups would show."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special
from sklearn import linear_model, metrics, model_selection

import regviz
from regviz.experiment import validation
from regviz.figures.views import scene_of
from regviz.scenario import DEFAULT
from tests.browser.tab import as_number
from tests.figures.reading import mark, panel, readout, shown
from tests.opening import Opened, open_link


def test_the_area_under_the_roc_curve_counts_a_tie_as_half():
    dose, cured = [0] * 5 + [1] * 5, [0, 0, 0, 0, 1, 0, 0, 1, 1, 1]
    scenario = DEFAULT.set(source="upload", model="logistic", tab="threshold", holdout=0)
    scene = scene_of("data", Opened(scenario, upload=regviz.Dataset(dose, cured)))
    assert f"(AUC) is {metrics.roc_auc_score(cured, dose):.3f}." in panel(scene, "roc").caption


def test_the_reports_numbers_keep_the_training_data_and_the_test_data_apart():
    """Bills are smaller at lunch, so the two sets have different means."""
    seen = open_link("data?source=tips&columns=total_bill&split=time:Lunch")
    training, test = seen.data, seen.held_out
    line = linear_model.LinearRegression().fit(training.X, training.y)
    expected = {
        "training loss": metrics.mean_squared_error(training.y, line.predict(training.X)) / 2,
        "test loss": metrics.mean_squared_error(test.y, line.predict(test.X)) / 2,
        "test RMSE": metrics.root_mean_squared_error(test.y, line.predict(test.X)),
        "test data points": 68,
        "RMSE of always predicting the mean": np.sqrt(np.mean((test.y - training.y.mean()) ** 2)),
    }
    scene = scene_of("data", seen)
    found = {each.label: as_number(each.value) for each in scene.readouts}
    assert found == pytest.approx(expected, rel=5e-3)


def test_overfittings_curves_are_those_of_ridge_regression_on_features_of_unlike_spread():
    seen, scene = shown("data?tab=complexity&features=2&stretch=4&n=20&l2=0.1&standardize=0")
    X, y, losses = seen.data.X, seen.data.y, panel(scene, "losses")
    whole = linear_model.Ridge(0.1 * 20).fit(X, y)
    folds = model_selection.PredefinedSplit(
        validation.folds(np.zeros(20, int), seen.scenario["seed"])
    )
    unseen = model_selection.cross_val_predict(linear_model.Ridge(0.1 * 16), X, y, cv=folds)

    def height_at_the_setting(chart, label):
        curve = mark(chart, label)
        return np.interp(chart.handles[0].x, curve.x, curve.y)

    for curve, label, predicted in (
        ("training", "training loss", whole.predict(X)),
        ("cross-validated", "cross-validated", unseen),
    ):
        loss = metrics.mean_squared_error(y, predicted) / 2
        assert height_at_the_setting(losses, curve) == pytest.approx(loss)
        assert readout(scene, label) == pytest.approx(loss, abs=1e-3)
    weights = [height_at_the_setting(panel(scene, "paths"), name) for name in ("x₁", "x₂")]
    assert_allclose(weights, whole.coef_ * X.std(axis=0))


def test_the_shifts_tables_tell_before_from_after():
    seen, scene = shown("redundancy?model=softmax&tab=shift&psi=0.5,1,-2")
    before, x = seen.fit.weights, np.r_[1, seen.data.X[0]]
    after = before - [0.5, 1, -2]

    def numbers(key):
        board = panel(scene, key)
        return pd.DataFrame(board.rows, columns=board.columns).set_index("").map(as_number)

    rows = ["class 0", "class 1", "class 2", "sum", "ψ"]
    assert_allclose(
        numbers("table").loc[rows], [*after, after.sum(axis=0), [0.5, 1, -2]], atol=1e-3
    )
    for when, weights in (("before", before), ("after", after)):
        table = numbers("probabilities")
        assert_allclose(table[f"score {when}"], weights @ x, atol=1e-3)
        assert_allclose(table[f"probability {when}"], special.softmax(weights @ x), atol=1e-3)
