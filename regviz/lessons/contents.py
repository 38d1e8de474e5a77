"""The HTML that the Lessons page and a published index share."""

from html import escape

from regviz.lessons.pictures import track_picture
from regviz.scenario.course import Course

MINUTES = 3  # for a lesson
WELCOME = (
    "<p><b>regviz shows why regression uses the losses that it does, and how it finds the fit.</b> "
    "In each lesson you predict, move something, and see the answer in live numbers.</p>"
)


def heading(course: Course, name: str, done: int = 0) -> str:
    """A track's picture, title and progress."""
    track, count = course.tracks[name], len(course.track(name))
    whole = ' <b class="rv-done">✓ Track finished</b>' if done == count else ""
    return (
        f'<div class="rv-track">{track_picture(name)}<div><h2>{escape(track.title)}</h2>'
        f"<p>About {MINUTES * count} minutes. {escape(track.about)}</p>"
        f'<label><progress max="{count}" value="{done}"></progress>'
        f"<span>{done} of {count} finished</span>{whole}</label></div></div>"
    )
