"""The exercises of the chapter Gradient descent."""

from collections.abc import Mapping
from random import Random

import numpy as np

from regviz.core.analysis.geometry import zero_crossings
from regviz.core.arrays import Array
from regviz.core.descent.optimizers import GradientDescent
from regviz.core.problem.objective import Objective
from regviz.exercises.loss import NO_INTERCEPT, SUM
from regviz.exercises.question import (
    Paragraph,
    Question,
    column,
    factor,
    in_link,
    number,
    objective_of,
    pick,
    picks,
)


def linear_step(random: Random) -> Question:
    """One step of linear regression."""
    x, y = np.sort(picks(random, 3, -3, 3)), picks(random, 3, -4, 4)
    weights, rate = picks(random, 2, -1.5, 1.5), pick(random, 0.1, 0.4)
    objective = objective_of("linear", x, y)
    answer, solution, mistakes = _step(objective, weights, rate, "z", "x")
    points = ";".join(f"{number(a)}:{number(b)}:0" for a, b in zip(x, y, strict=True))
    return Question(
        [
            "A linear regression predicts $z = w_0 + w_1 x$. Its loss is the mean of "
            r"$\frac{1}{2}(z - y)^2$ over these data points.",
            {"$x$": column(x), "$y$": column(y)},
            f"Start at $w_0 = {number(weights[0])}$ and $w_1 = {number(weights[1])}$. Take one "
            f"step of gradient descent with the learning rate $\\eta = {number(rate)}$. What is "
            "the new $w_1$?",
        ],
        answer,
        solution,
        {
            **mistakes,
            r"Your gradient may be twice too large. The $\frac{1}{2}$ in the loss cancels the 2 "
            "from the derivative.": 2 * answer - weights[1],
        },
        f"?{_link_to_step(points, weights, rate)}",
    )


def logistic_step(random: Random) -> Question:
    """One step of logistic regression."""
    x1, x2 = picks(random, 3, -3, 3), picks(random, 3, -2, 2)
    y = random.sample([0, 1, random.choice([0, 1])], 3)
    weights, rate = picks(random, 3, -1, 1), pick(random, 0.3, 1.5)
    objective = objective_of("logistic", [x1, x2], y)
    answer, solution, mistakes = _step(objective, weights, rate, "p", "x_1")
    without_sigmoid = _new_slope(objective_of("linear", [x1, x2], y), weights, rate)
    points = ";".join(f"{number(a)}:{number(b)}:{c}" for a, b, c in zip(x1, x2, y, strict=True))
    return Question(
        [
            "A logistic regression predicts the probability $p = \\sigma(z)$ of the label 1. "
            "Here $\\sigma$ is the sigmoid, and "
            "$z = w_0 + w_1 x_1 + w_2 x_2$. Its loss is the mean cross-entropy of these "
            "data points.",
            {"$x_1$": column(x1), "$x_2$": column(x2), "$y$": column(y)},
            f"Start at $w_0 = {number(weights[0])}$, $w_1 = {number(weights[1])}$ and "
            f"$w_2 = {number(weights[2])}$. Take one step of gradient descent with the learning "
            f"rate $\\eta = {number(rate)}$. What is the new $w_1$?",
        ],
        answer,
        solution,
        {
            **mistakes,
            "You may have left out the sigmoid. The error is $p - y$, and not $z - y$.": (
                without_sigmoid
            ),
        },
        f"?model=logistic&{_link_to_step(points, weights, rate)}",
    )


def _new_slope(objective: Objective, weights: Array, rate: float) -> float:
    start = weights[None]
    moved, _ = GradientDescent().step(objective, start, objective.gradient(start), (), rate)
    return float(moved[0, 1])


def _step(
    objective: Objective, weights: Array, rate: float, prediction: str, feature: str
) -> tuple[float, list[Paragraph], Mapping[str, float]]:
    """The new w₁, its solution, and the mistakes that both models share."""
    z, old = objective.scores(weights[None]), weights[1]
    (errors,) = objective.family.gradient(z, objective.targets)
    answer, gradient = _new_slope(objective, weights, rate), objective.gradient(weights[None])[0, 1]
    table = {
        "$z$": column(z[0]),
        f"${prediction}$": column(objective.family.mean(z)[0]),
        "Error": column(errors),
        f"Error × ${feature}$": column(errors * objective.X[:, 1]),
    }
    solution: list[Paragraph] = [
        f"The error is the prediction minus the label, ${prediction} - y$. The derivative of the "
        f"loss with respect to $w_1$ is the mean of error × ${feature}$.",
        table,
        f"The mean of the last column is ${number(gradient)}$. Multiply it by the learning rate, "
        "and subtract the result from $w_1$:",
        f"$${number(old)} - {number(rate)} \\times {factor(gradient)} = {number(answer)}.$$",
    ]
    mistakes = {
        "The step goes the wrong way. The error is the prediction minus the label, and the "
        "gradient is subtracted.": 2 * old - answer,
        SUM: old + len(errors) * (answer - old),
        NO_INTERCEPT: _new_slope(objective, np.r_[0, weights[1:]], rate),
        "This is the gradient. Now use it to update the weight.": gradient,
    }
    return answer, solution, mistakes


def _link_to_step(points: str, weights: Array, rate: float) -> str:
    run = f"start={in_link(weights)}&lr={number(rate)}&steps=10&standardize=0"
    return f"source=drawn&points={points}&{run}&across=0&up=1&focus=numbers"


def largest_rate(random: Random) -> Question:
    """The largest learning rate that converges."""
    first = picks(random, 4, -2.4, 2.4)
    x = np.sort(np.round([*first, -first.sum()], 1))
    objective = objective_of("linear", x, np.zeros(5))
    answer, largest = objective.safe_rate, objective.max_curvature
    return Question(
        [
            "A linear regression predicts $z = w_0 + w_1 x$. Its loss is the mean of "
            r"$\frac{1}{2}(z - y)^2$ over five data points. Their values of $x$ have the mean 0.",
            {"$x$": column(x)},
            "Gradient descent converges for every learning rate below a certain limit, and "
            "diverges above it. What is this limit?",
        ],
        answer,
        [
            r"The limit is $2 / \lambda_{\max}$, where $\lambda_{\max}$ is the largest curvature "
            "of the loss. It does not depend on the labels.",
            "The mean of $x$ is 0, so there are two curvatures to compare. Along $w_0$, the "
            "curvature is 1. Along $w_1$, it is the mean of $x^2$, which is "
            f"${number(x @ x)} / 5 = {number(largest)}$. This is the larger one, so the limit is",
            f"$$2 / {number(largest)} = {number(answer)}.$$",
        ],
        {
            r"This is $1 / \lambda_{\max}$. A step may jump over the minimum and still converge, "
            "so the limit is twice as large.": answer / 2,
            "You may have used the sum of $x^2$. The loss is a mean, so use the mean.": answer / 5,
            "You may have used the smaller curvature. The largest one sets the limit.": 2.0,
            "This is the largest curvature. Divide 2 by it.": largest,
        },
        is_degenerate=not 1.1 < x @ x / 5 < 3.5,
    )


def decision_boundary(random: Random) -> Question:
    """Where the decision boundary lies."""
    weights, x2 = picks(random, 3, -3, 3), pick(random, -2, 2)
    w0, w1, w2 = weights

    def crossing(weights: Array) -> float:
        ends = np.array([-100.0, 100.0])
        (scores,) = objective_of("logistic", [ends, np.full(2, x2)], [0, 1]).scores(weights[None])
        return float(zero_crossings(ends, scores[None], 1).item())

    answer = crossing(weights)
    return Question(
        [
            "A logistic regression predicts the probability $p = \\sigma(z)$. Here $\\sigma$ is "
            "the sigmoid, and "
            f"$z = w_0 + w_1 x_1 + w_2 x_2$. The weights are $w_0 = {number(w0)}$, "
            f"$w_1 = {number(w1)}$ and $w_2 = {number(w2)}$. On the decision boundary, $p = 0.5$.",
            f"At which $x_1$ does the decision boundary cross the line $x_2 = {number(x2)}$?",
        ],
        answer,
        [
            "The sigmoid is 0.5 where the score is 0. So solve $w_0 + w_1 x_1 + w_2 x_2 = 0$ for "
            f"$x_1$. Here $w_0 + w_2 x_2 = {number(w0 + w2 * x2)}$, so",
            f"$$x_1 = -\\frac{{{number(w0 + w2 * x2)}}}{{{number(w1)}}} = {number(answer)}.$$",
        ],
        {
            "The sign is wrong. Set the score to 0, and solve for $x_1$ again.": -answer,
            "You may have set the score to 0.5. The probability is 0.5 where the score is 0.": (
                crossing(weights - [0.5, 0, 0])
            ),
            NO_INTERCEPT: crossing(weights * [0, 1, 1]),
            "You may have left out the term $w_2 x_2$.": crossing(weights * [1, 1, 0]),
        },
        is_degenerate=abs(w1) < 0.5,
    )
