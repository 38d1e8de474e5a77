"""What is typeset is the formula that the core's tests evaluate."""

import re

import numpy as np
import pytest

from regviz import InputError
from regviz.core import formulas
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.figures.maths import typeset
from regviz.figures.scene import Math
from tests.notation import evaluate, spoken

VALUES = dict(zip("zyspnxcεC", np.linspace(0.3, 0.9, 9), strict=True)) | {"loss": 2, "sd": 3}
VALUES |= {"prediction": 0.2, "label": 1.0}
SCALAR = {
    *(getattr(formulas, name) for name in ("LOG_LIKELIHOOD", "SQUARED_ERROR", "BERNOULLI")),
    *(value for _, value, _ in formulas.FUNCTIONS.values() if value),
    *(noise.formula for noise in NOISES.values()),
    *(each for f in FAMILIES.values() for each in (f.loss_formula, f.slope_formula)),
    *formulas.SIGNED_FORMS,
}


@pytest.mark.parametrize("formula", sorted(each for each in SCALAR if "Σ" not in each))
def test_typesetting_keeps_a_formulas_value(formula):
    written = spoken(typeset(f"${formula}$"))
    written = re.sub(r"(?<![a-z])([syzx])(?=[syzx]\b|[σφΦ])|(?<=\d)(?=[yπ])", r"\1 ", written)
    assert evaluate(written, VALUES) == pytest.approx(evaluate(formula, VALUES)), written


def test_softmax_is_one_fraction_with_its_sum_below():
    formula = FAMILIES["softmax"].mean_formula
    assert spoken(typeset(f"${formula}$")) == "((exp(zₖ)) / (Σₗ exp(zₗ)))"


def test_latex_is_read_and_prices_are_not():
    (part,) = typeset(r"$\frac{\sigma}{2} \log x$")
    assert isinstance(part, Math)
    assert spoken(part) == "((σ) / (2))log x"
    assert typeset(r"$$ \frac{\sigma}{2} \log x $$") == [part]
    assert typeset("From $5 to $6.") == ["From $5 to $6."]


def test_a_formula_carries_no_link_or_style():
    parts = typeset(r"$\href{x:y}{a} \style{color:red}{b}$")
    assert not re.search("href|style'", str(parts))


@pytest.mark.parametrize("formula", [r"\foo x", "{", r"\frac{1}"])
def test_a_broken_formula_is_named(formula):
    with pytest.raises(InputError, match="cannot be typeset"):
        typeset(f"${formula}$")
