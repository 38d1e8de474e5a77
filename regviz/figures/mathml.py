"""LaTeX as a tree of MathML that every browser draws alike.

latex2mathml writes MathML 3. Chromium draws only MathML Core, which has no `mathvariant` and no
`columnalign`, so those become Unicode's mathematical letters and CSS.
"""

import html
import re
import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

Tree = list[Any]  # [tag, attributes, *children], where a child is a tree or text

# Any other attribute is dropped, so a formula can carry no link and no style of its own.
ATTRIBUTES = {
    *("mathvariant", "stretchy", "width", "accent", "form", "linethickness", "columnalign"),
    *("displaystyle", "minsize", "maxsize"),
}
# LaTeX that the converter gets wrong, and what to give it instead.
SYNONYMS = [
    (r"\\(begin|end)\{(aligned|align|split)\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(gathered|gather\*?)\}", r"\\\1{matrix}"),
    (r"\\begin\{vmatrix\}", r"\\left|\\begin{matrix}"),
    (r"\\end\{vmatrix\}", r"\\end{matrix}\\right|"),
    (r"\\(begin|end)\{equation\*?\}|\\!", ""),
    (r"\\arg\s*\\(max|min)", r"\\operatorname{arg\1}"),
    (r"\\mathrm\{([A-Za-z])\}", r"\\text{\1}"),
    (r":=|\\coloneqq", "≔"),
]
RELATIONS = set("≔:≈≠≤≥∝∼→←∈")
UNSPACED = set("∂∇/|‖⊤")  # MathML would space these as it does a plus sign
BEFORE_A_SIGN = set("([{=≔,<>≤≥≈←→×⋅")  # a plus or minus after one of these is a sign
HAVE_LIMITS = {"max", "min", "argmax", "argmin", "lim", "sup", "inf"}
THIN_SPACE: Tree = ["mspace", {"width": "0.167em"}]


def convert(latex: str, display: bool = False) -> Tree:
    """The formula's `math` element. Broken LaTeX raises an exception, of any kind."""
    from latex2mathml.converter import convert_to_element

    for pattern, synonym in SYNONYMS:
        latex = re.sub(pattern, synonym, latex)
    root = convert_to_element(latex, display="block" if display else "inline")
    return ["math", {"display": "block"} if display else {}, *_children(root, display)]


def serialize(tree: Any) -> str:
    """The tree as markup, with all its text escaped."""
    if isinstance(tree, str):
        return html.escape(tree)
    tag, attributes, *children = tree
    written = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{''.join(map(serialize, children))}</{tag}>"


def _element(node: Element, display: bool) -> Tree:
    attributes = {name: value for name, value in node.attrib.items() if name in ATTRIBUTES}
    if text := html.unescape(node.text or ""):
        return _token(node.tag, attributes, text, display)
    if node.tag == "mfrac" and len(node) != 2:
        raise ValueError("A fraction needs two parts.")
    tag, children = node.tag, _children(node, display)
    if tag == "mtable":
        _lay_out_columns(children, equations="columnspacing" in node.attrib)
    if display and tag == "msub" and _text(children[0]) in HAVE_LIMITS:
        tag = "munder"
    if tag == "msup" and _text(children[1]) == "′":  # the font has already raised it
        tag = "mrow"
    return [tag, attributes, *children]


def _token(tag: str, attributes: dict[str, str], text: str, display: bool) -> Tree:
    """A symbol, a number or some words."""
    if tag == "mtext":
        text = re.sub(r"\\([&%$#_])", r"\1", text)
    if text.startswith("\\") or (tag, text) == ("mi", "&"):
        raise ValueError(f"Unknown LaTeX: {text}")
    if attributes.get("mathvariant", "normal") != "normal":
        style = attributes.pop("mathvariant").upper()
        text = "".join(_styled(letter, style) for letter in text)
    if tag == "mi" and text in RELATIONS:
        tag = "mo"
    elif tag == "mo" and _is_word(text):
        tag = "mi"
    elif tag == "mi" and re.fullmatch("[Α-Ω∇]", text):  # LaTeX sets Greek capitals upright
        attributes["mathvariant"] = "normal"
    if text in UNSPACED:
        attributes |= {"lspace": "0", "rspace": "0"}
    if text in ("∑", "∏") and not display:
        attributes["largeop"] = "false"
    return [tag, attributes, text]


def _children(node: Element, display: bool) -> list[Tree]:
    """The node's children, with LaTeX's spacing around signs and the names of functions."""
    children = [_element(child, display) for child in node]
    if node.tag not in ("mrow", "mtd", "mstyle", "msqrt"):
        return children
    spaced = []
    for before, child in pairwise([["mo", {}, "("], *children]):  # a row starts as a bracket does
        if _text(child) in ("−", "+") and _text(before) in BEFORE_A_SIGN:
            child[1] |= {"lspace": "0", "rspace": "0"}
        after_name = _is_function(before) and _is_operand(child) and not _opens_bracket(child)
        if after_name or (_is_function(child) and (_is_operand(before) or _text(before) == ")")):
            spaced.append(THIN_SPACE)
        spaced.append(child)
    return spaced


def _lay_out_columns(rows: list[Tree], equations: bool) -> None:
    """Align each cell with CSS. The two sides of an equation have no gap between them."""
    for row in rows:
        for place, cell in enumerate(row[2:]):
            gap = "0" if place == 0 or (equations and place % 2) else "0.9em"
            side = cell[1].get("columnalign")
            align = f";text-align:-webkit-{side}" if side in ("left", "right") else ""
            cell[1]["style"] = f"padding:0.2em 0 0.2em {gap}{align}"


def _text(tree: Tree) -> str:
    return tree[2] if len(tree) == 3 and isinstance(tree[2], str) else ""


def _is_word(text: str) -> bool:
    return len(text) > 1 and text.isalpha()


def _is_function(tree: Tree) -> bool:
    named = tree[2] if tree[0] in ("msub", "msup", "munder") else tree
    return named[0] == "mi" and _is_word(_text(named))


def _is_operand(tree: Tree) -> bool:
    return tree[0] not in ("mo", "mspace") and len(tree) > 2


def _opens_bracket(tree: Tree) -> bool:
    return tree[0] == "mrow" and _text(tree[2]) in ("(", "[")


def _styled(letter: str, style: str) -> str:
    """Unicode's letter in a style such as BOLD-ITALIC. Digits have no italic, and stay upright."""
    letters, upright = _styled_letters(), style.removesuffix("-ITALIC")
    return letters.get((style, letter)) or letters.get((upright, letter), letter)


@cache
def _styled_letters() -> dict[tuple[str, str], str]:
    """(style, plain letter) → styled letter, from Unicode's own names."""
    letters = {}
    style = re.compile(r"(?:MATHEMATICAL )?(.+?) (?:CAPITAL|SMALL|DIGIT|NABLA|\w+ SYMBOL)")
    for styled in map(chr, (*range(0x2102, 0x2135), *range(0x1D400, 0x1D800))):
        kind, _, plain = unicodedata.decomposition(styled).partition(" ")
        if kind == "<font>" and (found := style.match(unicodedata.name(styled))):
            letters[found[1].replace(" ", "-"), chr(int(plain, 16))] = styled
    return letters
