"""A lesson's answer is true at the ends of its controls."""

from regviz.visit.scenes import composed
from tests.lessons.playing import answer, opened


def test_lessons_at_the_ends_of_their_controls():
    assert "far from the minimum" in answer(opened("one-row", lr=0.01))
    assert "above its minimum" not in answer(opened("one-row", lr=0.01))
    assert "above its minimum" in answer(opened("one-row"))
    assert "fitted the noise" not in answer(opened("overfitting", noise=0.0, degree=9))
    scene = composed("noise", opened("sigmoid", noise=0.0))
    assert (scene.banner.key, "noise" in scene.panels[0].lines[0]) == ("sigmoid", True)
