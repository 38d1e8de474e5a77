"""Draw a digit, and see its scores and probabilities."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regviz.core.analysis import handwriting
from regviz.core.arrays import Array
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import button
from regviz.figures.images import gallery
from regviz.figures.scene import Advice, Board, Chart, Mark, Readout, Scene
from regviz.scenario import Scenario
from regviz.scenario.forms import ONE, Several
from regviz.scenario.settings import MAX_STROKES

WIDTH, PAD = 3.9, 2.7  # of the chart and of its square for drawing. Strokes are in hundredths.
STROKE = Several(ONE, 130, 2)
EXAMPLE = (
    *(85, 210, 115, 232, 160, 230, 178, 200, 165, 165, 122, 142),
    *(168, 125, 188, 90, 172, 52, 125, 38, 80, 56),
)


def scene(experiment: Experiment) -> Scene:
    """The drawing, the image that the model gets, and what the model makes of it."""
    problem, given = experiment.problem, experiment.display.strokes
    strokes = [_points(each) / 100 for each in ([EXAMPLE] if given is None else given)]
    image = handwriting.prepared(strokes).reshape(1, -1)
    scores = problem.scores(experiment.shown_weights, image)
    scores, chances = scores[:, 0], problem.family.mean(scores)[:, 0]
    names, best = [str(label) for label in problem.classes], int(chances.argmax())
    readouts = [
        Readout("predicted", names[best], "The most probable class.", panel="pad", key="decision"),
        Readout(
            "highest",
            look.number(chances[best]),
            "The probability of the predicted class.",
            panel="probabilities",
            key="probability",
        ),
    ]
    cells = zip(names, scores, chances, strict=True)
    board = Board(
        "working",
        "From scores to probabilities",
        columns=["class", "score", "probability"],
        rows=[[name, look.number(z, 2), look.number(p)] for name, z, p in cells],
        caption="To get the score of a class, multiply each pixel by its weight. Then add up these "
        "products and the intercept.",
    )
    verdict = f"{names[best]}: {chances[best]:.0%}" if strokes else ""
    return Scene(
        [_pad(strokes, image[0], verdict), _bars(names, chances), board],
        summary=[
            "The model gives each digit a probability, and predicts the most probable one.",
            Advice(" Draw a digit in the square, with a finger or the mouse.", "stroke"),
        ],
        controls=[button("clear", "Clear", "Erase the drawing.", disabled=not strokes)],
        readouts=readouts if strokes else [],
        notes=gallery.fit_notes(experiment, instead=True),
        actions={"stroke": _with_stroke, "clear": lambda *_: {"strokes": ()}},
    )


def _points(values: tuple[float, ...]) -> Array:
    return np.reshape(values[: len(values) // 2 * 2], (-1, 2)).astype(float)


def _with_stroke(now: Scenario, text: str) -> Mapping[str, Any]:
    """The first stroke replaces the example."""
    stroke = tuple(round(100 * min(max(value, 0), PAD)) for value in STROKE.read(text))
    return {"strokes": (*(now.display.strokes or ()), stroke)[-MAX_STROKES:]}


def _pad(strokes: list[Array], image: Array, verdict: str) -> Chart:
    beside, edges = (PAD + WIDTH) / 2, np.array([0.01, PAD - 0.01])
    marks = [
        look.line(edges[[0, 0, 1, 1, 0]], edges[[0, 1, 1, 0, 0]], color="muted", width=1),
        *(look.shape("line", each, color="accent", width=11) for each in strokes),
        *(look.shape("points", each[[0, -1]], color="accent", size=12) for each in strokes),
        Mark("images", [beside], [PAD / 2], image, size=8),
        Mark("label", [beside], [PAD / 2 + 0.68], text="model input"),
        Mark("label", [beside], [PAD / 2 - 0.68], text=verdict, color="accent"),
    ]
    caption = "The drawing is straightened, scaled and reduced to 8 × 8 pixels."
    alt = "A square to draw in, and the drawing as an image of 8 × 8 pixels."
    figure = gallery.canvas(WIDTH, PAD)
    return Chart("pad", "Your digit", alt, figure, marks, caption=caption, pen="stroke", bare=True)


def _bars(names: list[str], chances: Array) -> Chart:
    marks = [look.bar(k, 0.7, chance, color="accent") for k, chance in enumerate(chances)]
    figure = look.flat(look.class_axis(names), look.axis("probability", (0, 1.03)))
    alt = f"Class {names[chances.argmax()]} is the most probable, at {chances.max():.0%}."
    return Chart("probabilities", "Probabilities", alt, figure, marks)
