"""The report, Predict, Threshold and Complexity, against statsmodels and scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import special
from sklearn import linear_model, metrics, model_selection, pipeline, preprocessing

import regviz
from regviz.core.solve.fitting import label_intervals, mean_intervals
from regviz.experiment import validation
from regviz.figures.views import scene_of
from regviz.scenario import DEFAULT
from tests.browser.tab import as_number
from tests.notation import spoken
from tests.opening import Opened, open_link

NEW = np.array([[0.3, -1.0], [4.0, 2.5]])


def shown(experiment):
    scene = scene_of("data", experiment)
    return (
        scene,
        {panel.key: panel for panel in scene.panels},
        {r.key or r.label: r.value for r in scene.readouts},
    )


def lines_of(board):
    return [spoken(line) for line in board.lines]


def acted(experiment, key, text):
    action = scene_of("data", experiment).actions[key]
    return experiment.variant(**action(experiment.scenario, text))


@pytest.fixture
def exam():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "hours": random.uniform(0, 8, 200),
            "town": random.choice(["Ayr", "Bath", "Cork"], 200),
            "income": random.normal(30_000, 5000, 200),
            "day": pd.Timestamp("2024-03-01") + pd.to_timedelta(np.arange(200) % 20, "D"),
        }
    )
    passed = np.where(frame.hours - 4 + random.logistic(size=200) > 0, "pass", "fail")
    data = regviz.Dataset(frame, passed)
    oracle = sm.Logit(1 * (passed == "pass"), sm.add_constant(data.X)).fit(disp=0)
    return Opened(DEFAULT.set(source="upload", model="logistic"), upload=data), oracle


def test_each_weight_is_read_aloud_with_its_odds_ratio_and_baseline(exam):
    seen, oracle = exam
    lines = lines_of(shown(seen)[1]["meaning"])
    changes = [
        "Increasing hours by 1",
        "Changing town from the baseline Ayr to Bath",
        "Changing town from the baseline Ayr to Cork",
        "Increasing income by 1,000",
        "Making day 1 day later",
    ]
    for line, change, log in zip(
        lines, changes, oracle.params[1:] * [1, 1, 1, 1000, 1], strict=False
    ):
        assert line == f"{change} multiplies the odds of pass by {np.exp(log):#.3g}."
    assert lines[-1].endswith("no data point is near 0 in income.")


def test_softmaxs_odds_ratios_are_those_of_statsmodels():
    seen = open_link("data?model=softmax")
    oracle = sm.MNLogit(seen.data.y, sm.add_constant(seen.data.X)).fit(disp=0)
    factors = [
        re.findall(r"by (\S+) for", line) for line in lines_of(shown(seen)[1]["meaning"])[:2]
    ]
    assert_allclose(np.array(factors, dtype=float), np.exp(oracle.params[1:]), rtol=5e-3)


@pytest.mark.parametrize("link", ["degree=2", "model=logistic&noise=0", "model=probit"])
def test_a_weight_that_has_no_such_meaning_is_not_given_one(link):
    assert not re.search(
        "odds|predicted y", " ".join(lines_of(shown(open_link(link))[1]["meaning"]))
    )


@pytest.mark.parametrize(("holdout", "rows"), [(0, "2,000 training"), (0.5, "1,000 test")])
def test_accuracy_stands_beside_guessing_and_the_class_that_is_missed(holdout, rows):
    seen = open_link(f"data?model=logistic&n=2000&weights=-4.4,1.6&holdout={holdout}")
    tested, readouts = seen.held_out or seen.data, shown(seen)[2]
    decided = seen.fit.predict(tested.X) >= 0.5
    count = next(each for each in shown(seen)[0].readouts if each.key == "on the")
    assert f"{count.value} {count.label}" == f"{rows} data points"
    assert readouts["accuracy"] == f"{metrics.accuracy_score(tested.y, decided):.1%}"
    assert readouts["always guessing class 0"] == f"{1 - tested.y.mean():.1%}"
    assert readouts["recall of class 1"] == f"{decided[tested.y == 1].sum()} of {tested.y.sum()}"


def test_the_typical_error_stands_beside_that_of_the_mean():
    seen = open_link("data?holdout=0.3")
    y, readouts = seen.held_out.y, shown(seen)[2]
    for label, guess in (
        ("RMSE", seen.fit.predict(seen.held_out.X)),
        ("always guessing the mean", 0 * y + seen.data.y.mean()),
    ):
        assert readouts[label] == f"{metrics.root_mean_squared_error(y, guess):#.3g}"


def test_intervals_of_a_number_are_those_of_statsmodels():
    seen = open_link("features=2&n=12")
    oracle = (
        sm.OLS(seen.data.y, sm.add_constant(seen.data.X)).fit().get_prediction(sm.add_constant(NEW))
    )
    assert_allclose(mean_intervals(seen.fit, NEW)[:, 0].T, oracle.conf_int())
    assert_allclose(label_intervals(seen.fit, NEW)[:, 0].T, oracle.conf_int(obs=True))


@pytest.mark.parametrize(
    ("model", "oracle"), [("logistic", sm.Logit), ("probit", sm.Probit), ("softmax", sm.Logit)]
)
def test_intervals_of_a_probability_are_those_of_statsmodels(model, oracle):
    seen = open_link(f"model={model}&features=2&classes=2")
    fitted = oracle(seen.data.y, sm.add_constant(seen.data.X)).fit(disp=0)
    assert_allclose(
        mean_intervals(seen.fit, NEW)[:, -1].T,
        fitted.get_prediction(sm.add_constant(NEW)).conf_int(),
        rtol=1e-6,
    )
    assert label_intervals(seen.fit, NEW) is None


def test_softmaxs_intervals_follow_from_statsmodels_covariance():
    seen = open_link("model=softmax")
    oracle = sm.MNLogit(seen.data.y, sm.add_constant(seen.data.X)).fit(disp=0)

    def log_odds(flat):
        return special.logit(special.softmax(np.r_[0, flat.reshape(2, 3) @ np.r_[1, NEW[0]]]))

    flat = oracle.params.T.ravel()
    slopes = np.array([log_odds(flat + h) - log_odds(flat - h) for h in 1e-6 * np.eye(6)]) / 2e-6
    reach = special.ndtri(0.975) * np.sqrt(np.diag(slopes.T @ oracle.cov_params() @ slopes))
    assert_allclose(
        mean_intervals(seen.fit, NEW)[..., 0],
        special.expit(log_odds(flat) + np.array([-reach, reach])),
        rtol=1e-5,
    )


def test_a_typed_case_is_worked_from_score_to_decision(exam):
    seen, oracle = exam[0].variant(tab="predict"), exam[1]
    for place, text in enumerate(["6.5", "2", "28000", "2024-03-11"]):
        seen = acted(seen, f"case_{place}", text)
    scene, panels, readouts = shown(seen)
    row, lines = [1, 6.5, 0, 1, 28_000, 10], lines_of(panels["working"])
    _, terms, score = lines[1].replace("−", "-").split(" = ")
    terms = re.sub(
        r"×10(\S+)", lambda power: f"e{as_number(power[1]):.0f}", terms.replace("\xa0", " ")
    )
    assert eval(terms.replace("×", "*")) == pytest.approx(oracle.params @ row, abs=5e-3)
    assert float(score) == pytest.approx(oracle.params @ row, abs=1e-3)
    low, high = oracle.get_prediction([row]).conf_int()[0]
    assert lines[3].endswith(
        f"= {oracle.predict(row)[0]:.3f} (95% interval {low:.3f} to {high:.3f})"
    )
    assert (readouts["decision"], scene.notes) == ("pass", seen.data.notes)
    assert shown(seen.variant(threshold=0.99))[2]["decision"] == "fail"
    assert (
        "day ranges only from 2024-03-01 to 2024-03-20"
        in shown(acted(seen, "case_3", "2025-01-01"))[0].notes[0]
    )
    dragged = acted(seen, "case_at", "1.5,31000").scenario.display.case  # into the second panel
    assert dragged[1:] == (1, 31_000, 10)


@pytest.mark.parametrize(
    ("case", "words"), [("1,1", ""), ("9,1", "x₁ ranges only"), ("1,-1", "combination")]
)
def test_a_case_outside_the_data_is_called_so(case, words):
    notes = shown(open_link(f"data?tab=predict&features=2&correlation=0.99&case={case}"))[0].notes
    assert [words in note for note in notes] == [True] * bool(words)


@pytest.mark.parametrize("more", ["", "&model=probit&features=2", "&holdout=0.4&degree=3"])
@pytest.mark.parametrize("threshold", [0.01, 0.2, 0.5, 0.9])
def test_the_threshold_moves_everything_as_scikit_learn_has_it(more, threshold):
    seen = open_link(f"data?tab=threshold&threshold={threshold}{more}")
    (_, panels, readouts), rows = shown(seen), seen.held_out or seen.data
    p = seen.fit.predict(rows.X)
    counts = metrics.confusion_matrix(rows.y, p >= threshold)
    assert [[int(cell) for cell in row[1:]] for row in panels["confusion"].rows] == counts.tolist()
    assert readouts["precision"] == f"{metrics.precision_score(rows.y, p >= threshold):.1%}"
    assert readouts["recall"] == f"{metrics.recall_score(rows.y, p >= threshold):.1%}"
    _, curve, point = panels["roc"].marks
    assert_allclose(
        [curve.x[::-1], curve.y[::-1]],
        metrics.roc_curve(rows.y, p, drop_intermediate=False)[:2],
        atol=1e-12,
    )
    assert_allclose([*point.x, *point.y], counts[:, 1] / counts.sum(axis=1), atol=1e-12)
    assert f"{metrics.roc_auc_score(rows.y, p):.3f}" in panels["roc"].caption
    boundary = next(mark for mark in panels["data"].marks if mark.key == "boundary")
    places = np.column_stack([boundary.x, boundary.y])[:, : rows.X.shape[1]]
    assert_allclose(seen.fit.predict(places[np.isfinite(places[:, 0])]), threshold, atol=2e-3)


def test_only_parts_that_a_lesson_can_hide_give_the_counts_of_the_confusion_matrix():
    seen = open_link("data?tab=threshold&model=logistic&n=1000&weights=-4.4,1.6&seed=1")
    scene, panels, readouts = shown(seen)
    data, counts = panels["data"], [row[1:] for row in panels["confusion"].rows]
    others = [value for key, value in readouts.items() if key not in ("precision", "recall")]
    texts = [scene.summary, *scene.notes, data.title, data.alt, data.caption, *others]
    numbers = set(re.findall(r"\d[\d,.]*\d%?|\d", " ".join(map(spoken, texts))))
    assert {"0.5", readouts["accuracy"]} <= numbers
    assert not numbers & ({*counts[0], *counts[1], readouts["recall"]} - {"0", "1"})


ORACLES = {
    "source=tips&columns=total_bill,size&vary=l1": lambda l1, n: linear_model.Lasso(l1, tol=1e-12),
    "source=tips&columns=total_bill,size": lambda l2, n: linear_model.Ridge(l2 * n),
    "source=penguins": lambda l2, n: linear_model.LogisticRegression(
        C=1 / (l2 * n), solver="newton-cholesky", tol=1e-10
    ),
}


@pytest.mark.parametrize("link", ORACLES)
def test_cross_validation_is_that_of_scikit_learn(link):
    seen = open_link(f"data?tab=complexity&{link}")
    tried, X, y, classes = (
        validation.Validation.of(seen),
        seen.data.X,
        seen.data.y,
        seen.fit.classes,
    )
    folds = validation.folds(
        np.unique(y, return_inverse=True)[1] if classes else np.zeros(len(y), int), 1
    )
    for value, trial in list(zip(tried.values, tried.trials, strict=True))[2::3]:
        total = 0
        for train, test in model_selection.PredefinedSplit(folds).split():
            oracle = pipeline.make_pipeline(
                preprocessing.StandardScaler(), ORACLES[link](value, len(train))
            ).fit(X[train], y[train])
            total += (
                metrics.log_loss(y[test], oracle.predict_proba(X[test]), normalize=False)
                if classes
                else np.sum((oracle.predict(X[test]) - y[test]) ** 2) / 2
            )
        assert trial.validated == pytest.approx(total / len(y), rel=1e-6)
        whole = ORACLES[link](value, len(y)).fit(preprocessing.scale(X), y)
        assert_allclose(trial.weights, np.atleast_2d(whole.coef_), atol=1e-5)


def test_the_degrees_losses_are_those_of_a_polynomial_fit():
    seen = open_link("data?tab=complexity&vary=degree&n=40")
    tried, x, y = validation.Validation.of(seen), seen.data.X[:, 0], seen.data.y
    folds = validation.folds(np.zeros(40, int), 1)
    assert tried.values == list(range(1, 11))
    for degree, trial in enumerate(tried.trials, 1):
        curves = [
            np.polynomial.Polynomial.fit(x[folds != k], y[folds != k], degree) for k in range(6)
        ]
        unseen = [curves[k](at) for k, at in zip(folds, x, strict=True)]
        assert_allclose(
            [trial.training, trial.validated],
            np.mean(([curves[5](x), unseen] - y) ** 2, axis=1) / 2,
            rtol=1e-6,
        )


def test_l1_is_seen_to_reach_zero_and_a_click_takes_it(model):
    seen = open_link(f"data?tab=complexity&vary=l1&model={model}&features=2&n=60")
    taken = acted(seen, "take", "99")
    assert taken.scenario.model.l1 == validation.Validation.of(seen).values[-1]
    count = taken.fit.weights[:, 1:].size
    assert shown(taken)[2]["weights that are zero"] == f"{count} of {count}"


def test_every_fold_is_fitted_to_every_class():
    random = np.random.RandomState(0)
    for seed in range(50):
        groups = np.repeat(np.arange(4), random.choice([1, 2, 3, 30], 4))
        folds = validation.folds(groups, seed)
        assert np.array_equal(folds, validation.folds(groups, seed))
        assert all(len(set(groups[folds != k])) == 4 for k in range(5))
        assert np.array_equal(folds < 0, np.bincount(groups)[groups] == 1)
