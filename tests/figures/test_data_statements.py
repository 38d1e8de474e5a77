"""What the Your data page says is true of its state."""

import numpy as np
import pytest

import regviz
from regviz.experiment import Experiment
from regviz.figures.views import scene_of
from regviz.lessons.facts import FACTS
from regviz.scenario import links
from tests.figures.reading import panel, shown
from tests.opening import open_link


def test_the_fit_report():
    seen, scene = shown("data?source=penguins&target=body_mass_g&columns=flipper_length_mm")
    dots = panel(scene, "residuals").marks[-1]
    assert dots.y == pytest.approx(seen.data.y - seen.fit.predict(seen.data.X))
    assert "no data point is near 0" in panel(scene, "meaning").lines[-1]
    assert "with each numeric feature at 0" in panel(shown("data")[1], "meaning").lines[-1]
    assert len(panel(shown("data?features=2&degree=6")[1], "weights").rows) == 28


@pytest.mark.parametrize(
    "link",
    ["model=softmax", "model=logistic&weights=2,1", "model=logistic&tab=threshold&threshold=0.9"],
)
def test_a_lessons_accuracies_are_the_readouts(link):
    seen, scene = shown(f"data?holdout=0.3&{link}")
    given = {each.key: each.value for each in scene.readouts}
    guessing = next(value for key, value in given.items() if "guessing" in key)
    assert [f"{FACTS[name](seen):.1f}%" for name in ("accuracy", "guess_accuracy")] == [
        given["accuracy"],
        guessing,
    ]


def test_complexity_draws_no_empty_charts_when_every_degree_separates():
    _, scene = shown("data?tab=complexity&model=logistic&noise=0&vary=degree")
    assert len(scene.panels) == 1
    assert scene.notes[0].startswith("There is no curve")


def test_panels_give_large_values_in_thousands():
    table = {"price": np.linspace(2e5, 9e5, 40), "town": list("abcd") * 10}
    data = regviz.Dataset(table, np.arange(40.0))
    scene = scene_of("data", Experiment(links.read({"source": "upload"}, "data")[0], upload=data))
    axis = scene.panels[0].figure["layout"]["xaxis"]
    assert axis["title"]["text"] == "price in 1,000s, for each town"
    assert all(150 < float(text) < 950 for text in axis["ticktext"])


def test_held_out_rows_of_an_unseen_class_are_counted():
    seen = open_link("data?source=penguins&model=softmax&columns=bill_length_mm&split=island:Dream")
    assert "68 of the 124 test points are in a class" in " ".join(seen.notes)
