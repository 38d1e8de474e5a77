"""Formulas between dollar signs, typeset as MathML.

A formula is LaTeX, or is written as the core writes its own, with symbols: `exp(zₖ) / Σₗ exp(zₗ)`.
"""

import html
import re
import unicodedata
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from regviz.core import formulas
from regviz.core.checks import InputError
from regviz.figures.scene import Math, Part

# A dollar sign opens only before a non-space and closes only after one, so prices stay text.
FORMULA = re.compile(r"\$(?=\S)([^$]*[^$\s])\$(?!\d)")
DOUBLED = re.compile(r"\$\$\s*([^$]*[^$\s])\s*\$\$")  # read as $…$
ATTRIBUTES = {"mathvariant", "stretchy", "width", "accent", "form", "linethickness"}
SPELLINGS = [
    (r"λmax", r"λ_{\\text{max}}"),
    (r"(?<![\\{a-zA-Z])(?!exp|log)([a-zA-Z]{3,}|sd)(?![a-zA-Z])", r"\\text{\1}"),
    (r"(?<!\\)(exp|log)(?![a-z])", r"\\\1"),
    (r"(?<=[\w)]) (?=\\(log|exp|text))|(?<=\\log) (?![(\[])|(?<=\d) (?=\d)", r"\\,"),
    (r"(\\text\{\w+\}) (?=[\w√])", r"\1\\,"),
    (r"√\(([^()]*)\)", r"\\sqrt{\1}"),
    (r"\^\(([^()]*)\)", r"^{\1}"),
    (r"[₀-₉ₖₗᵢ]+", lambda small: f"_{{{unicodedata.normalize('NFKC', small[0])}}}"),
    (r"[⁻⁰¹²³⁴-⁹ᵀ]+", lambda small: f"^{{{unicodedata.normalize('NFKC', small[0])}}}"),
]
SYMBOLS = str.maketrans(
    {"−": "-", "×": r"\times ", "·": r"\cdot ", "½": r"\tfrac{1}{2}", "Σ": r"\sum ", "Π": r"\prod "}
    | {"≥": r"\ge ", "←": r"\leftarrow ", "∂": r"\partial ", "⊗": r"\otimes ", "′": "'"}
)


def typeset(text: str) -> list[Part]:
    """The text, with its formulas typeset. A user's words must not be part of it."""
    parts: list[Part] = []
    for place, piece in enumerate(FORMULA.split(DOUBLED.sub(r"$\1$", text))):
        if place % 2 == 0:
            parts.append(re.sub(r"^ = ", " =\N{NO-BREAK SPACE}", piece) if parts else piece)
            continue
        # A browser cannot break a formula, so each side of an equation is one of its own.
        formula, comma, definition = piece.partition(", with ")
        first, *sides = _split(formula, " = ") if len(formula) > 20 else [formula]
        if sides and len(first) < 6:
            first = f"{first} = {sides.pop(0)}"
        parts += [_math(first), *(_math(f"= {side}") for side in sides)]
        if comma:
            parts += [comma, _math(definition)]
    return [part for part in parts if part != ""]


def definitions(text: str) -> list[str]:
    """A sentence, for `typeset`, on each function that the text uses."""
    return [
        f"Here ${call} = {value}$ is {words}." if value else f"Here ${call}$ is {words}."
        for name, (call, value, words) in formulas.FUNCTIONS.items()
        if f"{name}(" in text
    ]


def meanings(*shown: str) -> str:
    """Those sentences, for several formulas."""
    return " ".join(definitions(" ".join(shown)))


def plain(text: str) -> str:
    """The text with its formulas as they were written, for where nothing is typeset."""
    return FORMULA.sub(r"\1", text)


@lru_cache(1024)
def _math(formula: str) -> Math:
    from latex2mathml.converter import convert_to_element

    latex = _with_fractions(formula)
    for pattern, spelling in SPELLINGS:
        latex = re.sub(pattern, spelling, latex)  # type: ignore[call-overload]
    try:
        return Math(_tree(convert_to_element(latex.translate(SYMBOLS))))
    except Exception as error:  # the converter's errors have no common base
        raise InputError(f"The formula ${formula}$ cannot be typeset.") from error


def _with_fractions(formula: str) -> str:
    """Each term "a / b" outside brackets, as a fraction."""
    pieces = _split(formula, r"(^= | [+−=≥←] |^−)")
    for place, term in enumerate(pieces):
        if len(sides := _split(term, " / ")) == 2:
            over, under = (
                side[1:-1] if side[0] + side[-1] == "()" and len(_split(side, " ")) == 1 else side
                for side in sides
            )
            pieces[place] = rf"\frac{{ {over} }}{{ {under} }}"
    return "".join(pieces)


def _split(formula: str, pattern: str) -> list[str]:
    """`re.split`, outside brackets alone."""
    pieces, start = [], 0
    for found in re.finditer(pattern, formula):
        before = formula[: found.start()]
        if sum(map(before.count, "([{")) == sum(map(before.count, ")]}")):
            pieces += [formula[start : found.start()], *found.groups()]
            start = found.end()
    return [*pieces, formula[start:]]


def _tree(node: Element, before: Element | None = None) -> list[Any]:
    attributes = {name: value for name, value in node.attrib.items() if name in ATTRIBUTES}
    text = html.unescape(node.text or "")
    if text.startswith("\\") or (node.tag == "mfrac" and len(node) != 2):
        raise ValueError(text)
    follows = before is not None and before.tag == "mo" and html.unescape(before.text or "")
    if text in ("∂", "/", "|") or (text == "−" and follows in ("(", "[", "=", "≥")):
        # MathML would space them as it does a plus.
        attributes |= {"lspace": "0", "rspace": "0"}
    if text in ("∑", "∏"):
        attributes["largeop"] = "false"
    return [node.tag, attributes, *([text] if text else map(_tree, node, [None, *node]))]
