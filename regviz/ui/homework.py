"""The dialog in which a lecturer downloads homework. Its seed is never in the address."""

from functools import partial

import streamlit as st

from regviz.core.checks import plural
from regviz.exercises import of_chapter
from regviz.quiz.command import WRITERS
from regviz.quiz.homework import MAX_VARIANTS, USUAL_VARIANTS, Homework, advice, random_seed
from regviz.scenario.course import BUILT_IN, TRACKS

LABELS = {
    "moodle.xml": "For Moodle",
    "canvas.zip": "For Canvas",
    "questions.html": "Questions to print",
    "answers.html": "Answers to print",
}


@st.dialog("Make homework", width="medium")
def show() -> None:
    """Each file is made when its button is pressed."""
    st.write(
        "Moodle or Canvas gives each student one variant of each exercise, and marks it. These "
        "variants never appear in the practice pages."
    )
    # Without a form, a number that was typed just before a download would not be in the file.
    with st.form("homework", border=False):
        keys = [key for chapter in BUILT_IN.chapters for key in _choose_exercises(chapter)]
        left, right = st.columns(2)
        count = left.number_input("Variants of each exercise", 1, MAX_VARIANTS, USUAL_VARIANTS)
        typed = right.text_input("Seed", max_chars=20, placeholder="Random").strip()
        if not st.form_submit_button("Make the files", type="primary"):
            return
    if not keys:
        st.warning("Choose at least one exercise.")
    elif typed and not typed.removeprefix("-").isdecimal():
        st.warning("The seed must be a whole number. Leave the field empty for a random seed.")
    else:
        _offer_files(keys, count, int(typed) if typed else random_seed())


def _choose_exercises(chapter: str) -> list[str]:
    titles = {exercise.key: exercise.title for exercise in of_chapter(chapter)}
    keys, label = list(titles), TRACKS[chapter].title
    return st.pills(
        label, keys, selection_mode="multi", default=keys, format_func=titles.__getitem__
    )


def _offer_files(keys: list[str], count: int, seed: int) -> None:
    st.write(
        f"These files have {plural(count, 'variant')} of {plural(len(keys), 'exercise')}. The seed "
        f"is `{seed}`. Write it down, and keep it secret. With this seed, you get the same "
        "questions again. Give students only the questions: the other files hold the answers."
    )
    for sentence in advice(count, seed):
        st.warning(sentence)
    with st.container(horizontal=True):
        for name, label in LABELS.items():
            make = partial(_file, name, keys, count, seed)
            st.download_button(label, make, file_name=name, on_click="ignore")


def _file(name: str, keys: list[str], count: int, seed: int) -> bytes:
    return WRITERS[name](Homework.draw(keys, count, seed))
