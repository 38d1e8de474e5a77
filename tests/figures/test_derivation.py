"""Where the screen works a sum, the sum is right, and its numbers are the core's."""

import re

import numpy as np
import pytest
from scipy.special import expit

from regviz.figures import look
from regviz.figures.likelihood import derivation
from tests.notation import evaluate, spoken
from tests.opening import open_link

NUMBER = r"\(?−?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?\)?"
SUM = re.compile(rf"= ({NUMBER}(?: [×+−] {NUMBER})+) = ({NUMBER})")


def derived(seen):
    return [spoken(line) for line in derivation.scene(seen).panels[1].lines]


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
