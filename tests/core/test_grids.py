import numpy as np
import pytest

import regviz
from regviz.core.grids import ASPECT, Plane, Window, surface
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
