"""The views of the handwritten digits."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.core.analysis import handwriting
from regviz.core.checks import InputError
from regviz.scenario import links
from regviz.visit import Visit, events, scenes
from tests.opening import scene_shown

# Paths of a pen in a box of 100 × 100, with y upward.
WRITTEN = {
    0: [[50, 100, 20, 85, 10, 50, 20, 12, 50, 0, 80, 15, 88, 50, 80, 85, 50, 100]],
    1: [[52, 100, 50, 0]],
    2: [[15, 80, 35, 100, 65, 98, 78, 75, 60, 42, 12, 0, 90, 0]],
    3: [[15, 88, 45, 100, 75, 88, 72, 64, 42, 52, 78, 40, 80, 14, 48, 0, 12, 12]],
    4: [[50, 100, 8, 35, 92, 35], [68, 75, 62, 0]],
    5: [[80, 100, 25, 98, 20, 56, 55, 60, 80, 40, 72, 10, 45, 0, 15, 8]],
    6: [[65, 100, 30, 70, 18, 30, 35, 0, 70, 3, 82, 28, 60, 46, 22, 35]],
    7: [[10, 100, 88, 100, 40, 0]],
    8: [[50, 54, 22, 76, 50, 100, 78, 78, 50, 54, 18, 24, 48, 0, 82, 24, 50, 54]],
    9: [[78, 82, 48, 100, 18, 78, 42, 55, 78, 72, 76, 30, 58, 0, 25, 4]],
}


def opened(link):
    visit = Visit(shared_cache=CACHE)
    visit.arrive(*links.split(link))
    scene_shown(visit)
    return visit


CACHE = Visit().shared_cache


def done(visit, key, text):
    events.apply(visit, events.Event(key, text))
    return scene_shown(visit)


def readouts(scene):
    return {each.key or each.label: each.value for each in scene.readouts}


def templates(scene):
    return np.reshape(scene.panels[0].marks[0].z, (-1, 10, 64))


def test_the_fit_is_that_of_scikit_learn():
    X, y = load_digits(return_X_y=True)
    seen = regviz.from_link("/?source=digits&holdout=0&l2=0.001")
    assert np.array_equal(seen.data.X * 16, X)
    theirs = LogisticRegression(C=1 / 1.797, solver="newton-cg", tol=1e-10).fit(X / 16, y)
    assert seen.fit.weights[:, 1:] == pytest.approx(theirs.coef_, abs=1e-5)
    assert seen.fit.predict(X[0].reshape(8, 8) / 16) == pytest.approx(
        theirs.predict_proba(X[:1] / 16), abs=1e-6
    )


def test_the_templates_grow_from_nothing_and_the_mistakes_are_the_worst():
    visit = opened("/?source=digits")
    scene, experiment = scene_shown(visit), visit.experiment()
    assert not templates(scene)[0].any()
    assert len(experiment.held_out.y) == 359
    weights = regviz.descend(experiment.data, "softmax", learning_rate=2, steps=200).weights[-1]
    assert np.corrcoef(templates(scene)[-1].ravel(), weights[:, 1:].ravel())[0, 1] > 0.999999
    X, y = experiment.held_out.X, experiment.held_out.y
    odds = np.exp(weights[:, 0] + X @ weights[:, 1:].T)
    worst = (odds[np.arange(359), y] / odds.sum(axis=1)).argsort()[:5]
    assert np.array_equal(scene.panels[1].marks[0].z[-1], X[worst].ravel())
    accuracy = readouts(scene)["held-out accuracy"][0].values[-1]
    assert accuracy == pytest.approx(100 * np.mean(odds.argmax(axis=1) == y))
    assert accuracy > 95
    assert "These images are separable" in scene.notes[0]
    assert len(scenes.message_job(visit)()[0]) < 1e6


def test_a_painted_shift_changes_every_template_alike_and_no_probability():
    visit = opened("/redundancy?source=digits")
    before = templates(scene_shown(visit))
    scene = done(visit, "paint", "0.07,0.95,0.95,0.95")  # along the top row
    change = (templates(scene) - before)[0]
    assert change == pytest.approx(np.tile([-2 / 3] * 8 + [0] * 56, (10, 1)))
    assert readouts(scene)["largest change in any probability"] == "0.000000"
    assert templates(done(visit, "pin", "4"))[0] == pytest.approx(before[0] - before[0, 4])
    assert templates(done(visit, "strength", "0"))[0].sum(axis=0) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("digit", WRITTEN)
def test_an_ordinary_digit_is_read_at_any_size_and_slant(digit):
    fit, right = opened("/data?source=digits&l2=0.003").experiment().fit, 0
    draws = np.random.default_rng(digit)
    for _ in range(20):
        change = [[draws.uniform(0.55, 1), 0], [draws.uniform(-0.05, 0.2), 1]]
        size, strokes = (
            draws.uniform(0.3, 3),
            [np.reshape(each, (-1, 2)) for each in WRITTEN[digit]],
        )
        strokes = [size * (each + draws.normal(0, 2, each.shape)) @ change for each in strokes]
        right += fit.predict(handwriting.prepared(strokes)).argmax() == digit
    assert right >= (19 if digit in (3, 7) else 15)


@pytest.mark.parametrize("foot", [50, 60, 72, 85])
def test_a_seven_with_an_upright_stem_is_a_seven(foot):
    scene = scene_shown(opened(f"/data?source=digits&tab=predict&strokes=10,120,85,120,{foot},20"))
    assert readouts(scene)["decision"] == "7"


@pytest.mark.parametrize("digit", WRITTEN)
def test_the_slant_of_a_drawing_does_not_change_its_image(digit):
    strokes = [np.reshape(each, (-1, 2)) for each in WRITTEN[digit]]
    left, right = (
        handwriting.prepared([each @ [[1, 0], [slant, 1]] for each in strokes])
        for slant in (-0.2, 0.2)
    )
    assert np.abs(left - right).mean() < 0.04


@pytest.mark.parametrize("strokes", [[[1, 1]], [[0, 1, 2, 1]], [[0, 1, 2, 1.01]], [[1, 1], [1, 2]]])
def test_a_dot_or_a_dash_has_an_image(strokes):
    assert handwriting.prepared([np.reshape(each, (-1, 2)) for each in strokes]).max() > 0.5


def test_more_l2_makes_the_weights_look_more_like_the_digits():
    X, y = load_digits(return_X_y=True)
    typical = np.array([X[y == k].mean(axis=0) for k in range(10)]) - X.mean(axis=0)
    weak, strong = (
        templates(scene_shown(opened(f"/data?source=digits&l2={l2}"))).ravel() for l2 in (0.003, 1)
    )
    assert np.corrcoef(weak, typical.ravel())[0, 1] < np.corrcoef(strong, typical.ravel())[0, 1]


def test_strokes_replace_the_example_and_can_be_cleared():
    visit = opened("/data?source=digits&tab=predict")
    assert readouts(scene_shown(visit))["decision"] == "3"
    assert readouts(done(visit, "stroke", "0.6,2.3,2,2.3,1.1,0.3"))["decision"] == "7"
    assert readouts(done(visit, "clear", "1")) == {}
    assert "decision" in readouts(done(visit, "stroke", "1,1"))  # a dot


@pytest.mark.parametrize("link", ["/noise?", "/likelihood?", "/redundancy?tab=hessian&"])
def test_other_views_say_that_they_have_nothing_to_show(link):
    with pytest.raises(InputError, match="does not work with images"):
        opened(f"{link}source=digits")


def test_a_notebook_shows_images_of_any_size():
    X, y = load_digits(return_X_y=True)
    data = regviz.Dataset(X.reshape(-1, 8, 8)[:200, 1:, 2:] / 16, y[:200])
    assert (
        "Weights of each class"
        in regviz.show(regviz.descend(data, "softmax", steps=3))._repr_html_()
    )
