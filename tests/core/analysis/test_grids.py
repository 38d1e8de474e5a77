import numpy as np
import pytest
from scipy.special import log_expit, log_softmax

import regviz
from regviz.core.analysis.grids import ASPECT, Plane, Window, surface
from regviz.core.problem import Problem


def test_a_surface_is_the_loss_with_two_weights_varied(model, sample):
    data = sample(model, n=40)
    objective = Problem.of(data, model).objective
    held = np.random.default_rng(0).normal(size=objective.shape)
    grid = surface(objective, Plane.of_weights(held, 2, 0), Window(1.0, -2.0, 2.0), rows=4)
    assert [grid.x[0], grid.x[-1], grid.y[0], grid.y[-1]] == [-2, 4, -4, 0]
    assert grid.values.shape == (len(grid.y), len(grid.x))
    for (j, i), value in np.ndenumerate(grid.values):
        weights = held.copy()
        weights.flat[[2, 0]] = grid.x[i], grid.y[j]
        assert value == pytest.approx(regviz.loss(data, model, weights))


def plain_losses(data, model, weights):
    """From SciPy's log-probabilities, a cell at a time."""
    scores = weights @ np.c_[np.ones(len(data.y)), data.X].T
    y = data.y.astype(int)
    if model == "logistic":
        return -log_expit((2 * y - 1) * scores[..., 0, :]).mean(axis=-1)
    return -log_softmax(scores, axis=-2)[..., y, np.arange(len(y))].mean(axis=-1)


@pytest.mark.parametrize("model", ["logistic", "softmax"])
@pytest.mark.parametrize("reach", [1e-3, 1, 10, 40, 1000])
@pytest.mark.parametrize("bent", [0, 1e-9])
def test_a_grid_of_any_reach_or_shape_has_the_plain_formulas_losses(model, sample, reach, bent):
    data, draws = sample(model, n=3000), np.random.default_rng(1)
    shape = Problem.of(data, model).objective.shape
    weights = draws.normal(size=(7, 1, *shape)) + draws.normal(size=(1, 9, *shape))
    weights = reach * (weights + bent * draws.normal(size=weights.shape))
    expected = plain_losses(data, model, weights)
    assert regviz.loss(data, model, weights) == pytest.approx(expected, rel=1e-12)


def test_a_grid_keeps_the_digits_of_tiny_losses():
    data = regviz.Dataset([[-1.0], [1.0]], [0, 1])
    weights = np.stack(np.meshgrid([-1.0, 0, 1], [1.0, 20, 60, 100]), axis=-1)[:, :, None]
    expected = plain_losses(data, "logistic", weights)
    assert regviz.loss(data, "logistic", weights) == pytest.approx(expected, rel=1e-12, abs=0)


def test_a_tilted_plane_projects_to_its_nearest_point():
    held, other = np.random.default_rng(0).normal(size=(2, 2, 2))
    across, up = np.array([[1.0, 0], [1, 0]]), np.array([[2.0, 1], [-2, 0]])
    plane = Plane.through(held, across, up)
    assert plane.weights(plane.project(held), held.shape) == pytest.approx(held)
    away = other - plane.weights(plane.project(other), held.shape)
    assert [np.vdot(away, across), np.vdot(away, up)] == pytest.approx([0, 0])


def test_a_plane_does_not_depend_on_the_weights_that_it_varies():
    planes = {Plane.of_weights(np.array([[0.3, a, b]]), 1, 2) for a, b in [(0.1, 7), (-2, 0.7)]}
    assert len(planes) == 1


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_a_window_holds_its_points_and_grows_only_when_it_must(scale):
    center, *points = scale * np.random.default_rng(0).normal(size=(6, 2))
    points = np.array(points)
    window = Window.around(center, points)
    low, high = window.ranges.T
    assert ((low < points) & (points < high)).all()
    assert (high - low)[0] == pytest.approx(ASPECT * (high - low)[1])
    assert window.holding(np.array([low, high])) == window
    far = center + 40 * (high - center)
    assert (far <= window.holding(far[None]).ranges[:, 1]).all()


def test_a_window_around_one_point_is_not_empty():
    assert Window.around(np.ones(2), np.ones((1, 2))).reach > 0
