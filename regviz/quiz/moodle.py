"""Homework as Moodle XML: a category for each exercise, which holds its variants."""

import xml.etree.ElementTree as ET

from regviz.exercises.question import TOLERANCE, Question, as_mathjax, html
from regviz.quiz.homework import Homework, add, decimal, question_html, xml_file


def write(homework: Homework) -> bytes:
    """The content of moodle.xml."""
    quiz, name = ET.Element("quiz"), homework.name
    for exercise, questions in homework.variants.items():
        category = add(quiz, "question", type="category")
        add(category, "category/text", f"$course$/top/{name}/{exercise.title}")
        for place, question in enumerate(questions, 1):
            _add_question(quiz, f"{exercise.title}, variant {place}", question)
    return xml_file(quiz)


def _add_question(quiz: ET.Element, name: str, question: Question) -> None:
    element = add(quiz, "question", type="numerical")
    add(element, "name/text", name)
    _add_html(element, "questiontext", question_html(question))
    _add_html(element, "generalfeedback", html(question.solution, as_mathjax))
    add(element, "defaultgrade", "1")
    # Moodle takes the first answer that matches, and * matches any number.
    answers = [
        (decimal(question.answer), "100", "That is right."),
        *((decimal(value), "0", reason) for reason, value in question.mistakes.items()),
        ("*", "0", "That is not right."),
    ]
    for value, percent, feedback in answers:
        answer = add(element, "answer", fraction=percent)
        add(answer, "text", value)
        add(answer, "tolerance", decimal(TOLERANCE))
        _add_html(answer, "feedback", html([feedback], as_mathjax))


def _add_html(parent: ET.Element, tag: str, content: str) -> None:
    add(add(parent, tag, format="html"), "text", content)
