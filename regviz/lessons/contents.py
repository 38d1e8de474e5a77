"""The HTML that the Learn page and a published index share: a card for each track."""

from collections.abc import Callable, Collection, Iterable
from html import escape
from textwrap import shorten

from regviz.core.checks import plural
from regviz.exercises import of_chapter
from regviz.lessons.chapter import read_chapter
from regviz.lessons.examples import EXAMPLES, picture
from regviz.scenario.course import BUILT_IN, Course

HEADING = "Where do loss functions come from?"
SUBTITLE = "Linear, logistic and softmax regression, explained with figures that you can move."
MINUTES = 3  # for a lesson
WORDS_A_MINUTE = 160  # in a chapter
# The link, the chart and the step that each track's card shows.
PICTURES = {
    "loss": ("noise?model=logistic&tab=probe", "probe", 0),
    "descent": (EXAMPLES["zigzag"].link, "surface", 50),
    "softmax": ("?model=softmax", "data", 200),
    "after": ("?n=15&noise=1.5&seed=3&degree=6&optimizer=newton&steps=2", "data", 2),
}
OTHER_PICTURE = EXAMPLES["line"].link, "data", 200


AddressOf = Callable[[str, str], str]  # from "lesson", "chapter" or "practice", and its key


def cards(
    course: Course, tracks: Iterable[str], chapters: Collection[str], address_of: AddressOf
) -> str:
    """A card for each of the course's own chapters, and then one for each track."""
    own = (
        _chapter_card(course, name, address_of)
        for name in chapters
        if name not in BUILT_IN.chapters
    )
    of_tracks = (_track_card(course, name, name in chapters, address_of) for name in tracks)
    return f'<div class="rv-cards">{"".join([*own, *of_tracks])}</div>'


def _link(kind: str, key: str, html: str, address_of: AddressOf) -> str:
    return f'<a href="{escape(address_of(kind, key))}" data-{kind}="{escape(key)}">{html}</a>'


def _head(
    course: Course, name: str, kind: str, title: str, about: str, address_of: AddressOf
) -> str:
    """A card's picture and words. `kind` names its chapter, if it has one."""
    html = f'<img alt="" src="{picture(*PICTURES.get(name, OTHER_PICTURE))}">'
    if kind:
        minutes = max(1, round(len(course.chapters[name].split()) / WORDS_A_MINUTE))
        html += f'<p class="rv-kind">{kind} · {plural(minutes, "minute")}</p>'
    html += f"<h2>{escape(title)}</h2><p>{escape(about)}</p>"
    if not kind:
        return html
    actions = _link("chapter", name, "Read", address_of)
    if keys := " ".join(exercise.key for exercise in of_chapter(name)):
        label = f'Practice<span data-exercises="{keys}"></span>'
        actions += _link("practice", name, label, address_of)
    return f'{html}<div class="rv-actions">{actions}</div>'


def _chapter_card(course: Course, name: str, address_of: AddressOf) -> str:
    chapter = read_chapter(course, name)
    about = shorten(chapter.description, 160, placeholder="…")
    head = _head(course, name, "From your lecturer", chapter.title, about, address_of)
    return f'<section class="rv-card">{head}</section>'


def _track_card(course: Course, name: str, has_chapter: bool, address_of: AddressOf) -> str:
    track, keys, lessons = course.tracks[name], course.track(name), ""
    is_built_in = has_chapter and name in BUILT_IN.chapters
    kind = f"Chapter {list(BUILT_IN.chapters).index(name) + 1}" if is_built_in else ""
    for key in keys:
        title, topic = escape(course.lessons[key].title), escape(course.lessons[key].topic)
        link = _link("lesson", key, f"<span>{title}</span> <small>{topic}</small>", address_of)
        lessons += f"<li>{link}</li>"
    head = _head(course, name, kind, track.title, track.about, address_of)
    return (
        f'<section class="rv-card">{head}'
        f"<h3>Short lessons · {MINUTES * len(keys)} minutes<span class='rv-progress'></span></h3>"
        f"<ol>{lessons}</ol></section>"
    )
