"""What is typeset is the formula that the core's tests evaluate."""

import re
from xml.etree import ElementTree as ET

import numpy as np
import pytest

from regviz import InputError
from regviz.core import formulas
from regviz.core.models import FAMILIES
from regviz.core.models.noise import NOISES
from regviz.figures.maths import from_latex, markup, typeset
from regviz.figures.scene import Math
from tests.notation import evaluate, spoken

VALUES = dict(zip("zyspnxcεC", np.linspace(0.3, 0.9, 9), strict=True)) | {"loss": 2, "sd": 3}
VALUES |= {"prediction": 0.2, "label": 1.0}
SCALAR = {
    *(getattr(formulas, name) for name in ("SQUARED_ERROR", "BERNOULLI")),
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
    assert spoken(part) == "((σ) / (2)) log x"
    assert typeset(r"$$ \frac{\sigma}{2} \log x $$") == [part]
    assert typeset("From $5 to $6.") == ["From $5 to $6."]


def test_a_formula_carries_no_link_or_style():
    parts = typeset(r"$\href{x:y}{a} \style{color:red}{b}$")
    assert not re.search("href|style'", str(parts))


@pytest.mark.parametrize("words", ["test loss", "log loss", "a = b / sd", "mean exp"])
def test_words_in_latex_stay_as_they_are(words):
    (part,) = typeset(rf"$\text{{{words}}}$")
    assert "".join(_parsed(part).itertext()) == words.replace(" ", "\N{NO-BREAK SPACE}")


def test_an_assignment_is_one_operator():
    (part,) = typeset("$w := v$")
    assert [each.text for each in _parsed(part).iter("mo")] == ["\N{COLON EQUALS}"]


def test_a_slash_in_latex_takes_no_more_than_its_neighbors():
    assert "mfrac" not in str(typeset(r"$a \le b / c \cdot d$"))


@pytest.mark.parametrize(
    ("latex", "letters"),
    [
        (r"\boldsymbol{\theta}", "\N{MATHEMATICAL BOLD ITALIC SMALL THETA}"),
        (r"\mathbf{w1}", "\N{MATHEMATICAL BOLD SMALL W}\N{MATHEMATICAL BOLD DIGIT ONE}"),
        (r"\mathbb{RE}", "\N{DOUBLE-STRUCK CAPITAL R}\N{MATHEMATICAL DOUBLE-STRUCK CAPITAL E}"),
    ],
)
def test_a_styled_letter_is_its_own_character(latex, letters):
    assert "".join(_parsed(from_latex(latex)).itertext()) == letters


def test_aligned_equations_are_a_table_that_meets_at_the_equals_signs():
    latex = r"\begin{aligned} a &= b = c \\ &= d \end{aligned}"
    assert typeset(f"${latex}$") == [from_latex(latex)]
    root = _parsed(from_latex(latex, display=True))
    cells = [("".join(each.itertext()), each.get("columnalign")) for each in root.iter("mtd")]
    assert cells == [("a", "right"), ("=b=c", "left"), ("", "right"), ("=d", "left")]
    assert root.get("display") == "block"


def test_pure_latex_is_not_read_as_the_cores_notation():
    assert [each.text for each in _parsed(from_latex("abc / d")).iter("mi")] == list("abcd")


def test_markup_keeps_text_as_text():
    root = _parsed(from_latex(r"a < b \text{<b>\&</b>}"))
    assert "".join(root.itertext()) == "a<b<b>&</b>"
    assert not list(root.iter("b"))


def _parsed(formula):
    return ET.fromstring(markup(formula))


@pytest.mark.parametrize("formula", [r"\foo x", "{", r"\frac{1}", "a & b"])
def test_a_broken_formula_is_named(formula):
    with pytest.raises(InputError, match="cannot be typeset"):
        typeset(f"${formula}$")
