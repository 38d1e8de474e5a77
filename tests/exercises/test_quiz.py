"""The homework files, read back and marked by the rules of each platform."""

import re
import xml.etree.ElementTree as ET
import zipfile
from decimal import Decimal

import pytest

from regviz.exercises import EXERCISES, homework_variants
from regviz.exercises.question import number
from regviz.publish import command as publish
from regviz.publish.folder import SITE_RECORD
from regviz.quiz import command

SEED, COUNT = 987654321987, 6
VARIANTS = [homework_variants(each, SEED, COUNT) for each in EXERCISES.values()]
PLAIN_DECIMAL = re.compile(r"-?\d+\.\d{1,4}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("quiz")
    assert command.main([str(path), f"--seed={SEED}", f"--variants={COUNT}"]) == 0
    return path


def exact(text):
    assert PLAIN_DECIMAL.fullmatch(text)
    return Decimal(text)


def moodle_groups(folder):
    groups = {}
    for question in ET.parse(folder / "moodle.xml").getroot():
        if question.get("type") == "category":
            group = groups.setdefault(question.findtext("category/text"), [])
        else:
            assert question.get("type") == "numerical"
            group.append(question)
    return list(groups.values())


def moodle_marks(question, typed):
    """The first answer that matches wins, and a tolerance includes its ends."""
    for answer in question.iterfind("answer"):
        text = answer.findtext("text")
        if text == "*" or abs(exact(text) - Decimal(typed)) <= exact(answer.findtext("tolerance")):
            return int(answer.get("fraction")), answer.findtext("feedback/text")
    raise AssertionError("No answer matches.")


def canvas_groups(folder):
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        manifest = ET.fromstring(archive.read("imsmanifest.xml"))
        quiz, settings = (each.get("href") for each in manifest.iterfind(".//{*}file"))
        root, settings_root = (ET.fromstring(archive.read(name)) for name in (quiz, settings))
    assert settings == f"{root.find('{*}assessment').get('ident')}/assessment_meta.xml"
    groups = root.findall("{*}assessment/{*}section/{*}section")
    assert float(settings_root.findtext("{*}points_possible")) == len(groups)
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}
    idents = [
        each.get("ident") for tag in ("item", "section") for each in root.iterfind(f".//{{*}}{tag}")
    ]
    assert len(set(idents)) == len(idents)
    return [group.findall("{*}item") for group in groups]


def canvas_marks(item, typed):
    """Any numerical condition gives full marks. Its margin is its upper bound minus its key."""
    for condition in item.iterfind(".//{*}respcondition"):
        if key := condition.findtext(".//{*}varequal"):
            margin = exact(condition.findtext(".//{*}varlte")) - exact(key)
            if abs(Decimal(typed) - exact(key)) <= margin:
                return 100, ""
        else:
            assert [each.tag.rpartition("}")[2] for each in condition.find("{*}conditionvar")] == [
                "other"
            ]
    return 0, item.findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")


@pytest.mark.parametrize(
    ("groups", "marks"), [(moodle_groups, moodle_marks), (canvas_groups, canvas_marks)]
)
def test_right_nearly_right_mistaken_and_copied_answers_get_their_marks(folder, groups, marks):
    copied = []
    for items, questions in zip(groups(folder), VARIANTS, strict=True):
        for item, question in zip(items, questions, strict=True):
            for error, mark in ((0, 100), (0.004, 100), (-0.004, 100), (0.006, 0), (-0.006, 0)):
                assert marks(item, f"{question.answer + error:.3f}")[0] == mark
            assert marks(item, "0")[0] == 0  # Canvas reads any other text as 0
            for why, value in question.mistakes.items():
                mark, feedback = marks(item, f"{value:.3f}")
                assert (mark, why.partition("$")[0] in feedback) == (0, True)
            others = (each for each in questions if each is not question)
            copied += [marks(item, f"{each.answer:.3f}")[0] == 100 for each in others]
    assert sum(copied) < 0.05 * len(copied)


def test_students_see_the_numbers_but_no_answer_seed_or_link(folder):
    moodle = [
        each.findtext("questiontext/text") for group in moodle_groups(folder) for each in group
    ]
    canvas = [
        each.findtext("{*}presentation//{*}mattext")
        for group in canvas_groups(folder)
        for each in group
    ]
    assert moodle == canvas
    for text, question in zip(moodle, (each for group in VARIANTS for each in group), strict=True):
        ET.fromstring(f"<div>{text}</div>")
        assert not re.search(r"\$|−|href", text)
        written = re.findall(r"-?\d+\.\d+", str(question.text))
        assert sorted(re.findall(r"-?\d+\.\d+", re.sub("<.*?>", "", text))) == sorted(written)
    paper = (folder / "questions.html").read_text("utf-8")
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        packed = "".join(name + archive.read(name).decode() for name in archive.namelist())
    assert str(SEED) not in paper + packed + (folder / "moodle.xml").read_text("utf-8")
    assert ("<a " in paper, paper.count("<section>"), paper.count("<article>")) == (
        False,
        COUNT,
        12 * COUNT,
    )
    assert not re.search(r"\d\.\d{3}", re.sub("<.*?>", " ", paper[paper.index("<section>") :]))


def test_the_printed_answers_are_those_of_the_same_sheet(folder):
    text = (folder / "answers.html").read_text("utf-8")
    found = re.findall("<p>Answer: (.*?)</p>", text)
    printed = [re.sub("<.*?>", "", each).replace("−", "-") for each in found]
    assert printed == [
        number(each.answer) for sheet in zip(*VARIANTS, strict=True) for each in sheet
    ]
    assert str(SEED) in text


def test_a_random_seed_is_reported_and_gives_the_same_files_again(tmp_path, capsys):
    def write(*flags):
        assert (
            command.main(
                [str(tmp_path), "--variants=2", "--track=loss", "--exercise=boundary", *flags]
            )
            == 0
        )
        printed = capsys.readouterr().out
        return (
            re.search(r"The seed is (\d+)", printed)[1],
            printed,
            {p.name: p.read_bytes() for p in tmp_path.iterdir()},
        )

    (seed, _, files), (other, printed, other_files) = write(), write()
    assert (seed != other, files != other_files, len(moodle_groups(tmp_path))) == (True, True, 5)
    assert f"whose seed was {seed}" in printed
    assert write(f"--seed={seed}")[2] == files


@pytest.mark.parametrize(
    ("flag", "present", "cause"),
    [
        ("--variants=201", None, "from 1 to 200"),
        ("--variants=0", None, "from 1 to 200"),
        ("--variants=1", "moodle.xml", "edited or saved moodle.xml"),
        ("--variants=1", SITE_RECORD, "the answers would be public"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, capsys, flag, present, cause):
    if present:
        (tmp_path / present).write_text("Mine")
    assert command.main([str(tmp_path), flag]) == 1
    assert cause in capsys.readouterr().err
    assert [each.read_text() for each in tmp_path.iterdir()] == ["Mine"] * bool(present)


def test_a_site_is_not_published_around_homework(folder, capsys):
    assert publish.main([str(folder)], folder) == 1
    assert "would be public" in capsys.readouterr().err
