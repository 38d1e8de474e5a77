"""The forms that a setting can take: its range, and how it is written in a link."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


class Form(ABC):
    """Text ↔ value. `read` raises ValueError for text that is not `expected`."""

    @property
    @abstractmethod
    def expected(self) -> str:
        """What is allowed, to finish the sentence "It must be …"."""

    @abstractmethod
    def read(self, text: str) -> Any:
        """The value that this text stands for."""

    def write(self, value: Any) -> str:
        """Text that reads back as exactly this value."""
        return str(value)


@dataclass(frozen=True)
class Number(Form):
    low: float
    high: float

    @property
    def expected(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def read(self, text: str) -> float:
        if not self.low <= (value := float(text)) <= self.high:
            raise ValueError(text)
        return value

    def write(self, value: float) -> str:
        return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


@dataclass(frozen=True)
class Whole(Form):
    low: int
    high: int

    @property
    def expected(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def read(self, text: str) -> int:
        if not (value := Number(self.low, self.high).read(text)).is_integer():
            raise ValueError(text)
        return int(value)


@dataclass(frozen=True)
class OneOf(Form):
    keys: Collection[str]
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names for some of them

    @property
    def expected(self) -> str:
        return f"one of {', '.join(self.keys)}"

    def read(self, text: str) -> str:
        key = text.strip().lower()
        if (key := self.aliases.get(key, key)) not in self.keys:
            raise ValueError(text)
        return key


class Flag(Form):
    expected = "0 or 1"

    def read(self, text: str) -> bool:
        return OneOf(("0", "1", "false", "true")).read(text) in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Name(Form):
    """Text of the user's own, such as a class label."""

    shortest: int = 1
    longest: int = 250

    @property
    def expected(self) -> str:
        return f"a name of at most {self.longest:,} characters"

    def read(self, text: str) -> str:
        if not self.shortest <= len(text) <= self.longest:
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Character(Form):
    allowed: str

    @property
    def expected(self) -> str:
        return f"one of {' '.join(map(repr, self.allowed))}"

    def read(self, text: str) -> str:
        if len(text) != 1 or text not in self.allowed:
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Names(Form):
    """A tuple of names. A backslash goes before a comma or a backslash that is part of one."""

    most: int
    least: int = 0

    @property
    def expected(self) -> str:
        return f'up to {self.most} names with "," between them'

    def read(self, text: str) -> tuple[str, ...]:
        parts = re.findall(r"(?:\\[\\,]|[^,])+", text)
        if not self.least <= len(parts) <= self.most:
            raise ValueError(text)
        return tuple(Name(1, 500).read(re.sub(r"\\([\\,])", r"\1", part)) for part in parts)

    def write(self, value: tuple[str, ...]) -> str:
        return ",".join(re.sub(r"[\\,]", r"\\\g<0>", name) for name in value)


@dataclass(frozen=True)
class Pairs(Form):
    """A tuple of (name, text), each written name:text. The text may be empty.

    A backslash goes before a comma, a colon or a backslash that is part of either.
    """

    most: int

    @property
    def expected(self) -> str:
        return f'up to {self.most:,} pairs such as age:99, with "," between them'

    def read(self, text: str) -> tuple[tuple[str, ...], ...]:
        pair = r"((?:\\.|[^\\,:]){1,500}):((?:\\.|[^\\,]){0,500})"
        if text and not re.fullmatch(rf"{pair}(,{pair}){{0,{self.most - 1}}}", text):
            raise ValueError(text)
        return tuple(
            tuple(re.sub(r"\\(.)", r"\1", part) for part in each) for each in re.findall(pair, text)
        )

    def write(self, value: tuple[tuple[str, str], ...]) -> str:
        return ",".join(
            ":".join(re.sub(r"[\\,:]", r"\\\g<0>", part) for part in each) for each in value
        )


@dataclass(frozen=True)
class Several(Form):
    """A tuple of values of one form."""

    item: Form
    most: int
    least: int = 1
    separator: str = ","

    @property
    def expected(self) -> str:
        count = self.most if self.least == self.most else f"up to {self.most}"
        return f'{count} values with "{self.separator}" between them, each {self.item.expected}'

    def read(self, text: str) -> tuple[Any, ...]:
        parts = text.split(self.separator) if text else []
        if not self.least <= len(parts) <= self.most:
            raise ValueError(text)
        return tuple(self.item.read(part) for part in parts)

    def write(self, value: tuple[Any, ...]) -> str:
        return self.separator.join(self.item.write(item) for item in value)


@dataclass(frozen=True)
class Record(Form):
    """A tuple of values, each with a name and a form of its own."""

    parts: Mapping[str, Form]

    @property
    def expected(self) -> str:
        return ":".join(self.parts)

    def read(self, text: str) -> tuple[Any, ...]:
        pairs = zip(self.parts.values(), text.split(":"), strict=True)
        return tuple(form.read(part) for form, part in pairs)

    def write(self, value: tuple[Any, ...]) -> str:
        return ":".join(
            form.write(part) for form, part in zip(self.parts.values(), value, strict=True)
        )


@dataclass(frozen=True)
class OrNothing(Form):
    """A value of another form, or no text for None."""

    item: Form

    @property
    def expected(self) -> str:
        return self.item.expected

    def read(self, text: str) -> Any:
        return self.item.read(text) if text else None

    def write(self, value: Any) -> str:
        return "" if value is None else self.item.write(value)


def tidy(value: float, span: float) -> float:
    """Round a dragged value to about a thousandth of the span, to keep links short."""
    return round(float(value), 3 - math.ceil(math.log10(span))) + 0.0


ONE = Number(-1e15, 1e15)
PAIR = Several(ONE, 2, 2)  # a point on a chart
