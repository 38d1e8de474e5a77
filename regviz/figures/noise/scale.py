"""Classes reveal only the weights over the noise's scale c."""

import numpy as np

from regviz.core.analysis import repeats
from regviz.core.analysis.geometry import span
from regviz.experiment.refits import refit
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.data_chart import data_chart
from regviz.figures.noise import hidden
from regviz.figures.scene import Chart, Control, Mark, Readout, Scene

SCALES = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)


def scene(task: Task) -> Scene:
    """The same points and the same draws of ε, at every scale."""
    truth, scenario = repeats.pinned(hidden.true_weights(task)), task.scenario
    family, scale = scenario.family, scenario.data.noise
    place = (min(1, len(truth) - 1), 1)
    name = "w₁ of class 1, with class 0 pinned" if len(truth) > 1 else "w₁"
    fitted = np.array([refit(task, noise=c)[place] for c in (*SCALES, scale)])
    scales = np.linspace(0.2, max(4.2, 1.05 * scale), 120)
    expected = np.array([repeats.learnable(family, truth, c)[place] for c in (*scales, scale)])
    law = "true w₁ / c" if task.problem.classes else "true w₁"
    marks = [
        Mark("line", scales, expected[:-1], dashed=True, label=law),
        Mark("points", SCALES, fitted[:-1], color="muted", size=9, label="fit at other scales"),
        look.point(scale, fitted[-1], color="accent", size=16, label="this fit"),
    ]
    figure = look.flat(
        look.axis("noise scale c", (0, scales[-1] + 0.1)),
        look.axis("fitted w₁", span(np.r_[0, 1.6 * expected[8:], fitted[np.isfinite(fitted)]])),
    )
    plain = task.variant(l2=0.0, l1=0.0, degree=1, holdout=0.0)
    found, aim = look.number(np.nan_to_num(fitted[-1]), 2), look.number(expected[-1], 2)
    if np.isnan(fitted[-1]):
        found = "none: a class has no rows" if plain.has_optimum else "no optimum"
    if task.problem.classes and scale < repeats.NO_NOISE and truth[place]:
        aim = look.number(np.inf * truth[place])
    return Scene(
        [
            data_chart(plain.viewport, plain.solution.weights[None], plain.true_model),
            Chart(
                "scale",
                "What the fit recovers",
                f"The fitted slope follows {law}.",
                figure,
                marks,
                caption=f"The slope {name}. More rows bring the fits closer.",
            ),
        ],
        hint="Drag the scale c. Labels only say which side of the cut y* fell on, so the fit "
        "aims at w / c."
        if task.problem.classes
        else "Drag the scale c: the fit still aims at w. Now choose Logistic.",
        controls=[
            Control(
                "slider",
                "noise",
                "Noise scale c",
                "The noise is multiplied by this.",
                scale,
                low=0.25,
                high=4,
                step=0.05,
            )
        ],
        readouts=[
            Readout("fitted w₁", found, "The slope that the unpenalised fit finds."),
            Readout(law, aim, "What it tends to with many rows."),
        ],
        notes=[
            *plain.solution.notes,
            *hidden.set_aside(task),
            *hidden.mismatch(task, "the fit may be off by a further factor."),
        ],
    )
