"""On any scenario, what the words point at is on the chart, and the numbers bear the words out."""

import re

import numpy as np
import pytest

from regviz.core import formulas
from regviz.figures import look
from regviz.figures.scene import Board
from regviz.figures.views import scene_of
from regviz.scenario import links
from tests.figures.reading import charts, claim, inside, scenes, words
from tests.notation import spoken
from tests.opening import open_link


@pytest.mark.parametrize(
    "link",
    [
        "data?tab=predict&model=poisson&n=20&degree=6&noise=10&stretch=0.001",
        "data?model=poisson&degree=10&features=2&seed=15&holdout=0.3",
        "?model=poisson&degree=10&stretch=1000&lr=10&seed=12&steps=30",
    ],
)
def test_a_prediction_that_overflows_is_still_drawn_on_the_right_side(link):
    scene = scene_of(links.split(link)[0], open_link(link))
    marks = [mark for chart in charts(scene) for mark in chart.marks]
    assert not any(
        np.isinf(each).any() for m in marks for each in (m.x, m.y, m.z) if each is not None
    )
    assert "inf" not in [spoken(each.value, 30) for each in scene.readouts]
    for band in (mark for mark in marks if mark.label == "95% interval"):
        low, high = np.split(band.y, 2)
        assert (low <= high[::-1]).all()


def test_every_named_point_and_shaded_area_is_on_its_chart():
    """What moves with the playhead may leave, and the stage then points to it."""
    lost = []
    for link, _, scene in scenes():
        for chart in charts(scene):
            for each in chart.marks:
                if not each.label or each.head or np.ndim(each.y) > 1 or not np.size(each.x):
                    continue
                in_view = inside(chart, each)
                if each.kind == "points" and np.size(each.x) == 1 and np.isfinite(each.y).all():
                    fine = in_view.all()
                else:
                    floor = each.key == "all equally good"
                    fine = in_view.mean() > 0.6 or not (
                        floor or each.label == "class 1 probability"
                    )
                if not fine:
                    lost.append((link, chart.key, each.label))
    assert lost == []


def test_a_mark_means_one_thing():
    for link, seen, scene in scenes():
        classes = [look.class_name(label) for label in seen.problem.classes]
        for each in (each for chart in charts(scene) for each in chart.marks if each.label):
            if each.dashed:
                assert each.label.startswith("true"), (link, each.label)
            if each.symbol == "star":
                assert each.label.startswith(("minimum", "maximum", "lowest")), (link, each.label)
            if each.color in look.COLORS or each.symbol in look.SYMBOLS[1:]:
                of_a_class = (
                    *classes,
                    "class ",
                    "true model",
                    "held out",
                    "95% interval",
                )
                assert each.label.startswith(of_a_class), (link, each.label)


def test_every_function_in_a_formula_is_defined_beside_it():
    for link, _, scene in scenes():
        text = words(scene)
        for name, (call, _, meaning) in formulas.FUNCTIONS.items():
            assert f"{name}(" not in text or (call in text and meaning in text), (link, name)


def test_working_weights_and_their_columns_say_when_they_are_standardized():
    for link, seen, scene in scenes():
        if seen.problem.design.standardized and not link.startswith(("data", "noise")):
            raw = "|".join(map(re.escape, seen.data.feature_names))
            headings = [name for p in scene.panels if isinstance(p, Board) for name in p.columns]
            assert not set(headings) & set(seen.data.feature_names), link
            assert not re.search(rf"w. \(({raw})\)|\d ({raw})( |$)", words(scene), re.MULTILINE), (
                link
            )


@claim(r"flat floor|held at the optimum|^optimum|The maximum likelihood is")
def test_an_optimum_exists(seen, scene):
    assert seen.has_optimum
