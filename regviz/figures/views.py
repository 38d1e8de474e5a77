"""From a page of the app to its scene."""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from regviz.core.checks import InputError
from regviz.experiment.task import Task
from regviz.figures.scene import Scene
from regviz.scenario.pages import PAGES, chosen


def scene_of(page: str, task: Task) -> Scene:
    """The scene of the page's open tab, with the notes on the data and the problem first."""
    tab = PAGES[page][chosen(page, task.scenario.view.tab)]
    scene: Scene = import_module(f"regviz.figures.{tab.module}").scene(task)
    notes = list(scene.notes)
    with suppress(InputError):  # a view that is drawn without a problem
        notes = [*task.rows.notes, *task.notes, *notes]
    return replace(scene, notes=list(dict.fromkeys(notes)))
