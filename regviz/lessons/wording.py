"""A lesson's words for the stage: the clauses that hold, with their numbers and formulas."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.checks import InputError
from regviz.figures import look
from regviz.figures.maths import FORMULA, typeset
from regviz.figures.scene import Live, Only, Part
from regviz.lessons.facts import DIGITS, FACTS, IN_OWN_UNITS, WEIGHT, fact
from regviz.scenario.course import Clause, Lesson

Facts = Callable[[str], Any]
NAME = re.compile(r"\{(\w+|weight:[^{}]+)\}")
WORDS_IN_BRACES = re.compile(r"\{\s*([^\W\d][\w\s-]+?|weight\s*:[^{}]+?)\s*\}", re.IGNORECASE)
LONE_NAME = re.compile(rf"(?<![\w}}\]^]){NAME.pattern}")  # not an argument, as in \frac{1}{n}
OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Mult: operator.mul,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def answer(lesson: Lesson, facts: Facts) -> list[Part]:
    """The clauses that hold. One that holds at only some steps is shown at those steps."""
    parts: list[Part] = []
    for clause in _clauses(lesson):
        holds = np.asarray(_value(_parsed(clause.get("when", "True")), facts), dtype=bool)
        for text, steps in ((clause["say"], holds), (clause.get("otherwise"), ~holds)):
            if text and steps.any():
                words = filled(f"{text} ", facts)
                parts += words if steps.all() else [Only(words, steps)]
    return parts


def filled(text: str, facts: Facts) -> list[Part]:
    """Formulas are typeset first, so a fact, which may hold a user's words, stays text."""
    written = NAME.sub(lambda name: getattr(formulas, name[1], name[0]), text)
    parts: list[Part] = []
    for part in typeset(written):
        if not isinstance(part, str):
            parts.append(part)
            continue
        for place, piece in enumerate(NAME.split(WORDS_IN_BRACES.sub(_respelled, part))):
            parts += _shown(piece, facts(piece)) if place % 2 else [piece]
    return parts


def _respelled(braces: re.Match[str]) -> str:
    """{ Training loss } means {training_loss}. Other words in braces stay as they are."""
    kind, colon, weight = braces[1].partition(":")
    name = "_".join(kind.lower().replace("-", " ").split()) + colon + weight
    return f"{{{name}}}" if colon or name in FACTS else braces[0]


def check(lesson: Lesson) -> None:
    """Raise InputError for a name, a condition or a formula that no scenario could make work."""

    def anything(name: str) -> float:
        fact(name)
        return 0.0

    if not any((each["say"] + each.get("otherwise", "")).strip() for each in _clauses(lesson)):
        raise InputError("Its “answer” is empty.")
    for clause in _clauses(lesson):
        _value(_parsed(clause.get("when", "True")), anything)
    for text in _texts(lesson):
        filled(text, anything)


def names_shown_as_text(lesson: Lesson) -> list[str]:
    """A message for each name in braces that would show as it is written, and not as a number."""
    inside = " ".join(each for text in _texts(lesson) for each in FORMULA.findall(text))
    outside = " ".join(FORMULA.sub("", text) for text in _texts(lesson))
    in_formulas = [
        f"{{{name}}} is inside a formula, so its name shows and not its value. Put it outside "
        "the dollar signs."
        for name in LONE_NAME.findall(inside)
        if name in FACTS or name.startswith(WEIGHT)
    ]
    unknown = [
        f"{braces[0]} is not a live number, so students see these words."
        for braces in WORDS_IN_BRACES.finditer(outside)
        if not NAME.fullmatch(_respelled(braces))
    ]
    return list(dict.fromkeys(in_formulas + unknown))


def _texts(lesson: Lesson) -> list[str]:
    answers = [each.get(key, "") for each in _clauses(lesson) for key in ("say", "otherwise")]
    return [lesson.predict, lesson.move, *lesson.choices, *lesson.choices.values(), *answers]


def _shown(name: str, value: Any) -> list[Part]:
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return [value]
    if np.asarray(value).dtype == bool:
        return [Live(np.atleast_1d(value).astype(int), names=("no", "yes"))]
    if name.startswith(WEIGHT) or name in IN_OWN_UNITS:
        return [look.significant(value, 3)]
    if name not in DIGITS:
        return [f"{value:g}".replace("-", "−")]
    return [Live(value, DIGITS[name]) if np.ndim(value) else look.number(value, DIGITS[name])]


def _clauses(lesson: Lesson) -> list[dict[str, str]]:
    given: list[Clause] = [lesson.answer] if isinstance(lesson.answer, str) else lesson.answer
    clauses = [{"say": each} if isinstance(each, str) else each for each in given]
    for clause in clauses:
        words = {key for key, value in clause.items() if isinstance(value, str)}
        if "say" not in words or clause.keys() - (words & {"say", "when", "otherwise"}):
            raise InputError("A clause has “say”, and may have “when” and “otherwise”, all text.")
    return clauses


def _parsed(condition: str) -> ast.expr:
    try:
        return ast.parse(condition.strip(), mode="eval").body
    except SyntaxError as error:
        raise InputError(f"The condition “{condition}” cannot be read.") from error


def _value(node: ast.expr, facts: Facts) -> Any:  # noqa: PLR0911 - one for each kind of node
    """Conditions compare facts and numbers. Nothing in them is run as code."""
    match node:
        case ast.Constant(value=int() | float() as constant):
            return constant
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, facts)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return np.logical_not(_value(operand, facts))
        case ast.Name(id=name) if not isinstance(number := facts(name), str | list):
            return number
        case ast.Call(ast.Name("weight"), [ast.Constant(str() as name)], []):
            return facts(WEIGHT + name)
        case ast.BoolOp(op=op, values=terms):
            return reduce(OPERATORS[type(op)], (_value(term, facts) for term in terms))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(left, facts), _value(right, facts))
    raise InputError(f"“{ast.unparse(node)}” is not a comparison of live numbers.")
