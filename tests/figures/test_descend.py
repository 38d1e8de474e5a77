"""The Descend page's marks and numbers, against calculations by hand."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from regviz.figures import descend, look
from regviz.figures.scene import Live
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
    seen, step = open_link(f"model={model}&features=2&n=30&lr=0.3&batch={batch}"), 4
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
    assert mark(panel(seen, "data"), "pull hardest").x[step] == pytest.approx(X[hardest, 0])


@pytest.mark.parametrize("model", MEANS)
def test_the_curves_are_the_predictions_at_each_step(model):
    seen = open_link(f"model={model}&features=1&steps=2000&step=777")
    lines = [mark for mark in panel(seen, "data").marks if mark.kind == "line"]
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
    star, path, arrow = (mark(chart, label) for label in ("optimum", "this run", "−gradient"))
    (grid,) = chart.figure["data"]
    j, i = np.unravel_index(grid["z"].argmax(), grid["z"].shape)  # z is the shade
    assert [grid["x"][i], grid["y"][j]] == pytest.approx([*star.x, *star.y])
    moves = np.diff(path.x) + 1j * np.diff(path.y)
    arrows = np.diff(arrow.x)[:-1, 0] + 1j * np.diff(arrow.y)[:-1, 0]
    assert np.angle(arrows / moves) == pytest.approx(0, abs=1e-6)


def test_a_slice_and_a_subsample_say_what_they_are():
    seen = open_link("model=logistic&features=2&n=1000")
    held = f"w₀ = {seen.fit.weights[0, 0]:.2f} held at the optimum. The path is a projection."
    assert held in panel(seen, "surface").caption
    assert "400 of 1,000 rows" in panel(seen, "data").caption
    assert "falls for ever" in panel(seen.variant(noise=0), "surface").caption
    assert "held at the last step" in panel(seen.variant(noise=0, across=1), "surface").caption
