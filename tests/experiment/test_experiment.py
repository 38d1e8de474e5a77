import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

import regviz
from regviz.core.analysis import grids
from regviz.figures import descend
from regviz.scenario import DEFAULT
from tests.opening import Opened, open_link


def test_a_link_gives_what_the_api_gives(model):
    seen = open_link(f"model={model}&n=40&seed=3&lr=0.1&steps=15&l2=0.2")
    data = regviz.simulate(model, seen.scenario.true_weights, n=40, seed=3)
    run = regviz.descend(data, model, learning_rate=0.1, steps=15, l2=0.2)
    assert np.array_equal(seen.data.X, data.X)
    assert np.array_equal(seen.data.y, data.y)
    assert seen.run.weights == pytest.approx(run.weights)
    assert seen.fit.weights == pytest.approx(regviz.fit(data, model, l2=0.2).weights)


def test_new_labels_keep_the_features_and_a_new_sample_does_not(model):
    first = open_link(f"model={model}")
    relabelled, redrawn = first.variant(labels=1).data, first.variant(seed=2).data
    assert np.array_equal(relabelled.X, first.data.X)
    assert not np.array_equal(relabelled.y, first.data.y)
    assert not np.array_equal(redrawn.X, first.data.X)


@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize(("classes", "features"), [(2, 1), (3, 2), (5, 2)])
def test_a_softmax_path_ends_at_the_star_from_any_start(classes, features, l2):
    random = np.random.default_rng(classes)
    for _ in range(2):
        start = random.normal(3, 2, classes * (features + 1))
        settings = {"classes": classes, "features": features, "start": tuple(start), "l2": l2}
        seen = Opened(DEFAULT.set(model="softmax", noise=2, lr=1.5, steps=1200, **settings))
        assert seen.run.working_weights[-1] == pytest.approx(seen.runs.optimum, abs=1e-4)


def test_separable_data_has_no_star():
    seen = open_link("model=logistic&noise=0")
    assert seen.runs.optimum is None
    assert np.array_equal(seen.runs.end_weights, seen.run.working_weights[-1])


@pytest.mark.parametrize("axes", ["", "&across=0&up=3", "&across=8&up=1"])
def test_a_dragged_start_lands_under_the_pointer_and_leaves_the_star(axes):
    seen = open_link(f"model=softmax{axes}")
    dragged = seen.variant(start=seen.loss_slice.moved(seen.run.working_weights[0], 0.75, -0.5))
    assert dragged.loss_slice.plane.project(dragged.run.working_weights[0]) == pytest.approx(
        [0.75, -0.5]
    )
    assert dragged.runs.optimum == pytest.approx(seen.runs.optimum)


@pytest.mark.parametrize("settings", [{}, {"features": 2, "l2": 0.1}, {"batch": 8}])
def test_a_drag_recomputes_neither_the_data_nor_the_surface(model, settings):
    missed = []

    @cache
    def remember(function, *arguments):
        missed.append(function)
        return function(*arguments)

    seen = Opened(DEFAULT.set(model=model, steps=30, **settings), remember)
    actions = descend.scene(seen).actions
    assert grids.surface in missed
    window = seen.loss_slice.window
    inside = f"{window.x + window.reach / 3},{window.y - window.reach / 7}"
    for change in ({"lr": 0.013}, actions["start_at"](seen.scenario, inside)):
        missed.clear()
        dragged = seen.variant(**change)
        descend.scene(dragged)
        assert dragged.run is not seen.run
        assert dragged.data is seen.data
        assert dragged.solution is seen.solution
        assert grids.surface not in missed


def test_a_run_that_is_cut_short_says_so():
    seen = open_link("model=softmax&classes=6&n=10000&steps=2000&batch=1")
    steps = len(seen.run.losses) - 1
    assert steps < 2000
    assert [f"has {steps:,} steps, not 2,000" in note for note in seen.runs.notes] == [True]


def test_an_optimizer_that_does_not_suit_is_replaced_with_a_note():
    seen = open_link("optimizer=newton&batch=8")
    assert seen.runs.settings.optimizer == "gd"
    assert ["gradient descent is shown instead" in note for note in seen.runs.notes] == [True]


def test_a_links_result_has_four_attributes_and_the_notes_of_every_part():
    seen = regviz.from_link("features=2&sample=50&reference=7&start=1&across=99&seed=x")
    assert {name for name in dir(seen) if name[0] != "_"} == {"data", "run", "fit", "notes"}
    causes = ["“seed”", "a random sample of 50", "“reference”", "“start”", "“across”"]
    assert all(cause in note for cause, note in zip(causes, seen.notes, strict=True))


def test_the_two_axes_always_differ():
    for link in ("across=1", "up=0", "across=1&up=1", "across=99&up=99"):
        assert sorted(open_link(link).loss_slice.axes) == [0, 1]


def test_weights_of_another_shape_are_forgotten():
    scenario = DEFAULT.set(weights=(1.0, 2.0), start=(3.0, 4.0), lr=0.2, step=5, n=50)
    assert scenario.change(seed=2) == scenario.set(seed=2)
    assert scenario.change(features=2) == DEFAULT.set(features=2, lr=0.2, n=50)
    assert scenario.change(model="logistic") == DEFAULT.set(model="logistic", n=50)


def test_one_experiment_at_work_does_not_hold_up_another():
    working, other_done = threading.Event(), threading.Event()

    def slow_cache(function, *arguments):
        working.set()
        assert other_done.wait(60)
        return function(*arguments)

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(lambda: Opened(DEFAULT, slow_cache).run)
        assert working.wait(60)
        quick = Opened(DEFAULT).run
        other_done.set()
        assert np.array_equal(slow.result().losses, quick.losses)
