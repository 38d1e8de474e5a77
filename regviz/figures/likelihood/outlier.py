"""Other noise, other loss: one outlier, and three fitted lines."""

from dataclasses import replace
from functools import lru_cache
from itertools import cycle

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.models import FAMILIES
from regviz.core.models.family import latent
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.solve.solvers import solve
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Advice, Chart, Handle, Readout, Scene, Text

ROWS = 12  # few enough for one point to matter
MODELS = [latent(family) for family in FAMILIES.values() if family.adds_noise and family.straight]
LINE_NAMES = {"linear": "least squares", "laplace": "least absolute error"}
WIDTHS = (4.0, 5.5, 2.5, 2.0)  # a later line stays visible on top of an earlier one


def rows_and_outlier(experiment: Experiment) -> tuple[Array, Array, Array, list[str]]:
    """The ordinary points `(count, 2)`, the outlier, the chart's ranges, and any note."""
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
    """The outlier and the fitted lines, with each line's loss and the noise that it assumes."""
    points, outlier, ranges, notes = rows_and_outlier(experiment)
    fitted, errors = lines(np.vstack([points, outlier])), np.linspace(-4, 4, 161)
    marks, densities, losses, readouts = [], [], [], []
    for family, w, color, width in zip(MODELS, fitted, cycle(look.RUN_COLORS), cycle(WIDTHS)):
        name, noise = LINE_NAMES.get(family.key, f"{family.title} loss"), family.noise.title
        line = look.line(ranges[0], w[0] + w[1] * ranges[0], name, color, width=width, key=noise)
        marks.append(line)
        densities.append(
            replace(line, x=errors, y=family.noise.density(errors), label=f"{noise} noise")
        )
        losses.append(replace(line, x=errors, y=family.loss(errors[None], np.zeros((1, 1)))))
        about = f"The slope of the maximum-likelihood line for {noise} noise."
        readouts.append(
            Readout(f"{name}: slope", look.number(w[1], 2), about, key=f"{noise} slope")
        )
    marks.append(look.shape("points", points, color=look.ROWS, size=9))
    marks.append(look.point(*outlier, color="accent", size=12, label="outlier", on_chart=True))
    feature = experiment.data.inputs.feature_names[experiment.viewport.shown[0]]
    slopes = listing(look.number(w[1], 2) for w in fitted)
    data_chart = Chart(
        "outlier",
        f"A sample of {len(points)} points, and one outlier",
        f"The outlier is at ({look.number(outlier[0], 2)}, {look.number(outlier[1], 2)}). "
        f"The fitted lines have the slopes {slopes}.",
        look.flat(*map(look.axis, (feature, experiment.data.target_name), ranges)),
        marks,
        handles=[Handle("outlier", "Outlier", *outlier, anywhere=True)],
    )
    loss_chart = Chart(
        "losses",
        "The loss that each line minimizes",
        "The squared error grows as a parabola. The other losses grow as straight lines.",
        look.flat(look.axis("error = prediction − label", (-4, 4)), look.axis("loss", (0, 6))),
        losses,
        caption="Each loss is the negative log of a noise density, without its constant.",
    )
    noise_chart = Chart(
        "densities",
        "The noise that each line assumes",
        "Laplace noise and Huber noise have heavier tails than Gaussian noise.",
        look.flat(look.axis("noise ε", (-4, 4)), look.axis("density", (0, 0.55))),
        densities,
        caption="Laplace and Huber noise have heavier tails: large errors are more likely.",
        short=True,
    )
    summary: Text = [
        "Least squares assumes Gaussian noise, where large errors are very unlikely. So it gives "
        "an outlier a very large loss.",
        Advice(" Drag the outlier up and down, and then far to the right.", "outlier"),
    ]
    return Scene(
        [data_chart, loss_chart, noise_chart], summary=summary, notes=notes, readouts=readouts
    )
