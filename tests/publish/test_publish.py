"""Publishing, with no browser."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest

from regviz.experiment.cache import Cache
from regviz.publish import command, pages
from regviz.publish.plan import Walk, planned
from regviz.publish.states import states
from regviz.scenario import course_folder, links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.pages import PAGES
from tests.opening import open_link

EXAMPLE = Path(__file__).parents[2] / "examples/course"
ENTRY = """
[{}]
title = "<b>T</b>"
track = "Week 2"
page = "data"
link = "{}"
predict = "P"
move = "{}"
answer = "A"
"""


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "course")


def append(course, text):
    with (course / "lessons.toml").open("a", encoding="utf-8") as file:
        file.write(text)


def publish(course, *flags):
    return command.main(
        [str(course.parent / "site"), f"--course={course}", "--stops=2", *flags], course
    )


def saved_scene(link):
    page = pages.saved(links.split(link)[0], open_link(link)).decode()
    return json.loads(page.partition('id="scene">')[2].partition("</script>")[0])["scene"]


def test_own_tracks_come_first_and_a_lesson_that_goes_takes_its_rows_along(course, capsys):
    append(
        course,
        ENTRY.format('"../Index 2"', "", "M") + ENTRY.format("bad", "source=exam&columns=z", "M"),
    )
    assert publish(course, "--track=course") == 1
    said, site = capsys.readouterr(), course.parent / "site"
    assert "[bad] is left out" in said.err
    assert "[2/2]" in said.out
    assert "The rows of exam are public" in said.out
    index = (site / "index.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", index) == ["Your course", "Week 2"]
    assert "&lt;b&gt;T" in index
    assert all(
        (site / name).parent == site and (site / name).exists()
        for name in re.findall(r'<a href="(.*?)"', index)
    )
    publish(course, "--track=week 2")
    assert not list(site.glob("hours*"))
    assert "public" not in capsys.readouterr().out


@pytest.mark.parametrize("cause", ["lessons.toml cannot be read", "no track wek", "would be lost"])
def test_nothing_is_written_over_what_is_there(course, capsys, cause):
    (site := course.parent / "site").mkdir()
    (site / "index.html").write_text("Mine")
    if "toml" in cause:
        append(course, "[unclosed")
    assert publish(course, *(["--track=wek"] if "wek" in cause else [])) == 1
    assert cause in capsys.readouterr().err
    assert [each.read_text() for each in site.iterdir()] == ["Mine"]


@pytest.mark.parametrize(
    ("key", "axes", "fineness"),
    [
        ("gaussian", {"hand_at", "sd"}, 7),
        ("softmax", {"score_0", "score_1", "score_2"}, 8),
        ("gradient", {"start_at"}, 5),
        ("cliff", {"lr"}, 80),
    ],
)
def test_the_controls_that_a_lesson_names_share_its_states(key, axes, fineness):
    plan = planned(Walk(BUILT_IN, key, Cache()))
    assert {name for name, _ in plan.axes} == axes
    assert plan.fineness >= fineness


def test_a_button_that_counts_comes_round_and_every_click_leads_somewhere():
    made = json.loads(gzip.decompress(states(Walk(BUILT_IN, "new-labels", Cache()), {}).packed))
    mode, seen = made["modes"][0], []
    for _ in range(9):
        seen.append(links.split(made["scenes"][mode["cells"][0]][2])[1]["labels"])
        assert len(mode["edges"]) == 3
        mode = made["modes"][mode["edges"]["try=labels=next"]["mode"]]
    assert "".join(seen) == "123456781"


def test_a_control_that_cannot_work_goes_with_its_sentence(course):
    append(
        course,
        ENTRY.format(
            "case",
            "source=tips&tab=predict&columns=total_bill,size,day",
            "Look. Type a size. Go on.",
        ),
    )
    made = states(Walk(course_folder.load(named=str(course)), "case", Cache()), {}, 2)
    assert "".join(made.first.banner.move) == "Look. Go on."
    assert "size" not in [each.label for each in made.first.controls]


def test_a_saved_view_says_its_settings_in_words():
    scene = saved_scene("/data?model=logistic&tab=threshold&threshold=0.3&l2=0.1")
    assert scene["notes"][-1] == (
        "Saved from regviz. Model: Logistic. Data: Simulated. L2 penalty: 0.1. Cut-off: 0.3."
    )


@pytest.mark.parametrize(
    "link", [f"/{page}?tab={tab}&n=20&steps=3" for page in PAGES for tab in PAGES[page]]
)
def test_a_saved_view_has_no_control_and_asks_for_no_move(link):
    text = json.dumps(saved_scene(link), ensure_ascii=False)
    assert not re.search(
        r'"(controls|handles)": \[\{|[Dd]rag (?!to turn)|\bring\b|Try |Raise ', text
    )
