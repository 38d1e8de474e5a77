import math
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import regviz
from regviz.experiment.cache import Cache
from regviz.figures.views import scene_of
from regviz.lessons import banner, template
from regviz.lessons.checking import checked, tried
from regviz.scenario import course_folder
from regviz.scenario.course import BUILT_IN
from regviz.visit import Visit
from tests.notation import spoken
from tests.opening import open_link, scene_shown

EXAMPLE = Path(__file__).parents[2] / "examples/course"
LABELLED = [(zone, doors) for zone in ("EU", "NA", "AS") for doors in ("2", "4", "5+")]
ENTRY = {
    "title": '"T?"',
    "page": '""',
    "link": '""',
    "predict": '"P"',
    "move": '"M"',
    "answer": '"A"',
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REGVIZ_COURSE", str(shutil.copytree(EXAMPLE, tmp_path / "course")))
    return tmp_path / "course"


def loaded():
    return checked(course_folder.load())


def append(folder, text):
    with (folder / "lessons.toml").open("a", encoding="utf-8") as file:
        file.write(text)


def add_lesson(folder, key, **changes):
    entry = ENTRY | changes
    append(folder, "\n".join([f"\n[{key}]", *(f"{name} = {text}" for name, text in entry.items())]))


def test_next_on_any_setting_costs_at_most_its_own_entry(folder):
    keys = sorted(BUILT_IN.forms)
    for key in keys:
        add_lesson(folder, f"next-{key}", link='"n=8&steps=1"', buttons=f'{{ B = "{key}=next" }}')
    course = loaded()
    assert {"hours", "next-seed", "next-n"} <= course.lessons.keys()
    for key in keys:
        is_named = any(f"[next-{key}] is left out" in told for told in course.mistakes)
        assert is_named != (f"next-{key}" in course.lessons)
    assert "could not use it" not in " ".join(course.mistakes)


def test_a_live_number_may_be_written_with_spaces_and_other_words_in_braces_are_reported(folder):
    answer = "{ Slope }; {training loss}; {arrow}; {0, 1}; {test error}; $\\text{test loss}$"
    add_lesson(folder, "braces", answer=f"'''{answer}'''")
    seen = open_link("?lesson=braces&reveal=1")
    (answer_text,) = banner.with_lesson(scene_of("", seen), seen).banner.answer
    slope, loss, arrow, *rest = spoken(answer_text).split("; ")
    assert float(slope) == pytest.approx(seen.fit.weights[0, 1], abs=0.005)
    assert float(loss) == pytest.approx(seen.fit.loss, abs=0.0005)
    assert (arrow, *rest[:2]) == ("yes", "{0, 1}", "{test error}")
    (told,) = loaded().mistakes
    assert "[braces] needs a look. {test error} is not a live number" in told


def test_titles_of_tracks_ignore_capitals_and_spaces(folder):
    for key, title in enumerate(["Week 2", "week  2 ", "your course", "Not Your course"]):
        add_lesson(folder, key, track=f'"{title}"')
    course = loaded()
    tracks = {each.title: course.track(key) for key, each in list(course.tracks.items())[:3]}
    assert tracks == {"Your course": ["hours", "2"], "Week 2": ["0", "1"], "Not Your course": ["3"]}


def test_every_text_of_the_template_takes_apostrophes_and_latex(folder):
    words = r"It's the students' $\sigma$, the classes'"
    entry, count = re.subn(
        r"'''(.+?)'''",
        lambda old: f"'''{old[1][0]} {words}'''",
        template.entry_for("", open_link("")),
    )
    append(folder, entry)
    lesson = list(loaded().lessons.values())[-1]
    assert (count, loaded().mistakes) == (10, ())
    assert lesson.choices == {f"O {words}": f"W {words}", f"A {words}": f"W {words}"}


def test_a_link_opens_a_table_and_a_lesson_of_the_course(folder):
    expected = regviz.fit(regviz.read_table(folder / "exam.csv", "passed"), "logistic")
    assert open_link("?source=Exam").fit.weights == pytest.approx(expected.weights)
    seen = open_link("?lesson=hours&reveal=1")
    (answer_text,) = banner.with_lesson(scene_of("data", seen), seen).banner.answer
    assert f"rises by {seen.fit.weights[0, 1]:.3f} for each hour" in spoken(answer_text)
    assert (
        loaded().track("course"),
        loaded().mistakes,
    ) == (["hours"], ())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"title": None}, "no “title”"),
        ({"titel": '"T"'}, "“titel” is not one of"),
        ({"page": '"descent"'}, "“page” must be"),
        ({"link": '"n=-1"'}, "“n” must be a whole number"),
        ({"link": '"source=marks"'}, "“source” must be one of"),
        ({"link": '"sorce=exam"'}, "cannot set sorce"),
        ({"link": '"tab=peak"'}, "“tab” must be"),
        ({"buttons": '{ "B" = "l2=much" }'}, "“l2” must be"),
        ({"buttons": "3"}, "“buttons” must be"),
        ({"choices": '{ "only" = "one" }'}, "2 to 4 choices"),
        ({"same_as": '"clif"'}, "“same_as” must be one of new-labels"),
        ({"controls": '"noise"'}, "“controls” must be a list"),
        ({"order": "[2, 1]"}, "“order” must be"),
        ({"right": "2"}, "“right” must be"),
        ({"right": "true", "choices": '{ a = "b", c = "d" }'}, "“right” must be"),
        ({"choices": '[["a", "b"], ["a", "c"]]'}, "the same words"),
        ({"answer": '" "'}, "“answer” is empty"),
        ({"answer": '[{ when = "n > 1", say = "" }]'}, "“answer” is empty"),
        ({"buttons": '{ Faster = "lr=next" }'}, "gives no number for lr"),
        ({"answer": '"{__spec__}"'}, "regviz could not use it (TypeError"),
        ({"answer": '"{slop}"'}, "names {slop}"),
        ({"answer": "'$\\foo$'"}, "cannot be typeset"),
        ({"answer": '[{ when = "open(1)", say = "S" }]'}, "not a comparison"),
        ({"answer": '[{ when = "n >" , say = "S" }]'}, "cannot be read"),
        ({"answer": '[{ when = "n > 1" }]'}, "A clause has"),
        ({"link": '"source=exam&columns=huors"'}, "names huors, which is not a column"),
        ({"link": '"source=exam&target=pased"'}, "names pased"),
        ({"answer": '"{test_loss}"'}, "There is no test data"),
        ({"predict": '"{weight:age}"'}, "No weight is called age. The weights are intercept and x"),
        ({"buttons": '{ "B" = "source=exam&columns=z" }'}, "After its button “B”"),
    ],
)
def test_a_mistake_names_its_file_and_entry_and_the_rest_works(folder, change, cause):
    lines = [f"{name} = {value}" for name, value in (ENTRY | change).items() if value]
    append(folder, "\n".join(["[bad]", *lines]))
    (mistake,) = loaded().mistakes
    assert mistake.startswith("lessons.toml: the entry [bad]")
    assert cause in mistake
    assert loaded().track("course") == ["hours"]


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ("free", "nosie"),
        ("hide", "safe rat"),
        ("omit", "surfase"),
        ("controls", "threshold"),
        ("controls", "classes"),
    ],
)
def test_an_unknown_name_is_reported_and_the_lesson_stays(folder, field, name):
    lines = [f"{key} = {value}" for key, value in ENTRY.items()]
    append(folder, "\n".join(["[odd]", *lines, f'{field} = ["{name}"]']))
    (mistake,) = loaded().mistakes
    assert f"[odd] needs a look. Its “{field}” names {name}, which is not" in mistake
    assert loaded().track("course") == ["hours", "odd"]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("$w = {slope}$", ["{slope}"]),
        ("$y = {intercept} + ({weight:x}) x$", ["{intercept}", "{weight:x}"]),
        (r"$\frac{1}{n} x^{n} w_{slope} \text{loss} \sqrt[3]{n}$ is $w$ = {slope}", []),
    ],
)
def test_a_live_number_inside_a_formula_is_reported(folder, words, named):
    entry = ENTRY | {"answer": f"'{words}'"}
    append(folder, "\n".join(["[odd]", *(f"{key} = {value}" for key, value in entry.items())]))
    assert len(loaded().mistakes) == len(named)
    for mistake, name in zip(loaded().mistakes, named, strict=True):
        assert f"[odd] needs a look. {name} is inside a formula" in mistake


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_the_built_in_lessons_pass_the_same_check(key):
    assert tried(BUILT_IN, key, Cache()) == []


def test_latex_is_typed_into_the_template_as_it_is(folder):
    words = r"It's $\theta + \frac{1}{n} \sigma \nu$."
    append(
        folder, template.entry_for("", open_link("")).replace("What should they predict?", words)
    )
    assert loaded().mistakes == ()
    assert list(loaded().lessons.values())[-1].predict == words


def test_latex_in_double_quotes_gets_its_backslashes_back_or_is_explained(folder):
    entry = ENTRY | {"predict": r'"$\theta + \frac{1}{n} \beta \rho \nu$"'}
    append(folder, "\n".join(["[tex]", *(f"{key} = {value}" for key, value in entry.items())]))
    assert loaded().lessons["tex"].predict == entry["predict"].strip('"')
    assert "not in double quotes" in loaded().mistakes[0]
    append(folder, '\ntrack = "$\\sigma$"')
    assert "not in double quotes. Its last good version is in use." in loaded().mistakes[-1]
    assert loaded().track("course") == ["hours", "tex"]


def test_tracks_workbooks_and_named_weights(folder):
    exam = pd.read_csv(folder / "exam.csv")
    exam.to_excel(folder / "Marks.xlsx", index=False)
    entry = ENTRY | {
        "link": '"source=marks&model=logistic&target=passed&columns=hours,log(sleep)"',
        "track": '"Week 2"',
        "answer": """[{ when = "weight('hours') > 0", say = "{intercept},{weight:log(sleep)}" }]""",
    }
    append(folder, "\n".join(["[w]", *(f"{key} = {value}" for key, value in entry.items())]))
    assert loaded().mistakes == ()
    assert [each.title for each in loaded().tracks.values()][:3] == [
        "Your course",
        "Week 2",
        "From noise to loss",
    ]
    seen = open_link("?lesson=w&reveal=1")
    (answer_text,) = banner.with_lesson(scene_of("", seen), seen).banner.answer
    w = regviz.fit(regviz.read_table(exam, "passed", ["hours", "log(sleep)"]), "logistic").weights[
        0
    ]
    numbers = [float(each) for each in spoken(answer_text).replace("−", "-").split(",")]
    assert numbers == pytest.approx(w[[0, 2]], rel=0.005)


def test_a_courses_own_digits_keep_their_name(folder):
    shutil.copy(folder / "exam.csv", folder / "digits.csv")
    entry = ENTRY | {"link": '"source=digits"'}
    append(folder, "\n".join(["[digits]", *(f"{key} = {value}" for key, value in entry.items())]))
    assert loaded().mistakes == ()
    assert len(open_link("?lesson=digits").data.y) == 40


def test_a_broken_file_is_named_and_the_others_work(folder):
    (folder / "empty.csv").write_text("")
    (folder / "iris.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    append(folder, "[unclosed")
    assert [each.split()[0] for each in loaded().mistakes] == [
        "empty.csv",
        "iris.csv",
        "lessons.toml",
        "chapters/passing.md,",  # its check is one of those lessons
    ]
    assert [len(open_link(f"source={name}").data.y) for name in ("exam", "iris")] == [
        40,
        150,
    ]


def test_make_this_a_lesson_gives_an_entry_that_opens_the_same_view(folder):
    link = "redundancy?model=softmax&classes=4&tab=reference&reference=2&l2=0.1&present=1"
    scenario = open_link(link).scenario
    append(folder, template.entry_for("redundancy", open_link(link)))
    key = loaded().track("course")[-1]
    assert open_link(f"lesson={key}").scenario == scenario.set(lesson=key, present=False)
    assert {"reference", "l2"} <= set(loaded().lessons[key].controls)
    assert loaded().mistakes == ()


def test_same_as_reuses_a_built_in_lesson_and_other_keys_override_it(folder):
    append(folder, '[mine]\nsame_as = "gaussian"\ntrack = "Week 2"\ntitle = "Mine?"\n')
    append(folder, '[two]\nsame_as = "gaussian"\nchoices = { A = "a", B = "b" }\n')
    lessons = loaded().lessons
    assert lessons["mine"] == replace(lessons["gaussian"], title="Mine?", track="course Week 2")
    assert (lessons["two"].right, lessons["two"].order, lessons["two"].track) == (0, [], "course")
    assert loaded().mistakes == ()


def test_a_link_says_how_a_table_of_the_course_is_read(folder):
    (folder / "depts.csv").write_text("dept,admitted,n\nA,yes,30\nA,no,10\nB,yes,20\nB,no,20\n")
    with pytest.raises(regviz.InputError, match="n may say how many"):
        regviz.from_link("?source=depts")
    assert course_folder.load().mistakes == ()
    weights = open_link("?source=depts&counts=n").fit.weights
    assert weights[0] == pytest.approx([math.log(3), -math.log(3)])
    other = open_link("?source=depts&counts=n&baseline=dept:B").fit
    assert (other.names[1], other.weights[0]) == ("dept = A", pytest.approx([0, math.log(3)]))


def test_a_link_that_names_nothing_missing_keeps_its_labels(folder):
    rows = "".join(f"{zone},{doors},{i}.5\n" for i, (zone, doors) in enumerate(LABELLED))
    (folder / "cars.csv").write_text(f"zone,doors,y\n{rows}")
    seen = regviz.from_link("?source=cars&target=y&columns=zone,doors")
    assert seen.data.feature_names == ["zone = EU", "zone = NA", "doors = 4", "doors = 5+"]
    assert len(seen.data.y) == 9
    assert any("does not say" in note for note in seen.notes)


@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        (["1", "2", "none", "4", "7", "3"], 5),
        (["9:30", "8:15", "7:45", "9:10", "6:20", "8:50"], 6),
        (["NY", "ny", "CA", "NY", "CA", "CA"], 6),
    ],
)
def test_a_lesson_on_a_table_that_is_now_a_question_still_opens(folder, cells, rows):
    lines = "".join(f"{cell},{i * i % 7}.5\n" for i, cell in enumerate(cells))
    (folder / "kids.csv").write_text(f"x,y\n{lines}")
    (folder / "lessons.toml").write_text(
        '[mine]\ntitle = "A"\npage = "data"\nlink = "source=kids&target=y&columns=x"\n'
        'predict = "B"\nmove = "C"\nanswer = "D"\nfree = []\n'
    )
    visit = Visit(checked(course_folder.load()), page="data")
    visit.open_lesson("mine")
    assert (len(visit.experiment().data.y), len(visit.notices)) == (rows, 1)
    visit.change(reveal=True)
    assert scene_shown(visit).banner.answered
