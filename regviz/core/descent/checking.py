"""Compare a student's gradient with the true one, and name the mistake."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.models.labels import predicted_classes, true_classes
from regviz.core.problem import Problem
from regviz.core.problem.objective import Objective
from regviz.core.streams import Stream, stream

Gradient = Callable[[Any, Any, Any], Any]  # of the mean loss, from (weights, X, y)
TOLERANCE = 1e-4  # of the rows' mean pull: single precision and finite differences pass
FAR_SCORE = 1000  # exp overflows past 709


class ShapeError(InputError):
    """The student's function returned something that is not shaped like the weights."""


@dataclass(frozen=True, repr=False)
class GradientCheck:
    """Whether a gradient is right, and sentences that say what is wrong if it is not."""

    ok: bool
    notes: list[str]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join(
            [f"The gradient is {'right' if self.ok else 'not right yet'}.", *self.notes]
        )


def arguments(objective: Objective, weights: Array) -> tuple[Array, Array, Any]:
    """As a textbook has them: flat weights for one output, and class numbers for softmax."""
    if len(weights) == 1:
        return weights[0].copy(), objective.X.copy(), objective.targets[0].copy()
    return weights.copy(), objective.X.copy(), true_classes(objective.targets)


def call(mine: Gradient, objective: Objective, weights: Array) -> Array:
    """The student's gradient, in the shape of the weights."""
    if not callable(mine):
        raise InputError(
            "The gradient must be a function of (weights, X, y). Pass the function itself, "
            "without calling it."
        )
    given = arguments(objective, weights)
    with np.errstate(all="ignore"):
        answer, shape = mine(*given), given[0].shape
    if answer is None:
        raise ShapeError("Your function returns nothing. End it with: return gradient.")
    try:
        result = np.array(answer, dtype=float)
    except (TypeError, ValueError) as error:
        raise ShapeError(
            "Your function does not return an array of numbers. Return only the gradient, with "
            f"shape {shape}."
        ) from error
    if result.shape in (shape, weights.shape):
        return result.reshape(weights.shape)
    cause = "Give one number for each weight."
    if result.shape == weights.shape[::-1]:
        cause = "Your gradient is transposed: " + (
            "give a row for each class." if shape[1:] else "flatten it."
        )
    elif len(weights) == 1 and result.shape == objective.X.T.shape:
        cause = (
            "An array of shape (n, 1) may have been combined with one of shape (n,). NumPy "
            "broadcasts those to shape (n, n). Keep both arrays flat."
        )
    elif len(objective.X) in result.shape:
        cause = (
            "Your gradient still has an entry for each data point. Take the mean over the data "
            "points."
        )
    elif result.size == weights[:, 1:].size and result.ndim:
        cause = (
            "The intercept is missing. It is the first weight, and the first column of X holds "
            "its ones."
        )
    raise ShapeError(
        f"Your gradient has shape {result.shape}, but the weights have shape {shape}. {cause}"
    )


def agree(given: Array, objective: Objective, weights: Array, expected: Array) -> bool:
    """Whether two gradients differ by little, next to the pulls that were averaged."""
    slopes = objective.family.gradient(objective.scores(weights), objective.targets)
    pulls = (np.abs(slopes) + 1e-9) @ np.abs(objective.X) / len(objective.X)
    return bool((np.abs(given - expected) <= TOLERANCE * (pulls + np.abs(expected))).all())


def check(mine: Gradient, problem: Problem) -> GradientCheck:
    """Try several weights, since many mistakes give the right answer at zero."""
    objective = problem.objective
    sizes = np.sqrt((objective.X**2).mean(axis=0))
    reach = (
        1.0
        if problem.classes or not problem.family.straight
        else np.abs(objective.targets).mean() or 1.0
    )
    draws = stream(0, Stream.STARTS).standard_normal((5, *objective.shape))
    points = [*(reach * draws / np.where(sizes > 0, sizes, 1) / len(sizes) ** 0.5)]
    if problem.family.smooth:  # at a kink, any slope between the two sides will do
        points.append(0 * points[0])
    try:
        answers = [call(mine, objective, point) for point in points]
    except ShapeError as error:
        return GradientCheck(False, [str(error)])
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 - the caller's code may raise anything
        return GradientCheck(False, _why_it_raised(mine, objective, points[0], error))
    wrong = [
        (point, given)
        for point, given in zip(points, answers, strict=True)
        if not agree(given, objective, point, objective.gradient(point))
    ]
    if wrong:
        point, given = wrong[0]
        here, yours, true = (
            np.array2string(each.squeeze(), precision=4).replace("\n", "")
            for each in (point, given, objective.gradient(point))
        )
        example = f"At weights {here}, your gradient is {yours} and the true gradient is {true}."
        return GradientCheck(False, [*_mistakes(objective, points, answers), example])
    if problem.classes and _overflows(mine, objective, points[0]):
        cure = (
            "Subtract the largest score of each data point from its scores before you take exp."
            if len(points[0]) > 1
            else "Take exp only of numbers that are at most 0, or work with logarithms."
        )
        return GradientCheck(
            False,
            [f"Your formula is right, but it overflows when the scores reach ±{FAR_SCORE}. {cure}"],
        )
    return GradientCheck(True, [])


def _overflows(mine: Gradient, objective: Objective, weights: Array) -> bool:
    far = weights * FAR_SCORE / np.abs(objective.scores(weights)).max()
    try:
        return not all(np.isfinite(call(mine, objective, sign * far)).all() for sign in (1, -1))
    except (ArithmeticError, ValueError):
        return True


def _why_it_raised(
    mine: Gradient, objective: Objective, point: Array, error: Exception
) -> list[str]:
    """Find the arguments that it would have taken."""
    weights, X, y = arguments(objective, point)
    notes = [
        f"Your function raised {type(error).__name__}: {error}",
        f"Your function is given weights of shape {weights.shape}, X of shape {X.shape} and y of "
        f"shape {y.shape}. The first column of X holds ones.",
    ]
    guesses = [
        (
            (weights, X[:, 1:], y),
            ("Your function seems to add an intercept of its own. X already has a column of ones."),
        ),
        ((point.T, X, y), "Your function seems to expect the weights transposed."),
        (
            (weights, X, objective.targets.T),
            (
                "Your function seems to expect y as one-hot columns of 0 and 1. For softmax, "
                "np.eye(len(weights))[y] makes them."
            ),
        ),
    ]
    for given, note in guesses:
        try:
            with np.errstate(all="ignore"):
                mine(*(each.copy() for each in given))
        except Exception:  # noqa: BLE001 - not that, then
            continue
        return [*notes, note]
    return notes


def _mistakes(objective: Objective, points: list[Array], answers: list[Array]) -> list[str]:
    """The mistaken formula, and the factor, that give the same answers at every point."""
    n = len(objective.X)
    factors = {
        1: [],
        n: [
            "Your gradient is a sum over the data points, but the loss is their mean. Divide by "
            f"n = {n:,}."
        ],
        2: [
            "Your gradient is 2 times the true gradient."
            + (
                " The loss here is ½ (z − y)², so the ½ cancels the 2 in its derivative."
                if objective.family.quadratic
                else ""
            )
        ],
        1 / n: ["Your gradient is divided by n twice. Divide only once."],
    }
    factors[2 * n] = factors[n] + factors[2]
    flipped = [
        "The sign is reversed. The gradient uses the error, which is prediction − label. "
        "Gradient descent then subtracts the gradient."
    ]
    for versions in zip(*(_versions(objective, point) for point in points), strict=True):
        for sign in (1, -1):
            for factor, notes in factors.items():
                if all(
                    agree(sign * given / factor, objective, point, version)
                    for given, point, (_, version) in zip(answers, points, versions, strict=True)
                ):
                    return [*filter(None, versions[0][:1]), *(flipped if sign < 0 else []), *notes]
    if not np.isfinite(answers).all():
        return ["Your gradient holds NaN or infinity, even at small weights."]
    return ["Your gradient matches none of the common mistakes."]


def _versions(objective: Objective, weights: Array) -> Iterator[tuple[str, Array]]:
    """The true gradient, and then each usual mistake with what it would give."""
    family, X, y, z = objective.family, objective.X, objective.targets, objective.scores(weights)

    def mean(slopes: Array) -> Array:
        return np.asarray(slopes @ X / len(X))

    true, slopes_only = objective.gradient(weights), np.arange(X.shape[1]) > 0
    yield "", true
    yield (
        (
            "The gradient for the intercept is missing. It is the mean error, because the "
            "feature for the intercept is always 1."
        ),
        true * slopes_only,
    )
    without = objective.gradient(weights * slopes_only)
    for version in (without, without * slopes_only):
        yield "The intercept is missing from the scores. Use every column of X.", version
    if family.straight:
        return
    function = "softmax" if len(y) > 1 else "sigmoid" if family.log_of == "odds" else "prediction"
    yield (
        f"The {function} is missing: the prediction is {family.mean_formula}, not the score z.",
        mean(z - y),
    )
    if len(y) > 1:
        down = np.exp(z - z.max(axis=1, keepdims=True))
        yield (
            (
                "Your softmax runs over the data points, but it should run over the classes. The "
                "probabilities of each data point must sum to 1."
            ),
            mean(down / down.sum(axis=1, keepdims=True) - y),
        )
        yield (
            (
                "Your function gives each class its own sigmoid. Use one softmax over all the "
                "classes."
            ),
            mean(expit(z) - y),
        )
        yield (
            (
                "y holds class numbers, so do not subtract y itself. For each data point, "
                "subtract 1 from the probability of its true class only."
            ),
            mean(family.mean(z) - true_classes(y)),
        )
        if len(weights) == len(weights.T):  # so that its shape does not show it
            for version in (true.T, objective.gradient(weights.T).T):
                yield "Your gradient is transposed: the weights have a row for each class.", version
    elif np.isin(y, (0, 1)).all():
        coding = (
            "y is 0 or 1, but your formula is for labels coded ±1. Use s = 2 y − 1 in place of y."
        )
        yield coding, mean(y * family.gradient(z, y))
        yield (
            (
                "Your function recodes the labels as ±1, but prediction − label needs labels of "
                "0 and 1."
            ),
            mean(family.mean(z) - (2 * y - 1)),
        )
        yield (
            "The sigmoid has the wrong sign. It should be 1 / (1 + exp(−z)).",
            mean(family.mean(-z) - y),
        )
        yield (
            "Your function uses the predicted class. Use the predicted probability.",
            mean(predicted_classes(z) - y),
        )
