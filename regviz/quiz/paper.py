"""Homework to print. Sheet k has variant k of each exercise."""

from collections.abc import Iterator
from html import escape

from regviz.exercises import Exercise
from regviz.exercises.question import (
    PRECISION,
    TOLERANCE,
    Paragraph,
    Question,
    as_mathml,
    html,
    number,
)
from regviz.quiz.homework import Homework
from regviz.stage import offline

SEED = "The seed of this homework is"
STYLES = """
body { max-width: 44rem; color: var(--st-text-color); font: 16px/1.45 Georgia, serif; }
section + section { break-before: page; margin-top: 4rem; }
article { break-inside: avoid; }
h2 { margin-bottom: 0; font-size: 1.1em; }
math { font-family: regviz-maths, math; }
table { margin-inline: auto; border-collapse: collapse; }
th { border-bottom: 1px solid; }
@media print { :root { --st-text-color: #000; --st-background-color: #fff; } }
"""


def write_questions(homework: Homework) -> bytes:
    """The content of questions.html."""
    sheets = (
        f"<section><h1>Homework, sheet {place}</h1><p>Name: {'_' * 40}</p><p>{PRECISION}</p>"
        + _articles({each: [*one.text, f"Answer: {'_' * 16}"] for each, one in sheet.items()})
        + "</section>"
        for place, sheet in _sheets(homework)
    )
    return _page("Homework", "".join(sheets))


def write_answers(homework: Homework) -> bytes:
    """The content of answers.html."""
    about = (
        f"Do not give this file to students. {SEED} {homework.seed}. Accept an answer that is "
        f"within {TOLERANCE} of the right one."
    )
    sheets = (
        f"<section><h1>Answers to sheet {place}</h1>"
        + _articles({each: _marking_guide(one) for each, one in sheet.items()})
        + "</section>"
        for place, sheet in _sheets(homework)
    )
    return _page("Answers to the homework", f"<p>{about}</p>{''.join(sheets)}")


def _marking_guide(question: Question) -> list[Paragraph]:
    return [f"Answer: ${number(question.answer)}$", *question.solution]


def _sheets(homework: Homework) -> Iterator[tuple[int, dict[Exercise, Question]]]:
    for place, questions in enumerate(zip(*homework.variants.values(), strict=True), 1):
        yield place, dict(zip(homework.variants, questions, strict=True))


def _articles(texts: dict[Exercise, list[Paragraph]]) -> str:
    return "".join(
        f"<article><h2>{place}. {escape(exercise.title)}</h2>{html(text, as_mathml)}</article>"
        for place, (exercise, text) in enumerate(texts.items(), 1)
    )


def _page(title: str, body: str) -> bytes:
    return offline.document(title, f"<style>{STYLES}{offline.font_css()}</style>", body)
