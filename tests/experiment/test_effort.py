"""Work that cannot be foreseen is counted, and what is cut is said."""

import numpy as np
import pytest

import regviz
from regviz.core import effort
from regviz.core.analysis import repeats
from regviz.experiment import budget
from regviz.experiment.refits import Repetition
from regviz.experiment.validation import Validation
from regviz.figures.views import scene_of
from regviz.scenario.settings import DEFAULT
from regviz.ui.cache import Cache


def test_an_inner_allowance_is_paid_from_the_outer():
    done = []
    with effort.at_most(10):
        with effort.at_most(6):
            for _ in range(5):
                effort.spend(2)
                done.append("inner")
        for _ in range(5):
            effort.spend(2)
            done.append("outer")
    assert done == ["inner"] * 3 + ["outer"] * 2


def test_a_table_that_proves_slow_is_cut_alike_with_any_cache(monkeypatch):
    monkeypatch.setattr(budget, "FIT_WORK", 8_000_000)
    X = np.random.RandomState(0).normal(size=(8000, 2))
    ordered = regviz.Dataset(X, np.digitize(X.sum(axis=1), [-1, 0, 1]))
    scenario, cache = DEFAULT.set(source="upload", model="softmax", degree=3), Cache(10**8)
    seen = [regviz.Experiment(scenario, each, ordered) for each in (None, cache, cache)]
    assert [len(each.data.y) for each in seen] == [500] * 3
    assert "a random 500 of the 8,000 rows" in seen[0].notes[0]
    assert seen[0].fit.status == "no_optimum"
    assert np.array_equal(seen[0].task.variant(l2=1).data.y, seen[0].data.y)


def test_classes_that_barely_overlap_keep_enough_rows_to_show_it():
    random = np.random.RandomState(0)
    X = random.uniform(0, 10, size=(30_000, 2))
    score = X.sum(axis=1) + random.normal(0, 0.02, len(X))
    table = regviz.Dataset(X, np.argsort(np.argsort(score)) // 3000)
    seen = regviz.Experiment(DEFAULT.set(source="upload", model="softmax"), None, table)
    assert (len(seen.data.y), seen.fit.status) == (30_000, "optimum")


def test_a_views_other_fits_of_a_table_keep_to_the_budget_too(monkeypatch):
    monkeypatch.setattr(budget, "FIT_WORK", 4_000_000)
    X = np.random.RandomState(0).normal(size=(8000, 2))
    ordered = regviz.Dataset(X, np.digitize(X.sum(axis=1), [-1, 0, 1]))
    scenario = DEFAULT.set(source="upload", model="softmax", degree=3, l2=10)
    task = regviz.Experiment(scenario, None, ordered).task
    assert len(task.data.y) == 8000
    with pytest.raises(regviz.InputError, match="too slow here"):
        _ = task.variant(l2=0).solution
    assert task.variant(l1=0).solution is task.solution


@pytest.mark.parametrize("tab", ["reference", "binary"])
def test_a_view_that_fits_each_class_of_a_large_table_takes_fewer_rows(tab, monkeypatch):
    link = f"redundancy?tab={tab}&model=softmax&classes=6&n=10000&l2=0.1"
    built_in = regviz.from_link(link).task
    mine = built_in.scenario.set(source="upload"), None, built_in.data
    assert not any(
        "rows" in note for note in scene_of("redundancy", regviz.Experiment(*mine).task).notes
    )
    monkeypatch.setattr(budget, "FIT_WORK", 6_000_000)
    task = regviz.Experiment(*mine).task
    assert len(task.data.y) == 10_000
    assert "a random 400 of the 10,000 rows" in scene_of("redundancy", task).notes[0]
    assert not any("rows" in note for note in scene_of("redundancy", built_in).notes)


def test_a_slow_cross_validation_tries_fewer_settings(monkeypatch):
    whole = Validation.of(regviz.from_link("model=softmax").task)
    monkeypatch.setattr(budget, "VALIDATION_WORK", 10_000_000)
    part = Validation.of(regviz.from_link("model=softmax").task)
    assert 2 <= len(part.values) < len(whole.values) == 13
    assert "settings are tried" in part.notes[0]
    for value, trial in zip(part.values, part.trials, strict=True):
        assert trial.validated == whole.trials[whole.values.index(value)].validated


@pytest.mark.parametrize(
    "link",
    [
        "model=probit&n=500",
        "model=logistic&n=12",
        "model=logistic&n=60&offset=50&noise=0.2",
        "model=softmax&n=25&classes=4",
        "model=softmax&n=300&classes=6&noise=0.3",
        "model=huber&n=5&noise=5",
        "model=huber&n=200&features=2",
    ],
)
def test_the_quick_refits_are_the_fits(link, monkeypatch):
    monkeypatch.setattr(budget, "REPEATS", 30)
    seen = regviz.from_link(link)
    for labels, weights in enumerate(Repetition.of(seen.task).fits):
        best = regviz.fit(seen.variant(labels=labels).data, seen.scenario.model.model)
        if best.status == "no_optimum" or best.weights.shape != weights.shape:
            assert np.isnan(weights).all()
        else:
            assert weights == pytest.approx(repeats.pinned(best.weights), abs=1e-7)
