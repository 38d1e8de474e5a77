"""One visitor's scenario, kept in step with the address."""

from collections import deque
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

import streamlit as st

from regviz.experiment import Experiment, read_link
from regviz.experiment.attempts import Attempt
from regviz.scenario import links
from regviz.scenario.memory import Memory
from regviz.scenario.settings import DEFAULT, STAGE_ONLY, Point, Scenario, keys
from regviz.ui import host
from regviz.ui.cache import Cache
from regviz.ui.room import Share

SHARED = Cache(64_000_000)
STAGE_FRAGMENT = "view"


@dataclass
class Visit:
    """What the server keeps for one browser tab."""

    scenario: Scenario = DEFAULT
    page: str | None = None
    notices: list[str] = field(default_factory=list)  # about the link that was opened
    address: dict[str, str] | None = None  # the query that the browser should have
    # The last few addresses before that one.
    earlier: deque[dict[str, str] | None] = field(default_factory=lambda: deque(maxlen=10))
    memory: Memory = field(default_factory=Memory)
    epoch: str = ""  # changes when something other than the player moves the playhead
    edited: bool = False  # a control, not the address, started this run
    turned: bool = False  # this run is the first on another page
    complete: bool = False  # the last run of the whole page was not cut short
    finished: bool = False  # a track has ended, and the front page is next
    dragging: bool = False
    answered: str | None = None  # the stage's last report
    sweep: str = ""  # what that asked for: a control's key, then "quick" or "fine"
    outdated: bool = False  # the stage has changed something that is drawn outside it
    drawings: list[tuple[Point, ...]] = field(default_factory=list)  # for Undo
    upload: Attempt | None = None  # the last file that could be fitted, and all that was chosen
    failed: Attempt | None = None  # a later file or correction that could not
    correcting: bool = False  # a failure has opened the controls for how a file is read
    share: Share = field(default_factory=Share)
    token: str = field(
        default_factory=lambda: token_hex(4)
    )  # in the keys of this visit's uploaders
    files: int = 0  # how many she has given
    awaited: bool = False  # the visit began with an address that needs a file

    @property
    def cache(self) -> Cache:
        """An upload's results never enter the cache that visitors share."""
        return self.share.results if self.scenario.data.source == "upload" else SHARED

    def working(self) -> AbstractContextManager[None]:
        """For any work on the scenario. An upload's must keep to the memory that there is."""
        return self.share.working() if self.scenario.data.source == "upload" else nullcontext()

    def experiment(self) -> Experiment:
        """The numbers for the scenario."""
        uploaded = self.upload if self.scenario.data.source == "upload" else None
        mine = uploaded.selection if uploaded else None
        experiment = Experiment(self.scenario, self.cache, mine.data if mine else None)
        if self.dragging:  # the scene is seen for a moment, as a sweep's are
            experiment.sweep = (self.scenario,)
        return experiment


def visit() -> Visit:
    """This visitor's state."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    state: Visit = st.session_state["visit"]
    return state


def arrive(page: str) -> None:
    """Read the address if it is new: on a first visit, or after the browser's Back button."""
    state, query = visit(), st.query_params.to_dict()
    turned = state.page is not None and page != state.page
    # A run that was asked for before the browser heard of the last change has an earlier address.
    late = state.edited or (query in state.earlier and not host.moved_in_history())
    if turned and not query:  # Streamlit drops the query on a change of page
        turn(page)
    elif state.page is None or turned or (query != state.address and not late):
        scenario, notices = read_link(query, page)
        jump(scenario)
        state.notices, state.memory.borrowed = notices, {}
        if state.page is None:  # after a restart, a stage that is already playing plays on
            state.epoch, state.awaited = "", scenario.data.source == "upload"
    state.page, state.address, state.edited, state.dragging = page, query, False, False
    state.outdated = state.complete = False
    state.turned = turned


def turn(page: str, tab: str | None = None) -> None:
    """Go to another view."""
    state = visit()
    jump(state.memory.turn(state.scenario, state.page or "", page, tab))
    if state.memory.borrowed.get("source") not in (None, state.scenario.data.source):
        state.notices = [f"{links.SIMULATED_INSTEAD} Yours comes back when you leave it."]


def open_lesson(key: str) -> None:
    """Go to a lesson's scenario. The shell then turns to its page."""
    state = visit()
    own = state.memory.own if state.scenario.view.lesson else state.scenario
    jump(links.read({"lesson": key})[0].set(present=state.scenario.view.present))
    state.memory = Memory(own=own)


def change(**settings: Any) -> None:
    """Change some settings. A function in place of a value gets the current one."""
    state = visit()
    for key, value in settings.items():
        settings[key] = value(state.scenario[key]) if callable(value) else value
    changed = state.memory.change(state.scenario, **settings)
    if changed.on_page(state.page or "") != changed:  # her new data does not suit the open tab
        changed = changed.set(tab=None)
    if "step" not in settings and changed.view.step != state.scenario.view.step:
        state.epoch = token_hex(4)
    state.scenario, state.edited, state.notices, state.dragging = changed, True, [], False


def edit(**settings: Any) -> None:
    """`change`, for a widget's callback. Where only the stage can differ, only it is run again."""
    state = visit()
    rest_stays = state.complete and state.page != "data" and not state.notices
    change(**settings)
    if rest_stays and settings.keys() <= set(keys(STAGE_ONLY)):
        st.rerun(STAGE_FRAGMENT)


def jump(scenario: Scenario) -> None:
    """Go to another scenario, playhead and all."""
    state = visit()
    state.scenario, state.epoch, state.edited, state.notices = scenario, token_hex(4), True, []


def write_address() -> None:
    """Make the address describe the screen. Each write is an entry in the browser's history."""
    state = visit()
    state.edited = False
    if not state.dragging and (query := links.write(state.scenario)) != state.address:
        if state.turned:
            # The new page has its entry already, and a second one would lead Back astray.
            host.replace_query(links.query_string(state.scenario))
        else:
            st.query_params.from_dict(query)
        state.earlier.append(state.address)
        state.address = query
    state.turned = False


def staged(key: str) -> bool:
    """Whether the view on screen has its own control for this setting."""
    tab = visit().scenario.tab(visit().page or "")
    return tab is not None and key in tab.owns


def experiment() -> Experiment:
    """The numbers for this visitor's scenario."""
    return visit().experiment()
