"""The Data page's scenes."""

from regviz.experiment.task import Task
from regviz.figures.data import drawing, report
from regviz.figures.scene import Scene


def scene(task: Task) -> Scene:
    """The fit report, on a canvas if the points are drawn."""
    return drawing.scene(task) if task.scenario.data.source == "drawn" else report.scene(task)
