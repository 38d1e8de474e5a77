"""Read a formula as the screen writes it, so that tests can evaluate the very text."""

import re
import unicodedata

import numpy as np
import sympy
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from regviz.figures import look
from regviz.figures.scene import Advice, Live, Math, Only

t = sympy.Dummy(real=True)
SIGMOID = 1 / (1 + sympy.exp(-t))
FUNCTIONS = {
    "σ": SIGMOID,
    "dσ": SIGMOID.diff(t),
    "Φ": sympy.erfc(-t / sympy.sqrt(2)) / 2,
    "φ": sympy.exp(-(t**2) / 2) / sympy.sqrt(2 * sympy.pi),
    "huber": sympy.Piecewise((t**2 / 2, abs(t) <= 1), (abs(t) - 0.5, True)),
    "clip": sympy.Max(-1, sympy.Min(1, t)),
}
SPELLINGS = [
    (r"×10([⁻⁰¹²³⁴-⁹]+)", lambda power: "e" + unicodedata.normalize("NFKC", power[1])),
    (r"log ([σΦ]\([^()]*\))", r"log(\1)"),
    (r"log (p(?:_\d)?)", r"log(\1)"),
    (r"\[(.*)\]", r"(\1)"),
    (r"\|([^|]*)\|", r"Abs(\1)"),
    *zip(
        ["−", "[×·]", "½", "²", r"\^", "√", "π", "σ′"],
        ["-", "*", "(1/2)", "**2", "**", "sqrt", "*pi", "dσ"],
        strict=True,
    ),
]


def evaluate(text, values=None, classes=3, k=0, **functions):
    """The formula's value. `values` names its symbols and phrases; zₖ is `values["z"][k]`."""
    values = dict(values or {})
    text, _, definition = text.partition(", with ")
    if definition:
        name, meaning = definition.split(" = ")
        values[name] = evaluate(meaning, values)

    def summed(found):
        terms = (re.sub("[ₖₗ]", f"_{place}", found[1]) for place in range(classes))
        return f"({' + '.join(terms)})"

    text = re.sub(r"Σ[ₖₗ]? (exp\(z.(?: / c)?\)|y. z.)", summed, text).replace("ₖ", f"_{k}")
    for name, place in re.findall(r"(\w)_(\d)", text):
        values[f"{name}_{place}"] = values[name][int(place)]
    for place, phrase in enumerate(sorted(values, key=len, reverse=True)):
        if not phrase.isidentifier():
            text, values[f"phrase{place}"] = text.replace(phrase, f"phrase{place}"), values[phrase]
    for pattern, spelling in SPELLINGS:
        text = re.sub(pattern, spelling, text)
    names = {name: sympy.Symbol(name) for name in values if name.isidentifier()}
    known = {name: sympy.Lambda(t, body) for name, body in FUNCTIONS.items()}
    known |= {name: sympy.Function(name) for name in functions}
    formula = parse_expr(text, known | names, (*standard_transformations, implicit_multiplication))
    used = sorted(formula.free_symbols, key=str)
    compute = sympy.lambdify(used, formula, [functions, "scipy", "numpy"])
    return np.asarray(compute(*(values[symbol.name] for symbol in used)), dtype=float)


def carry_out(rule, values):
    """The values after the assignments in a rule such as "v ← 0.9 v + g;  w ← w − v"."""
    values = dict(values)
    for assignment in rule.partition(", ")[0].split(";"):
        name, formula = assignment.split(" ← ")
        values[name.strip()] = evaluate(formula, values)
    return values


def spoken(text, step=0):
    """A scene's text at a step, with each typeset formula written out again."""
    match text:
        case str():
            return text.replace("\N{NO-BREAK SPACE}", " ")
        case Live(values, digits, _, names):
            value = np.asarray(values)[min(step, len(values) - 1)]
            return names[int(value)] if names else look.number(value, digits)
        case Only(inner, steps):
            return spoken(inner, step) if steps[min(step, len(steps) - 1)] else ""
        case Advice(inner):
            return spoken(inner, step)
        case Math(tree):
            return _written(tree)
    return "".join(spoken(part, step) for part in text)


def _written(tree):
    tag, _, *children = tree
    if children and isinstance(children[0], str):
        word = {"∑": "Σ", "⋅": "·"}.get(children[0], children[0])
        return f" {word} " if word in "=+×≥←" else word
    parts = list(map(_written, children))
    if tag == "msub":
        return parts[0] + parts[1].translate(str.maketrans("0123456789kli", "₀₁₂₃₄₅₆₇₈₉ₖₗᵢ"))
    patterns = {"mfrac": "(({}) / ({}))", "msup": "{}^({})", "msqrt": "√({})", "mspace": " "}
    return patterns[tag].format(*parts) if tag in patterns else "".join(parts)
