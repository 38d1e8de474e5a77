"""The examples that a visitor can start from, and pictures of links."""

from dataclasses import dataclass
from functools import cache

from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.figures.scene import Chart
from regviz.figures.thumbnail import thumbnail
from regviz.figures.views import scene_of
from regviz.scenario import Scenario, links


@dataclass(frozen=True)
class Example:
    """A whole link, and what its thumbnail shows."""

    title: str
    link: str
    panel: str
    step: int = 0

    @property
    def page(self) -> str:
        """The page that it opens."""
        return links.split(self.link)[0]

    @property
    def scenario(self) -> Scenario:
        """Every setting, as the link gives it."""
        return _scenario(self.link)

    def is_open(self, page: str, scenario: Scenario) -> bool:
        """Whether this page shows its data and model, wherever the player and the handles are."""
        own = self.scenario
        return (page, scenario.data, scenario.model) == (self.page, own.data, own.model)


EXAMPLES = {
    "line": Example("Fit a line", "?n=50&start=2,-0.5&play=1", "data", 200),
    "boundary": Example(
        "Decision boundary",
        "?model=logistic&features=2&correlation=0.5&weights=0,2,-2&start=0,-0.5,-3&lr=0.6&play=1",
        "data",
        200,
    ),
    "classes": Example(
        "Three classes", "?model=softmax&n=150&start=0,-1,-0.5,0,1,-0.5,0,0,1&play=1", "data", 200
    ),
    "zigzag": Example(
        "Zigzag", "?stretch=3.5&weights=4,0.3&start=0,1.8&lr=0.15&steps=50&play=1", "surface", 50
    ),
    "digits": Example(
        "Digits", "?source=digits&model=softmax&l2=0.01&step=1&play=1", "templates", 200
    ),
    "redundancy": Example("Redundancy", "redundancy?model=softmax&psi=0,-1.5,-1", "weights"),
}


@cache
def _scenario(link: str) -> Scenario:
    page, query = links.split(link)
    return links.read(query, page)[0]


# With `functools.cache`, each student of a class that arrives together would draw them all.
_PICTURES = Cache()


def picture(link: str, panel: str, step: int = 0, size: float = 1.0) -> str:
    """The data address of a thumbnail of one chart that the link shows."""
    return _PICTURES(_draw_picture, link, panel, step, size)


def _draw_picture(link: str, panel: str, step: int, size: float) -> str:
    experiment = Experiment(_scenario(link).set(step=step), Cache(), draft=True)
    panels = scene_of(links.split(link)[0], experiment).panels
    (chart,) = (each for each in panels if each.key == panel and isinstance(each, Chart))
    return thumbnail(chart, step, size)
