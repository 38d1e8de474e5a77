"""From an address to its scenario, and to the numbers that the app shows there."""

from collections.abc import Mapping

from regviz.core.checks import InputError
from regviz.core.solve.fitting import Fit
from regviz.experiment import Experiment, old_links
from regviz.experiment.cache import Cache
from regviz.experiment.loss_slice import Axes
from regviz.experiment.runs import Runs
from regviz.scenario import Scenario, course_folder, links
from regviz.scenario.course import Course


def read_link(
    query: Mapping[str, str], page: str, course: Course, cache: Cache
) -> tuple[Scenario, list[str]]:
    """The scenario of an address, and a notice for each value that is out of range."""
    scenario, notices = links.read(query, page, course)
    if query.get("source") in course.sources.keys() - {scenario.data.source}:
        notices.append(links.SIMULATED_INSTEAD)
    scenario, answered = old_links.with_open_questions_answered(scenario, course, cache)
    scenario, too_high = old_links.with_possible_degree(scenario, course, cache)
    return scenario, notices + answered + too_high


class LinkResult:
    """The rows that are fitted, their descent and their fit, and notes on the link's settings."""

    def __init__(self, experiment: Experiment, notices: list[str]) -> None:
        runs = Runs.of(experiment)
        notes = [*notices, *experiment.notes, *runs.notes, *Axes.of(experiment)[1]]
        self.data, self.run, self.notes = experiment.data, runs.run, list(dict.fromkeys(notes))
        self._experiment = experiment

    @property
    def fit(self) -> Fit:
        """The optimum, with its report."""
        return self._experiment.fit

    def __repr__(self) -> str:
        return f"<data, run, fit and notes of ?{links.query_string(self._experiment.scenario)}>"


def from_link(url: str) -> LinkResult:
    """The very numbers that the app shows at this address: `.data`, `.run`, `.fit`, `.notes`."""
    if not isinstance(url, str):
        raise InputError("The link must be text, such as 'https://…/?model=logistic&n=200'.")
    try:
        page, query = links.split(url)
    except ValueError as error:
        raise InputError(f"{url!r} is not an address: {error}.") from error
    course, cache = course_folder.load(), Cache()
    scenario, notices = read_link(query, page, course, cache)
    return LinkResult(Experiment(scenario, cache, course), notices)
