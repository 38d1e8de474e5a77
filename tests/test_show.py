"""What Python users see: printed results, and runs on the stage."""

import html
import json
import re

import pytest

import regviz


@pytest.fixture
def data():
    return regviz.simulate("softmax", [[0, 1, 0], [1, 0, 1], [0, -1, -1]])


def test_results_print_as_a_few_lines(data):
    for degree in (1, 4):
        run, best = (
            regviz.descend(data, "softmax", degree=degree, l2=0.1),
            regviz.fit(data, "softmax", 0.1, degree=degree),
        )
        for result, number in ((run, run.losses[-1]), (best, best.loss)):
            assert len(repr(result).splitlines()) < 20
            assert f"{number:.4g}" in repr(result)
            assert "0: intercept" in repr(result)


def test_a_cell_holds_the_saved_page_and_names_stay_text(model, tmp_path):
    name = '"></iframe></script><b>'
    rows = regviz.Dataset([1, 2, 3, 4, 5], [1, 2, 1, 2, 2], feature_names=[name])
    runs = [
        regviz.descend(rows, model, optimizer, 0.01, 7, degree=2, standardize=True)
        for optimizer in ("gd", "adam")
    ]
    view = regviz.show(runs)
    view.save(tmp_path / "run.html")
    saved, cell = (tmp_path / "run.html").read_text("utf-8"), view._repr_html_()
    assert (
        html.unescape(re.fullmatch(r'<iframe [^>]*srcdoc="([^"<>]*)"></iframe>', cell)[1]) == saved
    )
    scene = json.loads(re.search(r'id="scene">(.*?)</script>', saved)[1])["scene"]
    assert scene["player"]["last"] == 7
    assert "A: Adam, η = 0.01" in [mark["label"] for mark in scene["panels"][1]["marks"]]
    assert len(cell) < 2.3e6  # as the manual says


def test_runs_that_cannot_share_a_stage_are_refused(data):
    run = regviz.descend(data, "softmax", steps=3)
    for given, words in (
        ([run, regviz.descend(data, "softmax", steps=3, l2=1)], "different surfaces"),
        ([regviz.fit(data, "softmax")], "regviz.descend"),
        ([], "from 1 to 5"),
    ):
        with pytest.raises(regviz.InputError, match=words):
            regviz.show(*given)
