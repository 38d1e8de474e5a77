"""A scene for a page with no server: without the controls that would not work, or words on them."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import compress
from typing import Any

from regviz.figures.scene import Board, Chart, Control, Handle, Scene, Text

SENTENCE_END = re.compile(r"(?<=[.?!]) +")
# How the views' own sentences ask for a change. A 3D chart can always be turned.
ADVICE = re.compile(
    r"^(Then |Now )?(drag(?! to turn)|try|raise|lower the|choose|use|add|move|type|click"
    r"|hold out)\b|would help",
    re.IGNORECASE,
)


def with_only(scene: Scene, working: Collection[tuple[str, bool]] = ()) -> Scene:
    """`working` has the key of each control that stays, and whether it is one that is clicked."""

    def works(each: Control | Handle) -> bool:
        return (each.key, isinstance(each, Control) and each.kind != "slider") in working

    every = _controls(scene)
    kept = [each.label for each in every if works(each)]
    gone = [each.label for each in every if each.label not in kept and len(each.label) > 2]

    def advised(sentence: str) -> bool:
        return bool(ADVICE.search(sentence)) and not _names(sentence, kept)

    def told(text: str) -> str:
        return " ".join(each for each in SENTENCE_END.split(text) if not advised(each))

    panels: list[Chart | Board] = []
    for panel in scene.panels:
        controls = list(filter(works, panel.controls))
        if isinstance(panel, Chart):
            handles, caption = list(filter(works, panel.handles)), told(panel.caption)
            panels.append(
                replace(panel, controls=controls, handles=handles, caption=caption, tap="", pen="")
            )
        else:
            lines = [told(each) if isinstance(each, str) else each for each in panel.lines]
            words = told(panel.caption) if isinstance(panel.caption, str) else panel.caption
            panels.append(replace(panel, controls=controls, lines=lines, caption=words))
    banner = scene.banner and replace(scene.banner, move=_without(scene.banner.move, gone, kept))
    return replace(
        scene,
        panels=panels,
        banner=banner,
        hint="Press Play." if scene.player and not banner else "",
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


def _names(sentence: str, labels: list[str]) -> bool:
    return any(re.search(rf"\b{re.escape(label)}\b", sentence, re.IGNORECASE) for label in labels)


def _without(text: Text, gone: list[str], kept: list[str]) -> Text:
    """A lesson's instruction, without the sentences that name only controls that have gone."""
    sentences: list[list[Any]] = [[]]
    for part in text if isinstance(text, list | tuple) else [text]:
        first, *others = re.split(r"(?<=[.?!] )", part) if isinstance(part, str) else [part]
        sentences[-1].append(first)
        sentences += [[each] for each in others]
    words = [" ".join(part for part in each if isinstance(part, str)) for each in sentences]
    stays = (_names(each, kept) or not _names(each, gone) for each in words)
    return [part for each in compress(sentences, stays) for part in each]


def _on_keyframes(scene: Scene) -> list[str]:
    marks = (mark for panel in scene.panels if isinstance(panel, Chart) for mark in panel.marks)
    if any(m.keyframes is not None and len(m.keyframes) <= m.keyframes[-1] for m in marks):
        return ["This run is long, so the model is drawn at only some of its steps."]
    return []
