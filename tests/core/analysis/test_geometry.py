import numpy as np
import pytest
from scipy.special import softmax

import regviz
from regviz.core.analysis.geometry import Viewport, span
from regviz.core.problem import Problem


def setting(classes, features=2, shown=(0, 1)):
    """A view far from the origin, five models that cut through it, and points inside it."""
    random = np.random.default_rng(classes)
    X = random.normal(10, 3, (60, features))
    model = "logistic" if classes == 2 else "softmax"
    view = Viewport.of(Problem.of(regviz.Dataset(X, np.arange(60) % classes), model), shown)
    weights = random.normal(size=(5, *view.problem.objective.shape))
    weights[..., 0] -= 10 * weights[..., 1:].sum(axis=-1)
    return view, weights, random.uniform(*view.ranges.T, (400, 2))


def scores(weights, points):
    """`(classes, points)`; one output is the second class's lead over the first."""
    z = weights[:, :1] + weights[:, 1:] @ points.T
    return z if len(z) > 1 else np.vstack([0 * z, z])


def inside(polygon, points):
    """The even-odd rule, by which the browser fills a shape."""
    (x0, y0), (x1, y1) = polygon.T, np.roll(polygon, -1, axis=0).T
    x, y = points.T[..., None]
    with np.errstate(all="ignore"):
        crossings = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return crossings.sum(axis=1) % 2 == 1


@pytest.mark.parametrize("classes", range(2, 7))
def test_each_point_lies_in_the_region_of_its_top_class_alone(classes):
    view, weights, points = setting(classes)
    for model, regions in zip(weights, view.regions(weights, np.zeros(1))[:, 0], strict=True):
        top = scores(model, points).argmax(axis=0)
        for k, region in enumerate(regions):
            assert np.array_equal(inside(region, points), top == k)


def test_features_that_are_not_drawn_are_held_at_their_means():
    view, weights, points = setting(3, features=3, shown=(2, 0))
    middle = np.full(len(points), view.problem.data.X[:, 1].mean())
    top = scores(weights[0], np.c_[points[:, 1], middle, points[:, 0]]).argmax(axis=0)
    for k, region in enumerate(view.regions(weights, np.zeros(1))[0, 0]):
        assert np.array_equal(inside(region, points), top == k)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_margin_leaves_the_points_where_a_class_is_so_many_times_as_likely_as_any(classes):
    view, weights, points = setting(classes)
    for model, bands in zip(weights, view.regions(weights, np.log([3, 9])), strict=True):
        p = softmax(scores(model, points), axis=0)
        for odds, regions in zip((3, 9), bands, strict=True):
            for k, region in enumerate(regions):
                ahead = p[k] > odds * np.delete(p, k, axis=0).max(axis=0)
                assert np.array_equal(inside(region, points), ahead)


@pytest.mark.parametrize("classes", range(2, 7))
def test_boundaries_are_where_the_top_two_classes_tie_and_none_is_missing(classes):
    view, weights, points = setting(classes)
    for model, lines in zip(weights, view.boundaries(weights), strict=True):
        segments = lines[np.isfinite(lines).all(axis=1)].reshape(-1, 2, 2)
        along = np.linspace(segments[:, 0], segments[:, 1], 7).reshape(-1, 2)
        ranked = np.sort(scores(model, along), axis=0)
        assert ranked[-1] == pytest.approx(ranked[-2], abs=1e-8)

        # A walk between two points of different classes crosses a boundary.
        top, crossed = scores(model, points).argmax(axis=0), np.zeros(len(points) - 1, dtype=bool)
        starts, ends = points[:-1], points[1:]
        for a, b in segments:
            crossed |= (side(a, b, starts) != side(a, b, ends)) & (
                side(starts, ends, a) != side(starts, ends, b)
            )
        assert np.array_equal(crossed, top[:-1] != top[1:])


def side(start, end, point):
    u, v = end - start, point - start
    return u[..., 0] * v[..., 1] > u[..., 1] * v[..., 0]


@pytest.mark.parametrize("classes", [2, 4])
def test_zero_weights_favour_no_class_anywhere(classes):
    view, weights, _ = setting(classes)
    assert np.isnan(view.regions(0 * weights, np.zeros(1))).all()
    assert np.isnan(view.boundaries(0 * weights)).all()


@pytest.mark.parametrize("values", [[0, 0], [5, 5], [-3.2, 7.9], [1e9, 1e9 + 1], [1e-9, 3e-9]])
def test_a_span_holds_its_values_with_a_little_room(values):
    low, high = span(np.array(values))
    assert low < values[0] <= values[1] < high
    assert high - low < 2 * (np.ptp(values) or values[0] or 1)
