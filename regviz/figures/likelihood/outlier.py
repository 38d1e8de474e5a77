"""Other noise, other loss: one outlier, and three fitted lines."""

from dataclasses import replace
from functools import lru_cache
from itertools import cycle

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.models import FAMILIES
from regviz.core.models.family import latent
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.solvers import solve
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Chart, Handle, Readout, Scene

ROWS = 12  # few enough for one point to matter
MODELS = [latent(family) for family in FAMILIES.values() if family.adds_noise and family.straight]
WIDTHS = (4.0, 5.5, 2.5, 2.0)  # a later line stays visible on top of an earlier one


def rows_and_outlier(experiment: Experiment) -> tuple[Array, Array, Array, list[str]]:
    """The ordinary rows `(count, 2)`, the outlier, the chart's ranges, and any note."""
    x = experiment.data.inputs.X[:ROWS, experiment.viewport.shown[0]]
    y = experiment.objective.targets[0, :ROWS]
    # A Laplace line gives way once the outlier's leverage passes that of all the rest.
    ranges = np.array(
        [span(np.r_[x, x.mean() + 1.5 * np.abs(x - x.mean()).sum()], 0.03), span(y, 1.6)]
    )
    usual = np.array([x.max(), ranges[1] @ [0.92, 0.08]])
    point, notes = experiment.array_setting("outlier", usual)
    return np.column_stack([x, y]), np.clip(point, *ranges.T), ranges, notes


def lines(points: Array) -> Array:
    """Each model's intercept and slope on these `(count, 2)` points."""
    return _lines(*map(tuple, points.T.tolist())).copy()


@lru_cache(8)  # the view and its lesson ask for the same fits several times
def _lines(x: tuple[float, ...], y: tuple[float, ...]) -> Array:
    data = Dataset(x, y)
    return np.array([solve(Problem.of(data, family.key)).weights[0] for family in MODELS])


def scene(experiment: Experiment) -> Scene:
    """The outlier and the fitted lines, and under them each line's noise and loss."""
    rows, outlier, ranges, notes = rows_and_outlier(experiment)
    fitted, errors = lines(np.vstack([rows, outlier])), np.linspace(-4, 4, 161)
    marks, densities, losses, readouts = [], [], [], []
    for family, w, color, width in zip(MODELS, fitted, cycle(look.RUN_COLORS), cycle(WIDTHS)):
        line = look.line(ranges[0], w[0] + w[1] * ranges[0], family.noise.title, color, width=width)
        marks.append(line)
        densities.append(replace(line, x=errors, y=family.noise.density(errors)))
        losses.append(replace(line, x=errors, y=family.loss(errors[None], np.zeros((1, 1)))))
        readouts.append(Readout(f"{line.label} slope", look.number(w[1], 2), "Of its fitted line."))
    marks.append(look.shape("points", rows, color=look.ROWS, size=9))
    marks.append(look.point(*outlier, color="accent", size=12, label="outlier"))
    feature = experiment.data.inputs.feature_names[experiment.viewport.shown[0]]
    figure = look.flat(*map(look.axis, (feature, experiment.data.target_name), ranges))
    alt = "A fitted line for each kind of noise. The Gaussian one is least squares."
    drag = Chart("outlier", f"The first {len(rows)} rows, and an outlier", alt, figure, marks)
    figure = look.flat(look.axis("noise", (-4, 4)), look.axis("density", (0, 0.55)))
    alt = "Laplace and Huber noise have heavier tails."
    noise = Chart(
        "densities", "The noise that each line assumes", alt, figure, densities, short=True
    )
    figure = look.flat(look.axis("error", (-4, 4)), look.axis("loss", (0, 6)))
    alt = "The Gaussian loss grows as a square, the others as a line."
    loss = Chart("losses", "Its loss: −log density", alt, figure, losses, short=True)
    drag = replace(drag, handles=[Handle("outlier", "Outlier", *outlier, anywhere=True)], wide=True)
    summary = (
        "Each line assumes another noise. Drag the outlier up and down, then far to the right."
    )
    return Scene(
        [drag, noise, loss], fills_screen=True, summary=summary, notes=notes, readouts=readouts
    )
