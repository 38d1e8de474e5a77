"""What can be moved on a scene, and the values that each control is given when it is published."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.core.arrays import Array
from regviz.experiment import Experiment
from regviz.figures.pruning import controls_of
from regviz.figures.scene import Chart, Handle, Scene
from regviz.figures.serverless import ControlId, control_id
from regviz.stage.sweeps import WRITER, swept_controls


@dataclass(frozen=True)
class PublishedControl:
    """The buttons, the menu, the slider or the handle that report under one key."""

    key: str
    clicks: tuple[str, ...] = ()  # every value of buttons, a switch or a menu
    stops: tuple[float, ...] = ()  # of a slider, or of a handle that moves along one axis
    box: tuple[tuple[float, float], ...] = ()  # the ranges of a handle that moves along two
    stars: tuple[tuple[float, float], ...] = ()  # points in that box that must be reached

    @property
    def id(self) -> ControlId:
        """What tells it from the scene's other controls."""
        return self.key, bool(self.clicks)

    def values(self, stops_per_axis: int) -> list[str]:
        """Evenly spread positions of a slider or a handle, as it would report them."""
        if self.stops:
            count = min(stops_per_axis, len(self.stops))
            places = np.linspace(0, len(self.stops) - 1, count).round()
            return [WRITER.write(self.stops[int(place)]) for place in places]
        fractions = np.linspace(0.06, 0.94, stops_per_axis)
        across, up = (np.interp(fractions, [0, 1], limits) for limits in self.box)
        lattice = ((_rounded(x, across), _rounded(y, up)) for x in across for y in up)
        return [",".join(map(WRITER.write, point)) for point in (*self.stars, *lattice)]


def find_controls(scene: Scene, experiment: Experiment) -> dict[ControlId, PublishedControl]:
    """The controls whose values can be listed beforehand. Those of a field or a pen cannot."""
    swept, found = swept_controls(scene, experiment), dict[ControlId, PublishedControl]()
    for each in controls_of(scene):
        name = control_id(each)
        if isinstance(each, Handle) and each.moves == "xy":
            found.setdefault(name, _over_its_chart(each, scene))
        elif isinstance(each, Handle) or each.kind == "slider":
            if each.key in swept:
                found[name] = PublishedControl(each.key, stops=tuple(swept[each.key].stops))
        elif each.kind in ("button", "menu", "switch") and not (each.disabled or each.rare):
            values = [value for value, _ in each.options] or [str(each.value)]
            known = found.get(name, PublishedControl(each.key))
            found[name] = replace(known, clicks=(*known.clicks, *values))
    return found


def positions(scene: Scene) -> dict[str, list[float]]:
    """Where each slider and handle stands."""
    return {
        each.key: [float(getattr(each, way)) for way in each.moves]
        if isinstance(each, Handle)
        else [float(each.value)]
        for each in controls_of(scene)
        if isinstance(each, Handle) or each.kind == "slider"
    }


def _over_its_chart(handle: Handle, scene: Scene) -> PublishedControl:
    chart = next(
        each for each in scene.panels if isinstance(each, Chart) and handle in each.handles
    )
    ranges = [chart.figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]
    stars = [mark for mark in chart.marks if mark.symbol == "star"]
    points = tuple((float(np.ravel(m.x)[0]), float(np.ravel(m.y)[0])) for m in stars)
    box = tuple((low, high) for low, high in ranges)
    return PublishedControl(handle.key, box=box, stars=points)


def _rounded(value: float, ticks: Array) -> float:
    return round(float(value), 2 - int(np.log10(np.ptp(ticks) or abs(value) or 1) // 1))
