"""What can be moved on a scene, and the values that each thing is given when it is published."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regviz.core.arrays import Array
from regviz.experiment import Experiment
from regviz.figures.scene import Chart, Control, Handle, Scene
from regviz.stage.sweeps import WRITER, swept_controls

Name = tuple[str, bool]  # a key, and whether it is clicked. A button and a slider may share a key.
COMMON_WORDS = {"the", "to", "of", "a", "all", "as", "in", "with", "go"}


@dataclass(frozen=True)
class Lever:
    """The buttons, the menu, the slider or the ring that report under one key."""

    key: str
    labels: tuple[str, ...]
    clicks: tuple[str, ...] = ()  # every value of buttons, a switch or a menu
    stops: tuple[float, ...] = ()  # along one axis
    box: tuple[tuple[float, float], ...] = ()  # the ranges of two axes
    stars: tuple[tuple[float, float], ...] = ()  # points in that box that must be reached
    ring: bool = False

    @property
    def name(self) -> Name:
        """What tells it from the scene's others."""
        return self.key, bool(self.clicks)

    def texts(self, fineness: int) -> list[str]:
        """The values of a slider or a ring, as it would report them: so many to a dimension."""
        if self.stops:
            places = np.linspace(0, len(self.stops) - 1, min(fineness, len(self.stops))).round()
            return [WRITER.write(self.stops[int(place)]) for place in places]
        fractions = np.linspace(0.06, 0.94, fineness)
        across, up = (np.interp(fractions, [0, 1], limits) for limits in self.box)
        points = [
            *self.stars,
            *((_rounded(x, across), _rounded(y, up)) for x in across for y in up),
        ]
        return [",".join(map(WRITER.write, point)) for point in points]

    def is_named(self, words: str) -> bool:
        """Whether an instruction seems to speak of it."""
        own = {word for label in self.labels for word in _words(label)} - COMMON_WORDS
        return bool(own & _words(words))


def levers(scene: Scene, experiment: Experiment) -> dict[Name, Lever]:
    """The lesson's buttons and the first panel's rings come first. A field or a pen is none."""
    swept, found = swept_controls(scene, experiment), dict[Name, Lever]()
    for each, chart in _in_order(scene):
        lever = Lever(each.key, (each.label,), ring=isinstance(each, Handle))
        if isinstance(each, Handle) and each.moves == "xy":
            lever = _over(chart, lever)
        elif isinstance(each, Handle) or each.kind == "slider":
            lever = replace(lever, stops=tuple(swept[each.key].stops) if each.key in swept else ())
        elif not (each.disabled or each.rare) and each.kind in ("button", "menu", "switch"):
            values, titles = zip(*(each.options or [(str(each.value), "")]), strict=True)
            lever = replace(lever, clicks=values, labels=(each.label, *titles))
        if known := found.get(lever.name):
            clicks, labels = (*known.clicks, *lever.clicks), (*known.labels, *lever.labels)
            lever = replace(known, clicks=clicks, labels=labels)
        if lever.clicks or lever.stops or lever.box:
            found[lever.name] = lever
    return found


def positions(scene: Scene) -> dict[str, list[float]]:
    """Where each slider and ring stands."""
    return {
        each.key: [float(getattr(each, way)) for way in each.moves]
        if isinstance(each, Handle)
        else [float(each.value)]
        for each, _ in _in_order(scene)
        if isinstance(each, Handle) or each.kind == "slider"
    }


def _in_order(scene: Scene) -> Iterator[tuple[Control | Handle, Chart | None]]:
    yield from ((each, None) for each in scene.controls if each.key == "try")
    for place, panel in enumerate(scene.panels):
        if isinstance(panel, Chart):
            yield from ((each, panel) for each in panel.handles)
        if not place:
            yield from ((each, None) for each in scene.controls if each.key != "try")
        yield from ((each, None) for each in panel.controls)


def _over(chart: Chart | None, lever: Lever) -> Lever:
    assert chart
    ranges = [chart.figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]
    stars = [mark for mark in chart.marks if mark.symbol == "star"]
    points = tuple((float(np.ravel(m.x)[0]), float(np.ravel(m.y)[0])) for m in stars)
    return replace(lever, box=tuple((low, high) for low, high in ranges), stars=points)


def _rounded(value: float, ticks: Array) -> float:
    return round(float(value), 2 - int(np.log10(np.ptp(ticks) or abs(value) or 1) // 1))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
