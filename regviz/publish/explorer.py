"""Use the controls of a lesson or a figure as a student would, with no app around them."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from regviz.experiment import Experiment, budget
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures.scene import Scene
from regviz.figures.serverless import ControlId
from regviz.figures.views import settings_for
from regviz.lessons.figure import Figure, figure_scene
from regviz.publish.controls import PublishedControl, find_controls
from regviz.scenario import Scenario, links
from regviz.scenario.course import Course
from regviz.visit.scenes import composed

DRAWS = 8  # after so many presses of a button that says "next", the first value comes back


class Limits(NamedTuple):
    """What all the states of one lesson or figure may take."""

    size: int  # in bytes, gzipped
    work: float


PAGE_LIMITS = Limits(2_500_000, 20 * budget.SECOND)
CHAPTER_LIMITS = Limits(300_000, 8 * budget.SECOND)  # a reader fetches about ten of these


class Explorer:
    """The scenes of one lesson or figure, and the scenario to which each event leads."""

    def __init__(
        self, course: Course, subject: str | Figure, shared: Cache, in_chapter: bool = False
    ) -> None:
        self.figure = subject if isinstance(subject, Figure) else None
        if isinstance(subject, Figure):
            self.lesson, first = subject.lesson, subject.scenario(course, shared)
        else:
            self.lesson = course.lessons[subject]
            first = read_link({"lesson": subject}, self.lesson.page, course, shared)[0]
        self.first = first.set(choice=None, reveal=False, present=False, play=False)
        self.reveals = (False,) if self.figure else (False, True)
        self.limits = CHAPTER_LIMITS if in_chapter else PAGE_LIMITS
        self._source = Experiment(self.first, shared, course)
        self.scene, self.controls = cache(self.compose), cache(self._find_controls)

    def experiment(self, scenario: Scenario) -> Experiment:
        """The numbers for a scenario."""
        return replace(self._source, scenario=scenario)

    def compose(self, scenario: Scenario) -> Scene:
        """The scene as the app shows it. `scene` does the same, and remembers the result."""
        if self.figure:
            return figure_scene(self.figure, self.experiment(scenario))
        return composed(self.lesson.page, self.experiment(scenario))

    def standalone(self, scene: Scene, pages: Collection[str]) -> Scene:
        """The scene with no button to a lesson outside `pages`. There, "" is the index."""
        if scene.banner is None:
            return scene
        controls = [
            replace(each, label="All lessons", help="Go to the list of lessons.")
            if (each.key, each.value) == ("lesson", "")
            else each
            for each in scene.banner.controls
            if each.key == "reveal" or each.value in (*pages, scene.banner.key)
            if each.key != "lesson" or not each.disabled
        ]
        return replace(scene, banner=replace(scene.banner, controls=controls))

    def _find_controls(self, mode: Scenario) -> dict[ControlId, PublishedControl]:
        return find_controls(self.scene(mode), self.experiment(mode))

    def after(self, mode: Scenario, now: Scenario, key: str, text: str) -> Scenario:
        """The scenario that follows `now` when a control of this mode's scene reports `text`."""
        settings = dict(settings_for(now, key, text, self.scene(mode).actions.get(key)))
        requested = links.split(text)[1] if key == "try" else {key: text}
        for name in (name for name in settings if requested.get(name) == "next"):
            if isinstance(value := settings[name], int):
                settings[name] = self._wrapped(name, value, value - now[name])
        return now.change(**settings).on_page(self.lesson.page)

    def _wrapped(self, name: str, value: int, increase: int) -> int:
        first: int = self.first[name]
        return first if value >= first + DRAWS * increase else value

    def moved(self, mode: Scenario, now: Scenario, name: ControlId, stop: int = -2) -> Scenario:
        """`now` with a slider or a handle at one of four sample stops, if this mode has it."""
        control = self.controls(mode).get(name)
        return self.after(mode, now, control.key, control.values(4)[stop]) if control else now

    def overwrites(self, later: ControlId, earlier: ControlId) -> bool:
        """Whether moving one control leaves no trace of where another was moved before."""
        starts = (self.moved(self.first, self.first, earlier, stop) for stop in (-1, -2))
        return len({self.moved(self.first, each, later) for each in starts}) == 1
