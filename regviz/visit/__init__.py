"""One visitor's state, in plain Python. `events.py` changes it, and `scenes.py` shows it."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from regviz.core.checks import InputError
from regviz.core.streams import MAX_SEED
from regviz.experiment import Experiment, validation
from regviz.experiment.attempts import Attempt
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures.scene import Action
from regviz.lessons.examples import Example
from regviz.scenario import DEFAULT, Scenario, links
from regviz.scenario.course import BUILT_IN, Course
from regviz.scenario.settings import Point
from regviz.visit.memory import Memory
from regviz.visit.polls import Listener, Poll, Polls
from regviz.visit.room_address import RoomAddress, find_room_address
from regviz.visit.upload_quota import UploadQuota, free_memory

Query = dict[str, str]


@dataclass(eq=False, kw_only=True)
class Seat(Listener):
    """A visit's place in a poll. `lecture.py` keeps the two in step."""

    poll: Poll
    last: tuple[str | None, bool]  # the lesson, and whether it was revealed, when they last were
    refusal: str = ""  # why the student's last vote was not counted
    refused_in: int = 0  # the number of the round in which to say so


@dataclass
class Visit:
    """What the server keeps for one browser tab."""

    course: Course = BUILT_IN  # as it was when the visit began
    shared_cache: Cache = field(default_factory=Cache)
    scenario: Scenario = DEFAULT
    page: str | None = None  # whose view is shown
    memory: Memory = field(default_factory=Memory)
    notices: list[str] = field(default_factory=list)  # about the link that was opened

    # The address.
    path: str | None = None  # the browser's page. A student in a poll stays on one for all lessons.
    address: Query | None = None  # the query that the browser should have
    earlier_addresses: deque[Query | None] = field(default_factory=lambda: deque(maxlen=100))
    edited: bool = False  # the scenario is newer than the address
    turned: bool = False  # the page has just changed, so the history has an entry for it already
    destination: str | None = None  # the page that an example is to open on
    finished: bool = False  # a track has ended, and the Lessons page is next

    # The stage.
    actions: Mapping[str, Action] = field(default_factory=dict)  # of the last scene
    epoch: str = ""  # changes when something other than the player moves the playhead
    dragging: bool = False
    answered: str | None = None  # the id of the stage's last report
    sweep: str = ""  # the sweep that it asked for: a control's key, then "quick" or "fine"
    needs_full_rerun: bool = False  # an event has changed something that is drawn outside the stage
    drawings: list[tuple[Point, ...]] = field(default_factory=list)  # earlier ones, for Undo

    # Polls.
    polls: Polls = field(default_factory=Polls)
    asked_poll: str = ""  # a code that was typed or came in an address, until it is looked up
    seat: Seat | None = None
    browser: str = ""  # a random token that it keeps, which the stage gives only for a poll
    poll_notice: str = ""
    closed_poll: Poll | None = None  # the presenter's last, for its final counts
    offers_resume: bool = False  # Ask the class found a poll that this browser had opened before

    # The app's address, for links and QR codes.
    opened_at: str = ""  # as this browser has it
    listens_on: str = ""  # the server's network address, if it has just one
    chosen_address: str = ""
    address_mistake: str = ""  # why the last one that was typed was refused

    # Tables.
    upload: Attempt | None = None  # the last file that could be fitted, and all that was chosen
    failed: Attempt | None = None  # a later file or correction that could not
    awaits_file: bool = False  # the visit began with an address that needs one
    quota: UploadQuota = field(default_factory=UploadQuota)

    @property
    def follows(self) -> bool:
        """Whether this is a student in a poll."""
        return self.seat is not None and not (self.seat.leads or self.scenario.display.present)

    def room_address(self) -> RoomAddress:
        """Where other devices reach the app."""
        return find_room_address(self.opened_at, self.listens_on, self.chosen_address)

    def experiment(self) -> Experiment:
        """The numbers for the scenario. An upload's never enter the cache that visitors share."""
        if self.scenario.data.source != "upload":
            return Experiment(self.scenario, self.shared_cache, self.course, draft=self.dragging)
        rows = self.upload.selection.data if self.upload and self.upload.selection else None
        return Experiment(
            self.scenario,
            self.quota.results,
            self.course,
            rows,
            draft=self.dragging,
            free_memory=free_memory(),
        )

    def working(self) -> AbstractContextManager[None]:
        """For any work on the scenario. Large work must keep to the quota of memory."""
        return _working(self.quota, self.page, self.experiment())

    def arrive(self, page: str, query: Query, moved_in_history: bool = False) -> None:
        """Take in the browser's address, if it is new: on a first visit, or after Back."""
        turned = self.path is not None and page != self.path
        if self.follows and (turned or "poll" not in query) and not self.edited:
            self.seat = None
        # A request that left before the browser heard of the last change has an earlier address.
        late = self.edited or (query in self.earlier_addresses and not moved_in_history)
        display = self.scenario.display
        leaves_chapter = (display.chapter or display.practice) and not self.edited
        if (turned or leaves_chapter) and not query:  # the navigation bar's links have no query
            self.turn(page)
            self.poll_notice = ""
        elif self.page is None or turned or (query != self.address and not late):
            scenario, notices = read_link(query, page, self.course, self.shared_cache)
            self._jump(scenario)
            self.memory.read_set_aside(query, self.course)
            self.notices, self.asked_poll = notices + self._table_notice(), query.get("poll", "")
            if self.page is None:  # after a restart, a stage that is already playing plays on
                self.epoch, self.awaits_file = "", scenario.data.source == "upload"
        self.page, self.path, self.address, self.turned = page, page, query, turned
        self.edited = self.dragging = self.needs_full_rerun = False

    def query(self) -> Query:
        """The query that describes the screen."""
        # With the code but outside the presenter view, the presenter's reload would be a student.
        in_address = self.follows or self.scenario.display.present
        poll = {"poll": self.seat.poll.code} if self.seat and in_address else {}
        return links.write(self.scenario) | self.memory.write_set_aside() | poll

    def new_address(self) -> Query | None:
        """The query that describes the screen, if the browser's does not. A drag keeps the old."""
        self.edited, query = False, self.query()
        if self.dragging or query == self.address:
            return None
        self.earlier_addresses.extend([self.address, query])
        self.address = query
        return query

    def change(self, **settings: Any) -> None:
        """Change some settings."""
        changed = self.memory.change(self.scenario, **settings, play=False)
        if changed.on_page(self.page or "") != changed:  # the new data does not suit the open tab
            changed = changed.set(tab=None)
        if "step" not in settings and changed.display.step != self.scenario.display.step:
            self.epoch = token_hex(4)
        self.scenario, self.edited, self.notices, self.dragging = changed, True, [], False

    def next_draw(self, key: str) -> int:
        """The first value of `seed` or `labels` that draws data which is not on screen."""
        tab = self.scenario.tab(self.page or "")
        return int(self.scenario[key] + (tab.draws if tab else 1)) % (MAX_SEED + 1)

    def turn(self, page: str, tab: str | None = None) -> None:
        """Go to another view."""
        self._jump(self.memory.turn(self.scenario, self.page or "", page, tab))
        self.notices = self._table_notice()

    def _table_notice(self) -> list[str]:
        replaced = self.memory.set_aside.get("source") not in (None, self.scenario.data.source)
        return (
            [f"{links.SIMULATED_INSTEAD} Yours comes back when you leave it."] if replaced else []
        )

    def open_lesson(self, key: str) -> None:
        """Go to a lesson's scenario. The host then turns to its page."""
        display = self.scenario.display
        self.memory = Memory(
            before_lessons=self.memory.before_lessons if display.lesson else self.scenario
        )
        scenario, notices = read_link({"lesson": key}, "", self.course, self.shared_cache)
        self._jump(scenario.set(present=display.present))
        self.notices = notices

    def open_example(self, example: Example) -> None:
        """Go to an example's scenario. The host then turns to its page."""
        self.memory.change(self.scenario, source=example.scenario.data.source)  # to come back to
        self.memory.set_aside = {}
        self.memory.switch_chose_features = example.scenario.data.features is not None
        self._jump(example.scenario)
        self.destination = example.page

    def _jump(self, scenario: Scenario) -> None:
        """Go to another scenario, and move the playhead to its step."""
        self.scenario, self.epoch, self.edited, self.notices = scenario, token_hex(4), True, []


@contextmanager
def _working(quota: UploadQuota, page: str | None, experiment: Experiment) -> Iterator[None]:
    scenario = experiment.scenario
    try:
        experiment.check_work([scenario])
        validates = page == "data" and scenario.tab_key(page) == "complexity"
        size = validation.peak_memory(experiment) if validates else experiment.fit_memory(scenario)
    except InputError:  # the work will raise it again, and need not wait to do so
        size = 0
    with quota.working(size):
        yield
