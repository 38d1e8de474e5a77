"""Terms: a column, `log(a)`, a power `a^2`, or a product of those, `a:b`. None is run as code."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import MAX_DEGREE, MAX_MAGNITUDE, InputError
from regviz.core.problem.variables import Variable, columns_of

MAX_FACTORS = 4
_LOG = re.compile(r"\s*(?:log|ln)\s*\((.+)\)\s*", re.IGNORECASE)
_POWER = re.compile(r"(.+?)(?:(?:\^|\*\*)\s*([-+.\d]{1,9})|([²³]))\s*")


@dataclass(frozen=True)
class Factor:
    """A column, its natural logarithm, or a power of it."""

    column: str
    power: int = 1
    log: bool = False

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
                    f"{self} needs numbers, and {owner.name} is a category. A category can only "
                    "be multiplied by another column."
                )
        if math.prod(len(each.features) for each in owners) > 10_000:
            raise InputError(f"{self} would make too many features. Leave it out.")
        binary = all(each.is_indicator for each in owners)
        return [
            Variable(":".join(map(Factor.written, self.factors, names)), zero_or_one=binary)
            for names in product(*(each.features for each in owners))
        ]

    def values(self, inputs: Sequence[Variable], X: Array) -> Array:
        """`(n, features)`, from rows of the inputs' features."""
        result, places = np.ones((len(X), 1)), columns_of(inputs)
        for factor in self.factors:
            values = X[:, places[factor.column]]
            if factor.log and (values <= 0).any():
                raise InputError(no_log(factor.column, f"is {values.min():g}"))
            with np.errstate(over="ignore", invalid="ignore"):
                values = np.log(values) if factor.log else values**factor.power
                result = (result[:, :, None] * values[:, None, :]).reshape(len(X), -1)
        if not np.abs(result).max(initial=0) <= MAX_MAGNITUDE:
            raise InputError(f"{self} is too large to compute with. Use other units.")
        return result


def no_log(column: str, cause: str) -> str:
    """What the user is told of a value that has no logarithm."""
    return f"log({column}) needs values above 0, and {column} {cause}."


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
        if found := _LOG.fullmatch(text):
            return Factor(find(found[1]), log=True)
        if not (found := _POWER.fullmatch(text)):
            if "*" in text:
                raise InputError(f"“{text}” is no column. Write a product as a:b.") from None
            raise
    column, power = find(found[1]), found[2] or str(2 + "²³".index(found[3]))
    if not (power.isdecimal() and 1 <= int(power) <= MAX_DEGREE):
        raise InputError(f"In {text}, the power must be a whole number from 1 to {MAX_DEGREE}.")
    return Factor(column, int(power))
