"""The Data page's scenes."""

from regviz.experiment import Experiment
from regviz.figures.data import drawing, report
from regviz.figures.scene import Scene


def scene(experiment: Experiment) -> Scene:
    """The fit report, on a canvas if the points are drawn."""
    return (
        drawing.scene(experiment)
        if experiment.scenario.data.source == "drawn"
        else report.scene(experiment)
    )
