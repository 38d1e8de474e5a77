"""The manual's examples run, and its tables keep up with the code."""

import re
import shutil
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from regviz.lessons.chapter import read_chapter
from regviz.lessons.checking import checked
from regviz.lessons.facts import FACTS
from regviz.lessons.figure import Figure
from regviz.scenario import DEFAULT, course_folder, links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.pages import PAGES, TITLES
from regviz.scenario.settings import FORMS

ROOT = Path(__file__).resolve().parents[1]
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_examples_print_what_their_comments_say(name, capsys):
    code = "\n".join(re.findall(r"```python\n(.*?)```", read(name), re.DOTALL))
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    exec(code, {})
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


def test_every_link_key_is_listed_with_its_default():
    rows = dict(re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", read("docs/links.md"), re.MULTILINE))
    assert rows.keys() == FORMS.keys()
    for key, text in rows.items():
        if DEFAULT[key] is not None and not isinstance(DEFAULT[key], tuple):
            assert BUILT_IN.forms[key].read(text.strip("`").replace("−", "-")) == DEFAULT[key], key


@pytest.mark.parametrize("page", [page for page, tabs in PAGES.items() if len(tabs) > 1])
def test_every_tab_is_listed(page):
    tabs = ", ".join(f"`{key}`" for key in PAGES[page])
    titles = ", ".join(tab.title for tab in PAGES[page].values())
    assert f"| `/{page}` | {tabs} | {TITLES[page]} | {titles} |" in read("docs/links.md")


def test_the_example_links_are_sound():
    examples = re.findall(r"^/\w*\?.*", read("docs/links.md"), re.MULTILINE)
    assert examples
    for page, query in map(links.split, examples):
        scenario, notices = links.read(query, page)
        assert (links.write(scenario), notices) == (query, [])


def test_every_lesson_is_listed():
    for key, lesson in BUILT_IN.lessons.items():
        number = BUILT_IN.track(lesson.track).index(key) + 1
        assert f"| {number} | `{key}` | {lesson.title} |" in read("docs/teaching.md")


def test_every_chapter_is_listed():
    for name in BUILT_IN.chapters:
        title = read_chapter(BUILT_IN, name).title
        assert f"| `{name}` | {title} |" in read("docs/teaching.md")
        assert f"[{title}](regviz/chapters/{name}.md)" in read("README.md")


def test_every_entry_of_a_figure_is_listed():
    section = read("docs/course.md").partition("### A figure")[2].partition("\n## ")[0]
    names = re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)
    assert sorted(names) == sorted(each.name for each in fields(Figure))


def test_the_manuals_chapter_has_no_mistake(tmp_path):
    (text,) = re.findall(r"````markdown\n(.*?)````", read("docs/course.md"), re.DOTALL)
    folder = shutil.copytree(ROOT / "examples/course", tmp_path / "course")
    (folder / "chapters/manual.md").write_text(text, "utf-8")
    course = checked(course_folder.load(named=str(folder)))
    assert course.mistakes == ()
    assert len(read_chapter(course, "manual").blocks) == 2


def test_every_live_number_is_listed():
    section = read("docs/course.md").partition("## Live numbers")[2]
    names = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)`", names)) == sorted(FACTS)


def test_the_newest_release_in_the_changelog_is_the_packages_version():
    headings = re.findall(r"^## (.*)", read("CHANGELOG.md"), re.MULTILINE)
    assert headings[0] == tomllib.loads(read("pyproject.toml"))["project"]["version"]
    numbers = [tuple(map(int, heading.split("."))) for heading in headings]
    assert numbers == sorted(set(numbers), reverse=True)


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_references_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./]+)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / name
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
