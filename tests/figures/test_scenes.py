"""What holds for every scene, whatever the link."""

import base64
import json
import re
from random import Random

import numpy as np
import pytest
from plotly import graph_objects

import regviz
from regviz.figures.scene import Chart, Mark, Scene
from regviz.figures.views import scene_of
from regviz.scenario import DEFAULT, links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.pages import PAGES
from regviz.scenario.settings import FORMS
from regviz.stage.payload import encode
from tests.opening import open_link

TABS = [(page, tab) for page, tabs in PAGES.items() for tab in tabs]


@pytest.fixture(autouse=True)
def few_repeats(monkeypatch):
    monkeypatch.setattr("regviz.experiment.budget.REPEATS", 20)


def check(scene):
    """The scene encodes, shows no NaN, and no mark has more rows than there are steps."""
    text = encode(scene)
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'"bdata":"[^"]*"', "", text))
    assert scene.losses is None or np.isfinite(scene.losses).all()
    charts = [panel for panel in scene.panels if isinstance(panel, Chart)]
    for chart in charts:
        layout = chart.figure["layout"]
        assert all(a["range"][0] < a["range"][1] for a in layout.get("scene", layout).values())
        for mark in chart.marks:
            steps = scene.player.last + 1 if scene.player else 1
            rows = steps if mark.keyframes is None else len(mark.keyframes)
            shapes = [np.shape(part) for part in (mark.x, mark.y, mark.z) if part is not None]
            assert len({shape[-1] for shape in shapes[: 2 if mark.kind == "images" else 3]}) == 1
            assert all(len(shape) == 1 or shape[0] <= rows for shape in shapes)
    return charts


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
@pytest.mark.parametrize(("page", "tab"), TABS)
def test_every_figure_is_valid_plotly(page, tab, model):
    for features, surface in [(1, "contours"), (2, "3d")]:
        link = f"{page}?tab={tab}&model={model}&features={features}&surface={surface}"
        scene = scene_of(page, open_link(link))
        assert len(encode(scene)) < 500_000
        for chart in check(scene):
            figure = graph_objects.Figure(chart.figure)
            assert len(figure.data) == len(chart.figure["data"])


@pytest.mark.parametrize(("page", "tab"), TABS)
def test_any_link_is_drawn_or_refused_in_words(page, tab, draw_value):
    random, drawn = Random(tab), 0
    for _ in range(6 if page else 60):
        keys = {"model", *random.sample(sorted(FORMS), len(FORMS) // 3)}
        settings = {key: draw_value(BUILT_IN.forms[key], random) for key in sorted(keys)} | {
            "tab": tab,
            "lesson": None,
        }
        scenario = DEFAULT.set(**settings).on_page(page)
        for key in keys & {"weights", "start"}:  # a wrong count would do nothing
            fitted = np.resize(settings[key], np.prod(scenario.true_shape))
            scenario = scenario.set(**{key: tuple(fitted)})
        if page == "noise" and scenario.data.source != "simulated" and random.random() < 0.7:
            scenario = scenario.set(source="simulated")  # the only data that it draws
        scenario = scenario.set(n=min(scenario["n"], 300), steps=min(scenario["steps"], 60))
        link = f"{page}?{links.query_string(scenario)}"
        try:
            check(scene_of(page, open_link(link)))
        except regviz.InputError:
            continue
        except Exception as error:
            error.add_note(link)
            raise
        drawn += 1
    assert drawn >= 2


def test_the_races_axis_stands_still_and_holds_the_scores_wherever_the_probe_is():
    figures = []
    for probe in ["0,0", "-9,9", "9,9", "9,-9", "-9,-9"]:
        experiment = open_link(f"noise?tab=probe&model=softmax&probe={probe}")
        race = scene_of("noise", experiment).panels[1]
        low, high = race.figure["layout"]["xaxis"]["range"]
        scores = [mark.x[0] for mark in race.marks if mark.dashed]
        assert low < min(scores) <= max(scores) < high
        figures.append(race.figure)
    assert figures == figures[:1] * 5


@pytest.mark.parametrize("values", [np.linspace(-1, 1, 50), 1e9 + np.arange(50.0), [1e200] * 50])
def test_arrays_arrive_as_exactly_as_a_chart_can_show(values):
    values = np.array([*values, np.nan])
    chart = Chart("key", "", "", {"data": [], "layout": {}}, [Mark("line", values, values)])
    packed = json.loads(encode(Scene([chart])))["scene"]["panels"][0]["marks"][0]["x"]
    arrived = np.frombuffer(base64.b64decode(packed["bdata"]), f"<{packed['dtype']}")
    assert arrived == pytest.approx(values, abs=1e-4 * np.ptp(values[:-1]), nan_ok=True)
