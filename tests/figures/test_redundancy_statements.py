"""What the Softmax redundancy page says is true of its state."""

import numpy as np
import pytest

from regviz.figures.scene import Advice, joined
from tests.browser.tab import as_number
from tests.figures.reading import claim, panel, readout, shown
from tests.notation import spoken

GAP = "largest gap in probability"


def advised(text):
    return [part.control for part in joined(text) if isinstance(part, Advice)]


def test_a_sum_that_overflows_shows():
    _, scene = shown("redundancy?tab=overflow&lift=710&scores=-0.5,-0.6,-0.7")
    *classes, total = panel(scene, "softmax").rows
    assert (total[2], {row[3] for row in classes}) == ("∞", {"0, which is wrong"})


@pytest.mark.parametrize("tab", ["shift", "hessian"])
@pytest.mark.parametrize(("l2", "stands_in"), [(0, True), (0.1, False)])
def test_a_view_says_when_another_fit_stands_in(tab, l2, stands_in):
    _, scene = shown(f"redundancy?tab={tab}&model=softmax&source=iris&l2={l2}")
    assert any("This view" in note for note in scene.notes) == stands_in


@claim(r"the same probabilities to within ([\d.]+\d)")
def test_valley_agrees(seen, scene, gap):
    assert readout(scene, GAP, -1) <= float(gap)


@claim(r"still differ by up to ([\d.]+\d)")
def test_valley_is_unfinished(seen, scene, gap):
    assert readout(scene, GAP, -1) == pytest.approx(float(gap), abs=0.006)


@claim(r"No eigenvalue of the Hessian is zero")
def test_newton_can_divide(seen, scene):
    assert np.linalg.matrix_rank(hessian := seen.objective.hessian(seen.shown_weights)) == len(
        hessian
    )


@claim(r"but not the predictions\.")
def test_the_reference_does_not_matter(seen, scene):
    lines = [each for each in scene.panels[0].marks if each.label.endswith("as reference")]
    assert not seen.has_optimum or np.allclose(lines[0].y, lines[-1].y, atol=1e-4, equal_nan=True)


@pytest.mark.parametrize(
    ("query", "control", "value"),
    [
        ("source=iris", "l2", 0.01),
        ("degree=5", "l2", 0.01),
        ("source=penguins&l1=0.001", "l1", 0),
        ("n=10000&classes=6&stretch=30&l2=0.01", "standardize", 1),
    ],
)
def test_the_advice_on_unfinished_runs_finishes_them(query, control, value):
    link = f"redundancy?tab=valley&{query}"
    assert advised(shown(link)[1].alert) == [control]
    assert readout(shown(f"{link}&{control}={value}")[1], GAP, -1) < 0.02


@pytest.mark.parametrize("query", ["", "l2=0.001", "l1=0.03&classes=4", "source=penguins"])
def test_more_l2_brings_the_starts_to_the_same_weights(query):
    link = f"redundancy?tab=valley&{query}"
    assert advised(shown(link)[1].summary) == ["l2"]
    rows = panel(shown(f"{link}&l2=0.3")[1], "ends").rows
    assert len({spoken(row[1:], 2000) for row in rows}) == 1


@pytest.mark.parametrize("query", ["degree=5&reference=0", "degree=5", "source=penguins&degree=8"])
def test_an_overshoot_is_reported_and_l2_prevents_it(query):
    link = f"redundancy?tab=hessian&{query}"
    before, after = shown(link)[1], shown(f"{link}&l2=0.1")[1]
    losses = [spoken(panel(before, "methods").rows[1][1], step) for step in range(9)]
    rise = 1 + np.flatnonzero(np.diff([as_number(each) for each in losses]) > 0.002)[0]
    assert f"overshoots at step {rise}." in spoken(before.alert)
    assert (advised(before.alert), after.alert) == (["l2"], "")


def test_newton_steps_that_end_above_the_minimum_say_so():
    seen, scene = shown("redundancy?tab=hessian&noise=0.05&n=1000")
    assert f"Its minimum is {seen.solution.value:.4f}." in scene.notes[-1]
    assert shown("redundancy?tab=hessian")[1].notes == []


@pytest.mark.parametrize(
    ("query", "helps"), [("", True), ("l2=0.1", True), ("n=8&degree=3", False)]
)
def test_a_reference_class_is_advised_where_it_removes_every_zero(query, helps):
    link = f"redundancy?tab=hessian&{query}"
    assert advised(shown(link)[1].summary) == (["reference"] if helps else [])
    assert (readout(shown(f"{link}&reference=0")[1], "zeros") == 0) == helps


def test_l2_makes_the_reference_class_matter_and_its_removal_does_not():
    plain, penalized = (shown(f"redundancy?tab=reference&l2={l2}")[1] for l2 in (0, 0.1))
    assert "l2" in set(advised(plain.summary)) & set(advised(penalized.summary))
    assert readout(plain, GAP) == 0
    assert readout(penalized, GAP) > 0.1


def test_subtracting_the_largest_score_cures_the_overflow():
    link = "redundancy?tab=scores&lift=1000"
    assert advised(shown(link)[1].summary) == ["mend"]
    assert readout(shown(f"{link}&mend=1")[1], "loss") == readout(
        shown(f"{link}&lift=0")[1], "loss"
    )


def test_a_shift_shows_its_length_beside_the_weights_and_no_change_beside_the_predictions():
    _, scene = shown("redundancy?psi=0,3,-4")
    beside = {each.panel: each.value for each in scene.readouts}
    assert [beside[each.key] for each in scene.panels[:2]] == ["5.00", "0.000000"]
