"""The exercises of the chapter Softmax and its redundant parameters."""

from random import Random

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.models import FAMILIES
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

SOFTMAX = FAMILIES["softmax"]
CLASSES = "A", "B", "C", "D"


def softmax_probability(random: Random) -> Question:
    """From scores to a probability."""
    z, k = picks(random, 3, -2, 3), random.randrange(3)
    answer, name = float(SOFTMAX.mean(z[:, None])[k, 0]), CLASSES[k]
    return Question(
        [
            "A softmax regression gives one data point these scores.",
            {"Class": CLASSES[:3], "Score $z$": column(z)},
            f"What is the probability of class {name}?",
        ],
        answer,
        [
            "Take the exponential of each score.",
            {"Class": CLASSES[:3], "$e^z$": column(np.exp(z))},
            f"Then divide the value for class {name} by the sum of all three values:",
            f"$${number(np.exp(z[k]))} / {number(np.exp(z).sum())} = {number(answer)}.$$",
        ],
        {
            "You may have used the sigmoid of one score. Softmax uses all the scores.": (
                FAMILIES["logistic"].mean(z[k : k + 1]).item()
            ),
            "You may have left out the exponentials.": z[k] / (z.sum() or np.nan),
            "You may have used $e^{-z}$. Softmax uses $e^z$.": SOFTMAX.mean(-z[:, None])[k, 0],
            f"You may have left class {name} out of the sum.": answer / (1 - answer),
        },
        f"redundancy?model=softmax&tab=scores&scores={in_link(z)}&label={k}",
        is_degenerate=not 0.08 < answer < 0.92,
    )


def softmax_gradient(random: Random) -> Question:
    """The gradient of softmax regression."""
    weights, x = picks(random, 6, -1.5, 1.5).reshape(3, 2), pick(random, -2.5, 2.5)
    k, label = random.randrange(3), random.randrange(3)
    objective, y = objective_of("softmax", [x], np.eye(3)[:, [label]]), int(k == label)
    z, answer = objective.scores(weights), float(objective.gradient(weights)[k, 1])
    p, name = SOFTMAX.mean(z)[:, 0], CLASSES[k]
    return Question(
        [
            "In a softmax regression, the score of each class is its intercept plus its slope "
            "times $x$.",
            {
                "Class": CLASSES[:3],
                "Intercept": column(weights[:, 0]),
                "Slope": column(weights[:, 1]),
            },
            f"A data point has $x = {number(x)}$, and its true class is {CLASSES[label]}. What is "
            f"the derivative of its cross-entropy loss with respect to the slope of class {name}?",
        ],
        answer,
        [
            "First find the scores, and turn them into probabilities with softmax.",
            {"Class": CLASSES[:3], "$z$": column(z[:, 0]), "$p$": column(p)},
            f"The derivative is error × feature, which is $(p - y) x$. Class {name} is "
            f"{'' if y else 'not '}the true class, so $y = {y}$:",
            f"$$({number(p[k])} - {y}) \\times {factor(x)} = {number(answer)}.$$",
        ],
        {
            "The sign is wrong. The error is the prediction minus the label, $p - y$.": -answer,
            "This is the error $p - y$. For a slope, multiply it by the feature $x$.": answer / x,
            "Check $y$. It is 1 only for the true class, and 0 for the others.": (p[k] - 1 + y) * x,
            "You may have left out softmax. The error is $p - y$, and not $z - y$.": (
                (z[k, 0] - y) * x
            ),
            "You may have left the intercepts out of the scores.": (
                objective.gradient(weights * [0, 1])[k, 1]
            ),
        },
    )


def reference_class(random: Random) -> Question:
    """Another reference class."""
    old, new, k = random.sample(range(3), 3)
    slopes = picks(random, 3, -4, 4, 2)
    slopes[old] = 0
    shifted = redundancy.shift(slopes[:, None], slopes[[new]])[:, 0]
    return Question(
        [
            f"A softmax regression has class {CLASSES[old]} as its reference class. These are the "
            "weights of one feature.",
            {"Class": CLASSES[:3], "Weight": column(slopes)},
            f"Now make class {CLASSES[new]} the reference class, without changing any prediction. "
            f"What is the new weight of class {CLASSES[k]}?",
        ],
        float(shifted[k]),
        [
            "Subtracting the same number $\\psi$ from every weight changes no prediction. The "
            f"weight of class {CLASSES[new]} must become 0, so $\\psi = {number(slopes[new])}$.",
            {"Class": CLASSES[:3], "Weight": column(slopes), r"Weight $- \psi$": column(shifted)},
            f"The new weight of class {CLASSES[k]} is ${number(shifted[k])}$.",
        ],
        {
            "The sign is wrong. Subtract the weight of the new reference class.": -shifted[k],
            "You may have added the weight of the new reference class. Subtract it.": slopes.sum(),
            "This is the old weight. The weights of every class change.": slopes[k],
            f"This is the new weight of class {CLASSES[old]}.": shifted[old],
        },
    )


def best_shift(random: Random) -> Question:
    """The shift with the lowest L2 penalty."""
    slopes = picks(random, 4, -4, 4, 2)
    answer = redundancy.mean_row(slopes[:, None]).item()
    return Question(
        [
            "These are the weights of one feature in a softmax regression.",
            {"Class": CLASSES, "Weight": column(slopes)},
            "Subtracting the same number $\\psi$ from every weight changes no prediction, but it "
            "changes the L2 (ridge) penalty. Which $\\psi$ gives the lowest penalty?",
        ],
        answer,
        [
            r"The penalty is a multiple of $\sum_k (w_k - \psi)^2$. Its derivative is zero where "
            r"$\sum_k (w_k - \psi) = 0$. So the best $\psi$ is the mean of the weights:",
            f"$$\\frac{{{terms(slopes)}}}{{4}} = {number(answer)}.$$",
        ],
        {
            r"The sign is wrong. The number $\psi$ is subtracted from the weights.": -answer,
            "This is the sum of the weights. Divide it by the number of classes.": 4 * answer,
            "This is the median, which gives the lowest L1 penalty. L2 needs the mean.": (
                redundancy.median_row(slopes[:, None]).item()
            ),
            "You may have divided by 3. There are 4 classes.": 4 * answer / 3,
        },
    )
