"""The Descend page's marks and numbers, against calculations by hand."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from regviz.figures import descend, look
from regviz.figures.scene import Live
from tests.notation import spoken
from tests.opening import open_link

MEANS = {"linear": lambda z: z, "logistic": expit, "softmax": lambda z: softmax(z, axis=0)}


def panel(seen, key):
    return next(panel for panel in descend.scene(seen).panels if panel.key == key)


def mark(chart, label):
    return next(mark for mark in chart.marks if mark.label == label)


def predictions(model, weights, X):
    return MEANS[model](weights[:, :1] + weights[:, 1:] @ X.T)


def numbers(text, step):
    return [part.values[step] for part in text if isinstance(part, Live)]


@pytest.mark.parametrize("batch", [0, 5])
@pytest.mark.parametrize("model", MEANS)
def test_the_step_table_is_prediction_minus_label_times_feature(model, batch):
    seen, step = open_link(f"model={model}&features=2&n=30&lr=0.3&batch={batch}&focus=numbers"), 4
    X, y, weights = seen.data.X, seen.data.y, seen.run.weights[step]
    prediction = predictions(model, weights, X)[0]
    label = 1.0 * (y == 0) if model == "softmax" else y
    error = prediction - label
    pull = error * X[:, 1]
    used = seen.run.batches[step] if batch else np.arange(30)
    hardest = sorted(used, key=lambda i: -abs(pull[i]))[:3]

    board = panel(seen, "numbers")
    *rows, mean = (numbers(row, step) for row in board.rows)
    for row, i in zip(rows, hardest, strict=True):
        assert row == pytest.approx([i + 1, prediction[i], label[i], error[i], X[i, 1], pull[i]])
    gradient, w = pull[used].mean(), weights[0, 2]
    assert mean == pytest.approx([gradient])
    assert numbers(board.lines[-1], step) == pytest.approx([w, gradient, w - 0.3 * gradient])
    assert seen.run.weights[step + 1, 0, 2] == pytest.approx(w - 0.3 * gradient)
    assert mark(panel(seen, "data"), "largest gradients").x[step] == pytest.approx(X[hardest, 0])


@pytest.mark.parametrize("model", MEANS)
def test_the_curves_are_the_predictions_at_each_step(model):
    seen = open_link(f"model={model}&features=1&steps=2000&step=777")
    lines = [mark for mark in panel(seen, "data").marks if mark.kind == "line"]
    lines = [line for line in lines if line.label != "decision boundary"]
    for weights, curves, pick in [
        (seen.scenario.true_weights, [line for line in lines if line.dashed], lambda c: c.y),
        (
            seen.run.weights[777],
            [line for line in lines if not line.dashed],
            lambda curve: curve.y[list(curve.keyframes).index(777)],
        ),
    ]:
        x = curves[0].x[np.isfinite(curves[0].x)]
        drawn = np.array([pick(curve)[: len(x)] for curve in curves])
        assert drawn == pytest.approx(predictions(model, weights, x[:, None]))


@pytest.mark.parametrize(
    ("model", "chances"),
    [("logistic", [0.5, 0.75, 0.9] * 2), ("softmax", [1 / 3, 3 / 5, 9 / 11] * 3)],
)
def test_each_area_has_the_colour_of_the_class_that_wins_in_it(model, chances):
    seen = open_link(f"model={model}&features=2")
    areas = [mark for mark in panel(seen, "data").marks if mark.kind == "area"]
    for area, chance in zip(areas, chances, strict=True):
        corners = np.c_[area.x[-1], area.y[-1]]
        points = np.random.default_rng(0).dirichlet(np.full(len(corners), 0.3), 200) @ corners
        p = predictions(model, seen.run.weights[-1], points)
        p = p if model == "softmax" else np.r_[1 - p, p]
        assert {look.COLORS[k] for k in p.argmax(axis=0)} == {area.color}
        assert p.max(axis=0).min() > chance


def test_the_star_is_the_lowest_point_and_the_arrow_points_along_the_next_step(model):
    seen = open_link(f"model={model}&steps=20")
    chart = panel(seen, "surface")
    star, arrow = mark(chart, "minimum"), mark(chart, "−gradient")
    path = next(each for each in chart.marks if each.head)
    (grid,) = chart.figure["data"]
    j, i = np.unravel_index(grid["z"].argmax(), grid["z"].shape)  # z is the shade
    cell = 1.5 * (grid["y"][1] - grid["y"][0])
    assert [grid["x"][i], grid["y"][j]] == pytest.approx([*star.x, *star.y], abs=cell)
    moves = np.diff(path.x) + 1j * np.diff(path.y)
    arrows = np.diff(arrow.x)[:-1, 0] + 1j * np.diff(arrow.y)[:-1, 0]
    assert np.angle(arrows / moves) == pytest.approx(0, abs=1e-6)


def test_a_slice_and_a_subsample_say_what_they_are():
    seen = open_link("model=logistic&features=2&n=1000")

    def caption(key, **settings):
        return spoken(panel(seen.variant(**settings), key).caption)

    assert f"w₀ = {seen.fit.weights[0, 0]:.2f}, as at the minimum" in caption("surface")
    assert "400 of the 1,000 data points" in caption("data")
    assert "slice in two directions" in caption("surface", noise=0)
    assert "at the last step" in caption("surface", noise=0, across=1)


def test_with_one_feature_the_decision_boundary_is_where_the_score_is_zero():
    seen = open_link("model=logistic")
    (intercept, slope), line = (
        seen.run.weights[50, 0],
        mark(panel(seen, "data"), "decision boundary"),
    )
    assert line.x[list(line.keyframes).index(50), 0] == pytest.approx(-intercept / slope)


@pytest.mark.parametrize("link", ["", "model=logistic&features=2", "stretch=3", "source=tips"])
def test_each_contours_value_is_the_loss_at_its_place(link):
    seen = open_link(link)
    labels = [each for each in panel(seen, "surface").marks if each.kind == "label"]
    assert len(labels) >= 2
    for label in labels:
        weights = seen.loss_slice.plane.weights(np.r_[label.x, label.y], seen.objective.shape)
        assert float(label.text) == pytest.approx(seen.objective.value(weights), rel=0.02)


def test_the_path_crosses_most_of_the_surface(model):
    chart = panel(open_link(f"model={model}"), "surface")
    path, layout = next(each for each in chart.marks if each.head), chart.figure["layout"]
    shares = [np.ptp(getattr(path, a)) / np.ptp(layout[f"{a}axis"]["range"]) for a in "xy"]
    assert max(shares) > 0.5


@pytest.mark.parametrize("link", ["", "l1=0.5", "model=logistic&l2=0.1"])
def test_at_the_minimum_the_arrow_has_no_length(link):
    start = ",".join(map(str, open_link(link).solution.weights.ravel()))
    chart = panel(open_link(f"{link}&start={start}"), "surface")
    arrow, height = mark(chart, "−gradient"), np.ptp(chart.figure["layout"]["yaxis"]["range"])
    assert np.hypot(np.diff(arrow.x), np.diff(arrow.y)).max() < 1e-3 * height


@pytest.mark.parametrize("model", MEANS)
def test_play_spends_most_of_its_time_where_the_weights_move(model):
    seen = open_link(f"model={model}&steps=2000")
    pace, moves = descend.scene(seen).player.pace, np.abs(seen.run.moves).max(axis=(1, 2))
    nearly_there = np.searchsorted(moves.cumsum(), 0.95 * moves.sum())
    assert nearly_there < 400
    assert pace[:nearly_there].sum() > 0.6 * pace.sum()
    assert 3 < pace.sum() < 9
