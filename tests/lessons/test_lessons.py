"""Each lesson's claim is true of its scenario. `test_<key>` checks the lesson of that key."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

import regviz
from regviz.figures import look
from regviz.figures.likelihood import outlier
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.lessons.facts import FACTS
from regviz.scenario.course import BUILT_IN
from tests.figures.reading import words
from tests.lessons.playing import answer, opened, pressed, staged
from tests.opening import open_link


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_every_lesson_is_checked_here(key):
    assert f"test_{key.replace('-', '_')}" in globals()


@pytest.mark.parametrize(("label", "p"), [(1, 0.1), (1, 0.001), (0, 0.8)])
def test_cross_entropy(label, p):
    seen = opened("cross-entropy", score=special.logit(p), label=label)
    assert FACTS["row_loss"](seen) == pytest.approx(-stats.bernoulli(p).logpmf(label))
    assert FACTS["row_loss"](seen) == pytest.approx(stats.entropy([label, 1 - label], [p, 1 - p]))


def test_softmax():
    assert FACTS["probabilities"](opened("softmax")) == "0.705, 0.259 and 0.035"
    two = opened("softmax", scores=(0.5, 2.0))
    assert FACTS["softmax_loss"](two) == pytest.approx(-np.log(special.expit(1.5)))


def test_overflow():
    assert [FACTS["overflowed"](opened("overflow", lift=lift)) for lift in (700, 710)] == [
        False,
        True,
    ]
    mended = staged(opened("overflow", lift=1000, mend=True)).panels[1]
    assert [row[-1] for row in mended.rows] == ["0.705", "0.259", "0.035", "1.000"]


def test_new_labels():
    first = opened("new-labels")
    axes = [staged(first.variant(labels=i)).panels[0].figure for i in range(1, 7)]
    assert axes == axes[:1] * 6
    second = pressed(first, "New labels")
    oracle = sm.OLS(first.data.y, sm.add_constant(first.data.X)).fit()
    assert np.array_equal(first.data.X, second.data.X)
    assert FACTS["slope"](first) == pytest.approx(oracle.params[1])
    assert FACTS["slope_error"](first) == pytest.approx(oracle.bse[1])
    assert abs(FACTS["slope"](first) - FACTS["true_slope"](first)) > 0.5
    assert abs(FACTS["slope"](first) - FACTS["slope"](second)) > 0.5


@pytest.mark.parametrize("sd", [0.3, 1.0, 4.0])
def test_gaussian(sd):
    seen = ManualModel.of(opened("gaussian", sd=sd)).experiment
    x, y = seen.data.X[:, 0], seen.data.y
    lines = seen.fit.weights[0] + 0.01 * np.mgrid[-2:3, -2:3].reshape(2, -1).T
    heights = np.array([stats.norm.logpdf(y, a + b * x, sd).sum() for a, b in lines])
    losses = regviz.loss(seen.data, "linear", lines[:, None])
    assert heights.argmax() == losses.argmin() == 12
    assert heights == pytest.approx(len(y) * (-losses / sd**2 - np.log(sd * np.sqrt(2 * np.pi))))


def test_outlier():
    rows, point, ranges, _ = outlier.rows_and_outlier(opened("outlier"))
    clean = outlier.lines(rows)[:, 1]
    squares, *robust = np.abs(outlier.lines(np.vstack([rows, point]))[:, 1] - clean)
    assert squares > 5 * max(robust)
    far = outlier.lines(np.vstack([rows, [ranges[0, 1], ranges[1, 0]]]))[:, 1]
    assert (np.abs(far - clean) > 1).all()


def test_surface():
    seen = opened("surface")
    x, y = seen.data.X[:, 0], seen.data.y
    assert seen.loss_slice.axes == (0, 1)  # the intercept across, and the slope up
    assert FACTS["start_line"](seen) == "2.50 + 0.50 x"
    assert FACTS["start_loss"](seen) == pytest.approx(np.mean((2.5 + 0.5 * x - y) ** 2) / 2)


def test_gradient():
    seen = opened("gradient")
    step, aim = (seen.run.weights[1] - seen.run.weights[0])[0, 1:], seen.fit.weights[0, 1:]
    angle = np.degrees(np.arccos(step @ aim / np.linalg.norm(step) / np.linalg.norm(aim)))
    assert FACTS["first_angle"](seen) == pytest.approx(angle)
    assert angle > 40
    assert FACTS["first_angle"](pressed(seen, "Uncorrelated")) < 15


def test_cliff():
    seen = opened("cliff")
    X = sm.add_constant(seen.data.X)
    limit = 2 / np.linalg.eigvalsh(X.T @ X / len(X))[-1]
    assert limit - 0.01 < FACTS["safe_rate"](seen) <= limit
    below, above = (seen.variant(lr=limit * by) for by in (0.98, 1.02))
    assert (np.diff(below.run.losses) < 0).all()
    assert (FACTS["diverged"](below), FACTS["diverged"](above)) == (False, True)


def test_conditioning():
    def needed(seen, run):
        return np.flatnonzero(run.losses > seen.fit.loss * (1 + 1e-6))[-1] + 1

    seen = opened("conditioning")
    plain, momentum, newton = (
        needed(seen, run) for run in (seen.run, *dict(seen.runs.kept.values()).values())
    )
    assert plain > 2 * momentum > newton == 1
    assert FACTS["condition"](seen) > 50
    assert [each.key for each in staged(seen).controls] == ["try", "try", "lr"]
    scaled = pressed(seen, "Standardize")
    assert needed(scaled, scaled.run) < plain / 10


def test_one_row():
    seen = opened("one-row")
    assert int(FACTS["rises"](seen)) == (np.diff(seen.run.losses) > 0).sum() > 50
    assert FACTS["rises"](pressed(seen, "All the data")) == 0
    for calmer in (pressed(seen, "Batch of 16"), seen.variant(lr=0.05)):
        assert calmer.run.losses[100:].std() < seen.run.losses[100:].std()


@pytest.mark.parametrize("x", [-1.0, 0.7])
def test_sigmoid(x):
    seen, score = opened("sigmoid", probe=(x,)), 0.5 + 2 * x
    assert FACTS["probe_area"](seen) == pytest.approx(stats.logistic(score).sf(0))
    assert FACTS["probe_sigmoid"](seen) == pytest.approx(special.expit(score))
    assert FACTS["probe_area"](seen) == pytest.approx(FACTS["probe_sigmoid"](seen))


def test_squares():
    unsure, sure = opened("squares"), opened("squares", score=-7.0)
    assert (FACTS["entropy_pull"](unsure), FACTS["squared_pull"](unsure)) == (0.5, 0.125)
    p = special.expit(-7.0)
    assert FACTS["squared_pull"](sure) == pytest.approx(abs(p - 1) * p * (1 - p))
    assert FACTS["entropy_pull"](sure) > 0.999
    assert FACTS["squared_pull"](sure) < 0.001


@pytest.mark.parametrize(
    ("label", "predict"),
    [
        ("Linear", lambda z: z),
        ("Logistic", special.expit),
        ("Softmax", lambda z: special.softmax(z, 1)),
    ],
)
def test_one_rule(label, predict):
    seen = pressed(opened("one-rule"), label)
    X, (before, after) = sm.add_constant(seen.data.X), seen.run.weights[3:5]
    y = np.eye(3)[seen.data.y] if label == "Softmax" else seen.data.y[:, None]
    pull = (predict(X @ before.T) - y).T @ X / len(X)
    assert after == pytest.approx(before - seen.scenario.rate * pull)
    assert f"data points is {look.number(pull.flat[seen.loss_slice.axes[1]])}." in answer(seen, 3)


def test_separable():
    seen = opened("separable")
    x, y = seen.data.X[:, 0], seen.data.y
    assert x[y == 0].max() < x[y == 1].min()
    assert (seen.fit.status, seen.run.status) == ("no_optimum", "step_limit")
    assert (np.diff(np.linalg.norm(seen.run.weights[10:, 0], axis=1)) > 0).all()
    assert pressed(seen, "Add an L2 penalty").run.status == "converged"


def test_shift():
    seen = opened("shift", psi=(2.0, -3.0, 6.0))
    assert FACTS["shift_size"](seen) == 7
    assert FACTS["shift_change"](seen) < 1e-14


def test_digits():
    seen = opened("digits", strength=2.0)
    assert FACTS["shift_size"](seen) > 5
    assert FACTS["shift_change"](seen) < 1e-14
    assert FACTS["accuracy"](seen) > 95


def test_singular():
    assert FACTS["zero_count"](opened("singular")) == 3  # d + 1


def test_reference():
    assert FACTS["reference_gap"](opened("reference")) < 1e-10
    assert FACTS["reference_gap"](opened("reference", l2=0.1)) > 0.1


def test_overfitting():
    line, wiggly = opened("overfitting"), opened("overfitting", degree=9)
    assert FACTS["training_loss"](wiggly) < FACTS["training_loss"](line) / 2
    assert FACTS["test_loss"](wiggly) > 2 * FACTS["test_loss"](line)
    assert FACTS["test_loss"](pressed(wiggly, "Add an L2 penalty")) < FACTS["test_loss"](wiggly) / 2
    assert "Predict" not in words(staged(wiggly))  # a lesson hides the tabs


def test_threshold():
    seen = opened("threshold")
    y, p = seen.data.y, sm.Logit(seen.data.y, sm.add_constant(seen.data.X)).fit(disp=0).predict()
    assert np.mean((p >= 0.5) == y) > 0.95
    assert 0 < np.mean(p[y == 1] >= 0.5) < 0.25
    for cut in (0.01, 0.1, 0.5):
        text, called = answer(seen.variant(threshold=cut)), p >= cut
        assert f"finds {called[y == 1].sum()} of the {y.sum()} sick" in text
        assert f"to be sick) is {called[y == 0].sum()}." in text
        assert ("less accurate" in text) == (np.mean(called == y) < 1 - y.mean())
        assert ("misses most" in text) == (called[y == 1].mean() < 0.5)


def test_complexity():
    seen = opened("complexity")
    best = FACTS["best_for_new_rows"](seen)
    assert "penalty is 0. Cross-validation" in answer(seen)
    assert f"cross-validated loss is lowest at {best:g}." in answer(seen)
    # Five points leave some weights at zero, but no penalty has done that.
    assert "exactly 0" not in answer(seen.variant(n=5))
    fresh = open_link("n=2000&noise=1.5&seed=9").data
    inside = np.abs(fresh.X[:, 0]) < 1.5
    fits = [seen.variant(l1=l1).fit for l1 in (0, best, 5)]
    errors = [np.mean((fit.predict(fresh.X) - fresh.y)[inside] ** 2) for fit in fits]
    assert np.argmin(errors) == 1
    zeros = np.count_nonzero(fits[1].weights[0, 1:] == 0)
    assert f"makes {zeros} of the 8 weights" in answer(seen.variant(l1=best))
