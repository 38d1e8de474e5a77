"""Shift: drag ψ, and every class's weights move while no prediction does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Window
from regviz.core.arrays import Array
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import button, slider
from regviz.figures.data_chart import data_chart
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Handle, Mark, Readout, Scene
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR
from regviz.scenario.settings import WEIGHTS


def scene(experiment: Experiment) -> Scene:
    """Everything on screen is computed afresh from the shifted weights."""
    problem, objective = experiment.problem, experiment.objective
    fitted = experiment.shown_weights
    psi, notes = experiment.weights("psi", experiment.display.psi, np.zeros(fitted.shape[1]))
    shifted = redundancy.shift(fitted, psi)
    columns = [1, 2] if len(psi) > 2 else [0, 1]

    def set_psi(now: Scenario, places: list[int], values: tuple[float, ...]) -> Mapping[str, Any]:
        moved = experiment.weights("psi", now.display.psi, psi)[0].copy()
        moved[places] = values
        return {"psi": tuple(moved.tolist())}

    title = "Predictions from the shifted weights"
    about = "The part of ψ that is subtracted from every class's intercept."
    intercept = slider("psi_0", "ψ₀ (intercept)", about, psi[0], -5, 5, step=0.05)
    return Scene(
        [
            _weights_chart(experiment, fitted, psi, columns),
            data_chart(experiment.viewport, shifted[None], title=title),
            _table(experiment, shifted, psi),
            probabilities(experiment, fitted, shifted),
        ],
        summary=typeset(
            "Drag the ring to subtract one vector $ψ$ from the weights $wₖ$ of every class $k$: "
            f"${formulas.SHIFT}$."
        ),
        controls=[intercept] if 0 not in columns else [],
        readouts=readouts(experiment, fitted, shifted),
        notes=[*notes, *experiment.shown_notes, *problem.data.notes],
        losses=objective.loss(shifted[None]),
        actions={
            "psi_0": lambda now, text: set_psi(now, [0], WEIGHTS.read(text)[:1]),
            "psi_at": lambda now, text: set_psi(now, columns, tuple(-at for at in PAIR.read(text))),
        },
    )


def readouts(experiment: Experiment, fitted: Array, shifted: Array) -> list[Readout]:
    """What the shift leaves alone, and what it does not."""
    objective = experiment.objective
    change = look.number(float(redundancy.largest_gap(objective, np.array([fitted, shifted]))))
    loss = look.number(float(objective.loss(shifted)), 6)
    about = "Over all rows and classes. Anything near 10⁻¹⁶ is the computer's rounding."
    found = [
        Readout("loss", loss, "The mean loss of the shifted weights."),
        Readout("largest change in any probability", change, about),
    ]
    if objective.has_penalty:
        value = look.number(float(objective.value(shifted)), 6)
        found.append(Readout("objective", value, "The loss plus the penalty, which does move."))
    return found


def _weights_chart(experiment: Experiment, fitted: Array, psi: Array, columns: list[int]) -> Chart:
    problem = experiment.problem
    old, new = fitted[:, columns], redundancy.shift(fitted, psi)[:, columns]
    around = np.argsort(np.arctan2(*(old - old.mean(axis=0)).T))
    loop, moved = np.r_[around, around[0]], -psi[columns]
    before = look.shape("line", old[loop], color="muted", width=1, opacity=0.6)
    marks = [
        replace(before, label="before the shift"),
        look.shape("area", new[loop], color="accent", opacity=0.1),
        look.shape("line", new[loop], color="accent"),
        Mark("arrow", [0, moved[0]], [0, moved[1]], terms=["ψ"]),
        Mark("text", moved[:1], moved[1:], text="−ψ", color="accent"),
    ]
    pins, about = [], "Make this class's weights zero."
    for k, name in enumerate(look.class_names(problem.classes)):
        style = look.class_look(problem, k)
        marks.append(look.point(*new[k], size=17, label=name, terms=["w"], **style))
        pins.append(button("psi", f"Pin {name}", about, WEIGHTS.write(tuple(fitted[k]))))
    ranges = Window.around(np.zeros(2), 1.2 * old).holding(1.08 * new).holding(moved[None]).ranges
    names = [f"w{subscript(j)} ({problem.design.columns[j]})" for j in columns]
    axes = (look.axis(name, at, zerolinewidth=3) for name, at in zip(names, ranges, strict=True))
    mean = WEIGHTS.write(tuple(np.round(redundancy.mean_row(fitted), 12)))
    buttons = [
        *pins,
        button("psi", "Sum to zero", "Make each column of weights sum to zero.", mean),
    ]
    alt = "One point for each class. They move together as one rigid shape."
    chart = Chart("weights", "Each class's weights", alt, look.same_scale(*axes), marks)
    return replace(
        chart, handles=[Handle("psi_at", "Shift ψ", *moved, anywhere=True)], controls=buttons
    )


def _table(experiment: Experiment, shifted: Array, psi: Array) -> Board:
    problem = experiment.problem
    names = [*(look.class_name(label) for label in problem.classes), "sum", "ψ"]
    values = np.round([*shifted, shifted.sum(axis=0), psi], 3)
    columns = ["weights of", *problem.design.columns]
    cells = [[name, *map(look.number, row)] for name, row in zip(names, values, strict=True)]
    return Board("table", "The weights", columns=columns, rows=cells)


def probabilities(experiment: Experiment, fitted: Array, shifted: Array) -> Board:
    """One row's, before the shift and after."""
    problem = experiment.problem
    both = problem.scores(np.array([fitted, shifted]), problem.data.X[:1])
    scores, (before, after) = both[1, :, 0], problem.family.mean(both)[..., 0]
    return Board(
        "probabilities",
        f"The probabilities of row {problem.data.row_numbers[0]}",
        columns=["class", "score now", "probability before", "probability now"],
        rows=[
            [look.class_name(label), look.number(z), look.number(p, 6), look.number(q, 6)]
            for label, z, p, q in zip(problem.classes, scores, before, after, strict=True)
        ],
        caption=typeset(
            "For a row with features $x$, every class's score $zₖ$ drops by the same $ψ·x$, and "
            f"$exp(−ψ·x)$ cancels in its probability ${problem.family.mean_formula}$."
        ),
    )
