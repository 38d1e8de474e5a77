"""Where the screen works a sum, the sum is right, and its numbers are the core's."""

import re

import numpy as np
import pytest
from scipy import integrate, special, stats
from scipy.special import expit

from regviz.figures import look
from regviz.figures.likelihood import algebra, derivation
from tests.notation import evaluate, spoken
from tests.opening import open_link

NUMBER = r"\(?−?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?\)?"
SUM = re.compile(rf"= ({NUMBER}(?: [×+−] {NUMBER})+) = ({NUMBER})")


def derived(seen):
    return [spoken(line, t) for t, line in enumerate(derivation.scene(seen).panels[1].lines)]


@pytest.mark.parametrize("row", [1, 2, 7])
def test_the_derivation_adds_up_and_ends_on_the_true_gradient(model, row):
    seen = open_link(f"likelihood?model={model}&row={row}")
    weights = np.random.default_rng(row).normal(size=seen.objective.shape).round(2)
    lines = derived(seen.variant(hand=tuple(weights.ravel())))
    sums = SUM.findall(" ".join(lines))
    assert len(sums) == len(weights) + 1
    for worked, result in sums:
        assert evaluate(worked) == pytest.approx(evaluate(result), abs=0.03)

    def loss(objective, by=0.0):
        return objective.loss(
            weights + by * np.eye(weights.size)[seen.loss_slice.axes[1]].reshape(weights.shape)
        )

    def slope(objective):
        return (loss(objective, 1e-6) - loss(objective, -1e-6)) / 2e-6

    def result(before):
        (found,) = re.findall(rf"{before} ({NUMBER})\.(?:\s|$)", " ".join(lines))
        return evaluate(found)

    one = seen.objective.rows([row - 1])
    assert result("point, loss =") == pytest.approx(loss(one), abs=6e-3)
    assert result("points, which is") == pytest.approx(loss(seen.objective), abs=6e-3)
    assert evaluate(sums[-1][1]) == pytest.approx(slope(one), abs=6e-3)
    assert result("derivatives, which is") == pytest.approx(slope(seen.objective), abs=6e-3)


def test_softmax_shows_the_score_and_probability_of_every_class():
    text = " ".join(derived(open_link("likelihood?model=softmax&classes=4")))
    scores = [evaluate(result) for _, result in SUM.findall(text)[:4]]
    shown = [evaluate(each) for each in re.findall(rf"p[₀-₃] = ({NUMBER})", text)]
    assert shown == pytest.approx(special.softmax(scores), abs=3e-3)


def test_a_model_with_no_worked_lines_still_has_a_derivation(monkeypatch):
    monkeypatch.delitem(algebra.WORKED, "laplace")
    assert "|z−y|" in " ".join(derived(open_link("likelihood?model=laplace")))


def derivative(function, at):
    return (function(at + 1e-6) - function(at - 1e-6)) / 2e-6


def huber(e):
    return special.huber(1, e)


def quantities(model, y):
    """What each symbol and phrase in a model's algebra stands for, from SciPy alone."""
    z, scale = 0.7, 1.3
    if model == "softmax":
        z, own = np.array([0.7, -0.4, 1.1]), np.eye(3)[y]
        p, total = special.softmax(z), np.exp(z).sum()
        return {
            "z": z,
            "y": own,
            "p": p,
            "S": total,
            "P": p[y],
            "loss": -np.log(p[y]),
            "Σₖ y_1 p_1": own @ p,
            "Σₖ y_1 log p_1": own @ np.log(p),
            "∂S / ∂z_1": derivative(lambda t: np.exp([z[0], t, z[2]]).sum(), z[1]),
            "∂loss / ∂z_1": derivative(lambda t: -special.log_softmax([z[0], t, z[2]])[y], z[1]),
        }
    area = integrate.quad(lambda e: np.exp(-huber(e)), -50, 50, points=[-1, 1])[0]
    noise = stats.logistic if model == "logistic" else stats.norm
    chance = {
        "linear": lambda z: stats.norm.pdf(y, z, scale),
        "laplace": lambda z: stats.laplace.pdf(y, z, scale),
        "huber": lambda z: np.exp(-huber(y - z)) / area,
        "poisson": lambda z: stats.poisson.pmf(y, np.exp(z)),
    }.get(model, lambda z: stats.bernoulli.pmf(y, noise.sf(-z)))
    loss = {
        "linear": lambda z: (z - y) ** 2 / 2,
        "laplace": lambda z: abs(z - y),
        "huber": lambda z: huber(z - y),
        "poisson": lambda z: np.log(stats.poisson.pmf(y, y) / chance(z)),
    }.get(model, lambda z: -np.log(chance(z)))
    values = {"z": z, "y": y, "s": 2 * y - 1, "σ": scale, "c": scale, "C": area, "P": chance(z)}
    values |= {"y!": special.factorial(y), "loss": loss(z), "∂loss / ∂z": derivative(loss, z)}
    values |= dict.fromkeys(["P(z + ε ≥ 0)", "P(ε ≥ −z)"], noise.sf(-z))
    values["P(ε ≤ z)"] = noise.cdf(z)
    inner = {"e": lambda z: z - y, "p": noise.cdf, "μ": np.exp, "P": chance}
    for name, function in inner.items():
        values[name], values[f"∂{name} / ∂z"] = function(z), derivative(function, z)
        values[f"∂loss / ∂{name}"] = derivative(loss, z) / derivative(function, z)
    if model == "logistic":
        del values["σ"]  # here it is the sigmoid
    return values


@pytest.mark.parametrize("name", algebra.WORKED)
def test_every_line_of_the_algebra_is_equal_to_its_left_side(name):
    lines = algebra.WORKED[name]
    for y in (0, 1) if name in ("logistic", "probit", "softmax") else (1, 3):
        values = quantities(name, y)
        for step in (*lines.probability, *lines.loss, *lines.slope):
            left, *sides = (_value(each, values) for each in (step.left, *step.sides))
            assert sides == pytest.approx([left] * len(sides), rel=1e-6), step.heading


def _value(formula, values):
    """At class 1, for softmax."""
    formula = formula.replace("log P", "log(P)")
    for phrase in sorted((each for each in values if not each.isidentifier()), key=len)[::-1]:
        formula = formula.replace(phrase.replace("_1", "ₖ"), f"({float(values[phrase])!r})")
    symbols = {name: value for name, value in values.items() if name.isidentifier()}
    return float(evaluate(formula.replace("2σ", "2 σ"), symbols, k=1))


def test_the_derivations_logarithm_is_that_of_the_product():
    seen = open_link("likelihood?model=logistic&hand=0.3,1.2")
    p = expit(0.3 + 1.2 * seen.data.X[:, 0])
    log = np.log(np.where(seen.data.y == 1, p, 1 - p).prod())
    assert look.number(log, 2) in derived(seen)[5]
