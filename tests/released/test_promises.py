"""What each release offered still works. A record is named for its commit, and never changes."""

import inspect
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz

HERE = Path(__file__).parent
RECORDS = [json.loads(path.read_text("utf-8")) for path in sorted(HERE.glob("*.json"))]


def each(section):
    cases = [pytest.param(*item, id=item[0]) for old in RECORDS for item in old[section].items()]
    assert cases
    return pytest.mark.parametrize(("name", "old"), cases)


@each("signatures")
def test_arguments_keep_their_places_and_defaults(name, old):
    now = inspect.signature(getattr(regviz, name)).parameters
    by_place = [key for key, keyword_only, _ in old if not keyword_only]
    positional = [key for key in now if now[key].kind is not inspect.Parameter.KEYWORD_ONLY]
    assert positional[: len(by_place)] == by_place
    for key, _, default in old:
        assert default in (None, repr(now[key].default))
    added = now.keys() - {key for key, _, _ in old}
    assert [key for key in added if now[key].default is inspect.Parameter.empty] == []


@each("attributes")
def test_results_keep_their_attributes(name, old):
    seen = regviz.from_link("/?model=softmax")
    (result,) = (it for it in (seen, seen.data, seen.run, seen.fit) if type(it).__name__ == name)
    assert set(old) <= set(dir(result))
    assert all(hasattr(result, attribute) for attribute in old)


@each("links")
def test_a_link_keeps_its_numbers(name, old):
    seen = regviz.from_link(name)
    X, y, losses = seen.data.X, seen.data.y, seen.run.losses
    places = np.linspace(0, 1, len(y) + 1)[1:]  # weighing the rows by place shows their order
    coded = y if y.dtype.kind == "f" else np.searchsorted(np.unique(y), y)
    rows = np.r_[X.shape, places @ np.c_[X, coded]]
    run = np.r_[len(losses), losses[[0, -1]], seen.run.weights[-1].flat]
    assert_allclose(np.r_[rows, run], old, rtol=1e-7, atol=1e-9)


@each("downloads")
def test_a_download_reads_back_whole(name, old):
    data = regviz.read_table(HERE / name, old["target"], old["features"])
    assert (data.X.tolist(), list(map(str, data.y.tolist()))) == (old["X"], old["y"])
