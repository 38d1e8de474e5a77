"""Where the screen works a sum, the sum is right, and its numbers are the core's."""

import re

import numpy as np
import pytest
from scipy.special import expit

from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.figures import descend, look
from regviz.figures.likelihood import derivation
from regviz.figures.scene import Live
from tests.notation import evaluate, spoken
from tests.opening import open_link

NUMBER = r"\(?−?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?\)?"
SUM = re.compile(rf"= ({NUMBER}(?: [×+−] {NUMBER})+) = ({NUMBER})")


def derived(seen):
    return [spoken(line) for line in derivation.scene(seen).panels[1].lines]


def at_step(text, step):
    return "".join(
        f"({part.values[step]:.17g})" if isinstance(part, Live) else part for part in text
    )


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_update_adds_up_to_the_next_weight(model, optimizer):
    seen = open_link(f"model={model}&optimizer={optimizer}&steps=3&lr=0.2")
    lines = next(p for p in descend.scene(seen).panels if p.key == "numbers").lines
    rule, updates = lines[0], [line for line in lines[1:] if at_step(line, 1).startswith("w")]
    assert rule == OPTIMIZERS[seen.runs.settings.optimizer].rule
    for update, place in zip(updates, seen.loss_slice.axes, strict=True):
        worked, result = at_step(update, 1).split(" ← ")[1].split(" = ")
        expected = seen.run.weights[2].flat[place]
        assert [evaluate(worked), evaluate(result)] == pytest.approx([expected] * 2)


@pytest.mark.parametrize("row", [1, 2, 7])
def test_the_derivation_adds_up_and_ends_on_the_true_gradient(model, row):
    seen = open_link(f"likelihood?model={model}&row={row}")
    weights = np.random.default_rng(row).normal(size=seen.objective.shape).round(2)
    lines = derived(seen.variant(hand=tuple(weights.ravel())))
    sums = SUM.findall(" ".join(lines))
    assert len(sums) == 2
    for worked, result in sums:
        assert evaluate(worked) == pytest.approx(evaluate(result), abs=0.03)

    def loss(objective, by=0.0):
        return objective.loss(
            weights + by * np.eye(weights.size)[seen.loss_slice.axes[1]].reshape(weights.shape)
        )

    def slope(objective):
        return (loss(objective, 1e-6) - loss(objective, -1e-6)) / 2e-6

    def result(line, before=r"(?:= |is )"):
        return evaluate(re.findall(rf"{before}({NUMBER})\.(?: |$)", lines[line - 1])[-1])

    one = seen.objective.rows([row - 1])
    assert result(6, "here ") == pytest.approx(loss(one), abs=6e-3)
    assert result(6, "rows is ") == pytest.approx(loss(seen.objective), abs=6e-3)
    assert result(8) == pytest.approx(slope(one), abs=6e-3)
    assert result(9) == pytest.approx(slope(seen.objective), abs=6e-3)


def test_the_derivations_logarithm_is_that_of_the_product():
    seen = open_link("likelihood?model=logistic&hand=0.3,1.2")
    p = expit(0.3 + 1.2 * seen.data.X[:, 0])
    log = np.log(np.where(seen.data.y == 1, p, 1 - p).prod())
    assert look.number(log, 2) in derived(seen)[4]
