"""The entry of lessons.toml that "Make this a lesson" offers."""

import json
import zlib
from dataclasses import replace

from regviz.core.checks import InputError
from regviz.experiment import Experiment
from regviz.figures.scene import Scene
from regviz.figures.views import scene_of
from regviz.lessons.controls import suggested
from regviz.scenario import links


def entry_for(page: str, experiment: Experiment) -> str:
    """An entry that opens this view. In triple quotes, LaTeX and apostrophes stay as typed."""
    view = experiment.scenario.set(lesson=None, choice=None, reveal=False, present=False)
    try:
        scene = scene_of(page, replace(experiment, scenario=view))
    except InputError:  # the page says why it has nothing to draw
        scene = Scene([])
    controls, others = suggested(scene, page, view)
    comment = f"  # You can also name: {', '.join(others)}" if others else ""
    link = links.query_string(view)
    key = f"lesson-{zlib.crc32(f'{page}?{link}'.encode()) % 10_000}"
    return f"""[{key}]
title = '''Your question?'''
topic = '''The name of its subject'''
track = '''Your course'''
page = "{page}"
link = "{link}"
controls = {json.dumps(controls)}{comment}
predict = '''What should they predict?'''
move = '''What should they move?'''
answer = '''What do they find? Type a formula as it is: $\\sigma(z)$.'''
choices = [
  ['''One prediction''', '''Why it is right.'''],
  ['''Another''', '''Why it is not.'''],
]
right = 1
"""
