"""Each lesson's claim is true of its scenario. `test_<key>` checks the lesson of that key."""

import re
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

import regviz
from regviz.figures import look
from regviz.figures.likelihood import outlier
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Chart
from regviz.figures.views import scene_of
from regviz.lessons import wording
from regviz.lessons.banner import settings_of, with_lesson
from regviz.lessons.facts import FACTS
from regviz.scenario import links
from regviz.scenario.curriculum import LESSONS
from regviz.scenario.settings import FORMS
from regviz.ui.cache import Cache
from tests.notation import spoken


def opened(key, **settings):
    return regviz.from_link(f"?lesson={key}").variant(**settings)


def pressed(experiment, label):
    changes = settings_of(LESSONS[experiment.scenario.view.lesson].buttons[label])
    now = experiment.scenario
    changes = {key: new(now[key]) if callable(new) else new for key, new in changes.items()}
    return regviz.Experiment(now.change(**changes))


def staged(experiment):
    page = LESSONS[experiment.scenario.view.lesson].page
    return with_lesson(scene_of(page, experiment.task), experiment)


def answer(experiment, step=0):
    return " ".join(
        spoken(part, step) for part in staged(experiment.variant(reveal=True)).banner.answer
    )


def moved(experiment):
    """The lesson after each button, and at the ends of each control and handle on its stage."""
    scene, now = staged(experiment), experiment.scenario
    reports = []
    for control in (*scene.controls, *(each for panel in scene.panels for each in panel.controls)):
        ends = (
            [0 if control.zero else control.low, control.high] if control.kind == "slider" else []
        )
        values = ends or [value for value, _ in control.options[-2:]] or [control.value]
        reports += [(control.key, str(value)) for value in values if not control.rare]
    for chart in (panel for panel in scene.panels if isinstance(panel, Chart)):
        for handle in chart.handles:
            ranges = [chart.figure["layout"][f"{name}axis"]["range"] for name in handle.moves]
            reports += [(handle.key, ",".join(map(str, at))) for at in product(*ranges)]
    yield experiment
    for key, text in dict.fromkeys(reports):
        changes = scene.actions[key](text) if key in scene.actions else {key: FORMS[key].read(text)}
        changes = {key: new(now[key]) if callable(new) else new for key, new in changes.items()}
        yield regviz.Experiment(now.change(**changes), experiment.cache)


@cache
def states(key):
    first = regviz.Experiment(opened(key).scenario, Cache(10**8))
    starts = [
        first,
        *(pressed(first, label) for label in LESSONS[key].buttons if "New" not in label),
    ]
    seen = {each.scenario: each for start in starts for each in moved(start)}
    return [(each, step, answer(each, step)) for each in seen.values() for step in (0, 2000)]


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_asks_and_keeps_its_answer_back(key):
    assert f"test_{key.replace('-', '_')}" in globals()
    experiment, lesson = opened(key), LESSONS[key]
    wording.check(lesson)
    scene = staged(experiment)
    assert lesson.title.endswith("?")
    assert 1 <= lesson.right <= len(scene.banner.choices) <= 4
    assert (scene.banner.answer, experiment.notes) == ([], [])
    shown = [*scene.notes, *(each.label for each in scene.readouts)]
    shown += [spoken([*p.lines, p.caption]) for p in scene.panels if not isinstance(p, Chart)]
    assert not re.search("(?i)safe rate|singular|no optimum", " ".join(shown))
    assert links.read(links.write(experiment.scenario))[0] == experiment.scenario
    assert f"the answer is “{list(lesson.choices)[lesson.right - 1]}”" in answer(experiment)
    for choice, said in enumerate(lesson.choices, 1):
        verdict = "Right" if choice == lesson.right else "Not so"
        assert answer(experiment.variant(choice=choice)).startswith(
            f"You chose “{said}”. {verdict}."
        )


@pytest.mark.parametrize("key", LESSONS)
def test_following_a_lesson_always_leads_to_an_answer(key):
    for _, _, words in states(key):
        assert len(words) > 40
        assert not re.search(r"Start again|[{}$]|\b(nan|inf)\b", words)


def rises(seen):
    return np.count_nonzero(np.diff(seen.run.losses) > 1e-9)


def held_out_error(seen):
    return np.mean((seen.fit.predict(seen.held_out.X) - seen.held_out.y) ** 2)


def arrow_length(seen, step):
    arrow = next(mark for mark in staged(seen).panels[1].marks if mark.label == "−gradient")
    return (
        np.hypot(np.diff(arrow.x), np.diff(arrow.y))[min(step, len(arrow.x) - 1), 0]
        / seen.window.reach
    )


# Wherever these words are in the answer, this holds. Each is said in some state.
CLAIMS = [
    ("one-row", "never rises", lambda seen, _: rises(seen) == 0),
    ("one-row", "The loss rises at", lambda seen, _: rises(seen) > 0),
    ("one-row", "gradient is exact", lambda seen, _: seen.run.batches is None),
    (
        "one-row",
        "calms it",
        lambda e, _: e.run.losses[100:].mean() < e.variant(batch=1).run.losses[100:].mean(),
    ),
    ("conditioning", "steep wall", lambda seen, _: np.linalg.cond(seen.objective.X) ** 2 > 10),
    ("conditioning", "nearly round", lambda seen, _: np.linalg.cond(seen.objective.X) ** 2 < 10),
    (
        "conditioning",
        "momentum loses",
        lambda e, _: e.race[0][1].losses[:99][-1] > e.run.losses[:99][-1],
    ),
    (
        "overfitting",
        "does worse",
        lambda e, _: held_out_error(e) > held_out_error(e.variant(degree=1, l2=0.0)),
    ),
    (
        "overfitting",
        "no worse",
        lambda e, _: held_out_error(e) <= held_out_error(e.variant(degree=1, l2=0.0)),
    ),
    ("separable", "No weights are best", lambda seen, _: seen.fit.status == "no_optimum"),
    ("separable", "is an optimum", lambda seen, _: seen.fit.status == "optimum"),
    ("gradient", "the arrow", lambda seen, step: arrow_length(seen, step) > 0.05),
    ("gradient", "all but vanished", lambda seen, step: arrow_length(seen, step) < 0.07),
    ("cliff", "is over the edge", lambda seen, _: seen.run.losses[-1] > seen.run.losses[0]),
    ("cliff", "not over the edge", lambda seen, _: rises(seen) == 0),
    (
        "cliff",
        "below 1.79 are safe",
        lambda e, _: staged(e.variant(reveal=True)).readouts[-1].value == "< 1.79",
    ),
    ("squares", "badly wrong", lambda seen, _: special.expit(seen.scenario.view.score) < 0.15),
    ("cross-entropy", "confident mistake", lambda e, _: staged(e).losses[0] > 2.3),
    ("reference", "which is rounding", lambda seen, _: FACTS["reference_gap"](seen) < 1e-9),
    ("overflow", "formula fails", lambda e, _: "∞" in staged(e).panels[1].rows[0]),
    ("overflow", "still works", lambda e, _: staged(e).panels[1].rows[0][-1] == "0.705"),
]


@pytest.mark.parametrize(("key", "words", "holds"), CLAIMS, ids=[each[1] for each in CLAIMS])
def test_an_answer_is_true_of_the_screen(key, words, holds):
    verdicts = {
        (links.query_string(seen.scenario), step): bool(holds(seen, step))
        for seen, step, said in states(key)
        if words in said
    }
    assert verdicts
    assert [state for state, true in verdicts.items() if not true] == []


@pytest.mark.parametrize("key", LESSONS)
def test_a_change_that_the_answer_does_not_cover_withholds_it(key, draw_value):
    assert "does not cover a change of outliers" in answer(opened(key, outliers=0.1))
    random = Random(key)
    for _ in range(3):
        keys = random.sample(["labels", "n", "lr", "steps", *LESSONS[key].free], 3)
        scenario = opened(key).scenario.change(
            **{k: draw_value(FORMS[k], random) for k in keys if k != "reference"}
        )
        scenario = scenario.set(
            n=min(max(scenario["n"], 30), 200), steps=min(scenario["steps"], 50)
        )
        if len(set(regviz.Experiment(scenario).data.y)) == 1:  # a rare class may be absent
            continue
        assert not re.search(r"cover|\b(nan|inf)\b", answer(regviz.Experiment(scenario)))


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
    assert [row[-1] for row in mended.rows] == ["0.705", "0.259", "0.035"]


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
    seen = Hand.of(opened("gaussian", sd=sd).task).task
    x, y = seen.data.X[:, 0], seen.data.y
    lines = seen.fit.weights[0] + 0.01 * np.mgrid[-2:3, -2:3].reshape(2, -1).T
    heights = np.array([stats.norm.logpdf(y, a + b * x, sd).sum() for a, b in lines])
    losses = regviz.loss(seen.data, "linear", lines[:, None])
    assert heights.argmax() == losses.argmin() == 12
    assert np.ptp(heights + len(y) * losses / sd**2) < 1e-9


def test_outlier():
    rows, point, ranges, _ = outlier.rows_and_outlier(opened("outlier").task)
    clean = outlier.lines(rows)[:, 1]
    squares, *robust = np.abs(outlier.lines(np.vstack([rows, point]))[:, 1] - clean)
    assert squares > 5 * max(robust)
    far = outlier.lines(np.vstack([rows, [ranges[0, 1], ranges[1, 0]]]))[:, 1]
    assert (np.abs(far - clean) > 1).all()


def test_surface():
    seen = opened("surface")
    x, y = seen.data.X[:, 0], seen.data.y
    assert seen.axes == (0, 1)  # the intercept across, and the slope up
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
    plain, momentum, newton = (needed(seen, run) for run in (seen.run, *dict(seen.race).values()))
    assert plain > 2 * momentum > newton == 1
    assert FACTS["condition"](seen) > 50
    scaled = pressed(seen, "Standardize")
    assert needed(scaled, scaled.run) < plain / 10


def test_one_row():
    seen = opened("one-row")
    assert int(FACTS["rises"](seen)) == (np.diff(seen.run.losses) > 0).sum() > 50
    assert FACTS["rises"](pressed(seen, "All rows")) == 0
    for calmer in (pressed(seen, "16 rows"), seen.variant(lr=0.05)):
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
    assert f"the mean pull is {look.number(pull.flat[seen.axes[1]])}," in answer(seen, 3)


def test_separable():
    seen = opened("separable")
    x, y = seen.data.X[:, 0], seen.data.y
    assert x[y == 0].max() < x[y == 1].min()
    assert (seen.fit.status, seen.run.status) == ("no_optimum", "step_limit")
    assert (np.diff(np.linalg.norm(seen.run.weights[10:, 0], axis=1)) > 0).all()
    assert pressed(seen, "Add a penalty").run.status == "converged"


def test_shift():
    seen = opened("shift", psi=(2.0, -3.0, 6.0))
    assert FACTS["shift_size"](seen) == 7
    assert FACTS["shift_change"](seen) < 1e-14


def test_singular():
    assert FACTS["zero_count"](opened("singular")) == 3  # d + 1


def test_reference():
    assert FACTS["reference_gap"](opened("reference")) < 1e-10
    assert FACTS["reference_gap"](opened("reference", l2=0.1)) > 0.1


def test_overfitting():
    line, wiggly = opened("overfitting"), opened("overfitting", degree=9)
    assert FACTS["training_loss"](wiggly) < FACTS["training_loss"](line) / 2
    assert FACTS["test_loss"](wiggly) > 2 * FACTS["test_loss"](line)
    assert FACTS["test_loss"](pressed(wiggly, "Add a penalty")) < FACTS["test_loss"](wiggly) / 2


def test_threshold():
    seen = opened("threshold")
    y, p = seen.data.y, sm.Logit(seen.data.y, sm.add_constant(seen.data.X)).fit(disp=0).predict()
    assert np.mean((p >= 0.5) == y) > 0.95
    assert 0 < np.mean(p[y == 1] >= 0.5) < 0.25
    for cut in (0.01, 0.1, 0.5):
        words, called = answer(seen.variant(threshold=cut)), p >= cut
        assert (
            f"catches {called[y == 1].sum()} of the {y.sum()} ill, and raises "
            f"{called[y == 0].sum()}" in words
        )
        assert ("less accurate" in words) == (np.mean(called == y) < 1 - y.mean())
        assert ("misses most" in words) == (called[y == 1].mean() < 0.5)


def test_complexity():
    seen = opened("complexity")
    best = FACTS["best_for_new_rows"](seen)
    assert (
        "L1 penalty is 0. Cross-validation tests each row on a fit that has not seen it, "
        f"and that loss is lowest at {best:g}." in answer(seen)
    )
    fresh = regviz.from_link("n=2000&noise=1.5&seed=9").data
    inside = np.abs(fresh.X[:, 0]) < 1.5
    fits = [seen.variant(l1=l1).fit for l1 in (0, best, 5)]
    errors = [np.mean((fit.predict(fresh.X) - fresh.y)[inside] ** 2) for fit in fits]
    assert np.argmin(errors) == 1
    zeros = np.count_nonzero(fits[1].weights[0, 1:] == 0)
    assert f"holds {zeros} of the 8 slopes" in answer(seen.variant(l1=best))
