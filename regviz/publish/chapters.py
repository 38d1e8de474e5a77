"""A chapter as HTML with its figures' first scenes, and the stored states of each figure."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape

from regviz.exercises import of_chapter
from regviz.experiment.cache import Cache
from regviz.figures.scene import Scene
from regviz.lessons.chapter import Block, at_line, read_chapter
from regviz.lessons.figure import Figure
from regviz.publish.explorer import Explorer
from regviz.publish.states import States, states
from regviz.scenario.course import BUILT_IN, Course
from regviz.stage import offline
from regviz.stage.sweeps import MOST_STOPS

WITHOUT_SCRIPTS = "This {} needs scripts. To use it, open this page in a browser tab of its own."


@dataclass(frozen=True)
class Addresses:
    """Where a chapter's links lead."""

    of: Callable[[str, str], str | None]  # from "chapter" or "practice", and a chapter's name
    app: str | None  # ends with a slash


def _explorer(course: Course, name: str, block: Block, cache: Cache) -> Explorer:
    """A built-in chapter keeps its built-in data, even if a course's table has the same name."""
    owner = BUILT_IN if name in BUILT_IN.chapters else course
    return Explorer(owner, block.subject, cache, in_chapter=True)


def block_states(course: Course, name: str, place: int, max_stops: int = MOST_STOPS) -> States:
    """Every state that the controls of one figure or check can reach."""
    block = read_chapter(course, name).blocks[place]
    with at_line(block.line):
        return states(_explorer(course, name, block, Cache(16_000_000)), {}, max_stops)


def first_scenes(course: Course, name: str) -> list[tuple[Scene, int]]:
    """The scene and the step with which each block opens. These are quicker to make than states."""
    cache, blocks = Cache(16_000_000), read_chapter(course, name).blocks
    explorers = (_explorer(course, name, block, cache) for block in blocks)
    return [
        (each.standalone(each.scene(each.first), {}), each.first.display.step) for each in explorers
    ]


def chapter_html(
    course: Course, name: str, scenes: list[tuple[Scene, int]], addresses: Addresses
) -> str:
    """The text, and after it the scenes, so that a browser can show the text first."""
    chapter, blocks, number = read_chapter(course, name), [], 0
    for place, (block, (scene, _)) in enumerate(zip(chapter.blocks, scenes, strict=True)):
        number += isinstance(block.subject, Figure)
        blocks.append(_block_html(block, place, number, scene, addresses.app))
    data = (
        offline.scene_element(scene, step, f"scene-{place}")
        for place, (scene, step) in enumerate(scenes)
    )
    ending = ""
    if of_chapter(name) and (address := addresses.of("practice", name)):
        ending = f'<p><a class="rv-go-on" href="{escape(address)}">Practice this chapter →</a></p>'
    return chapter.html(blocks, partial(addresses.of, "chapter"), ending) + "".join(data)


def _block_html(block: Block, place: int, number: int, scene: Scene, app: str | None) -> str:
    rows = bool(scene.controls) + bool(
        scene.player and not scene.player.hidden
    )  # of controls, on a phone
    room = f"--rv-panels: {min(2, len(scene.panels))}; --rv-rows: {rows}"
    if not isinstance(figure := block.subject, Figure):
        return (
            '<aside class="rv-check" aria-label="Check your understanding">'
            f'<b>Check your understanding</b><div data-block="{place}" style="{room}">'
            f"<noscript>{WITHOUT_SCRIPTS.format('question')}</noscript></div></aside>"
        )
    address = f"{app}{figure.page}?{figure.link.removeprefix('?')}"
    link = f' <a class="rv-open" target="_blank" href="{escape(address)}">Open in the app ↗</a>'
    return (
        f'<figure><div data-block="{place}" style="{room}">'
        f"<noscript>{WITHOUT_SCRIPTS.format('figure')}</noscript></div>"
        f"<figcaption><b>Figure {number}.</b> {block.caption}{link if app else ''}"
        "</figcaption></figure>"
    )
