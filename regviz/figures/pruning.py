"""Take controls off a scene, together with the advice to use them."""

from collections.abc import Callable, Collection
from dataclasses import is_dataclass, replace
from typing import Any

from regviz.figures.scene import (
    Advice,
    Board,
    Chart,
    Control,
    Handle,
    Math,
    Scene,
    joined,
)

SIMPLE = str, int, float, type(None)  # most fields are of these types, and so hold no advice


def covers(name: str, key: str) -> bool:
    """Whether a name stands for a control's key. "start" also stands for "start_at"."""
    return key == name or key.startswith(f"{name}_")


def controls_of(scene: Scene) -> list[Control | Handle]:
    """The scene's own controls, then every handle, and then the controls of its panels."""
    handles = (each for chart in _charts(scene) for each in chart.handles)
    return [*scene.controls, *handles, *(each for panel in scene.panels for each in panel.controls)]


def keys_of(scene: Scene) -> list[str]:
    """The key of each control and handle, and of each chart that can be tapped or drawn on."""
    gestures = (key for chart in _charts(scene) for key in (chart.tap, chart.pen) if key)
    return list(dict.fromkeys([*(each.key for each in controls_of(scene)), *gestures]))


def with_controls(
    scene: Scene, stays: Callable[[Control | Handle], bool], gestures: Collection[str] = ()
) -> Scene:
    """The scene with the controls and handles that stay, and the taps and pens in `gestures`."""
    panels: list[Chart | Board] = []
    for panel in scene.panels:
        changes: dict[str, Any] = {"controls": list(filter(stays, panel.controls))}
        if isinstance(panel, Chart):
            changes["handles"] = list(filter(stays, panel.handles))
            changes["tap"] = panel.tap if panel.tap in gestures else ""
            changes["pen"] = panel.pen if panel.pen in gestures else ""
        panels.append(replace(panel, **changes))
    return replace(scene, panels=panels, controls=list(filter(stays, scene.controls)))


def without_unusable_advice(scene: Scene) -> Scene:
    """The scene without any advice to use a control that is not on it."""
    pruned: Scene = _pruned(scene, keys_of(scene))
    return replace(pruned, notes=[note for note in pruned.notes if any(joined(note))])


def _pruned(value: Any, keys: list[str]) -> Any:
    """Advice becomes empty text, so that the cells of a table keep their places."""
    if isinstance(value, Advice) and not any(covers(value.control, key) for key in keys):
        return ""
    if isinstance(value, list | tuple):
        items = [_pruned(item, keys) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if is_dataclass(value) and not isinstance(value, type | Math | Control):
        changes = {
            name: new
            for name, old in vars(value).items()
            if not isinstance(old, SIMPLE) and (new := _pruned(old, keys)) is not old
        }
        return replace(value, **changes) if changes else value
    return value


def _charts(scene: Scene) -> list[Chart]:
    return [panel for panel in scene.panels if isinstance(panel, Chart)]
