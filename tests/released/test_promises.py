"""The two promises: programs that follow a release's manual run, and what users stored opens.

A record is named for its release's commit. It holds the arguments and attributes that the manual
showed, and the rows and settings of some links, lessons, downloads and a course folder.
"""

import inspect
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz.scenario import course_folder
from tests.opening import open_link

HERE = Path(__file__).parent
RECORDS = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(HERE.glob("*.json"))}


def each(section):
    cases = [
        pytest.param(*item, id=f"{release} {item[0]}")
        for release, record in RECORDS.items()
        for item in record[section].items()
    ]
    assert cases
    return pytest.mark.parametrize(("name", "old"), cases)


@each("signatures")
def test_arguments_keep_their_names_and_places(name, old):
    now = inspect.signature(getattr(regviz, name)).parameters
    by_place = [key for key, keyword_only in old if not keyword_only]
    positional = [key for key in now if now[key].kind is not inspect.Parameter.KEYWORD_ONLY]
    assert positional[: len(by_place)] == by_place
    assert now.keys() >= dict(old).keys()
    added = now.keys() - dict(old).keys()
    assert [key for key in added if now[key].default is inspect.Parameter.empty] == []


@each("attributes")
def test_results_keep_their_attributes(name, old):
    seen = regviz.from_link("/?model=softmax")
    result = {"from_link": seen, "Dataset": seen.data, "descend": seen.run, "fit": seen.fit}[name]
    assert [attribute for attribute in old if not hasattr(result, attribute)] == []


@pytest.mark.parametrize("key", [key for record in RECORDS.values() for key in record["lessons"]])
def test_a_lessons_link_opens_it(key):
    assert open_link(f"/?lesson={key}").scenario.display.lesson == key


@pytest.mark.parametrize("release", [name for name in RECORDS if "course" in RECORDS[name]])
def test_a_course_folder_opens(release, monkeypatch):
    old = RECORDS[release]["course"]
    monkeypatch.setenv("REGVIZ_COURSE", str(HERE / f"course_{release}"))
    assert str(regviz.from_link(f"/?lesson={old['lesson']}").data.X.shape) == old["shape"]
    assert course_folder.load().mistakes == ()


@each("links")
def test_a_link_keeps_its_rows_and_settings(name, old):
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
