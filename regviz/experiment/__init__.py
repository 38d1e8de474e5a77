"""The one pipeline: scenario → rows → task → runs → terrain. Each part has its own notes."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeVar

from regviz.core.analysis.grids import Plane, Surface, Window
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.descent.trajectory import Trajectory
from regviz.core.lazy import lazy
from regviz.core.problem.data import Dataset
from regviz.core.solve.fitting import Fit
from regviz.experiment import old_links
from regviz.experiment.rows import Cache
from regviz.experiment.runs import Runs, descend, usable
from regviz.experiment.task import Task
from regviz.experiment.terrain import Terrain, surface
from regviz.scenario import course, links
from regviz.scenario.settings import SOURCES, DescentSettings, Scenario

T = TypeVar("T")


def _forward(path: str) -> Any:
    return property(attrgetter(path), doc=f"`{path}`.")


class Experiment:
    """The numbers that a scenario stands for, each worked out when first asked for."""

    def __init__(
        self, scenario: Scenario, cache: Cache | None = None, upload: Dataset | None = None
    ) -> None:
        self.scenario, self.cache, self.upload = scenario, cache, upload
        self.sweep: tuple[Scenario, ...] = ()
        self._notices: list[str] = []  # about the link

    def __repr__(self) -> str:
        return f"<Experiment: ?{links.query_string(self.scenario)}>"

    @lazy
    def task(self) -> Task:
        """The data, the problem and its optimum."""
        return Task(self.scenario, self.cache, self.upload, sweep=self.sweep)

    @lazy
    def runs(self) -> Runs:
        """The descents."""
        return Runs.of(self.task)

    @lazy
    def terrain(self) -> Terrain:
        """The surface under them."""
        return Terrain.of(self.runs)

    @lazy
    def notes(self) -> list[str]:
        """The settings that were cut or set aside, in the link and in every part."""
        notes = list(self._notices)
        with suppress(InputError):  # whatever else is read will raise it
            notes += self.task.rows.notes
            notes += self.task.notes + self.runs.notes + self.terrain.notes
        return list(dict.fromkeys(notes))

    # Programs may rely on all of the rest, which only forwards to the parts.
    table, degree = _forward("task.rows.table"), _forward("scenario.model.degree")
    data: Dataset = _forward("task.data")
    fit: Fit = _forward("task.fit")
    held_out, view = _forward("task.held_out"), _forward("task.viewport")
    problem, objective = _forward("task.problem"), _forward("task.objective")
    solution, settled = _forward("task.solution"), _forward("task.settled")
    learnable, true_model = _forward("task.learnable"), _forward("task.true_model")
    run: Trajectory = _forward("runs.run")
    descent, race = _forward("runs.settings"), _forward("runs.race")
    anchor, optimum = _forward("runs.anchor"), _forward("runs.optimum")
    truth, axes = _forward("runs.truth"), _forward("terrain.axes")
    plane, window = _forward("terrain.plane"), _forward("terrain.window")

    def variant(self, **settings: Any) -> "Experiment":
        """The same experiment with some other settings."""
        other = Experiment(self.scenario.set(**settings), self.cache, self.upload)
        other._notices = self._notices
        return other

    def remember(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(*arguments)`, from the cache if there is one."""
        return self.task.remember(function, *arguments)

    def note(self, sentence: str) -> None:
        """Add to the notes, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def descend(self, settings: DescentSettings) -> Trajectory:
        """Any descent on this problem. The settings must be `usable`."""
        return descend(self.task, settings)

    def usable(self, settings: DescentSettings) -> DescentSettings:
        """Settle the defaults, and set aside what does not suit this problem."""
        return self._noting(*usable(self.task, settings))

    def shaped(self, key: str, default: Array, settings: object = None) -> Array:
        """A setting that is a list of numbers, in the shape of its default."""
        values = getattr(settings, key) if settings else self.scenario[key]
        return self._noting(*links.shaped(key, values, default))

    def surface(self, plane: Plane, window: Window) -> Surface:
        """The objective over a window of a plane."""
        return surface(self.task, plane, window)

    def moved(self, weights: Array, x: float, y: float) -> tuple[float, ...]:
        """The weights, with the two on the surface's axes set to a dragged point."""
        return self.terrain.moved(weights, x, y)

    def _noting(self, result: T, notes: list[str]) -> T:
        for note in notes:
            self.note(note)
        return result


def read_link(query: Mapping[str, str], page: str) -> tuple[Scenario, list[str]]:
    """The scenario of an address, and a notice for each value that is out of range."""
    scenario, notices = links.read(query, page)
    if query.get("source") in SOURCES.keys() - {scenario.data.source}:
        notices.append(links.SIMULATED_INSTEAD)
    scenario, answered = old_links.with_harmless_answers(scenario)
    scenario, too_high = old_links.with_possible_degree(scenario)
    return scenario, notices + answered + too_high


def from_link(url: str) -> Experiment:
    """The very numbers that the app shows at this address: `.data`, `.run`, `.fit`, `.notes`."""
    if not isinstance(url, str):
        raise InputError("A link is text, such as 'https://…/?model=logistic&n=200'.")
    try:
        page, query = links.split(url)
    except ValueError as error:
        raise InputError(f"{url!r} is not an address: {error}.") from error
    course.install()
    scenario, notices = read_link(query, page)
    experiment = Experiment(scenario)
    experiment._notices = notices
    _ = experiment.run  # a link that cannot be run says so now
    return experiment
