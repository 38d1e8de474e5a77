"""Read scenes as a user would, at chosen links and at many random ones."""

import re
from functools import cache
from random import Random

import numpy as np
import pytest

import regviz
from regviz.figures.scene import Board, Chart, Live
from regviz.figures.views import scene_of, settings_for
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from tests.browser.tab import as_number
from tests.notation import spoken
from tests.opening import open_link

CHOICES = {
    "model": ["linear", "logistic", "softmax", "laplace", "huber", "probit"],
    "features": [1, 2],
    "classes": [2, 3, 6],
    "n": [10, 40, 200],
    "noise": [0.1, 0.25, 0.4, 1, 3],
    "seed": range(50),
    "l2": [0, 0, 0.01, 1],
    "optimizer": ["gd", "gd", "momentum", "adam", "newton"],
    "lr": [0.01, 0.3, 2.2, 100],
    "batch": [0, 0, 1],
    "standardize": [0, 0, 1],
    "surface": ["contours", "contours", "3d"],
    "steps": [40],
}
TABLES = {"linear": "tips", "softmax": "penguins"}
REPORTED = [
    "redundancy?model=softmax&tab=valley&noise=0.4",
    "redundancy?source=penguins&tab=valley",
    "redundancy?model=softmax&tab=valley",
    "redundancy?model=softmax&classes=2&psi=0,1.6,1.1",
    "redundancy?model=softmax&classes=6&psi=0,-4,3",
    "redundancy?model=softmax&tab=newton&noise=0",
    "noise?model=logistic&tab=probe&probe=99",
    "noise?model=logistic&tab=probe&noise=3",
    "noise?model=logistic&tab=scale&noise=0.25&l2=1",
    "likelihood?tab=peak&hand=-3,-2",
    "likelihood?tab=peak&model=softmax",
    "redundancy?tab=hessian&reference=1",
    "redundancy?tab=valley&l1=0.03&classes=4",
    "redundancy?tab=binary&classes=4",
    "likelihood?tab=derivation&model=huber",
    "likelihood?tab=derivation&source=tips",
    "likelihood?tab=prior&source=tips&l2=1",
    "likelihood?tab=prior&model=softmax&l2=0.1",
    "?model=logistic&optimizer=momentum&lr=100",
    "?batch=1&lr=1.5",
]


def shown(link):
    seen = open_link(link)
    return seen, scene_of(links.split(link)[0], seen)


def panel(scene, key):
    return next(each for each in scene.panels if each.key == key)


def marks(chart, label):
    return [each for each in chart.marks if each.label == label]


def readouts(scene):
    return {each.label: each.value for each in scene.readouts}


def used(seen, scene, control):
    return seen.variant(
        **settings_for(
            seen.scenario, control.key, str(control.value), scene.actions.get(control.key)
        )
    )


def random_links():
    for page, tabs in PAGES.items():
        for tab in tabs:
            random = Random(tab)
            for _ in range(8 if page else 40):
                query = {key: random.choice(values) for key, values in CHOICES.items()}
                query["model"] = tabs[tab].needs or query["model"]
                if query["model"] in TABLES and page != "noise" and random.random() < 0.25:
                    query["source"] = TABLES[query["model"]]
                yield f"{page}?tab={tab}&" + "&".join(f"{k}={v}" for k, v in query.items())


@cache
def scenes():
    shown = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("regviz.experiment.budget.REPEATS", 10)
        for link in [*REPORTED, *random_links()]:
            try:
                seen = open_link(link)
                shown.append((link, seen, scene_of(links.split(link)[0], seen)))
            except regviz.InputError:  # such as ten rows of one class
                assert link not in REPORTED
    assert len(shown) > 180
    return shown


def charts(scene):
    return [panel for panel in scene.panels if isinstance(panel, Chart)]


def words(scene):
    """All that is written, at the last step."""
    parts = [scene.summary, scene.alert, *scene.notes, *(each.label for each in scene.readouts)]
    for panel in scene.panels:
        parts += [panel.title, panel.caption]
        if isinstance(panel, Board):
            parts += [*panel.lines, *panel.columns]
        else:
            parts += [axis["title"]["text"] for axis in axes(panel).values()]
            parts += [mark.label for mark in panel.marks]
    numbers = [line for p in scene.panels if p.key == "numbers" for line in p.lines[1:]]
    return "\n".join(
        spoken(part, 2000) for part in parts if not any(part is each for each in numbers)
    )


def axes(chart):
    layout = chart.figure["layout"]
    return {name[0]: axis for name, axis in layout.get("scene", layout).items()}


def inside(chart, thing):
    """Which of a mark's points, or whether a handle, lies within the chart's first two axes."""
    result = True
    for name in "xy":
        axis, values = axes(chart)[name], np.asarray(getattr(thing, name), dtype=float)
        low, high = 10 ** np.array(axis["range"]) if axis.get("type") == "log" else axis["range"]
        slack = 0.011 * (high - low)
        result = result & (values >= low - slack) & (values <= high + slack)
    return result


def readout(scene, label, step=0):
    (value,) = [each.value for each in scene.readouts if label in (each.label, each.key)]
    return value.values[step] if isinstance(value, Live) else as_number(value.lstrip("< "))


def mark(chart, label):
    return next((each for each in chart.marks if each.label == label), None)


def claim(pattern):
    """Make a test of a check, which must hold wherever these words are on screen."""

    def as_test(check):
        def test():
            made = 0
            for link, seen, scene in scenes():
                if found := re.search(pattern, words(scene), re.MULTILINE):
                    made += 1
                    try:
                        check(seen, scene, *found.groups())
                    except AssertionError as error:
                        error.add_note(link)
                        raise
            assert made

        return test

    return as_test
