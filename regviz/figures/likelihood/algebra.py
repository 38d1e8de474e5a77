"""Each model's own lines of the derivation. The tests evaluate every line of every equation."""

from collections.abc import Sequence
from typing import NamedTuple

from regviz.core import formulas
from regviz.core.models import FAMILIES
from regviz.core.models.family import Family
from regviz.core.models.noise import NOISES


class Step(NamedTuple):
    """Words for `typeset`, and then an equation: `left` is equal to each of `sides` in turn."""

    heading: str
    words: str
    left: str
    sides: Sequence[str]


class Algebra(NamedTuple):
    """From an assumption to one label's probability P, then to its loss, then to ∂loss/∂z."""

    assumption: str
    probability: Sequence[Step]
    loss: Sequence[Step]
    slope: Sequence[Step]


# The quantities whose values the view adds to a step.
SLOPE, CLASS_SLOPE, NEGATIVE_LOG = "∂loss / ∂z", "∂loss / ∂zₖ", "−log P"

MINIMIZE = "To maximize $log L$, we minimize the sum of $−log P$ over the data points."
DIFFERENTIATE = "Differentiate the loss with respect to the score"
DENSITY, PROBABILITY = "Find the density P of the label", "Find the probability P of the label"
THRESHOLD = "The label is $y = 1$ if $z + ε ≥ 0$, and $y = 0$ otherwise. Here $ε$ is"


def _change_sign(*sides: str) -> Step:
    return Step("Change the sign", MINIMIZE, NEGATIVE_LOG, sides)


def _drop_constants(key: str, words: str) -> Step:
    return Step("Drop the constants to get the loss", words, "loss", [FAMILIES[key].loss_formula])


def _through_the_error(loss: str, derivative: str, result: str) -> Step:
    words = f"Write the error as $e = z − y$, so that $loss = {loss}$. Then use the chain rule."
    sides = ["∂loss / ∂e × ∂e / ∂z", f"{derivative} × 1", result]
    return Step(DIFFERENTIATE, words, SLOPE, sides)


def _symmetry(key: str) -> Step:
    words = (
        "Let $p$ be the probability of label 1. The noise is symmetric around 0, so it is above "
        "$−z$ exactly as often as it is below $z$. That last probability is the cumulative "
        "distribution function of the noise."
    )
    sides = ["P(z + ε ≥ 0)", formulas.ABOVE_CUT, "P(ε ≤ z)", FAMILIES[key].mean_formula]
    return Step("Use the symmetry of the noise", words, "p", sides)


def _cross_entropy(words: str, *sides: str) -> Step:
    heading = "Change the sign: the cross-entropy"
    return Step(heading, f"{MINIMIZE} {words}".strip(), "loss", [NEGATIVE_LOG, *sides])


LINEAR = Algebra(
    "The label is the score plus noise: $y = z + ε$. Here $ε$ is Gaussian noise, $N(0, σ²)$.",
    [
        Step(
            DENSITY,
            "The noise must have been $ε = y − z$. Put that into the Gaussian density.",
            "P",
            ["exp(−(y − z)²/(2 σ²)) / (σ √(2π))"],
        )
    ],
    [
        _change_sign("(y − z)² / (2σ²) + log(σ √(2π))", "1 / σ² × ½ (z − y)² + log(σ √(2π))"),
        _drop_constants(
            "linear",
            "The factor $1/σ²$ is positive and the same for all weights. The last term has no "
            "weights in it. So neither changes which weights are best. The squared error remains.",
        ),
    ],
    [_through_the_error("½ e²", "e", "z − y")],
)

LAPLACE = Algebra(
    "The label is the score plus noise: $y = z + ε$. Here $ε$ is Laplace noise with scale $c$.",
    [
        Step(
            DENSITY,
            "The noise must have been $ε = y − z$. Put that into the Laplace density.",
            "P",
            ["exp(−|y − z|/c) / (2 c)"],
        )
    ],
    [
        _change_sign("1 / c × |z − y| + log(2 c)"),
        _drop_constants(
            "laplace",
            "The factor $1/c$ is positive and the same for all weights. The last term has no "
            "weights in it. So neither changes which weights are best. The absolute error remains.",
        ),
    ],
    [_through_the_error("|e|", "sign(e)", "sign(z − y)")],
)

HUBER = Algebra(
    "The label is the score plus noise: $y = z + ε$. Here $ε$ is Huber noise, with the density "
    f"${NOISES['huber'].formula}$. The constant $C$ makes the total area 1.",
    [
        Step(
            DENSITY,
            "The noise must have been $ε = y − z$. Put that into the density.",
            "P",
            ["exp(−huber(y − z)) / C"],
        )
    ],
    [
        _change_sign("huber(z − y) + log(C)"),
        _drop_constants(
            "huber",
            "The last term has no weights in it, so it does not change which weights are best. "
            "The Huber loss remains.",
        ),
    ],
    [_through_the_error("huber(e)", "clip(e)", "clip(z − y)")],
)

LOGISTIC = Algebra(
    f"{THRESHOLD} Logistic(0, 1) noise.",
    [
        _symmetry("logistic"),
        Step(
            PROBABILITY,
            "Label 1 has probability $p$, and label 0 has probability $1 − p$. One formula covers "
            "both cases.",
            "P",
            [formulas.BERNOULLI],
        ),
    ],
    [_cross_entropy("", formulas.BINARY_ENTROPY)],
    [
        Step(
            "Differentiate the loss with respect to p",
            "The loss depends on the score only through $p$. The derivative of $log p$ is $1/p$.",
            "∂loss / ∂p",
            ["−y / p + (1 − y) / (1 − p)", formulas.BINARY_ENTROPY_IN_P],
        ),
        Step(
            "Differentiate the sigmoid",
            "Differentiate $p = 1 / (1 + exp(−z))$, and write the result with $p$ again.",
            "∂p / ∂z",
            ["exp(−z) / (1 + exp(−z))²", formulas.SIGMOID_SLOPE],
        ),
        Step(
            "Multiply the two derivatives",
            "By the chain rule, the factor $p (1 − p)$ cancels. What remains is the error: "
            "the prediction minus the label.",
            SLOPE,
            [
                "∂loss / ∂p × ∂p / ∂z",
                f"{formulas.BINARY_ENTROPY_IN_P} × {formulas.SIGMOID_SLOPE}",
                formulas.BINARY_SLOPE,
            ],
        ),
    ],
)

PROBIT = Algebra(
    f"{THRESHOLD} Gaussian noise, $N(0, 1)$.",
    [
        _symmetry("probit"),
        Step(
            PROBABILITY,
            "Label 0 has probability $1 − Φ(z)$, which is $Φ(−z)$ by symmetry. With the sign "
            "$s = 2y − 1$, one formula covers both labels.",
            "P",
            [formulas.BERNOULLI, "Φ(s z)"],
        ),
    ],
    [_cross_entropy("", "−log Φ(s z)")],
    [
        Step(
            DIFFERENTIATE,
            "Use the chain rule. The derivative of $Φ$ is $φ$, which is symmetric around 0.",
            SLOPE,
            ["∂loss / ∂P × ∂P / ∂z", "−1 / P × s φ(z)", FAMILIES["probit"].slope_formula],
        )
    ],
)

SOFTMAX = Algebra(
    "Each class $k$ gets its own Gumbel(0, 1) noise $εₖ$. The label is the class with the largest "
    "$zₖ + εₖ$.",
    [
        Step(
            "Turn the scores into probabilities",
            "With Gumbel noise, the probability that class $k$ is the largest is the softmax of "
            "the scores. The sum $S$ is over all classes $l$.",
            "pₖ",
            [FAMILIES["softmax"].mean_formula, "exp(zₖ) / S"],
        ),
        Step(
            PROBABILITY,
            "Let $yₖ$ be 1 for the class of the label, and 0 for the other classes. Then this sum "
            "picks out the probability of the label.",
            "P",
            ["Σₖ yₖ pₖ"],
        ),
    ],
    [
        _cross_entropy(
            "Use $log pₖ = zₖ − log(S)$, and that the $yₖ$ add up to 1.",
            formulas.CROSS_ENTROPY,
            "log(S) − Σₖ yₖ zₖ",
        )
    ],
    [
        Step(
            "Differentiate the loss with respect to each score",
            "Use the chain rule on $log(S)$. The result is the error: the prediction minus the "
            "label.",
            CLASS_SLOPE,
            ["1 / S × ∂S / ∂zₖ − yₖ", "1 / S × exp(zₖ) − yₖ", "pₖ − yₖ"],
        )
    ],
)

POISSON = Algebra(
    "The label is a count. It has a Poisson distribution with the mean $μ = exp(z)$.",
    [
        Step(
            PROBABILITY,
            "Put the label into the Poisson distribution.",
            "P",
            ["μ^(y) exp(−μ) / y!", FAMILIES["poisson"].label_formula],
        )
    ],
    [
        _change_sign("exp(z) − y z + log(y!)"),
        _drop_constants(
            "poisson",
            "A term with no weights in it does not change which weights are best. So we replace "
            "$log(y!)$ by terms that make the smallest possible loss 0. We count $0 log 0$ as 0.",
        ),
    ],
    [
        Step(
            DIFFERENTIATE,
            "The loss is $μ − y log(μ)$ plus a constant. Use the chain rule.",
            SLOPE,
            ["∂loss / ∂μ × ∂μ / ∂z", "(1 − y/μ) × μ", "μ − y"],
        )
    ],
)

WORKED = {
    "linear": LINEAR,
    "laplace": LAPLACE,
    "huber": HUBER,
    "logistic": LOGISTIC,
    "probit": PROBIT,
    "softmax": SOFTMAX,
    "poisson": POISSON,
}


def algebra_of(family: Family) -> Algebra:
    """The worked lines. A model that has none gets only the formulas that it carries itself."""
    return WORKED.get(family.key) or Algebra(
        f"The label is random, with a {family.noise_title} distribution around its prediction.",
        [Step(PROBABILITY, "This distribution gives the label a probability $P$.", "P", [])],
        [Step("Change the sign", f"{MINIMIZE} {family.loss_note}", "loss", [family.loss_formula])],
        [Step(DIFFERENTIATE, "", SLOPE, [family.slope_formula])],
    )
