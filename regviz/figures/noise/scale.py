"""Classes reveal only the weights over the noise's scale c."""

import numpy as np

from regviz.core.analysis import repeats
from regviz.core.analysis.geometry import span
from regviz.experiment import Experiment
from regviz.experiment.refits import refit
from regviz.figures import look
from regviz.figures.controls import control
from regviz.figures.data_chart import data_chart, true_outline
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden
from regviz.figures.scene import Advice, Chart, Readout, Scene, Text, joined

SCALES = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)


def scene(experiment: Experiment) -> Scene:
    """The same points and the same draws of ε, at every scale."""
    truth, scenario = repeats.pinned(hidden.true_weights(experiment)), experiment.scenario
    family, scale = scenario.family, scenario.data.noise
    place = (min(1, len(truth) - 1), 1)
    fitted = np.array([refit(experiment, noise=c)[place] for c in (*SCALES, scale)])
    scales = np.linspace(0.2, max(5.2, 1.05 * scale), 120)
    expected = np.array([repeats.learnable(family, truth, c)[place] for c in (*scales, scale)])
    law = "true w₁ / c" if experiment.problem.classes else "true w₁"
    marks = [
        look.line(scales, expected[:-1], law, dashed=True, on_chart=True),
        look.dots(
            SCALES, fitted[:-1], "fits at other scales", "muted", size=9, key="fit at other levels"
        ),
        look.point(scale, fitted[-1], color="accent", size=16, label="this fit", on_chart=True),
    ]
    figure = look.flat(
        look.axis("noise scale c", (0, scales[-1] + 0.1)),
        look.axis(
            "fitted slope w₁", span(np.r_[0, 1.6 * expected[8:], fitted[np.isfinite(fitted)]])
        ),
    )
    found, aim = look.number(np.nan_to_num(fitted[-1]), 2), look.number(expected[-1], 2)
    if np.isnan(fitted[-1]):
        found = "none (a class is missing)" if experiment.has_optimum else "none (no minimum)"
    if experiment.problem.classes and scale < repeats.NO_NOISE and truth[place]:
        aim = look.number(np.inf * truth[place])
    caption = "The dashed line is the slope that a very large sample would give."
    if len(truth) > 1:
        caption += " This is the slope of class 1, with class 0 as the reference class."
    alt = f"The fitted slope at each noise scale. At scale {scale:g} it is {found}."
    return Scene(
        [
            data_chart(
                experiment.viewport, experiment.solution.weights[None], true_outline(experiment)
            ),
            Chart("scale", "The fitted slope", alt, figure, marks, caption=caption),
        ],
        summary=_summary(experiment),
        controls=[control(experiment, "noise")],
        readouts=[
            Readout("fitted w₁", found, "The maximum-likelihood estimate.", panel="scale"),
            Readout(law, aim, "The slope that a very large sample would give.", panel="scale"),
        ],
        notes=[
            *experiment.solution.notes,
            *hidden.mismatch(experiment, "So even a very large sample may miss the dashed line."),
        ],
    )


def _summary(experiment: Experiment) -> Text:
    words = "More noise makes the fit less precise, but a large sample still finds the true slope."
    if experiment.problem.classes:
        words = (
            "Doubling both the weights $w$ and the noise scale $c$ changes no label. So the fit "
            "can only estimate the ratio $w/c$."
        )
    return joined(typeset(words), Advice(" Move the Noise scale slider.", "noise"))
