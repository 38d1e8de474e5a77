"""A scene for a page with no server: without the controls that would not work, or words on them."""

from collections.abc import Collection
from dataclasses import replace

from regviz.figures.scene import Advice, Board, Chart, Control, Handle, Scene, Text, joined


def with_only(scene: Scene, working: Collection[tuple[str, bool]] = ()) -> Scene:
    """`working` has the key of each control that stays, and whether it is one that is clicked."""

    def works(each: Control | Handle) -> bool:
        return (each.key, isinstance(each, Control) and each.kind != "slider") in working

    def told(text: Text) -> Text:
        keys = {key for key, _ in working}
        return [
            part for part in joined(text) if not isinstance(part, Advice) or part.control in keys
        ]

    panels: list[Chart | Board] = []
    for panel in scene.panels:
        controls = list(filter(works, panel.controls))
        if isinstance(panel, Chart):
            handles, caption = list(filter(works, panel.handles)), told(panel.caption)
            panels.append(
                replace(panel, controls=controls, handles=handles, caption=caption, tap="", pen="")
            )
        else:
            lines = [told(each) for each in panel.lines]
            words = told(panel.caption)
            panels.append(replace(panel, controls=controls, lines=lines, caption=words))
    return replace(
        scene,
        panels=panels,
        summary=told(scene.summary),
        alert=told(scene.alert),
        controls=list(filter(works, scene.controls)),
        notes=[*filter(None, map(told, scene.notes)), *_on_keyframes(scene)],
    )


def settings_of(scene: Scene) -> dict[str, str]:
    """What each of its sliders, menus and fields stands at, by their labels."""
    return {
        each.label: dict(each.options).get(str(each.value), str(each.value))
        if isinstance(each.value, str)
        else f"{each.value:.4g}"
        for each in _controls(scene)
        if isinstance(each, Control) and each.kind != "button" and not (each.rare or each.disabled)
    }


def _controls(scene: Scene) -> list[Control | Handle]:
    handles = (each for panel in scene.panels if isinstance(panel, Chart) for each in panel.handles)
    return [*scene.controls, *(each for panel in scene.panels for each in panel.controls), *handles]


def _on_keyframes(scene: Scene) -> list[str]:
    marks = (mark for panel in scene.panels if isinstance(panel, Chart) for mark in panel.marks)
    if any(m.keyframes is not None and len(m.keyframes) <= m.keyframes[-1] for m in marks):
        return ["This run is long, so the model is drawn at only some of its steps."]
    return []
