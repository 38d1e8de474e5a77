"""Classes reveal only the weights over the noise's scale c."""

import numpy as np

from regviz.core.analysis import repeats
from regviz.core.analysis.geometry import span
from regviz.experiment import Experiment
from regviz.experiment.refits import refit
from regviz.figures import look
from regviz.figures.controls import control
from regviz.figures.data_chart import data_chart
from regviz.figures.noise import hidden
from regviz.figures.scene import Chart, Readout, Scene

SCALES = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)


def scene(experiment: Experiment) -> Scene:
    """The same points and the same draws of ε, at every scale."""
    truth, scenario = repeats.pinned(hidden.true_weights(experiment)), experiment.scenario
    family, scale = scenario.family, scenario.data.noise
    place = (min(1, len(truth) - 1), 1)
    name = "w₁ of class 1, with class 0 pinned" if len(truth) > 1 else "w₁"
    fitted = np.array([refit(experiment, noise=c)[place] for c in (*SCALES, scale)])
    scales = np.linspace(0.2, max(5.2, 1.05 * scale), 120)
    expected = np.array([repeats.learnable(family, truth, c)[place] for c in (*scales, scale)])
    law = "true w₁ / c" if experiment.problem.classes else "true w₁"
    marks = [
        look.line(scales, expected[:-1], law, dashed=True),
        look.dots(SCALES, fitted[:-1], "fit at other levels", "muted", size=9),
        look.point(scale, fitted[-1], color="accent", size=16, label="this fit"),
    ]
    figure = look.flat(
        look.axis("noise level c", (0, scales[-1] + 0.1)),
        look.axis("fitted w₁", span(np.r_[0, 1.6 * expected[8:], fitted[np.isfinite(fitted)]])),
    )
    found, aim = look.number(np.nan_to_num(fitted[-1]), 2), look.number(expected[-1], 2)
    if np.isnan(fitted[-1]):
        found = "none: a class has no rows" if experiment.has_optimum else "no optimum"
    if experiment.problem.classes and scale < repeats.NO_NOISE and truth[place]:
        aim = look.number(np.inf * truth[place])
    return Scene(
        [
            data_chart(
                experiment.viewport, experiment.solution.weights[None], experiment.true_model
            ),
            Chart(
                "scale",
                "What the fit recovers",
                f"The fitted slope follows {law}.",
                figure,
                marks,
                caption=f"The slope {name}. More rows bring the fits closer.",
            ),
        ],
        summary="Drag the noise level c. Labels only say which side of the cut y* fell on, so the "
        "fit aims at w / c."
        if experiment.problem.classes
        else "Drag the noise level c: the fit still aims at w. Now choose Logistic.",
        controls=[control(experiment, "noise")],
        readouts=[
            Readout("fitted w₁", found, "The slope that the unpenalised fit finds."),
            Readout(law, aim, "What it tends to with many rows."),
        ],
        notes=[
            *experiment.solution.notes,
            *hidden.mismatch(experiment, "the fit may be off by a further factor."),
        ],
    )
