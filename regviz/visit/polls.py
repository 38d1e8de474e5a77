"""The polls of this process: a class's predictions, as counts, in memory."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from weakref import WeakSet

from regviz import tables
from regviz.core.checks import InputError
from regviz.scenario.course import Course

MOST_POLLS, MOST_VOTERS, MOST_ROUNDS = 50, 2000, 200
ROUNDS_WITH_VOTES = 3  # the latest ones: enough to ask again, move on by mistake, and come back
LONGEST_ABANDONED = 6 * 3600  # seconds without a vote or a move, while no presenter is connected
LETTERS, CODE_LENGTH = "BCDFGHJKMNPQRSTVWXZ23456789", 5  # no words, and no O for 0 or I for 1
TOO_LATE = "Your last vote arrived too late, so it was not counted."
FULL = f"This poll is full, with {MOST_VOTERS:,} votes, so yours was not counted."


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
    """A visit that is to hear of changes. The host sets both functions, which must not block."""

    leads: bool = False
    wake: Callable[[], None] | None = None
    is_connected: Callable[[], bool] = lambda: True


class Poll:
    """A lecture's rounds. Who chose what is known only for the last few, by a random token."""

    def __init__(self, code: str, owner: str, course: Course, lesson: str) -> None:
        self.code, self.course, self._owner = code, course, owner
        self.started, self.used = datetime.now(UTC), time.monotonic()
        self.ended = self.revealed = False
        self.split_is_new = False  # the presenter's last move was to show it
        self.joined = set[str]()  # the students' browsers
        self.chosen_address = ""  # the presenter's, kept here to outlast a reload
        self.rounds = list[Round]()
        self._listeners, self._lock = WeakSet[Listener](), threading.RLock()
        self.ask(lesson)

    @property
    def round(self) -> Round:
        """The present one."""
        return self.rounds[-1]

    @property
    def has_presenter(self) -> bool:
        """Whether a tab that leads it is connected."""
        with self._lock:
            return any(each.leads and each.is_connected() for each in self._listeners)

    @property
    def is_open(self) -> bool:
        """Neither closed nor long abandoned."""
        recently_used = time.monotonic() - self.used < LONGEST_ABANDONED
        return not self.ended and (recently_used or self.has_presenter)

    def is_owned_by(self, browser: str) -> bool:
        """Whether this browser opened it."""
        return secrets.compare_digest(browser.encode(), self._owner.encode())

    def listen(self, listener: Listener) -> None:
        """Tell it of changes for as long as it exists."""
        with self._lock:
            self._listeners.add(listener)

    def join(self, browser: str) -> None:
        """Count a student's browser, once."""
        with self._lock:
            if browser in self.joined or len(self.joined) >= MOST_VOTERS:
                return
            self.joined.add(browser)
        self._changed(for_students=False)

    def choice_of(self, browser: str) -> int | None:
        """Its vote in the present round or, once that is closed, its latest on this lesson."""
        now = self.round
        for each in reversed(self.rounds if now.closed else [now]):
            if each.lesson == now.lesson and (choice := each.votes.get(browser)):
                return choice
        return None

    def vote(self, browser: str, number: int, choice: int) -> str:
        """A browser's vote replaces its last. Returns the reason if it is not counted."""
        with self._lock:
            now, before = self.round, self.round.votes.get(browser)
            if number != now.number:
                return TOO_LATE
            if choice == before or not 0 < choice <= len(now.counts):
                return ""
            if now.closed or (before and now.shown):
                return TOO_LATE
            if not before and len(now.votes) >= MOST_VOTERS:
                return FULL
            if before:
                now.counts[before - 1] -= 1
            now.counts[choice - 1] += 1
            now.votes[browser] = choice
        self._changed(for_students=False)
        return ""

    def ask(self, lesson: str) -> None:
        """Begin a round."""
        self._make_present(Round(0, lesson, [0] * len(self.course.lessons[lesson].choices)))

    def turn_to(self, lesson: str) -> None:
        """Go to a lesson's last round, or begin its first."""
        earlier = [each for each in self.rounds if each.lesson == lesson]
        if earlier:
            self._make_present(earlier[-1])
        else:
            self.ask(lesson)

    def _make_present(self, present: Round) -> None:
        """An earlier round in which nobody voted is not kept."""
        with self._lock:
            present.number = self.round.number + 1 if self.rounds else 1
            kept = [each for each in self.rounds if any(each.counts) and each is not present]
            self.rounds = [*kept, present][-MOST_ROUNDS:]
            self.revealed = self.split_is_new = False
            for each in self.rounds[:-ROUNDS_WITH_VOTES]:
                each.votes.clear()
                each.shown = each.closed = True  # or else a browser could vote in it twice
        self._changed()

    def show(self) -> None:
        """Let the room see the split."""
        self.round.shown = self.split_is_new = True
        self._changed()

    def reveal(self, revealed: bool) -> None:
        """Open the answer, which ends the round, or hide it again."""
        with self._lock:
            self.revealed, self.split_is_new = revealed, False
            self.round.shown |= revealed
            self.round.closed |= revealed
        self._changed()

    def close(self) -> None:
        """End it."""
        with self._lock:
            self.ended = True
            self.joined.clear()
            for each in self.rounds:
                each.votes.clear()
        self._changed()

    def csv(self) -> str:
        """The count of each choice in each round that has votes. Empty if none has."""
        rows, asked = list[list[object]](), Counter[str]()
        started = f"{self.started:%Y-%m-%d %H:%M} UTC"
        for each in (each for each in self.rounds if any(each.counts)):
            key, lesson = each.lesson, self.course.lessons[each.lesson]
            asked[key] += 1
            for number, choice in enumerate(lesson.choices, 1):
                right, count = int(number == lesson.right), each.counts[number - 1]
                rows.append([key, asked[key], choice, right, count, self.code, started])
        header = ["lesson", "round", "choice", "right", "count", "poll", "started"]
        return tables.to_csv(header, rows).decode() if rows else ""

    def _changed(self, for_students: bool = True) -> None:
        self.used = time.monotonic()
        with self._lock:
            listeners = [each for each in self._listeners if each.leads or for_students]
        for wake in filter(None, (each.wake for each in listeners)):
            wake()


@dataclass
class Polls:
    """The open ones, by their codes."""

    _polls: dict[str, Poll] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def find(self, code: str) -> Poll | None:
        """Letter case and spaces do not matter."""
        poll = self._polls.get("".join(code.upper().split()))
        return poll if poll and poll.is_open else None

    def led_by(self, browser: str) -> Poll | None:
        """A browser has at most one."""
        polls = list(self._polls.values())
        return next((each for each in polls if each.is_open and each.is_owned_by(browser)), None)

    def open(self, owner: str, course: Course, lesson: str) -> Poll:
        """A new poll, in place of this browser's last. An abandoned one makes room if need be."""
        with self._lock:
            if last := self.led_by(owner):
                last.close()
            self._polls = {code: each for code, each in self._polls.items() if each.is_open}
            if len(self._polls) >= MOST_POLLS:
                abandoned = [each for each in self._polls.values() if not each.has_presenter]
                if not abandoned:
                    raise InputError(
                        f"This server already has {MOST_POLLS} polls in use, which is its limit. "
                        "Try again when another lecture has ended."
                    )
                self._polls.pop(min(abandoned, key=lambda each: each.used).code).close()
            while (
                code := "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
            ) in self._polls:
                pass
            self._polls[code] = Poll(code, owner, course, lesson)
            return self._polls[code]
