"""The questions of one piece of homework, which every format writes in its own way."""

import hashlib
import secrets
import xml.etree.ElementTree as ET
from collections.abc import Collection
from dataclasses import dataclass

from regviz.core.checks import InputError
from regviz.exercises import EXERCISES, Exercise, homework_variants
from regviz.exercises.question import PRECISION, Question, as_mathjax, html

USUAL_VARIANTS, MAX_VARIANTS = 50, 200
FEW_VARIANTS = 30  # with fewer, a copied answer can be right more than 5% of the time
DECIMAL_MARK = (
    "Type only the number, with the decimal mark of this site's language. In English, that is a "
    "point."
)


@dataclass(frozen=True)
class Homework:
    """Each exercise has the same number of variants."""

    seed: int
    variants: dict[Exercise, list[Question]]

    @classmethod
    def draw(cls, keys: Collection[str], count: int, seed: int) -> "Homework":
        """The same arguments give the same questions."""
        if not 1 <= count <= MAX_VARIANTS:
            raise InputError(
                f"The number of variants must be from 1 to {MAX_VARIANTS}, not {count}."
            )
        chosen = (exercise for key, exercise in EXERCISES.items() if key in keys)
        return cls(seed, {each: homework_variants(each, seed, count) for each in chosen})

    @property
    def name(self) -> str:
        """It differs for other questions, so that one import never replaces or joins another."""
        texts = str([question.text for each in self.variants.values() for question in each])
        return f"regviz-{hashlib.sha256(texts.encode()).hexdigest()[:6]}"


def random_seed() -> int:
    """Too large to find by trying every seed."""
    return 10**14 + secrets.randbelow(9 * 10**14)


def advice(count: int, seed: int) -> list[str]:
    """What a lecturer should know about these choices."""
    few = f"With fewer than {FEW_VARIANTS} variants, students can often copy a correct answer."
    short = "Students who have regviz could guess such a short seed, and so find the answers."
    return [
        text for text, applies in ((few, count < FEW_VARIANTS), (short, seed < 10**9)) if applies
    ]


def decimal(value: float) -> str:
    """A number in the one form that Moodle and Canvas both read safely."""
    return f"{round(value, 4) + 0.0:.4f}"


def question_html(question: Question) -> str:
    """What a student sees on a learning platform."""
    return html([*question.text, f"{PRECISION} {DECIMAL_MARK}"], as_mathjax)


def add(parent: ET.Element, path: str, text: str | None = None, **attributes: str) -> ET.Element:
    """Add nested elements such as "name/text". The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = ET.SubElement(parent, tag)
    parent.text, parent.attrib = text, attributes
    return parent


def xml_file(root: ET.Element) -> bytes:
    """In UTF-8."""
    return bytes(ET.tostring(root, "utf-8", xml_declaration=True))
