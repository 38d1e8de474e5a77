"""A visit's part in a poll: the presenter leads it, and everyone else follows."""

from regviz.core.checks import InputError
from regviz.visit import Seat, Visit
from regviz.visit.polls import Poll

ALONE = "You can continue on your own, here or on the Learn page."


def _join(visit: Visit, code: str) -> None:
    """Take a seat in the poll that has this code, or say that there is none."""
    if visit.seat and visit.seat.poll.code == code:
        return
    poll = visit.polls.find(code)
    if poll is None or not (poll.is_open or visit.scenario.display.present):
        visit.seat = None
        visit.poll_notice = (
            f"No poll has the code “{code[:12]}”. Check the code. A poll ends when the presenter "
            f"closes it, after six hours, or when the server restarts. {ALONE}"
        )
        return
    _sit(visit, poll)


def _sit(visit: Visit, poll: Poll) -> None:
    display = visit.scenario.display
    if visit.course is not poll.course:  # the course has changed since the poll was opened
        visit.course = poll.course
        if (
            display.lesson not in poll.course.lessons
            or visit.scenario["source"] not in poll.course.sources
        ):
            visit.open_lesson(poll.round.lesson)
    visit.seat, visit.poll_notice, visit.closed_poll = Seat(poll=poll, last=_place(visit)), "", None
    poll.listen(visit.seat)


def _place(visit: Visit) -> tuple[str | None, bool]:
    return visit.scenario.display.lesson, visit.scenario.display.reveal


def keep_in_step(visit: Visit) -> None:
    """Pass the presenter's move to the poll. Anyone else takes the poll's lesson and answer."""
    if visit.asked_poll:
        _join(visit, visit.asked_poll)
        visit.asked_poll = ""
    if (seat := visit.seat) is None:
        return
    poll, display, followed = seat.poll, visit.scenario.display, visit.follows
    # Her other tabs may be students, to try the poll. This one goes on leading after Exit.
    seat.leads |= display.present and poll.is_owned_by(visit.browser)
    if not poll.is_open:
        _end(visit, seat)
        return
    if display.present and visit.browser and not seat.leads:
        visit.change(present=False)
    if seat.leads and display.lesson and _place(visit) != seat.last:
        if display.lesson != poll.round.lesson:
            poll.turn_to(display.lesson)
        if display.reveal != poll.revealed:
            poll.reveal(display.reveal)
    elif visit.follows or (display.lesson and _place(visit) == seat.last):
        _follow(visit, poll)
    elif not seat.leads:
        return  # until the stage says which browser this is
    seat.last = _place(visit)
    visit.outdated |= visit.follows != followed


def _follow(visit: Visit, poll: Poll) -> None:
    if visit.scenario.display.lesson != (lesson := poll.round.lesson):
        visit.open_lesson(lesson)
        visit.outdated |= not visit.follows
    wanted = {"reveal": poll.revealed, "choice": visit.scenario.display.choice}
    if visit.follows:
        visit.page = poll.course.lessons[lesson].page
        wanted["choice"] = poll.choice_of(visit.browser) if visit.browser else wanted["choice"]
    if any(visit.scenario[key] != value for key, value in wanted.items()):
        visit.change(**wanted)


def _end(visit: Visit, seat: Seat) -> None:
    if visit.scenario.display.present and not visit.browser:
        return  # until the stage says whether this is the presenter's browser
    if seat.leads:
        visit.closed_poll = seat.poll
    else:
        visit.poll_notice, visit.outdated = f"The poll has ended. {ALONE}", True
    visit.seat, visit.edited = None, True


def command(visit: Visit, name: str) -> None:
    """One of the poll's buttons. All but "leave" and "open" are for its own presenter alone."""
    seat, display = visit.seat, visit.scenario.display
    if name == "leave":
        visit.seat, visit.outdated = None, True
    elif name == "open" and display.present and display.lesson and visit.browser and not seat:
        _open(visit, display.lesson)
    elif seat and seat.leads:
        poll = seat.poll
        {"show": poll.show, "again": lambda: poll.ask(poll.round.lesson), "close": poll.close}[
            name
        ]()


def _open(visit: Visit, lesson: str) -> None:
    try:
        poll = visit.polls.open(visit.browser, visit.course, lesson)
    except InputError as error:
        visit.poll_notice, visit.outdated = str(error), True
        return
    visit.outdated |= bool(visit.poll_notice)
    _sit(visit, poll)
    if poll.round.lesson != lesson:
        poll.turn_to(lesson)


def clicked(visit: Visit, forward: bool) -> bool:
    """Whether the poll takes this press of the clicker, to show the split or to ask again."""
    if not (visit.seat and visit.seat.leads) or (poll := visit.seat.poll).revealed:
        return False
    if not poll.round.counts or forward == poll.round.shown:
        return False
    command(visit, "show" if forward else "again")
    return True
