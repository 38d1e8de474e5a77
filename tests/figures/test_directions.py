"""Words of direction beside a chart, such as brighter, lower and left, agree with the picture.

Each test works out from the picture which word is true, and then looks for that word. The colors
themselves are tested in tests/js/colors.test.mjs.
"""

import re

import numpy as np
import pytest
from scipy import special, stats

import regviz
from regviz.figures.arrangement import arranged
from tests.browser.tab import as_number
from tests.figures.reading import axes, charts, mark, panel, readout, shown
from tests.notation import spoken


def brightness(chart):
    """Of each point of a surface, on a color scale that runs from dark to bright."""
    (trace,) = chart.figure["data"]
    assert trace["meta"] == "depths"
    values = np.ravel(trace.get("surfacecolor", trace["z"]))
    return -values if trace.get("reversescale") else values


def direction_of_brighter(chart, values):
    correlation = stats.spearmanr(brightness(chart), np.ravel(values)).statistic
    assert abs(correlation) > 0.99
    return "higher" if correlation > 0 else "lower"


def mean_loss(data, intercept, slope):
    errors = np.multiply.outer(slope, data.X[:, 0]) + np.expand_dims(intercept, -1) - data.y
    return np.mean(errors**2, axis=-1) / 2


def grid(chart):
    (trace,) = chart.figure["data"]
    return np.meshgrid(trace["x"], trace["y"])


def finite_points(shape):
    points = np.column_stack([np.ravel(shape.x), np.ravel(shape.y)])
    return points[np.isfinite(points).all(axis=1)]


each_surface = pytest.mark.parametrize("surface", ["contours", "3d"])


@each_surface
def test_brighter_is_a_higher_likelihood_and_a_lower_loss(surface):
    seen, scene = shown(f"likelihood?n=20&surface={surface}")
    for name, sign in (("likelihood", -1), ("loss", 1)):
        chart = panel(scene, name)
        word = direction_of_brighter(chart, sign * mean_loss(seen.data, *grid(chart)))
        assert f"Brighter is better: a {word} {name}" in chart.caption


def test_brighter_is_a_lower_objective_under_a_prior():
    seen, scene = shown("likelihood?tab=prior&n=20&l2=2")
    chart = panel(scene, "posterior")
    intercept, slope = grid(chart)
    word = direction_of_brighter(chart, mean_loss(seen.data, intercept, slope) + slope**2)
    assert f"Brighter is better: a {word} objective" in chart.caption


@each_surface
def test_brighter_is_better_on_the_way_down_and_the_arrow_points_there(surface):
    seen, scene = shown(f"?n=20&steps=5&surface={surface}")
    chart = panel(scene, "surface")
    word = direction_of_brighter(chart, mean_loss(seen.data, *grid(chart)))
    assert f"brighter is {'better' if word == 'lower' else 'worse'}" in spoken(chart.caption)
    arrow = mark(chart, "−gradient")
    tail, head = mean_loss(seen.data, arrow.x[0], arrow.y[0])
    assert head < tail


def test_the_side_of_the_limit_on_which_no_step_raises_the_loss():
    seen, scene = shown("?n=20&steps=5")
    (limit,) = (each for each in scene.readouts if each.key == "safe rate")
    rate = readout(scene, "safe rate")
    (word,) = (
        word
        for word, factor in (("below", 0.95), ("above", 1.05))
        if np.diff(regviz.descend(seen.data, "linear", "gd", factor * rate, 30).losses).max() < 0
    )
    assert f"With a learning rate {word} this, no step raises the loss" in limit.help


def test_the_reports_help_compares_in_the_right_direction():
    scene = shown("data?n=20")[1]
    guessing = next(each for each in scene.readouts if each.key == "always guessing the mean")
    word = "lower" if readout(scene, "RMSE") < as_number(guessing.value) else "higher"
    assert f"A useful model has a {word} RMSE" in guessing.help

    seen, scene = shown("data?model=softmax")
    decided, y = seen.fit.predict(seen.data.X).argmax(axis=1), seen.data.y
    recalls = {f"recall of class {k}": np.mean(decided[y == k] == k) for k in range(3)}
    (recall,) = (each for each in scene.readouts if each.label in recalls)
    word = "lower" if recalls[recall.label] == min(recalls.values()) else "higher"
    assert f"No class has a {word} recall" in recall.help


def test_the_valley_is_brightest_at_its_minimum():
    _, scene = shown("redundancy?model=softmax&tab=valley&n=30&l2=0.1")
    chart = panel(scene, "valley")
    star, (x, y) = mark(chart, "minimum"), grid(chart)
    distances = np.hypot(x - star.x[0], y - star.y[0]).ravel()
    is_near = distances[brightness(chart).argmax()] < 0.05 * distances.max()
    assert f"Brighter is better: a {'lower' if is_near else 'higher'} objective" in spoken(
        chart.caption
    )


def test_each_penalty_is_lowest_where_the_caption_says():
    seen, scene = shown("redundancy?model=softmax&tab=valley&n=30&l2=0.1")
    chart = panel(scene, "penalties")
    weights = seen.fit.weights[
        :, int(as_number(re.search("w(.)", axes(chart)["x"]["title"]["text"])[1]))
    ]
    found = re.findall(r"The (L\d penalty) is lowest where \w+ (mean|median)", chart.caption)
    assert len(found) == 2
    for name, statistic in found:
        curve = mark(chart, name)
        shifted = weights - weights.mean() + curve.x[np.argmin(curve.y)]
        assert getattr(np, statistic)(shifted) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("model", ["logistic", "probit", "softmax"])
def test_the_shades_deepen_at_the_stated_probabilities(model):
    seen, scene = shown(f"data?model={model}&features=2&noise=0.7")
    chart = panel(scene, "data")
    caption = spoken(chart.caption)
    if found := re.search(
        r"deepens where the probability of a class passes (\d+)% and (\d+)%", caption
    ):
        stated = [int(percent) / (100 - int(percent)) for percent in found.groups()]
    else:
        found = re.search(
            r"deepens where one class becomes (\d) times, and then (\d) times", caption
        )
        stated = list(map(int, found.groups()))
    for k in seen.fit.classes:
        color, least_odds = mark(chart, f"class {k}").color, []
        for layer in (each for each in chart.marks if each.kind == "area" and each.color == color):
            p = seen.fit.predict(finite_points(layer))
            p = p if p.ndim == 2 else np.column_stack([1 - p, p])
            least_odds.append(1 / np.max(np.delete(p, k, axis=1) / p[:, [k]]))
        assert least_odds == pytest.approx([1, *stated], rel=1e-3)  # each layer darkens the last


def test_the_rows_of_many_classes_lie_where_the_caption_says():
    chart = panel(shown("data?model=softmax&features=1")[1], "data")
    (height,) = set(np.sign(np.concatenate([mark(chart, f"class {k}").y for k in range(3)])))
    assert f"in a row {'below' if height < 0 else 'above'} 0" in spoken(chart.caption)


def test_the_side_of_the_threshold_that_gets_label_1():
    chart = panel(shown("noise?tab=making&model=logistic")[1], "making")
    (side,) = set(np.sign(np.r_[mark(chart, "class 1").y, -mark(chart, "class 0").y]))
    word = "above" if side > 0 else "below"
    assert f"Points {word} the threshold get label 1" in spoken(chart.alt, 3)


@pytest.mark.parametrize("slope", [1, -1])
def test_the_probes_shaded_side_and_the_two_ends_of_its_curve(slope):
    _, scene = shown(f"noise?tab=probe&model=logistic&weights=0.5,{slope}&noise=1")
    probe, curve = charts(scene)
    heights = mark(probe, "class 1 probability").y
    (word,) = {"above" if height > 0 else "below" for height in heights if height}
    assert f"Its area {word} the threshold is the probability of label 1" in probe.caption
    assert f"shaded area {word} the threshold" in scene.readouts[-1].help
    left, right = special.expit(0.5 + slope * np.array(axes(curve)["x"]["range"]))
    assert f"from {left:.2f} at the left to {right:.2f} at the right" in curve.alt


@pytest.mark.parametrize("label", [0, 1])
def test_confident_and_wrong_is_written_on_the_side_of_the_other_label(label):
    _, scene = shown(f"likelihood?model=logistic&tab=entropy&label={label}")
    for key, middle in (("cost", 0.5), ("pull", 0)):
        texts = {each.text: each.x[0] for each in panel(scene, key).marks if each.kind == "text"}
        assert "confident and wrong" in texts
        for text, x in texts.items():
            assert text == f"confident and {'right' if (x > middle) == label else 'wrong'}"


def test_the_left_handle_is_on_the_left():
    handles = {each.label: each.x for each in shown("likelihood?n=20")[1].panels[0].handles}
    assert handles["Left handle"] < handles["Right handle"]


def test_the_left_charts_menu_puts_its_choice_first():
    seen, scene = shown("?n=20&steps=5&focus=loss&present=1")
    scene = arranged(scene, seen.scenario)
    (menu,) = (each for each in scene.controls if each.label == "Left chart")
    assert menu.value == scene.panels[0].key == "loss"


def test_the_way_to_move_the_threshold_to_find_more_of_a_class():
    low, high = (shown(f"data?tab=threshold&model=logistic&threshold={at}")[1] for at in (0.2, 0.8))
    word = "Lower" if readout(low, "recall") > readout(high, "recall") else "Raise"
    assert f"{word} the threshold to find more of class 1" in spoken(low.summary)


@pytest.mark.parametrize("features", [1, 2])
def test_the_thresholds_background_and_its_words_follow_the_predicted_class(features):
    seen, scene = shown(f"data?tab=threshold&model=logistic&threshold=0.3&features={features}")
    chart, roc = charts(scene)
    areas = {each.color: finite_points(each) for each in chart.marks if each.kind == "area"}
    zero, one = (
        seen.fit.predict(areas[mark(chart, f"class {k}").color][:, :features]) for k in (0, 1)
    )
    assert [zero.max(), one.min()] == pytest.approx([0.3, 0.3], abs=2e-3)
    assert "predicts class 1 when its probability is at least the threshold" in spoken(
        scene.summary
    )

    positive, y = seen.fit.predict(seen.data.X) >= 0.3, seen.data.y
    recall, false = positive[y == 1].mean(), positive[y == 0].mean()
    assert f"the recall is {recall:.0%} and the false positive rate is {false:.0%}" in roc.alt
    assert "a data point of class 0 that is predicted as class 1" in roc.caption
    titles = [axes(roc)[name]["title"]["text"] for name in "xy"]
    assert titles == ["false positive rate", "recall (true positive rate)"]
    board = panel(scene, "confusion")
    assert board.columns == ["true ↓, predicted →", "class 0", "class 1"]
    assert board.rows[0] == ["class 0", *(str(np.sum(positive[y == 0] == k)) for k in (0, 1))]
    assert board.caption.startswith("Each row is a true class, and each column is a predicted")


@pytest.mark.parametrize("x", [-1, 1])
def test_a_prediction_says_on_which_side_of_the_threshold_it_is(x):
    seen, scene = shown(f"data?tab=predict&model=logistic&features=1&case={x}")
    k, word = (1, "at least") if seen.fit.predict([[x]])[0] >= 0.5 else (0, "below")
    expected = f"predicts class {k}. The probability is {word} the threshold"
    assert expected in spoken(panel(scene, "working").lines[-1])


@pytest.mark.parametrize("link", ["vary=degree&n=15", "vary=l2&n=30"])
def test_the_caption_says_when_losses_are_above_the_chart(link):
    chart = panel(shown(f"data?tab=complexity&{link}")[1], "losses")
    is_above = np.nanmax(mark(chart, "cross-validated").y) > axes(chart)["y"]["range"][1]
    assert is_above == ("degree" in link)
    assert ("Some losses are above the top" in chart.caption) == is_above


def test_pale_markers_are_the_weights_before_the_shift():
    seen, scene = shown("redundancy?model=softmax&tab=shift&psi=0,1,-2")
    chart = panel(scene, "weights")
    pale = np.vstack(
        [finite_points(m) for m in chart.marks if m.kind == "points" and m.opacity < 1]
    )
    word = "old" if np.allclose(pale, seen.fit.weights[:, 1:]) else "new"
    assert f"pale markers show the {word} weights" in chart.caption


def test_ink_on_a_purple_pixel_raises_the_score():
    seen, scene = shown("data?source=digits&model=softmax&sample=150&l2=0.1")
    chart = panel(scene, "templates")
    (images,) = (each for each in chart.marks if each.kind == "images")
    assert images.color == "accent"  # the stage draws positive pixels in it, and it is purple
    ink_on_purple = 1.0 * (np.reshape(images.z, (10, 64)) > 0)
    raises = seen.fit.predict(ink_on_purple).diagonal() > seen.fit.predict(np.zeros((1, 64)))[0]
    (purple,) = {"raises" if each else "lowers" for each in raises}
    orange = "lowers" if purple == "raises" else "raises"
    expected = f"purple pixel {purple} the score of the class, and ink on an orange pixel {orange}"
    assert expected in spoken(chart.caption)
