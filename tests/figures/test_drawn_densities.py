"""The densities that the charts draw, against SciPy."""

import numpy as np
import pytest
from scipy import stats

from tests.figures.reading import mark, marks, panel, shown


def test_the_histogram_of_the_noise_is_on_the_scale_of_its_density():
    seen, scene = shown("noise?tab=probe&noise=2&n=200&weights=1,2")
    chart, noise = panel(scene, "errors"), seen.data.y - (1 + 2 * seen.data.X[:, 0])
    bars, curve = mark(chart, "noise in the data"), mark(chart, "noise density")
    expected, _ = np.histogram(noise, bars.x[::2], density=True)
    assert bars.y[1:-1:2] == pytest.approx(expected)
    assert curve.y == pytest.approx(stats.norm(scale=2).pdf(curve.x))


@pytest.mark.parametrize(("model", "noise"), [("linear", stats.norm), ("laplace", stats.laplace)])
def test_the_assumed_noise_has_the_chosen_scale_around_your_line(model, noise):
    _, scene = shown(f"likelihood?model={model}&hand=1,-2&sd=3")
    shapes = marks(panel(scene, "data"), "assumed noise")
    assert len(shapes) == 3
    for shape in shapes:
        # A shape is its base x plus a multiple of the density around the line at that x.
        peak = shape.y[shape.x.argmax()]
        widths = shape.x - (peak - 1) / -2
        density = noise(peak, 3).pdf(shape.y)
        assert widths / widths.max() == pytest.approx(density / density.max())
