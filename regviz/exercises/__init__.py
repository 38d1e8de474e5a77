"""Exercises with one numerical answer. Each is a function from a random generator to a question."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from random import Random

from regviz.exercises import descent, loss, softmax
from regviz.exercises.question import Question

PRACTICE_VARIANTS = 20


@dataclass(frozen=True)
class Exercise:
    """Its key never changes, since browsers store their progress under it."""

    key: str
    chapter: str
    title: str
    draw: Callable[[Random], Question]


_ALL = (
    Exercise(
        "log-likelihood", "loss", "The log-likelihood of a line", loss.gaussian_log_likelihood
    ),
    Exercise("probability", "loss", "From noise to a probability", loss.pass_probability),
    Exercise("cross-entropy", "loss", "The mean cross-entropy", loss.cross_entropy),
    Exercise("signed-loss", "loss", "The loss with labels −1 and +1", loss.signed_loss),
    Exercise("linear-step", "descent", "One step of linear regression", descent.linear_step),
    Exercise("logistic-step", "descent", "One step of logistic regression", descent.logistic_step),
    Exercise("largest-rate", "descent", "The largest learning rate", descent.largest_rate),
    Exercise("boundary", "descent", "The decision boundary", descent.decision_boundary),
    Exercise("softmax", "softmax", "From scores to a probability", softmax.softmax_probability),
    Exercise("softmax-gradient", "softmax", "The gradient of softmax", softmax.softmax_gradient),
    Exercise("reference-class", "softmax", "Another reference class", softmax.reference_class),
    Exercise("best-shift", "softmax", "The shift with the lowest penalty", softmax.best_shift),
)
EXERCISES = {exercise.key: exercise for exercise in _ALL}


def of_chapter(chapter: str) -> list[Exercise]:
    """In order."""
    return [exercise for exercise in _ALL if exercise.chapter == chapter]


@cache
def practice_variants(exercise: Exercise) -> list[Question]:
    """The same for everyone."""
    return _variants(exercise, "practice", PRACTICE_VARIANTS, ())


def homework_variants(exercise: Exercise, seed: int, count: int) -> list[Question]:
    """None is a practice variant. With the same seed, a larger count only adds variants."""
    return _variants(exercise, f"homework {seed}", count, practice_variants(exercise))


def _variants(
    exercise: Exercise, seed: str, count: int, excluded: Collection[Question]
) -> list[Question]:
    random, found = Random(f"{exercise.key} {seed}"), list[Question]()
    used = {str(question.text) for question in excluded}
    while len(found) < count:
        question = exercise.draw(random)
        if question.is_fair and str(question.text) not in used:
            used.add(str(question.text))
            found.append(question)
    return found
