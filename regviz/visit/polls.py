"""The polls of this process: a class's predictions, as counts, in memory."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakSet

from regviz import tables
from regviz.core.checks import InputError
from regviz.scenario.course import Course

MOST_POLLS, MOST_VOTERS, MOST_ROUNDS = 50, 2000, 200
ROUNDS_WITH_VOTES = 3  # the latest ones: enough to ask again, move on by mistake, and come back
OLDEST = 6 * 3600  # seconds
IDLE = 1200  # seconds without a vote or a move, after which a poll makes room for a new one
LETTERS, CODE_LENGTH = "BCDFGHJKMNPQRSTVWXZ23456789", 5  # no words, and no O for 0 or I for 1


@dataclass(eq=False)
class Round:
    """One asking of one lesson's question."""

    number: int  # a new one each time that it becomes the present round
    lesson: str
    counts: list[int]  # of each choice
    votes: dict[str, int] = field(default_factory=dict)  # each browser's choice, counted from 1
    shown: bool = False  # the room has seen the split, so no vote can change
    closed: bool = False  # it has seen the answer, so none can be added


@dataclass(eq=False)
class Listener:
    """A visit that is to hear of changes. The host sets `wake`, which must not block."""

    leads: bool = False
    wake: Callable[[], None] | None = None


class Poll:
    """A lecture's rounds. Who chose what is known only for the last few, by a random token."""

    def __init__(self, code: str, owner: str, course: Course, lesson: str) -> None:
        self.code, self.course, self._owner = code, course, owner
        self.opened = self.used = time.monotonic()
        self.ended = self.revealed = False
        self.rounds = list[Round]()
        self._listeners, self._lock = WeakSet[Listener](), threading.RLock()
        self.ask(lesson)

    @property
    def round(self) -> Round:
        """The present one."""
        return self.rounds[-1]

    @property
    def is_old(self) -> bool:
        """Whether it is past the age at which a poll is forgotten."""
        return time.monotonic() - self.opened >= OLDEST

    @property
    def is_open(self) -> bool:
        """Neither closed nor too old."""
        return not (self.ended or self.is_old)

    def is_owned_by(self, browser: str) -> bool:
        """Whether this browser opened it."""
        return secrets.compare_digest(browser.encode(), self._owner.encode())

    def listen(self, listener: Listener) -> None:
        """Tell it of changes for as long as it exists."""
        with self._lock:
            self._listeners.add(listener)

    def choice_of(self, browser: str) -> int | None:
        """Its vote in the present round or, once that is closed, its latest on this lesson."""
        now = self.round
        for each in reversed(self.rounds if now.closed else [now]):
            if each.lesson == now.lesson and (choice := each.votes.get(browser)):
                return choice
        return None

    def vote(self, browser: str, number: int, choice: int) -> None:
        """A browser's vote replaces its last. One for an earlier round is too late."""
        with self._lock:
            now, before = self.round, self.round.votes.get(browser)
            refused = now.shown if before else len(now.votes) >= MOST_VOTERS
            if refused or now.closed or number != now.number or not 0 < choice <= len(now.counts):
                return
            if before:
                now.counts[before - 1] -= 1
            now.counts[choice - 1] += 1
            now.votes[browser] = choice
        self._changed(for_students=False)

    def ask(self, lesson: str) -> None:
        """Begin a round."""
        self._make_present(Round(0, lesson, [0] * len(self.course.lessons[lesson].choices)))

    def turn_to(self, lesson: str) -> None:
        """Ask another lesson's question. Going straight back to one takes up its round again."""
        before = self.rounds[-2:-1]
        if before and before[0].lesson == lesson and before[0].votes:
            self._make_present(before[0])
        else:
            self.ask(lesson)

    def _make_present(self, present: Round) -> None:
        """An earlier round in which nobody voted is not kept."""
        with self._lock:
            present.number = self.round.number + 1 if self.rounds else 1
            kept = [each for each in self.rounds if any(each.counts) and each is not present]
            self.rounds, self.revealed = [*kept, present][-MOST_ROUNDS:], False
            for each in self.rounds[:-ROUNDS_WITH_VOTES]:
                each.votes.clear()
        self._changed()

    def show(self) -> None:
        """Let the room see the split."""
        self.round.shown = True
        self._changed()

    def reveal(self, revealed: bool) -> None:
        """Open the answer, which ends the round, or hide it again."""
        with self._lock:
            self.revealed = revealed
            self.round.shown |= revealed
            self.round.closed |= revealed
        self._changed()

    def close(self) -> None:
        """End it."""
        with self._lock:
            self.ended = True
            for each in self.rounds:
                each.votes.clear()
        self._changed()

    def csv(self) -> bytes:
        """The count of each choice in each round that the room has seen, or that is over."""
        rows, asked = list[list[object]](), list[str]()
        for each in self.rounds:
            asked.append(each.lesson)
            lesson = self.course.lessons[each.lesson]
            if any(each.counts) and (each.shown or each is not self.round or not self.is_open):
                for k, (choice, count) in enumerate(
                    zip(lesson.choices, each.counts, strict=True), 1
                ):
                    rows.append(
                        [
                            each.lesson,
                            asked.count(each.lesson),
                            choice,
                            int(k == lesson.right),
                            count,
                        ]
                    )
        return tables.to_csv(["lesson", "round", "choice", "right", "count"], rows)

    def _changed(self, for_students: bool = True) -> None:
        self.used = time.monotonic()
        with self._lock:
            listeners = [each for each in self._listeners if each.leads or for_students]
        for wake in filter(None, (each.wake for each in listeners)):
            wake()


@dataclass
class Polls:
    """By their codes. A closed one stays for its presenter's download, while there is room."""

    _polls: dict[str, Poll] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def find(self, code: str) -> Poll | None:
        """Letter case and spaces do not matter."""
        poll = self._polls.get("".join(code.upper().split()))
        return poll if poll and not poll.is_old else None

    def open(self, owner: str, course: Course, lesson: str) -> Poll:
        """A browser has one poll. If that is still open and has this lesson, it goes on."""
        with self._lock:
            self._polls = {code: each for code, each in self._polls.items() if not each.is_old}
            for poll in (each for each in self._polls.values() if each.is_owned_by(owner)):
                if poll.is_open and lesson in poll.course.lessons:
                    return poll
                poll.close()
            if len(self._polls) >= MOST_POLLS:
                idlest = min(self._polls.values(), key=lambda each: (each.is_open, each.used))
                if idlest.is_open and time.monotonic() - idlest.used < IDLE:
                    raise InputError(
                        f"This server already has {MOST_POLLS} open polls, which is its limit. "
                        "Try again later."
                    )
                self._polls.pop(idlest.code).close()
            while (
                code := "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
            ) in self._polls:
                pass
            self._polls[code] = Poll(code, owner, course, lesson)
            return self._polls[code]
