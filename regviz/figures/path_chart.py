"""The loss surface, with the path that each run takes over it."""

import numpy as np

from regviz.core.analysis.grids import Surface
from regviz.core.arrays import Array
from regviz.experiment.loss_slice import LossSlice, surface
from regviz.figures import look, race, surface_chart
from regviz.figures.controls import control
from regviz.figures.scene import Advice, Chart, Handle, Live, Mark, Text

LONGEST_ARROW = 0.5  # of half the chart's height


def path_chart(loss_slice: LossSlice) -> Chart:
    """As contours or in 3D, with a handle for the start."""
    runs, experiment, axes = loss_slice.runs, loss_slice.runs.experiment, loss_slice.axes
    run, names = runs.run, surface_chart.axis_names(experiment, axes)
    if loss_slice.follows_separation:
        names = "direction in which the loss keeps falling", "a perpendicular direction"
    raised = experiment.display.surface == "3d"
    heights = surface(experiment, loss_slice.plane, loss_slice.window)
    path = surface_chart.on_surface(loss_slice, run.working_weights, raised)
    marks = [] if raised else surface_chart.contour_values(heights, path[:, 0])
    marks += surface_chart.landmarks(loss_slice, raised)
    for kept in race.kept_runs(runs):
        place = surface_chart.on_surface(loss_slice, kept.path, raised)
        marks += look.lettered(place, kept.letter, **kept.style)
    arrow = "−gradient of the batch" if run.batches else "−gradient"
    marks += [
        Mark("line", *path, color="accent", width=1.5, opacity=0.35, ahead=True),
        Mark("points", *path, color="accent", size=4.9, trail=True),
        Mark(
            "arrow", *_arrow(loss_slice, heights, raised), width=2.5, label=arrow, key="−gradient"
        ),
        *look.travelled(path, color="accent", label="this run", width=3),
        Mark("text", *path[:, :1], text="start", color="accent")
        if raised
        else Mark(
            "points", *path[:, :1], color="accent", size=20, opacity=0, label="start", on_chart=True
        ),
    ]
    name = experiment.objective.name
    alt: Text = [
        f"The {name} over {names[0]} and {names[1]}, with the path of the run. The weights are at ",
        *(Live(path[0], 2), " and ", Live(path[1], 2), "."),
    ]
    return Chart(
        "surface",
        "Loss + penalty" if experiment.objective.has_penalty else "Loss surface",
        alt,
        surface_chart.figure(experiment, heights, names, loss_slice.in_view),
        marks,
        caption=_caption(loss_slice, raised),
        handles=[Handle("start_at", "Start", path[0, 0], path[1, 0], anywhere=True)],
        controls=[control(experiment, "surface"), *surface_chart.axis_menus(experiment, axes)],
    )


def _caption(loss_slice: LossSlice, raised: bool) -> Text:
    runs, where = loss_slice.runs, "at the minimum"
    if runs.optimum is None:
        where = "at the start" if runs.run.status == "diverged" else "at the last step"
    held = surface_chart.slice_caption(runs.experiment, loss_slice.axes, runs.end_weights, where)
    if loss_slice.follows_separation:
        held = "This is a slice in two directions."
    words = "Brighter is better." if held else "Each point is one model, and brighter is better."
    words += f" {held} The path is projected onto the slice." if held else ""
    if raised:
        return f"{words} Drag the chart to turn it."
    return [words, Advice(" Drag the ring to move the start.", "start_at")]


def _arrow(loss_slice: LossSlice, heights: Surface, raised: bool) -> Array:
    """The ends of the −gradient arrow at each step. Its length is in proportion to the gradient."""
    runs, plane, reach = loss_slice.runs, loss_slice.plane, loss_slice.window.reach
    objective, run = runs.experiment.objective, runs.run
    # L1 has no gradient at zero. The proximal step takes its place, and is zero at the minimum.
    gradients = -run.moves / (runs.settings.lr or 1.0) if objective.l1 else run.gradients
    downhill = -plane.project(gradients)
    sizes = np.hypot(*downhill.T)[:, None]
    usual = max(sizes[0, 0], (np.median(heights.values) - heights.values.min()) / reach) or 1.0
    tails = plane.project(run.working_weights)
    heads = tails + LONGEST_ARROW * reach * (downhill / np.maximum(sizes, usual))
    ends = plane.weights(np.stack([tails, heads], axis=1), objective.shape)
    return surface_chart.on_surface(loss_slice, ends, raised)
