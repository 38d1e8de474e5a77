"""A scene for a page with no server, where only some controls can work."""

from collections.abc import Collection
from dataclasses import replace

from regviz.figures import pruning
from regviz.figures.scene import Chart, Control, Handle, Scene

# A control's key, and whether it is clicked. A button and a slider may share a key.
ControlId = tuple[str, bool]


def control_id(control: Control | Handle) -> ControlId:
    """What tells it from the scene's other controls."""
    return control.key, isinstance(control, Control) and control.kind != "slider"


def with_only(scene: Scene, working: Collection[ControlId] = ()) -> Scene:
    """The scene without its other controls, and without the advice to use them."""
    scene = pruning.with_controls(scene, lambda control: control_id(control) in working)
    scene = replace(scene, notes=[*scene.notes, *_note_on_keyframes(scene)])
    return pruning.without_unusable_advice(scene)


def settings_of(scene: Scene) -> dict[str, str]:
    """What each of its sliders, menus and fields stands at, by their labels."""
    return {
        each.label: dict(each.options).get(str(each.value), str(each.value))
        if isinstance(each.value, str)
        else f"{each.value:.4g}"
        for each in pruning.controls_of(scene)
        if isinstance(each, Control) and each.kind != "button" and not (each.rare or each.disabled)
    }


def _note_on_keyframes(scene: Scene) -> list[str]:
    marks = (mark for panel in scene.panels if isinstance(panel, Chart) for mark in panel.marks)
    if any(m.keyframes is not None and len(m.keyframes) <= m.keyframes[-1] for m in marks):
        return ["This run is long, so the model is drawn at only some of its steps."]
    return []
