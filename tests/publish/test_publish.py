"""Publishing, with no browser."""

import gzip
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from regviz.experiment.cache import Cache
from regviz.publish import command, pages
from regviz.publish.explorer import Explorer
from regviz.publish.plan import make_plan
from regviz.publish.states import states, warnings_about
from regviz.scenario import links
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
    printed, site = capsys.readouterr(), course.parent / "site"
    assert "[bad] is left out" in printed.err
    assert "Published 2 lessons and 1 chapter" in printed.out
    assert "The rows of exam are public" in printed.out
    index = (site / "index.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", index) == ["Who passes the exam?", "Your course", "Week 2"]
    assert "&lt;b&gt;T" in index
    assert all(
        (site / name).parent == site and (site / name).exists()
        for name in re.findall(r'<a href="(.*?)"', index)
    )
    publish(course, "--track=week 2")
    assert not [*site.glob("hours*"), *site.glob("chapter-*")]
    assert "public" not in capsys.readouterr().out


def test_a_chapter_is_published_with_its_states_and_a_broken_one_is_left_out(course, capsys):
    (course / "lessons.toml").unlink()
    text = (course / "chapters/passing.md").read_text("utf-8")
    (course / "chapters/mine.md").write_text(text.partition("```check")[0], "utf-8")
    assert publish(course, "--track=course", "--app=https://app.example/regviz?embed=true") == 1
    printed, site = capsys.readouterr(), course.parent / "site"
    assert re.fullmatch(
        r"chapters/passing.md, line \d+: There is no lesson “hours”.*\n", printed.err
    )
    assert "The rows of exam are public" in printed.out
    assert sorted(path.name for path in site.glob("chapter-*")) == [
        "chapter-mine.0.states.js",
        "chapter-mine.1.states.js",
        "chapter-mine.html",
    ]
    page = (site / "chapter-mine.html").read_text("utf-8")
    assert page.count('href="https://app.example/regviz/data?model=logistic') == 2
    assert "<a>where it comes from</a>" in page  # that chapter is not published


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
    ("key", "axes", "stops"),
    [
        ("gaussian", {"hand_at", "sd"}, 7),
        ("softmax", {"score_0", "score_1", "score_2"}, 8),
        ("gradient", {"start_at"}, 5),
        ("cliff", {"lr"}, 80),
    ],
)
def test_the_controls_that_a_lesson_names_share_its_states(key, axes, stops):
    plan = make_plan(Explorer(BUILT_IN, key, Cache()))
    assert {name for name, _ in plan.axes} == axes
    assert plan.stops_per_axis >= stops


def test_a_button_that_counts_comes_round_and_every_click_leads_somewhere():
    made = json.loads(
        gzip.decompress(states(Explorer(BUILT_IN, "new-labels", Cache()), {}, 2).packed)
    )
    mode, seen = made["modes"][0], []
    for _ in range(9):
        seen.append(links.split(made["scenes"][mode["cells"][0]][2])[1]["labels"])
        assert len(mode["edges"]) == 3
        mode = made["modes"][mode["edges"]["try=labels=next"]["mode"]]
    assert "".join(seen) == "123456781"


def explorer_of(key="cliff", **changes):
    lessons = {**BUILT_IN.lessons, key: replace(BUILT_IN.lessons[key], **changes)}
    return Explorer(replace(BUILT_IN, lessons=lessons), key, Cache())


def test_a_control_that_cannot_work_is_reported_and_the_authors_words_stay(course, capsys):
    move = "Look. Type a size. Go on."
    link = "source=tips&tab=predict&columns=total_bill,size"
    append(course, ENTRY.format("case", link, move) + 'controls = ["case"]\n')
    append(course, ENTRY.format("still", "n=10", "M") + "controls = []\n")
    assert publish(course, "--track=week 2") == 0
    warnings = capsys.readouterr().err
    assert re.search(r"\[case\]: The control case_\S+ \(size\) cannot be published", warnings)
    assert "[still]: The published lesson has no controls" in warnings
    assert move in (course.parent / "site/case.html").read_text()


def test_rewording_a_lesson_does_not_change_what_is_published():
    plans = [
        make_plan(explorer_of(controls=None, move=move))
        for move in ("Drag the ring.", "Raise the learning rate.")
    ]
    assert plans[0] == plans[1]
    assert {("lr", False), ("start_at", False)} <= plans[0].controls


def test_settings_of_the_sidebar_are_published():
    explorer = explorer_of(controls=["noise", "n", "errors"], link="steps=3&n=20")
    made = states(explorer, {}, 2)
    scenes = json.loads(gzip.decompress(made.packed))["scenes"]
    reached = [links.split(f"?{link}")[1] for *_, link in scenes]
    assert {
        "model": "linear",
        "lesson": "cliff",
        "steps": "3",
        "n": "5",
        "noise": "5",
        "errors": "laplace",
    } in reached
    assert {each.get("n", "100") for each in reached} == {"5", "20", "100"}
    assert made.warnings == []


def test_a_control_that_would_undo_another_is_reported():
    explorer = explorer_of(controls=["start", "degree"])
    (warning,) = warnings_about(explorer, make_plan(explorer))
    assert warning.startswith("The control degree (Polynomial degree) cannot be published")


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_every_control_of_a_built_in_lesson_is_published(key):
    explorer = Explorer(BUILT_IN, key, Cache())
    assert explorer.lesson.controls
    assert warnings_about(explorer, make_plan(explorer)) == []


def test_a_saved_view_says_its_settings_in_words():
    scene = saved_scene("/data?model=logistic&tab=threshold&threshold=0.3&l2=0.1")
    assert scene["notes"][-1] == (
        "Saved from regviz. Model: Logistic. Data: Simulated. L2 (ridge) penalty: 0.1. "
        "Threshold: 0.3."
    )


@pytest.mark.parametrize(
    "link", [f"/{page}?tab={tab}&n=20&steps=3" for page in PAGES for tab in PAGES[page]]
)
def test_a_saved_view_has_no_control_and_asks_for_no_move(link):
    text = json.dumps(saved_scene(link), ensure_ascii=False)
    assert not re.search(
        r'"(controls|handles)": \[\{|[Dd]rag (?!to turn)|\bring\b|Try |Raise ', text
    )
