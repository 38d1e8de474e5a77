"""A sweep's scenes are the scenes at rest, at some of their steps."""

import base64
import gzip
import json
from functools import partial

import numpy as np
import pytest

from regviz.experiment import budget
from regviz.experiment.cache import Cache
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from regviz.stage import sweeps
from regviz.stage.payload import encode
from regviz.visit.scenes import composed
from tests.opening import Opened

LINKS = [
    *(f"{lesson.page}?lesson={key}&reveal=1" for key, lesson in BUILT_IN.lessons.items()),
    "?model=softmax&optimizer=adam&reference=1&batch=8&step=33&steps=50",
    "?model=logistic&l1=0.05&holdout=0.3&steps=30&lr=100&step=29",
    "?features=2&optimizer=momentum&steps=30&step=7",
]


def opened(link):
    page, query = links.split(link)
    experiment = Opened(links.read(query, page)[0], Cache(10**8))
    return (
        experiment,
        partial(composed, page),
        sweeps.swept_controls(composed(page, experiment), experiment),
    )


def array(packed):
    values = np.frombuffer(base64.b64decode(packed["bdata"]), f"<{packed['dtype']}")
    return values.reshape(-1, packed["columns"]) if packed["columns"] else values


def assert_same(swept, rest, pool, steps, keyframes=None):
    if isinstance(swept, dict) and "ref" in swept:
        swept = pool[swept["ref"]]
    if isinstance(rest, dict) and "bdata" in rest:
        ours, whole = array(swept), array(rest)
        if swept.get("thinned"):
            rows = np.minimum(steps, len(whole) - 1)
            if keyframes is not None:  # at rest too, a bulky mark is drawn at only some steps
                ours, rows = (
                    ours[np.isin(steps, keyframes)],
                    np.flatnonzero(np.isin(keyframes, steps)),
                )
            whole = whole[rows]
        if ours.shape == whole.shape:
            np.testing.assert_allclose(ours, whole, rtol=2e-7)
        else:  # outlines are padded to the longest of those that are sent
            np.testing.assert_allclose(
                *(each[np.isfinite(each)] for each in (ours, whole)), rtol=2e-7
            )
    elif isinstance(rest, dict):
        frames = rest.get("keyframes") and array(rest["keyframes"])
        for key in rest.keys() - {"keyframes"}:
            assert_same(swept[key], rest[key], pool, steps, frames)
    elif isinstance(rest, list):
        for ours, theirs in zip(swept, rest, strict=True):
            assert_same(ours, theirs, pool, steps)
    else:
        assert swept == rest


@pytest.mark.parametrize("link", LINKS)
def test_each_stop_is_the_scene_at_rest(link):
    experiment, compose, swept_controls = opened(link)
    for control in swept_controls.values():
        sweep = sweeps.sweep(control, compose, experiment, fine=False)
        pool = json.loads(gzip.decompress(sweep.pool))
        assert len(sweep.values) > 6
        for value, place in list(zip(sweep.values, sweep.places, strict=True))[::-5]:
            scene = compose(Opened(control.at(value), experiment.cache))
            steps = pool[place]["steps"]
            assert (
                min(experiment.scenario.display.step, scene.player.last if scene.player else 0)
                in steps
            )
            assert_same(pool[place], json.loads(encode(scene))["scene"], pool, steps)


def test_classmates_share_a_sweep_and_other_data_does_not():
    names = [
        opened(f"?lesson=cliff&{more}")[2]["lr"]
        for more in ("", "choice=2&lr=1.7", "seed=2", "step=3")
    ]
    assert names[0] == names[1]
    assert [each.name == names[0].name for each in names] == [True, True, False, False]


def test_the_budget_thins_the_stops_evenly_and_then_gives_up(monkeypatch):
    experiment, compose, swept_controls = opened("?lesson=cliff")
    counts = []
    for work in (30_000_000, 5_000_000):
        monkeypatch.setattr(budget, "SWEEP_WORK", work)
        sweep = sweeps.sweep(swept_controls["lr"], compose, experiment, fine=True)
        counts.append(len(sweep.values))
        assert (np.diff(np.log10(sweep.values)) < 0.17).all()
    assert len(swept_controls["lr"].stops) > counts[0] > counts[1] == 0
