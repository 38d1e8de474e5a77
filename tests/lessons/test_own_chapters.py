"""A lecturer's chapters: how they are read, what a mistake costs, and what stays text."""

import json
import re
import shutil
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from regviz.lessons import contents
from regviz.lessons.chapter import MAX_BLOCKS, MAX_CHARACTERS, read_chapter
from regviz.lessons.checking import checked
from regviz.publish import chapters, pages
from regviz.scenario import course_folder
from regviz.scenario.course import BUILT_IN

EXAMPLE = Path(__file__).parents[2] / "examples/course"
START = "# Mine\n\nThe first paragraph.\n\n"  # what follows it begins on line 5
HOSTILE = "</script></title><img src=x onerror=alert(1)>"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "course")


def load(folder, **files):
    """The checked course, with these chapters added to the example's."""
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        (folder / "chapters" / f"{name}.md").write_bytes(data)
    return checked(course_folder.load(named=str(folder)))


def figure(*lines):
    return "\n".join(["```figure", 'page = "noise"', *lines, "```\n"])


def html_of(course, name="mine"):
    addresses = chapters.Addresses(pages.page_name, "https://app.example/")
    scenes = chapters.first_scenes(course, name)
    return chapters.chapter_html(course, name, scenes, addresses)


def cards_of(course):
    return contents.cards(course, [], course.chapters, lambda _, key: key)


def test_the_example_chapter_loads(folder):
    course = load(folder)
    assert course.mistakes == ()
    assert list(course.chapters) == [*BUILT_IN.chapters, "passing"]
    chapter, html = read_chapter(course, "passing"), html_of(course, "passing")
    assert chapter.title == "Who passes the exam?"
    assert list(chapter.sections) == ["probability", "decision"]
    assert [html.count(tag) for tag in ("<figure>", "<details", "<aside")] == [2, 1, 1]
    assert 'href="chapter-loss.html#sigmoid"' in html
    assert 'href="https://app.example/data?model=logistic&amp;source=exam' in html
    assert chapter.title in cards_of(course)


def test_the_example_chapters_numbers():
    exam, text = pd.read_csv(EXAMPLE / "exam.csv"), (EXAMPLE / "chapters/passing.md").read_text()
    w0, w1 = sm.Logit(exam["passed"] == "yes", sm.add_constant(exam["hours"])).fit(disp=0).params
    assert f"z = {w0:.2f} + {w1:.2f} x" in text
    assert f"6 hours has the score {w0 + 6 * w1:.2f}" in text
    assert f"probability {expit(w0 + 6 * w1):.2f}" in text
    assert f"more than {-w0 / w1:.1f} hours" in text


MISTAKES = {
    "TOML": (START + figure('link = ""', "caption = no quotes"), 8, "figure cannot be read"),
    "backslash": (START + figure(r'caption = "$\sigma$"'), 7, "in single quotes"),
    "open list": (START + figure('panels = ["making"'), 5, "figure cannot be read"),
    "key": (START + figure('captoin = "C"'), 5, "“captoin” is not one of"),
    "no page": (START + "```figure\n```", 5, "no “page”"),
    "shape": (START + figure('controls = "noise"'), 5, "“controls” must be a list"),
    "axes": (START + figure('axes = { making = ["x"] }'), 5, "“axes” must be"),
    "setting": (START + figure('link = "n=-1"'), 5, "“n” must be a whole number"),
    "column": (START + figure('link = "source=exam&columns=z"').replace("noise", "data"), 5, "z"),
    "panel": (START + figure() + figure('panels = ["mking"]'), 8, "“panels” names mking"),
    "control": (START + figure('controls = ["nosie"]'), 5, "“controls” names nosie"),
    "lesson": (START + '```check\nlesson = "huors"\n```', 5, "no lesson “huors”"),
    "check": (START + '```check\nkey = "hours"\n```', 5, "A check has one entry"),
    "formula": (START + "One line,\nand $a +\nb$ and\n$\\foo$.", 8, r"$\foo$ cannot be typeset"),
    "equation": (START + "Text.\n\n$$\n\\frac{1}\n$$", 7, "cannot be typeset"),
    "cell": (START + "| a |\n|---|\n| b |\n| $\\foo$ |", 8, "cannot be typeset"),
    "caption": (START + figure(r"caption = '$\foo$'"), 5, "cannot be typeset"),
    "fold title": (START + "::: step $\\foo$\nText.\n:::", 5, "cannot be typeset"),
    "open fold": (START + "::: step A\nText.\n\n## Next\n", 5, "fold has no end"),
    "fold in a fold": (START + "::: step A\nText.\n\n::: step B\nText.\n:::", 5, "has no end"),
    "no title": ("Text.\n\n# Late", 1, "must begin with its title"),
    "empty title": ("#\n\nText.", 1, "must begin with its title"),
    "empty": ("", 1, "must begin with its title"),
    "Word": (b"PK\x03\x04\x14\x00\x06\x00", 1, "not UTF-8 text"),
    "ANSI": ((START + "Café").encode("cp1252"), 5, "not UTF-8 text"),
    "long": (START + "a" * MAX_CHARACTERS, 5, "at most 200,000 characters"),
    "figures": (START + figure() * (MAX_BLOCKS + 1), 5 + 3 * MAX_BLOCKS, "at most 30 figures"),
}


@pytest.mark.parametrize(("content", "line", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_names_its_file_and_line_and_costs_only_its_chapter(folder, content, line, cause):
    course = load(folder, mine=content)
    (mistake,) = course.mistakes
    assert mistake.startswith(f"chapters/mine.md, line {line}: ")
    assert cause in mistake
    assert mistake.endswith("The chapter is left out.")
    assert list(course.chapters) == [*BUILT_IN.chapters, "passing"]
    assert course.track("course") == ["hours"]
    assert not course.unread  # which would stop publishing


def test_a_built_in_chapter_keeps_its_name(folder):
    course = load(folder, Loss=START)
    (mistake,) = course.mistakes
    assert mistake.startswith("chapters/Loss.md")
    assert "Rename the file" in mistake
    assert course.chapters["loss"] == BUILT_IN.chapters["loss"]
    assert not course.unread


@pytest.mark.parametrize(
    ("target", "cause", "tag"),
    [
        ("los", "There is no chapter “los”", "<a>"),
        ("loss#sigmod", "has no section “sigmod”", '<a href="chapter-loss.html#sigmod">'),
    ],
)
def test_a_broken_link_is_reported_and_the_chapter_stays(folder, target, cause, tag):
    course = load(folder, mine=f"{START}One line,\nand [a link](chapter:{target}).")
    (mistake,) = course.mistakes
    assert mistake.startswith("chapters/mine.md, line 6: ")
    assert cause in mistake
    assert f"{tag}a link</a>" in html_of(course)


@pytest.mark.parametrize("broken", ["a", "z"])  # checked before and after the one that links to it
def test_a_link_to_a_chapter_that_is_left_out_becomes_text(folder, broken):
    course = load(folder, mine=f"{START}[Next](chapter:{broken})", **{broken: "No title."})
    assert "<a>Next</a>" in html_of(course)
    assert "Mine" in cards_of(course)


def test_names_in_links_and_checks_are_read_as_the_files_are(folder):
    text = START + '[Next](<chapter:Übung 2#größe>)\n\n```check\nlesson = "Hours"\n```'
    course = load(folder, mine=text, **{"Übung 2": START + "### Größe"})
    assert course.mistakes == ()
    assert f'href="{pages.page_name("chapter", "übung 2")}#gr%C3%B6%C3%9Fe"' in html_of(course)


def test_every_id_in_a_page_is_different(folder):
    headings = "## Scene 0\n## A\n### A\n### A\n## B {#a-2}\n## ?\n## ?\n"
    ids = re.findall(r' id="(.*?)"', html_of(load(folder, mine=START + headings + figure())))
    assert len(ids) == len(set(ids)) == 8


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_notepad_reads_the_same(folder, encoding):
    text = (EXAMPLE / "chapters/passing.md").read_text("utf-8") + "\nψ and é\n"
    course = load(folder, mine=text, notepad=text.replace("\n", "\r\n").encode(encoding))
    assert course.mistakes == ()
    assert html_of(course, "notepad") == html_of(course)


@pytest.mark.parametrize(
    "text",
    [
        f"# A {HOSTILE}\n\n{HOSTILE}",
        f"{START}## A {HOSTILE}",
        f"{START}<script>alert(1)</script>\n\n<div onclick=alert(1)>{HOSTILE}</div>",
        f"{START}| a |\n|---|\n| {HOSTILE} |",
        f"{START}::: step {{0}} {HOSTILE}\n{HOSTILE}\n:::",
        f"{START}$\\text{{{HOSTILE}}}$ and\n\n$$\\text{{&lt;img src=x&gt;}}$$",
        f'{START}```"><img/src=x>\n{HOSTILE}\n```',
        START + figure(f"caption = '{HOSTILE}'", "controls = []"),
        START + figure(f"titles = {{ making = '{HOSTILE}' }}", "controls = []"),
    ],
    ids=["title", "heading", "HTML", "cell", "fold", "formula", "code", "caption", "panel"],
)
def test_html_stays_text(folder, text):
    course = load(folder, mine=text)
    assert course.mistakes == ()
    page = pages.chapter_files(course, "mine", [], None, 2)[0]["chapter-mine.html"].decode()
    assert not re.search("<img.src=x|<script>alert|<div onclick", page + cards_of(course))
    scenes = re.findall(r'id="scene-\d+">(.*?)</script>', page)
    shown = unescape(page).replace("\N{NO-BREAK SPACE}", " ") + str(list(map(json.loads, scenes)))
    assert HOSTILE in shown


@pytest.mark.parametrize(
    "link",
    [
        "[a](javascript:alert(1))",
        "[a](JaVa&#83;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a]\n\n[a]: javascript:alert(1)",
        "[a](data:text/html,b)",
        r"$\href{javascript:alert(1)}{a}$",
        "::: step [a](javascript:alert(1))\n:::",
        figure('caption = "[a](javascript:alert(1))"'),
    ],
)
def test_a_link_that_would_run_a_script_is_not_a_link(folder, link):
    addresses = re.findall(r'href="(.*?)"', html_of(load(folder, mine=START + link)))
    assert [each for each in addresses if not each.startswith("https://app.example/")] == []


def test_an_image_is_not_fetched(folder):
    assert "<img" not in html_of(load(folder, mine=START + "![a](https://other.example/a.png)"))


@pytest.mark.parametrize(
    ("latex", "rows", "text"),
    [
        (r"\begin{cases} 1 & \text{if } a \\ 0 & b \end{cases}", 2, "{1if a0b"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", 2, "(abcd)"),
        (r"\begin{bmatrix} a \\ b \\ c \end{bmatrix}", 3, "[abc]"),
        ("\\begin{aligned}\na &:= b \\\\\n&= c\n\\end{aligned}", 2, "a≔b=c"),
        (r"\text{test loss} * w_1 * w_2", 0, "test loss*w1*w2"),
    ],
)
def test_markdown_leaves_ordinary_latex_alone(folder, latex, rows, text):
    html = html_of(load(folder, mine=f"{START}$$\n{latex}\n$$"))
    (formula,) = re.findall("<math.*</math>", html)
    assert formula.count("<mtr") == rows
    assert " ".join(re.sub("<.*?>", "", formula).replace("∗", "*").split()) == text


def test_prices_are_not_formulas(folder):
    assert "From $5 to $6." in html_of(load(folder, mine=START + "From $5 to $6."))


def test_a_caption_in_double_quotes_keeps_its_backslashes(folder):
    caption = r"$\theta + \frac{1}{n} \beta$"
    course = load(folder, mine=START + figure(f'caption = "{caption}"'))
    assert read_chapter(course, "mine").blocks[0].subject.caption == caption


def test_a_fold_with_no_title_gets_one(folder):
    assert "<summary>Show the steps</summary>" in html_of(
        load(folder, mine=START + "::: step\n:::")
    )


def test_published_pages_have_a_title_and_a_description(folder):
    course = load(folder, mine='# Q & A\n\n## Part\n\nThe "first"\n*paragraph*.\n\nThe second.')
    lesson = course.lessons["hours"]
    expected = {
        pages.chapter_files(course, "mine", [], None, 2)[0]["chapter-mine.html"]: (
            "Q & A",
            'The "first" paragraph.',
        ),
        pages.lesson_files(course, "hours", ["hours"], 2)[0]["hours.html"]: (
            lesson.title,
            lesson.topic,
        ),
        pages.index(course, ["course"], ["mine"]): ("Learn · regviz", contents.SUBTITLE),
    }
    for page, (title, description) in expected.items():
        head = page.decode().partition("<body")[0]
        found = re.findall(r'<meta \w+="([\w:]+)" content="(.*?)">', head)
        tags = {name: unescape(content) for name, content in found}
        assert unescape(re.search("<title>(.*?)</title>", head)[1]) == tags["og:title"] == title
        assert tags["description"] == tags["og:description"]
        assert tags["description"].endswith(description)
