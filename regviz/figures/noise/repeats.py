"""The two sources of randomness: repeat the experiment, and see how far the fit wanders."""

from dataclasses import replace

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
from regviz.figures.scene import Chart, Mark, Readout, Scene
from regviz.figures.surface_chart import truth_label

FAN = 40


def scene(experiment: Experiment) -> Scene:
    """The fan of fits, and the cloud of their weights."""
    (hidden.errors if experiment.scenario.family.adds_noise else hidden.true_weights)(experiment)
    result = Repetition.of(experiment)
    fits = result.fits[~np.isnan(result.fits).any(axis=(1, 2))]
    outputs, columns = result.center.shape
    places = np.array([-2, -1]) + columns * min(2, outputs)  # class 1's, with class 0 pinned
    cloud, center = (
        fits.reshape(len(fits), outputs * columns)[:, places],
        result.center.ravel()[places],
    )
    outline, inside = repeats.ellipse(center, result.covariance[np.ix_(places, places)], cloud)

    notes = result.notes + hidden.mismatch(experiment, "the ellipse need not hold 95% of the fits.")
    if failed := len(result.fits) - len(fits):
        notes.append(
            f"{failed} of {plural(len(result.fits), 'repeat')} had no optimum, because their "
            "classes were separable, or nearly, or one was missing. They are left out. More rows "
            "or more noise make that rarer."
        )
    share = f"{inside.mean():.0%} of {len(fits)}" if len(fits) else "none to count"
    chart = _cloud(
        cloud, inside, center, outline, places % columns, outputs > 1, truth_label(experiment)
    )
    theory = "" if result.exact else "The ellipse is approximate, and better with more rows. "
    return Scene(
        [_fan(experiment, fits[:FAN]), replace(chart, caption=theory + chart.caption)],
        hint="Each repeat of the experiment gives another fit. Try more rows.",
        controls=[control(experiment, "repeat")],
        readouts=[
            Readout(
                "inside the 95% ellipse",
                share,
                "The share of the fits that fall where theory expects 95% of them.",
            )
        ],
        notes=notes,
    )


def _fan(experiment: Experiment, fits: Array) -> Chart:
    view, problem = experiment.viewport, experiment.problem
    rows, _ = look.drawn_rows(len(problem.data.y))
    marks = data_chart.points(view, rows)
    for fit in fits:
        marks += data_chart.outline(
            view,
            problem.adopt(fit),
            color="accent",
            width=1.2,
            opacity=0.3,
            label="one repeat's fit",
        )
    marks += data_chart.outline(
        view, hidden.true_model(experiment), dashed=True, width=3, label="true model"
    )
    alt = "Many fitted models, fanned out around the true one."
    return data_chart.chart(
        view, f"The first {len(fits)} fits" if len(fits) > 1 else "The data", alt, marks
    )


def _cloud(
    cloud: Array,
    inside: Mask,
    center: Array,
    outline: Array,
    columns: Array,
    pinned: bool,
    truth: str,
) -> Chart:
    wide = center + 1.9 * (outline - center)
    ranges = np.array([span(wide[:, 0], 0), span(wide[:, 1], 0)])
    beyond = np.count_nonzero(((cloud < ranges[:, 0]) | (cloud > ranges[:, 1])).any(axis=1))
    dots: Mark = look.shape(
        "points", cloud[inside], color="accent", size=6, opacity=0.6, label="fit inside"
    )
    marks = [
        dots,
        replace(
            dots,
            x=cloud[~inside, 0],
            y=cloud[~inside, 1],
            color=look.RUN_COLORS[0],
            symbol="cross",
            opacity=1,
            label="outside",
        ),
        look.shape("line", outline, label="95% ellipse from theory"),
        replace(look.truth(*center), width=3, label=truth),
    ]
    names = [f"w{subscript(j)}{' of class 1' if pinned else ''}" for j in columns]
    return Chart(
        "cloud",
        "Their weights",
        "The fitted weights form a cloud around the true ones, mostly inside the ellipse.",
        look.flat(*(look.axis(name, at) for name, at in zip(names, ranges, strict=True))),
        marks,
        caption=("Class 0 is pinned at zero. " if pinned else "")
        + (f"Beyond the chart: {plural(int(beyond), 'fit')}." if beyond else ""),
    )
