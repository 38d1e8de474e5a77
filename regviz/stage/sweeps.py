"""A sweep: the scenes along a slider, sent at once so that a drag needs no server."""

import gzip
import math
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regviz.core import progress
from regviz.core.arrays import Indices
from regviz.core.checks import InputError
from regviz.experiment import Experiment, budget
from regviz.figures import look
from regviz.figures.scene import Action, Chart, Control, Scene
from regviz.figures.views import settings_for
from regviz.scenario import Scenario
from regviz.scenario.forms import Number
from regviz.stage.payload import Pool

MOST_STOPS = 101
FEWEST_STOPS = 26  # or else a drag asks the server at each move
GROUP = 13  # stops whose runs are taken together
WRITER = Number(-math.inf, math.inf)


@dataclass(frozen=True)
class SweptControl:
    """A slider, or a handle that moves along one axis.

    Two are equal if they lead to the same scenes, wherever each of them stands now.
    """

    slider: Control  # with its key and its range alone
    first: Scenario  # with the control at its low end
    origin: tuple[int, int]  # tells one course, and one upload, from the next
    scenario: Scenario = field(compare=False, repr=False)
    action: Action | None = field(compare=False, repr=False)

    @property
    def name(self) -> int:
        """The number by which the browser recognises its sweep."""
        return zlib.crc32(repr(self).encode())

    @property
    def stops(self) -> list[float]:
        """Round values along it, as its slider would report them."""
        slider, step = self.slider, self.slider.step
        low, high = (np.log10 if slider.log else np.array)([slider.low, slider.high])
        count = math.floor((high - low) / step + 1e-6)
        stride = next(each for each in _round_numbers() if count / each < MOST_STOPS + 1)
        places = low + step * np.union1d(np.arange(0, count, stride), [count])
        values = [
            float(f"{10**at:.3g}" if slider.log else f"{round(at / step, 6) * step:.12g}")
            for at in places
        ]
        return [0.0, *values[1:]] if slider.zero else values

    def at(self, value: float) -> Scenario:
        """The scenario with the control at this value."""
        return _turned(self.scenario, self.slider.key, self.action, value)


@dataclass(frozen=True)
class Sweep:
    """A control's scenes. With no `values`, they were too costly."""

    values: list[float]
    places: list[int]  # of their scenes in the pool
    final: bool  # no finer sweep is to be had
    pool: bytes  # gzipped


def swept_controls(scene: Scene, experiment: Experiment) -> dict[str, SweptControl]:
    """The scene's controls that can be swept. A slider and a handle may share a key."""
    controls = [*scene.controls, *(each for panel in scene.panels for each in panel.controls)]
    for chart in (panel for panel in scene.panels if isinstance(panel, Chart)):
        for handle in (each for each in chart.handles if len(each.moves) == 1):
            low, high = chart.figure["layout"][f"{handle.moves}axis"]["range"]
            step = 10.0 ** math.floor(math.log10((high - low) / MOST_STOPS))
            ends: dict[str, Any] = {"low": math.ceil(low / step) * step, "high": high, "step": step}
            controls.insert(0, Control("slider", handle.key, "", "", **ends))
    scenario = experiment.scenario.set(choice=None)  # no scene depends on it
    found, origin = {}, (id(experiment.course), id(experiment.upload))
    for each in controls:
        if each.kind == "slider" and not each.disabled and each.low < each.high:
            action = scene.actions.get(each.key)
            with suppress(ValueError):  # an end that the setting cannot take
                _turned(scenario, each.key, action, each.high)
                first = _turned(scenario, each.key, action, each.low)
                bare = replace(each, label="", help="", value="")
                found[each.key] = SweptControl(bare, first, origin, scenario, action)
    return found


def sweep(
    control: SweptControl, compose: Callable[[Experiment], Scene], source: Experiment, fine: bool
) -> Sweep:
    """The control's scenes. Far-apart stops come first, so a small budget gives fewer.

    A sweep that is not `fine` is a quick one, to show while the fine one is made.
    """
    stops, pool, places = control.stops, Pool(), dict[float, int]()
    at_rest = replace(source, scenario=control.scenario)
    order = [stops[place] for place in _spread(len(stops))][: None if fine else FEWEST_STOPS]
    work = np.cumsum(stop_work(compose(at_rest), at_rest, [control.at(value) for value in order]))
    order = order[: np.searchsorted(work, budget.SWEEP_WORK // (1 if fine else 4), "right")]
    if len(order) * (1 if fine else 4) < min(len(stops), FEWEST_STOPS):
        return Sweep([], [], True, b"")
    for first in range(0, len(order), GROUP):
        group = {value: control.at(value) for value in order[first : first + GROUP]}
        rates = tuple(dict.fromkeys(each.rate for each in group.values()))
        for value, scenario in group.items():
            with suppress(InputError), progress.unmeasured():
                scene = compose(replace(source, scenario=scenario, draft=True, rates=rates))
                places[value] = pool.add(scene, _few_steps(scene, scenario))
            progress.report(len(places) / len(order))
    values, packed = sorted(places), gzip.compress(pool.encode().encode(), 3, mtime=0)
    return Sweep(
        values, [places[value] for value in values], fine or len(values) == len(stops), packed
    )


def _few_steps(scene: Scene, scenario: Scenario) -> Indices:
    count = 1 + (scene.player.last if scene.player else 0)
    return look.keyframes(count, 1, scenario.display.step, few=True)


def stop_work(scene: Scene, experiment: Experiment, stops: list[Scenario]) -> list[float]:
    """The estimated work of each stop's scene, given the scene at rest."""
    (pool := Pool()).add(scene, _few_steps(scene, experiment.scenario))
    drawing, rest = 150_000 + 4 * len(pool.encode()), experiment.scenario
    try:
        objective = experiment.objective
    except InputError:  # a view that is drawn without a problem
        return [drawing] * len(stops)
    drawing += 10 * objective.pass_work
    running = scene.player.last * (1000 + 2 * objective.pass_work) if scene.player else 0
    figures = [panel.figure["data"] for panel in scene.panels if isinstance(panel, Chart)]
    heights = sum(np.size(trace.get("z", ())) for traces in figures for trace in traces)
    surface = min(heights * objective.pass_work / 4, budget.GRID_WORK)
    work, fitted = list[float](), {(rest.data, rest.model)}
    for stop in stops:
        work.append(
            drawing + scene.models * running * (replace(stop, display=rest.display) != rest)
        )
        if (stop.data, stop.model) not in fitted:
            fitted.add((stop.data, stop.model))
            work[-1] += surface + scene.models * experiment.fit_work(stop)
    return work


def _turned(scenario: Scenario, key: str, action: Action | None, value: float) -> Scenario:
    return scenario.change(**settings_for(scenario, key, WRITER.write(value), action))


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in range(20) for digit in (1, 2, 4, 5))


def _spread(count: int) -> list[int]:
    """The ends, and then every 4th, 2nd and 1st. Each of those rounds is spread out too."""
    inner = sorted(
        range(1, count - 1), key=lambda place: (-min(place & -place, 4), f"{place:08b}"[::-1])
    )
    return [*dict.fromkeys([0, count - 1]), *inner]
