"""Other noise, other loss: one outlier, and three fitted lines."""

from itertools import cycle
from typing import Any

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
from regviz.figures.scene import Chart, Handle, Mark, Readout, Scene

ROWS = 12  # few enough for one point to matter
MODELS = [latent(family) for family in FAMILIES.values() if family.adds_noise and family.straight]
WIDTHS = (4.0, 5.5, 2.5, 2.0)  # a later line stays visible on top of an earlier one


def rows_and_outlier(experiment: Experiment) -> tuple[Array, Array, Array, list[str]]:
    """The ordinary rows `(count, 2)`, the outlier, the chart's ranges, and any note."""
    x = experiment.data.X[:ROWS, experiment.viewport.shown[0]]
    y = experiment.objective.targets[0, :ROWS]
    # A Laplace line gives way once the outlier's leverage passes that of all the rest.
    ranges = np.array(
        [span(np.r_[x, x.mean() + 1.5 * np.abs(x - x.mean()).sum()], 0.03), span(y, 1.6)]
    )
    usual = np.array([x.max(), ranges[1] @ [0.92, 0.08]])
    point, notes = experiment.given("outlier", usual)
    return np.column_stack([x, y]), np.clip(point, *ranges.T), ranges, notes


def lines(points: Array) -> Array:
    """Each model's intercept and slope on these `(count, 2)` points."""
    data = Dataset(points[:, 0], points[:, 1])
    return np.array([solve(Problem.of(data, family.key)).weights[0] for family in MODELS])


def scene(experiment: Experiment) -> Scene:
    """The drag above; the densities and the losses that explain it beside and below."""
    rows, outlier, ranges, notes = rows_and_outlier(experiment)
    fitted, names = (
        lines(np.vstack([rows, outlier])),
        [f"{family.noise.title}" for family in MODELS],
    )
    styles: list[dict[str, Any]] = [
        {"color": c, "width": w, "label": name}
        for c, w, name in zip(cycle(look.RUN_COLORS), cycle(WIDTHS), names)
    ]
    marks = [
        *(
            Mark("line", ranges[0], w[0] + w[1] * ranges[0], **style)
            for w, style in zip(fitted, styles, strict=True)
        ),
        look.shape("points", rows, color=look.ROWS, size=9),
        look.point(*outlier, color="accent", size=12, label="outlier"),
    ]
    data = experiment.data
    axes = (
        look.axis(data.feature_names[experiment.viewport.shown[0]], ranges[0]),
        look.axis(data.target_name, ranges[1]),
    )
    drag = Chart(
        "outlier",
        f"The first {len(rows)} rows, and an outlier",
        "A fitted line for each kind of noise. The Gaussian one is least squares.",
        look.flat(*axes),
        marks,
        handles=[Handle("outlier", "Outlier", *outlier, anywhere=True)],
        wide=True,
    )
    errors = np.linspace(-4, 4, 161)
    densities = [
        Mark("line", errors, family.noise.density(errors), **style)
        for family, style in zip(MODELS, styles, strict=True)
    ]
    losses = [
        Mark("line", errors, family.loss(errors[None], np.zeros((1, 1))), **style)
        for family, style in zip(MODELS, styles, strict=True)
    ]
    across = look.axis("error", (-4, 4))
    return Scene(
        [
            drag,
            Chart(
                "densities",
                "The noise that each line assumes",
                "Laplace and Huber noise have heavier tails.",
                look.flat(look.axis("noise", (-4, 4)), look.axis("density", (0, 0.55))),
                densities,
                short=True,
            ),
            Chart(
                "losses",
                "Its loss: −log density",
                "The Gaussian loss grows as a square, the others as a line.",
                look.flat(across, look.axis("loss", (0, 6))),
                losses,
                short=True,
            ),
        ],
        whole=True,
        hint="Each line assumes another noise. Drag the outlier up and down, and then far to the "
        "right.",
        notes=notes,
        readouts=[
            Readout(f"{name} slope", look.number(w[1], 2), "The slope of this fitted line.")
            for name, w in zip(names, fitted, strict=True)
        ],
    )
