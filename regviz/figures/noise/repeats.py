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
from regviz.figures.scene import Advice, Chart, Readout, Scene, Text, joined
from regviz.figures.surface_chart import truth_label

FAN = 40


def scene(experiment: Experiment) -> Scene:
    """The repeats' fitted models over the data, and a scatter plot of their weights."""
    (hidden.errors if experiment.family.adds_noise else hidden.true_weights)(experiment)
    result = Repetition.of(experiment)
    fits = result.fits[~np.isnan(result.fits).any(axis=(1, 2))]
    outputs, columns = result.center.shape
    places = np.array([-2, -1]) + columns * min(2, outputs)  # those of class 1
    cloud = fits.reshape(len(fits), outputs * columns)[:, places]
    center = result.center.ravel()[places]
    outline, inside = repeats.ellipse(center, result.covariance[np.ix_(places, places)], cloud)

    notes: list[Text] = [
        *result.notes,
        *hidden.mismatch(experiment, "So the ellipse may not contain 95% of the fits."),
    ]
    if failed := len(result.fits) - len(fits):
        cause = "the classes were separable or nearly separable, or a class was missing"
        cause = cause if experiment.problem.classes else "too few labels differed from each other"
        count = f"{failed} of {plural(len(result.fits), 'sample')}"
        words = f"The charts leave out {count}. Their loss had no minimum, because {cause}."
        notes.append([words, Advice(" Add data points to make this rarer.", "n")])
    fraction = f"{inside.mean():.0%} of {len(fits)}" if len(fits) else "no fits"
    owner = " of class 1" if outputs > 1 else ""
    names = [f"w{subscript(j)}{owner}" for j in places % columns]
    chart = _cloud(cloud, inside, center, outline, names, truth_label(experiment))
    about, key = "Theory predicts that 95% of the fits are inside.", "inside the 95% ellipse"
    theory = "Each point is the fit to one sample. The ellipse is where theory expects 95% of them."
    theory += "" if result.exact else " This is an approximation, which needs many data points."
    theory += " Class 0 is the reference class, whose weights are fixed at zero." if owner else ""
    return Scene(
        [_fan(experiment, fits[:FAN]), replace(chart, caption=joined(theory, chart.caption))],
        summary=[
            f"The same true model generates {plural(len(result.fits), 'sample')} of data. Each "
            "sample has new noise, so its maximum-likelihood fit is different.",
            Advice(" Add data points, and the fits vary less.", "n"),
        ],
        controls=[control(experiment, "repeat")],
        readouts=[Readout("inside the ellipse", fraction, about, panel="cloud", key=key)],
        notes=notes,
    )


def _fan(experiment: Experiment, fits: Array) -> Chart:
    viewport, problem = experiment.viewport, experiment.problem
    marks = data_chart.points(viewport)
    style: dict[str, Any] = {"color": "accent", "width": 1.2, "opacity": 0.3}
    style |= {"label": "fit to one sample", "key": "one repeat's fit"}
    for fit in fits:
        marks += data_chart.outline(viewport, problem.adopt(fit), **style)
    marks += data_chart.true_outline(experiment, width=3, label="true model", on_chart=False)
    alt = f"The data of the first sample, the true model, and {plural(len(fits), 'fitted model')}."
    return data_chart.chart(
        viewport, f"The first {len(fits)} fits" if len(fits) > 1 else "The data", alt, marks
    )


def _cloud(
    cloud: Array, inside: Mask, center: Array, outline: Array, names: list[str], truth: str
) -> Chart:
    wide = center + 1.9 * (outline - center)
    ranges = np.array([span(wide[:, 0], 0.01), span(wide[:, 1], 0.01)])
    beyond = np.count_nonzero(((cloud < ranges[:, 0]) | (cloud > ranges[:, 1])).any(axis=1))
    outside = look.shape("points", cloud[~inside], label="fit outside", key="outside")
    marks = [
        look.shape(
            "points", cloud[inside], color="accent", size=6, opacity=0.6, label="fit inside"
        ),
        replace(outside, color=look.RUN_COLORS[0], symbol="cross"),
        look.shape(
            "line", outline, label="95% ellipse", on_chart=True, key="95% ellipse from theory"
        ),
        replace(look.truth(*center), width=3, label=truth, key="true weights"),
    ]
    alt = (
        f"The weights of {plural(len(cloud), 'fit')}, and a 95% ellipse around "
        f"({look.number(center[0], 2)}, {look.number(center[1], 2)})."
    )
    figure = look.flat(*(look.axis(name, at) for name, at in zip(names, ranges, strict=True)))
    caption = f" The chart is too small to show {plural(int(beyond), 'fit')}." if beyond else ""
    return Chart("cloud", "The fitted weights", alt, figure, marks, caption=caption)
