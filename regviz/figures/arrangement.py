"""The same scene, arranged for the room."""

from dataclasses import replace

from regviz.figures.scene import Chart, Control, Scene
from regviz.scenario.settings import Scenario


def arranged(scene: Scene, scenario: Scenario) -> Scene:
    """Bring the panel in focus to the top left. A presenter gets a menu to choose it."""
    panels, view = list(scene.panels), scenario.view
    choices = [panels[0], *panels[2:]] if not panels[0].wide else []
    if chosen := next((panel for panel in choices if panel.key == view.focus), None):
        place = next(i for i, panel in enumerate(panels) if panel is chosen)
        panels[place], panels[0] = panels[0], replace(chosen, wide=False)
        if place and isinstance(panels[0], Chart):
            panels[0] = replace(panels[0], short=False)
    controls = list(scene.controls)
    if view.present and len(choices) > 1:
        options = [(panel.key, panel.title) for panel in choices]
        controls.append(
            Control(
                "menu",
                "focus",
                "Left",
                "The panel to show on the left.",
                panels[0].key,
                options=options,
            )
        )
    return replace(scene, panels=panels, controls=controls, presenting=view.present)


def without_server(scene: Scene) -> Scene:
    """What is left when nothing can be recomputed: the charts and the player."""
    panels = [
        replace(panel, controls=(), handles=(), tap="")
        if isinstance(panel, Chart)
        else replace(panel, controls=())
        for panel in scene.panels
    ]
    marks = [mark for panel in panels if isinstance(panel, Chart) for mark in panel.marks]
    sparse = any(
        mark.keyframes is not None and len(mark.keyframes) <= mark.keyframes[-1] for mark in marks
    )
    notes = list(scene.notes)
    if sparse:
        notes.append(
            "This run is long, so the model on the data chart is drawn at only some of its steps."
        )
    banner = scene.banner and replace(scene.banner, controls=())
    return replace(scene, panels=panels, banner=banner, controls=(), notes=notes)
