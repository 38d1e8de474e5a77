"""The scene that a visit shows, and the message that takes it to the stage."""

from collections.abc import Callable, Mapping
from functools import partial

from regviz.core.checks import InputError, Refusal
from regviz.core.problem.data import Dataset
from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.figures.arrangement import arranged
from regviz.figures.scene import Action, Board, Scene
from regviz.figures.views import scene_of
from regviz.lessons.banner import with_lesson
from regviz.scenario import Scenario
from regviz.scenario.course import Course
from regviz.stage import sweeps
from regviz.stage.payload import enclosed, to_json
from regviz.visit import Visit
from regviz.visit.poll_panel import poll_panel

Encoded = tuple[str, Mapping[str, Action], dict[str, sweeps.SweptControl]]


def composed(page: str, experiment: Experiment) -> Scene:
    """The page's scene, with any lesson, and its panels in the order that was asked for."""
    try:
        shown = scene_of(page, experiment)
    except InputError as error:
        if not experiment.display.lesson or isinstance(error, Refusal):
            raise
        shown = Scene([Board("refusal", "Nothing to draw", [str(error)])])  # the banner must stay
    return arranged(with_lesson(shown, experiment), experiment.scenario)


def message_job(visit: Visit) -> Callable[[], tuple[bytes, Mapping[str, Action]]]:
    """Work for another thread, which gives the message and the scene's actions.

    The message is a line of JSON, and then any sweep that was asked for. The work reads nothing
    more from the visit, which may change meanwhile.
    """
    page, experiment, working = visit.page or "", visit.experiment(), visit.working()
    envelope = {
        "step": visit.scenario.display.step,
        "plays": visit.scenario.display.play,
        "reading": _reading(page, visit.scenario),
        "choice": visit.scenario.display.choice,
        "epoch": visit.epoch,
        "answers": visit.answered,
        "poll": poll_panel(visit),
    }
    # A poll sends classmates to one scene at once, and its presenter's again with each vote.
    shares = visit.seat and not visit.dragging and visit.scenario.data.source != "upload"
    (key, _, detail), visit.sweep = visit.sweep.partition(" "), ""

    def job() -> tuple[bytes, Mapping[str, Action]]:
        with working:
            if shares:
                scenario = experiment.scenario.set(choice=None)
                parts = experiment.cache(
                    _shared, page, scenario, experiment.cache, experiment.course
                )
            else:
                parts = _encoded(page, experiment)
            (shown, actions, controls), swept, pool = parts, None, b""
            if key in controls:
                sweep = _shared_sweep(page, controls[key], experiment, detail == "fine")
                swept, pool = vars(sweep) | {"name": controls[key].name, "pool": None}, sweep.pool
        offers = {key: control.name for key, control in controls.items()}
        json = enclosed(shown, **envelope, offers=offers, sweep=swept)
        return json.encode() + b"\n" + pool, actions

    return job


def _reading(page: str, scenario: Scenario) -> str | None:
    """The address of the chapter's section that explains the view."""
    tab = scenario.tab(page)
    return f"./lessons?chapter={tab.explained_in}" if tab and not scenario.display.present else None


def _encoded(page: str, experiment: Experiment) -> Encoded:
    shown = composed(page, experiment)
    return to_json(shown), shown.actions, sweeps.swept_controls(shown, experiment)


def _shared(page: str, scenario: Scenario, cache: Cache, course: Course) -> Encoded:
    return _encoded(page, Experiment(scenario, cache, course))


def _shared_sweep(
    page: str, control: sweeps.SweptControl, experiment: Experiment, fine: bool
) -> sweeps.Sweep:
    """Once one visitor has the fine sweep, the others need no quick one."""
    cache = experiment.cache
    arguments = page, control, cache, experiment.course, experiment.upload
    return cache(_sweep, *arguments, fine or cache.holds(_sweep, *arguments, True))


def _sweep(
    page: str,
    control: sweeps.SweptControl,
    cache: Cache,
    course: Course,
    upload: Dataset | None,
    fine: bool,
) -> sweeps.Sweep:
    source = Experiment(control.first, cache, course, upload)
    return sweeps.sweep(control, partial(composed, page), source, fine)
