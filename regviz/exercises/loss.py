"""The exercises of the chapter From noise to loss."""

import math
from random import Random

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.analysis.chance import Errors
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.exercises.question import (
    Question,
    column,
    factor,
    in_link,
    number,
    objective_of,
    pick,
    picks,
    terms,
)

BASE_TEN = "You may have used the logarithm to base 10. Use the natural logarithm, the ln key."
NO_INTERCEPT = "You may have left the intercept $w_0$ out of the score."
NO_MINUS = "The sign is wrong. The loss is minus the logarithm of a probability, so it is positive."
SUM = "You may have added the values, but not divided by the number of data points. Take the mean."


def gaussian_log_likelihood(random: Random) -> Question:
    """The log-likelihood of a line."""
    x, weights, sd = (
        np.sort(picks(random, 3, -1.5, 1.5)),
        picks(random, 2, -1.5, 1.5),
        pick(random, 0.6, 2),
    )
    y = np.round(weights[0] + weights[1] * x + picks(random, 3, -1.2, 1.2), 1)
    objective = objective_of("linear", x, y)
    (z,), logs = objective.scores(weights[None]), likelihood.by_row(objective, weights[None], sd)
    answer, constant = float(logs.sum()), math.log(sd * math.sqrt(2 * math.pi))
    without_intercept = likelihood.log_likelihood(objective, weights[None] * [0, 1], sd)
    points = ";".join(f"{number(a)}:{number(b)}:0" for a, b in zip(x, y, strict=True))
    return Question(
        [
            "A label is $y = w_0 + w_1 x + \\varepsilon$. The noise $\\varepsilon$ is Gaussian, "
            f"with mean 0 and standard deviation $\\sigma = {number(sd)}$. The weights are "
            f"$w_0 = {number(weights[0])}$ and $w_1 = {number(weights[1])}$.",
            {"$x$": column(x), "$y$": column(y)},
            "What is the log-likelihood of these three independent data points? Use the natural "
            "logarithm, and keep all constants.",
        ],
        answer,
        [
            "With the score $z = w_0 + w_1 x$, the logarithm of the Gaussian density is",
            r"$$\log f(y) = -\frac{(y - z)^2}{2\sigma^2} - \log(\sigma \sqrt{2\pi}).$$",
            f"The last logarithm is ${number(constant)}$ for every data point.",
            {"$z$": column(z), "$y - z$": column(y - z), r"$\log f(y)$": column(logs)},
            f"The log-likelihood is the sum of the last column, which is ${number(answer)}$.",
        ],
        {
            "The sign is wrong. This is the negative log-likelihood.": -answer,
            "This is the mean. The log-likelihood is the sum over the data points.": answer / 3,
            BASE_TEN: answer / math.log(10),
            r"You may have dropped the constant $\log(\sigma \sqrt{2\pi})$.": answer + 3 * constant,
            NO_INTERCEPT: float(without_intercept),
        },
        f"likelihood?source=drawn&points={points}&hand={in_link(weights)}&sd={number(sd)}",
    )


def pass_probability(random: Random) -> Question:
    """From noise to a probability."""
    (w0, w1), x, scale = (
        picks(random, 2, -2.5, 2.5),
        pick(random, -1.8, 1.8),
        pick(random, 0.5, 2.5),
    )
    z = objective_of("logistic", [x], [1]).scores(np.array([[w0, w1]])).item()

    def probability(score: float, noise_scale: float = scale) -> float:
        return Errors(NOISES["logistic"], noise_scale).above_cut(np.array([score])).item()

    answer = probability(z)
    return Question(
        [
            "A student passes if $w_0 + w_1 x + \\varepsilon \\ge 0$. The noise $\\varepsilon$ is "
            f"logistic, with center 0 and scale $c = {number(scale)}$. The weights are "
            f"$w_0 = {number(w0)}$ and $w_1 = {number(w1)}$.",
            f"What is the probability that a student with $x = {number(x)}$ passes?",
        ],
        answer,
        [
            "First find the score:",
            f"$$z = {number(w0)} + {factor(w1)} \\times {factor(x)} = {number(z)}.$$",
            "The noise is $c$ times Logistic(0, 1) noise, and it is symmetric. So the probability "
            f"of a pass is the sigmoid of $z / c = {number(z / scale)}$:",
            f"$$p = \\frac{{1}}{{1 + e^{{{number(-z / scale)}}}}} = {number(answer)}.$$",
        ],
        {
            "This is the probability of a fail. Check the sign in $1 / (1 + e^{-t})$.": 1 - answer,
            "You may have ignored the scale. Divide the score by $c$.": probability(z, 1),
            "You may have multiplied the score by $c$. Divide it by $c$.": probability(
                z, 1 / scale
            ),
            "This is $z / c$. Put it into the sigmoid to get a probability.": z / scale,
            NO_INTERCEPT: probability(z - w0),
        },
        f"noise?model=logistic&tab=probe&weights={in_link([w0, w1])}&noise={number(scale)}"
        f"&probe={number(x)}",
    )


def cross_entropy(random: Random) -> Question:
    """The mean cross-entropy."""
    p, y = picks(random, 4, 0.05, 0.95, 2), np.array(random.sample([0, 0, 1, 1], 4))
    family, own = FAMILIES["logistic"], np.where(y, p, 1 - p)
    z = family.score_for(p[None])
    losses = family.loss(z, y[None])
    answer = float(losses.mean())
    return Question(
        [
            "A model gives each of four students a probability $p$ of the label 1. The table also "
            "has each true label $y$.",
            {"$p$": column(p), "$y$": column(y)},
            "What is the mean cross-entropy? Use the natural logarithm.",
        ],
        answer,
        [
            "The probability of the true label is $p$ if $y = 1$, and $1 - p$ if $y = 0$. The loss "
            "is minus the logarithm of this probability.",
            {"$y$": column(y), "$P(y)$": column(own), r"$-\log P(y)$": column(losses)},
            f"The sum of the losses is ${number(losses.sum())}$. Divide it by 4 to get the mean, "
            f"${number(answer)}$.",
        ],
        {
            NO_MINUS: -answer,
            SUM: 4 * answer,
            BASE_TEN: answer / math.log(10),
            "You may have used $p$ for every student. Where $y = 0$, use $1 - p$.": float(
                family.loss(z, np.ones((1, 4))).mean()
            ),
            r"You may have left out the rows with $y = 0$. Their loss is $-\log(1 - p)$.": float(
                (y * losses).mean()
            ),
        },
    )


def signed_loss(random: Random) -> Question:
    """The loss with labels −1 and +1."""
    (w0, w1), x, s = picks(random, 2, -2, 2), pick(random, -2.5, 2.5), random.choice([-1, 1])
    z = objective_of("logistic", [x], [1]).scores(np.array([[w0, w1]])).item()
    answer, _ = likelihood.signed_form(z, s)
    return Question(
        [
            "In this question, the labels are written as $s = +1$ and $s = -1$. A logistic "
            f"regression has the score $z = w_0 + w_1 x$, with $w_0 = {number(w0)}$ and "
            f"$w_1 = {number(w1)}$. The probability of $s = +1$ is the sigmoid of $z$.",
            f"What is the cross-entropy loss of a data point with $x = {number(x)}$ and "
            f"$s = {s:+d}$? Use the natural logarithm.",
        ],
        answer,
        [
            "First find the score:",
            f"$$z = {terms([w0, w1 * x])} = {number(z)}.$$",
            r"The probability of the label is $\sigma(sz)$, so the loss is $\log(1 + e^{-sz})$. "
            f"Here $-sz = {number(-s * z)}$, so",
            f"$$\\log(1 + e^{{{number(-s * z)}}}) = {number(answer)}.$$",
        ],
        {
            "This is the loss of the other label. The exponent is $-sz$.": (
                likelihood.signed_form(z, -s)[0]
            ),
            NO_MINUS: -answer,
            BASE_TEN: answer / math.log(10),
            "This is the probability of the label. Take minus its logarithm.": math.exp(-answer),
            NO_INTERCEPT: likelihood.signed_form(z - w0, s)[0],
        },
        f"likelihood?model=logistic&tab=entropy&signs=1&score={number(z)}&label={int(s > 0)}",
        is_degenerate=answer < 0.1,
    )
