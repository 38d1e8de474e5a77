"""The two sources of randomness: repeat the experiment, and see how far the fit wanders."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core.analysis import repeats
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array, Mask
from regviz.core.checks import plural
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.experiment.refits import Repetition
from regviz.figures import data_chart, look
from regviz.figures.controls import control
from regviz.figures.noise import hidden
from regviz.figures.scene import Chart, Readout, Scene, joined
from regviz.figures.surface_chart import truth_label

FAN = 40


def scene(experiment: Experiment) -> Scene:
    """The repeats' fitted models over the data, and a scatter plot of their weights."""
    (hidden.errors if experiment.family.adds_noise else hidden.true_weights)(experiment)
    result = Repetition.of(experiment)
    fits = result.fits[~np.isnan(result.fits).any(axis=(1, 2))]
    outputs, columns = result.center.shape
    places = np.array([-2, -1]) + columns * min(2, outputs)  # class 1's, with class 0 pinned
    cloud = fits.reshape(len(fits), outputs * columns)[:, places]
    center = result.center.ravel()[places]
    outline, inside = repeats.ellipse(center, result.covariance[np.ix_(places, places)], cloud)

    notes = result.notes + hidden.mismatch(experiment, "the ellipse need not hold 95% of the fits.")
    if failed := len(result.fits) - len(fits):
        cause = "their classes were separable, or nearly, or one was missing"
        cause = cause if experiment.problem.classes else "too few labels differed"
        count = f"{failed} of {plural(len(result.fits), 'repeat')}"
        notes.append(f"{count} had no optimum, because {cause}. They are left out. Try more rows.")
    fraction = f"{inside.mean():.0%} of {len(fits)}" if len(fits) else "none to count"
    owner = " of class 1" if outputs > 1 else ""
    names = [f"w{subscript(j)}{owner}" for j in places % columns]
    chart = _cloud(cloud, inside, center, outline, names, truth_label(experiment))
    about = "The fraction of the fits that fall where theory expects 95% of them."
    theory = "" if result.exact else "The ellipse is approximate, and better with more rows. "
    theory += "Class 0 is pinned at zero. " if owner else ""
    return Scene(
        [_fan(experiment, fits[:FAN]), replace(chart, caption=joined(theory, chart.caption))],
        summary="Each repeat of the experiment gives another fit. Try more rows.",
        controls=[control(experiment, "repeat")],
        readouts=[Readout("inside the 95% ellipse", fraction, about)],
        notes=notes,
    )


def _fan(experiment: Experiment, fits: Array) -> Chart:
    viewport, problem = experiment.viewport, experiment.problem
    marks = data_chart.points(viewport)
    style: dict[str, Any] = {"color": "accent", "width": 1.2, "opacity": 0.3}
    for fit in fits:
        marks += data_chart.outline(viewport, problem.adopt(fit), label="one repeat's fit", **style)
    marks += data_chart.outline(
        viewport, hidden.true_model(experiment), dashed=True, width=3, label="true model"
    )
    alt = "Many fitted models, fanned out around the true one."
    return data_chart.chart(
        viewport, f"The first {len(fits)} fits" if len(fits) > 1 else "The data", alt, marks
    )


def _cloud(
    cloud: Array, inside: Mask, center: Array, outline: Array, names: list[str], truth: str
) -> Chart:
    wide = center + 1.9 * (outline - center)
    ranges = np.array([span(wide[:, 0], 0), span(wide[:, 1], 0)])
    beyond = np.count_nonzero(((cloud < ranges[:, 0]) | (cloud > ranges[:, 1])).any(axis=1))
    marks = [
        look.shape(
            "points", cloud[inside], color="accent", size=6, opacity=0.6, label="fit inside"
        ),
        look.dots(
            cloud[~inside, 0], cloud[~inside, 1], "outside", look.RUN_COLORS[0], symbol="cross"
        ),
        look.shape("line", outline, label="95% ellipse from theory"),
        replace(look.truth(*center), width=3, label=truth),
    ]
    alt = "The fitted weights form a cloud around the true ones, mostly inside the ellipse."
    figure = look.flat(*(look.axis(name, at) for name, at in zip(names, ranges, strict=True)))
    caption = f"Beyond the chart: {plural(int(beyond), 'fit')}." if beyond else ""
    return Chart("cloud", "Their weights", alt, figure, marks, caption=caption)
