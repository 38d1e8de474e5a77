"""What the Softmax redundancy page says is true of its state."""

import numpy as np
import pytest

from tests.figures.reading import claim, panel, readout, shown


def test_a_sum_that_overflows_shows():
    _, scene = shown("redundancy?tab=overflow&lift=710&scores=-0.5,-0.6,-0.7")
    *classes, total = panel(scene, "softmax").rows
    assert (total[2], {row[3] for row in classes}) == ("∞", {"over ∞: a false 0"})


@pytest.mark.parametrize("tab", ["shift", "hessian"])
@pytest.mark.parametrize(("l2", "stands_in"), [(0, True), (0.1, False)])
def test_a_view_says_when_another_fit_stands_in(tab, l2, stands_in):
    _, scene = shown(f"redundancy?tab={tab}&model=softmax&source=iris&l2={l2}")
    assert any("lightly penalised" in note for note in scene.notes) == stands_in


@claim(r"the same predictions, to within ([\d.]+\d)")
def test_valley_agrees(seen, scene, gap):
    assert readout(scene, "largest gap in probability", -1) <= float(gap)


@claim(r"unfinished.*differ by up to ([\d.]+\d)")
def test_valley_is_unfinished(seen, scene, gap):
    assert readout(scene, "largest gap in probability", -1) == pytest.approx(float(gap), abs=0.006)


@claim(r"No eigenvalue is zero")
def test_newton_can_divide(seen, scene):
    assert np.linalg.matrix_rank(hessian := seen.objective.hessian(seen.shown_weights)) == len(
        hessian
    )


@claim(r"the predictions do not\.")
def test_the_reference_does_not_matter(seen, scene):
    lines = [each for each in scene.panels[0].marks if each.label.endswith("pinned")][:-1]
    assert not seen.has_optimum or np.allclose(lines[0].y, lines[-1].y, atol=1e-4, equal_nan=True)
