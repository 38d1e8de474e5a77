"""Numbers that summarize a table: its usual data point, and its cross-validated loss."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.experiment import Experiment
from regviz.experiment.validation import Validation, folds
from tests.figures.reading import shown
from tests.opening import open_link


def test_the_new_data_point_starts_at_the_most_common_categories_and_the_median():
    seen, scene = shown("data?tab=predict&source=tips&columns=total_bill,day,smoker,time")
    fields = {each.label: dict(each.options).get(each.value, each.value) for each in scene.controls}
    median = pytest.approx(np.median(seen.data.X[:, 0]), abs=0.05)
    assert fields == {"total_bill": median, "day": "Sat", "smoker": "No", "time": "Dinner"}


def test_the_cross_validated_loss_is_the_mean_over_the_points_that_are_tested():
    x, y = np.random.default_rng(0).normal(size=(21, 1)), np.r_[np.tile([0, 1], 10), 2]
    settings = {"source": "upload", "model": "softmax", "l2": 0.1, "standardize": False}
    scenario = open_link("data?tab=complexity").scenario.set(**settings)
    tried = Validation.of(Experiment(scenario, upload=regviz.Dataset(x, y)))
    fold_of, losses = folds(y, scenario.data.seed), []
    for fold in range(5):
        tested = fold_of == fold
        oracle = LogisticRegression(C=1 / (0.1 * np.sum(~tested)), tol=1e-10)
        logs = oracle.fit(x[~tested], y[~tested]).predict_log_proba(x[tested])
        losses += list(-logs[np.arange(len(logs)), y[tested]])
    assert len(losses) == 20  # the only point of class 2 cannot be tested
    assert tried.trials[tried.values.index(0.1)].validated == pytest.approx(np.mean(losses), 1e-5)
