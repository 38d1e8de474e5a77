"""A chapter's practice as HTML. Its variants follow as data, for stage/static/practice.js."""

import json
from html import escape
from typing import Any

from regviz.exercises import of_chapter, practice_variants
from regviz.exercises.question import PRECISION, TOLERANCE, Question, as_mathml, html, inline
from regviz.publish.chapters import WITHOUT_SCRIPTS, Addresses
from regviz.scenario.course import TRACKS
from regviz.stage import offline

ABOUT = "Solve each exercise with a calculator. If your answer is wrong, you may get a hint."


def title_of(chapter: str) -> str:
    """For the heading and the browser's tab."""
    return f"Practice: {TRACKS[chapter].title}"


def practice_html(chapter: str, addresses: Addresses) -> str:
    """It has the layout of a chapter."""
    exercises = [
        {
            "key": exercise.key,
            "title": exercise.title,
            "variants": [_variant(each, addresses.app) for each in practice_variants(exercise)],
        }
        for exercise in of_chapter(chapter)
    ]
    data = json.dumps({"tolerance": TOLERANCE, "precision": PRECISION, "exercises": exercises})
    address = addresses.of("chapter", chapter)
    reading = (
        f' <a href="{escape(address)}">The chapter</a> has all that you need.' if address else ""
    )
    return (
        f'<div class="rv-chapter"><nav></nav><article><h1>{escape(title_of(chapter))}</h1>'
        f'<p>{ABOUT}{reading}</p><div class="rv-practice">'
        f"<noscript>{WITHOUT_SCRIPTS.format('practice')}</noscript></div></article></div>"
    ) + offline.data_element(data, "practice-data")


def _variant(question: Question, app: str | None) -> dict[str, Any]:
    return {
        "question": html(question.text, as_mathml),
        "answer": question.answer,
        "mistakes": [[value, inline(why, as_mathml)] for why, value in question.mistakes.items()],
        "solution": html(question.solution, as_mathml),
        "link": app + question.link if app and question.link else None,
    }
