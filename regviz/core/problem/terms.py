"""Terms: a column, `log(a)`, a power `a^2`, or a product of those, `a:b`. None is run as code."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import MAX_DEGREE, MAX_MAGNITUDE, InputError
from regviz.core.problem.variables import Variable, columns_of

MAX_FACTORS = 4
POSSIBLE_TERMS = "a product a:b, a whole power a^2 or a logarithm log(a), where a and b are columns"
_LOG = re.compile(r"\s*(?:log|ln)\s*\((.+)\)\s*", re.IGNORECASE)
_POWER = re.compile(r"(.+?)(?:(?:\^|\*\*)\s*([-+.\d]{1,9})|([²³]))\s*")


@dataclass(frozen=True)
class Factor:
    """A column, its natural logarithm, or a power of it."""

    column: str
    power: int = 1
    log: bool = False
    with_baseline: bool = False  # of a category: its first level has an indicator too

    @property
    def plain(self) -> bool:
        """Whether it is the column itself."""
        return self.power == 1 and not self.log

    def written(self, name: str) -> str:
        """With this name for its column."""
        return name if self.plain else f"log({name})" if self.log else f"{name}^{self.power}"


@dataclass(frozen=True)
class Term:
    """The product of its factors."""

    factors: tuple[Factor, ...]
    # The products that make its features, if they are not just `factors`. See `with_codings`.
    codings: tuple[tuple[Factor, ...], ...] = ()

    @classmethod
    def read(cls, text: str, find: Callable[[str], str]) -> "Term":
        """`find` gives the column that a name means, or raises InputError. Such a name wins."""
        return cls(_factors(text, find, MAX_FACTORS))

    @property
    def plain(self) -> bool:
        """Whether it is just a column."""
        return len(self.factors) == 1 and self.factors[0].plain

    @property
    def columns(self) -> list[str]:
        """The columns that it is made from."""
        return list(dict.fromkeys(each.column for each in self.factors))

    def __str__(self) -> str:
        return ":".join(each.written(each.column) for each in self.factors)

    def variables(self, inputs: Sequence[Variable]) -> list[Variable]:
        """What its features stand for. A product with a category has one for each indicator."""
        named = {each.name: each for each in inputs}
        owners = [named[each.column] for each in self.factors]
        if self.plain:
            return owners
        for factor, owner in zip(self.factors, owners, strict=True):
            if owner.levels and (not factor.plain or owners.count(owner) > 1):
                raise InputError(
                    f"{self} needs numbers, but {owner.name} is a category. A category can only "
                    "be multiplied by another column."
                )
        if math.prod(len(each.levels) or 1 for each in owners) > 10_000:
            raise InputError(f"{self} would make too many features. Remove this term.")
        binary = all(each.is_indicator for each in owners)
        return [
            Variable(":".join(map(Factor.written, factors, names)), zero_or_one=binary)
            for factors in self.codings or [self.factors]
            for names in product(*(_names(each, named[each.column]) for each in factors))
        ]

    def values(self, inputs: Sequence[Variable], X: Array) -> Array:
        """`(n, features)`, from rows of the inputs' features."""
        places, products = columns_of(inputs), self.codings or [self.factors]
        return np.hstack([self._product(factors, places, X) for factors in products])

    def _product(self, factors: Sequence[Factor], places: dict[str, slice], X: Array) -> Array:
        result = np.ones((len(X), 1))
        for factor in factors:
            values = X[:, places[factor.column]]
            if factor.with_baseline:
                values = np.column_stack([1 - values.sum(axis=1), values])
            if factor.log and (values <= 0).any():
                raise InputError(no_log(factor.column, f"is {values.min():g}"))
            with np.errstate(over="ignore", invalid="ignore"):
                values = np.log(values) if factor.log else values**factor.power
                result = (result[:, :, None] * values[:, None, :]).reshape(len(X), -1)
        if not np.abs(result).max(initial=0) <= MAX_MAGNITUDE:
            raise InputError(
                f"The values of {self} are too large to compute with. Measure its columns in "
                "larger units."
            )
        return result


def _names(factor: Factor, owner: Variable) -> list[str]:
    baseline = [f"{owner.name} = {owner.levels[0]}"] if factor.with_baseline else []
    return [*baseline, *owner.features]


def with_codings(terms: Sequence[Term], inputs: Sequence[Variable]) -> list[Term]:
    """The terms, with the indicators that each needs beside the others, as in R and statsmodels.

    A product stands for a separate effect at every level of its categories. So dose:drug has a
    slope for each drug, and leaves out the baseline's slope only if dose is a term too.
    """
    categories = {Factor(each.name) for each in inputs if len(each.levels) > 1}
    spanned, coded = {(frozenset[Factor](), frozenset[Factor]())}, {}  # the intercept
    for term in sorted(terms, key=lambda each: len(categories.intersection(each.factors))):
        own = [each for each in term.factors if each in categories]
        numbers, parts = frozenset(term.factors) - categories, list[dict[Factor, bool]]()
        for subset in (each for size in range(len(own) + 1) for each in combinations(own, size)):
            if (numbers, frozenset(subset)) not in spanned:
                spanned.add((numbers, frozenset(subset)))
                parts.append(dict.fromkeys(subset, False))
        for category in own:  # a part without it, and the same with it, make all its levels
            for part in [each for each in parts if category in each]:
                if (rest := {key: part[key] for key in part if key != category}) in parts:
                    parts.remove(rest)
                    part[category] = True
        codings = tuple(
            tuple(
                replace(each, with_baseline=part.get(each, False))
                for each in term.factors
                if each in part or each not in categories
            )
            for part in parts
        )
        coded[term] = replace(term, codings=codings)
    return [coded[term] for term in terms]


def no_log(column: str, cause: str) -> str:
    """What the user is told of a value that has no logarithm."""
    return f"log({column}) needs values above 0, but {column} {cause}."


def _factors(text: str, find: Callable[[str], str], most: int) -> tuple[Factor, ...]:
    """A column's name may hold a colon, so each colon is tried as the end of the first factor."""
    try:
        return (_factor(text, find),)
    except InputError as whole:
        error = whole
    for place, colon in enumerate(list(re.finditer(":", text))[: 10 * (most > 1)]):
        try:
            first = _factor(text[: colon.start()], find)
        except InputError as part:
            error = error if place else part
        else:
            return (first, *_factors(text[colon.end() :], find, most - 1))
    raise error


def _factor(text: str, find: Callable[[str], str]) -> Factor:
    try:
        return Factor(find(text))
    except InputError:
        if not (found := _LOG.fullmatch(text) or _POWER.fullmatch(text)):
            _refuse_formula(text)
            raise
    try:
        column = find(found[1])
    except InputError:
        _refuse_formula(found[1], text)
        raise
    if found.re is _LOG:
        return Factor(column, log=True)
    power = found[2] or str(2 + "²³".index(found[3]))
    if not (power.isdecimal() and 1 <= int(power) <= MAX_DEGREE):
        raise InputError(f"In {text}, the power must be a whole number from 1 to {MAX_DEGREE}.")
    return Factor(column, int(power))


def _refuse_formula(name: str, text: str = "") -> None:
    """Raise InputError if a name that is no column looks like arithmetic or a function."""
    if re.search(r"\w\(|[+*/^]|\w ?- ?\d|\s-\s", name):
        raise InputError(
            f"“{(text or name).strip()}” is neither a column nor a term that regviz can make. A "
            f"term is {POSSIBLE_TERMS}. For anything else, add a column of those values to the "
            "table."
        ) from None
