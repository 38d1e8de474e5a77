"""What the chapters and lessons say in words: which way a thing moves, and whose a number is.

Each test works out which word is true, and then looks for that word.
"""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special

import regviz
from regviz.figures.likelihood.outlier import rows_and_outlier
from regviz.scenario.course import BUILT_IN
from tests.browser.tab import as_number
from tests.figures.reading import mark, panel, shown
from tests.lessons.playing import answer, opened


def chapter(name):
    return BUILT_IN.chapters[name].replace("$", "")


def raises(change):
    return "raises" if change > 0 else "lowers"


def rises(change):
    return "rises" if change > 0 else "falls"


def test_the_directions_in_the_chapter_on_descent():
    text = chapter("descent")
    too_high = regviz.Dataset([1, 2], [0, 0])
    before, after = regviz.descend(too_high, "linear", "gd", 0.1, 1, start=[0, 1]).weights[:, 0]
    slope, prediction = (after - before)[1], (after - before) @ [1, 1]
    assert f"the step {raises(slope)} its weight, and the prediction {rises(prediction)}." in text

    along_gradient = np.diff(regviz.loss(too_high, "linear", [[before], [2 * before - after]]))
    assert f"the direction in which the loss {rises(along_gradient[0])} fastest" in text

    separable = regviz.Dataset([-1, 1], [0, 1])
    doubling = np.diff(regviz.loss(separable, "logistic", [[[0, 1]], [[0, 2]]]))
    assert f"closer to its label. So the loss {rises(doubling[0])}." in text


def test_the_directions_in_the_chapter_on_loss():
    text, study, result = chapter("loss"), np.array([-1, 0, 2]), np.array([-2, 1, 4])
    a, b = (sm.OLS(result, sm.add_constant(study)).loglike(w, scale=1) for w in ([1, 2], [1, 1]))
    assert f"Line A has the {'higher' if a > b else 'lower'} likelihood" in text

    link = "model=logistic&weights=1,2&tab=probe&probe=0"
    assert f'link = "{link}"' in text
    curve = mark(panel(shown(f"noise?{link}")[1], "sigmoid"), "true P(y = 1)")
    side = "right" if curve.y[-1] > curve.y[0] else "left"
    assert f"Drag the ring to the {side}, and watch the area grow." in text


def test_the_directions_in_the_chapter_on_softmax():
    text, scores = chapter("softmax"), np.array([2, 1, -1])
    adelie, chinstrap, gentoo = [0, 1, 0] - special.softmax(scores)
    assert raises(adelie) == raises(gentoo)
    assert (
        f"step {raises(chinstrap)} the score of Chinstrap, and {raises(adelie)} the other" in text
    )
    change = special.softmax(np.add(scores, [0, 1, 0])) - special.softmax(scores)
    assert f"Drag the score of Chinstrap up. Its probability {rises(change[1])}," in text


@pytest.mark.parametrize(
    ("name", "pattern", "key"),
    [
        ("loss", r"Each point of the (\w+) chart stands for one line", "likelihood"),
        ("loss", r"watch the line in the (\w+) chart", "data"),
        ("softmax", r"In the (\w+) chart below, each corner", "weights"),
        ("softmax", r"shift them all together, and watch the (\w+) chart", "data"),
    ],
)
def test_a_chart_is_on_the_side_that_a_chapter_names(name, pattern, key):
    found = re.search(rf'(?s){pattern}.*?panels = \["(\w+)", "(\w+)"\]', chapter(name))
    side, left, right = found.groups()
    assert {"left": left, "right": right}[side] == key


def test_the_lesson_on_the_surface_names_the_weight_on_each_axis():
    seen, scene = shown("?lesson=surface")
    moved = scene.actions["start_at"](seen.scenario, "7,9")["start"]
    across, up = (("intercept", "slope")[list(moved).index(value)] for value in (7, 9))
    pattern = rf"horizontal axis is the {across} w₀, and the vertical axis is the {up} w₁"
    assert pattern in answer(opened("surface"))


def test_the_side_on_which_the_model_is_confident_and_wrong():
    _, scene = shown("likelihood?lesson=squares")
    curve = mark(panel(scene, "pull"), "cross-entropy")
    side = "left" if curve.y[0] > curve.y[-1] else "right"
    assert f"Drag the ring to the far {side}" in BUILT_IN.lessons["squares"].move
    assert f"On the {side}, the model is confident and wrong." in chapter("loss")


def test_the_lesson_on_outliers_gives_each_loss_its_own_slopes():
    seen = opened("outlier")
    points, outlier, *_ = rows_and_outlier(seen)

    def huber_slope(y, X):
        return optimize.least_squares(lambda w: X @ w - y, [0, 0], loss="huber").x[1]

    oracles = {
        "least squares": lambda y, X: sm.OLS(y, X).fit().params[1],
        "least absolute error": lambda y, X: sm.QuantReg(y, X).fit().params[1],
        "the Huber loss": huber_slope,
    }
    text = answer(seen)
    for name, slope in oracles.items():
        stated = map(as_number, re.search(rf"from (\S+) to (\S+) for {name}", text).groups())
        true = [
            slope(p[:, 1], sm.add_constant(p[:, 0])) for p in (points, np.vstack([points, outlier]))
        ]
        assert list(stated) == pytest.approx(true, abs=0.006), name
