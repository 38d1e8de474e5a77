"""Reorder a scene's panels."""

from dataclasses import replace

from regviz.figures.scene import Chart, Control, Scene
from regviz.scenario import Scenario


def arranged(scene: Scene, scenario: Scenario) -> Scene:
    """Bring the panels that `focus` names to the front. A presenter gets a menu to choose one."""
    panels, display = list(scene.panels), scenario.display
    choices = [] if panels[0].wide else list(panels)
    named = dict.fromkeys((display.focus or "").split(","))
    for front, chosen in enumerate(each for key in named for each in choices if each.key == key):
        place = [each.key for each in panels].index(chosen.key)
        tall = replace(chosen, short=False) if isinstance(chosen, Chart) and place > 1 else chosen
        panels[place], panels[front] = panels[front], replace(tall, wide=False)
    controls = list(scene.controls)
    if display.present and len(choices) > 2:
        options = [(panel.key, panel.title) for panel in choices]
        about = "The panel to show on the left."
        controls.append(
            Control("menu", "focus", "Left chart", about, panels[0].key, options=options)
        )
    return replace(scene, panels=panels, controls=controls, presenting=display.present)
