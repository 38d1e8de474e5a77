"""A chapter: Markdown with formulas, figures and checks, read once and written as HTML."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from itertools import chain, count, pairwise
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from regviz.core.checks import InputError, cause_of, listing
from regviz.figures import maths
from regviz.lessons.figure import Figure
from regviz.scenario.course import Course
from regviz.scenario.course_folder import with_backslashes

MAX_CHARACTERS, MAX_BLOCKS = 200_000, 30
OTHER_CHAPTER = "chapter:"  # begins a link such as chapter:loss#sigmoid
ANCHOR = re.compile(r"\s*\{#([\w-]+)\}$")
SCENE_ID = re.compile(r"scene-\d+")  # a page keeps the scenes of its figures under these ids


class Link(NamedTuple):
    """A link to a chapter. Its anchor may be empty."""

    chapter: str
    anchor: str
    line: int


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
    anchors: set[str]  # those of the subsections too
    blocks: list[Block]
    links: list[Link]
    tokens: list[Token]

    def html(
        self, blocks: Sequence[str], address_of: Callable[[str], str | None], ending: str = ""
    ) -> str:
        """`blocks` has the HTML of each block. `address_of` a chapter is None if it has none."""
        context = {"blocks": blocks, "address_of": address_of}
        text = _markdown().renderer.render(self.tokens, _markdown().options, context)
        links = "".join(
            f'<a href="#{escape(anchor)}">{escape(title)}</a>'
            for anchor, title in self.sections.items()
        )
        contents = f'<nav aria-label="Contents"><b>Contents</b>{links}</nav>'
        return f'<div class="rv-chapter">{contents}<article>{text}{ending}</article></div>'


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put the line's number before the message of any mistake."""
    try:
        yield
    except Exception as error:
        raise InputError(f"line {line}: {cause_of(error)}") from error


@lru_cache(32)
def read_chapter(course: Course, name: str) -> Chapter:
    """Raises InputError at the first mistake. Its message begins with the number of the line."""
    tokens = _parse(course.chapters[name])
    sections, anchors, blocks, links = dict[str, str](), set[str](), list[Block](), list[Link]()
    line = 1
    for token, following in pairwise([*tokens, tokens[-1]]):
        line = token.map[0] + 1 if token.map else line
        if token.type == "heading_open" and token.tag != "h1":
            anchors.add(anchor := _take_anchor(following, anchors))
            token.attrSet("id", anchor)
            sections |= {anchor: _plain(following)} if token.tag == "h2" else {}
        elif token.type == "container_step_open":
            summary = token.info.strip().removeprefix("step") or "Show the steps"
            token.meta["summary"] = _inline(summary, line)
        elif token.type == "fence" and token.info.strip() in ("figure", "check"):
            if len(blocks) == MAX_BLOCKS:
                raise InputError(
                    f"line {line}: A chapter can have at most {MAX_BLOCKS} figures and checks. "
                    "Split it into two files."
                )
            token.meta["block"] = len(blocks)
            blocks.append(_read_block(token, line, course))
        _typeset(token, line)
        links += _resolve_links(token, line, course)
    paragraphs = (text for start, text in pairwise(tokens) if start.type == "paragraph_open")
    description = next(map(_plain, paragraphs), "")
    return Chapter(_plain(tokens[1]), description, sections, anchors, blocks, links, tokens)


def _parse(text: str) -> list[Token]:
    """The tokens of a text that is short enough, has a title, and closes its folds."""
    if len(text) > MAX_CHARACTERS:
        line = text.count("\n", 0, MAX_CHARACTERS) + 1
        raise InputError(
            f"line {line}: A chapter can have at most {MAX_CHARACTERS:,} characters, and this "
            "line passes that limit. Split it into two files."
        )
    tokens, lines = _markdown().parse(text), text.split("\n")
    if not tokens or tokens[0].tag != "h1" or not _plain(tokens[1]):
        raise InputError("line 1: A chapter must begin with its title, as in “# My title”.")
    previous_start, previous_end = 0, 0
    for start, end in (t.map for t in tokens if t.map and t.type == "container_step_open"):
        # Markdown ends an open fold at the end of the file, or with the ::: of the next fold.
        if end == previous_end or ":::" not in "".join(lines[end : end + 1]):
            line = 1 + (previous_start if end == previous_end else start)
            raise InputError(f"line {line}: This fold has no end. End it with a line “:::”.")
        previous_start, previous_end = start, end
    return tokens


def _read_block(token: Token, line: int, course: Course) -> Block:
    try:
        entry = with_backslashes(tomllib.loads(token.content))
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        quotes = " Put text that holds LaTeX in single quotes." if "\\" in token.content else ""
        raise InputError(
            f"line {line + (int(found[1]) if found else 0)}: This {token.info.strip()} cannot be "
            f"read. {cause}.{quotes}"
        ) from error
    with at_line(line):
        if token.info.strip() == "check":
            return Block(_lesson_key(entry, course), line, "")
        figure = Figure.read(entry, course)
    return Block(figure, line, _inline(figure.caption, line))


def _lesson_key(entry: dict[str, Any], course: Course) -> str:
    if entry.keys() != {"lesson"}:
        raise InputError('A check has one entry, lesson = "KEY".')
    if (key := str(entry["lesson"]).strip().lower()) not in course.lessons:
        known = listing(course.lessons, 60)
        raise InputError(f"There is no lesson “{key}”. The lessons are {known}.")
    return key


def _inline(text: str, line: int) -> str:
    """The HTML of a caption or of a fold's title. A link to a chapter is plain text there."""
    (token,) = _markdown().parseInline(text.strip())
    _typeset(token, line)
    return str(_markdown().renderer.render([token], _markdown().options, {}))


def _parts(token: Token, line: int) -> Iterator[tuple[Token, int]]:
    """The token's children, or else the token, each with the line on which it begins."""
    for each in token.children or [token]:
        yield each, line
        line += 1 if each.type in ("softbreak", "hardbreak") else each.content.count("\n")


def _typeset(token: Token, first_line: int) -> None:
    """Give each formula in the token its MathML."""
    for each, line in _parts(token, first_line):
        if each.type.startswith("math_"):
            with at_line(line):
                formula = maths.from_latex(each.content.strip(), each.type != "math_inline")
            each.meta["mathml"] = maths.markup(formula)


def _resolve_links(token: Token, first_line: int, course: Course) -> list[Link]:
    """The token's links to chapters. Only one to a chapter of the course will get an address."""
    links = []
    for each, line in _parts(token, first_line):
        if (address := str(each.attrGet("href") or "")).startswith(OTHER_CHAPTER):
            name, _, anchor = unquote(address.removeprefix(OTHER_CHAPTER)).partition("#")
            links.append(link := Link(name.strip().lower(), anchor, line))
            if link.chapter in course.chapters:
                each.meta["link"] = link
    return links


def _take_anchor(heading: Token, taken: set[str]) -> str:
    """The anchor that the heading ends with, which is removed. By default, one from its words."""
    last = heading.children[-1] if heading.children else heading
    if found := ANCHOR.search(last.content):
        last.content = last.content[: found.start()]
    anchor = found[1] if found else "-".join(re.findall(r"\w+", _plain(heading).lower()))
    if not anchor or SCENE_ID.fullmatch(anchor):
        anchor = f"section-{anchor}".rstrip("-")
    numbered = (f"{anchor}-{number}" for number in count(2))
    return next(each for each in chain([anchor], numbered) if each not in taken)


def _plain(inline: Token) -> str:
    return "".join(
        " " if each.type in ("softbreak", "hardbreak") else each.content
        for each in inline.children or ()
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
    if not str(tokens[at].attrs["href"]).startswith(OTHER_CHAPTER):
        return str(renderer.renderToken(tokens, at, options, context))
    link = tokens[at].meta.get("link")
    if not link or not (address := context["address_of"](link.chapter)):
        return "<a>"
    fragment = f"#{quote(link.anchor)}" if link.anchor else ""
    return f'<a href="{escape(address + fragment)}">'
