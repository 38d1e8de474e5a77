"""Use a lesson's controls as a student would, with no app around them."""

from dataclasses import replace
from functools import cache

from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures.scene import Scene
from regviz.figures.serverless import ControlId
from regviz.figures.views import settings_for
from regviz.publish.controls import PublishedControl, find_controls
from regviz.scenario import Scenario, links
from regviz.scenario.course import Course
from regviz.visit.scenes import composed

DRAWS = 8  # after so many presses of a button that says "next", the first value comes back


class Explorer:
    """One lesson's scenes, and the scenario to which each event leads."""

    def __init__(self, course: Course, key: str, shared: Cache) -> None:
        self.lesson = course.lessons[key]
        first = read_link({"lesson": key}, self.lesson.page, course, shared)[0]
        self.first = first.set(choice=None, reveal=False, present=False)
        self._source = Experiment(self.first, shared, course)
        self.scene, self.controls = cache(self.compose), cache(self._find_controls)

    def experiment(self, scenario: Scenario) -> Experiment:
        """The numbers for a scenario."""
        return replace(self._source, scenario=scenario)

    def compose(self, scenario: Scenario) -> Scene:
        """The scene as the app shows it. `scene` does the same, and remembers the result."""
        return composed(self.lesson.page, self.experiment(scenario))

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
