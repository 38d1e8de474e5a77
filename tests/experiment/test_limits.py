"""Every row is fitted at the degree that was asked, or the request is refused with a choice."""

import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import regviz
from regviz.core.checks import Refusal
from regviz.experiment import budget, validation
from regviz.experiment.validation import Validation
from regviz.figures.views import scene_of, settings_for
from regviz.scenario import DEFAULT
from regviz.scenario.settings import MAX_N
from tests.opening import Opened, open_link


def grades(n):
    draws = np.random.default_rng(0)
    marks = draws.normal(65, 12, (n, 2))
    bands = np.digitize(marks.mean(axis=1) + draws.normal(0, 0.5, n), np.arange(45, 90, 5))
    return regviz.Dataset(marks, bands)


def uploaded(data, **settings):
    return Opened(DEFAULT.set(source="upload", **settings), upload=data)


def button(scene, start):
    (found,) = [each for each in scene.controls if each.label.startswith(start)]
    return settings_for(DEFAULT, found.key, found.value, scene.actions.get(found.key))


@pytest.mark.parametrize("n", [20_000, 60_000])
def test_ordered_grades_keep_every_row_and_class_and_have_an_optimum(n):
    experiment = uploaded(grades(n), model="softmax")
    assert (experiment.fit.confusion.sum(), len(experiment.fit.classes)) == (n, 10)
    assert (experiment.fit.status, experiment.rows.notes) == ("optimum", [])


def test_a_slow_table_keeps_its_degree():
    draws = np.random.default_rng(0)
    X = draws.lognormal(0, 0.3, (1599, 2))
    quality = np.digitize(X @ [3, -2] + draws.normal(size=1599), [-2.5, -1.5, 1, 3, 4.5])
    fit = uploaded(regviz.Dataset(X, quality), model="softmax", degree=5).fit
    assert (fit.weights.shape, fit.confusion.sum()) == ((6, 21), 1599)


@pytest.mark.parametrize("model", ["linear", "laplace"])
def test_two_features_take_the_highest_degree_and_every_row(model):
    seen = open_link(f"model={model}&features=2&degree=10&n=10000&steps=5")
    assert (seen.fit.names[-1], len(seen.fit.residuals), seen.notes) == ("x₂¹⁰", 10_000, [])


def test_a_degree_past_the_limit_on_columns_is_refused_with_the_highest():
    data = regviz.simulate("linear", [1] * 14)
    with pytest.raises(Refusal, match="13 features at degree 2 make 104 columns") as refusal:
        scene_of("data", uploaded(data, degree=2))
    assert refusal.value.offers == {"Use degree 1": {"degree": 1}}
    slider, _ = scene_of("data", uploaded(regviz.simulate("linear", [1] * 5))).controls
    assert (slider.key, slider.high) == ("degree", 4)


def test_work_past_the_ceiling_is_refused_before_any_is_done_and_each_offer_is_within_it(
    monkeypatch,
):
    monkeypatch.setattr("regviz.experiment.solve", pytest.fail)
    seen = uploaded(grades(100_000), model="softmax", degree=10, holdout=0.2)
    with pytest.raises(Refusal, match=r"80,000 data points may take .* limit is 30") as refusal:
        scene_of("data", seen)
    assert [key for (key,) in refusal.value.offers.values()] == ["sample", "degree"]
    for settings in refusal.value.offers.values():
        experiment = seen.variant(**settings)
        assert 0.3 * budget.CEILING < experiment.fit_work(experiment.scenario) <= budget.CEILING


def test_a_fit_past_the_ceiling_on_memory_is_refused_and_each_offer_is_within_it(monkeypatch):
    monkeypatch.setattr("regviz.experiment.problem_of", pytest.fail)
    seen = uploaded(grades(100_000), model="huber", degree=10, l1=0.01)
    with pytest.raises(Refusal, match=r"may need \d+ MB of memory, .* limit is 240 MB") as refusal:
        scene_of("data", seen)
    assert [key for (key,) in refusal.value.offers.values()] == ["sample", "degree"]
    for settings in refusal.value.offers.values():
        experiment = seen.variant(**settings)
        assert 0.4 * budget.MEMORY < experiment.fit_memory(experiment.scenario) <= budget.MEMORY


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("softmax", {"degree": 3}),
        ("linear", {"degree": 9}),
        ("huber", {"degree": 6, "l1": 0.01}),
        ("laplace", {"degree": 4}),
    ],
)
def test_the_estimate_of_memory_is_near_the_measured_peak(model, settings):
    seen = uploaded(grades(15_000), model=model, **settings)
    estimate = seen.fit_memory(seen.scenario)
    tracemalloc.start()
    try:
        assert seen.fit.weights.size
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0.4 * estimate < peak < 1.1 * estimate


def test_the_estimate_of_memory_covers_the_search_for_separation():
    data = grades(15_000)
    apart = data.X[:, 0] - data.X[:, 1] > 25  # class 0, which no single column separates
    seen = uploaded(regviz.Dataset(data.X, np.where(apart, 0, data.y.clip(1))), model="softmax")
    estimate = seen.fit_memory(seen.scenario)
    tracemalloc.start()
    try:
        assert seen.fit.status == "no_optimum"
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0.7 * estimate < peak < 1.1 * estimate


def test_a_curve_leaves_out_the_degrees_that_need_too_much_memory():
    seen = uploaded(grades(3000), model="linear", tab="complexity", vary="degree")
    limit = seen.fit_memory(seen.scenario.set(degree=4), validation.DESIGNS)
    curve = Validation.of(replace(seen, free_memory=limit))
    assert (curve.values, curve.offer[1]) == ([1, 2, 3, 4], "sample")
    assert "needs much memory" in curve.notes[0]


def test_no_link_to_built_in_data_passes_the_ceiling():
    for penalty, standardize in itertools.product(({}, {"l1": 1e-9}, {"l2": 1e-9}), (False, True)):
        scenario = DEFAULT.set(model="softmax", degree=10, standardize=standardize, **penalty)
        fits = 7 if "l2" in penalty else 1  # Reference class pins each of six in turn
        assert fits * budget.fit(scenario, MAX_N, 6, 66) <= budget.CEILING
        assert budget.memory(scenario, MAX_N, 6, 66, 2 + validation.DESIGNS) <= budget.MEMORY


def test_a_sample_is_said_and_can_be_undone():
    seen = uploaded(grades(3000), model="softmax", sample=40)
    scene = scene_of("data", seen)
    assert seen.fit.confusion.sum() == 40
    assert scene.notes[0] == "This fit uses a random sample of 40 of the 3,000 data points."
    assert scene.notes[1].startswith("The sample has no data point of class")
    assert len(seen.variant(**button(scene, "Use all 3,000 data points")).data.y) == 3000
    assert seen.scenario.change(source="iris").data.sample is None


def test_cross_validation_uses_every_row():
    data = regviz.simulate("linear", [1, 2], n=30_000)
    tried = Validation.of(uploaded(data))
    assert tried.complete
    assert tried.trials[0].training == pytest.approx(regviz.fit(data, "linear").loss, rel=1e-12)


@pytest.mark.parametrize("vary", ["l2", "l1", "degree"])
@pytest.mark.parametrize("source", ["simulated", "iris", "penguins"])
def test_the_usual_curves_are_whole_at_once(source, vary, monkeypatch):
    monkeypatch.setattr("regviz.experiment.Experiment.cached_each", lambda *_: [])
    assert Validation.of(open_link(f"model=softmax&source={source}&vary={vary}")).complete


def test_a_slow_curve_has_fewer_settings_until_all_are_asked_for(monkeypatch):
    seen = open_link("data?tab=complexity&model=softmax&l2=0.01")
    whole = Validation.of(seen)
    monkeypatch.setattr(budget, "CURVE_WORK", 10_000_000)
    part, scene = Validation.of(seen), scene_of("data", seen)
    assert 2 <= len(part.values) < len(whole.values) == 13
    assert 0.01 in part.values
    assert f"{len(part.values)} of the 13 settings" in scene.notes[0]
    for value, trial in zip(part.values, part.trials, strict=True):
        assert trial.validated == whole.trials[whole.values.index(value)].validated

    thorough = seen.variant(**button(scene, "Try all 13 settings"))
    assert Validation.of(thorough).values == whole.values
    assert Validation.of(uploaded(seen.data, model="softmax", l2=0.01)).values == whole.values


def test_a_curve_past_the_ceiling_keeps_the_degrees_within_it_and_offers_a_sample(monkeypatch):
    monkeypatch.setattr(budget, "CEILING", 150_000_000)
    seen = uploaded(grades(3000), model="softmax", tab="complexity", vary="degree", l2=0.1)
    assert Validation.of(seen).values[:3] == [1, 2, 3]
    scene = scene_of("data", seen)
    assert "of the 10 settings have been tried" in scene.notes[0]
    assert button(scene, "Try all on a random").keys() == {"sample"}


@pytest.mark.parametrize("l2", [0, 0.03])
def test_a_setting_has_one_place_on_the_axis_however_few_are_tried(l2, monkeypatch):
    def places():
        seen = open_link(f"data?tab=complexity&l2={l2}")
        (line,) = [
            mark for mark in scene_of("data", seen).panels[0].marks if mark.label == "training"
        ]
        return dict(zip(Validation.of(seen).values, line.x, strict=True))

    whole = places()
    monkeypatch.setattr(budget, "CURVE_WORK", 3_000_000)
    part = places()
    assert l2 in part
    assert 2 <= len(part) < 5
    assert part.items() <= whole.items()


def test_a_setting_that_would_take_all_the_time_makes_way_for_two_others():
    assert validation._within(10, {5: 9, 1: 2, 2: 3, 3: 6}) == [1, 2]
    assert validation._within(10, {5: 9, 1: 8}) == []
