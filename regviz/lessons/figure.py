"""A chapter's figure: a lesson's scene without its question, and with only what the text needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from regviz.core.checks import InputError, listing
from regviz.experiment import Experiment
from regviz.experiment.cache import Cache
from regviz.experiment.from_link import read_link
from regviz.figures import look, pruning
from regviz.figures.arrangement import arranged
from regviz.figures.scene import Board, Chart, Scene
from regviz.figures.views import scene_of
from regviz.lessons import banner, controls
from regviz.scenario import Scenario, links
from regviz.scenario.course import Course, Lesson
from regviz.scenario.course_folder import check_form, check_settings

NAMES = list, str, "a list of names"
# The types of an entry's value and of the items in it, and how to say that.
SHAPES: dict[str, tuple[Any, Any, str]] = {
    **dict.fromkeys(("controls", "panels", "readouts", "omit"), NAMES),
    "player": (bool, None, "true or false"),
    "titles": (dict, str, 'of the form { panel = "its title" }'),
    "axes": (dict, list, 'of the form { panel = ["horizontal axis", "vertical axis"] }'),
    "labels": (dict, str, 'of the form { "the name of a mark" = "its label" }'),
}


@dataclass(frozen=True, eq=False)
class Figure:
    """What a `figure` block holds."""

    page: str
    link: str = ""
    caption: str = ""
    controls: list[str] | None = None  # as in a lesson
    panels: list[str] = field(default_factory=list)  # by default, the view's first two
    readouts: list[str] = field(default_factory=list)  # besides those of its panels
    omit: list[str] = field(default_factory=list)  # as in a lesson
    player: bool = True
    titles: dict[str, str] = field(default_factory=dict)
    axes: dict[str, list[str]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, entry: Mapping[str, Any], course: Course) -> "Figure":
        """The figure of a block's entries. Raises InputError if they have the wrong form."""
        check_form(entry, cls, SHAPES)
        figure = cls(**{**entry, "page": entry["page"].strip("/")})
        check_settings(figure.link, figure.page, course)
        if any([type(name) for name in pair] != [str, str] for pair in figure.axes.values()):
            raise InputError(f"Its “axes” must be {SHAPES['axes'][2]}.")
        if len(figure.panels) > 2:
            raise InputError("Its “panels” can name one or two panels.")
        return figure

    @property
    def lesson(self) -> Lesson:
        """A lesson with its scenario and controls, and no words."""
        return Lesson("", self.page, self.link, "", "", "", controls=self.controls)

    def scenario(self, course: Course, cache: Cache) -> Scenario:
        """Where it starts."""
        return read_link(links.split(self.link)[1], self.page, course, cache)[0]


def figure_scene(figure: Figure, experiment: Experiment) -> Scene:
    """The chapter's text and the caption take the place of the view's own sentences."""
    scene = arranged(scene_of(figure.page, experiment), experiment.scenario.set(present=False))
    scene = banner.without(scene, [*controls.NEVER_IN_A_LESSON, *figure.omit])
    by_key = {panel.key: panel for panel in scene.panels}
    chosen = [by_key[key] for key in figure.panels if key in by_key] or scene.panels[:2]
    scene = replace(
        scene,
        panels=[_renamed(figure, panel) for panel in chosen],
        readouts=[
            each
            for each in scene.readouts
            if any(each.panel == p.key for p in chosen)
            or (each.key or each.label) in figure.readouts
        ],
        player=scene.player and replace(scene.player, hidden=not figure.player),
    )
    scene = controls.with_named_controls(scene, figure.lesson, experiment)
    scene = replace(scene, heading="", summary="", alert="", formula="", notes=[])
    return pruning.without_unusable_advice(scene)


def _renamed(figure: Figure, panel: Chart | Board) -> Chart | Board:
    title = figure.titles.get(panel.key, panel.title)
    if isinstance(panel, Board):
        return replace(panel, title=title, caption="", wide=False)
    layout = dict(panel.figure["layout"])
    for axis, name in zip(("xaxis", "yaxis"), figure.axes.get(panel.key, ()), strict=False):
        if axis in layout:
            layout[axis] = layout[axis] | {"title": {"text": look.plain(name)}}
    marks = [
        replace(mark, label=figure.labels.get(mark.key or mark.label, mark.label))
        for mark in panel.marks
    ]
    changes: dict[str, Any] = {"caption": "", "short": False, "wide": False}
    return replace(
        panel, title=title, figure=panel.figure | {"layout": layout}, marks=marks, **changes
    )


def check_names(figure: Figure, experiment: Experiment) -> None:
    """Raise InputError if the figure names something that its view does not have."""
    whole = scene_of(figure.page, experiment)
    panels, every = {panel.key for panel in whole.panels}, banner.names_of(whole)
    on_stage = pruning.keys_of(figure_scene(figure, experiment))
    working = {
        name for name in figure.controls or () for key in on_stage if pruning.covers(name, key)
    }
    offered = {
        name
        for names in controls.suggested(whole, figure.page, experiment.scenario)
        for name in names
    }
    for entry, allowed in {
        **dict.fromkeys(("panels", "titles", "axes"), panels),
        **dict.fromkeys(("readouts", "omit", "labels"), every),
        "controls": offered - set(figure.controls or ()) | working,
    }.items():
        if unknown := [name for name in getattr(figure, entry) or () if name not in allowed]:
            raise InputError(
                f"Its “{entry}” names {listing(unknown)}, which this figure does not have. "
                f"It can name {listing(sorted(allowed), 60)}."
            )
