"""Open a link as the app does, with the parts of its experiment at hand."""

from dataclasses import dataclass

from regviz.core.lazy import lazy
from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.experiment.loss_slice import LossSlice
from regviz.experiment.runs import Runs
from regviz.scenario import course_folder, links
from regviz.visit import Visit
from regviz.visit.scenes import composed


@dataclass(frozen=True, eq=False)
class Opened(Experiment):
    @lazy
    def runs(self):
        return Runs.of(self)

    @lazy
    def run(self):
        return self.runs.run

    @lazy
    def loss_slice(self):
        return LossSlice.of(self.runs)


def open_link(url):
    (page, query), course, cache = links.split(url), course_folder.load(), Cache()
    return Opened(read_link(query, page, course, cache)[0], cache, course)


def visit_at(url):
    visit = Visit(course_folder.load())
    visit.arrive(*links.split(url))
    return visit


def scene_shown(visit):
    """The visit's scene, which the app would send as JSON. The next event goes to its controls."""
    with visit.working():
        shown = composed(visit.page or "", visit.experiment())
    visit.actions = shown.actions
    return shown
