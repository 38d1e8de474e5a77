"""Shift on images: ψ is a picture, which changes every template and no probability."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis import handwriting, redundancy
from regviz.core.arrays import Array
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import button, control
from regviz.figures.images import gallery
from regviz.figures.images.predict import STROKE
from regviz.figures.maths import typeset
from regviz.figures.redundancy.shift import probabilities, readouts
from regviz.figures.scene import Advice, Chart, Control, Handle, Mark, Scene
from regviz.scenario import Scenario
from regviz.scenario.settings import SETTINGS

# Eight rows of eight bits.
PICTURES = {
    "smile": "0066660081c37e3c",
    "cross": "c3e77e3c3c7ee7c3",
    "heart": "66ffffff7e3c1800",
    "checks": "cccc3333cccc3333",
}
PAINTED = "painted"


def fitted(experiment: Experiment) -> Array:
    """The weights before any shift, which sum to zero over the classes."""
    return redundancy.shift(experiment.shown_weights, redundancy.mean_row(experiment.shown_weights))


def picture(experiment: Experiment) -> Array:
    """ψ at a strength of 1: a class's own weights, or a drawing as deep as the templates."""
    weights, name = fitted(experiment), experiment.display.picture
    if name in (names := list(map(str, experiment.problem.classes))):
        return np.asarray(weights[names.index(name)])
    return gallery.full_shade(weights) * _drawing(experiment.scenario)


def psi(experiment: Experiment) -> Array:
    """What is subtracted from every class's weights."""
    return experiment.display.strength * picture(experiment)


def scene(experiment: Experiment) -> Scene:
    """Everything on screen is computed afresh from the shifted weights."""
    weights, display = fitted(experiment), experiment.display
    shifted, scale = redundancy.shift(weights, psi(experiment)), 1.5 * gallery.full_shade(weights)
    names = [str(label) for label in experiment.problem.classes]
    reference = display.picture if display.picture in names and display.strength == 1 else ""
    caption = f" Each image now shows a difference from class {reference}." if reference else ""
    options = [(name, name) for name in (*PICTURES, PAINTED)]
    if display.picture in names:
        options.append((display.picture, f"weights of class {display.picture}"))
    chosen = display.picture if display.picture in dict(options) else PAINTED
    classes = [("", "none"), *((name, name) for name in names)]
    about = "Choose ψ so that the weights of this class are zero."
    return Scene(
        [
            gallery.templates(experiment, shifted, scale, caption),
            _psi_chart(picture(experiment) / scale),
            probabilities(experiment, weights, shifted),
            _penalty_chart(experiment, weights),
        ],
        summary=[
            *typeset(
                "Softmax has redundant parameters. If you subtract the same picture $ψ$ from the "
                "weights of every class, no prediction changes."
            ),
            Advice(" Drag the Strength slider to try it.", "strength"),
        ],
        controls=[
            control(experiment, "strength"),
            Control(
                "menu", "picture", "Picture", "The picture to subtract.", chosen, options=options
            ),
            Control("menu", "pin", "Reference class", about, reference, options=classes),
        ],
        readouts=readouts(experiment, weights, shifted, "templates"),
        notes=gallery.fit_notes(experiment, instead=True),
        losses=experiment.objective.loss(shifted[None]),
        actions={
            "picture": lambda now, name: _shown(now, picture=SETTINGS["picture"].form.read(name)),
            "pin": partial(_pin, names),
            "paint": _paint,
            "wipe": lambda *_: {"picture": PAINTED, "psi": None},
        },
    )


def _drawing(now: Scenario) -> Array:
    """0 or 1 for each weight. The intercept's is 0."""
    if bits := PICTURES.get(now.display.picture):
        return np.append(0.0, np.unpackbits(np.frombuffer(bytes.fromhex(bits), np.uint8)))
    painted = now.display.psi or ()
    return np.clip(painted, -1.0, 1.0) if len(painted) == 65 else np.zeros(65)


def _shown(now: Scenario, **settings: Any) -> Mapping[str, Any]:
    """A new picture is given some strength, so that it shows."""
    return {**settings, "strength": now.display.strength or 1.0}


def _pin(names: list[str], _: Scenario, name: str) -> Mapping[str, Any]:
    return {"picture": name, "strength": 1.0} if name in names else {"strength": 0.0}


def _paint(now: Scenario, text: str) -> Mapping[str, Any]:
    """The first stroke replaces a picture that was picked."""
    stroke = 8 * (np.reshape(STROKE.read(text), (-1, 2)) - 0.01)
    touched = np.r_[False, (handwriting.distances([stroke], 8) < 0.6).ravel()]
    before = _drawing(now) if now.display.picture == PAINTED else 0
    return _shown(now, picture=PAINTED, psi=tuple(np.where(touched, 1.0, before).tolist()))


def _psi_chart(shown: Array) -> Chart:
    return Chart(
        "psi",
        "The picture to subtract",
        "The picture that is subtracted, as an image of 8 × 8 pixels.",
        gallery.canvas(1.7, 1.02),
        [Mark("images", [0.51], [0.51], shown[1:], size=8, color="accent")],
        caption=Advice("Draw on the picture to make your own.", "paint"),
        controls=[button("wipe", "Clear", "Start with an empty picture.")],
        pen="paint",
        bare=True,
    )


def _penalty_chart(experiment: Experiment, weights: Array) -> Chart:
    """The L2 penalty of every set of templates along this shift."""
    strengths = np.r_[np.linspace(-3, 3, 61), 0, experiment.display.strength]
    sets = redundancy.shift(weights, strengths[:, None] * picture(experiment))
    sizes = replace(experiment.objective, l2=1.0, l1=0.0, reference=None).penalty(sets)
    lowest = look.star(0, sizes[-2], label="lowest penalty")
    marks = [
        look.line(strengths[:-2], sizes[:-2], color="muted"),
        replace(lowest, on_chart=True, key="the set that sums to zero"),
        look.point(strengths[-1], sizes[-1], color="accent", size=11),
    ]
    up = look.axis("half the sum of squared weights", (0, 1.05 * look.round_up(sizes.max())))
    return Chart(
        "penalty",
        "Which shift does regularization choose?",
        f"The L2 penalty against the strength. It is {look.number(sizes[-1], 1)} now, and "
        f"{look.number(sizes[-2], 1)} at strength 0, where it is lowest.",
        look.flat(look.axis("strength", (-3, 3)), up),
        marks,
        caption="Every shift has the same loss. The L2 penalty is lowest when each weight sums to "
        "zero over the classes.",
        handles=[Handle("strength", "Shift ψ", strengths[-1], sizes[-1], moves="x", anywhere=True)],
        controls=[button("strength", "Sum to zero", "Remove the shift.", "0")],
        short=True,
    )
