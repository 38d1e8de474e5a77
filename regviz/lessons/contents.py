"""The HTML that the Learn page and a published index share: a card for each track."""

from collections.abc import Callable, Iterable
from html import escape

from regviz.lessons.examples import EXAMPLES, picture
from regviz.scenario.course import Course

HEADING = "Where do loss functions come from?"
SUBTITLE = "Linear, logistic and softmax regression, explained with figures that you can move."
MINUTES = 3  # for a lesson
# The link, the chart and the step that each track's card shows.
PICTURES = {
    "loss": ("noise?model=logistic&tab=probe", "probe", 0),
    "descent": (EXAMPLES["zigzag"].link, "surface", 50),
    "softmax": ("?model=softmax", "data", 200),
    "after": ("?n=15&noise=1.5&seed=3&degree=6&optimizer=newton&steps=2", "data", 2),
}
OTHER_PICTURE = EXAMPLES["line"].link, "data", 200


def cards(course: Course, tracks: Iterable[str], address_of: Callable[[str], str]) -> str:
    """`address_of` gives the address of a lesson from its key."""
    each_card = "".join(_card(course, name, address_of) for name in tracks)
    return f'<div class="rv-cards">{each_card}</div>'


def _card(course: Course, name: str, address_of: Callable[[str], str]) -> str:
    track, keys = course.tracks[name], course.track(name)
    lessons = "".join(
        f'<li><a href="{escape(address_of(key))}" data-lesson="{escape(key)}">'
        f"<span>{escape(course.lessons[key].title)}</span> "
        f"<small>{escape(course.lessons[key].topic)}</small></a></li>"
        for key in keys
    )
    return (
        f'<section class="rv-card"><img alt="" src="{picture(*PICTURES.get(name, OTHER_PICTURE))}">'
        f"<h2>{escape(track.title)}</h2><p>{escape(track.about)}</p>"
        f"<h3>Short lessons · {MINUTES * len(keys)} minutes<span class='rv-progress'></span></h3>"
        f"<ol>{lessons}</ol></section>"
    )
