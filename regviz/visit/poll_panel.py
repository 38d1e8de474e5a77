"""What the stage shows of a poll. It travels beside the scene, which a whole class shares."""

from dataclasses import dataclass
from functools import lru_cache

import segno

from regviz.core.checks import plural
from regviz.figures.controls import button
from regviz.figures.scene import Control
from regviz.visit import Seat, Visit, lecture
from regviz.visit.polls import FULL, Poll


@dataclass(frozen=True)
class Invitation:
    """How to join a poll."""

    code: str
    link: str
    picture: str  # the link's QR code, as a data address
    typed_at: str  # the page that takes the code
    joined: str
    home: str
    alternatives: tuple[str, ...]  # to `home`
    warning: str  # about `home`
    mistake: str  # in the address that the presenter typed


@dataclass(frozen=True)
class PollPanel:
    """A student's has only the first few fields, and so never any counts."""

    status: str = ""
    controls: tuple[Control, ...] = ()  # a student's replace the lesson's own
    student: bool = False
    round: int = 0  # which each report from the stage names, so that a late vote is not misplaced
    greet: bool = False  # the stage is to say which browser it is in
    fixed: bool = False  # the choice cannot change
    refused: bool = False  # the status says why a vote was not counted
    invitation: Invitation | None = None
    splits: tuple[tuple[str, list[int]], ...] = ()  # the title and the counts of each round
    code: str = ""  # of the poll that `csv` counts, which may be closed
    csv: str = ""


def poll_panel(visit: Visit) -> PollPanel | None:
    """None if this visit neither has a poll nor can open one."""
    seat, display = visit.seat, visit.scenario.display
    if seat and not visit.browser:
        return PollPanel(student=visit.follows, greet=True, round=seat.poll.round.number)
    if seat:
        return _presenters(visit, seat.poll) if seat.leads else _students(visit, seat)
    if not (display.lesson and (display.present or visit.closed_poll)):
        return None
    if display.present and visit.offers_resume and (earlier := lecture.resumable_poll(visit)):
        return _offer_to_resume(earlier)
    about = "Open a poll, in which the room's phones follow you and predict."
    controls = (button("poll", "Ask the class", about, "open"),) if display.present else ()
    if closed := visit.closed_poll:
        return PollPanel("The poll is closed.", controls, code=closed.code, csv=closed.csv())
    return PollPanel(controls=controls)


def _offer_to_resume(poll: Poll) -> PollPanel:
    status = (
        f"Your poll {poll.code} is still open, and {_students_have(len(poll.joined))} joined it."
    )
    controls = (
        button("poll", "Start a new poll", "Close that poll, and ask a new class.", "new"),
        button("poll", "Resume that poll", "Keep its students and its votes.", "resume"),
    )
    return PollPanel(status, controls, code=poll.code, csv=poll.csv())


def _students_have(count: int) -> str:
    return f"{plural(count, 'student')} {'has' if count == 1 else 'have'}"


def _students(visit: Visit, seat: Seat) -> PollPanel:
    poll = seat.poll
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
    refused = bool(seat.refusal) and seat.refused_in == now.number
    if refused and chosen:
        status = f"{seat.refusal} Your earlier vote is counted."
    elif refused and seat.refusal == FULL and not now.closed:
        status = f"{seat.refusal} You can still follow the lesson."
    elif refused:
        status = f"{seat.refusal} {status}"
    controls = (
        button("reveal", "Reveal", "Your lecturer reveals the answer.", disabled=True),
        button("poll", "Leave the poll", "Stop following your lecturer.", "leave"),
    )
    fixed = now.closed or (chosen and now.shown)
    return PollPanel(status, controls, True, now.number, fixed=fixed, refused=refused)


def _presenters(visit: Visit, poll: Poll) -> PollPanel:
    now = poll.round
    rounds = [each for each in poll.rounds if each.lesson == now.lesson]
    splits = [(f"Round {k}", list(each.counts)) for k, each in enumerate(rounds, 1)]
    status = f"{_students_have(sum(now.counts))} chosen"
    controls = (
        button("poll", "Ask again", "Begin another round, after discussion.", "again")
        if now.shown
        else button("poll", "Show the split", "Let the room see it. Votes are then fixed.", "show"),
        button("poll", "Close the poll", "Students go on alone.", "close"),
    )
    return PollPanel(
        status + (f" in round {len(rounds)}." if len(rounds) > 1 else "."),
        controls,
        invitation=_invitation(visit, poll),
        splits=tuple(splits[-2:]) if now.shown and now.counts else (),
        code=poll.code,
        csv=poll.csv(),
    )


def _invitation(visit: Visit, poll: Poll) -> Invitation:
    address = visit.room_address()
    link = f"{address.home}?poll={poll.code}"
    return Invitation(
        code=poll.code,
        link=link,
        picture=qr_code(link),
        typed_at=f"{address.home.partition('//')[2]}lessons",
        joined=f"{_students_have(len(poll.joined))} joined",
        home=address.home,
        alternatives=address.alternatives,
        warning=address.warning,
        mistake=visit.address_mistake,
    )


@lru_cache(8)
def qr_code(link: str) -> str:
    """A data address of its picture. Raises `segno.DataOverflowError` if the link is too long."""
    return segno.make(link, error="l", micro=False).svg_data_uri(scale=8, border=4, light="white")
