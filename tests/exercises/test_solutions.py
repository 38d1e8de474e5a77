"""What a student reads after answering: the worked solutions, the printed key and the marking."""

import json
import math
import re

import pytest

from regviz.exercises import EXERCISES, practice_variants
from regviz.exercises.question import as_mathml, html
from regviz.publish.chapters import Addresses
from regviz.publish.practice import practice_html
from regviz.quiz import paper
from regviz.quiz.homework import Homework

LATEX_AS_PYTHON = {
    r"e\^\{(.*?)\}": r"exp(\1)",
    r"\\frac\{(.*?)\}\{(.*?)\}": r"(\1) / (\2)",
    r"\\times": "*",
    r"\\log": "log",
}


def numerical_sides(equation):
    """The value of each side that has no symbols."""
    for pattern, replacement in LATEX_AS_PYTHON.items():
        equation = re.sub(pattern, replacement, equation)
    sides = equation.removesuffix(".").split("=")
    numerical = (each for each in sides if re.fullmatch(r"(exp|log|[-+*/(). \d])+", each))
    return [eval(each, {"exp": math.exp, "log": math.log}) for each in numerical]


def test_the_arithmetic_of_every_worked_solution_is_right():
    with_arithmetic = set()
    for key, exercise in EXERCISES.items():
        for question in practice_variants(exercise):
            text = " ".join(each for each in question.solution if isinstance(each, str))
            for formula in re.findall(r"\$+([^$]+)\$+", text):
                if len(values := numerical_sides(formula)) > 1:
                    assert max(values) - min(values) < 1e-3, (key, formula)
                    with_arithmetic.add(key)
    only_tables = {"log-likelihood", "cross-entropy", "reference-class"}
    assert with_arithmetic == EXERCISES.keys() - only_tables


def test_a_solution_agrees_with_its_question_on_the_true_class():
    for question in practice_variants(EXERCISES["softmax-gradient"]):
        true, asked = re.findall(r"class (?:is )?([ABC])\b", question.text[-1])
        verdict = (
            "the true class, so $y = 1$" if asked == true else "not the true class, so $y = 0$"
        )
        assert f"Class {asked} is {verdict}" in question.solution[-2]


def test_a_sheet_and_its_answers_have_the_same_number():
    homework = Homework.draw(["softmax"], 3, seed=1)
    (variants,) = homework.variants.values()
    for write, part in ((paper.write_questions, "text"), (paper.write_answers, "solution")):
        sheets = dict(re.findall(r"sheet (\d+)</h1>(.*?)</section>", write(homework).decode()))
        assert list(sheets) == ["1", "2", "3"]
        for sheet, question in zip(sheets.values(), variants, strict=True):
            assert html(getattr(question, part), as_mathml) in sheet


def test_practice_marks_by_the_exact_answer_and_gives_each_mistake_its_own_hint():
    page = practice_html("softmax", Addresses(lambda *_: None, None))
    data = json.loads(re.search(r'id="practice-data">(.*?)</script>', page)[1])
    assert data["tolerance"] == pytest.approx(0.005)
    assert len(data["exercises"]) == 4
    for exercise in data["exercises"]:
        questions = practice_variants(EXERCISES[exercise["key"]])
        for variant, question in zip(exercise["variants"], questions, strict=True):
            assert variant["question"] == html(question.text, as_mathml)
            assert variant["answer"] == question.answer
            hints = [(value, f"<p>{hint}</p>") for value, hint in variant["mistakes"]]
            assert hints == [(v, html([why], as_mathml)) for why, v in question.mistakes.items()]
