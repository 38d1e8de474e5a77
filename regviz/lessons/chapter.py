"""A chapter: Markdown with formulas, figures and checks, read once and written as HTML."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from regviz.core.checks import InputError, listing
from regviz.figures import maths
from regviz.lessons.figure import Figure
from regviz.scenario.course import Course

MAX_CHARACTERS, MAX_BLOCKS = 200_000, 30
OTHER_CHAPTER = "chapter:"  # begins a link such as chapter:loss#sigmoid
ANCHOR = re.compile(r"\s*\{#([\w-]+)\}$")


@dataclass(frozen=True)
class Block:
    """A live figure, or the key of a lesson that serves as a check."""

    subject: Figure | str
    line: int
    caption: str  # HTML


@dataclass(frozen=True, eq=False)
class Chapter:
    """All that its file says."""

    title: str
    description: str  # its first paragraph, as plain text
    sections: dict[str, str]  # the anchor and the title of each
    blocks: list[Block]
    tokens: list[Token]

    def html(self, blocks: Sequence[str], address_of: Callable[[str], str | None]) -> str:
        """`blocks` has the HTML of each block. `address_of` a chapter is None if it has none."""
        context = {"blocks": blocks, "address_of": address_of}
        text = _markdown().renderer.render(self.tokens, _markdown().options, context)
        links = "".join(
            f'<a href="#{escape(anchor)}">{escape(title)}</a>'
            for anchor, title in self.sections.items()
        )
        contents = f'<nav aria-label="Contents"><b>Contents</b>{links}</nav>'
        return f'<div class="rv-chapter">{contents}<article>{text}</article></div>'


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put the line's number before the message of any mistake."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"line {line}: {error}") from error


@lru_cache(32)
def read_chapter(course: Course, name: str) -> Chapter:
    """Raises InputError at the first mistake. Its message begins with the number of the line."""
    text = course.chapters[name]
    with at_line(1):
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"A chapter can have at most {MAX_CHARACTERS:,} characters.")
        tokens = _markdown().parse(text)
        if not tokens or tokens[0].tag != "h1":
            raise InputError("A chapter must begin with its title, as in “# My title”.")
    sections, blocks, line = dict[str, str](), list[Block](), 1
    for token, following in zip(tokens, [*tokens[1:], tokens[-1]], strict=True):
        line = token.map[0] + 1 if token.map else line
        if token.type == "heading_open" and token.tag != "h1":
            anchor = _take_anchor(following, sections)
            token.attrSet("id", anchor)
            sections |= {anchor: _plain(following)} if token.tag == "h2" else {}
        elif token.type == "fence" and token.info.strip() in ("figure", "check"):
            token.meta["block"] = len(blocks)
            blocks.append(_read_block(token, line, course))
        elif token.type == "container_step_open":
            token.meta["summary"] = _inline(token.info.strip().removeprefix("step"), line, course)
        _typeset(token, line, course)
    if len(blocks) > MAX_BLOCKS:
        raise InputError(
            f"line {blocks[MAX_BLOCKS].line}: A chapter can have {MAX_BLOCKS} figures."
        )
    title, description, *_ = (*(_plain(each) for each in tokens if each.type == "inline"), "")
    return Chapter(title, description, sections, blocks, tokens)


def _read_block(token: Token, line: int, course: Course) -> Block:
    try:  # the blank lines make TOML's own line numbers those of the file
        entry = tomllib.loads("\n" * line + token.content)
    except tomllib.TOMLDecodeError as error:
        quotes = "Put text that holds LaTeX in single quotes."
        raise InputError(f"line {line}: This block cannot be read. {error}. {quotes}") from error
    with at_line(line):
        if token.info.strip() == "check":
            if entry.keys() != {"lesson"} or str(entry["lesson"]) not in course.lessons:
                known = listing(course.lessons, 60)
                raise InputError(f'A check has one entry, lesson = "KEY". The keys are {known}.')
            return Block(str(entry["lesson"]), line, "")
        figure = Figure.read(entry, course)
    return Block(figure, line, _inline(figure.caption, line, course))


def _inline(text: str, line: int, course: Course) -> str:
    (token,) = _markdown().parseInline(text.strip())
    _typeset(token, line, course)
    context = {"address_of": lambda _: None}
    return str(_markdown().renderer.render([token], _markdown().options, context))


def _typeset(token: Token, line: int, course: Course) -> None:
    """Give each formula in the token its MathML,."""
    for each in token.children or [token]:
        line += each.type in ("softbreak", "hardbreak")
        with at_line(line):
            if each.type.startswith("math_"):
                formula = maths.from_latex(each.content.strip(), each.type != "math_inline")
                each.meta["mathml"] = maths.markup(formula)
            if (name := _linked_chapter(each)) is not None and name not in course.chapters:
                known = listing(course.chapters, 20)
                raise InputError(f"There is no chapter “{name}”. The chapters are {known}.")


def _linked_chapter(token: Token) -> str | None:
    address = str(token.attrGet("href") or "")
    is_chapter = address.startswith(OTHER_CHAPTER)
    return address.removeprefix(OTHER_CHAPTER).partition("#")[0] if is_chapter else None


def _take_anchor(heading: Token, taken: dict[str, str]) -> str:
    """The anchor that the heading ends with, which is removed. By default, one from its words."""
    last = heading.children[-1] if heading.children else heading
    if found := ANCHOR.search(last.content):
        last.content = last.content[: found.start()]
    anchor = found[1] if found else "-".join(re.findall(r"\w+", _plain(heading).lower()))
    return f"{anchor}-{len(taken)}" if anchor in taken or not anchor else anchor


def _plain(inline: Token) -> str:
    return "".join(
        " " if each.type == "softbreak" else each.content for each in inline.children or ()
    )


@cache
def _markdown() -> MarkdownIt:
    """Raw HTML stays text. Images are off, since nothing may be fetched from another host."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(container_plugin, "step")
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    templates = {
        "math_inline": '<span class="rv-math">{mathml}</span>',
        "math_inline_double": '<span class="rv-equation" tabindex="0">{mathml}</span>',
        "math_block": '<div class="rv-equation" tabindex="0">{mathml}</div>',
        "container_step_open": '<details class="rv-fold"><summary>{summary}</summary>',
        "container_step_close": "</details>",
        "table_open": '<div class="rv-table" tabindex="0"><table>',
        "table_close": "</table></div>",
    }
    for kind in templates:
        parser.add_render_rule(
            kind, lambda _, tokens, at, *__: templates[tokens[at].type].format(**tokens[at].meta)
        )
    parser.add_render_rule("fence", _write_fence)
    parser.add_render_rule("link_open", _write_link)
    return parser


def _write_fence(renderer: Any, tokens: list[Token], at: int, options: Any, context: Any) -> str:
    if "block" in tokens[at].meta:
        return str(context["blocks"][tokens[at].meta["block"]])
    return str(renderer.fence(tokens, at, options, context))


def _write_link(renderer: Any, tokens: list[Token], at: int, options: Any, context: Any) -> str:
    if (name := _linked_chapter(tokens[at])) is None:
        return str(renderer.renderToken(tokens, at, options, context))
    _, sign, anchor = str(tokens[at].attrs["href"]).partition("#")
    address = context["address_of"](name)
    return f'<a href="{escape(address + sign + anchor)}">' if address else "<a>"
