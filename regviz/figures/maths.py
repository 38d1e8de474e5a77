"""Formulas between dollar signs, typeset as MathML.

A formula is LaTeX, or is written as the core writes its own, with symbols: `exp(zₖ) / Σₗ exp(zₗ)`.
"""

import re
import unicodedata
from functools import lru_cache

from regviz.core import formulas
from regviz.core.checks import InputError
from regviz.figures import mathml
from regviz.figures.scene import Math, Part

# A dollar sign opens only before a non-space and closes only after one, so prices stay text.
FORMULA = re.compile(r"\$(?=\S)([^$]*[^$\s])\$(?!\d)")
DOUBLED = re.compile(r"\$\$\s*([^$]*[^$\s])\s*\$\$")  # read as $…$
# LaTeX whose argument is words or a name, which the core's notation must leave as they are.
WORDS = re.compile(r"(\\(?:text[a-z]*|math[a-z]+|operatorname\*?|mbox)\s*\{[^{}]*\})")
OPENING, CLOSING = r"[(\[{]|\\left\b", r"[)\]}]|\\right\b"
SPELLINGS = [
    (r"λmax", r"λ_{\\text{max}}"),
    (r"(?<![\\{a-zA-Z])(?!exp|log)([a-zA-Z]{3,}|sd)(?![a-zA-Z])", r"\\text{\1}"),
    (r"(?<!\\)(exp|log)(?![a-z])", r"\\\1"),
    (r"(?<=[\w)]) (?=\\text)|(?<=\d) (?=\d)", r"\\,"),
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
        if r"\begin" in piece:
            parts.append(from_latex(piece))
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


@lru_cache(1024)
def from_latex(formula: str, display: bool = False) -> Math:
    """One formula in pure LaTeX, with no dollar signs. `display` sets it on a line of its own."""
    return _converted(formula, formula, display)


@lru_cache(256)
def aligned(left: str, *sides: str) -> Math:
    """Equations in the core's notation, with a line for each side that `left` is equal to."""
    lines = r" \\ ".join(f"&= {_as_latex(side)}" for side in sides)
    return from_latex(rf"\begin{{aligned}} {_as_latex(left)} {lines} \end{{aligned}}", True)


def markup(formula: Math) -> str:
    """The formula as a `<math>` element, which is safe to put in an HTML page."""
    return mathml.serialize(formula.tree)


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


@lru_cache(1024)
def _math(formula: str) -> Math:
    return _converted(_as_latex(formula), formula, display=False)


def _as_latex(formula: str) -> str:
    pieces = WORDS.split(_with_fractions(formula))
    for place in range(0, len(pieces), 2):
        for pattern, spelling in SPELLINGS:
            pieces[place] = re.sub(pattern, spelling, pieces[place])  # type: ignore[call-overload]
        pieces[place] = pieces[place].translate(SYMBOLS)
    return "".join(pieces)


def _converted(latex: str, as_written: str, display: bool) -> Math:
    try:
        return Math(mathml.convert(latex, display))
    except Exception as error:  # the converter's errors have no common base
        raise InputError(
            f"The formula ${as_written}$ cannot be typeset. Check its braces, and the spelling "
            "of its LaTeX commands."
        ) from error


def _with_fractions(formula: str) -> str:
    """Each term "a / b" outside brackets, as a fraction. A term in LaTeX keeps its slash."""
    pieces = _split(formula, r"(^= | (?:[-+−×=<>≤≥≈∝←]|:=) |^−)")
    for place, term in enumerate(pieces):
        if "\\" not in term and len(sides := _split(term, " / ")) == 2:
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
        opened, closed = (re.findall(each, before) for each in (OPENING, CLOSING))
        if len(opened) == len(closed):
            pieces += [formula[start : found.start()], *found.groups()]
            start = found.end()
    return [*pieces, formula[start:]]
