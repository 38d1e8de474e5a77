"""What the stage shows of a poll. It travels beside the scene, which a whole class shares."""

from dataclasses import dataclass, replace
from functools import lru_cache

import segno

from regviz.core.checks import plural
from regviz.figures.controls import button
from regviz.figures.scene import Control
from regviz.visit import Visit
from regviz.visit.polls import Poll


@dataclass(frozen=True)
class PollPanel:
    """A student's has only the first few fields, and so never any counts."""

    status: str = ""
    controls: tuple[Control, ...] = ()  # a student's replace the lesson's own
    student: bool = False
    round: int = 0  # which each report from the stage names, so that a late vote is not misplaced
    greet: bool = False  # the stage is to say which browser it is in
    fixed: bool = False  # the choice cannot change
    code: str = ""
    link: str = ""
    typed_at: str = ""  # the page that takes the code
    picture: str = ""  # the link's QR code, as a data address
    splits: tuple[tuple[str, list[int]], ...] = ()  # the title and the counts of each round
    csv: str = ""


def poll_panel(visit: Visit) -> PollPanel | None:
    """None if this visit neither has a poll nor can open one."""
    seat, display = visit.seat, visit.scenario.display
    if seat and not visit.browser:
        return PollPanel(student=visit.follows, greet=True, round=seat.poll.round.number)
    if seat:
        return _presenters(visit, seat.poll) if seat.leads else _students(visit, seat.poll)
    if not (display.lesson and (display.present or visit.closed_poll)):
        return None
    about = "Open a poll, in which the room's phones follow you and predict."
    ask = button("poll", "Ask the class", about, "open")
    panel = PollPanel(controls=(ask,) if display.present else ())
    if closed := visit.closed_poll:
        return replace(panel, status="The poll is closed.", csv=closed.csv().decode())
    return panel


def _students(visit: Visit, poll: Poll) -> PollPanel:
    now, chosen = poll.round, poll.choice_of(visit.browser) is not None
    again = any(each.lesson == now.lesson for each in poll.rounds[:-1])
    status = "Choose again: this is a new round." if again else "Choose your prediction."
    if poll.revealed:
        status = "Your lecturer has revealed the answer."
    elif now.closed or not now.counts:
        status = "You are following your lecturer."
    elif chosen and now.shown:
        status = "Your vote is counted. It cannot change, now that the room has seen the split."
    elif chosen:
        status = "Your vote is counted. Your lecturer will reveal the answer."
    controls = (
        button("reveal", "Reveal", "Your lecturer reveals the answer.", disabled=True),
        button("poll", "Leave the poll", "Stop following your lecturer.", "leave"),
    )
    return PollPanel(status, controls, True, now.number, fixed=now.closed or (chosen and now.shown))


def _presenters(visit: Visit, poll: Poll) -> PollPanel:
    now, link = poll.round, f"{visit.home}?poll={poll.code}"
    rounds = [each for each in poll.rounds if each.lesson == now.lesson]
    splits = [(f"Round {k}", list(each.counts)) for k, each in enumerate(rounds, 1)]
    votes = plural(sum(now.counts), "student")
    status = f"{votes} {'has' if sum(now.counts) == 1 else 'have'} chosen"
    controls = (
        button("poll", "Ask again", "Begin another round, after discussion.", "again")
        if now.shown
        else button("poll", "Show the split", "Let the room see it. Votes are then fixed.", "show"),
        button("poll", "Close the poll", "Students go on alone.", "close"),
    )
    return PollPanel(
        status + (f" in round {len(rounds)}." if len(rounds) > 1 else "."),
        controls,
        code=poll.code,
        link=link,
        typed_at=f"{visit.home.partition('//')[2]}lessons",
        picture=qr_code(link),
        splits=tuple(splits[-2:]) if now.shown and now.counts else (),
        csv=poll.csv().decode(),
    )


@lru_cache(8)
def qr_code(link: str) -> str:
    """A data address of its picture. Raises `segno.DataOverflowError` if the link is too long."""
    return segno.make(link, error="l", micro=False).svg_data_uri(scale=8, border=4, light="white")
