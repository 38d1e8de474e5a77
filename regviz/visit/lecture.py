"""A visit's part in a poll: the presenter leads it, and everyone else follows."""

from regviz.core.checks import InputError
from regviz.visit import Seat, Visit
from regviz.visit.polls import Poll
from regviz.visit.room_address import read_address

ALONE = "You can continue on your own, here or on the Learn page."
REJOIN = "If your lecturer shows a new QR code, scan it to join again."


def _join(visit: Visit, code: str) -> None:
    """Take a seat in the poll that has this code, or say that there is none."""
    if visit.seat and visit.seat.poll.code == code:
        return
    if poll := visit.polls.find(code):
        _sit(visit, poll)
    else:
        visit.seat = None
        visit.poll_notice = f"No poll has the code “{code[:12]}”. {_next_step(visit)}"


def _next_step(visit: Visit) -> str:
    """After a restart, the address that a tab comes back with tells what its part was."""
    ended = "The poll has ended, or the server has restarted."
    if visit.scenario.display.present:
        return (
            f"{ended} Your browser has kept any votes: press Download counts to save them. To "
            "continue, press Ask the class, and let the students scan the new QR code."
        )
    if visit.scenario.display.lesson:
        return f"{ended} {REJOIN} {ALONE}"
    return f"Check the code on your lecturer's screen, and try again. {ALONE}"


def _sit(visit: Visit, poll: Poll) -> None:
    display = visit.scenario.display
    if visit.course is not poll.course:  # the course has changed since the poll was opened
        visit.course = poll.course
        if (
            display.lesson not in poll.course.lessons
            or visit.scenario["source"] not in poll.course.sources
        ):
            visit.open_lesson(poll.round.lesson)
    visit.seat, visit.poll_notice = Seat(poll=poll, last=_place(visit)), ""
    visit.closed_poll, visit.offers_resume = None, False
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
    if not poll.is_open:
        _end(visit, seat)
        return
    if visit.browser and not seat.leads:
        _assign_role(visit, seat)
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
    visit.needs_full_rerun |= visit.follows != followed


def _assign_role(visit: Visit, seat: Seat) -> None:
    """A tab that leads still does after Exit. The presenter's other tabs can be students."""
    poll, presenting = seat.poll, visit.scenario.display.present
    if presenting and poll.is_owned_by(visit.browser):
        seat.leads = True
        visit.chosen_address = poll.chosen_address = visit.chosen_address or poll.chosen_address
        return
    if presenting:
        visit.change(present=False)
    poll.join(visit.browser)


def _follow(visit: Visit, poll: Poll) -> None:
    if visit.scenario.display.lesson != (lesson := poll.round.lesson):
        visit.open_lesson(lesson)
        visit.needs_full_rerun |= not visit.follows
    wanted = {"reveal": poll.revealed, "choice": visit.scenario.display.choice}
    if visit.follows:
        visit.page = poll.course.lessons[lesson].page
        wanted["choice"] = poll.choice_of(visit.browser) if visit.browser else wanted["choice"]
    if any(visit.scenario[key] != value for key, value in wanted.items()):
        visit.change(**wanted)


def _end(visit: Visit, seat: Seat) -> None:
    if seat.leads:
        visit.closed_poll = seat.poll
    else:
        visit.poll_notice, visit.needs_full_rerun = f"The poll has ended. {REJOIN} {ALONE}", True
    visit.seat, visit.edited = None, True


def vote(visit: Visit, seat: Seat, round_number: int, choice: int) -> None:
    """A student's vote. The reason for refusing one stays on screen for the present round."""
    seat.refusal = seat.poll.vote(visit.browser, round_number, choice)
    seat.refused_in = seat.poll.round.number


def command(visit: Visit, name: str) -> None:
    """One of the poll's buttons. Only its own presenter can move a poll on."""
    seat, display = visit.seat, visit.scenario.display
    if name == "leave":
        visit.seat, visit.needs_full_rerun = None, True
    elif name.startswith("address="):
        choose_address(visit, name.removeprefix("address="))
    elif seat and seat.leads:
        poll = seat.poll
        moves = {
            "show": poll.show,
            "again": lambda: poll.ask(poll.round.lesson),
            "close": poll.close,
        }
        moves[name]()
    elif not seat and display.present and display.lesson and visit.browser:
        _begin(visit, name, display.lesson)


def resumable_poll(visit: Visit) -> Poll | None:
    """A poll that this browser opened in another tab, if students joined it."""
    poll = visit.polls.led_by(visit.browser)
    has_lesson = poll and visit.scenario.display.lesson in poll.course.lessons
    return poll if poll and has_lesson and poll.joined else None


def _begin(visit: Visit, name: str, lesson: str) -> None:
    """Only the presenter knows whether the room still holds the class of an earlier poll."""
    earlier = resumable_poll(visit)
    if name not in ("open", "new", "resume"):
        return
    if earlier and name == "open":
        visit.offers_resume = True
        return
    resumed = earlier if name == "resume" else None
    try:
        poll = resumed or visit.polls.open(visit.browser, visit.course, lesson)
    except InputError as error:
        visit.poll_notice, visit.needs_full_rerun = str(error), True
        return
    visit.needs_full_rerun |= bool(visit.poll_notice)
    _sit(visit, poll)
    if poll.round.lesson != lesson:
        poll.turn_to(lesson)


def choose_address(visit: Visit, text: str) -> None:
    """Set the address in this visit's links and QR codes. With no text, it is found again."""
    try:
        visit.chosen_address, visit.address_mistake = read_address(text, visit.opened_at), ""
    except InputError as error:
        visit.address_mistake = str(error)
    if (seat := visit.seat) and seat.leads:
        seat.poll.chosen_address = visit.chosen_address


def clicked(visit: Visit, forward: bool) -> bool:
    """Whether the poll takes this press of the clicker, to show the split or to ask again."""
    if not (visit.seat and visit.seat.leads) or not (poll := visit.seat.poll).round.counts:
        return False
    if forward and not poll.round.shown:
        command(visit, "show")
    elif not forward and poll.split_is_new:  # on the way back through lessons, it is not
        command(visit, "again")
    else:
        return False
    return True
