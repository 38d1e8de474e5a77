"""Every formula on screen, read as it is written, against the core.

`test_<name>` checks the formula of that name in `formulas`.
"""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import regviz
from regviz.core import formulas
from regviz.core.analysis import curvature, likelihood, redundancy
from regviz.core.analysis.chance import Errors
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.core.models.noise import NOISES
from regviz.core.problem import Problem
from tests.notation import carry_out, evaluate

SCORES = np.linspace(-5, 5, 21)


@pytest.fixture
def setting(sample):
    """An objective, and weights that are nowhere special."""

    def make(model, **settings):
        objective = Problem.of(sample(model, 30), model, **settings).objective
        return objective, np.random.default_rng(0).normal(size=objective.shape) / 2

    return make


def test_every_formula_has_a_test():
    names = [name for name in vars(formulas) if name.isupper()]
    assert names
    assert [name for name in names if f"test_{name.lower()}" not in globals()] == []


def test_a_models_formulas_are_its_mean_loss_and_slope(model, setting):
    family, (objective, w) = FAMILIES[model], setting(model)
    z, y = objective.scores(w), objective.targets
    many = family.kind is Kind.MANY_CLASSES
    y = y + 1 if family.kind is Kind.NUMBER else y  # a formula may hold 0 log 0
    values = {"z": z, "y": y} if many else {"z": z[0], "y": y[0], "s": 2 * y[0] - 1}
    assert_allclose(evaluate(family.loss_formula, values), family.loss(z, y))
    if not family.adds_noise:
        chance = evaluate(family.label_formula, values | {"y!": special.factorial(y[0])})
        assert_allclose(np.log(chance), family.log_likelihood(z, y))
    for k in range(len(z)):
        prediction = evaluate(family.mean_formula, values, k=k)
        assert_allclose(prediction, family.mean(z)[k])
        slope = evaluate(family.slope_formula, values | {"prediction": prediction, "label": y[k]})
        assert_allclose(slope, family.gradient(z, y)[k])


@pytest.mark.parametrize("key", NOISES)
def test_a_noises_formula_is_its_density(key):
    noise, wide = NOISES[key], np.linspace(-40, 40, 80_001)
    values = {"ε": SCORES}
    if " C" in noise.formula:  # whatever makes the area 1
        values["C"] = np.trapezoid(evaluate(noise.formula, {"ε": wide, "C": 1}), wide)
    assert_allclose(evaluate(noise.formula, values), noise.density(SCORES), rtol=1e-6)


@pytest.mark.parametrize("key", OPTIMIZERS)
def test_an_optimizers_rule_is_its_step(key, sample):
    data = sample("linear")  # on a parabola, Newton's full step is the best
    run, objective = (
        regviz.descend(data, "linear", key, 0.1, 4),
        Problem.of(data, "linear").objective,
    )
    assigned = re.findall(r"(\w) ←", OPTIMIZERS[key].rule)
    values = dict.fromkeys(assigned, 0) | {"w": run.weights[0, 0], "η": 0.1}
    for step, gradient in enumerate(run.gradients[:-1, 0]):
        so_far, ages = run.gradients[: step + 1, 0], np.arange(step + 1)[::-1]
        given = {
            "gradient": gradient,
            "m": 0.1 * 0.9**ages @ so_far,
            "s": 0.001 * 0.999**ages @ so_far**2,
            "0.9ᵗ": 0.9 ** (step + 1),
            "0.999ᵗ": 0.999 ** (step + 1),
            "Hessian⁺ × gradient": np.linalg.solve(objective.hessian(run.weights[step]), gradient),
        }
        values |= {name: value for name, value in given.items() if name not in assigned}
        values = carry_out(OPTIMIZERS[key].rule, values)
        assert_allclose(values["w"], run.weights[step + 1, 0], rtol=1e-6)


def test_chain_rule(model, setting):
    objective, w = setting(model)
    slopes = objective.family.gradient(objective.scores(w), objective.targets)
    for j, feature in enumerate(objective.X.T):
        pulls = evaluate(formulas.CHAIN_RULE, {"∂loss/∂z": slopes, "feature": feature})
        assert_allclose(pulls.mean(axis=1), objective.gradient(w)[:, j], atol=1e-14)


def test_gradient(model, setting):
    objective, w = setting(model)
    slopes = objective.family.gradient(objective.scores(w), objective.targets)
    values = {"Xᵀ (∂loss/∂z)": objective.X.T @ slopes.T, "n": len(objective.X)}
    assert_allclose(evaluate(formulas.GRADIENT, values).T, objective.gradient(w), atol=1e-14)


def test_cross_entropy(setting):
    objective, w = setting("softmax")
    values = {"y": objective.targets, "p": special.softmax(objective.scores(w), 0)}
    term = formulas.CROSS_ENTROPY.replace("Σₖ ", "")
    terms = [evaluate(term, values, k=k) for k in range(3)]
    assert_allclose(np.sum(terms, axis=0).mean(), objective.loss(w))


def test_bernoulli(setting):
    objective, w = setting("logistic")
    values = {"y": objective.targets[0], "p": special.expit(objective.scores(w)[0])}
    assert_allclose(np.log(evaluate(formulas.BERNOULLI, values)), likelihood.by_row(objective, w))


def test_binary_entropy(setting):
    objective, w = setting("logistic")
    values = {"y": objective.targets[0], "p": special.expit(objective.scores(w)[0])}
    assert_allclose(evaluate(formulas.BINARY_ENTROPY, values).mean(), objective.loss(w))


def test_two_class_softmax():
    shown = evaluate(formulas.TWO_CLASS_SOFTMAX, {"z₁": SCORES, "z₀": 0.7})
    assert_allclose(shown, special.softmax([np.full_like(SCORES, 0.7), SCORES], axis=0)[1])


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_safe_rate(model, setting):
    objective, w = setting(model)
    steepest = curvature.eigenvalues(objective, 0 * w)[-1]  # no scores curve more than zeros
    assert_allclose(evaluate(formulas.SAFE_RATE, {"λmax": steepest}), objective.safe_rate)


def test_textbook_newton(setting):
    objective, w = setting("logistic")
    values = {"w": w, "H⁻¹ g": np.linalg.inv(objective.hessian(w)) @ objective.gradient(w)[0]}
    after = carry_out(formulas.TEXTBOOK_NEWTON, values)["w"]
    run = curvature.full_newton(objective, w, 1, curvature.textbook)
    assert_allclose(objective.loss(after), run.losses[1])


@pytest.mark.parametrize("key", ["logistic", "gaussian", "gumbel"])
def test_above_cut(key):
    noise, threshold = NOISES[key], formulas.ABOVE_CUT[:-1].removeprefix("P(ε ≥ ")
    lows = [evaluate(threshold, {"z": z}) for z in SCORES]
    areas = [integrate.quad(lambda e: noise.density(e / 3) / 3, low, 180)[0] for low in lows]
    assert_allclose(areas, Errors(noise, 3.0).above_cut(SCORES), atol=1e-7)


@pytest.mark.parametrize("y", [0, 1])
def test_signed_forms(y):
    values, p = {"z": SCORES, "s": 2 * y - 1}, special.expit(SCORES)
    own = p if y else 1 - p
    shown = [evaluate(each, values) for each in formulas.SIGNED_FORMS]
    assert_allclose(shown, [own, -np.log(own), p - y])
    assert_allclose([likelihood.signed_form(z, 2 * y - 1) for z in SCORES], np.transpose(shown[1:]))


def test_binary_slope():
    shown = evaluate(formulas.BINARY_SLOPE, {"p": special.expit(SCORES), "y": 1})
    assert_allclose(shown, FAMILIES["logistic"].gradient(SCORES[None], np.ones((1, 1)))[0])


def test_shifted_softmax():
    z = np.array([1000.5, 999.0, 1001.5])
    over, under = formulas.SHIFTED_SOFTMAX.split(" / Σₗ ")
    tops = evaluate(over.replace("zₖ", "z"), {"z": z, "m": z.max()})
    total = evaluate(under.replace("zₗ", "z"), {"z": z, "m": z.max()}).sum()
    assert_allclose(tops / total, special.softmax(z))


def test_functions():
    for call, value, _ in formulas.FUNCTIONS.values():
        if value:
            assert_allclose(evaluate(call, {"z": SCORES}), evaluate(value, {"z": SCORES}))


def test_scaled_softmax():
    z = np.array([0.5, -1.0, 1.5])
    wins = Errors(NOISES["gumbel"], 3.0).race(z, 40_000, seed=0)[1][-1]
    shown = [evaluate(formulas.SCALED_SOFTMAX, {"z": z, "c": 3}, k=k) for k in range(3)]
    assert_allclose(shown, wins, atol=0.008)


def test_squared_error():
    expected = likelihood.squared_error(SCORES, 1.0)[0]
    assert_allclose(evaluate(formulas.SQUARED_ERROR, {"z": SCORES, "y": 1}), expected)


def _derivative(formula, symbol, values):
    above, below = (values | {symbol: values[symbol] + by} for by in (1e-7, -1e-7))
    return (evaluate(formula, above) - evaluate(formula, below)) / 2e-7


@pytest.mark.parametrize("y", [0, 1])
def test_squared_error_slope(y):
    shown = evaluate(formulas.SQUARED_ERROR_SLOPE, {"p": special.expit(SCORES), "y": y})
    expected = _derivative(formulas.SQUARED_ERROR, "z", {"z": SCORES, "y": y})
    assert_allclose([shown, likelihood.squared_error(SCORES, y)[1]], [expected] * 2, atol=1e-8)


def test_sigmoid_slope():
    shown = evaluate(formulas.SIGMOID_SLOPE, {"p": special.expit(SCORES)})
    assert_allclose(shown, stats.logistic.pdf(SCORES))


@pytest.mark.parametrize("y", [0, 1])
def test_binary_entropy_in_p(y):
    values = {"p": special.expit(SCORES), "y": y}
    expected = _derivative(formulas.BINARY_ENTROPY, "p", values)
    assert_allclose(evaluate(formulas.BINARY_ENTROPY_IN_P, values), expected, rtol=1e-6)


def test_shift(setting):
    w, psi = setting("softmax")[1], np.array([1.0, -2.0, 0.5])
    after = carry_out(formulas.SHIFT, {"w": w, "ψ": psi})["wₖ"]
    assert_allclose(after, redundancy.shift(w, psi)[0])


def test_softmax_hessian(setting):
    objective, w = setting("softmax")
    left, right = formulas.SOFTMAX_HESSIAN.split(" ⊗ ")
    rows = [
        np.kron(
            evaluate(left, {"diag p": np.diag(p), "p pᵀ": np.outer(p, p)}),
            evaluate(right, {"x xᵀ": np.outer(x, x)}),
        )
        for x, p in zip(objective.X, special.softmax(objective.scores(w), 0).T, strict=True)
    ]
    assert_allclose(np.mean(rows, axis=0), objective.hessian(w))


def test_pinned_probability(setting):
    objective, w = setting("softmax")
    z = objective.scores(w - w[2])
    shown = evaluate(formulas.PINNED_PROBABILITY, {"z": z}, classes=2, k=1)
    assert_allclose(shown, objective.family.mean(z)[1])
